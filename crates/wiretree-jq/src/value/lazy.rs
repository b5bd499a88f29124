//! An array whose elements are worked out as they are read.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use super::Val;

thread_local! {
    /// Why a walk was refused. Much that walks, such as a comparison, cannot fail, so it is the run that does.
    static REFUSAL: Cell<Option<String>> = const { Cell::new(None) };
}

/// It cannot be changed in place: an edit first makes an ordinary array of it.
pub struct LazyList {
    element: Rc<dyn Fn(usize) -> Val>,
    /// The arguments of `element` that this list, or slice of one, covers.
    indexes: Range<usize>,
    longest_walk: usize,
}

impl LazyList {
    pub fn new(len: usize, longest_walk: usize, element: impl Fn(usize) -> Val + 'static) -> Self {
        Self { element: Rc::new(element), indexes: 0..len, longest_walk }
    }

    pub fn len(&self) -> usize {
        self.indexes.len()
    }

    /// To be asked before going through the elements. Even if the error is dropped, the run gives no further output.
    pub fn begin_walk(&self) -> Result<(), String> {
        let (len, limit) = (self.len(), self.longest_walk);
        if len <= limit {
            return Ok(());
        }
        let refusal = format!("{len} elements are too many to go through; take a slice of at most {limit}");
        REFUSAL.set(Some(refusal.clone()));
        Err(refusal)
    }

    /// Why this thread has been refused a walk since the last call, if it has.
    pub fn take_refusal() -> Option<String> {
        REFUSAL.take()
    }

    pub fn get(&self, index: usize) -> Val {
        self.indexes.clone().nth(index).map_or(Val::Null, &*self.element)
    }

    /// A bound that went through a float may have been rounded past the end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let [start, end] = [range.start, range.end].map(|bound| self.indexes.start + bound.min(self.len()));
        Self { element: self.element.clone(), indexes: start..end, longest_walk: self.longest_walk }
    }
}
