//! Noticing unknown fields that are lost when a filter rebuilds a message as an object, which cannot hold them.
//!
//! While the filter runs, each message with unknown fields is noted if an object takes its place, or is made from it and
//! becomes a message of its type. One that is only deleted is not. Those noted that are nowhere in the output are lost.
//! A message is known by where it was in the input, which its node remembers wherever it moves.
//!
//! A list or a map of a closed enum has unknown fields too: the values that the schema lacks. They go when the field is
//! set, which is a loss if the filter made the new value from the old one.
//!
//! In JSON and text, any message may have names that the parser skipped. So where edits are traced, all are noted.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use bytes::Bytes;
use indexmap::IndexMap;
use wiretree::FieldPath;
use wiretree::reflect::Kind;

use super::field::FieldExt;
use super::place::Base;
use super::{Context, Node, Place};
use crate::stack;
use crate::value::{Type, Val};

/// A message's path in the input, its depth, which tells an `Any` from its payload, and the serial of its `decode`.
type Identity = (String, usize, Option<u64>);

#[derive(Default)]
pub struct Rebuilt {
    messages: RefCell<IndexMap<Identity, TakenApart>>,
    /// The lists and maps of enums that were read, by their paths.
    collections: RefCell<IndexMap<String, Collection>>,
    /// The messages that have gone back into bytes, where a walk over the output does not find them.
    encoded: RefCell<BTreeSet<Identity>>,
    decodings: Cell<u64>,
}

impl Rebuilt {
    pub fn next_serial(&self) -> u64 {
        self.decodings.replace(self.decodings.get() + 1)
    }
}

/// A message whose known fields have gone into another value.
#[derive(Clone)]
pub struct TakenApart {
    /// As a filter would write it, if the message has unknown fields.
    unknown_fields_at: Option<String>,
    pub path: Option<FieldPath>,
}

struct Collection {
    has_unknown_values: bool,
    is_replaced: bool,
}

impl Place {
    fn has_unknown_values(&self) -> bool {
        self.holder.message.unknown_fields().get(self.descriptor().number()).next().is_some()
    }

    /// Where the list or map that stands here is noted, if it can have values that the schema lacks.
    fn collections(&self) -> Option<&RefCell<IndexMap<String, Collection>>> {
        let context = &self.holder.context;
        let rebuilt = context.rebuilt.as_ref().filter(|_| self.holds(Kind::Enum))?;
        (context.is_traced || self.has_unknown_values()).then_some(&rebuilt.collections)
    }

    /// Notes that the filter has looked into the list or map that stands here.
    pub fn note_reading(&self) {
        if let Some(collections) = self.collections() {
            let collection = Collection { has_unknown_values: self.has_unknown_values(), is_replaced: false };
            collections.borrow_mut().entry(self.to_string()).or_insert(collection);
        }
    }

    pub fn note_replacing(&self) {
        if let Some(collections) = self.collections() {
            collections.borrow_mut().entry(self.to_string()).and_modify(|collection| collection.is_replaced = true);
        }
    }

    /// Whether a list or map of enums was read here, and then replaced.
    pub fn was_rebuilt(&self) -> bool {
        self.collections().is_some_and(|all| all.borrow().get(&self.to_string()).is_some_and(|read| read.is_replaced))
    }
}

impl Val {
    /// Notes that every message in this value has become JSON.
    pub fn note_printed(&self) {
        let mut pending = vec![self.clone()];
        while let Some(value) = pending.pop() {
            value.as_node().cloned().into_iter().flat_map(with_payload).for_each(|node| node.note_taken_apart());
            let children = value.clone().items().chain(value.entries().map(|(_, child)| child));
            pending.extend(children.filter(|child| child.type_of() >= Type::Array || child.as_node().is_some()));
        }
    }
}

impl Context {
    /// Notes the messages in `old` that objects in `new` stand in for.
    pub fn note_rebuilding(&self, old: &Val, new: &Val) {
        // The edits of a list or a map are looked at one by one, when they are checked.
        if self.rebuilt.is_some() && !new.is_edit_of(old) && !old.is_null() {
            note_all(vec![old.clone()], vec![new.clone()]);
        }
    }
}

/// `olds` are values of one field, and `news` what came in their place. Lists may have been reordered, so each object in a
/// new list may stand in for any message in an old one.
fn note_all(olds: Vec<Val>, news: Vec<Val>) {
    let is_map = olds.iter().any(|old| matches!(old, Val::Map(_)));
    let elements = |value: Val| -> Vec<Val> {
        match value.type_of() {
            _ if value.as_node().is_some() => vec![value],
            Type::Array => value.items().collect(),
            Type::Object if is_map => value.entries().map(|(_, value)| value).collect(),
            _ => vec![value],
        }
    };
    let is_message_field = |old: &Val| match old {
        Val::List(list) => list.place.holds(Kind::Message),
        Val::Map(map) => map.place.holds(Kind::Message),
        other => other.as_node().is_some(),
    };
    if !olds.iter().any(is_message_field) {
        return;
    }
    let objects: Vec<_> = news
        .into_iter()
        .flat_map(elements)
        .filter(|new| matches!(new, Val::Object(object) if !object.is_given))
        .collect();
    if objects.is_empty() {
        return;
    }

    let olds = olds.into_iter().flat_map(elements);
    let nodes: Vec<_> = olds.filter_map(|old| old.as_node().cloned()).flat_map(with_payload).collect();
    nodes.iter().for_each(Node::note_taken_apart);
    let mut by_key = IndexMap::<Bytes, Vec<Val>>::new();
    for (key, value) in objects.into_iter().flat_map(Val::entries).filter(|(_, value)| value.type_of() >= Type::Array) {
        by_key.entry(key).or_default().push(value);
    }
    for (key, news) in by_key {
        let olds = nodes.iter().filter_map(|node| Some(node.get(node.find(&key)?))).collect();
        stack::deeper(|| note_all(olds, news));
    }
}

fn with_payload(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |node| node.payload())
}

impl Node {
    fn identity(&self) -> Option<Identity> {
        let Base { message, is_made, context, .. } = &*self.base;
        let identity = || (self.path(), self.base.depth, context.decoding.as_ref().map(|decoding| decoding.serial));
        (!message.unknown_fields().is_empty() || context.is_traced && !is_made).then(identity)
    }

    pub(super) fn payload(&self) -> Option<Self> {
        (self.form() == wiretree::json::Form::Any).then(|| self.unpack().ok())?
    }

    /// Notes that the known fields of this message have gone into another value, without its unknown ones.
    pub fn note_taken_apart(&self) {
        if let Some(rebuilt) = &self.base.context.rebuilt
            && let Some(identity) = self.identity()
        {
            rebuilt.messages.borrow_mut().entry(identity).or_insert_with(|| TakenApart {
                unknown_fields_at: (!self.base.message.unknown_fields().is_empty()).then(|| self.path()),
                path: self.base.context.is_traced.then(|| self.base.path_in_input()).flatten(),
            });
        }
    }

    /// The path in the input of the first message or collection whose unknown fields this output has lost.
    pub fn lost_unknown_fields(&self, taken_apart: &[TakenApart]) -> Option<String> {
        let collections = self.base.context.rebuilt.as_ref()?.collections.borrow();
        let collection = collections.iter().find(|(_, read)| read.is_replaced && read.has_unknown_values);
        let message = || taken_apart.iter().find_map(|message| message.unknown_fields_at.as_ref());
        collection.map(|(path, _)| path).or_else(message).cloned()
    }

    /// The messages that were noted, and are nowhere in this output.
    pub fn taken_apart(&self) -> Vec<TakenApart> {
        let Some(rebuilt) = &self.base.context.rebuilt else { return Vec::new() };
        let noted = rebuilt.messages.borrow();
        if noted.is_empty() {
            return Vec::new();
        }
        let (kept, encoded) = (self.identities(), rebuilt.encoded.borrow());
        let lost = noted.iter().filter(|(identity, _)| !kept.contains(identity) && !encoded.contains(identity));
        lost.map(|(_, message)| message.clone()).collect()
    }

    /// Notes that this message has become bytes, with all its unknown fields.
    pub fn note_kept(&self) {
        if let Some(rebuilt) = self.base.context.rebuilt.as_ref().filter(|all| !all.messages.borrow().is_empty()) {
            rebuilt.encoded.borrow_mut().extend(self.identities());
        }
    }

    /// Of this message and all in it.
    fn identities(&self) -> BTreeSet<Identity> {
        let (mut pending, mut kept) = (vec![self.clone()], BTreeSet::new());
        while let Some(node) = pending.pop() {
            kept.extend(node.identity());
            pending.extend(node.payload());
            for field in node.set_fields().filter(|field| node.descriptor(*field).holds(Kind::Message)) {
                let value = node.get(field);
                let children: Vec<_> = match value {
                    Val::List(_) => value.items().collect(),
                    Val::Map(_) => value.entries().map(|(_, value)| value).collect(),
                    single => vec![single],
                };
                pending.extend(children.iter().filter_map(Val::as_node).cloned());
            }
        }
        kept
    }
}
