//! The jq language over messages. jaq parses and runs a filter; this crate is the value that it runs on.
//!
//! A message is never copied into JSON. [`Val`] wraps its handle, reads a field when the filter asks for it, and
//! turns an assignment into a builder call, so whatever the filter does not touch keeps its bytes.

#![allow(missing_docs)]

mod arithmetic;
mod builtins;
mod compare;
mod delete;
mod node;
mod print;
mod read;
mod shape;
mod shortcut;
mod store;
pub mod suggest;
mod update;
mod value;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::ControlFlow;
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use jaq_core::compile::Undefined;
use jaq_core::data::HasLut;
use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Loader};
use jaq_core::{Compiler, Ctx, DataT, Lut, ValT, Vars};
use jaq_std::input::{HasInputs, Inputs, RcIter};
use wiretree::reflect::{DynamicMessage, MessageDescriptor};

pub use self::print::{Markup, Printer};
use self::shape::Shape;
use self::shortcut::Shortcuts;
pub use self::shortcut::is_order_free;
pub use self::value::Val;

type Error = jaq_core::Error<Val>;
type ValR<T = Val> = Result<T, Error>;
type ValX<'a> = jaq_core::ValX<'a, Val>;

/// What a filter gets from the program that runs it.
#[derive(Clone)]
pub struct Host {
    /// Finds the type that an `Any` names.
    pub find_type: Rc<FindType>,
    /// Takes what `debug` and `stderr` print.
    pub log: fn(&str),
}

type FindType = dyn Fn(&str) -> Option<MessageDescriptor>;

/// One output of an editing filter.
pub struct Edited {
    /// The message to write.
    pub message: DynamicMessage,
}

/// A compiled filter with the values of its variables.
pub struct Filter {
    compiled: jaq_core::Filter<Kind>,
    variables: Vars<Val>,
    /// The constant paths that were taken out of it.
    steps: Vec<Vec<Val>>,
    host: Host,
}

impl Filter {
    /// Compiles `code`, in which each of `variables` is known as `$name`.
    pub fn compile(code: &str, variables: Vec<(String, Val)>, host: Host) -> Result<Self> {
        /// The loader takes the main filter only as text, so a rewritten one goes in as a definition of this name.
        const REWRITTEN: &str = "rewritten__";
        let (names, values): (Vec<_>, Vec<_>) = [("ENV".to_owned(), builtins::environment())]
            .into_iter()
            .chain(variables)
            .map(|(name, value)| (format!("${name}"), value))
            .unzip();
        let arena = Arena::default();
        let mut shortcuts = Shortcuts { arena: &arena, steps: Vec::new() };
        let rewritten = load::parse(code, |parser| parser.term()).map(|mut body| {
            shortcuts.rewrite(&mut body);
            Def { name: REWRITTEN, args: Vec::new(), body }
        });
        // What did not parse is loaded as it is, for the sake of the error.
        let main = File { code: if rewritten.is_some() { REWRITTEN } else { code }, path: () };
        let loaded = Loader::new(builtins::definitions().into_iter().chain(rewritten)).load(&arena, main);
        let modules = loaded.map_err(|errors| syntax_error(code, &errors[0].1))?;
        let compiler = Compiler::default().with_funs(builtins::natives());
        let compiled = compiler.with_global_vars(names.iter().map(String::as_str)).compile(modules);
        let compiled = compiled.map_err(|errors| undefined_error(code, &errors[0].1[0]))?;
        Ok(Self { compiled, variables: Vars::new(values), steps: shortcuts.steps, host })
    }

    /// A message as the input of this filter.
    pub fn input(&self, message: DynamicMessage) -> Val {
        let shape = Shape::of(&message.descriptor());
        Val::message(message, shape)
    }

    /// Hands each output for `message` to `emit`. Each must be a message of the same type.
    pub fn edit(&self, message: DynamicMessage, mut emit: impl FnMut(Edited) -> Result<()>) -> Result<()> {
        let shape = Shape::of(&message.descriptor());
        self.run_alone(Val::message(message, shape), |value| {
            emit(Edited { message: store::into_message(value, shape)? })
        })
    }

    /// As [`Self::run`], where there are no further inputs and a halt is an error.
    pub fn run_alone(&self, input: Val, emit: impl FnMut(Val) -> Result<()>) -> Result<()> {
        let none = std::iter::repeat_with(|| Err("`input` and `inputs` are for query only".to_owned()));
        ensure!(self.run(input, none, emit)?.is_continue(), "the filter halted");
        Ok(())
    }

    /// Hands each output for `input` to `emit`. `rest` is what the filter's `inputs` reads. `halt` breaks with its status.
    pub fn run(
        &self,
        input: Val,
        rest: impl Iterator<Item = Result<Val, String>>,
        mut emit: impl FnMut(Val) -> Result<()>,
    ) -> Result<ControlFlow<i32>> {
        let rest = RcIter::new(rest);
        let context = Ctx::<Kind>::new(Data { filter: self, rest: &rest }, self.variables.clone());
        for output in self.compiled.id.run((context, input)) {
            match output.map_err(|exception| exception.get_err()) {
                Ok(value) => emit(value)?,
                Err(Ok(error)) => return Err(explain(error)),
                Err(Err(halt)) => return Ok(ControlFlow::Break(halt.get_halt().unwrap_or(1))),
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn explain(error: Error) -> anyhow::Error {
    anyhow!("{}", String::from_utf8_lossy(&error.into_val().into_string().into_text()))
}

fn syntax_error(code: &str, error: &load::Error<&str>) -> anyhow::Error {
    match error {
        load::Error::Io(errors) => point_at(code, errors[0].0, &errors[0].1),
        load::Error::Lex(errors) => point_at(code, errors[0].1, format_args!("expected {}", errors[0].0.as_str())),
        load::Error::Parse(errors) => point_at(code, errors[0].1, format_args!("expected {}", errors[0].0.as_str())),
    }
}

fn undefined_error(code: &str, (name, undefined): &(&str, Undefined)) -> anyhow::Error {
    let Undefined::Filter(arity) = undefined else {
        return point_at(code, name, format_args!("the {} {name} is not defined", undefined.as_str()));
    };
    let defined = builtins::definitions().into_iter().map(|definition| (definition.name, definition.args.len()));
    let known: BTreeSet<_> = defined.chain(builtins::natives().map(|(name, args, _)| (name, args.len()))).collect();
    let advice = match suggest::nearest(name, known.iter().map(|(name, _)| *name)) {
        Some(near) => {
            let arities = known.iter().filter(|(name, _)| *name == near).map(|(_, arity)| format!("{near}/{arity}"));
            format!("did you mean {}?", arities.collect::<Vec<_>>().join(" or "))
        }
        None => format!("a field is written .{name}"),
    };
    point_at(code, name, format_args!("the function {name}/{arity} is not defined; {advice}"))
}

/// An error that quotes the line of `code` in which its slice `part` begins.
fn point_at(code: &str, part: &str, problem: impl Display) -> anyhow::Error {
    let at = part.as_ptr().addr().wrapping_sub(code.as_ptr().addr());
    let (before, after) = code.split_at_checked(at).unwrap_or((code, ""));
    let (before, after) = (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
    let indent = before.chars().count();
    anyhow!("in the filter: {problem}\n  {before}{after}\n  {:indent$}^", "")
}

/// Tells jaq which types its filters run on.
struct Kind;

impl DataT for Kind {
    type V<'a> = Val;
    type Data<'a> = Data<'a>;
}

#[derive(Clone)]
struct Data<'a> {
    filter: &'a Filter,
    rest: Inputs<'a, Val>,
}

impl<'a> HasLut<'a, Kind> for Data<'a> {
    fn lut(&self) -> &'a Lut<Kind> {
        &self.filter.compiled.lut
    }
}

impl<'a> HasInputs<'a, Val> for Data<'a> {
    fn inputs(&self) -> Inputs<'a, Val> {
        self.rest
    }
}
