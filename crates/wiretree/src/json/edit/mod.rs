//! Editing JSON without printing it afresh.

mod habits;
mod syntax;

use self::habits::JsonHabits;
use self::syntax::Json;
use super::Options;
use super::parse::outline::outline;
use crate::TextError;
use crate::reflect::{MessageDescriptor, Reflect};
use crate::textual::edit::{self, Edited, Formatting, Original, Provenance};

/// Writes an edited message into the JSON that it was read from. What did not change keeps its bytes, and what is new
/// is laid out and spelled like the rest.
///
/// ```
/// use wiretree::{descriptor::FieldDescriptorProto, json, prelude::*};
///
/// let original = r#"{ "type_name": ".Kind", "number": 1e1 }"#;
/// let mut field = json::parse::<FieldDescriptorProto>(original)?.to_builder();
/// field.set_oneof_index(2);
/// let edited = json::Editor::new(&json::Options::new()).edit(original, &field)?;
/// assert_eq!(edited.text, br#"{ "type_name": ".Kind", "number": 1e1, "oneof_index": 2 }"#);
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// Use one editor for all the records of a stream: where a record does not show a habit, earlier ones decide.
#[derive(Clone, Debug)]
#[must_use]
pub struct Editor {
    options: Options,
    keeps_zeros: bool,
    is_compact: bool,
    formatting: Formatting,
    habits: JsonHabits,
}

impl Editor {
    /// Reads as the options say. `schema_names`, `enums_as_numbers` and `fields_without_presence` change the whole
    /// text in that one respect; `pretty` and `unquoted_int64` hold where the text shows no habit of its own.
    pub fn new(options: &Options) -> Self {
        let options = Options { shared: edit::lenient(&options.shared), ..options.clone() };
        let (formatting, habits) = (Formatting::new(options.pretty), JsonHabits::of(&options));
        Self { options, keeps_zeros: false, is_compact: false, formatting, habits }
    }

    /// When a field without presence becomes zero or empty, spells that out instead of removing its member.
    pub fn keep_zeros(mut self, keep: bool) -> Self {
        self.keeps_zeros = keep;
        self
    }

    /// Puts JSON that has several lines on one, without white space.
    pub fn compact(mut self, compact: bool) -> Self {
        self.is_compact = compact;
        self
    }

    /// Names new fields as the schema does, unless the text shows that it has JSON names.
    pub fn prefer_schema_names(mut self, prefer: bool) -> Self {
        self.habits.schema_names = prefer;
        self
    }

    /// Gives `text`, which holds a message of the same type, with `edited` in place of that.
    ///
    /// # Errors
    ///
    /// If `text` does not parse, or the result would not read back as `edited`, as when that has unknown fields.
    pub fn edit(&mut self, text: impl AsRef<[u8]>, edited: &impl Reflect) -> Result<Edited, TextError> {
        self.edit_with(text, edited, &Provenance::default())
    }

    /// As [`Self::edit`], for a caller that knows where the parts of `edited` came from.
    ///
    /// # Errors
    ///
    /// As [`Self::edit`].
    pub fn edit_with(
        &mut self,
        text: impl AsRef<[u8]>,
        edited: &impl Reflect,
        provenance: &Provenance,
    ) -> Result<Edited, TextError> {
        let ty = edited.as_dynamic().descriptor();
        let original = self.read(&ty, text.as_ref())?;
        let syntax = Json::new(ty.borrowed(), &self.options, self.habits);
        let edited = original.edit(&syntax, self.formatting, self.keeps_zeros, edited.as_dynamic(), provenance)?;
        Ok(if self.is_compact { Edited { text: on_one_line(edited.text), ..edited } } else { edited })
    }

    fn read<'t>(&mut self, ty: &MessageDescriptor, text: &'t [u8]) -> Result<Original<'t>, TextError> {
        let original = Original::new(text, super::parse_dynamic_with(ty, text, &self.options)?, outline)?;
        let root = original.outline.root();
        self.formatting = self.formatting.learn(root);
        self.habits = self.habits.learn(&Json::new(ty.borrowed(), &self.options, self.habits), ty.borrowed(), root);
        Ok(original)
    }
}

/// Drops the white space between tokens, if any of it is a line break.
fn on_one_line(mut text: Vec<u8>) -> Vec<u8> {
    if !text.trim_ascii().contains(&b'\n') {
        return text;
    }
    let end = text.split_off(text.trim_ascii_end().len());
    let (mut is_in_string, mut is_escaped) = (false, false);
    text.retain(|&byte| {
        is_in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_in_string || !byte.is_ascii_whitespace()
    });
    [text, end].concat()
}
