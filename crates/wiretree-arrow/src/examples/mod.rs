//! TensorFlow's `Example` and `SequenceExample`, with a column for each feature.
//!
//! The types are known by their names and shapes, so any copy of their schema will do.

mod columns;
mod scan;

use std::fmt;

use wiretree::reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value, ValueSlice};

pub(crate) use self::columns::ExampleColumns;
pub use self::scan::Features;

/// The struct with a column for each feature list, named as in TFX.
pub(crate) const SEQUENCE: &str = "##SEQUENCE##";

/// The column with an encoded Example of all that the other columns cannot tell.
pub(crate) const REST: &str = "##REST##";

/// Each has the number of its member of `Feature`'s oneof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FeatureKind {
    Bytes = 1,
    Float = 2,
    Int64 = 3,
}

impl FeatureKind {
    const ALL: [Self; 3] = [Self::Bytes, Self::Float, Self::Int64];
}

impl fmt::Display for FeatureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bytes => "bytes",
            Self::Float => "float",
            Self::Int64 => "int64",
        })
    }
}

/// A type that has proved to be one of the two.
pub(crate) struct ExampleType {
    pub has_sequence: bool,
    /// The field `value` of each kind of list.
    values: [FieldDescriptor; 3],
}

impl ExampleType {
    pub fn of(ty: &MessageDescriptor) -> Option<Self> {
        let (context, sequence) = match ty.full_name() {
            "tensorflow.Example" => (&fields::<1>(ty)?[0], None),
            "tensorflow.SequenceExample" => fields(ty).map(|[context, sequence]| (context, Some(sequence)))?,
            _ => return None,
        };
        let feature = map_values(context)?;
        if let Some(sequence) = sequence {
            let list = map_values(sequence)?;
            let [steps] = fields(&list)?;
            steps.message_type().filter(|step| steps.is_list() && *step == feature)?;
        }
        let values = |member: &FieldDescriptor, kind| {
            let list = member.message_type()?;
            let [values] = fields(&list)?;
            (values.is_list() && values.kind() == kind).then(|| values.clone())
        };
        let [bytes, floats, integers] = fields(&feature)?;
        bytes.containing_oneof().filter(|oneof| oneof.fields().len() == 3)?;
        let values = [values(bytes, Kind::Bytes)?, values(floats, Kind::Float)?, values(integers, Kind::Int64)?];
        Some(Self { has_sequence: sequence.is_some(), values })
    }

    pub fn values_field(&self, kind: FeatureKind) -> &FieldDescriptor {
        &self.values[kind as usize - 1]
    }
}

/// The fields of a type that has just those numbered from 1 to `N`.
fn fields<const N: usize>(ty: &MessageDescriptor) -> Option<&[FieldDescriptor; N]> {
    let is_plain = |(field, number): (&FieldDescriptor, u32)| field.number() == number && !field.is_group();
    ty.field_refs().try_into().ok().filter(|_| ty.field_refs().iter().zip(1..).all(is_plain))
}

/// The type of the values, if the field is a message with nothing but a map from strings to messages.
fn map_values(field: &FieldDescriptor) -> Option<MessageDescriptor> {
    let ty = field.message_type().filter(|_| !field.is_repeated() && field.containing_oneof().is_none())?;
    let [key, value] = fields::<1>(&ty)?[0].map_field_refs()?;
    value.message_type().filter(|_| key.verifies_utf8())
}

/// The `Features` and the `FeatureLists` of an Example, if they are set.
fn parts(example: &DynamicMessage) -> [Option<&DynamicMessage>; 2] {
    example.field_refs().fold([None; 2], |[context, sequence], (field, value)| match field.number() {
        1 => [value.as_message(), sequence],
        _ => [context, value.as_message()],
    })
}

/// The value of a message that has one field at most.
#[inline(always)]
fn only_value(message: &DynamicMessage) -> Option<Value<'_>> {
    message.field_refs().fold(None, |_, (_, value)| Some(value))
}

/// The entries of `Features` or `FeatureLists`, by ascending name.
#[inline(always)]
fn entries(part: &DynamicMessage) -> impl Iterator<Item = (&str, &DynamicMessage)> {
    let map = only_value(part).and_then(Value::as_map).unwrap_or_default();
    map.iter().filter_map(|(name, value)| name.as_str().zip(value.as_message()))
}

/// The features of a `FeatureList`.
fn steps(list: &DynamicMessage) -> &[DynamicMessage] {
    match only_value(list).and_then(|steps| steps.as_list()?.as_slice()) {
        Some(ValueSlice::Message(steps)) => steps,
        _ => &[],
    }
}

/// The kind of a `Feature` and the message with its values, if it has a kind.
#[inline(always)]
fn content(feature: &DynamicMessage) -> Option<(FeatureKind, &DynamicMessage)> {
    feature.field_refs().fold(None, |_, (field, value)| {
        FeatureKind::ALL.get(field.number() as usize - 1).copied().zip(value.as_message())
    })
}

/// Whether a feature cannot have a column, because one of ours has its name.
fn is_reserved(name: &str) -> bool {
    name == SEQUENCE || name == REST
}
