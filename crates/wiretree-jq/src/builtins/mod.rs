//! The functions that filters can call: jaq's, where they answer as jq's do, and our own.

mod assign;
mod embedded;
mod formats;
mod general;
mod regex;
mod regex_syntax;
mod strings;
pub mod syntax;
mod time;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use jaq_core::data::HasLut;
use jaq_core::load::{self, parse::Def};
use jaq_core::native::{self, Fun};
use jaq_core::{Bind, DataT, Exn, Lut, RunPtr};

pub use self::general::environment;
pub use self::regex::RegexCache;
use crate::Filter;
use crate::message::Base;
use crate::value::{Val, ValR, ValX};

/// The context and the input of a call.
type Call<'a> = jaq_core::Cv<'a, Kind>;
type Context<'a> = jaq_core::Ctx<'a, Kind>;
type Function = native::Filter<RunPtr<Kind>>;

/// jaq's natives that the prelude wraps, and the names under which it finds them.
const WRAPPED: [(&str, &str); 4] =
    [("limit", "_limit"), ("skip", "_skip"), ("range", "_range"), ("implode", "_implode")];

/// Tells jaq which types its filters run on.
pub struct Kind;

impl DataT for Kind {
    type V<'a> = Val;
    type Data<'a> = &'a Run<'a>;
}

/// One run of a filter on one input.
pub struct Run<'a> {
    pub filter: &'a Filter,
    /// The input, if it is a message.
    pub input: Option<Rc<Base>>,
    /// What `input` and `inputs` read.
    pub rest: &'a RefCell<dyn Iterator<Item = ValR> + 'a>,
    /// Why the run was given up.
    pub failure: Cell<Option<String>>,
}

impl Run<'_> {
    /// Ends the run with an error that the filter cannot catch, since going on would give a wrong answer.
    fn give_up<'x, T>(&self, why: impl ToString) -> ValX<'x, T> {
        self.failure.set(Some(why.to_string()));
        Err(Exn::halt(0))
    }
}

impl<'a> HasLut<'a, Kind> for &'a Run<'a> {
    fn lut(&self) -> &'a Lut<Kind> {
        &self.filter.program.compiled.lut
    }
}

/// Functions written in jq. Of two with one name and arity, the later wins.
pub fn definitions<'s>() -> Vec<Def<&'s str>> {
    // A definition would hide the native function of its name.
    let native: HashSet<_> = own_natives().map(|(name, arguments, _)| (name, arguments.len())).collect();
    let parse = |code| load::parse(code, |parser| parser.defs()).expect("the definitions parse");
    let jaq = jaq_core::defs().chain(jaq_std::defs());
    let jaq = jaq.filter(|definition| !native.contains(&(definition.name, definition.args.len())));
    jaq.chain(parse(include_str!("prelude.jq"))).collect::<Vec<Def<&'static str>>>()
}

/// Functions written in Rust. Of two with one name and arity, the earlier wins.
pub fn natives() -> impl Iterator<Item = Fun<Kind>> {
    let jaq = || jaq_core::funs().chain(jaq_std::funs());
    let wrapped = jaq().filter_map(|(name, arguments, native)| {
        WRAPPED.iter().find(|(original, _)| *original == name).map(|(_, hidden)| (*hidden, arguments, native))
    });
    own_natives().chain(jaq()).chain(wrapped)
}

fn own_natives() -> impl Iterator<Item = Fun<Kind>> {
    let functions = [
        assign::functions(),
        formats::functions(),
        general::functions(),
        regex::functions(),
        strings::functions(),
        time::functions(),
    ];
    let with_paths = syntax::natives().into_iter().chain(embedded::natives());
    with_paths.chain(functions.into_iter().flatten().map(native::run::<Kind>))
}

/// So many parameters that are filters, and not values.
fn filters(count: usize) -> Box<[Bind]> {
    vec![Bind::Fun(()); count].into()
}
