//! What has to change in a text, node by node.

use std::collections::BTreeMap;

use super::Node;

/// A member or element that a printer has made, in any layout.
pub(crate) struct Printed {
    /// An element has none, and takes that of its place if it needs one.
    pub name: Option<String>,
    pub value: Vec<u8>,
}

/// Old text that stands in for parts of a printed value, by the ids that those have in its outline.
pub(super) type Cargo<'a> = BTreeMap<usize, Carried<'a>>;

/// The id of a printed value itself, which is the only child of its outline's root.
pub(super) const WHOLE_VALUE: usize = 1;

/// A node whose value is copied to another place, with the changes that it has there.
pub(super) struct Carried<'a> {
    pub node: Node<'a>,
    pub changes: Changes<'a>,
}

/// What stands in a place of the new text.
pub(super) enum Occupant<'a> {
    /// A node with its comments, and with whatever changes it has itself.
    Old(Node<'a>),
    New {
        printed: Printed,
        cargo: Cargo<'a>,
        /// A node of the same field, whose layout it follows.
        like: Option<Node<'a>>,
        /// A node that is gone, whose comments it gets.
        succeeds: Option<Node<'a>>,
    },
}

impl<'a> Occupant<'a> {
    /// The node whose comments go here.
    pub fn source(&self) -> Option<Node<'a>> {
        match *self {
            Self::Old(node) => Some(node),
            Self::New { succeeds, .. } => succeeds,
        }
    }
}

#[derive(Default)]
pub(super) struct NodeChange<'a> {
    pub name: Option<String>,
    pub value: Option<(Vec<u8>, Cargo<'a>)>,
    /// What stands in the node's place, if that is not just the node.
    pub place: Option<Vec<Occupant<'a>>>,
    /// What goes into a node that has no children.
    pub filling: Vec<Occupant<'a>>,
}

#[derive(Default)]
pub(super) struct Changes<'a>(BTreeMap<usize, NodeChange<'a>>);

impl<'a> Changes<'a> {
    pub fn get(&self, node: Node<'_>) -> Option<&NodeChange<'a>> {
        self.0.get(&node.ids().start)
    }

    pub fn of(&mut self, node: Node<'_>) -> &mut NodeChange<'a> {
        self.0.entry(node.ids().start).or_default()
    }

    /// Whether anything changes between the brackets of `node`.
    pub fn reach_into(&self, node: Node<'_>) -> bool {
        self.get(node).is_some_and(|change| !change.filling.is_empty())
            || self.0.range(node.ids().start + 1..node.ids().end).next().is_some()
    }

    /// Whether `node` or one around it is replaced, removed or moved.
    pub fn displace(&self, node: Node<'_>) -> bool {
        let is_displaced = |node: Node<'_>, change: &NodeChange<'_>| {
            let stays = |occupant: &Occupant<'_>| matches!(occupant, Occupant::Old(old) if old.ids() == node.ids());
            change.value.is_some() || change.place.as_ref().is_some_and(|place| !place.iter().any(stays))
        };
        node.ancestry().any(|node| self.get(node).is_some_and(|change| is_displaced(node, change)))
    }

    pub fn place(&mut self, node: Node<'a>) -> &mut Vec<Occupant<'a>> {
        self.of(node).place.get_or_insert_with(|| vec![Occupant::Old(node)])
    }

    pub fn remove(&mut self, node: Node<'_>) {
        self.of(node).place = Some(Vec::new());
    }

    pub fn is_vacant(&self, place: Node<'_>) -> bool {
        self.get(place).and_then(|change| change.place.as_ref()).is_some_and(Vec::is_empty)
    }

    /// Adds children after all that `parent` has.
    pub fn append(&mut self, parent: Node<'a>, occupants: Vec<Occupant<'a>>) {
        match parent.children().last() {
            _ if occupants.is_empty() => {}
            Some(last) => self.place(last).extend(occupants),
            None => self.of(parent).filling.extend(occupants),
        }
    }
}
