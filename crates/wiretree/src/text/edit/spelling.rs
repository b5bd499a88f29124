//! Spelling a new value as the text spells others.

use crate::literal::Dialect;
use crate::reflect::Value;
use crate::text::Options;
use crate::text::lexer::Lexer;
use crate::textual::Outcome;
use crate::textual::edit::Node;

/// Which of the spellings that the format allows a text has chosen.
#[derive(Clone, Copy, Debug)]
pub(super) struct TextHabits {
    pub quote: u8,
    pub short_lists: bool,
    pub expand_any: bool,
}

impl TextHabits {
    pub fn of(options: &Options) -> Self {
        Self { quote: b'"', short_lists: options.short_lists, expand_any: options.expand_any }
    }

    /// The habits that a text shows first, and these where it shows none.
    pub fn learn(self, root: Node<'_>) -> Self {
        let nodes = || root.descendants().skip(1);
        let expands = |node: Node<'_>| match node.name() {
            b"type_url" => Some(false),
            name => name.contains(&b'/').then_some(true),
        };
        Self {
            quote: nodes().find_map(|node| quote_of(node.value())).unwrap_or(self.quote),
            short_lists: self.short_lists || nodes().any(|node| node.is_list() && node.children().any(Node::is_scalar)),
            expand_any: nodes().find_map(expands).unwrap_or(self.expand_any),
        }
    }
}

pub(super) fn quote_of(literal: &[u8]) -> Option<u8> {
    literal.first().copied().filter(|first| b"\"'".contains(first))
}

/// Changes the quotes of the strings in what the printer has made, which escapes both kinds inside a string.
pub(super) fn with_quote(mut printed: Vec<u8>, quote: u8) -> Vec<u8> {
    let mut is_escaped = false;
    for byte in &mut printed {
        if *byte == b'"' && !is_escaped {
            *byte = quote;
        }
        is_escaped = *byte == b'\\' && !is_escaped;
    }
    printed
}

/// Spells `new` as a version of the literals in `old`. Those at either end that still fit stay, so a change to one
/// line of a long string changes one line of the file. The comments between literals stay too.
pub(super) fn string_like(mut new: &[u8], old: &[u8], print: impl Fn(&[u8]) -> Outcome<Vec<u8>>) -> Outcome<Vec<u8>> {
    let mut lexer = Lexer::new(old, Dialect::TextFormat);
    let mut literals = Vec::new();
    while lexer.at_string() {
        let (start, mut bytes) = (lexer.offset(), Vec::new());
        lexer.string_literal(&mut bytes)?;
        literals.push((start..lexer.token_end(), bytes));
    }
    let mut changed = &literals[..];
    while let [(_, first), rest @ ..] = changed
        && let Some(after) = new.strip_prefix(&first[..]).filter(|_| !rest.is_empty())
    {
        (changed, new) = (rest, after);
    }
    while let [rest @ .., (_, last)] = changed
        && let Some(before) = new.strip_suffix(&last[..]).filter(|_| !rest.is_empty())
    {
        (changed, new) = (rest, before);
    }
    let mut out = old[..changed[0].0.start].to_vec();
    let quote = old[changed[0].0.start];
    for ((piece, content), (next, _)) in changed.iter().zip(&changed[1..]) {
        let gap = &old[piece.end..next.start];
        if let Some(length) = length_of_piece(new, content, gap.contains(&b'#')) {
            out.extend(with_quote(print(&new[..length])?, quote));
            out.extend(gap);
            new = &new[length..];
        }
    }
    Ok([&out[..], &with_quote(print(new)?, quote), &old[changed[changed.len() - 1].0.end..]].concat())
}

/// How much of `new` takes the place of the piece `old`, unless that is joined to the next. One with a comment never is.
fn length_of_piece(new: &[u8], old: &[u8], has_comment: bool) -> Option<usize> {
    let lines = old.strip_suffix(b"\n").map(|old| old.split(|&byte| byte == b'\n').count());
    let length = match lines {
        Some(lines) => new.split_inclusive(|&byte| byte == b'\n').take(lines).map(<[u8]>::len).sum(),
        // A character stays in one piece.
        None => (old.len()..new.len()).find(|&at| new[at] & 0xc0 != 0x80).unwrap_or(new.len()),
    };
    (has_comment || lines.is_some() && length < new.len()).then_some(length)
}

/// Spells a number, bool or enum, which the printer spells as `printed`, the way that `old` is.
pub(super) fn scalar_like(value: Value<'_>, printed: Vec<u8>, old: &[u8]) -> Vec<u8> {
    let old = old.strip_prefix(b"-").unwrap_or(old).trim_ascii_start();
    let is_numeric = old[0].is_ascii_digit();
    let text = match value {
        Value::Bool(value) => {
            let words = match old {
                b"True" | b"False" => ["False", "True"],
                b"t" | b"f" => ["f", "t"],
                _ if is_numeric => ["0", "1"],
                _ => return printed,
            };
            words[usize::from(value)].into()
        }
        Value::Enum(_) if !is_numeric => return printed,
        Value::Enum(number) | Value::I32(number) => integer_like(number.into(), old),
        Value::I64(number) => integer_like(number.into(), old),
        Value::U32(number) => integer_like(number.into(), old),
        Value::U64(number) => integer_like(number.into(), old),
        Value::F32(number) if number.is_finite() => float_like(format!("{number:?}"), old),
        Value::F64(number) if number.is_finite() => float_like(format!("{number:?}"), old),
        _ => return printed,
    };
    text.into()
}

fn integer_like(number: i128, old: &[u8]) -> String {
    let (sign, magnitude) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    match old {
        [b'0', x @ (b'x' | b'X'), digits @ ..] => {
            let width = if digits.starts_with(b"0") { digits.len() } else { 0 };
            let mut new = format!("{magnitude:0width$x}");
            if digits.iter().any(u8::is_ascii_uppercase) {
                new.make_ascii_uppercase();
            }
            format!("{sign}0{}{new}", char::from(*x))
        }
        [b'0', _, ..] => format!("{sign}0{magnitude:o}"),
        _ => number.to_string(),
    }
}

/// `shortest` has a point or an exponent.
fn float_like(shortest: String, old: &[u8]) -> String {
    let digits = shortest.strip_suffix(".0").filter(|_| !old.contains(&b'.')).unwrap_or(&shortest);
    match old {
        [b'0'..=b'9' | b'.', .., suffix @ (b'f' | b'F')] => format!("{digits}{}", char::from(*suffix)),
        _ => digits.into(),
    }
}
