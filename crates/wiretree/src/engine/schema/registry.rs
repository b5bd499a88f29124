//! The foreign extensions that a parse recognises.

use std::{collections::HashMap, fmt, ptr, sync::Arc};

use super::{Table, TableField};

/// Extensions for a parse to recognise, through [`ParseOptions::extensions`](crate::ParseOptions::extensions).
///
/// Those that were generated together with the message that they extend are always recognised. Any other, such as a
/// custom option, stays an unknown field unless it is registered. A registry is cheap to clone.
#[derive(Clone, Default)]
pub struct ExtensionRegistry(Arc<HashMap<(usize, u32), &'static TableField>>);

impl ExtensionRegistry {
    /// An empty registry.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn add_field(&mut self, field: &'static TableField) {
        Arc::make_mut(&mut self.0).insert((ptr::from_ref(field.container()).addr(), field.number), field);
    }

    #[cfg(feature = "reflect")]
    pub(crate) fn of_fields(fields: &[&'static TableField]) -> Self {
        let mut registry = Self::new();
        // Backwards, so that the first with a number stays.
        fields.iter().rev().for_each(|field| registry.add_field(field));
        registry
    }

    /// The extensions of both, and those of `other` where they share a number.
    #[cfg(feature = "reflect")]
    pub(crate) fn overlaid_with(&self, other: &Self) -> Self {
        let mut registry = self.clone();
        other.0.values().for_each(|field| registry.add_field(field));
        registry
    }

    pub(crate) fn find(&self, table: &Table, number: u32) -> Option<&'static TableField> {
        self.0.get(&(ptr::from_ref(table).addr(), number)).copied()
    }
}

impl fmt::Debug for ExtensionRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.values().map(|field| &field.name)).finish()
    }
}
