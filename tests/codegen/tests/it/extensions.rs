//! Extensions of the run's own messages, and custom options.

use codegen_tests::proto2::*;
use wiretree::prelude::*;

use crate::hex;

#[test]
fn unset_extensions_read_as_their_defaults() {
    let base = Base::default();
    assert_eq!((base.extension(&RETRIES), base.extension(&LABEL), base.extension(&LEVEL)), (3, "none", Level::High));
    assert!(base.extension(&TOKEN).is_empty() && base.extension(&OFFSETS).is_empty());
    assert!(!base.has_extension(&JOB) && !base.extension(&JOB).has_id());
}

#[test]
fn extensions_of_the_same_run_need_no_registry() {
    let mut builder = Base::builder();
    builder.set_before(1).set_after(2).set_extension(&RETRIES, 0).set_extension(&LABEL, "l");
    builder.set_extension(&JOB, Job::builder().set_id("j")).set_extension(&OFFSETS, [-1, 1]);
    assert_eq!(hex(builder.to_vec()), "080150005a016c72030a016a7a020102a00602");

    let base = Base::parse(builder.to_vec()).unwrap();
    assert_eq!((base.before(), base.after(), base.extension(&RETRIES)), (1, 2, 0));
    assert_eq!((base.extension(&JOB).id(), Vec::from_iter(base.extension(&OFFSETS))), ("j", vec![-1, 1]));
    assert!(!builder.clear_extension(&RETRIES).has_extension(&RETRIES));
}

#[test]
fn message_set() {
    let bytes = Bag::builder().set_extension(&item::IN_BAG, Item::builder().set_count(7)).to_vec();
    assert_eq!(hex(&bytes), "0b10e8071a0208070c");
    assert_eq!(Bag::parse(bytes).unwrap().extension(&item::IN_BAG).count(), 7);
}

#[test]
fn custom_options_read_as_extensions() {
    let count = Item::descriptor().field_by_name("count").unwrap();
    assert_eq!(count.options().extension(&UNIT), "pieces");
}
