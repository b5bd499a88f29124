//! Descriptors that a pool keeps in order to lend them.
//!
//! They hold no count on the pool, which would then never be freed. So they are only lent by shared reference and never
//! dropped, and a clone of one is a descriptor like any other.

use std::{mem, ops::Deref};

use super::{Described, DescriptorPool, FieldDescriptor, FieldRef, MessageDescriptor, MessageRef, PoolRef};
use super::{defs::Id, descriptors::Describe, generated};
use crate::engine::{Table, TableField};

pub(crate) struct Lent<D>(Vec<D>);

impl<D> Lent<D> {
    /// # Safety
    ///
    /// The result is borrowed only while `pool` is alive.
    #[allow(unsafe_code)]
    unsafe fn new(pool: PoolRef<'_>, ids: impl ExactSizeIterator<Item = Id>) -> Self
    where
        D: Describe,
    {
        let mut lent = Self(Vec::with_capacity(ids.len()));
        // SAFETY: by the contract, and `drop` forgets them.
        lent.0.extend(ids.map(|id| D::new(unsafe { DescriptorPool::uncounted(pool.0) }, id)));
        lent
    }
}

impl<D> Deref for Lent<D> {
    type Target = [D];

    #[inline(always)]
    fn deref(&self) -> &[D] {
        &self.0
    }
}

impl<D> Drop for Lent<D> {
    fn drop(&mut self) {
        self.0.drain(..).for_each(mem::forget);
    }
}

/// What hangs on a table, so that a message gets to its descriptors in one step.
pub(super) struct TableDescriptors {
    message: Lent<MessageDescriptor>,
    /// One for each field of the table.
    fields: Lent<FieldDescriptor>,
}

impl TableDescriptors {
    #[inline(always)]
    pub fn of(table: &Table) -> &Self {
        table.descriptors().get().unwrap_or_else(|| Self::attach(table))
    }

    #[cold]
    #[inline(never)]
    fn attach(table: &Table) -> &Self {
        let described = Described::of(table);
        let (pool, fields) = (described.message.pool(), table.fields().iter().map(|field| described.field(field).id));
        #[allow(unsafe_code)]
        // SAFETY: the pool of a table is immortal, or is the schema that owns the table.
        table.descriptors().get_or_init(|| unsafe {
            Self { message: Lent::new(pool, [described.message.id].into_iter()), fields: Lent::new(pool, fields) }
        })
    }

    #[inline(always)]
    pub fn message(&self) -> &MessageDescriptor {
        &self.message[0]
    }

    /// The descriptor of one of the table's fields or extensions.
    #[inline(always)]
    pub fn field(&self, field: &TableField) -> &FieldDescriptor {
        self.fields.get(field.index as usize).unwrap_or_else(|| foreign_extension(field))
    }
}

#[cold]
#[inline(never)]
fn foreign_extension(field: &TableField) -> &'static FieldDescriptor {
    let extension = generated::foreign_extension(field);
    &extension.containing_type().lent_fields()[extension.position().expect("a bound extension holds its number")]
}

impl<'a> MessageRef<'a> {
    /// Its fields and the pool's extensions of it, by ascending number.
    #[inline]
    pub(super) fn lent_fields(self) -> &'a [FieldDescriptor] {
        #[allow(unsafe_code)]
        // SAFETY: they are stored in the pool.
        self.def().lent_fields.get_or_init(|| unsafe { Lent::new(self.pool(), self.by_number.iter().copied()) })
    }
}

impl FieldRef<'_> {
    /// Where it stands among the [lent fields](MessageRef::lent_fields) of its message.
    #[inline]
    pub(super) fn position(self) -> Option<usize> {
        self.containing_type().position_of(self.number)
    }
}
