//! The owner of a set of tables, which point to one another.

#![allow(unsafe_code)]

use std::{
    any::{Any, TypeId},
    mem::{self, ManuallyDrop, MaybeUninit},
    ops::Deref,
    panic::{RefUnwindSafe, UnwindSafe},
    ptr::NonNull,
    sync::{Arc, Mutex, OnceLock, PoisonError, Weak},
};

use super::{SharedSchema, Source, reaches_required};
use crate::engine::{ExtensionSpec, Handle, Link, MessageSpec, Shape, Table, TableField, handle::Head};

/// Generated tables that were built together, which are immortal, or those of one pool, which live while they are used.
pub(crate) struct Schema {
    tables: NonNull<[Table]>,
    heads: NonNull<[Head]>,
    extensions: Box<[&'static TableField]>,
    #[cfg_attr(not(feature = "reflect"), expect(dead_code))]
    source: Source,
    attachment: Attachment,
}

/// A link to a table. It is stored only in places that keep the table's schema alive.
#[derive(Clone, Copy)]
pub(in crate::engine) struct TableRef(NonNull<Table>);

/// A table as a pool's descriptors keep it.
#[cfg(feature = "reflect")]
pub(crate) struct TableLink(TableRef);

#[cfg(feature = "reflect")]
impl TableLink {
    pub(crate) fn to_immortal(table: &'static Table) -> Self {
        Self(table.home().table)
    }

    /// # Safety
    ///
    /// The link is followed only while the table's schema is alive.
    pub(crate) unsafe fn new(table: &Table) -> Self {
        Self(table.home().table)
    }
}

#[cfg(feature = "reflect")]
impl Deref for TableLink {
    type Target = Table;

    #[inline(always)]
    fn deref(&self) -> &Table {
        &self.0
    }
}

/// A value that a layer above hangs on a schema or a table, which know nothing of its type.
#[derive(Default)]
pub(crate) struct Attachment(OnceLock<(TypeId, Box<dyn Any + Send + Sync>)>);

impl Attachment {
    pub(super) const fn new() -> Self {
        Self(OnceLock::new())
    }
}

#[cfg(feature = "reflect")]
impl Attachment {
    /// The value, if there is one and it is a `T`.
    #[inline]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        let (ty, value) = self.0.get()?;
        // SAFETY: `ty` is the type of the value. Asking the value itself would cost a call for each message.
        (*ty == TypeId::of::<T>()).then(|| unsafe { &*(&raw const **value).cast() })
    }

    /// # Panics
    ///
    /// If a value of another type is attached.
    #[inline]
    pub(crate) fn get_or_init<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| (TypeId::of::<T>(), Box::new(make())));
        self.get().expect("an attachment has one type")
    }
}

/// What ties a table to its schema.
pub(crate) struct Home {
    default_instance: ManuallyDrop<Handle>,
    table: TableRef,
    is_immortal: bool,
    schema: Weak<Schema>,
    index: usize,
    #[cfg_attr(not(feature = "reflect"), expect(dead_code))]
    binding: Attachment,
}

// SAFETY: a schema owns its tables and heads as a `Box` would, and they are immutable once it is built.
unsafe impl Send for Schema {}
// SAFETY: as above.
unsafe impl Sync for Schema {}
// SAFETY: a link is a shared reference to a table, which is `Sync`.
unsafe impl Send for TableRef {}
// SAFETY: as above.
unsafe impl Sync for TableRef {}

// What is filled in late is filled in once, and whole or not at all.
impl UnwindSafe for Schema {}
impl RefUnwindSafe for Schema {}
impl RefUnwindSafe for Table {}
impl RefUnwindSafe for TableField {}

impl Schema {
    /// A schema that stands alone.
    ///
    /// # Panics
    ///
    /// If the specs are inconsistent.
    #[cfg(feature = "reflect")]
    pub(crate) fn new(messages: &[MessageSpec<'_>]) -> Arc<Self> {
        Self::build(messages, None, Source::None)
    }

    /// An immortal schema, which may use and extend generated messages.
    pub(crate) fn leak(
        messages: &[MessageSpec<'_>],
        extensions: &[ExtensionSpec<'_>],
        source: Source,
    ) -> &'static Self {
        // They are listed and not just forgotten, so that leak checkers find nothing to report.
        static IMMORTALS: Mutex<Vec<Arc<Schema>>> = Mutex::new(Vec::new());
        let owner = Self::build(messages, Some(extensions), source);
        // SAFETY: the list holds the owner from here on, and nothing is ever taken out of it.
        let schema: &'static Self = unsafe { &*Arc::as_ptr(&owner) };
        IMMORTALS.lock().unwrap_or_else(PoisonError::into_inner).push(owner);
        schema.extensions.iter().enumerate().for_each(|(index, field)| field.set_origin(schema, index));
        schema
    }

    /// The schema is immortal if `extensions` is given.
    fn build(messages: &[MessageSpec<'_>], extensions: Option<&[ExtensionSpec<'_>]>, source: Source) -> Arc<Self> {
        let is_immortal = extensions.is_some();
        // The addresses come first, so that tables can link to those that are not written yet.
        let tables = uninit_slice::<Table>(messages.len());
        let heads = uninit_slice::<Head>(messages.len());
        let resolve = |link| match link {
            Link::Local(index) => TableRef(element(tables, index as usize)),
            Link::Static(message) => message.table().home().table,
        };
        let reach = reaches_required(messages);
        let reaches_required = |link| match link {
            Link::Local(index) => reach[index as usize],
            Link::Static(message) => message.table().reaches_required(),
        };

        let schema = Arc::new_cyclic(|schema| {
            for (index, spec) in messages.iter().enumerate() {
                let (table, head) = (TableRef(element(tables, index)), element(heads, index));
                let default_instance = ManuallyDrop::new(Handle(head));
                let (schema, binding) = (schema.clone(), Attachment::new());
                let home = Home { default_instance, table, is_immortal, schema, index, binding };
                // SAFETY: both places are allocated and not yet read: `Table::new` and `TableField::new` follow no link.
                unsafe {
                    head.write(Head { present: 0, table, document: None });
                    table.0.write(Table::new(spec, &reaches_required, home, &resolve));
                }
            }
            let extensions = extensions.unwrap_or_default().iter().map(|&ExtensionSpec(extendee, spec)| {
                let extendee = extendee.table();
                let field =
                    TableField::new(spec, TableField::FOREIGN, (extendee.home().table, extendee.style()), &resolve);
                assert!(field.shape != Shape::Map, "the extension {} is a map", field.name);
                &*Box::leak(Box::new(field))
            });
            let extensions = extensions.collect();
            Self { tables, heads, extensions, source, attachment: Attachment::new() }
        });
        schema.tables().iter().for_each(Table::assert_linked);
        schema
    }

    #[inline]
    pub(crate) fn tables(&self) -> &[Table] {
        // SAFETY: all tables were written before the schema came to be, and are freed only with it.
        unsafe { self.tables.as_ref() }
    }

    /// The foreign extensions that it declares.
    pub(crate) fn extensions(&self) -> &[&'static TableField] {
        &self.extensions
    }

    #[cfg(feature = "reflect")]
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// Where reflection keeps the descriptors, of which tables know nothing.
    #[cfg(feature = "reflect")]
    pub(crate) fn attachment(&self) -> &Attachment {
        &self.attachment
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        // First, because it may hold messages, whose drop reads their heads.
        self.attachment.0.take();
        // SAFETY: both slices were boxes and are fully written. Nothing that refers to them is left (invariant 1).
        unsafe { mem::drop((Box::from_raw(self.tables.as_ptr()), Box::from_raw(self.heads.as_ptr()))) }
    }
}

fn uninit_slice<T>(len: usize) -> NonNull<[T]> {
    let slice: &mut [MaybeUninit<T>] = Box::leak(Box::new_uninit_slice(len));
    NonNull::slice_from_raw_parts(NonNull::from(slice).cast(), len)
}

fn element<T>(slice: NonNull<[T]>, index: usize) -> NonNull<T> {
    assert!(index < slice.len(), "a field's message type is not in the schema");
    // SAFETY: the index is within the allocation.
    unsafe { slice.cast::<T>().add(index) }
}

impl Deref for TableRef {
    type Target = Table;

    #[inline(always)]
    fn deref(&self) -> &Table {
        // SAFETY: the place that holds this link keeps the table alive (invariants 1 and 3).
        unsafe { self.0.as_ref() }
    }
}

impl Home {
    #[inline]
    pub(in crate::engine) fn table(&self) -> TableRef {
        self.table
    }

    #[inline]
    pub(crate) fn default_instance(&self) -> &Handle {
        &self.default_instance
    }

    #[inline]
    pub(crate) fn is_immortal(&self) -> bool {
        self.is_immortal
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    #[cfg(feature = "reflect")]
    pub(crate) fn schema(&self) -> &Schema {
        // SAFETY: a table can be borrowed only while its schema is alive.
        unsafe { &*self.schema.as_ptr() }
    }

    /// Where reflection keeps the descriptors of an immortal table.
    #[cfg(feature = "reflect")]
    #[inline]
    pub(crate) fn binding(&self) -> &Attachment {
        &self.binding
    }

    /// What a message must hold. Immortal schemas are not counted.
    #[inline]
    pub(in crate::engine) fn keep_alive(&self) -> Option<SharedSchema> {
        // SAFETY: a table can be borrowed only while its schema is alive.
        (!self.is_immortal).then(|| unsafe { SharedSchema::share(self.schema.as_ptr()) })
    }

    /// Like [`Self::keep_alive`], for a holder that has no room for the pointer.
    #[inline(always)]
    pub(in crate::engine) fn add_count(&self) {
        mem::forget(self.keep_alive());
    }

    /// # Safety
    ///
    /// It takes back one call of [`Self::add_count`].
    #[inline(always)]
    pub(in crate::engine) unsafe fn take_count(&self) -> Option<SharedSchema> {
        // SAFETY: by the contract.
        (!self.is_immortal).then(|| unsafe { SharedSchema::from_raw(self.schema.as_ptr()) })
    }
}
