//! One fixed schema with a field of each awkward kind.

use std::{collections::HashMap, sync::LazyLock};

use wiretree::{
    reflect::{DescriptorPool, FieldDescriptor, MessageDescriptor},
    wire::{self, Value},
};
use wiretree_compiler::Compiler;

const SCHEMA: &str = r#"
    edition = "2023";
    enum Shade { option features.enum_type = CLOSED; DARK = 0; LIGHT = 1; }
    message Node {
        Node child = 1;
        repeated Node children = 2;
        int32 number = 3;
        string text = 4;
        repeated int64 numbers = 5;
        repeated string lax = 6 [features.utf8_validation = NONE];
        map<string, Node> named = 7;
        map<sint32, Shade> shaded = 8;
        repeated Shade shades = 9;
        Node group = 10 [features.message_encoding = DELIMITED];
        oneof side { Node left = 11; Node right = 12; }
        bytes data = 13;
        repeated Wide wides = 14;
        repeated Strict stricts = 15;
        int32 implicit = 16 [features.field_presence = IMPLICIT];
    }
    message Strict {
        int32 id = 1 [features.field_presence = LEGACY_REQUIRED];
        Strict next = 2;
        map<int32, Strict> others = 3;
    }
"#;

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let fields: String = (3..=400).map(|number| format!("int32 f{number} = {number};")).collect();
    let text = format!("{SCHEMA} message Wide {{ repeated Wide wides = 1; repeated int64 numbers = 2; {fields} }}");
    let compiled =
        Compiler::new().resolver(HashMap::from([("sample.proto".to_owned(), text)])).compile(["sample.proto"]);
    DescriptorPool::from_files(compiled.expect("the sample compiles").descriptor_set().file()).expect("and links")
});

/// The message `Node`, `Strict` or `Wide`, which has 400 fields.
pub fn message(name: &str) -> MessageDescriptor {
    POOL.message(name).expect("a message of the sample")
}

/// A field of `Node`.
pub fn field(name: &str) -> FieldDescriptor {
    message("Node").field_by_name(name).expect("a field of Node")
}

/// A field that holds `body` behind a length.
pub fn delimited(number: u32, body: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    wire::write_field(&mut bytes, number, Value::LengthDelimited(body));
    bytes
}

/// `innermost` inside `levels` messages, each of which holds the next in the field `number`.
pub fn nested(number: u32, levels: usize, innermost: &[u8]) -> Vec<u8> {
    let mut reversed: Vec<u8> = innermost.iter().rev().copied().collect();
    for _ in 0..levels {
        let mut head = Vec::new();
        wire::write_varint(&mut head, u64::from(number) << 3 | 2);
        wire::write_varint(&mut head, reversed.len() as u64);
        reversed.extend(head.iter().rev());
    }
    reversed.reverse();
    reversed
}
