//! Random sequences of edits, made on a builder and on a plain tree.

use std::collections::HashMap;

use fastrand::Rng;
use wiretree::{
    prelude::*,
    reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, MessageDescriptor, Value},
    wire::Reader,
};

use crate::{
    agreement::{assert_holds, partial},
    parser, random_wire,
    tree::{Node, Tree},
};

/// Random messages for edits to take their values from, which are so of the right type and share a different input.
///
/// Making one costs many edits, so each type has a fixed set of them, which are made when first asked for.
#[derive(Default)]
pub struct Donors(HashMap<(MessageDescriptor, u8), DynamicMessage>);

impl Donors {
    /// One of the messages of this type.
    pub fn choose(&mut self, ty: &MessageDescriptor, rng: &mut Rng) -> DynamicMessage {
        let choice = rng.u8(..);
        let make = || parsed_or_empty(ty, &random_wire::message(ty, &mut Rng::with_seed(choice.into())));
        self.0.entry((ty.clone(), choice)).or_insert_with(make).clone()
    }
}

/// Asserts that a builder of `start` follows `steps` random edits, and that no message built on the way changes.
pub fn assert_edits_agree(ty: &MessageDescriptor, start: &[u8], donors: &mut Donors, rng: &mut Rng, steps: usize) {
    let start = parsed_or_empty(ty, start);
    let (mut builder, mut tree) = (start.to_builder(), Tree::of(&start));
    let mut snapshots = vec![(start, tree.clone())];
    for _ in 0..steps {
        edit(&mut builder, &mut tree, donors, rng);
        if rng.u8(..4) == 0 {
            snapshots.push((builder.build_partial(), tree.clone()));
        }
    }
    assert_holds(&builder, &tree);
    for (message, tree) in &snapshots {
        assert_eq!(Tree::of(message), *tree);
    }
}

/// Asserts that clearing a field of `input` takes out that field's bytes, and leaves all others as they were.
pub fn assert_edit_keeps_other_bytes(ty: &MessageDescriptor, input: &[u8], rng: &mut Rng) -> bool {
    let Ok(message) = DynamicMessage::parse_with(ty, input, &partial()) else { return false };
    let Some(field) = rng.choice(message.fields().map(|(field, _)| field).collect::<Vec<_>>()) else { return false };
    let edited: Vec<_> = match field.containing_oneof() {
        Some(oneof) => oneof.fields().map(|member| member.number()).collect(),
        None => vec![field.number()],
    };
    // An unknown field with an edited number has the whole message written afresh.
    if ty.is_message_set() || message.unknown_fields().iter().any(|(number, _)| edited.contains(&number)) {
        let cleared = message.to_builder().clear_field(&field).unwrap().build_partial();
        assert_holds(&cleared, &Tree::of(&cleared));
        return false;
    }
    let others = Reader::new(input).flatten().filter(|other| !edited.contains(&other.number));
    let expected: Vec<u8> = others.flat_map(|other| input[other.range].to_vec()).collect();
    assert_eq!(message.to_builder().clear_field(&field).unwrap().to_vec(), expected);
    true
}

/// Asserts that building `input` anew from the leaves up gives an equal message, which can then be edited.
pub fn assert_copy_agrees(ty: &MessageDescriptor, input: &[u8], donors: &mut Donors, rng: &mut Rng) {
    let original = parsed_or_empty(ty, input);
    let (mut builder, mut tree) = (copy(&original), Tree::of(&original));
    assert_eq!(*builder, original);
    for _ in 0..3 {
        edit(&mut builder, &mut tree, donors, rng);
    }
    assert_holds(&builder, &tree);
}

fn copy(message: &DynamicMessage) -> DynamicBuilder {
    let mut builder = DynamicMessage::builder(&message.descriptor());
    for (field, _) in message.fields() {
        let value = message.field_exact(&field);
        for value in value.as_list().map_or(vec![value], |list| list.iter().collect()) {
            let child = value.as_message().map(copy);
            let value = child.as_deref().map_or(value, Value::Message);
            if field.is_list() { builder.add_repeated_field(&field, value) } else { builder.set_field(&field, value) }
                .unwrap();
        }
    }
    builder.merge_unknown_fields(message.unknown_fields());
    builder
}

fn parsed_or_empty(ty: &MessageDescriptor, input: &[u8]) -> DynamicMessage {
    DynamicMessage::parse_with(ty, input, &partial()).unwrap_or_else(|_| DynamicMessage::new(ty))
}

fn edit(builder: &mut DynamicBuilder, tree: &mut Tree, donors: &mut Donors, rng: &mut Rng) {
    let ty = builder.descriptor();
    let donor = donors.choose(&ty, rng);
    let fields: Vec<_> = donor.fields().chain(builder.fields()).map(|(field, _)| field).collect();
    let Some(field) = rng.choice(fields) else { return };
    let value = donor.field_exact(&field);
    match (rng.u8(..10), value) {
        (0, _) => {
            builder.merge_from(&donor);
            *tree = parser::merged(&ty, tree, &donor.to_canonical_vec());
        }
        (1, _) => {
            builder.clear_field(&field).unwrap();
            tree.fields.remove(&field.number());
            tree.drop_unknown(&field);
        }
        (2..7, Value::Message(_)) => {
            tree.drop_unknown_rivals(&field);
            edit(builder.field_mut(&field).unwrap(), tree.child_mut(&field), donors, rng);
        }
        (2..8, Value::List(list)) => {
            edit_list(builder, tree, &field, rng.choice(list.iter().collect::<Vec<_>>()), donors, rng)
        }
        (2..8, Value::Map(map)) => {
            for (key, value) in map.iter() {
                tree.drop_unknown_entries(&field, &Node::of(key));
                if rng.bool() {
                    builder.put_map_entry(&field, key, value).unwrap();
                    tree.map_mut(field.number()).insert(Node::of(key), Node::of(value));
                } else {
                    builder.remove_map_entry(&field, key).unwrap();
                    tree.map_mut(field.number()).remove(&Node::of(key));
                }
            }
        }
        _ => {
            builder.set_field(&field, value).unwrap();
            tree.set(&field, Node::of(value));
            tree.drop_unknown_rivals(&field);
        }
    }
    if let Some(node) = tree.fields.remove(&field.number()) {
        tree.set(&field, node);
    }
}

fn edit_list(
    builder: &mut DynamicBuilder,
    tree: &mut Tree,
    field: &FieldDescriptor,
    value: Option<Value<'_>>,
    donors: &mut Donors,
    rng: &mut Rng,
) {
    let items = tree.list_mut(field.number());
    let at = rng.usize(..=items.len());
    match (rng.u8(..4), value, items.get_mut(at)) {
        (0, _, Some(Node::Message(item))) => edit(builder.repeated_field_mut(field, at).unwrap(), item, donors, rng),
        (1, Some(value), Some(item)) => {
            builder.set_repeated_field(field, at, value).unwrap();
            *item = Node::of(value);
        }
        (2, _, Some(_)) => {
            builder.remove_repeated_field(field, at).unwrap();
            items.remove(at);
        }
        (_, Some(value), _) => {
            builder.insert_repeated_field(field, at, value).unwrap();
            items.insert(at, Node::of(value));
        }
        _ => {}
    }
}
