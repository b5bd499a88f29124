//! The macro that defines a message vouches for its layout, so its caller must have no say in that.

use wiretree::prelude::*;

mod shadowed {
    // As an attribute of a struct, this is an error. A hostile one could have changed the struct instead.
    #[allow(unused_imports, reason = "that the macro does not use it is the point")]
    use core::prelude::v1::test as derive;

    use wiretree::__private::{FieldSpec, GeneratedMessage, Label, MessageSpec, Run, Style, Type, message};

    static RUN: Run = Run::new(&[], &[&COUNT], &[], &[]);
    static COUNT: GeneratedMessage = GeneratedMessage::new(MessageSpec {
        name: "Count",
        style: Style::Plain,
        fields: &[FieldSpec(1, "n", Label::Optional, Type::Int32)],
    });

    message!(Count, CountBuilder, CountWriter, "Count", RUN, COUNT, Plain);
}

#[test]
fn a_message_is_defined_without_derive() {
    let count = shadowed::Count::parse(b"\x08\x07").unwrap();
    let copies = std::collections::HashSet::from([count.clone(), count.to_builder().build(), Default::default()]);
    assert_eq!(copies.len(), 2);
}
