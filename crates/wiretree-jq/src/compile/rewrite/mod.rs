//! Rewrites of a filter's syntax tree, which make jaq answer as jq does.
//!
//! Most put a native call in place of something that jaq would run its own way; [`crate::builtins::syntax`] has them.
//! Their names begin with `!`, so that no filter can spell or redefine them.
//!
//! | Syntax | Why it is rewritten |
//! |---|---|
//! | `=`, `\|=`, `+=`, ... | jq finds all paths first, and deletes last. jaq updates as it goes |
//! | `+`, `==`, `"\(f)"`, `.[f]`, `pow(f; g)` | With several outputs, jq's outer loop is over the last operand |
//! | `reduce`, `foreach` | jq goes on with the last output of a step, or with null. jaq goes on with each |
//! | `f // g` | As a path, it leaves out the false outputs of `f` |
//! | Recursive calls, `..` | They must not overflow the stack |
//! | `{...}` | The object remembers whether it was made from a message, and from which |
//! | `.a.b[0]`, `.a == 1 and .b`, `select` | Speed; see [`crate::shortcut`] |

mod shortcuts;
mod terms;

use std::collections::HashSet;
use std::mem;

use bytes::Bytes;
use jaq_core::load::Arena;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Pattern};
use jaq_core::ops::{Cmp, Math};
use jaq_core::path::{Part, Path};

pub use self::shortcuts::chain_number;
use self::terms::{
    Term, bind, call, constant, constant_path, field_read_by, is_given, is_of_input_alone, join, literal, pipe,
};
use super::precedence::regroup;
use crate::builtins::syntax;
use crate::shortcut::{Comparison, Condition, Shortcuts};

/// Built-in functions of several arguments that jq has in C, whose outer loop is over the last one.
const LAST_ARGUMENT_FIRST: [&str; 18] = [
    "atan2",
    "copysign",
    "drem",
    "fdim",
    "fma",
    "fmax",
    "fmin",
    "fmod",
    "hypot",
    "jn",
    "ldexp",
    "nextafter",
    "nexttoward",
    "pow",
    "remainder",
    "scalb",
    "scalbln",
    "yn",
];

pub struct Rewriter<'s> {
    arena: &'s Arena,
    globals: &'s [String],
    pub shortcuts: Shortcuts,
    /// The user's own functions and parameters that are in scope, which hide built-in ones.
    own_names: Vec<&'s str>,
    /// The definitions that the current term is inside of. Only a call to one of them can recurse.
    enclosing: Vec<&'s str>,
    /// The name and the number of arguments of every call so far.
    called: HashSet<(&'s str, usize)>,
    variables: usize,
}

impl<'s> Rewriter<'s> {
    pub fn new(arena: &'s Arena, globals: &'s [String]) -> Self {
        Self {
            arena,
            globals,
            shortcuts: Shortcuts::default(),
            own_names: Vec::new(),
            enclosing: Vec::new(),
            called: HashSet::new(),
            variables: 0,
        }
    }

    /// Rewrites and gives those of `library` that the terms so far lead to. Compiling all would slow every start.
    pub fn needed_definitions(&mut self, library: Vec<Def<&'s str>>) -> Vec<Def<&'s str>> {
        // A definition can call only those before it.
        let mut needed = Vec::new();
        for mut definition in library.into_iter().rev() {
            if self.called.contains(&(definition.name, definition.args.len())) {
                self.definition(&mut definition);
                needed.push(definition);
            }
        }
        needed.reverse();
        needed
    }

    fn definition(&mut self, definition: &mut Def<&'s str>) {
        let outer_names = self.own_names.len();
        self.own_names.extend(definition.args.iter().map(|parameter| parameter.trim_start_matches('$')));
        self.enclosing.push(definition.name);
        self.in_place(&mut definition.body, None);
        self.enclosing.pop();
        self.own_names.truncate(outer_names);
    }

    /// In jq, `def f($a): g` is short for `def f(a): a as $a | g`, so `g` may call `a` too. jaq has only the `$a`.
    fn offer_values_as_filters(&self, definition: &mut Def<&'s str>) {
        let values =
            || definition.args.iter().rev().filter_map(|variable| Some((variable.strip_prefix('$')?, *variable)));
        if values().any(|(name, _)| self.called.contains(&(name, 0))) {
            let bindings = values().map(|(name, variable)| (call(name, []), variable)).collect();
            definition.body = bind(bindings, mem::take(&mut definition.body));
            definition.args.iter_mut().for_each(|parameter| *parameter = parameter.trim_start_matches('$'));
        }
    }

    fn in_place(&mut self, term: &mut Term<'s>, input: Option<&'s str>) {
        *term = self.term(mem::take(term), input);
    }

    /// `input` is the name of the field that `.` is here, or an element of, where the filter shows that.
    pub fn term(&mut self, term: Term<'s>, input: Option<&'s str>) -> Term<'s> {
        match regroup(term) {
            Term::BinOp(left, operator, right) => self.binary(*left, operator, *right, input),
            Term::Call(name, arguments) => self.call(name, arguments, input),
            Term::Path(head, path) => self.path(*head, path, input),
            Term::Fold(name, source, pattern, parts) => self.fold(name, *source, pattern, parts),
            Term::Str(format, parts) => self.string(format, parts),
            Term::Recurse => call(syntax::RECURSE, []),
            Term::Obj(mut entries) => {
                let name = if self.are_constant(&entries) { syntax::GIVEN_OBJECT } else { syntax::OBJECT };
                for (key, value) in &mut entries {
                    self.in_place(key, input);
                    value.iter_mut().for_each(|value| self.in_place(value, input));
                }
                call(name, [Term::Obj(entries)])
            }
            Term::Def(mut definitions, body) => {
                let outer_names = self.own_names.len();
                for definition in &mut definitions {
                    self.own_names.push(definition.name);
                    self.definition(definition);
                    self.offer_values_as_filters(definition);
                }
                let body = self.term(*body, input);
                self.own_names.truncate(outer_names);
                Term::Def(definitions, Box::new(body))
            }
            Term::IfThenElse(arms, otherwise) => Term::IfThenElse(
                arms.into_iter()
                    .map(|(condition, then)| (self.term(condition, input), self.term(then, input)))
                    .collect(),
                otherwise.map(|otherwise| self.boxed(*otherwise, input)),
            ),
            Term::TryCatch(body, catch) => {
                Term::TryCatch(self.boxed(*body, None), catch.map(|catch| self.boxed(*catch, None)))
            }
            Term::Arr(items) => Term::Arr(items.map(|items| self.boxed(*items, input))),
            Term::Neg(number) => Term::Neg(self.boxed(*number, input)),
            Term::Label(name, body) => Term::Label(name, self.boxed(*body, input)),
            leaf @ (Term::Id | Term::Num(_) | Term::Var(_) | Term::Break(_)) => leaf,
        }
    }

    /// Whether `term` plainly owes nothing to the input.
    fn is_constant(&self, term: &Term<'s>) -> bool {
        match term {
            Term::Num(_) | Term::Call("null" | "true" | "false" | "now", _) => true,
            Term::Var(name) => self.globals.iter().any(|global| global == name),
            Term::Str(_, parts) => {
                parts.iter().all(|part| !matches!(part, StrPart::Term(term) if !self.is_constant(term)))
            }
            Term::Arr(items) => items.as_ref().is_none_or(|items| self.is_constant(items)),
            Term::Obj(entries) => self.are_constant(entries),
            Term::Neg(number) => self.is_constant(number),
            Term::Path(head, path) => self.is_constant(head) && path.0.iter().all(|step| constant(step).is_some()),
            Term::BinOp(left, BinaryOp::Pipe(None), right) if is_of_input_alone(right) => self.is_constant(left),
            Term::BinOp(left, _, right) => self.is_constant(left) && self.is_constant(right),
            _ => false,
        }
    }

    fn are_constant(&self, entries: &[(Term<'s>, Option<Term<'s>>)]) -> bool {
        // Without a value, `{name}` reads the input and `{$name}` does not.
        entries.iter().all(|(key, value)| {
            self.is_constant(key) && value.as_ref().map_or(matches!(key, Term::Var(_)), |value| self.is_constant(value))
        })
    }

    fn boxed(&mut self, term: Term<'s>, input: Option<&'s str>) -> Box<Term<'s>> {
        Box::new(self.term(term, input))
    }

    fn binary(
        &mut self,
        left: Term<'s>,
        mut operator: BinaryOp<&'s str>,
        right: Term<'s>,
        input: Option<&'s str>,
    ) -> Term<'s> {
        let (left_field, right_field) = (field_read_by(&left, input), field_read_by(&right, input));
        let compared_field = left_field.filter(|_| is_given(&right)).or(right_field.filter(|_| is_given(&left)));
        let right_input = match operator {
            BinaryOp::Pipe(None) | BinaryOp::Update => left_field,
            _ => input,
        };
        let operands = constant_path(&left).zip(literal(&right));
        let recurses_on_the_left = self.recurses(&left);
        let (left, right) = (self.term(left, input), self.term(right, right_input));
        match &mut operator {
            BinaryOp::Pipe(None) if matches!(right, Term::Id) => left,
            BinaryOp::Pipe(Some(pattern)) => {
                self.pattern(pattern);
                join(left, operator, right)
            }
            // jaq would keep what is still to come on the heap, where endless recursion is not noticed.
            BinaryOp::Comma if recurses_on_the_left => join(pipe(left, Term::Id), operator, right),
            BinaryOp::And | BinaryOp::Or
                if let Some((left, right)) = self.as_condition(&left).zip(self.as_condition(&right)) =>
            {
                let join = if matches!(operator, BinaryOp::And) { Condition::And } else { Condition::Or };
                self.condition(join(left, right))
            }
            BinaryOp::Pipe(None) => self.pipe(left, right),
            BinaryOp::Comma | BinaryOp::Or | BinaryOp::And => join(left, operator, right),
            BinaryOp::Alt => {
                let is_true = self.select(Term::Id);
                let left = self.pipe(left, is_true);
                let is_empty = matches!(&right, Term::Call("empty", none) if none.is_empty())
                    && !self.own_names.contains(&"empty");
                if is_empty { left } else { join(left, operator, right) }
            }
            BinaryOp::Math(operator) => call(syntax::arithmetic(*operator), [left, right]),
            BinaryOp::Cmp(operator) => {
                let field = compared_field.map(|name| Bytes::copy_from_slice(name.as_bytes()));
                let comparison = Comparison { operator: *operator, field };
                if let Some((steps, literal)) = operands {
                    return self.condition(Condition::Compare(steps, comparison, literal));
                }
                self.shortcuts.comparisons.push(comparison);
                call(syntax::COMPARE, [self.number(self.shortcuts.comparisons.len() - 1), left, right])
            }
            BinaryOp::Assign => call(syntax::ASSIGN, [left, right]),
            BinaryOp::Update => call(syntax::UPDATE, [left, right]),
            BinaryOp::UpdateMath(operator) => call(syntax::arithmetic_update(*operator), [left, right]),
            BinaryOp::UpdateAlt => call(syntax::UPDATE_ALTERNATIVE, [left, right]),
        }
    }

    /// Whether `term` ends in a call that may recurse.
    fn recurses(&self, term: &Term<'s>) -> bool {
        match term {
            Term::Call(name, _) => self.enclosing.contains(name),
            Term::BinOp(left, BinaryOp::Pipe(None), right) if matches!(**right, Term::Id) => self.recurses(left),
            Term::BinOp(_, _, right) => self.recurses(right),
            _ => false,
        }
    }

    fn call(&mut self, name: &'s str, mut arguments: Vec<Term<'s>>, input: Option<&'s str>) -> Term<'s> {
        self.called.insert((name, arguments.len()));
        let is_built_in = |name| !self.own_names.contains(&name);
        if self.enclosing.contains(&name) {
            // Arguments can pile up as well, each calling the one before.
            let guarded = |term| pipe(call(syntax::GUARD, []), term);
            let arguments = arguments.into_iter().map(|argument| match self.term(argument, None) {
                parameter @ (Term::Var(_) | Term::Num(_)) => parameter,
                argument => guarded(argument),
            });
            return guarded(Term::Call(name, arguments.collect()));
        }
        match (name, &mut arguments[..]) {
            _ if !is_built_in(name) => {}
            ("select", [condition]) => {
                let condition = self.term(mem::take(condition), input);
                return self.select(condition);
            }
            ("IN", [_] | [_, _]) if is_built_in("any") => {
                let (candidates, value) = (arguments.pop().unwrap_or_default(), arguments.pop().unwrap_or_default());
                self.called.insert(("any", 2));
                return call("any", [self.binary(value, BinaryOp::Cmp(Cmp::Eq), candidates, input), Term::Id]);
            }
            ("map" | "any" | "all", [each]) => return call(name, [self.term(mem::take(each), input)]),
            _ if LAST_ARGUMENT_FIRST.contains(&name) => {
                let mut bindings = Vec::new();
                arguments.iter_mut().for_each(|argument| self.hoist(argument, &mut bindings));
                return bind(bindings, Term::Call(name, arguments));
            }
            _ => {}
        }
        Term::Call(name, arguments.into_iter().map(|argument| self.term(argument, None)).collect())
    }

    fn path(&mut self, head: Term<'s>, mut path: Path<Term<'s>>, input: Option<&'s str>) -> Term<'s> {
        let mut bindings = Vec::new();
        for (part, _) in &mut path.0 {
            match part {
                Part::Index(index) => self.hoist(index, &mut bindings),
                Part::Range(start, end) => {
                    [end, start].into_iter().flatten().for_each(|bound| self.hoist(bound, &mut bindings))
                }
            }
        }
        let leading: Vec<_> = path.0.iter().map_while(constant).collect();
        path.0.drain(..leading.len());
        let mut trailing: Vec<_> = path.0.iter().rev().map_while(constant).collect();
        path.0.truncate(path.0.len() - trailing.len());
        trailing.reverse();
        let head = self.term(head, input);
        let head = self.follow(head, leading);
        bind(bindings, self.follow(if path.0.is_empty() { head } else { Term::Path(Box::new(head), path) }, trailing))
    }

    /// Puts a new variable in place of `term`, unless that plainly has one output.
    fn hoist(&mut self, term: &mut Term<'s>, bindings: &mut Vec<(Term<'s>, &'s str)>) {
        self.in_place(term, None);
        if !matches!(term, Term::Id | Term::Num(_) | Term::Var(_) | Term::Str(..)) {
            self.variables += 1;
            let variable = self.arena.alloc(format!("$!{}", self.variables)).as_str();
            bindings.push((mem::replace(term, Term::Var(variable)), variable));
        }
    }

    fn fold(
        &mut self,
        name: &'s str,
        source: Term<'s>,
        mut pattern: Pattern<&'s str>,
        parts: Vec<Term<'s>>,
    ) -> Term<'s> {
        self.pattern(&mut pattern);
        let mut parts: Vec<_> = parts.into_iter().map(|part| self.term(part, None)).collect();
        if name == "foreach" && parts.len() == 2 {
            parts.push(Term::Id);
        }
        match (name, &mut parts[..]) {
            ("reduce", [_, step]) => *step = call(syntax::REDUCE_STEP, [mem::take(step)]),
            ("foreach", [start, step, extract]) => {
                *start = pipe(mem::take(start), Term::Arr(Some(Box::new(Term::Id))));
                *step = call(syntax::FOREACH_STEP, [mem::take(step)]);
                *extract = pipe(call(syntax::FOREACH_OUTPUT, []), mem::take(extract));
            }
            // jaq reports the wrong number of parts.
            _ => {}
        }
        Term::Fold(name, self.boxed(source, None), pattern, parts)
    }

    fn string(&mut self, format: Option<&'s str>, parts: Vec<StrPart<&'s str, Term<'s>>>) -> Term<'s> {
        self.called.extend(format.map(|name| (name, 0)));
        if !parts.iter().any(|part| matches!(part, StrPart::Term(_))) {
            return Term::Str(format, parts);
        }
        let pieces = parts.into_iter().map(|part| match part {
            StrPart::Term(term) => Term::Str(format, vec![StrPart::Term(self.term(term, None))]),
            literal => Term::Str(None, vec![literal]),
        });
        // The empty string at the start keeps the whole from being taken for a literal.
        pieces.fold(Term::Str(None, Vec::new()), |before, piece| call(syntax::arithmetic(Math::Add), [before, piece]))
    }

    fn pattern(&mut self, pattern: &mut Pattern<&'s str>) {
        match pattern {
            Pattern::Var(_) => {}
            Pattern::Arr(items) => items.iter_mut().for_each(|item| self.pattern(item)),
            Pattern::Obj(entries) => {
                for (key, value) in entries {
                    self.in_place(key, None);
                    self.pattern(value);
                }
            }
        }
    }

    fn number(&self, number: usize) -> Term<'s> {
        Term::Num(self.arena.alloc(number.to_string()).as_str())
    }
}
