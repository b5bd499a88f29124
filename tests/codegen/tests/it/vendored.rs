//! A schema with a `descriptor.proto` of its own, whose types are the runtime's all the same.

use wiretree::descriptor::field_options::CType;
use wiretree::prelude::*;
use wiretree::text;

use self::generated::vendored::{Column, UNIT};

mod generated {
    wiretree::include_protos!("vendored");
}

#[test]
fn an_enum_takes_the_values_that_its_rust_type_has() {
    let (cord, rope) = (b"\x08\x01", b"\x08\x28");
    let column = Column::parse([*cord, *rope].concat()).unwrap();
    assert_eq!(Vec::from_iter(column.kinds()), [CType::Cord]);
    assert_eq!(column.unknown_fields().as_bytes(), rope);
}

#[test]
fn reflection_works_across_the_two_versions() {
    assert_eq!(Column::descriptor().field_by_name("kinds").unwrap().options().extension(&UNIT), "kg");
    let mut column = Column::builder();
    column.options_mut().set_packed(true).set_extension(&UNIT, "m");
    assert_eq!(text::to_string(&column).unwrap(), "options {\n  packed: true\n  [vendored.unit]: \"m\"\n}\n");
}
