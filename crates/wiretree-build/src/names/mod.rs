//! The Rust name of every package, type and extension.
//!
//! Names are given for the whole pool, whichever crate generates them, and never depend on the order of files. So a
//! run that refers to another crate's types arrives at the names which that crate's run chose.

mod scope;
mod variants;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use wiretree::reflect::{DescriptorPool, MessageDescriptor};

pub(crate) use self::scope::{Scope, camel, shouty, snake};
pub(crate) use self::variants::variants;

/// The kinds of item in a module, in the order in which they win a name. The schema's own names come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    /// A message or an enum.
    Type,
    Package,
    Extension,
    Oneof,
    Builder,
    /// The module for what a message declares.
    Nested,
    Writer,
    /// The mutable view of a oneof.
    OneofMut,
}

impl Item {
    fn wanted(self, name: &str) -> String {
        match self {
            Self::Type | Self::Oneof => camel(name),
            Self::Package | Self::Nested => snake(name),
            Self::Extension => shouty(name),
            Self::Builder => camel(name) + "Builder",
            Self::Writer => camel(name) + "Writer",
            Self::OneofMut => camel(name) + "Mut",
        }
    }
}

#[derive(Default)]
pub(crate) struct Names {
    /// By the full name of the declaration.
    identifiers: HashMap<(Item, String), String>,
    /// By the full name of the package or message that the module stands for.
    scopes: HashMap<String, Scope>,
}

impl Names {
    pub fn new(pool: &DescriptorPool) -> Self {
        let mut items = BTreeSet::new();
        let mut add = |item, full_name: &str| items.insert((item, full_name.to_owned()));
        for file in pool.files() {
            for package in prefixes(file.package()) {
                add(Item::Package, package);
            }
        }
        for message in pool.messages().filter(|message| !message.is_map_entry()) {
            add(Item::Type, message.full_name());
            add(Item::Builder, message.full_name());
            add(Item::Writer, message.full_name());
            if declares_items(&message) {
                add(Item::Nested, message.full_name());
            }
            for oneof in message.oneofs() {
                add(Item::Oneof, oneof.full_name());
                add(Item::OneofMut, oneof.full_name());
            }
        }
        for enumeration in pool.enums() {
            add(Item::Type, enumeration.full_name());
        }
        for extension in pool.extensions() {
            add(Item::Extension, extension.full_name());
        }

        // Between items of one kind, the one that the schema already spells in Rust's way wins.
        let mut claims = BTreeMap::new();
        for (item, full_name) in items {
            let name = split(&full_name).1;
            let rank = if item == Item::Package { snake(name) != name } else { camel(name) != name };
            let wanted = item.wanted(name);
            claims.insert((item, rank, full_name), wanted);
        }
        let mut names = Self::default();
        for ((item, _, full_name), wanted) in claims {
            let identifier = names.scopes.entry(split(&full_name).0.to_owned()).or_default().claim(wanted);
            names.identifiers.insert((item, full_name), identifier);
        }
        names
    }

    pub fn get(&self, item: Item, full_name: &str) -> &str {
        self.find(item, full_name).expect("every declaration in the pool has been named")
    }

    fn find(&self, item: Item, full_name: &str) -> Option<&str> {
        self.identifiers.get(&(item, full_name.to_owned())).map(String::as_str)
    }

    /// The path from the root to the module of a package or message.
    pub fn modules(&self, full_name: &str) -> Vec<&str> {
        let module = |name| self.find(Item::Package, name).unwrap_or_else(|| self.get(Item::Nested, name));
        prefixes(full_name).map(module).collect()
    }

    /// Whether the module of a package or message has an item called `identifier`.
    pub fn declares(&self, module: &str, identifier: &str) -> bool {
        self.scopes.get(module).is_some_and(|scope| scope.contains(identifier))
    }
}

/// Whether a message needs a module.
pub(crate) fn declares_items(message: &MessageDescriptor) -> bool {
    message.nested_messages().any(|nested| !nested.is_map_entry())
        || message.nested_enums().len() + message.nested_extensions().len() + message.oneofs().len() > 0
}

/// The enclosing package or message, and the last part of the name.
pub(crate) fn split(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}

/// `a`, `a.b` and `a.b.c` for `a.b.c`.
pub(crate) fn prefixes(full_name: &str) -> impl Iterator<Item = &str> {
    let outer = full_name.match_indices('.').map(|(dot, _)| &full_name[..dot]);
    outer.chain([full_name]).filter(|prefix| !prefix.is_empty())
}
