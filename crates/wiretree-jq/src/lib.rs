//! The jq language over Protocol Buffers messages.
//!
//! A filter runs on the message itself and reads only the fields that it names. Its assignments are checked against the
//! schema, and whatever it does not touch keeps its bytes. `docs/filters.md` describes the language.
//!
//! ```
//! use wiretree::descriptor::FileDescriptorProto;
//! use wiretree::prelude::*;
//! use wiretree_jq::{Error, Filter, Host};
//!
//! let file: FileDescriptorProto = wiretree::json::parse(r#"{"name": "a.proto"}"#)?;
//! let filter = Filter::compile(r#".name |= sub("^a"; "b")"#, [], Host::default())?;
//! filter.edit(file.as_dynamic().clone(), |edited| {
//!     assert_eq!(wiretree::json::to_string(&edited.message).unwrap(), r#"{"name":"b.proto"}"#);
//!     Ok::<_, Error>(())
//! })?;
//! # Ok::<_, Box<dyn std::error::Error>>(())
//! ```
//!
//! The jaq library parses and runs a filter. Around it:
//!
//! | Module | Job |
//! |---|---|
//! | `compile` | Rewrites the filter where jaq would answer otherwise than jq |
//! | `shortcut` | Runs paths, `select` and comparisons by itself, for speed |
//! | `builtins` | The functions |
//! | `function` | Those that the calling program adds |
//! | `value` | JSON's values, and jq's operations on them |
//! | `message` | Messages as such values |

mod builtins;
mod compile;
mod function;
mod message;
mod shortcut;
mod stack;
pub mod suggest;
mod value;

use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};
use std::iter;
use std::ops::ControlFlow;
use std::rc::Rc;

use bytes::Bytes;
use jaq_core::{Ctx, Vars};
use wiretree::json::Provenance;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};

use self::builtins::{Kind, RegexCache, Run};
use self::compile::Program;
pub use self::function::{Function, FunctionInput};
use self::message::{Context, Node};
use self::value::{LazyList, Type, Val, ValError};
pub use self::value::{Markup, Printer};

/// What a filter gets from the program that runs it.
#[derive(Clone)]
pub struct Host {
    /// Finds the type that an `Any` names, where the schemas of the messages around it lack it.
    pub find_type: Rc<FindType>,
    /// How deep messages may nest, in the payload of an `Any` and in what the filter makes.
    pub max_depth: usize,
    /// Takes what `debug` and `stderr` print.
    pub log: fn(&str),
}

type FindType = dyn Fn(&str) -> Option<MessageDescriptor>;

/// No further types, a depth of 100, and no log.
impl Default for Host {
    fn default() -> Self {
        Self { find_type: Rc::new(|_| None), max_depth: 100, log: |_| {} }
    }
}

/// A compiled filter with the values of its variables. It and its values belong to one thread.
pub struct Filter {
    program: Program,
    variables: Vars<Val>,
    regexes: RegexCache,
    host: Host,
    is_traced: bool,
    functions: Vec<Function>,
    /// Shared by all inputs of one file that are only read.
    query_context: RefCell<Rc<Context>>,
    record_number: Cell<Option<u64>>,
}

/// One output of an editing filter.
#[non_exhaustive]
pub struct Edited {
    /// It may lack required fields.
    pub message: DynamicMessage,
    /// The path in the input of the first message whose unknown fields were lost because the filter rebuilt it as an
    /// object, or of a rebuilt list or map that had enum values which the schema lacks. To delete one, or to replace
    /// it with a constant, is no such loss.
    pub lost_unknown_fields: Option<String>,
    /// Where the message and its parts came from, for the editors of JSON and text. It says nothing unless the filter
    /// is [traced](Filter::traced).
    pub provenance: Provenance,
}

impl Filter {
    /// Compiles `code`, in which each of `variables` is known as `$name`.
    ///
    /// # Errors
    ///
    /// If the syntax is wrong, or a name is not defined. The error quotes the line.
    pub fn compile(
        code: &str,
        variables: impl IntoIterator<Item = (String, Value)>,
        host: Host,
    ) -> Result<Self, Error> {
        Self::compile_with(code, variables, host, Vec::new())
    }

    /// As [`Self::compile`], with further functions that `code` can call.
    ///
    /// # Errors
    ///
    /// As [`Self::compile`].
    pub fn compile_with(
        code: &str,
        variables: impl IntoIterator<Item = (String, Value)>,
        host: Host,
        functions: Vec<Function>,
    ) -> Result<Self, Error> {
        let given: Vec<_> = variables.into_iter().map(|(name, value)| (name, value.0)).collect();
        let arguments = Val::object([("positional", Val::array(Vec::new())), ("named", Val::object(given.clone()))]);
        let standard = [("ENV".to_owned(), builtins::environment()), ("ARGS".to_owned(), arguments)];
        let (names, values): (Vec<_>, Vec<_>) =
            standard.into_iter().chain(given).map(|(name, value)| (format!("${name}"), value)).unzip();
        Ok(Self {
            program: compile::compile(code, &names, &Function::definitions(&functions))?,
            functions,
            variables: Vars::new(values),
            regexes: RegexCache::default(),
            query_context: RefCell::new(Rc::new(Context::for_query(host.clone()))),
            host,
            is_traced: false,
            record_number: Cell::default(),
        })
    }

    /// Has [`Self::edit`] work out the provenance of each output, which takes time that a binary edit can save.
    #[must_use]
    pub fn traced(self, is_traced: bool) -> Self {
        Self { is_traced, ..self }
    }

    /// Whether records may be given to copies of this filter in any order: it reads no further inputs, and neither logs
    /// nor halts.
    pub fn is_order_free(&self) -> bool {
        self.program.is_order_free
    }

    /// Sets what `input_filename` and `record_number` give from now on; until then both are `null`.
    ///
    /// Call it for each record as it is read, also from the iterator behind `inputs`.
    pub fn set_origin(&self, file_name: Option<&str>, record_number: u64) {
        if self.file_name().as_deref() != file_name {
            self.query_context.replace(Rc::new(Context::for_query(self.host.clone()).in_file(file_name.map(Rc::from))));
        }
        self.record_number.set(Some(record_number));
    }

    fn file_name(&self) -> Option<Rc<str>> {
        self.query_context.borrow().file_name.clone()
    }

    /// A message as an input of this filter.
    pub fn input(&self, message: DynamicMessage) -> Value {
        Value(Node::root(message, self.query_context.borrow().clone()).into_val())
    }

    /// Hands each output for `input` to `emit`. `rest` is what the filter's `inputs` reads. `halt` breaks with its status.
    ///
    /// A filter may recurse as deep as this thread's stack allows.
    ///
    /// # Errors
    ///
    /// The first error of `emit`, or the first of the filter that it does not catch.
    pub fn run<E: From<Error>>(
        &self,
        input: Value,
        rest: impl Iterator<Item = Result<Value, String>>,
        mut emit: impl FnMut(Value) -> Result<(), E>,
    ) -> Result<ControlFlow<i32>, E> {
        if let Some(chain) = self.program.only_chain {
            let output = self.program.shortcuts.run(chain, &input.0).map_err(Error::of)?;
            return output.map_or(Ok(()), |value| emit(Value(value))).map(ControlFlow::Continue);
        }
        let rest = RefCell::new(rest.map(|input| input.map(|input| input.0).map_err(ValError::str)));
        let run = Run {
            filter: self,
            input: input.0.as_node().map(|node| node.base.clone()),
            rest: &rest,
            failure: Cell::new(None),
        };
        // It would be about an earlier run.
        LazyList::take_refusal();
        for output in self.program.compiled.id.run((Ctx::<Kind>::new(&run, self.variables.clone()), input.0)) {
            ensure_no_refused_walk()?;
            match output.map_err(|exception| exception.get_err()) {
                Ok(value) => emit(Value(value))?,
                Err(Ok(error)) => return Err(Error::of(error).into()),
                Err(Err(halt)) => match run.failure.take() {
                    Some(failure) => return Err(Error(failure).into()),
                    None => return Ok(ControlFlow::Break(halt.get_halt().unwrap_or(1))),
                },
            }
        }
        ensure_no_refused_walk()?;
        Ok(ControlFlow::Continue(()))
    }

    /// As [`Self::run`], where there are no further inputs.
    ///
    /// # Errors
    ///
    /// Also if the filter asks for an input, or halts.
    pub fn run_alone<E: From<Error>>(&self, input: Value, emit: impl FnMut(Value) -> Result<(), E>) -> Result<(), E> {
        let none = iter::repeat_with(|| Err("`input` and `inputs` are for query only".to_owned()));
        match self.run(input, none, emit)? {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(_) => Err(Error::new("the filter halted").into()),
        }
    }

    /// Hands each output for `message` to `emit`, as a message of the same type.
    ///
    /// # Errors
    ///
    /// As [`Self::run_alone`], and if an output does not fit that type.
    pub fn edit<E: From<Error>>(
        &self,
        message: DynamicMessage,
        mut emit: impl FnMut(Edited) -> Result<(), E>,
    ) -> Result<(), E> {
        let context = Context::for_edit(self.host.clone(), self.is_traced).in_file(self.file_name());
        let input = Node::root(message, Rc::new(context));
        self.run_alone(Value(input.clone().into_val()), |output| {
            let output = input.conform_output(output.0).map_err(Error::of)?;
            let message = output.to_message().map_err(Error::of)?;
            ensure_no_refused_walk()?;
            let taken_apart = output.taken_apart();
            let lost_unknown_fields = output.lost_unknown_fields(&taken_apart);
            let provenance = if self.is_traced { output.provenance(taken_apart) } else { Provenance::default() };
            emit(Edited { message, lost_unknown_fields, provenance })
        })
    }
}

/// What a filter makes of a list that it was not let go through is wrong.
fn ensure_no_refused_walk() -> Result<(), Error> {
    LazyList::take_refusal().map_or(Ok(()), |refusal| Err(Error(refusal)))
}

/// An input or an output of a filter. The default is `null`, and [`Printer`] prints one.
#[derive(Clone, Default)]
pub struct Value(Val);

impl Value {
    /// Reads one JSON value.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or nests deeper than 10,000 levels.
    pub fn parse_json(json: &[u8]) -> Result<Self, Error> {
        Val::parse_given_json(json).map(Self).map_err(Error)
    }

    /// Whether it is neither `false` nor `null`.
    pub fn is_true(&self) -> bool {
        self.0.is_true()
    }

    /// The text of a string as it prints, without quotes and escapes. It may come from a field that is not UTF-8.
    pub fn to_raw_string(&self) -> Option<Bytes> {
        (self.0.type_of() == Type::String).then(|| self.0.to_text())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

/// An array.
impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item.0).collect())
    }
}

/// Why a filter did not compile, or failed.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    fn of(uncaught: ValError) -> Self {
        Self::new(String::from_utf8_lossy(&uncaught.into_val().to_text()))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
