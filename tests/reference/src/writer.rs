//! The canonical encoding of a tree.

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::{
    parser::{DELIMITED, END_GROUP, FIXED32, FIXED64, START_GROUP, VARINT, wire_type},
    tree::{Node, Tree, Unknown, field_of},
};

pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value > 0x7f {
        bytes.push((value % 128 + 128) as u8);
        value /= 128;
    }
    bytes.push(value as u8);
    bytes
}

fn tag(number: u32, wire_type: u8) -> Vec<u8> {
    varint(u64::from(number) * 8 + u64::from(wire_type))
}

fn delimited(number: u32, body: Vec<u8>) -> Vec<u8> {
    [tag(number, DELIMITED), varint(body.len() as u64), body].concat()
}

fn group(number: u32, body: Vec<u8>) -> Vec<u8> {
    [tag(number, START_GROUP), body, tag(number, END_GROUP)].concat()
}

/// The one encoding of `tree` that has its fields by number and nothing to spare.
pub fn canonical(ty: &MessageDescriptor, tree: &Tree) -> Vec<u8> {
    let known = tree.fields.iter().flat_map(|(number, node)| field(&field_of(ty, *number).unwrap(), node));
    known.chain(unknown(&tree.unknown)).collect()
}

fn field(of: &FieldDescriptor, node: &Node) -> Vec<u8> {
    let number = of.number();
    match node {
        Node::Number(_) => [tag(number, wire_type(of)), bare_number(of, node)].concat(),
        Node::Blob(bytes) => delimited(number, bytes.clone()),
        Node::Message(tree) => match canonical(&of.message_type().unwrap(), tree) {
            body if of.containing_type().is_message_set() => {
                group(1, [tag(2, VARINT), varint(number.into()), delimited(3, body)].concat())
            }
            body if of.is_group() => group(number, body),
            body => delimited(number, body),
        },
        Node::List(items) if of.is_packed() => {
            delimited(number, items.iter().flat_map(|item| bare_number(of, item)).collect())
        }
        Node::List(items) => items.iter().flat_map(|item| field(of, item)).collect(),
        Node::Map(entries) => {
            let (key, value) = (of.map_key().unwrap(), of.map_value().unwrap());
            entries
                .iter()
                .flat_map(|entry| delimited(number, [field(&key, entry.0), field(&value, entry.1)].concat()))
                .collect()
        }
    }
}

fn bare_number(of: &FieldDescriptor, node: &Node) -> Vec<u8> {
    let &Node::Number(number) = node else { panic!("not a number: {node:?}") };
    match (wire_type(of), of.kind()) {
        (FIXED32, _) => (number as u32).to_le_bytes().into(),
        (FIXED64, _) => (number as u64).to_le_bytes().into(),
        (_, Kind::Sint32 | Kind::Sint64) => varint(if number < 0 { -2 * number - 1 } else { 2 * number } as u64),
        _ => varint(number as u64),
    }
}

fn unknown(fields: &[(u32, Unknown)]) -> Vec<u8> {
    let encode = |(number, value): &(u32, Unknown)| match value {
        Unknown::Varint(value) => [tag(*number, VARINT), varint(*value)].concat(),
        Unknown::Fixed64(value) => [tag(*number, FIXED64), value.to_le_bytes().into()].concat(),
        Unknown::Fixed32(value) => [tag(*number, FIXED32), value.to_le_bytes().into()].concat(),
        Unknown::Delimited(bytes) => delimited(*number, bytes.clone()),
        Unknown::Group(fields) => group(*number, unknown(fields)),
    };
    fields.iter().flat_map(encode).collect()
}
