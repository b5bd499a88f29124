//! jq's precedence of operators, where jaq's differs.
//!
//! | Written | jaq parses | jq means |
//! |---|---|---|
//! | `a * b % c`, `a / b % c` | `a * (b % c)` | `(a * b) % c` |
//! | `a = b // c` | `a = (b // c)` | `(a = b) // c` |
//! | `a // b = c` | `(a // b) = c` | `a // (b = c)` |
//!
//! jaq's syntax tree does not show parentheses. So before parsing, `(f)` becomes `(f | .)`, which keeps what was grouped
//! on purpose from being regrouped. The rewriter takes the `| .` off again.

use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{BinaryOp, Term};
use jaq_core::ops::Math;

pub fn mark_groups(tokens: Vec<Token<&str>>) -> Vec<Token<&str>> {
    let mut marked: Vec<Token<&str>> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let is_parameter_list = matches!(marked[..], [.., Token("def", _), _]);
        marked.push(if is_parameter_list { token } else { mark(token) });
    }
    marked
}

fn mark(Token(text, token): Token<&str>) -> Token<&str> {
    let token = match token {
        Tok::Block(tokens) => {
            let mut tokens = mark_groups(tokens);
            if let Some(Token(close @ ")", _)) = tokens.last() {
                // After a dangling operator there is no mark, so that the error points at the parenthesis.
                let (close, at) = (*close, tokens.len() - 1);
                if at > 0 && !matches!(tokens[at - 1], Token(text, Tok::Sym) if !text.starts_with(['.', '?'])) {
                    tokens.splice(at.., [Token("|", Tok::Sym), Token(".", Tok::Sym), Token(close, Tok::Sym)]);
                }
            }
            Tok::Block(tokens)
        }
        Tok::Str(parts) => {
            let mark_part = |part| if let StrPart::Term(token) = part { StrPart::Term(mark(token)) } else { part };
            Tok::Str(parts.into_iter().map(mark_part).collect())
        }
        other => other,
    };
    Token(text, token)
}

/// Regroups the operators at the top of `term`, whose groups are still marked.
pub fn regroup(term: Term<&str>) -> Term<&str> {
    let is_assignment = |operator: &BinaryOp<&str>| {
        matches!(operator, BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateMath(_) | BinaryOp::UpdateAlt)
    };
    let join = |left, operator, right| Term::BinOp(Box::new(left), operator, Box::new(right));
    let Term::BinOp(left, outer, right) = term else { return term };
    match (*left, outer, *right) {
        (a, outer @ BinaryOp::Math(Math::Mul | Math::Div), Term::BinOp(b, inner @ BinaryOp::Math(Math::Rem), c)) => {
            join(join(a, outer, *b), inner, *c)
        }
        (a, outer, Term::BinOp(b, BinaryOp::Alt, c)) if is_assignment(&outer) => {
            join(join(a, outer, *b), BinaryOp::Alt, *c)
        }
        (Term::BinOp(a, BinaryOp::Alt, b), outer, c) if is_assignment(&outer) => {
            join(*a, BinaryOp::Alt, join(*b, outer, c))
        }
        (left, operator, right) => join(left, operator, right),
    }
}
