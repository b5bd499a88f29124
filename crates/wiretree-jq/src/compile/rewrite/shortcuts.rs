//! The rewrites for speed: constant paths and conditions on them become the numbered entries of [`crate::shortcut`].

use jaq_core::load::parse::BinaryOp;

use super::Rewriter;
use super::terms::{Term, call, pipe};
use crate::builtins::syntax;
use crate::shortcut::{Chain, Condition, Select};
use crate::value::Val;

impl<'s> Rewriter<'s> {
    pub(super) fn condition(&mut self, condition: Condition) -> Term<'s> {
        self.shortcuts.conditions.push(condition);
        call(syntax::CONDITION, [self.number(self.shortcuts.conditions.len() - 1)])
    }

    /// The number of a condition that holds where the rewritten `term` is true.
    pub(super) fn as_condition(&mut self, term: &Term<'s>) -> Option<usize> {
        let path = match chain_number(term) {
            Some(chain) => Some(&self.shortcuts.chains[chain]).filter(|chain| chain.selects.is_empty())?.steps.clone(),
            None if matches!(term, Term::Id) => Vec::new(),
            None => return shortcut_number(term, syntax::CONDITION),
        };
        self.shortcuts.conditions.push(Condition::IsTrue(path));
        Some(self.shortcuts.conditions.len() - 1)
    }

    fn chain(&mut self, chain: Chain) -> Term<'s> {
        self.shortcuts.chains.push(chain);
        call(syntax::CHAIN, [self.number(self.shortcuts.chains.len() - 1)])
    }

    /// `select` with a rewritten condition.
    pub(super) fn select(&mut self, condition: Term<'s>) -> Term<'s> {
        match self.as_condition(&condition) {
            Some(condition) => self.chain(Chain::new(Vec::new(), vec![Select { after_steps: 0, condition }])),
            None => Term::IfThenElse(vec![(condition, Term::Id)], Some(Box::new(call(syntax::NOTHING, [])))),
        }
    }

    /// `left | right` for rewritten terms. Chains that meet there become one.
    pub(super) fn pipe(&mut self, mut left: Term<'s>, mut right: Term<'s>) -> Term<'s> {
        let last = if let Term::BinOp(_, BinaryOp::Pipe(None), last) = &mut left { &mut **last } else { &mut left };
        let first =
            if let Term::BinOp(first, BinaryOp::Pipe(None), _) = &mut right { &mut **first } else { &mut right };
        let (chains, both) = (&self.shortcuts.chains, chain_number(last).zip(chain_number(first)));
        let Some(joined) = both.and_then(|(last, first)| chains[last].then(&chains[first])) else {
            return pipe(left, right);
        };
        *last = self.chain(joined);
        if let Term::BinOp(_, _, rest) = right { pipe(left, *rest) } else { left }
    }

    pub(super) fn follow(&mut self, start: Term<'s>, steps: Vec<Val>) -> Term<'s> {
        if steps.is_empty() {
            return start;
        }
        let chain = self.chain(Chain::new(steps, Vec::new()));
        if let Term::Id = start { chain } else { self.pipe(start, chain) }
    }
}

/// The number of the chain that the rewritten `term` is, if it is one.
pub fn chain_number(term: &Term<'_>) -> Option<usize> {
    shortcut_number(term, syntax::CHAIN)
}

fn shortcut_number(term: &Term<'_>, native: &str) -> Option<usize> {
    let Term::Call(name, arguments) = term else { return None };
    if let [Term::Num(number)] = arguments[..]
        && *name == native
    {
        number.parse().ok()
    } else {
        None
    }
}
