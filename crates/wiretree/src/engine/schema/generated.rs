//! The schema that generated code declares.

use std::sync::OnceLock;

use super::{ExtensionSpec, MessageSpec, Schema, Table};

/// The constants of one generator run, and the tables that are built from them on first use.
pub struct Generated {
    descriptors: &'static [u8],
    messages: &'static [MessageSpec<'static>],
    externs: &'static [fn() -> &'static Table],
    extensions: &'static [ExtensionSpec<'static>],
    schema: OnceLock<&'static Schema>,
}

impl Generated {
    /// `descriptors` is an encoded `FileDescriptorSet`, which only reflection reads.
    pub const fn new(
        descriptors: &'static [u8],
        messages: &'static [MessageSpec<'static>],
        externs: &'static [fn() -> &'static Table],
        extensions: &'static [ExtensionSpec<'static>],
    ) -> Self {
        Self { descriptors, messages, externs, extensions, schema: OnceLock::new() }
    }

    /// The table of the message at `index`.
    #[inline]
    pub fn table(&self, index: usize) -> &'static Table {
        &self.schema().tables()[index]
    }

    #[inline]
    pub(crate) fn schema(&self) -> &'static Schema {
        self.schema.get().copied().unwrap_or_else(|| self.build())
    }

    #[cold]
    fn build(&self) -> &'static Schema {
        self.schema.get_or_init(|| {
            let externs: Vec<_> = self.externs.iter().map(|table| table()).collect();
            Schema::leak(self.messages, &externs, self.extensions, self.descriptors)
        })
    }
}
