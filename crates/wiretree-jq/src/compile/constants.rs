//! What a rewritten filter refers to by number, and the comparisons and conditions that need no interpreter.

use bytes::Bytes;
use jaq_core::ops::Cmp;
use wiretree::reflect::FieldDescriptor;

use crate::message::{EnumValue, FieldExt};
use crate::stack;
use crate::value::{Val, ValError, ValR};

#[derive(Default)]
pub struct Constants {
    pub paths: Vec<Vec<Val>>,
    pub comparisons: Vec<Comparison>,
    pub conditions: Vec<Condition>,
}

pub struct Comparison {
    pub operator: Cmp,
    /// The name of a field that one side reads directly, if the other is a literal or a variable.
    pub field: Option<Bytes>,
}

/// A filter that gives exactly one boolean. Its parts are named by their numbers.
pub enum Condition {
    /// `.a.b == 1` and its like.
    Compare(Vec<Val>, Comparison, Val),
    /// Whether the value at a path is true.
    Path(usize),
    And(usize, usize),
    Or(usize, usize),
}

impl Constants {
    pub fn holds(&self, condition: usize, input: &Val) -> ValR<bool> {
        match self.conditions[condition] {
            Condition::Compare(ref steps, ref comparison, ref literal) => {
                comparison.apply(&input.get_path(steps)?, literal)
            }
            Condition::Path(path) => Ok(input.get_path(&self.paths[path])?.is_true()),
            Condition::And(left, right) => stack::deeper(|| Ok(self.holds(left, input)? && self.holds(right, input)?)),
            Condition::Or(left, right) => stack::deeper(|| Ok(self.holds(left, input)? || self.holds(right, input)?)),
        }
    }
}

impl Comparison {
    pub fn apply(&self, left: &Val, right: &Val) -> ValR<bool> {
        self.check_spelling(left, right).and_then(|()| self.check_spelling(right, left))?;
        Ok(left.compare(self.operator, right))
    }

    /// Refuses a string that `value` cannot be, where that must be a slip and the answer would mislead.
    fn check_spelling(&self, value: &Val, other: &Val) -> ValR<()> {
        let Val::Str(text) = other else { return Ok(()) };
        let is_compared = |field: &FieldDescriptor| self.field.as_ref().is_some_and(|name| field.is_called(name));
        match value {
            Val::Enum(value) if value.name != text && is_compared(&value.field) && value.number_of(text).is_none() => {
                let (field, problem) = (value.field.name(), EnumValue::not_found(&value.ty(), text));
                Err(ValError::str(format_args!("cannot compare .{field} with {other}: {problem}")))
            }
            _ if let Some((time, node)) = value.as_time().zip(value.as_node()) => {
                // `strings` tells a value's type by `>= ""`.
                let is_ordered = !matches!(self.operator, Cmp::Eq | Cmp::Ne) && !text.is_empty();
                let is_meant =
                    is_ordered || node.base.place.as_ref().is_some_and(|place| is_compared(place.descriptor()));
                if is_meant && time.parse_like(text).is_none() {
                    let (path, example) = (node.path(), time.example());
                    return Err(ValError::str(format_args!("cannot compare {path} with {other}: expected {example}")));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
