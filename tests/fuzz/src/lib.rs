//! What the targets share.

use std::{fmt::Debug, sync::LazyLock};

use wiretree::{
    TextError,
    reflect::{DescriptorPool, DynamicMessage, MessageDescriptor},
};
use wiretree_compiler::Compiler;
use wiretree_reference::random_schema;

/// `fuzz.All`, which has a field of every kind.
pub static ALL: LazyLock<MessageDescriptor> = LazyLock::new(|| {
    let source = [("everything.proto", include_str!("../everything.proto"))];
    let compiled = Compiler::new().resolver(source).compile(["everything.proto"]).unwrap();
    DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap().message("fuzz.All").unwrap()
});

/// The random schema that a byte of the input chooses.
pub fn schema(choice: u8) -> &'static MessageDescriptor {
    static SCHEMAS: LazyLock<Vec<MessageDescriptor>> =
        LazyLock::new(|| (0..32).map(|seed| random_schema::message(&mut fastrand::Rng::with_seed(seed))).collect());
    &SCHEMAS[usize::from(choice) % SCHEMAS.len()]
}

/// Asserts that what parses can be printed, and reads back the same; and that printing any binary message ends well.
pub fn assert_text_round_trip<E: Debug>(
    input: &[u8],
    parse: impl Fn(&[u8]) -> Result<DynamicMessage, TextError>,
    print: impl Fn(&DynamicMessage) -> Result<String, E>,
) {
    match parse(input) {
        Ok(message) => {
            let printed = print(&message).unwrap();
            let reparsed = parse(printed.as_bytes()).unwrap_or_else(|error| panic!("{error} in {printed}"));
            assert_eq!(print(&reparsed).unwrap(), printed);
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    if let Ok(message) = DynamicMessage::parse(&ALL, input) {
        _ = print(&message);
    }
}
