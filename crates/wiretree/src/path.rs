//! Where a value is in a message.

use std::{
    fmt::{self, Write},
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use crate::literal;

/// The way from a message to a value in it, as errors and diffs give it: `graph.node[3].name` or `labels["zone"]`.
///
/// Paths share the steps that they start with, so cloning and extending one take constant time.
///
/// ```
/// use wiretree::{FieldPath, PathStep, prelude::*, well_known::Struct};
///
/// let error = Struct::parse(b"\x0a\x08\x0a\x01a\x12\x03\x1a\x01\xff").unwrap_err();
/// let path: FieldPath = error.field_path();
/// assert_eq!(path.as_str(), r#"fields["a"].string_value"#);
/// assert_eq!(path.last(), Some(&PathStep::Field("string_value".into())));
/// ```
#[derive(Clone, Default)]
pub struct FieldPath(Option<Arc<LastStep>>);

struct LastStep {
    parent: FieldPath,
    step: PathStep,
    /// Of the whole path, once it has been asked for.
    text: OnceLock<Box<str>>,
}

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PathStep {
    /// A field, by its name in the schema.
    Field(Box<str>),
    /// An extension, by its full name: `(package.name)`.
    Extension(Box<str>),
    /// A field that the schema lacks, by its number.
    Unknown(u32),
    /// An element of a list: `[3]`.
    Index(usize),
    /// The value that a map has for a key: `["zone"]`, `[7]` or `[true]`.
    Key(MapKey),
    /// A value of a map whose key is not named: `[...]`. In an error, the key was not read or is over 1 KiB long.
    UnnamedKey,
    /// The message in an `Any`, by the full name of its type: `[package.Type]`.
    Payload(Box<str>),
}

/// The key of a map's entry. Keys of one map sort as its entries do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MapKey {
    /// A `bool`.
    Bool(bool),
    /// An `int32`, `sint32` or `sfixed32`.
    I32(i32),
    /// An `int64`, `sint64` or `sfixed64`.
    I64(i64),
    /// A `uint32` or `fixed32`.
    U32(u32),
    /// A `uint64` or `fixed64`.
    U64(u64),
    /// A `string`, which in proto2 need not be UTF-8.
    String(Box<[u8]>),
}

impl FieldPath {
    /// The path of the outermost message, which has no steps and prints as nothing.
    pub const ROOT: Self = Self(None);

    /// This path with one more step.
    #[must_use]
    pub fn join(&self, step: PathStep) -> Self {
        Self(Some(Arc::new(LastStep { parent: self.clone(), step, text: OnceLock::new() })))
    }

    /// Whether it has no steps.
    pub fn is_root(&self) -> bool {
        self.0.is_none()
    }

    /// The innermost step.
    pub fn last(&self) -> Option<&PathStep> {
        self.0.as_ref().map(|last| &last.step)
    }

    /// The path without its innermost step.
    pub fn parent(&self) -> Option<&Self> {
        self.0.as_ref().map(|last| &last.parent)
    }

    /// The steps, from the outermost message inwards.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &PathStep> + ExactSizeIterator {
        self.steps_outwards().collect::<Vec<_>>().into_iter().rev()
    }

    /// The path as it prints.
    pub fn as_str(&self) -> &str {
        self.0.as_ref().map_or("", |last| last.text.get_or_init(|| self.print().into()))
    }

    fn steps_outwards(&self) -> impl Iterator<Item = &PathStep> {
        std::iter::successors(Some(self), |path| path.parent()).filter_map(Self::last)
    }

    fn print(&self) -> String {
        let mut text = String::new();
        for step in self.steps() {
            let dot = if text.is_empty() { "" } else { "." };
            _ = match step {
                PathStep::Field(name) => write!(text, "{dot}{name}"),
                PathStep::Extension(name) => write!(text, "{dot}({name})"),
                PathStep::Unknown(number) => write!(text, "{dot}{number}"),
                PathStep::Payload(name) => write!(text, "{dot}[{name}]"),
                PathStep::Index(index) => write!(text, "[{index}]"),
                PathStep::Key(key) => write!(text, "[{key}]"),
                PathStep::UnnamedKey => write!(text, "[...]"),
            };
        }
        text
    }
}

impl PathStep {
    /// For a name as the tables of message types have it, where that of an extension is in parentheses.
    pub(crate) fn named(name: &str) -> Self {
        match name.strip_prefix('(').and_then(|name| name.strip_suffix(')')) {
            Some(extension) => Self::Extension(extension.into()),
            None => Self::Field(name.into()),
        }
    }

    /// For an error, which has to stay short whatever the input.
    pub(crate) fn for_error(key: Option<MapKey>) -> Self {
        const LONGEST_KEY: usize = 1024;
        let is_short = |key: &MapKey| !matches!(key, MapKey::String(text) if text.len() > LONGEST_KEY);
        key.filter(is_short).map_or(Self::UnnamedKey, Self::Key)
    }
}

impl FromIterator<PathStep> for FieldPath {
    fn from_iter<I: IntoIterator<Item = PathStep>>(steps: I) -> Self {
        steps.into_iter().fold(Self::ROOT, |path, step| path.join(step))
    }
}

/// A loop, because a path may be longer than the stack is deep.
impl Drop for FieldPath {
    fn drop(&mut self) {
        while let Some(mut last) = self.0.take().and_then(Arc::into_inner) {
            self.0 = last.parent.0.take();
        }
    }
}

impl PartialEq for FieldPath {
    fn eq(&self, other: &Self) -> bool {
        self.steps_outwards().eq(other.steps_outwards())
    }
}

impl Eq for FieldPath {}

impl Hash for FieldPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.steps_outwards().collect::<Vec<_>>().hash(state);
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.print())
    }
}

impl fmt::Debug for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldPath({self})")
    }
}

/// A string is in quotes, and escaped so that it is safe on a terminal.
impl fmt::Display for MapKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(key) => key.fmt(f),
            Self::I32(key) => key.fmt(f),
            Self::I64(key) => key.fmt(f),
            Self::U32(key) => key.fmt(f),
            Self::U64(key) => key.fmt(f),
            Self::String(bytes) => match str::from_utf8(bytes) {
                Ok(text) => write!(f, "{text:?}"),
                Err(_) => write!(f, "\"{}\"", literal::escape(bytes)),
            },
        }
    }
}
