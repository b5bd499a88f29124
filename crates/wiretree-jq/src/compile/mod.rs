//! From a filter's text to jaq's compiled form, and the errors on the way.

mod precedence;
mod rewrite;

use std::collections::BTreeSet;
use std::fmt::Display;

use jaq_core::Compiler;
use jaq_core::compile::Undefined;
use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::Def;
use jaq_core::load::{self, Arena, File, Lexer, Loader, Parser};

use self::rewrite::Rewriter;
use crate::builtins::{self, Kind};
use crate::shortcut::Shortcuts;
use crate::{Error, suggest};

/// The loader takes the main filter only as text, so the rewritten one goes in as a definition of this name.
const MAIN: &str = "main__";
/// More than parsing, rewriting and compiling take for one byte of a filter, which may be one level of nesting.
const STACK_PER_BYTE: usize = 8 << 10;

/// Functions whose effect depends on the order in which records are handled.
const ORDERED: [&str; 6] = ["input", "inputs", "halt", "halt_error", "debug", "stderr"];

/// What jq has and these filters do not.
const UNSUPPORTED: [&str; 13] = [
    "$__loc__",
    "builtins",
    "get_jq_origin",
    "get_prog_origin",
    "get_search_list",
    "have_decnum",
    "have_literal_numbers",
    "import",
    "include",
    "input_line_number",
    "lgamma_r",
    "module",
    "modulemeta",
];

pub struct Program {
    pub compiled: jaq_core::Filter<Kind>,
    pub shortcuts: Shortcuts,
    /// The number of the chain that is the whole filter, if one is.
    pub only_chain: Option<usize>,
    pub is_order_free: bool,
    /// Whether JSON that the filter prints may come back as a message.
    pub parses_json: bool,
}

/// `variables` are the names of the global ones, each with its `$`. `added` has the definitions of added functions.
pub fn compile(code: &str, variables: &[String], added: &str) -> Result<Program, Error> {
    let stack = (code.len() + 256) * STACK_PER_BYTE;
    stacker::maybe_grow(stack, stack, || {
        let code = if code.trim().is_empty() { "." } else { code };
        let arena = Arena::default();
        let tokens = Lexer::new(code).lex().map_err(|errors| expected(code, errors[0].1, errors[0].0.as_str()))?;
        let is_order_free = !mentions(&tokens, &ORDERED);
        let parses_json = mentions(&tokens, &["fromjson"]);
        let tokens = precedence::mark_groups(tokens);
        let body = Parser::new(&tokens).parse(|parser| parser.term());
        let body = body.map_err(|errors| expected(code, Token::opt_as_str(errors[0].1, code), errors[0].0.as_str()))?;

        let mut rewriter = Rewriter::new(&arena, variables);
        let main = Def { name: MAIN, args: Vec::new(), body: rewriter.term(body, None) };
        let only_chain = rewrite::chain_number(&main.body);
        let mut library = builtins::definitions();
        let added = load::parse(added, |parser| parser.defs());
        library.extend(added.ok_or_else(|| Error::new("the name of an added function is not an identifier"))?);
        let known: Vec<_> = library.iter().map(|definition| (definition.name, definition.args.len())).collect();
        let mut definitions = rewriter.needed_definitions(library);
        definitions.push(main);

        let modules = Loader::new(definitions).load(&arena, File { code: MAIN, path: () });
        let modules = modules.map_err(|_| Error::new("the filter cannot be loaded"))?;
        let compiler = Compiler::default().with_funs(builtins::natives());
        let compiled = compiler.with_global_vars(variables.iter().map(String::as_str)).compile(modules);
        let compiled = compiled.map_err(|errors| undefined(code, &errors[0].1[0], known))?;
        Ok(Program { compiled, shortcuts: rewriter.shortcuts, only_chain, is_order_free, parses_json })
    })
}

fn mentions(tokens: &[Token<&str>], words: &[&str]) -> bool {
    tokens.iter().any(|Token(text, token)| match token {
        Tok::Block(tokens) => mentions(tokens, words),
        Tok::Str(parts) => parts
            .iter()
            .any(|part| matches!(part, StrPart::Term(token) if mentions(std::slice::from_ref(token), words))),
        _ => words.contains(text),
    })
}

/// The error for syntax that went wrong at `found`, a slice of `code`.
fn expected(code: &str, found: &str, what: &str) -> Error {
    let (before, after) = split_at(code, found);
    let first_word = code.split_whitespace().next().unwrap_or_default();
    match () {
        () if after.starts_with("?//") => point_at(code, found, "jq's `?//` is not supported"),
        () if UNSUPPORTED.contains(&first_word) => point_at(code, code, "jq's modules are not supported"),
        () if before.ends_with('.') && after.starts_with(|c: char| c.is_ascii_digit()) => point_at(
            code,
            found,
            "a number that begins with its point is not supported; write 0.5 for .5, and .[5] for an element",
        ),
        () if before.ends_with("\\u") && after.starts_with(['d', 'D']) => {
            point_at(code, found, "escapes of surrogates are not supported; write the character itself")
        }
        () => point_at(code, found, format_args!("expected {what}")),
    }
}

fn undefined(code: &str, (name, undefined): &(&str, Undefined), defined: Vec<(&str, usize)>) -> Error {
    if UNSUPPORTED.contains(name) {
        return point_at(code, name, format_args!("jq's {name} is not supported"));
    }
    let Undefined::Filter(arity) = undefined else {
        return point_at(code, name, format_args!("the {} {name} is not defined", undefined.as_str()));
    };
    let known = defined.into_iter().chain(builtins::natives().map(|(name, args, _)| (name, args.len())));
    let known: BTreeSet<_> = known.filter(|(name, _)| !name.starts_with(['!', '_'])).collect();
    let advice = match suggest::nearest(name, known.iter().map(|(name, _)| *name)) {
        Some(near) => {
            let arities = known.iter().filter(|(name, _)| *name == near).map(|(_, arity)| format!("{near}/{arity}"));
            format!("did you mean {}?", arities.collect::<Vec<_>>().join(" or "))
        }
        None => format!("a field is written .{name}"),
    };
    point_at(code, name, format_args!("the function {name}/{arity} is not defined; {advice}"))
}

/// `code` before its slice `part`, and from there on.
fn split_at<'c>(code: &'c str, part: &str) -> (&'c str, &'c str) {
    code.split_at_checked(part.as_ptr().addr().wrapping_sub(code.as_ptr().addr())).unwrap_or((code, ""))
}

/// An error that quotes the line of `code` in which its slice `part` begins.
fn point_at(code: &str, part: &str, problem: impl Display) -> Error {
    let (before, after) = split_at(code, part);
    let (before, after) = (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
    let indent = " ".repeat(before.chars().count());
    Error::new(format_args!("in the filter: {problem}\n  {before}{after}\n  {indent}^"))
}
