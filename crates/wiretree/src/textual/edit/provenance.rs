//! What the maker of an edit knows about it, and two messages do not show.

use std::collections::HashMap;

use crate::reflect::FieldRef;
use crate::{FieldPath, MapKey, PathStep};

/// Where an edited message and its parts came from, so that an editor need not guess.
///
/// It is a tree with a branch for each field, element, entry and `Any` payload that the edit touched. One that is wrong
/// can misplace comments and skipped names, but never changes the message that the text holds.
///
/// ```
/// use wiretree::text::{self, Editor, Options, Origin, Provenance};
/// use wiretree::{PathStep, descriptor::source_code_info::Location};
///
/// let original = "path: 1  # a\npath: 2  # b\n";
/// let swapped: Location = text::parse("path: [2, 1]")?;
/// let in_place = Provenance::new(Origin::Kept).with(PathStep::Field("path".into()), Provenance::new(Origin::Kept));
///
/// let mut editor = Editor::new(&Options::new());
/// assert_eq!(editor.edit(original, &swapped)?.text, b"path: 2  # b\npath: 1  # a\n");
/// assert_eq!(editor.edit_with(original, &swapped, &in_place)?.text, b"path: 2  # a\npath: 1  # b\n");
/// # Ok::<(), wiretree::TextError>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Provenance {
    origin: Origin,
    parts: HashMap<PathStep, Self>,
    pub(super) taken_apart: Vec<FieldPath>,
}

/// Where one value of an edited message came from. Paths lead into the message as it was before the edit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// Nothing is known of it, nor of the parts that are not listed. Elements are recognised by their values.
    #[default]
    Unknown,
    /// It is the value that was in its place, with the changes that are listed. The elements of a list keep their indexes.
    Kept,
    /// An element that was at this index of its list, before others were removed.
    Shifted(usize),
    /// It is the message at this path, moved or copied, with the changes that are listed.
    Moved(FieldPath),
    /// It was assigned. It may get the comments of what it replaces, but none of the names that the parser skips.
    Made,
    /// As `Made`, from the fields of the message at this path.
    Rebuilt(FieldPath),
    /// An element that was appended, and replaces none.
    Added,
    /// The field or entry was deleted, and not just set to zero.
    Removed,
}

impl Provenance {
    /// For a value with no parts listed yet.
    pub fn new(origin: Origin) -> Self {
        Self { origin, parts: HashMap::new(), taken_apart: Vec::new() }
    }

    /// The same parts, of a value with another origin.
    pub fn with_origin(mut self, origin: Origin) -> Self {
        self.origin = origin;
        self
    }

    /// Lists the part that is one step below.
    pub fn with(mut self, step: PathStep, part: Self) -> Self {
        self.parts.insert(step, part);
        self
    }

    /// For the outermost message: names the old messages that are gone though they were not deleted, since their fields
    /// went into other values.
    pub fn with_taken_apart(mut self, paths: impl IntoIterator<Item = FieldPath>) -> Self {
        self.taken_apart.extend(paths);
        self
    }
}

/// A loop, because messages may nest deeper than the stack allows.
impl Drop for Provenance {
    fn drop(&mut self) {
        let mut pending: Vec<_> = self.parts.drain().collect();
        while let Some((_, mut part)) = pending.pop() {
            pending.extend(part.parts.drain());
        }
    }
}

/// What a provenance says of one value, whether or not it lists that.
#[derive(Clone, Copy)]
pub(super) struct Trace<'p> {
    pub origin: &'p Origin,
    listed: Option<&'p Provenance>,
}

impl<'p> Trace<'p> {
    pub const UNKNOWN: Self = Self { origin: &Origin::Unknown, listed: None };
    pub const MADE: Self = Self { origin: &Origin::Made, listed: None };

    pub fn of(provenance: &'p Provenance) -> Self {
        Self { origin: &provenance.origin, listed: Some(provenance) }
    }

    pub fn part(self, step: impl FnOnce() -> PathStep) -> Self {
        let listed = self.listed.filter(|_| self.has_parts()).and_then(|whole| whole.parts.get(&step()));
        match (listed, self.origin) {
            (Some(part), _) => Self::of(part),
            (None, Origin::Unknown) => Self::UNKNOWN,
            (None, Origin::Kept | Origin::Shifted(_) | Origin::Moved(_)) => {
                Self { origin: &Origin::Kept, listed: None }
            }
            (None, _) => Self::MADE,
        }
    }

    pub fn field(self, field: FieldRef<'_>) -> Self {
        self.part(|| step_to(field))
    }

    pub fn element(self, index: usize) -> Self {
        self.part(|| PathStep::Index(index))
    }

    pub fn entry(self, key: &MapKey) -> Self {
        self.part(|| PathStep::Key(key.clone()))
    }

    pub fn has_parts(self) -> bool {
        self.listed.is_some_and(|whole| !whole.parts.is_empty())
    }

    /// Whether an equal value means that nothing has happened to it.
    pub fn is_untouched(self) -> bool {
        matches!(self.origin, Origin::Unknown | Origin::Kept) && !self.has_parts()
    }

    /// Whether nothing that the parser skipped in its place belongs to it.
    pub fn is_new(self) -> bool {
        !matches!(self.origin, Origin::Unknown | Origin::Kept | Origin::Shifted(_) | Origin::Moved(_))
    }

    pub fn is_removed(self) -> bool {
        *self.origin == Origin::Removed
    }

    /// Whether the edit gave it the value that it has, be that zero.
    pub fn is_assigned(self) -> bool {
        self.listed.is_some() && !self.is_removed()
    }
}

pub(super) fn step_to(field: FieldRef<'_>) -> PathStep {
    if field.is_extension {
        PathStep::Extension(field.full_name[..].into())
    } else {
        PathStep::Field(field.name().into())
    }
}
