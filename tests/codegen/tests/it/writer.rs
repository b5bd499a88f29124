//! Writers: every shape of field, fields set twice, and failures.

use std::panic::{AssertUnwindSafe, catch_unwind};

use codegen_tests::awkward::names::writers;
use codegen_tests::borrower::reuse;
use codegen_tests::demanding::Demanding;
use codegen_tests::editions::{Strict, Tree, tree};
use codegen_tests::mixed::{Mixed, MixedWriter, Wide};
use codegen_tests::proto2::*;
use codegen_tests::proto3::*;
use wiretree::prelude::*;
use wiretree::{MissingFields, ParseOptions, UnknownFields, Writer, copy_of};

use crate::hex;

fn written<M: Message>(write: impl FnOnce(&mut M::Writer<'_>)) -> Vec<u8> {
    let mut out = Vec::new();
    M::write(&mut out, write).unwrap();
    out
}

fn missing<M: Message>(write: impl FnOnce(&mut M::Writer<'_>)) -> Vec<String> {
    let mut out = b"kept".to_vec();
    let error = M::write(&mut out, write).unwrap_err();
    assert_eq!(out, b"kept");
    error.paths().to_vec()
}

/// The same calls on a writer and on a builder give the same bytes.
macro_rules! assert_like_builder {
    ($message:ty, |$m:ident| $calls:block) => {{
        let mut builder = <$message>::builder();
        let $m = &mut builder;
        $calls
        assert_eq!(hex(written::<$message>(|$m| $calls)), hex(builder.to_canonical_vec()));
    }};
}

#[test]
fn scalars_at_their_extremes_and_at_zero() {
    for n in [0, 1, -1, 127, 128, i32::MIN.into(), i32::MAX.into(), i64::MIN, i64::MAX] {
        let text = "é".repeat(n as u8 as usize);
        assert_like_builder!(Implicit, |m| {
            m.set_a_double(n as f64).set_a_float(n as f32).set_a_int32(n as i32).set_a_int64(n);
            m.set_a_uint32(n as u32).set_a_uint64(n as u64).set_a_sint32(n as i32).set_a_sint64(n);
            m.set_a_fixed32(n as u32).set_a_fixed64(n as u64).set_a_sfixed32(n as i32).set_a_sfixed64(n);
            m.set_a_bool(n != 0).set_a_string(&text).set_a_bytes(&text).set_a_colour(Colour::Unrecognized(n as i32));
        });
    }
    assert_eq!(hex(written::<Implicit>(|m| _ = m.set_a_float(-0.0).set_a_int32(0))), "1500000080");
    assert_like_builder!(Explicit, |m| {
        m.set_number(0).set_text("").set_data(b"").set_colour(Colour::Unspecified).set_metres(0);
    });
}

#[test]
fn lists_of_every_type_and_length() {
    for len in [0, 1, 127, 128, 20_000] {
        let all = || (0..len).map(|n: i64| n.wrapping_mul(-0x61c8_8646_80b5_83eb) >> (n % 64));
        assert_like_builder!(Lists, |m| {
            m.add_all_of_double(all().map(|n| n as f64)).add_all_of_float(all().map(|n| n as f32));
            m.add_all_of_int32(all().map(|n| n as i32)).add_all_of_int64(all());
            m.add_all_of_uint32(all().map(|n| n as u32)).add_all_of_uint64(all().map(|n| n as u64));
            m.add_all_of_sint32(all().map(|n| n as i32)).add_all_of_sint64(all().filter(|n| n % 3 != 1));
            m.add_all_of_fixed32(all().map(|n| n as u32)).add_all_of_fixed64(all().map(|n| n as u64));
            m.add_all_of_sfixed32(all().map(|n| n as i32)).add_all_of_sfixed64(all());
            m.add_all_of_bool(all().map(|n| n < 0)).add_all_of_string(all().map(|n| n.to_string()));
            m.add_all_of_bytes(all().map(i64::to_le_bytes)).add_all_of_colour(all().map(|_| Colour::Lowest));
            m.add_all_unpacked(all().map(|n| n as i32));
        });
    }
}

#[test]
fn elements_added_one_by_one_make_one_packed_list() {
    assert_like_builder!(Lists, |m| {
        (0..20_000).for_each(|n| _ = m.add_of_int32(n).add_all_of_int32([]).add_all_of_int64([]));
        m.add_all_of_int32([1, 2]).add_of_int64(3).add_of_colour(Colour::Red).add_of_colour(Colour::Grey);
    });
    // The child's list of the same number ends where the parent's starts.
    let bytes = written::<Mixed>(|m| _ = m.add_numbers(1).set_child(|child| _ = child.add_numbers(2)).add_numbers(3));
    assert_eq!(hex(bytes), "2201013a03220102220103");
}

#[test]
fn maps_write_zero_keys_and_values() {
    assert_like_builder!(Maps, |m| {
        m.put_texts("", "").put_texts("k", "v".repeat(200)).put_colours(-1, Colour::Red).put_blobs(0, b"\xff");
        m.put_ratios(u64::MAX, 0.0).put_flags(false, false).put_flags(true, true);
    });
    let bytes = written::<Maps>(|m| _ = m.put_leaves(0, |_| ()).put_leaves(1, |leaf| _ = leaf.set_weight(2)));
    assert_eq!(hex(bytes), "1204080012001206080112020802");
}

#[test]
fn groups_closed_enums_and_text_that_is_not_utf8() {
    let bytes = written::<Job>(|job| {
        job.set_id_bytes(b"\xff").add_tags_bytes(b"\xfe").add_levels(Level::High).put_states("s", job::State::Done);
        job.set_owner(|owner| _ = owner.set_name("o")).add_step(|_| ()).set_failure(|failure| _ = failure.set_code(1));
    });
    assert_eq!(hex(bytes), "0a01ff1201fe1a010922050a017310012b0a016f2c33343b08013c");

    let bytes = written::<Tree>(|tree| {
        tree.set_explicit(0).set_implicit(0).set_delimited(|branch| _ = branch.set_length(1));
        tree.add_packed(1).add_packed(2).add_all_expanded([1, 2]).set_season(tree::Season::Spring);
    });
    assert_eq!(hex(bytes), "08002b08012c32020102380138024001");
}

#[test]
fn extensions_message_sets_and_unknown_fields() {
    let job = Job::builder().set_id("j").build().unwrap();
    assert_like_builder!(Base, |m| {
        m.set_before(1).set_extension(&RETRIES, -1).set_extension(&LABEL, "l").set_extension(&TOKEN, vec![0xff]);
        m.set_extension(&LEVEL, Level::Low).set_extension(&JOB, &job);
        m.add_extension(&OFFSETS, -1).add_extension(&OFFSETS, 1).add_extension(&reuse::STAMPS, 5).set_after(2);
    });
    let bytes = written::<Base>(|base| {
        base.set_extension_with(&JOB, |job| _ = job.set_id("j")).add_extension_with(&MARK, |mark| _ = mark.set_at(1));
        base.merge_unknown_fields(UnknownFields::new().add_varint(200, 1));
    });
    assert_eq!(hex(bytes), "72030a016a8b0108018c01c00c01");

    let item = written::<Bag>(|bag| {
        bag.set_extension_with(&item::IN_BAG, |item| _ = item.set_count(1));
        bag.set_extension(&item::IN_BAG, Item::builder().set_count(7));
    });
    assert_eq!(hex(item), "0b10e8071a0208070c");
}

#[test]
fn a_message_that_exists_keeps_its_bytes_and_takes_more_fields() {
    let padded = Leaf::parse(b"\x08\x81\x00").unwrap();
    assert_eq!(hex(written::<Lists>(|m| _ = m.add_of_leaf(copy_of(&padded)))), "8a0103088100");

    let old = Mixed::parse(b"\x08\x05\x18\x02\x3a\x02\x08\x01\x3a\x02\x18\x02").unwrap();
    assert_eq!(hex(written::<Mixed>(|m| _ = m.merge_from(&old).set_implicit(0).set_child(|_| ()))), "18023a00");
}

#[test]
fn the_last_value_of_a_field_counts() {
    let parsed = |bytes: Vec<u8>| Implicit::parse(bytes).unwrap();
    assert_eq!(parsed(written::<Implicit>(|m| _ = m.set_a_int32(1).set_a_int32(2))).a_int32(), 2);
    assert_eq!(written::<Implicit>(|m| _ = m.set_a_int32(1).set_a_string("s").set_a_int32(0).set_a_string("")), b"");
    let replaced = written::<Implicit>(|m| _ = m.set_a_leaf(|leaf| _ = leaf.set_weight(1)).set_a_leaf(|_| ()));
    assert_eq!(hex(replaced), "8a0100");

    let choice = written::<Choice>(|m| _ = m.set_inner(|inner| _ = inner.set_flag(true)).set_text("t").set_number(0));
    assert_eq!(Choice::parse(choice).unwrap().pick(), Some(choice::Pick::Number(0)));
}

#[test]
fn the_last_value_counts_in_a_wide_message() {
    let bytes = written::<Wide>(|wide| {
        wide.set_last(1).set_f66(|_| ()).set_f65(|needy| _ = needy.set_needed(true));
        wide.set_f66(|needy| _ = needy.set_needed(false)).set_last(0);
    });
    assert_eq!(hex(bytes), "8a040208019204020800");
}

#[test]
fn missing_fields_have_the_paths_that_a_builder_gives() {
    assert_eq!(missing::<Strict>(|_| ()), ["needed"]);
    let mut builder = Mixed::builder();
    builder.children_mut().push_default();
    builder.children_mut().push_default().group_mut().needy_mut();
    builder.entries_mut().get_or_insert_default(7).needy_mut();
    let paths = missing::<Mixed>(|m| {
        m.add_children(|_| ()).add_children(|child| _ = child.set_group(|group| _ = group.set_needy(|_| ())));
        m.put_entries(7, |entry| _ = entry.set_needy(|_| ()));
    });
    assert_eq!((&paths[..], &*paths[0]), (builder.build().unwrap_err().paths(), "children[1].group.needy.needed"));

    let partial = Job::builder().build_partial();
    assert_eq!(missing::<reuse::Order>(|order| _ = order.set_job(copy_of(&partial))), ["job.id"]);
    let foreign = missing::<Base>(|base| _ = base.set_extension_with(&reuse::ORDER, |order| _ = order.set_job(|_| ())));
    assert!(foreign.len() == 1 && foreign[0].ends_with(".job.id"), "{foreign:?}");
}

#[test]
fn an_incomplete_copy_counts_only_if_the_output_is_incomplete() {
    let partial = Job::builder().add_tags("t").build_partial();
    assert_eq!(hex(written::<Job>(|job| _ = job.merge_from(&partial).set_id("j"))), "1201740a016a");
    assert_eq!(hex(written::<Job>(|job| _ = job.set_id("j").merge_from(&partial))), "0a016a120174");
    let replaced = written::<reuse::Order>(|m| _ = m.set_job(copy_of(&partial)).set_job(|job| _ = job.set_id("j")));
    assert_eq!(hex(replaced), "0a030a016a");

    let mut order = reuse::Order::builder();
    order.base_mut().extension_mut(&reuse::ORDER).set_job(&partial);
    assert_eq!(missing::<reuse::Order>(|m| _ = m.merge_from(&order)), order.build().unwrap_err().paths());
}

#[test]
fn a_field_can_be_replaced_any_number_of_times() {
    let bytes = written::<Mixed>(|m| {
        for n in 1..100 {
            m.add_numbers(1).set_child(|child| {
                _ = child.set_implicit(n).set_explicit(1).set_text("x".repeat(600 * (n as usize % 9)))
            });
            m.add_numbers(2).set_implicit(n % 2).add_numbers(3);
        }
    });
    let mut expected = Mixed::builder();
    expected.set_implicit(1).add_all_numbers([1, 2, 3].repeat(99)).child_mut().set_implicit(99).set_explicit(1);
    assert!(!bytes.contains(&b'x'));
    assert_eq!(Mixed::parse(bytes).unwrap(), *expected);
}

#[test]
fn required_fields_past_the_first_word_are_checked() {
    // Unknown to the writer, these are the type's own fields on the wire.
    let mut fields = UnknownFields::new();
    (1..66).for_each(|number| _ = fields.add_varint(number, 1));
    assert_eq!(missing::<Demanding>(|m| _ = m.merge_unknown_fields(&fields)), ["f66"]);
    assert!(Demanding::parse(written::<Demanding>(|m| _ = m.merge_unknown_fields(&fields).set_f66(true))).is_ok());
}

#[test]
fn an_error_or_a_panic_leaves_the_buffer_as_it_was() {
    let mut out = b"kept".to_vec();
    let failed = Mixed::try_write(&mut out, |m| -> Result<(), Box<dyn std::error::Error>> {
        m.set_text("x".repeat(9000)).set_implicit("many".parse()?);
        Ok(())
    });
    assert_eq!((failed.unwrap_err().to_string().as_str(), &out[..]), ("invalid digit found in string", &b"kept"[..]));

    let fail = |m: &mut MixedWriter<'_>| _ = m.set_text("t").set_child(|_| panic!("in a child"));
    assert!(catch_unwind(AssertUnwindSafe(|| Mixed::write(&mut out, fail))).is_err());
    assert_eq!(out, b"kept");

    let go_on = |m: &mut MixedWriter<'_>| assert!(catch_unwind(AssertUnwindSafe(|| fail(m))).is_err());
    let panic = catch_unwind(AssertUnwindSafe(|| Mixed::write(&mut out, go_on))).unwrap_err();
    assert!(panic.downcast_ref::<&str>().unwrap().contains("went on after a panic"));
    assert_eq!(out, b"kept");

    Mixed::write(&mut out, |m| _ = m.set_implicit(1)).unwrap();
    assert_eq!(out, b"kept\x08\x01");
}

#[test]
fn a_deep_message_is_canonical_and_can_be_replaced() {
    fn descend(m: &mut MixedWriter<'_>, levels: usize) {
        if levels > 0 {
            m.set_text("x".repeat(levels % 200)).set_child(|child| descend(child, levels - 1)).set_real(1.0);
        }
    }
    let run = || {
        let bytes = written::<Mixed>(|m| descend(m, 5000));
        let parsed = Mixed::parse_with(&bytes, &ParseOptions::new().max_depth(5000)).unwrap();
        assert!(parsed.to_canonical_vec() == bytes);
        let twice = written::<Mixed>(|m| _ = m.set_child(|m| descend(m, 3000)).set_child(|m| descend(m, 5000)));
        assert!(twice == written::<Mixed>(|m| _ = m.set_child(copy_of(&parsed))));
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_writer_takes_no_name_from_a_schema() -> Result<(), MissingFields> {
    let fill = |order: &mut writers::OrderWriter_<'_>| {
        order.set_write(1).set_order_writer(|inner: &mut writers::OrderWriterWriter<'_>| _ = inner.add_calls(|_| ()));
        Writer::set_extension(order.add_all_x([4]).add_all_x_(5).set_extension("e"), &writers::MORE, 6);
    };
    let mut out = Vec::new();
    <writers::Order as Message>::write(&mut out, fill)?;
    assert_eq!(hex(&out), "08011a021200200428053201655006");
    assert_eq!(writers::Order::parse(&out).unwrap().write(), 1);
    assert_eq!(written::<reuse::Order>(|order| _ = order.set_written(fill))[2..], out);
    Ok(())
}
