//! The statics that generated code declares, and the tables that are built from them on first use.
//!
//! Each message has a static of its own, which points only to those of its fields' types. So the linker keeps just the
//! messages that a program can reach. The descriptors are in the [`Run`], to which no message's static points.

use std::{
    collections::HashMap,
    fmt,
    panic::RefUnwindSafe,
    ptr,
    sync::{Mutex, OnceLock, PoisonError},
};

use super::{ExtensionSpec, FieldSpec, Link, MessageSpec, Run, Schema, Source, Table, TableField};

/// A message type of generated code.
pub struct GeneratedMessage {
    spec: MessageSpec<'static>,
    table: OnceLock<&'static Table>,
    /// Set by [`Run::introduce`].
    #[cfg(feature = "reflect")]
    pub(super) run: OnceLock<&'static Run>,
}

impl GeneratedMessage {
    /// The spec's links are all [`Link::Static`].
    pub const fn new(spec: MessageSpec<'static>) -> Self {
        Self {
            spec,
            table: OnceLock::new(),
            #[cfg(feature = "reflect")]
            run: OnceLock::new(),
        }
    }

    pub(crate) fn name(&self) -> &'static str {
        self.spec.name
    }

    /// The type's table.
    #[inline]
    pub fn table(&'static self) -> &'static Table {
        self.table.get().copied().unwrap_or_else(|| self.build())
    }

    /// Makes one schema of this type and of all that it reaches and that have no table yet, as they may form cycles.
    #[cold]
    fn build(&'static self) -> &'static Table {
        // Two threads that came at one cycle from different sides would each make tables for it.
        static BUILDING: Mutex<()> = Mutex::new(());
        let _alone = BUILDING.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = self.table.get() {
            return table;
        }

        let mut members = vec![self];
        let mut positions = HashMap::from([(ptr::from_ref(self), 0)]);
        let mut fields: Vec<Vec<FieldSpec<'_>>> = Vec::new();
        while let Some(&member) = members.get(fields.len()) {
            let mut relink = |link| match link {
                Link::Static(child) if child.table.get().is_none() => {
                    Link::Local(*positions.entry(ptr::from_ref(child)).or_insert_with(|| {
                        members.push(child);
                        members.len() as u32 - 1
                    }))
                }
                built => built,
            };
            fields.push(member.spec.fields.iter().map(|field| field.map_link(&mut relink)).collect());
        }

        let specs = members.iter().zip(&fields).map(|(member, fields)| MessageSpec { fields, ..member.spec });
        let schema = Schema::leak(&specs.collect::<Vec<_>>(), &[], Source::Messages(members.as_slice().into()));
        for (member, table) in members.iter().zip(schema.tables()) {
            member.table.get_or_init(|| table);
        }
        &schema.tables()[0]
    }
}

impl PartialEq for GeneratedMessage {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for GeneratedMessage {}

impl fmt::Debug for GeneratedMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A generated extension of a message from another run.
pub struct GeneratedExtension {
    spec: ExtensionSpec<'static>,
    field: OnceLock<&'static TableField>,
    /// Reflection can meet the extension in a message whose own run knows nothing of this one.
    #[cfg(feature = "reflect")]
    pub(super) run: &'static Run,
}

impl RefUnwindSafe for GeneratedExtension {}

impl GeneratedExtension {
    /// `run` is the one that declares it.
    pub const fn new(
        #[cfg_attr(not(feature = "reflect"), expect(unused_variables))] run: &'static Run,
        spec: ExtensionSpec<'static>,
    ) -> Self {
        Self {
            spec,
            field: OnceLock::new(),
            #[cfg(feature = "reflect")]
            run,
        }
    }

    pub(crate) fn field(&'static self) -> &'static TableField {
        self.field.get_or_init(|| {
            #[cfg(feature = "reflect")]
            self.run.introduce();
            Schema::leak(&[], &[self.spec], Source::Extension(self)).extensions()[0]
        })
    }
}
