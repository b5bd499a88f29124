//! Making terms, and telling what a term plainly is.

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Pattern};
use jaq_core::path::{Opt, Part};

use crate::value::{Number, Val};

pub type Term<'s> = jaq_core::load::parse::Term<&'s str>;

pub fn call<'s, const N: usize>(name: &'s str, arguments: [Term<'s>; N]) -> Term<'s> {
    Term::Call(name, arguments.into())
}

pub fn join<'s>(left: Term<'s>, operator: BinaryOp<&'s str>, right: Term<'s>) -> Term<'s> {
    Term::BinOp(Box::new(left), operator, Box::new(right))
}

pub fn pipe<'s>(left: Term<'s>, right: Term<'s>) -> Term<'s> {
    join(left, BinaryOp::Pipe(None), right)
}

/// `body` inside `term as $variable | ...` for each binding, the last outermost.
pub fn bind<'s>(bindings: Vec<(Term<'s>, &'s str)>, body: Term<'s>) -> Term<'s> {
    bindings
        .into_iter()
        .fold(body, |body, (term, variable)| join(term, BinaryOp::Pipe(Some(Pattern::Var(variable))), body))
}

fn literal_name<'s>(term: &Term<'s>) -> Option<&'s str> {
    if let Term::Str(None, parts) = term
        && let [StrPart::Str(name)] = parts[..]
    {
        Some(name)
    } else {
        None
    }
}

/// Whether `term` is a chain of calls without arguments, such as `trim | tobytes`.
pub fn is_of_input_alone(term: &Term<'_>) -> bool {
    match term {
        Term::Id => true,
        Term::Call(_, arguments) => arguments.is_empty(),
        Term::BinOp(left, BinaryOp::Pipe(None), right) => is_of_input_alone(left) && is_of_input_alone(right),
        _ => false,
    }
}

pub fn literal(term: &Term<'_>) -> Option<Val> {
    if let Term::Num(number) = term { Number::parse(number).map(Val::Num) } else { literal_name(term).map(Val::text) }
}

/// The keys of a path from `.` that has only constant steps.
pub fn constant_path(term: &Term<'_>) -> Option<Vec<Val>> {
    match term {
        Term::Id => Some(Vec::new()),
        Term::Path(head, path) if matches!(**head, Term::Id) => path.0.iter().map(constant).collect(),
        _ => None,
    }
}

/// The key of a step like `.name` or `[3]`.
pub fn constant(step: &(Part<Term<'_>>, Opt)) -> Option<Val> {
    match step {
        (Part::Index(Term::Num(index)), Opt::Essential) => index.parse::<isize>().ok().map(Val::from),
        (Part::Index(name), Opt::Essential) => literal_name(name).map(Val::text),
        _ => None,
    }
}

/// The last name in a path like `.a.b` or `.a.b[]`. One that is only tried, as in `.b?`, does not count.
pub fn field_read_by<'s>(term: &Term<'s>, input: Option<&'s str>) -> Option<&'s str> {
    match term {
        Term::Id | Term::Call("select" | "first" | "last", _) => input,
        Term::BinOp(left, BinaryOp::Pipe(None), right) => field_read_by(right, field_read_by(left, input)),
        Term::Path(head, path) => path.0.iter().fold(field_read_by(head, input), |field, step| match step {
            (Part::Index(name), opt) if let Some(name) = literal_name(name) => {
                matches!(opt, Opt::Essential).then_some(name)
            }
            _ => field,
        }),
        _ => None,
    }
}

/// Whether `term` is what the user typed or passed, rather than something read from the input.
pub fn is_given(term: &Term<'_>) -> bool {
    match term {
        Term::Str(..) | Term::Var(_) | Term::Num(_) | Term::Call("null", _) => true,
        Term::BinOp(left, BinaryOp::Comma, right) => is_given(left) && is_given(right),
        Term::BinOp(left, BinaryOp::Pipe(None), right) => is_given(left) && matches!(**right, Term::Id),
        _ => false,
    }
}
