//! The choices in the mapping from fields to columns.

use wiretree::wire::{self, Value};

use crate::{Error, Features};

/// Which columns a message type gets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The paths of the columns to build, such as `geo.country`, or the names of features. None means all.
    pub columns: Vec<String>,
    /// What becomes of fields that the schema lacks.
    pub unknown_fields: Unknown,
    /// The form of timestamps and durations.
    pub time: Time,
    /// The form of enums.
    pub enums: Enums,
    /// The form of strings that the schema does not require to be UTF-8, as in proto2.
    pub strings: Strings,
    /// How often a type is unrolled inside itself. Below that, a column holds the encoded message.
    pub recursion: usize,
    /// The types that the reader of the columns takes.
    pub profile: Profile,
    /// Gives each of these features of TensorFlow's Examples a column. Without it they are messages like any other.
    pub features: Option<Features>,
}

/// What becomes of fields that the schema lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unknown {
    /// A message that has some is an error.
    #[default]
    Refuse,
    /// Each struct gets a binary column for them.
    Keep,
    /// They are lost.
    Drop,
}

/// The form of timestamps and durations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Time {
    /// Arrow's own types in nanoseconds, which reach 292 years from 1970.
    #[default]
    Nanos,
    /// Arrow's own types in microseconds.
    Micros,
    /// A struct of `seconds` and `nanos`, which holds every value.
    Struct,
}

/// The form of enums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Enums {
    /// Strings. A number without a name is its digits.
    #[default]
    Names,
    /// 32-bit integers.
    Numbers,
}

/// The form of strings that the schema does not require to be UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strings {
    /// Strings, so that one that is not UTF-8 is an error.
    #[default]
    Utf8,
    /// Bytes.
    Binary,
}

/// The types that the reader of the columns takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// All of Arrow's.
    #[default]
    Arrow,
    /// No unsigned numbers and no nanoseconds: `uint32` is `Int64`, `uint64` is `Decimal128(20, 0)`, and
    /// [`Time::Nanos`] means [`Time::Micros`].
    Spark,
}

impl Options {
    /// The options in a form that can be stored, or sent to other processes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { columns, unknown_fields, time, enums, strings, recursion, profile, features } = self;
        let features = features.as_ref().map(Features::to_bytes);
        let choices = [*unknown_fields as u64, *time as u64, *enums as u64, *strings as u64, *profile as u64];
        let fields = (columns.iter().map(|path| (1, Value::LengthDelimited(path.as_bytes()))))
            .chain((2..).zip(choices.map(Value::Varint)))
            .chain([(7, Value::Varint(*recursion as u64))])
            .chain(features.as_deref().map(|features| (8, Value::LengthDelimited(features))));
        let mut bytes = Vec::new();
        fields.for_each(|(number, value)| wire::write_field(&mut bytes, number, value));
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes).ok_or_else(|| Error::invalid("the stored options are damaged, or of a later version"))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        fn nth<T>(index: u64, choices: impl IntoIterator<Item = T>) -> Option<T> {
            choices.into_iter().nth(index.try_into().ok()?)
        }
        let mut options = Self::default();
        for field in wire::Reader::new(bytes) {
            match field.map(|field| (field.number, field.value)).ok()? {
                (1, Value::LengthDelimited(path)) => options.columns.push(str::from_utf8(path).ok()?.into()),
                (2, Value::Varint(n)) => {
                    options.unknown_fields = nth(n, [Unknown::Refuse, Unknown::Keep, Unknown::Drop])?;
                }
                (3, Value::Varint(n)) => options.time = nth(n, [Time::Nanos, Time::Micros, Time::Struct])?,
                (4, Value::Varint(n)) => options.enums = nth(n, [Enums::Names, Enums::Numbers])?,
                (5, Value::Varint(n)) => options.strings = nth(n, [Strings::Utf8, Strings::Binary])?,
                (6, Value::Varint(n)) => options.profile = nth(n, [Profile::Arrow, Profile::Spark])?,
                (7, Value::Varint(levels)) => options.recursion = levels.try_into().ok()?,
                (8, Value::LengthDelimited(features)) => options.features = Some(Features::from_bytes(features).ok()?),
                _ => return None,
            }
        }
        Some(options)
    }
}
