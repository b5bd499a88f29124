//! Writes the Rust text: `mod.rs`, one file per package, and the schema's tables.

mod accessors;
mod code;
mod comments;
mod element;
mod enumeration;
mod extension;
mod message;
mod module;
mod oneof;
mod package;
mod schema;
#[cfg(feature = "tonic")]
mod service;
mod writer;

use std::collections::{BTreeMap, HashMap, HashSet};

use wiretree::__private::Layout;
use wiretree::reflect::DescriptorPool;

use crate::names::{self, Names};
use crate::selection::Selection;

/// What the whole run knows.
pub(crate) struct Generator<'a> {
    selection: &'a Selection,
    names: Names,
    layout: Layout<'a>,
    /// For each enum's full name, the variant of each number.
    variants: HashMap<String, HashMap<i32, String>>,
    /// The full names of the messages whose `build` can fail.
    checked: HashSet<String>,
    non_exhaustive: bool,
    #[cfg(feature = "tonic")]
    services: bool,
}

impl<'a> Generator<'a> {
    pub fn new(pool: &'a DescriptorPool, selection: &'a Selection) -> Self {
        Self {
            selection,
            names: Names::new(pool),
            layout: Layout::new(pool, |file, full_name| selection.generates(file, full_name)),
            variants: pool.enums().map(|item| (item.full_name().to_owned(), names::variants(&item))).collect(),
            checked: checked_messages(pool),
            non_exhaustive: false,
            #[cfg(feature = "tonic")]
            services: false,
        }
    }

    #[cfg(feature = "tonic")]
    pub fn services(self, services: bool) -> Self {
        Self { services, ..self }
    }

    pub fn non_exhaustive(self, non_exhaustive: bool) -> Self {
        Self { non_exhaustive, ..self }
    }

    /// The text of each file, by name.
    pub fn run(&self) -> BTreeMap<String, String> {
        let mut files = package::files(self);
        files.insert(format!("{}.rs", schema::MODULE), schema::file(self));
        files
    }
}

/// The messages from which a required field or an extension range can be reached.
fn checked_messages(pool: &DescriptorPool) -> HashSet<String> {
    let mut holders: HashMap<String, Vec<String>> = HashMap::new();
    let mut pending = Vec::new();
    for message in pool.messages() {
        if message.extension_ranges().len() > 0 || message.fields().any(|field| field.is_required()) {
            pending.push(message.full_name().to_owned());
        }
        for held in message.fields().filter_map(|field| field.message_type()) {
            holders.entry(held.full_name().to_owned()).or_default().push(message.full_name().to_owned());
        }
    }
    let mut checked = HashSet::new();
    while let Some(name) = pending.pop() {
        pending.extend(holders.remove(&name).unwrap_or_default());
        checked.insert(name);
    }
    checked
}
