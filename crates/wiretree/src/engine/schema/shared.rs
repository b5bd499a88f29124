//! Counting the users of a schema without an atomic write for each of them.
//!
//! Every message and descriptor holds a count on its schema. Taking it and giving it back would be an eighth of the time
//! of a small parse, and threads would fight over the counter. So a thread keeps the counts that it is done with, for the
//! schema that it used last, and hands them out again.

#![allow(unsafe_code)]

use std::{
    cell::Cell,
    mem::{self, ManuallyDrop},
    ops::Deref,
    ptr,
    sync::Arc,
};

use super::Schema;

/// One count on a schema.
pub(crate) struct SharedSchema(ManuallyDrop<Arc<Schema>>);

/// Counts that no user holds.
struct Spares {
    /// It may dangle while there are none.
    schema: Cell<*const Schema>,
    count: Cell<usize>,
}

thread_local! {
    static SPARES: Spares = const { Spares { schema: Cell::new(ptr::null()), count: Cell::new(0) } };
}

impl SharedSchema {
    /// # Safety
    ///
    /// The pointer is that of an `Arc` that is alive.
    #[inline]
    pub(crate) unsafe fn share(schema: *const Schema) -> Self {
        // SAFETY: by the contract. The count is a spare one or a new one.
        unsafe {
            if SPARES.try_with(|spares| spares.take_one(schema)) != Ok(true) {
                Arc::increment_strong_count(schema);
            }
            Self::from_raw(schema)
        }
    }

    /// # Safety
    ///
    /// The pointer is that of an `Arc`, and the caller gives up a count on it or never drops the result.
    #[inline]
    pub(crate) unsafe fn from_raw(schema: *const Schema) -> Self {
        // SAFETY: by the contract.
        unsafe { Arc::from_raw(schema) }.into()
    }
}

impl From<Arc<Schema>> for SharedSchema {
    #[inline]
    fn from(schema: Arc<Schema>) -> Self {
        Self(ManuallyDrop::new(schema))
    }
}

impl Deref for SharedSchema {
    type Target = Schema;

    #[inline]
    fn deref(&self) -> &Schema {
        &self.0
    }
}

impl Clone for SharedSchema {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: this one keeps it alive.
        unsafe { Self::share(Arc::as_ptr(&self.0)) }
    }
}

impl Drop for SharedSchema {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let schema = unsafe { ManuallyDrop::take(&mut self.0) };
        // In a thread that is ending, the closure is dropped, and the count with it.
        _ = SPARES.try_with(|spares| spares.keep(schema));
    }
}

impl Spares {
    #[inline]
    fn take_one(&self, schema: *const Schema) -> bool {
        let has_one = self.schema.get() == schema && self.count.get() > 0;
        self.count.set(self.count.get() - usize::from(has_one));
        has_one
    }

    /// Keeps the count, unless the schema has no other user, and so is to be freed.
    #[inline]
    fn keep(&self, schema: Arc<Schema>) {
        let count = self.count.get() + 1;
        if self.schema.get() == Arc::as_ptr(&schema) && Arc::strong_count(&schema) > count {
            self.count.set(count);
            mem::forget(schema);
        } else {
            self.start_over(schema);
        }
    }

    /// Gives back all spares, and turns to `schema`.
    #[cold]
    fn start_over(&self, schema: Arc<Schema>) {
        drop(self.take_all());
        if Arc::strong_count(&schema) > 1 {
            // Freeing one schema may have left spares of another.
            let others = self.take_all();
            self.schema.set(Arc::into_raw(schema));
            self.count.set(1);
            drop(others);
        }
    }

    /// Leaves no spares. The last of them is returned, since dropping it can free a schema and so come back here.
    fn take_all(&self) -> Option<Arc<Schema>> {
        let (schema, others) = (self.schema.get(), self.count.take().checked_sub(1)?);
        // SAFETY: these counts were held here and no longer are. The last keeps the schema alive meanwhile.
        unsafe {
            (0..others).for_each(|_| Arc::decrement_strong_count(schema));
            Some(Arc::from_raw(schema))
        }
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        self.take_all();
    }
}

#[cfg(all(test, feature = "reflect"))]
mod tests {
    use std::{sync::Weak, thread};

    use super::*;

    fn schema() -> (SharedSchema, Weak<Schema>) {
        let schema = Schema::new(&[]);
        let watch = Arc::downgrade(&schema);
        (schema.into(), watch)
    }

    #[test]
    fn counts_are_used_again_and_the_last_user_frees_the_schema() {
        let (schema, watch) = schema();
        for _ in 0..3 {
            drop([schema.clone(), schema.clone()]);
            assert_eq!(watch.strong_count(), 3);
        }
        drop(schema);
        assert_eq!(watch.strong_count(), 0);
    }

    #[test]
    fn a_thread_gives_its_spares_back_when_it_turns_to_another_schema_or_ends() {
        let ((first, watch), (second, _)) = (schema(), schema());
        drop(first.clone());
        drop(second.clone());
        assert_eq!(watch.strong_count(), 1);

        thread::spawn(move || drop([first.clone(), first.clone()])).join().unwrap();
        assert_eq!(watch.strong_count(), 0);

        let (third, watch) = schema();
        let sent = third.clone();
        thread::spawn(move || drop(sent)).join().unwrap();
        assert_eq!(watch.strong_count(), 1);
    }
}
