//! Filling the columns of features.

use std::{collections::BTreeMap, sync::Arc};

use arrow_array::{ArrayRef, StructArray};
use arrow_schema::{DataType, Field, Fields};
use wiretree::{
    PathStep,
    reflect::{DynamicMessage, MessageDescriptor, Value},
    wire::{self, Value::LengthDelimited},
};

use super::{
    ExampleType, FeatureKind, Features, REST, SEQUENCE, content, entries, is_reserved, only_value, parts,
    scan::{Kinds, not_an_example},
    steps,
};
use crate::{
    Error, Options, Remedy, Unknown,
    columns::{Column, Columns, Size, Values, refuse_unknown},
};

/// Every row takes room in every column, so names that are really data would take memory by the square.
const MAX_FEATURES: usize = 20_000;

#[derive(Clone)]
pub(crate) struct ExampleColumns {
    context: Group,
    sequence: Group,
    /// One column or none.
    rest: Columns,
    /// Whether only some features were asked for, so that all else is left out.
    is_partial: bool,
    unknown: Unknown,
}

/// The columns for `Features`, or those for `FeatureLists`.
#[derive(Clone)]
struct Group {
    columns: Columns,
    /// By ascending name.
    targets: Arc<[Target]>,
}

struct Target {
    name: Box<str>,
    column: usize,
    kind: FeatureKind,
}

impl ExampleColumns {
    pub fn new(ty: &MessageDescriptor, features: &Features, options: &Options) -> Result<Self, Error> {
        ExampleType::of(ty).ok_or_else(|| not_an_example(ty))?;
        let is_partial = !options.columns.is_empty();
        let (context, sequence) = match is_partial {
            true => chosen(features, &options.columns)?,
            false => (
                all(&features.context).filter(|(name, _)| !is_reserved(name)).collect(),
                all(&features.sequence).collect(),
            ),
        };
        let count = context.len() + sequence.len();
        if count > MAX_FEATURES {
            let error = Error::schema(format!("there are {count} features, and at most {MAX_FEATURES} can be columns"));
            return Err(error.with_remedy(Remedy::NestExamples));
        }
        let context = Group::new(context, Values::list)?;
        let sequence = Group::new(sequence, |values| Values::list_with_nulls(Values::list(values)));
        let has_rest = !is_partial && (features.has_rest || options.unknown_fields == Unknown::Keep || count == 0);
        Ok(Self {
            context,
            sequence: sequence.map_err(|error| error.in_column(SEQUENCE))?,
            rest: Columns(has_rest.then(|| Column::nullable(REST, Values::binary())).into_iter().collect()),
            is_partial,
            unknown: options.unknown_fields,
        })
    }

    pub fn fields(&self) -> Fields {
        let lists = self.sequence.columns.fields();
        let sequence = (!lists.is_empty()).then(|| Arc::new(Field::new_struct(SEQUENCE, lists, false)));
        self.context.columns.fields().iter().chain(&sequence).chain(&self.rest.fields()).cloned().collect()
    }

    pub fn width(&self) -> usize {
        self.context.columns.width() + self.sequence.columns.width() + self.rest.width()
    }

    pub fn all_columns(&mut self) -> [&mut Columns; 3] {
        [&mut self.context.columns, &mut self.sequence.columns, &mut self.rest]
    }

    pub fn finish(&mut self, rows: usize) -> Vec<ArrayRef> {
        let (mut columns, lists) = (self.context.columns.finish(rows), &mut self.sequence.columns);
        if !lists.0.is_empty() {
            columns.push(Arc::new(StructArray::new(lists.fields(), lists.finish(rows), None)));
        }
        columns.extend(self.rest.finish(rows));
        columns
    }

    pub fn set(&mut self, row: usize, example: &DynamicMessage, size: &mut Size) -> Result<(), Error> {
        let ([context, sequence], mut rest) = (parts(example), Vec::new());
        if let Some(context) = context {
            let mut others = Vec::new();
            let count = self.set_context(row, context, &mut others, size)?;
            self.add_part(&mut rest, 1, context, count, others)?;
        }
        if let Some(sequence) = sequence {
            let count = self.set_sequence(row, sequence, size).map_err(|error| error.in_column(SEQUENCE))?;
            self.add_part(&mut rest, 2, sequence, count, Vec::new())?;
        }
        self.add_unknown(&mut rest, example)?;
        match self.rest.0.first_mut() {
            _ if rest.is_empty() || self.is_partial => Ok(()),
            Some(column) => column.set(row, Value::Bytes(&rest), size),
            None => Err(unscanned("the scan met no record with an empty set of features, or a feature without a kind")),
        }
    }

    /// Gives the number of features that went into columns. The entries of the rest are added to `others`.
    fn set_context(
        &mut self,
        row: usize,
        context: &DynamicMessage,
        others: &mut Vec<u8>,
        size: &mut Size,
    ) -> Result<usize, Error> {
        let (mut count, mut next) = (0, 0);
        for (name, feature) in entries(context) {
            let outcome = match self.context.find(name, &mut next) {
                Some((column, kind)) => set_feature(column, kind, row, feature, self.unknown, size),
                None if self.is_partial => continue,
                None if is_reserved(name) => Ok(false),
                None => Err(unscanned("the feature has no column")),
            };
            if outcome.map_err(|error| error.in_column(name))? {
                count += 1;
            } else {
                let (mut entry, feature) = (Vec::new(), if is_reserved(name) { feature.to_vec() } else { Vec::new() });
                wire::write_field(&mut entry, 1, LengthDelimited(name.as_bytes()));
                wire::write_field(&mut entry, 2, LengthDelimited(&feature));
                wire::write_field(others, 1, LengthDelimited(&entry));
            }
        }
        Ok(count)
    }

    /// Gives the number of lists.
    fn set_sequence(&mut self, row: usize, sequence: &DynamicMessage, size: &mut Size) -> Result<usize, Error> {
        let (mut count, mut next) = (0, 0);
        for (name, list) in entries(sequence) {
            let outcome = match self.sequence.find(name, &mut next) {
                Some((column, kind)) => set_feature_list(column, kind, row, list, self.unknown, size),
                None if self.is_partial => continue,
                None => Err(unscanned("the feature has no column")),
            };
            outcome.map_err(|error| error.in_column(name))?;
            count += 1;
        }
        Ok(count)
    }

    /// Adds `Features` or `FeatureLists` to the rest, if it has more than the columns, or these do not show that it is set.
    fn add_part(
        &self,
        rest: &mut Vec<u8>,
        number: u32,
        part: &DynamicMessage,
        in_columns: usize,
        mut others: Vec<u8>,
    ) -> Result<(), Error> {
        self.add_unknown(&mut others, part)?;
        if in_columns == 0 || !others.is_empty() {
            wire::write_field(rest, number, LengthDelimited(&others));
        }
        Ok(())
    }

    fn add_unknown(&self, rest: &mut Vec<u8>, message: &DynamicMessage) -> Result<(), Error> {
        match self.unknown {
            _ if self.is_partial || !message.has_unknown_fields() => {}
            Unknown::Keep => rest.extend(message.unknown_fields().as_bytes()),
            unknown => refuse_unknown(message, unknown, Remedy::KeepUnknownFields)?,
        }
        Ok(())
    }
}

/// Tells whether the feature has a kind. If not, its row stays null.
#[inline(always)]
fn set_feature(
    column: &mut Column,
    kind: FeatureKind,
    row: usize,
    feature: &DynamicMessage,
    unknown: Unknown,
    size: &mut Size,
) -> Result<bool, Error> {
    refuse_unknown(feature, unknown, Remedy::NestExamples)?;
    let Some((found, list)) = content(feature) else { return Ok(false) };
    refuse_unknown(list, unknown, Remedy::NestExamples)?;
    if found != kind {
        return Err(unscanned(&format!("the feature is {found} here, but its column is {kind}")));
    }
    column.open_list(row).set_scalars(row, only_value(list).and_then(Value::as_list).unwrap_or_default(), size)?;
    Ok(true)
}

fn set_feature_list(
    column: &mut Column,
    kind: FeatureKind,
    row: usize,
    list: &DynamicMessage,
    unknown: Unknown,
    size: &mut Size,
) -> Result<(), Error> {
    refuse_unknown(list, unknown, Remedy::NestExamples)?;
    let (lists, steps) = (column.open_list(row), steps(list));
    let first = lists.reserve(row, steps.len(), size)?;
    for (index, step) in steps.iter().enumerate() {
        set_feature(lists.elements(), kind, first + index, step, unknown, size)
            .map_err(|error| error.within(PathStep::Index(index)))?;
    }
    Ok(())
}

#[cold]
fn unscanned(cause: &str) -> Error {
    Error::value(cause).with_remedy(Remedy::ScanFeatures)
}

type Chosen<'a> = Vec<(&'a str, Kinds)>;

fn all(features: &BTreeMap<String, Kinds>) -> impl Iterator<Item = (&str, Kinds)> {
    features.iter().map(|(name, kinds)| (name.as_str(), *kinds))
}

/// The features and the feature lists that have these names. A list may also be named by its path.
fn chosen<'a>(features: &'a Features, names: &'a [String]) -> Result<(Chosen<'a>, Chosen<'a>), Error> {
    let (mut context, mut sequence) = (Vec::new(), Vec::new());
    for name in names {
        let list_name = name.strip_prefix(SEQUENCE).and_then(|path| path.strip_prefix('.')).unwrap_or(name);
        let before = context.len() + sequence.len();
        context.extend(features.context.get(name).filter(|_| !is_reserved(name)).map(|kinds| (name.as_str(), *kinds)));
        sequence.extend(features.sequence.get(list_name).map(|kinds| (list_name, *kinds)));
        sequence.extend((name == SEQUENCE).then(|| all(&features.sequence)).into_iter().flatten());
        if context.len() + sequence.len() == before {
            return Err(Error::schema(format!("no record has the feature {name:?}")));
        }
    }
    Ok((context, sequence))
}

impl Group {
    /// `nest` puts a feature's values into their lists. A name that comes twice gets one column.
    fn new(features: Chosen<'_>, nest: fn(Values) -> Values) -> Result<Self, Error> {
        let (mut columns, mut targets) = (Vec::new(), BTreeMap::new());
        for (name, kinds) in features {
            let mut kinds = kinds.iter();
            let kind = kinds.next().unwrap_or(FeatureKind::Bytes);
            if let Some(other) = kinds.next() {
                let error = Error::schema(format!("the feature is {kind} in some places and {other} in others"));
                return Err(error.in_column(name).with_remedy(Remedy::NestExamples));
            }
            let ty = match kind {
                FeatureKind::Bytes => DataType::Binary,
                FeatureKind::Float => DataType::Float32,
                FeatureKind::Int64 => DataType::Int64,
            };
            targets.entry(name).or_insert_with(|| {
                columns.push(Column::nullable(name, nest(Values::scalar(ty))));
                Target { name: name.into(), column: columns.len() - 1, kind }
            });
        }
        Ok(Self { columns: Columns(columns), targets: targets.into_values().collect() })
    }

    /// Names are asked for in ascending order, and mostly it is the `next` one.
    #[inline(always)]
    fn find(&mut self, name: &str, next: &mut usize) -> Option<(&mut Column, FeatureKind)> {
        let at = match self.targets.get(*next) {
            Some(target) if *target.name == *name => *next,
            _ => self.targets.binary_search_by(|target| (*target.name).cmp(name)).ok()?,
        };
        *next = at + 1;
        let Target { column, kind, .. } = self.targets[at];
        Some((&mut self.columns.0[column], kind))
    }
}
