//! An array whose elements are worked out as they are read.

use std::ops::Range;
use std::rc::Rc;

use super::Val;

/// It cannot be changed in place: an edit first makes an ordinary array of it.
pub struct LazyList {
    element: Rc<dyn Fn(usize) -> Val>,
    /// The arguments of `element` that this list, or slice of one, covers.
    indexes: Range<usize>,
}

impl LazyList {
    pub fn new(len: usize, element: impl Fn(usize) -> Val + 'static) -> Self {
        Self { element: Rc::new(element), indexes: 0..len }
    }

    pub fn len(&self) -> usize {
        self.indexes.len()
    }

    pub fn get(&self, index: usize) -> Val {
        self.indexes.clone().nth(index).map_or(Val::Null, &*self.element)
    }

    /// A bound that went through a float may have been rounded past the end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let [start, end] = [range.start, range.end].map(|bound| self.indexes.start + bound.min(self.len()));
        Self { element: self.element.clone(), indexes: start..end }
    }
}
