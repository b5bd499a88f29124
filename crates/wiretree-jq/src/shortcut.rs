//! Rewrites of a filter's syntax tree that make it quicker for each record, and never change what it gives.
//!
//! jaq builds a chain of boxed iterators for every step of a path. Where only the value of a path is wanted, which is
//! anywhere but left of an assignment or inside `path`, `del` and the like, its constant steps become one native call.

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::load::{Arena, Lexer};
use jaq_core::path::{Opt, Part};

use super::Val;

/// The native function that takes the number of a list of steps. No filter can spell its name.
pub const FOLLOW: &str = "!follow";

/// Functions that use only the values of their arguments, as long as only their own values are used.
const ON_VALUES: [&str; 14] = [
    "select",
    "empty",
    "map",
    "add",
    "any",
    "all",
    "first",
    "last",
    "limit",
    "sort_by",
    "group_by",
    "unique_by",
    "min_by",
    "max_by",
];

/// Functions whose effect depends on the order in which records are handled.
const ORDERED: [&str; 6] = ["input", "inputs", "halt", "halt_error", "debug", "stderr"];

/// Whether the filter may run on several records at once.
pub fn is_order_free(code: &str) -> bool {
    fn is_free(Token(text, token): &Token<&str>) -> bool {
        match token {
            Tok::Block(tokens) => tokens.iter().all(is_free),
            Tok::Str(parts) => parts.iter().all(|part| !matches!(part, StrPart::Term(token) if !is_free(token))),
            _ => !ORDERED.contains(text),
        }
    }
    Lexer::new(code).lex().is_ok_and(|tokens| tokens.iter().all(is_free))
}

pub struct Shortcuts<'s> {
    pub arena: &'s Arena,
    pub steps: Vec<Vec<Val>>,
}

impl<'s> Shortcuts<'s> {
    /// Rewrites a term of which only the values are used.
    pub fn rewrite(&mut self, term: &mut Term<&'s str>) {
        let children: Vec<&mut Term<_>> = match term {
            Term::BinOp(
                _,
                BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateMath(_) | BinaryOp::UpdateAlt,
                right,
            ) => {
                vec![right]
            }
            Term::BinOp(left, _, right) => vec![left, right],
            Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Label(_, inner) | Term::Path(inner, _) => vec![inner],
            Term::TryCatch(body, _) => vec![body],
            Term::Def(definitions, body) if definitions.iter().all(|own| !ON_VALUES.contains(&own.name)) => vec![body],
            Term::Obj(entries) => entries.iter_mut().flat_map(|(_, value)| value).collect(),
            Term::Fold(_, source, _, parts) => parts.iter_mut().chain([&mut **source]).collect(),
            Term::IfThenElse(arms, otherwise) => arms
                .iter_mut()
                .flat_map(|(condition, then)| [condition, then])
                .chain(otherwise.as_deref_mut())
                .collect(),
            Term::Str(_, parts) => parts
                .iter_mut()
                .filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None })
                .collect(),
            Term::Call(name, arguments) if ON_VALUES.contains(name) => arguments.iter_mut().collect(),
            _ => Vec::new(),
        };
        children.into_iter().for_each(|child| self.rewrite(child));

        *term = match std::mem::take(term) {
            Term::Call("select", mut arguments) if arguments.len() == 1 => {
                Term::IfThenElse(vec![(arguments.remove(0), Term::Id)], Some(Box::new(Term::Call("empty", Vec::new()))))
            }
            Term::Path(head, mut path) => {
                let leading: Vec<_> = path.0.iter().map_while(constant).collect();
                path.0.drain(..leading.len());
                let mut trailing: Vec<_> = path.0.iter().rev().map_while(constant).collect();
                path.0.truncate(path.0.len() - trailing.len());
                trailing.reverse();
                let head = self.follow(*head, leading);
                self.follow(if path.0.is_empty() { head } else { Term::Path(Box::new(head), path) }, trailing)
            }
            other => other,
        };
    }

    fn follow(&mut self, start: Term<&'s str>, steps: Vec<Val>) -> Term<&'s str> {
        if steps.is_empty() {
            return start;
        }
        let call = Term::Call(FOLLOW, vec![Term::Num(self.arena.alloc(self.steps.len().to_string()).as_str())]);
        self.steps.push(steps);
        match start {
            Term::Id => call,
            start => Term::BinOp(Box::new(start), BinaryOp::Pipe(None), Box::new(call)),
        }
    }
}

/// The key of a step like `.name` or `[3]`.
fn constant(step: &(Part<Term<&str>>, Opt)) -> Option<Val> {
    match step {
        (Part::Index(Term::Num(index)), Opt::Essential) => index.parse::<isize>().ok().map(Val::from),
        (Part::Index(Term::Str(None, parts)), Opt::Essential) if let [StrPart::Str(name)] = parts[..] => {
            Some(Val::text(name))
        }
        _ => None,
    }
}
