//! The parts of a filter that run without jaq, which would build a chain of boxed iterators for every step and call.
//!
//! They are the commonest ones: constant paths, comparisons with literals, `and`, `or` and `select`. None has more than
//! one output. The rewriter collects them, and refers to each by its number.

use std::cell::Cell;

use bytes::Bytes;
use jaq_core::ops::Cmp;
use wiretree::reflect::FieldDescriptor;

use crate::message::{Cursor, EnumValue, FieldExt};
use crate::stack;
use crate::value::{Val, ValError, ValR};

#[derive(Default)]
pub struct Shortcuts {
    pub chains: Vec<Chain>,
    pub conditions: Vec<Condition>,
    /// Those whose operands jaq works out.
    pub comparisons: Vec<Comparison>,
}

/// A path with `select`s along it, such as `.a | select(.b == 1) | .c[0]`.
pub struct Chain {
    pub steps: Vec<Val>,
    pub selects: Vec<Select>,
    /// Whether it has led to a message, list or map before. A cursor cannot give those, so none is tried again.
    ends_in_container: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct Select {
    pub after_steps: usize,
    pub condition: usize,
}

/// A filter that gives exactly one boolean.
pub enum Condition {
    /// `.a.b == 1` and its like.
    Compare(Vec<Val>, Comparison, Val),
    /// Whether the value at a path is true.
    IsTrue(Vec<Val>),
    And(usize, usize),
    Or(usize, usize),
}

pub struct Comparison {
    pub operator: Cmp,
    /// The name of a field that one side reads directly, if the other is a literal or a variable.
    pub field: Option<Bytes>,
}

/// The value at `steps` below `start`, which is not made unless it must be.
#[derive(Clone, Copy)]
struct Subject<'a> {
    start: &'a Val,
    steps: &'a [Val],
    cursor: Option<Cursor<'a>>,
}

impl<'a> Subject<'a> {
    fn of(start: &'a Val) -> Self {
        Self { start, steps: &[], cursor: Cursor::at(start) }
    }

    /// The value at `path` below it, or just what `quickly` tells of that.
    fn get(&self, path: &[Val], quickly: impl FnOnce(Cursor<'a>) -> Option<Val>) -> ValR {
        match self.cursor.and_then(|cursor| quickly(cursor.follow(path)?)) {
            Some(value) => Ok(value),
            None if self.steps.is_empty() => self.start.get_path(path),
            None => self.start.get_path(self.steps)?.get_path(path),
        }
    }
}

impl Chain {
    pub fn new(steps: Vec<Val>, selects: Vec<Select>) -> Self {
        Self { steps, selects, ends_in_container: Cell::new(false) }
    }

    /// `self | next`, unless that is so long that joining such chains could take quadratic time.
    pub fn then(&self, next: &Self) -> Option<Self> {
        const LONGEST: usize = 64;
        let moved = |select: &Select| Select { after_steps: self.steps.len() + select.after_steps, ..*select };
        let selects = self.selects.iter().copied().chain(next.selects.iter().map(moved));
        let len = self.steps.len() + self.selects.len() + next.steps.len() + next.selects.len();
        (len <= LONGEST).then(|| Self::new([&self.steps[..], &next.steps].concat(), selects.collect()))
    }
}

impl Shortcuts {
    /// The output of a chain, if it has one.
    pub fn run(&self, chain: usize, input: &Val) -> ValR<Option<Val>> {
        let chain = &self.chains[chain];
        self.run_rest(chain, 0, &chain.selects, input)
    }

    /// `start` is the value after `first` steps, and `selects` are those that are still to come.
    fn run_rest(&self, chain: &Chain, first: usize, selects: &[Select], start: &Val) -> ValR<Option<Val>> {
        let (mut subject, mut taken) = (Subject::of(start), first);
        for (index, &Select { after_steps, condition }) in selects.iter().enumerate() {
            subject.cursor = subject.cursor.and_then(|cursor| cursor.follow(&chain.steps[taken..after_steps]));
            (subject.steps, taken) = (&chain.steps[first..after_steps], after_steps);
            if subject.cursor.is_none() && taken > first {
                return self.run_rest(chain, taken, &selects[index..], &start.get_path(subject.steps)?);
            }
            if !self.holds_for(condition, &subject)? {
                return Ok(None);
            }
        }
        subject.cursor = subject.cursor.filter(|_| !chain.ends_in_container.get());
        let output = subject.get(&chain.steps[taken..], |end| {
            chain.ends_in_container.set(end.is_container());
            end.single()
        });
        output.map(Some)
    }

    pub fn holds(&self, condition: usize, input: &Val) -> ValR<bool> {
        self.holds_for(condition, &Subject::of(input))
    }

    fn holds_for(&self, condition: usize, subject: &Subject<'_>) -> ValR<bool> {
        let holds = |part: &usize| self.holds_for(*part, subject);
        match &self.conditions[condition] {
            Condition::Compare(path, comparison, literal) => {
                comparison.apply(&subject.get(path, |end| end.single())?, literal)
            }
            Condition::IsTrue(path) => Ok(subject.get(path, |end| end.is_true().map(Val::Bool))?.is_true()),
            Condition::And(left, right) => stack::deeper(|| Ok(holds(left)? && holds(right)?)),
            Condition::Or(left, right) => stack::deeper(|| Ok(holds(left)? || holds(right)?)),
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
