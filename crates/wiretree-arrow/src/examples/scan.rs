//! Finding out which features there are, before any column is built.

use std::collections::BTreeMap;

use wiretree::{
    Reflect,
    reflect::{DynamicMessage, MessageDescriptor},
    wire::{self, Value},
};

use super::{ExampleType, FeatureKind, content, entries, is_reserved, parts, steps};
use crate::Error;

/// The names and kinds of the features in a dataset of `tensorflow.Example` or `SequenceExample`.
///
/// All batches of a table have the same columns, so every record is [added](Self::add) here before the first is
/// converted. Threads or machines can each scan a part, and [merge](Self::merge) what they found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub(super) context: BTreeMap<String, Kinds>,
    pub(super) sequence: BTreeMap<String, Kinds>,
    /// Whether some record has what the columns of features cannot tell.
    pub(super) has_rest: bool,
}

/// The kinds that a feature was seen with, as one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Kinds(u64);

impl Kinds {
    fn of(feature: &DynamicMessage) -> Self {
        Self(content(feature).map_or(0, |(kind, _)| 1 << kind as u8))
    }

    pub fn iter(self) -> impl Iterator<Item = FeatureKind> {
        FeatureKind::ALL.into_iter().filter(move |kind| self.0 & 1 << *kind as u8 != 0)
    }
}

impl Features {
    /// Whether the type is `tensorflow.Example` or `SequenceExample`, with the fields that TensorFlow gives it.
    pub fn applies_to(ty: &MessageDescriptor) -> bool {
        ExampleType::of(ty).is_some()
    }

    /// Notes the features of one record.
    ///
    /// # Errors
    ///
    /// If it is of another type.
    pub fn add(&mut self, example: &impl Reflect) -> Result<(), Error> {
        self.add_dynamic(example.as_dynamic())
    }

    fn add_dynamic(&mut self, example: &DynamicMessage) -> Result<(), Error> {
        let ty = example.descriptor_ref();
        if !matches!(ty.full_name(), "tensorflow.Example" | "tensorflow.SequenceExample") {
            return Err(not_an_example(ty));
        }
        let [context, sequence] = parts(example);
        if let Some(context) = context {
            let mut is_plain = true;
            let seen = entries(context).map(|(name, feature)| (name, Kinds::of(feature)));
            let seen = seen.inspect(|(name, kinds)| is_plain &= kinds.0 != 0 && !is_reserved(name));
            let count = note(&mut self.context, seen);
            self.has_rest |= count == 0 || !is_plain;
        }
        if let Some(sequence) = sequence {
            let kinds = |list| Kinds(steps(list).iter().fold(0, |kinds, step| kinds | Kinds::of(step).0));
            self.has_rest |= note(&mut self.sequence, entries(sequence).map(|(name, list)| (name, kinds(list)))) == 0;
        }
        Ok(())
    }

    /// Adds what another scan found. The order of merging makes no difference.
    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs) in [(&mut self.context, &other.context), (&mut self.sequence, &other.sequence)] {
            note(ours, theirs.iter().map(|(name, kinds)| (name.as_str(), *kinds)));
        }
        self.has_rest |= other.has_rest;
    }

    /// The features in a form that can be stored, or sent to other processes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for (number, features) in [(1, &self.context), (2, &self.sequence)] {
            for (name, kinds) in features {
                let entry = [&[kinds.0 as u8], name.as_bytes()].concat();
                wire::write_field(&mut bytes, number, Value::LengthDelimited(&entry));
            }
        }
        wire::write_field(&mut bytes, 3, Value::Varint(self.has_rest.into()));
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the bytes are anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes).ok_or_else(|| Error::invalid("the stored features are damaged, or of a later version"))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let mut features = Self::default();
        for field in wire::Reader::new(bytes) {
            match field.map(|field| (field.number, field.value)).ok()? {
                (number @ (1 | 2), Value::LengthDelimited([kinds, name @ ..])) => {
                    let part = if number == 1 { &mut features.context } else { &mut features.sequence };
                    part.insert(str::from_utf8(name).ok()?.into(), Kinds((*kinds).into()));
                }
                (3, Value::Varint(has_rest)) => features.has_rest = has_rest != 0,
                _ => return None,
            }
        }
        Some(features)
    }
}

/// Adds features that come by ascending name, and counts them.
fn note<'a>(known: &mut BTreeMap<String, Kinds>, mut seen: impl Iterator<Item = (&'a str, Kinds)>) -> usize {
    // Most records have the same features, so the two lists are walked in step for as long as they agree.
    let (mut count, mut expected) = (0, known.iter_mut());
    let surprise = seen.by_ref().find(|(name, kinds)| {
        let same = expected.next().filter(|(expected, _)| expected == name);
        count += usize::from(same.is_some());
        same.map(|(_, known)| known.0 |= kinds.0).is_none()
    });
    for (name, kinds) in surprise.into_iter().chain(seen) {
        count += 1;
        match known.get_mut(name) {
            Some(known) => known.0 |= kinds.0,
            None => _ = known.insert(name.to_owned(), kinds),
        }
    }
    count
}

pub(super) fn not_an_example(ty: &MessageDescriptor) -> Error {
    Error::schema(format!("{} is not TensorFlow's Example or SequenceExample, so it has no features", ty.full_name()))
}
