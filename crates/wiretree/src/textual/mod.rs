//! What JSON and the text format have in common: errors, output, limits, and finding types by name.

pub(crate) mod edit;
mod error;
mod printout;
mod scope;

use std::fmt::Display;

pub use error::TextError;
pub(crate) use error::{Fault, Outcome};
pub(crate) use printout::{PIECE, Printout};
pub(crate) use scope::Scope;

use crate::reflect::{DescriptorPool, DynamicMessage, FieldRef, Kind, MessageRef};
use crate::stack::Depth;

/// The settings that both formats take.
#[derive(Clone, Debug)]
pub(crate) struct Shared {
    pub pool: Option<DescriptorPool>,
    /// The pool of the outermost message, when only a part of that is printed.
    outer_pool: Option<DescriptorPool>,
    pub ignore_unknown_fields: bool,
    pub allow_partial: bool,
    pub max_depth: usize,
    pub max_size: usize,
}

impl Shared {
    pub const DEFAULT: Self = Self {
        pool: None,
        outer_pool: None,
        ignore_unknown_fields: false,
        allow_partial: false,
        max_depth: 100,
        max_size: 1 << 31,
    };

    /// The same for printing parts of a message of type `ty`, which may need types that only its pool has.
    pub fn for_parts_of(&self, ty: MessageRef<'_>) -> Self {
        Self { outer_pool: Some(ty.to_descriptor().pool().clone()), ..self.clone() }
    }

    /// Runs a parser on the input without its byte order mark, and gives its error a line and a column.
    pub fn read<'a, T>(&self, input: &'a [u8], parse: impl FnOnce(&'a [u8]) -> Outcome<T>) -> Result<T, TextError> {
        let body = without_bom(input);
        let outcome = if input.len() > self.max_size {
            Err(Fault::at(0, format!("the input is over the size limit of {} bytes", self.max_size)))
        } else {
            parse(body)
        };
        outcome.map_err(|fault| fault.locate(body, input.len() - body.len()))
    }

    /// Refuses a message at `offset` that is nested too deep.
    #[inline]
    pub fn check_depth(&self, depth: Depth, offset: usize) -> Outcome {
        if depth.level() as usize <= self.max_depth { Ok(()) } else { Err(self.too_deep(offset)) }
    }

    fn too_deep(&self, offset: usize) -> Fault {
        Fault::at(offset, format_args!("nesting is over the depth limit of {}", self.max_depth))
    }

    /// Refuses a message that ends at `offset` without all of its required fields.
    pub fn check_required(&self, ty: MessageRef<'_>, offset: usize, is_set: impl Fn(FieldRef<'_>) -> bool) -> Outcome {
        if self.allow_partial {
            return Ok(());
        }
        let missing = ty.fields().filter(|&field| field.is_required() && !is_set(field));
        let names: Vec<_> = missing.map(|field| format!("`{}`", field.name())).collect();
        let plural = if names.len() == 1 { "" } else { "s" };
        if names.is_empty() {
            return Ok(());
        }
        Err(Fault::at(offset, format!("missing required field{plural} {} of {}", names.join(", "), ty.full_name)))
    }
}

/// The setters of [`Shared`], for an options type that keeps it in `self.shared`.
macro_rules! shared_setters {
    () => {
        /// Looks for extensions and the types inside `Any` in this pool first. The message's own pool and the
        /// well-known types are always searched, and for `Any` also the schemas of other crates that it reaches and
        /// those that were [registered](crate::well_known::Any::register).
        pub fn pool(mut self, pool: &$crate::reflect::DescriptorPool) -> Self {
            self.shared.pool = Some(pool.clone());
            self
        }

        /// Skips fields and enum names that the schema does not have, instead of failing.
        pub fn ignore_unknown_fields(mut self, ignore: bool) -> Self {
            self.shared.ignore_unknown_fields = ignore;
            self
        }

        /// Accepts messages that lack required fields.
        pub fn allow_partial(mut self, allow: bool) -> Self {
            self.shared.allow_partial = allow;
            self
        }

        /// How deep messages may nest when they are read, or unpacked from an `Any` for printing. The levels around an
        /// `Any` and those inside it count together. The default is 100.
        pub fn max_depth(mut self, depth: usize) -> Self {
            self.shared.max_depth = depth;
            self
        }

        /// How many bytes of input one message may take. The default is 2 GiB.
        pub fn max_size(mut self, bytes: usize) -> Self {
            self.shared.max_size = bytes;
            self
        }
    };
}
pub(crate) use shared_setters;

pub(crate) fn without_bom(input: &[u8]) -> &[u8] {
    input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input)
}

/// For a message that was parsed with `M`'s own descriptor.
pub(crate) fn into_generated<M: crate::Message>(message: DynamicMessage) -> M {
    message.to_message().expect("the descriptor was that of the generated type")
}

/// The smallest and largest value of an integer field or an enum.
#[inline]
pub(crate) fn integer_range(kind: Kind) -> std::ops::RangeInclusive<i128> {
    match kind {
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => i64::MIN.into()..=i64::MAX.into(),
        Kind::Uint64 | Kind::Fixed64 => 0..=u64::MAX.into(),
        Kind::Uint32 | Kind::Fixed32 => 0..=u32::MAX.into(),
        _ => i32::MIN.into()..=i32::MAX.into(),
    }
}

/// What a number, bool or enum field takes, to follow "expected" in an error.
pub(crate) fn a_value_of(field: FieldRef<'_>) -> String {
    let range = integer_range(field.kind);
    match (field.kind, field.enum_type()) {
        (_, Some(ty)) => format!("a value of {}", ty.full_name),
        (Kind::Bool, _) => "`true` or `false`".to_owned(),
        (Kind::Float | Kind::Double, _) => format!("a number that a {} can hold", field.kind),
        _ => format!("an integer from {} to {}", range.start(), range.end()),
    }
}

pub(crate) fn unknown_field(ty: MessageRef<'_>, name: &str, offset: usize) -> Fault {
    Fault::at(offset, format!("expected a field of {}, found {}", ty.full_name, quote(name)))
}

pub(crate) fn repeated_field(offset: usize) -> Fault {
    Fault::at(offset, "expected this field only once")
}

pub(crate) fn second_of_oneof(first: impl Display, offset: usize) -> Fault {
    Fault::at(offset, format!("expected one member of the oneof, but `{first}` is already set"))
}

pub(crate) fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The most characters of the input that an error repeats.
const EXCERPT: usize = 100;

/// A piece of the input for an error: short, and safe to print.
pub(crate) fn quote(text: &str) -> String {
    let mut characters = text.chars();
    let shown: String = characters
        .by_ref()
        .take(EXCERPT)
        .map(|character| match character {
            '"' | '\'' | '\\' => character.to_string(),
            _ => character.escape_debug().to_string(),
        })
        .collect();
    format!("`{shown}{}`", if characters.next().is_some() { "..." } else { "" })
}

/// The token that `rest` starts with, to follow "found" in an error.
pub(crate) fn describe(rest: &[u8]) -> String {
    let Some(chunk) = rest[..rest.len().min(8 * EXCERPT)].utf8_chunks().next() else {
        return "the end of the input".to_owned();
    };
    let text = chunk.valid();
    let in_word = |character: char| character.is_alphanumeric() || "_.+-".contains(character);
    let length = match text.chars().next() {
        None => return "bytes that are not UTF-8".to_owned(),
        Some(mark @ ('"' | '\'')) => text[1..].find([mark, '\n']).map_or(text.len(), |end| end + 2),
        Some(first) => text.find(|character| !in_word(character)).unwrap_or(text.len()).max(first.len_utf8()),
    };
    quote(text[..length].trim_end_matches(['\r', '\n']))
}
