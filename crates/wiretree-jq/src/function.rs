//! Functions that the program which runs a filter adds to the language, and the values that they give.

use std::rc::Rc;

use wiretree::reflect::{self, DynamicMessage};

use crate::Value;
use crate::message::read_plain;
use crate::value::{LazyList, Number, Val, ValError, ValR};

/// A function without arguments whose input is a message, for [`Filter::compile_with`](crate::Filter::compile_with).
///
/// ```
/// use wiretree::{prelude::*, well_known::Api};
/// use wiretree_jq::{Error, Filter, Function, Host, Value};
///
/// let square = |index| (index as i128).pow(2).into();
/// let squares = Function::new("squares", move |_| Ok(Value::lazy_list(1 << 30, 1 << 20, square)));
/// let filter = Filter::compile_with("squares[1000] == 1000000", [], Host::default(), vec![squares])?;
/// filter.run_alone(filter.input(Api::default().as_dynamic().clone()), |output| {
///     assert!(output.is_true());
///     Ok::<_, Error>(())
/// })?;
/// # Ok::<_, Error>(())
/// ```
pub struct Function {
    name: &'static str,
    run: Box<Run>,
}

type Run = dyn Fn(FunctionInput<'_>) -> Result<Value, String>;

/// What a [`Function`] is called on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FunctionInput<'a> {
    /// The message, with the edits that the filter has made so far.
    pub message: &'a DynamicMessage,
    /// The [file](crate::Filter::set_origin) that it came from, even if the filter has read others since.
    pub file_name: Option<&'a str>,
}

impl Function {
    /// The filter can catch an error of `run`, which gets the path of the message put in front of it.
    pub fn new(name: &'static str, run: impl Fn(FunctionInput<'_>) -> Result<Value, String> + 'static) -> Self {
        Self { name, run: Box::new(run) }
    }

    /// Definitions in jq that give each of `functions` its name. jaq's natives cannot be closures, so one native runs
    /// them all, by their position.
    pub(crate) fn definitions(functions: &[Self]) -> String {
        let define = |(index, function): (usize, &Self)| format!("def {}: _added({index});", function.name);
        functions.iter().enumerate().map(define).collect()
    }

    pub(crate) fn call(&self, input: &Val) -> ValR {
        let name = self.name;
        let node = input.as_node().ok_or_else(|| ValError::str(format_args!("{name} needs a message, not {input}")))?;
        let input = FunctionInput { message: &node.to_message()?, file_name: node.base.context.file_name.as_deref() };
        (self.run)(input).map(|value| value.0).map_err(|error| ValError::str(format_args!("{}: {error}", node.path())))
    }
}

impl Value {
    /// An array that asks `element` for each index below `len` whenever a filter reads it. Its length and its slices
    /// read nothing. To go through it, or through a slice, fails the run if that is longer than `longest_walk`.
    pub fn lazy_list(len: usize, longest_walk: usize, element: impl Fn(usize) -> Self + 'static) -> Self {
        Self(Val::Lazy(Rc::new(LazyList::new(len, longest_walk, move |index| element(index).0))))
    }

    /// An object with its keys in this order.
    pub fn object(entries: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self(Val::object(entries.into_iter().map(|(key, value)| (key, value.0))))
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl From<i128> for Value {
    fn from(value: i128) -> Self {
        Self(Val::Num(Number::integer(value)))
    }
}

/// As a `float` field reads, so that `0.1_f32` equals a filter's `0.1`.
impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self(read_plain(reflect::Value::F32(value)).unwrap_or_default())
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Self(value.into())
    }
}
