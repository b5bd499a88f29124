//! Columns of features, as TensorFlow's Examples.

use arrow_array::{Array, ArrayRef, cast::AsArray};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Fields};
use wiretree::{reflect::MessageDescriptor, wire::Value};

use super::{
    EncodeOptions,
    element::Encoded,
    mismatch,
    output::{DELIMITED, Output, tag},
    repeated::{ListRows, for_each},
};
use crate::{
    Error,
    arrays::{self, Nulls, Ranges},
    examples::{ExampleType, FeatureKind, REST, SEQUENCE},
};

/// The first and second field of any of the messages that an Example is made of.
const FIRST: u64 = tag(1, DELIMITED);
const SECOND: u64 = tag(2, DELIMITED);

#[derive(Default)]
pub(super) struct FeatureRows<'a> {
    context: Vec<(&'a str, Feature<'a>)>,
    sequence: Vec<(&'a str, FeatureList<'a>)>,
    rest: Option<Encoded<'a>>,
}

impl<'a> FeatureRows<'a> {
    /// `None` if the type is no Example, or the columns are its own fields.
    pub fn bind(
        ty: &MessageDescriptor,
        fields: &'a Fields,
        columns: &'a [ArrayRef],
        options: &EncodeOptions,
    ) -> Result<Option<Self>, Error> {
        let is_field = |name, form: &_| matches!(form, DataType::Struct(_)) && ty.field_by_name(name).is_some();
        let is_nested = || fields.iter().any(|field| is_field(field.name(), field.data_type()));
        let Some(example) = ExampleType::of(ty).filter(|_| !is_nested()) else { return Ok(None) };
        let mut rows = Self::default();
        for (name, column) in named(fields, columns)? {
            let at_column = |error: Error| error.in_column(name);
            match column.as_struct_opt() {
                Some(lists) if name == SEQUENCE && example.has_sequence => {
                    for (name, column) in named(lists.fields(), lists.columns()).map_err(at_column)? {
                        let list = FeatureList::bind(&example, lists, column, options);
                        rows.sequence.push((name, list.map_err(|error| at_column(error.in_column(name)))?));
                    }
                }
                _ if name == REST => rows.rest = Some(Encoded::bind_rest(ty, column, options).map_err(at_column)?),
                _ => rows.context.push((name, Feature::bind(&example, column, options).map_err(at_column)?)),
            }
        }
        Ok(Some(rows))
    }

    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        // A reader merges the rest with what follows, so a value that was filled into a column takes its place.
        if let Some(rest) = &self.rest {
            rest.write(row, out).map_err(|error| error.in_column(REST))?;
        }
        let context = self.context.iter().filter(|(_, feature)| !feature.nulls.contains(row));
        write_map(FIRST, context, out, |feature, out| feature.write(row, out))?;
        let sequence = self.sequence.iter().filter(|(_, list)| !list.nulls.contains(row));
        write_map(SECOND, sequence, out, |list, out| list.write(row, out)).map_err(|error| error.in_column(SEQUENCE))
    }
}

/// The columns by ascending name, which is the order of a map's keys.
fn named<'a>(fields: &'a Fields, columns: &'a [ArrayRef]) -> Result<Vec<(&'a str, &'a ArrayRef)>, Error> {
    let mut named: Vec<_> = fields.iter().map(|field| field.name().as_str()).zip(columns).collect();
    named.sort_by_key(|(name, _)| *name);
    match named.array_windows().find(|[a, b]| a.0 == b.0) {
        Some([(name, _), _]) => Err(Error::schema("two columns stand for this feature").in_column(name)),
        None => Ok(named),
    }
}

/// Writes `Features` or `FeatureLists`, unless it has no entries.
fn write_map<'a, T: 'a>(
    tag: u64,
    entries: impl Iterator<Item = &'a (&'a str, T)>,
    out: &mut Output,
    write: impl Fn(&T, &mut Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut entries = entries.peekable();
    if entries.peek().is_none() {
        return Ok(());
    }
    out.delimited(tag, |out| {
        entries.try_for_each(|(name, value)| {
            out.delimited(FIRST, |out| {
                out.varint(FIRST);
                out.value(Value::LengthDelimited(name.as_bytes()));
                out.delimited(SECOND, |out| write(value, out)).map_err(|error| error.in_column(name))
            })
        })
    })
}

struct Feature<'a> {
    nulls: Nulls,
    /// Of the member of `Feature`'s oneof.
    tag: u64,
    values: ListRows<'a>,
}

impl<'a> Feature<'a> {
    /// A column that is no list gives each row one value.
    fn bind(example: &ExampleType, column: &'a dyn Array, options: &EncodeOptions) -> Result<Self, Error> {
        let (ranges, values) = Ranges::of(column).unwrap_or((Ranges::Fixed(1), column));
        let kind = match arrays::value_type(values.data_type()) {
            ty if ty.is_floating() => FeatureKind::Float,
            _ if arrays::numbers(values).is_some() => FeatureKind::Int64,
            _ if arrays::Blobs::of(values).is_some() => FeatureKind::Bytes,
            _ => return Err(mismatch(values, "a feature, which has integers, floats or bytes")),
        };
        let values = ListRows::new(example.values_field(kind), ranges, values, options)?;
        Ok(Self { nulls: Nulls::of(column), tag: tag(kind as u32, DELIMITED), values })
    }

    fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        out.delimited(self.tag, |out| self.values.write(row, out))
    }
}

struct FeatureList<'a> {
    nulls: Nulls,
    ranges: Ranges<'a>,
    steps: Feature<'a>,
}

impl<'a> FeatureList<'a> {
    fn bind(
        example: &ExampleType,
        parent: &dyn Array,
        column: &'a dyn Array,
        options: &EncodeOptions,
    ) -> Result<Self, Error> {
        let (ranges, steps) = Ranges::of(column).ok_or_else(|| mismatch(column, "a list of features"))?;
        let nulls = Nulls::new(NullBuffer::union(parent.nulls(), column.nulls()));
        Ok(Self { nulls, ranges, steps: Feature::bind(example, steps, options)? })
    }

    /// A null step is a feature without a kind.
    fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        for_each(self.ranges.get(row), |step| {
            out.delimited(
                FIRST,
                |out| if self.steps.nulls.contains(step) { Ok(()) } else { self.steps.write(step, out) },
            )
        })
    }
}
