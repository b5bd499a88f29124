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
mod outline;
mod package;
mod schema;
#[cfg(feature = "tonic")]
mod service;
mod writer;

use std::collections::{BTreeMap, HashMap, HashSet};

use wiretree::__private::Layout;
use wiretree::reflect::{DescriptorPool, FileDescriptor};

use crate::names::{self, Names};
use crate::selection::Selection;
#[cfg(feature = "tonic")]
use crate::{error::Cause, runtime_types, services::ServiceOptions};

/// What the whole run knows.
pub(crate) struct Generator<'a> {
    pool: &'a DescriptorPool,
    selection: &'a Selection,
    names: Names,
    layout: Layout<'a>,
    /// For each enum's full name, the variant of each number.
    variants: HashMap<String, HashMap<i32, String>>,
    /// The full names of the messages whose `build` can fail.
    checked: HashSet<String>,
    non_exhaustive: bool,
    #[cfg(feature = "tonic")]
    services: ServiceOptions,
}

impl<'a> Generator<'a> {
    pub fn new(pool: &'a DescriptorPool, selection: &'a Selection) -> Self {
        Self {
            pool,
            selection,
            names: Names::new(pool),
            layout: Layout::new(pool, |file, full_name| selection.generates(file, full_name)),
            variants: pool.enums().map(|item| (item.full_name().to_owned(), names::variants(&item))).collect(),
            checked: checked_messages(pool),
            non_exhaustive: false,
            #[cfg(feature = "tonic")]
            services: ServiceOptions::default(),
        }
    }

    #[cfg(feature = "tonic")]
    pub fn services(self, services: ServiceOptions) -> Result<Self, Cause> {
        if services.has_any() {
            runtime_types::check_services(self.selection)?;
        }
        Ok(Self { services, ..self })
    }

    /// The files that have code of their own in this run, imports first.
    fn sources(&self) -> Vec<FileDescriptor> {
        #[cfg(feature = "tonic")]
        let with_services = self.services.has_any();
        #[cfg(not(feature = "tonic"))]
        let with_services = false;
        let has_code = |file: &&FileDescriptor| {
            self.selection.generates(file.name(), file.package())
                || with_services && self.selection.is_root(file.name()) && file.services().len() > 0
        };
        self.selection.files().iter().filter(has_code).cloned().collect()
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
