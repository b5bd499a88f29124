//! Finding where in a text each of its messages is.

use std::collections::HashMap;

use super::provenance::{Trace, step_to};
use super::{Appearance, Node, Syntax};
use crate::reflect::{DynamicMessage, FieldRef, Kind, Value};
use crate::{FieldPath, MapKey, PathStep};

/// A message, and the node that spells it.
#[derive(Clone)]
pub(super) struct Block<'n> {
    pub node: Node<'n>,
    pub message: DynamicMessage,
    /// Whether the node's value can stand in any place for its type. That of a whole text has no brackets, and in JSON
    /// the message in an `Any` shares its object with the URL.
    pub is_movable: bool,
}

/// The way from a value to a message right inside it.
#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Route {
    field: Option<PathStep>,
    element: Option<PathStep>,
}

impl Route {
    pub fn follow(self, outer: Trace<'_>) -> Trace<'_> {
        self.field.into_iter().chain(self.element).fold(outer, |trace, step| trace.part(|| step))
    }
}

impl<'n> Block<'n> {
    pub fn new(node: Node<'n>, message: &DynamicMessage) -> Self {
        Self { node, message: message.clone(), is_movable: !node.is_root() }
    }

    /// The messages that a value of `field` is or has as elements. For a map, it may also be the value of one entry.
    pub fn of_value<S: Syntax>(
        syntax: &S,
        field: FieldRef<'_>,
        nodes: &[Node<'n>],
        value: Value<'_>,
    ) -> Vec<(Route, Self)> {
        let block = |element, node, value: Value<'_>| {
            Some((Route { field: None, element }, Self::new(node, value.as_message()?)))
        };
        match (value, nodes) {
            _ if field.kind != Kind::Message => Vec::new(),
            (Value::List(list), _) => {
                let elements = elements::<S>(nodes).into_iter().zip(list).enumerate();
                elements.filter_map(|(index, (node, value))| block(Some(PathStep::Index(index)), node, value)).collect()
            }
            (Value::Map(map), _) => {
                let values: HashMap<_, _> =
                    map.iter().filter_map(|(key, value)| Some((MapKey::of(key)?, value))).collect();
                let entry = |entry| {
                    let (key, &value) = values.get_key_value(&syntax.key(field, entry)?)?;
                    block(Some(PathStep::Key(key.clone())), entry_value::<S>(entry)?, value)
                };
                elements::<S>(nodes).into_iter().filter_map(entry).collect()
            }
            (_, &[node]) => {
                let node = if field.is_map() { entry_value::<S>(node) } else { Some(node) };
                node.and_then(|node| block(None, node, value)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The messages right inside this one.
    pub fn inner<S: Syntax>(&self, syntax: &S) -> Vec<(Route, Self)> {
        let in_field = |field, nodes: &[Node<'n>], value| {
            let blocks = Self::of_value(syntax, field, nodes, value).into_iter();
            blocks.map(move |(route, block)| (Route { field: Some(step_to(field)), ..route }, block))
        };
        match syntax.appearance(self.node, [&self.message; 2]) {
            Appearance::Fields => {
                let mut nodes: HashMap<u32, Vec<_>> = HashMap::new();
                for member in self.node.children() {
                    if let Some(field) = syntax.field(self.message.message_ref(), member) {
                        nodes.entry(field.number).or_default().push(member);
                    }
                }
                let nodes = |field: FieldRef<'_>| nodes.get(&field.number).map_or(&[][..], Vec::as_slice);
                self.message.present().flat_map(|(field, value)| in_field(field, nodes(field), value)).collect()
            }
            Appearance::Field(field) => {
                self.message.read(field).into_iter().flat_map(|value| in_field(field, &[self.node], value)).collect()
            }
            Appearance::Unpacked { messages: [message, _], node, .. } => {
                let route = Route { field: Some(step_into_any(&message)), element: None };
                vec![(route, Self { node, message, is_movable: node != self.node })]
            }
            Appearance::Whole => Vec::new(),
        }
    }

    /// Whether the message itself has a field or an enum value that the parser skips.
    pub fn has_skipped_names<S: Syntax>(&self, syntax: &S) -> bool {
        let is_skipped = |member| match syntax.field(self.message.message_ref(), member) {
            None => !syntax.is_url(member),
            Some(field) if !field.is_repeated() => is_skipped_value(syntax, field, member),
            Some(field) => elements::<S>(&[member]).into_iter().any(|element| is_skipped_value(syntax, field, element)),
        };
        matches!(syntax.appearance(self.node, [&self.message; 2]), Appearance::Fields)
            && self.node.children().any(is_skipped)
    }

    /// As [`Self::has_skipped_names`], at any depth.
    pub fn holds_skipped_names<S: Syntax>(self, syntax: &S) -> bool {
        let mut pending = vec![self];
        while let Some(block) = pending.pop() {
            if block.has_skipped_names(syntax) {
                return true;
            }
            pending.extend(block.inner(syntax).into_iter().map(|(_, block)| block));
        }
        false
    }
}

/// Looks up messages by their paths. Each message on the way is read once, when it is first passed.
pub(super) struct Directory<'n> {
    /// The outermost is first.
    blocks: Vec<Block<'n>>,
    /// The indexes of the blocks in a block.
    inner: HashMap<usize, HashMap<Route, usize>>,
}

impl<'n> Directory<'n> {
    pub fn new(outermost: Block<'n>) -> Self {
        Self { blocks: vec![outermost], inner: HashMap::new() }
    }

    pub fn find<S: Syntax>(&mut self, syntax: &S, path: &FieldPath) -> Option<Block<'n>> {
        let (mut steps, mut at) = (path.steps().cloned().peekable(), 0);
        while let field @ Some(_) = steps.next() {
            let element = steps.next_if(|step| matches!(step, PathStep::Index(_) | PathStep::Key(_)));
            let inner = self.inner.entry(at).or_insert_with(|| {
                let (routes, blocks): (Vec<_>, Vec<_>) = self.blocks[at].inner(syntax).into_iter().unzip();
                let indexes = routes.into_iter().zip(self.blocks.len()..).collect();
                self.blocks.extend(blocks);
                indexes
            });
            at = *inner.get(&Route { field, element })?;
        }
        Some(self.blocks[at].clone())
    }
}

pub(super) fn step_into_any(payload: &DynamicMessage) -> PathStep {
    PathStep::Payload(payload.message_ref().full_name[..].into())
}

/// Whether a node of a repeated field has elements in it, rather than being one.
pub(super) fn is_collection<S: Syntax>(node: Node<'_>) -> bool {
    if S::HAS_LOOSE_FIELDS { node.is_list() } else { !node.is_scalar() }
}

/// The elements or entries of a repeated field, each of whose `nodes` is one or has several in brackets.
pub(super) fn elements<'n, S: Syntax>(nodes: &[Node<'n>]) -> Vec<Node<'n>> {
    let mut elements = Vec::new();
    for &node in nodes {
        if is_collection::<S>(node) {
            elements.extend(node.children());
        } else if S::HAS_LOOSE_FIELDS {
            elements.push(node);
        }
    }
    elements
}

/// The node whose value is that of a map's entry.
pub(super) fn entry_value<S: Syntax>(entry: Node<'_>) -> Option<Node<'_>> {
    if S::HAS_LOOSE_FIELDS { entry.children().filter(|member| member.name() == b"value").last() } else { Some(entry) }
}

/// Whether a value, an element or an entry of `field` has an enum's name that the parser skips.
pub(super) fn is_skipped_value<S: Syntax>(syntax: &S, field: FieldRef<'_>, node: Node<'_>) -> bool {
    let (field, node) = field.map_entry().map_or((field, Some(node)), |(_, value)| (value, entry_value::<S>(node)));
    field.kind == Kind::Enum && node.is_some_and(|node| node.value() != b"null" && syntax.is_ignored(field, node))
}
