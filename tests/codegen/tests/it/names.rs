//! Who wins each kind of clash.

use codegen_tests::awkward::{self, names::*};
use wiretree::prelude::*;
use wiretree::reflect::Value;

/// A message in which each number field holds its own number.
fn numbered<M: Message>(numbers: impl IntoIterator<Item = u8>) -> M {
    let field = |number: u8| {
        let tag = u16::from(number) << 3;
        [tag as u8 | 0x80, (tag >> 7) as u8, number]
    };
    M::parse(numbers.into_iter().flat_map(field).collect::<Vec<u8>>()).unwrap()
}

#[test]
fn reserved_getters() {
    let m: Reserved = numbered(1..=15);
    assert_eq!([m.build_(), m.try_build_(), m.build_partial_(), m.builder_(), m.to_builder_()], [1, 2, 3, 4, 5]);
    assert_eq!([m.clear_(), m.clone_(), m.default_(), m.into_(), m.try_into_()], [6, 7, 8, 9, 10]);
    assert_eq!([m.as_ref_(), m.type_id_(), m.self_(), m.super_(), m.crate_()], [11, 12, 13, 14, 15]);
    assert_eq!(m.to_builder().clear().set_build(3).set_self(4).build().build_(), 3);
}

#[test]
fn shadowed_trait_methods_stay_callable() {
    let m: Shadows = numbered(1..=19);
    assert_eq!([m.field(), m.descriptor(), m.parse(), m.to_vec(), m.table(), m.handle()], [1, 2, 3, 4, 5, 6]);
    assert_eq!(<Shadows as Message>::parse(Message::to_vec(&m)).unwrap(), m.clone());
    assert!(format!("{m:?}").contains("fmt: 10"));

    let field = <Shadows as Message>::descriptor().field_by_name("eq").unwrap();
    let mut builder = m.to_builder();
    Builder::set_field(builder.set_field(-1), &field, Value::I32(-8)).unwrap();
    builder.deref_mut().set_len(1);
    let m = builder.build();
    assert_eq!((m.field(), m.eq(), m.deref().len()), (-1, -8, 1));
}

#[test]
fn plain_getters_win_and_then_the_lower_number() {
    let m: Accessors = numbered(2..=16);
    assert_eq!([m.has_x(), m.set_x(), m.x_opt(), m.x_bytes(), m.clear_x()], [2, 3, 4, 5, 6]);
    assert_eq!([m.foo_bar(), m.foo_bar_(), m.r#type(), m.type_()], [7, 8, 11, 12]);
    assert_eq!([m.underscore(), m._1st(), m.container_id(), m.pick()], [13, 14, 15, 16]);
    assert_eq!((Accessors::FOO_BAR_FIELD_NUMBER, Accessors::FOO_BAR_FIELD_NUMBER_), (7, 8));

    let mut b = Accessors::builder();
    b.set_x_("x").set_foo_bar_(1).add_all_y(2).add_all_y_([3]);
    assert_eq!((b.has_x_(), b.x_opt_(), b.x_bytes_(), b.foo_bar_()), (true, Some("x"), &b"x"[..], 1));
    assert_eq!((b.all_y(), b.y()), (&[2][..], &[3][..]));
    assert!(!b.clear_x_().has_x_());
}

#[test]
fn oneof_names() {
    use accessors::{Build, Pick};
    let picks = [17, 18, 19, 20].map(|number| numbered::<Accessors>([number]).pick_().unwrap());
    assert_eq!(picks, [Pick::Self_(17), Pick::AB(18), Pick::AB_(19), Pick::_2(20)]);
    assert_eq!(Accessors::builder().set_match(true).build_(), Some(Build::Match(true)));
    assert_eq!(Holder::builder().set_a(1).pick(), Some(holder::Pick_::A(1)));
    assert_eq!(Holder::builder().set_b("b").option(), Some(holder::Option::B("b")));
}

#[test]
fn variant_names() {
    use Closed as C;
    let variants = [C::Unrecognized, C::Closed, C::Self_, C::Err, C::Error, C::VALUES_, C::Closed1, C::_7, C::None];
    assert_eq!(variants.map(C::number), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!([twins::Case::Twin.name(), twins::Case::Twin_.name()], ["twin", "CASE_TWIN"]);
    assert_eq!(self_::super_::Crate::Unrecognized_.name(), "CRATE_UNRECOGNIZED");
}

#[test]
fn type_and_module_names() {
    fn name<M: Message>() -> String {
        M::descriptor().full_name().to_owned()
    }
    assert_eq!([name::<CrateBox>(), name::<CrateBox_>()], ["names.CrateBox", "names.crate_box"]);
    assert_eq!([name::<self_::Super>(), name::<r#type::Inner>()], ["names.Self.Super", "names.Type.Inner"]);
    assert_eq!([name::<_9lives>(), name::<_9lives_::Inner>()], ["names._9lives", "names._9lives.Inner"]);
    assert_eq!([name::<fn_::Inner>(), name::<r#fn::self_::Far>()], ["names.Fn.Inner", "names.fn.self.Far"]);
    assert_eq!([name::<Underscore>(), name::<awkward::r#mod::Inside>()], ["names.__", "mod.Inside"]);
    let (_, _): (CrateBoxBuilder_, CrateBoxBuilder__) = (CrateBox::builder(), CrateBox_::builder());
}

#[test]
fn a_schema_without_a_package_is_at_the_root() {
    let mut holder = Holder::builder();
    holder.unpackaged_mut().set_extension(&awkward::SCHEMA, 1).near_mut().add_names("n");
    let near: &awkward::wiretree::core::Near = holder.unpackaged().near();
    assert_eq!((near.names().len(), holder.unpackaged().extension(&awkward::SCHEMA)), (1, 1));
}

#[test]
fn a_type_wins_over_an_extension() {
    use r#fn::self_::far;
    assert_eq!(crate::hex(far::E::builder().set_extension(&far::E_, 7).to_vec()), "0807");
}
