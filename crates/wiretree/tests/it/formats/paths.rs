//! Whatever names a place in a message names it the same way.

use wiretree::reflect::DynamicMessage;
use wiretree::{FieldPath, MapKey, PathStep, json, text};

use super::ty;

fn binary_error(name: &str, bytes: &[u8]) -> FieldPath {
    DynamicMessage::parse_slice(&ty(name), bytes).unwrap_err().field_path()
}

fn text_error(name: &str, input: &str) -> FieldPath {
    text::parse_dynamic(&ty(name), input).unwrap_err().field_path()
}

#[test]
fn an_entry_of_a_map_goes_by_its_key() {
    let steps = [
        PathStep::Field("named".into()),
        PathStep::Key(MapKey::String("é\n".as_bytes().into())),
        PathStep::Field("id".into()),
    ];
    let partial = |input| text::parse_dynamic_with(&ty("legacy.Job"), input, &text::Options::new().allow_partial(true));
    let lacking = partial("id: '' named { key: 'a' value { id: '' } } named { key: 'é\\n' }").unwrap();
    let not_utf8 = partial("named { key: 'é\\n' value { id: '\\377' } }").unwrap();
    let paths = [
        binary_error("legacy.Job", b"\x4a\x09\x0a\x03\xc3\xa9\n\x12\x02\x0a\x05"),
        text_error("legacy.Job", "named { key: 'é\\n' value { id: 1 } }"),
        json::parse_dynamic(&ty("legacy.Job"), r#"{"named":{"é\n":{"id":1}}}"#).unwrap_err().field_path(),
        json::to_string(&not_utf8).unwrap_err().field_path(),
        lacking.to_builder().build().unwrap_err().field_paths()[0].clone(),
        #[cfg(feature = "diff")]
        wiretree::diff::between(&partial("named { key: 'é\\n' }").unwrap(), &not_utf8).unwrap()[0].field_path(),
    ];
    for path in paths {
        assert_eq!(path.as_str(), r#"named["é\n"].id"#);
        assert!(path.steps().eq(&steps));
    }
}

#[test]
fn a_numeric_key_is_decoded() {
    assert_eq!(binary_error("depot.Order", b"\x42\x04\x08\x03\x10\x80").as_str(), "kinds[-2]");
    assert_eq!(text_error("depot.Order", "kinds { key: -2 value: NONE }").as_str(), "kinds[-2]");
}

#[test]
fn a_key_that_is_not_known_or_very_long_is_left_out() {
    let long = format!("by_name {{ key: '{}' value {{ cash: 2 }} }}", "k".repeat(1025));
    for path in [
        binary_error("depot.Order", b"\x3a\x03\x12\x01\x50"),
        text_error("depot.Order", "by_name { value { cash: 2 } key: 'a' }"),
        text_error("depot.Order", &long),
    ] {
        assert_eq!(path.as_str(), "by_name[...].cash");
    }
}

#[test]
fn an_extension_goes_by_its_full_name() {
    for path in [binary_error("legacy.Job", b"\xa2\x06\x01\x80"), text_error("legacy.Job", "[legacy.ports] 1")] {
        assert_eq!((path.as_str(), path.last()), ("(legacy.ports)", Some(&PathStep::Extension("legacy.ports".into()))));
    }
}

#[test]
fn a_path_may_be_longer_than_the_stack_is_deep() {
    let path: FieldPath = (0..200_000).map(PathStep::Index).collect();
    assert_eq!((path.steps().len(), path.parent().unwrap().last()), (200_000, Some(&PathStep::Index(199_998))));
}
