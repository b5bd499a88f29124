//! Editing the text format without printing it afresh.

mod outline;
mod spelling;
mod syntax;

use self::outline::outline;
use self::spelling::TextHabits;
use self::syntax::Text;
use super::Options;
use crate::TextError;
use crate::reflect::{MessageDescriptor, Reflect};
use crate::textual::edit::{self, Edited, Formatting, Original, Provenance};

/// Writes an edited message into the text that it was read from. What did not change keeps its bytes, comments stay
/// with their fields, and what is new is laid out and spelled like the rest.
///
/// ```
/// use wiretree::{descriptor::FieldDescriptorProto, prelude::*, text};
///
/// let original = "number: 0x10  # never reuse\nname: 'id'\n";
/// let mut field = text::parse::<FieldDescriptorProto>(original)?.to_builder();
/// field.set_number(17).set_type_name(".Id");
/// let edited = text::Editor::new(&text::Options::new()).edit(original, &field)?;
/// assert_eq!(edited.text, b"number: 0x11  # never reuse\nname: 'id'\ntype_name: '.Id'\n");
/// # Ok::<(), wiretree::TextError>(())
/// ```
///
/// Use one editor for all the records of a stream: where a record does not show a habit, earlier ones decide.
#[derive(Clone, Debug)]
#[must_use]
pub struct Editor {
    options: Options,
    keeps_zeros: bool,
    formatting: Formatting,
    habits: TextHabits,
}

impl Editor {
    /// Reads as the options say. `single_line`, `short_lists` and `expand_any` hold where the text shows no habit of
    /// its own, and the other options for printing are not used.
    pub fn new(options: &Options) -> Self {
        let (formatting, habits) = (Formatting::new(!options.single_line), TextHabits::of(options));
        let options = Options { shared: edit::lenient(&options.shared), ..options.clone() };
        Self { options, keeps_zeros: false, formatting, habits }
    }

    /// When a field without presence becomes zero or empty, spells that out instead of removing it with its comments.
    pub fn keep_zeros(mut self, keep: bool) -> Self {
        self.keeps_zeros = keep;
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
        let syntax = Text::new(ty.borrowed(), &self.options, self.habits);
        original.edit(&syntax, self.formatting, self.keeps_zeros, edited.as_dynamic(), provenance)
    }

    fn read<'t>(&mut self, ty: &MessageDescriptor, text: &'t [u8]) -> Result<Original<'t>, TextError> {
        let message = super::parse_dynamic_with(ty, text, &self.options)?;
        let original = Original::new(text, message, |text| outline(text, true))?;
        let root = original.outline.root();
        (self.formatting, self.habits) = (self.formatting.learn(root), self.habits.learn(root));
        Ok(original)
    }
}
