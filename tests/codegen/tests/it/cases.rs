//! The right result for each folder of `cases/`.

use codegen_tests::cases::*;
use wiretree::json;
use wiretree::prelude::*;
use wiretree_build::Config;

use crate::hex;

macro_rules! input {
    ($case:literal) => {
        include_bytes!(concat!("../../cases/", $case, "/input.bin"))
    };
}

fn generated_text(case: &str) -> Result<String, wiretree_build::Error> {
    let output = Config::new().file(format!("{}/cases/{case}/case.proto", env!("CARGO_MANIFEST_DIR"))).generate()?;
    Ok(output.files().map(|(_, text)| text).collect())
}

#[test]
fn bom_and_crlf_leave_no_trace() {
    let text = generated_text("bom-crlf").unwrap();
    assert!(text.contains("/// Saved on Windows.\n") && text.contains("/// trailing\n"));
    assert!(!text.contains(['\r', '\u{feff}']));
}

#[test]
fn bytes_default_escapes() {
    assert_eq!(hex(bytes_default_escapes::depot::Magic::default().head()), "89504b00ff0d0a");
}

#[test]
fn comments_are_not_doctests() {
    let text = generated_text("comments-as-doctests").unwrap();
    let fences: Vec<_> = text.lines().filter_map(|line| line.trim().strip_prefix("/// ```")).collect();
    assert_eq!(fences, ["text", ""].repeat(4));
    assert!(text.contains(r"/// See \[carrier rules\], List\<Label> and the glob a/*/b."));
}

#[test]
fn enum_prefix_leaves_self() {
    use enum_prefix_leaves_self::depot::Pickup;
    assert_eq!(Pickup::VALUES, [Pickup::None, Pickup::Self_, Pickup::Courier]);
    assert_eq!(Pickup::Self_.name(), "PICKUP_SELF");
}

#[test]
fn explicit_zero_survives() {
    let attr = explicit_zero_attribute::depot::Attr::parse(input!("explicit-zero-attribute")).unwrap();
    assert_eq!(attr.i_opt(), Some(0));
    assert_eq!(hex(attr.to_canonical_vec()), "0a0364696d1800");
    assert_eq!(json::to_string(&attr).unwrap(), r#"{"name":"dim","i":"0"}"#);
}

#[test]
fn a_message_wins_over_a_builder() {
    use helper_suffix_clash::depot::*;
    let mut shelf: ShelfBuilder_ = Shelf::builder();
    let mut holder: ShelfBuilderBuilder = ShelfBuilder::builder();
    assert_eq!(holder.set_shelf(shelf.set_row(4)).build().shelf().row(), 4);
    assert!(!ShelfView::default().has_shelf() && !ShelfRef::default().has_shelf() && !ShelfMut::default().has_shelf());
}

#[test]
fn import_listed_twice_is_rejected() {
    let message = generated_text("import-listed-twice").unwrap_err().to_string();
    assert!(message.contains("google/protobuf/empty.proto") && message.contains("case.proto:5:"), "{message}");
}

#[test]
fn json_names_non_finite_numbers() {
    let loss = json_non_finite::depot::Loss::parse(input!("json-non-finite")).unwrap();
    assert_eq!(json::to_string(&loss).unwrap(), r#"{"steps":["NaN","Infinity","-Infinity"]}"#);
}

#[test]
fn keyword_fields() {
    let input = include_str!("../../cases/keyword-fields/input.json").trim();
    let w: keyword_fields::depot::Words = json::parse(input).unwrap();
    let values = [w.r#box(), w.r#type(), w.self_(), w.super_(), w.crate_(), w.r#async(), w.r#gen(), w.r#match()];
    assert_eq!(values, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(hex(w.to_canonical_vec()), "08011002180320042805300638074008");
    assert_eq!(json::to_string(&w).unwrap(), input);
}

#[test]
fn a_git_lfs_pointer_is_not_a_model() {
    assert!(lfs_pointer_as_model::depot::Model::parse(input!("lfs-pointer-as-model")).is_err());
}

#[test]
fn negative_zero_is_written() {
    let tilt = negative_zero::depot::Tilt::parse(input!("negative-zero")).unwrap();
    assert_eq!((tilt.x().to_bits(), tilt.y().to_bits()), ((-0f32).to_bits(), (-0f64).to_bits()));
    assert_eq!(hex(tilt.to_canonical_vec()), "0d00000080110000000000000080");
}

#[test]
fn a_nested_type_wins_over_a_oneof() {
    use oneof_vs_nested_type::depot::{Parcel, parcel};
    let route = parcel::Route::builder().set_via("sea").build();
    let parcel = Parcel::builder().set_planned(&route).set_tier(parcel::Speed::Unset).build();
    assert_eq!(parcel.route(), Some(parcel::Route_::Planned(&route)));
    assert_eq!(parcel.speed(), Some(parcel::Speed_::Tier(parcel::Speed::Unset)));
}

#[test]
#[expect(deprecated)]
fn another_option_leaves_a_field_packed() {
    let trace = packed_with_other_option::depot::Trace::parse(input!("packed-with-other-option")).unwrap();
    assert_eq!(trace.hops(), [5, 300]);
    assert_eq!(hex(trace.to_canonical_vec()), "0a0305ac02");
}

#[test]
fn proto2_keeps_latin1() {
    let town = proto2_latin1_string::depot::Town::parse(input!("proto2-latin1-string")).unwrap();
    assert_eq!((town.name(), town.name_bytes(), town.zip()), ("K\u{fffd}ln", &b"K\xf6ln"[..], 9));
    assert_eq!(hex(town.to_canonical_vec()), "0a044bf66c6e1009");
}

#[test]
fn quotes_inside_defaults() {
    let sign = quote_inside_string::depot::Sign::default();
    assert_eq!((sign.a(), sign.b()), ("six o'clock", "a 3\" nail"));
}

#[test]
fn a_missing_required_field_is_reported_and_not_invented() {
    use required_missing::depot::Job;
    let error = Job::parse(input!("required-missing")).unwrap_err().to_string();
    assert!(error.contains("required") && error.contains("id"), "{error}");
    let job = Job::parse_with(input!("required-missing"), &wiretree::ParseOptions::new().allow_partial(true)).unwrap();
    assert_eq!((job.id_opt(), job.cpus()), (None, 4));
    assert_eq!(hex(job.to_canonical_vec()), "1004");
}

#[test]
fn messages_named_like_the_prelude() {
    use std_type_names::depot;
    let mut result = depot::Result::builder();
    result.err_mut().add_items(depot::String::builder().set_text("lost"));
    assert!(matches!(result.r(), Some(depot::result::R::Err(list)) if list.items()[0].text() == "lost"));
    assert_eq!(result.ok_mut().set_n(0).n_opt(), Some(0));
    assert!(depot::Box::default().inner().inner_opt().is_none() && depot::Default::default().b().is_empty());
}

#[test]
fn a_synthetic_oneof_gives_no_type() {
    use synthetic_oneof_vs_enum::depot::{Lamp, lamp::GlowMode};
    assert_eq!(Lamp::builder().set_glow_mode(GlowMode::Off).glow_mode_opt(), Some(GlowMode::Off));
    assert!(!generated_text("synthetic-oneof-vs-enum").unwrap().contains("pub enum"));
}
