//! Choosing a column for each field.

use arrow_schema::{DataType, TimeUnit};
use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::{
    Enums, Error, Options, Profile, Strings, Time, Unknown,
    columns::{Column, MessageColumns, Values},
    names,
    time::Clock,
    well_known::WellKnown,
};

/// A level takes up to three of Arrow's, whose readers stop at 64.
const MAX_LEVELS: usize = 16;

/// Types that use one another many times would otherwise get exponentially many columns.
const MAX_COLUMNS: usize = 4096;

/// The steps that remain of each chosen path. None means the whole message.
type Paths<'a> = [&'a [&'a str]];

/// The columns of a type, with as many levels of structs as the limits allow.
pub(crate) fn columns(ty: &MessageDescriptor, options: &Options) -> Result<MessageColumns, Error> {
    let paths: Vec<_> = options.columns.iter().map(|path| names::steps(path)).collect();
    let paths: Vec<_> = paths.iter().map(Vec::as_slice).collect();
    if paths.iter().any(|steps| steps.len() > MAX_LEVELS) {
        return Err(Error::schema(format!("the path of a column may have {MAX_LEVELS} steps at most")));
    }
    let plan = |levels| {
        let mut planner = Planner { options, ancestors: Vec::new(), columns: 0, could_go_deeper: false };
        planner.message(ty, &paths, levels).map(|columns| (columns, planner))
    };
    let (mut best, mut planner) = plan(0)?;
    for levels in 1..MAX_LEVELS {
        if !planner.could_go_deeper {
            break;
        }
        match plan(levels)? {
            deeper if deeper.1.columns <= MAX_COLUMNS => (best, planner) = deeper,
            _ => break,
        }
    }
    Ok(best)
}

struct Planner<'a> {
    options: &'a Options,
    /// The types of the structs around the current field.
    ancestors: Vec<MessageDescriptor>,
    columns: usize,
    /// Whether one more level would turn an encoded message into a struct.
    could_go_deeper: bool,
}

impl Planner<'_> {
    /// `levels` is how many levels of structs may follow below the ends of the paths.
    fn message(&mut self, ty: &MessageDescriptor, paths: &Paths<'_>, levels: usize) -> Result<MessageColumns, Error> {
        self.ancestors.push(ty.clone());
        let mut columns = Vec::new();
        for (field, paths) in chosen_fields(ty, paths)? {
            let values = self.field(&field, &paths, levels).map_err(|error| error.within(&field))?;
            columns.push((Column::of_field(&field, values), field));
        }
        self.ancestors.pop();
        self.columns += columns.len();
        // Who chooses some of a message's fields has left out the unknown ones too.
        let unknown = if paths.is_empty() { self.options.unknown_fields } else { Unknown::Drop };
        Ok(MessageColumns::new(ty, columns, unknown))
    }

    fn field(&mut self, field: &FieldDescriptor, paths: &Paths<'_>, levels: usize) -> Result<Values, Error> {
        Ok(match field.map_field_refs() {
            Some([key, value]) => Values::map(self.scalar(key), self.element(value, paths, levels)?),
            None if field.is_list() => Values::list(self.element(field, paths, levels)?),
            None => self.element(field, paths, levels)?,
        })
    }

    fn element(&mut self, field: &FieldDescriptor, paths: &Paths<'_>, levels: usize) -> Result<Values, Error> {
        match (field.message_type(), paths) {
            (Some(ty), []) => self.whole_message(&ty, levels),
            (Some(ty), _) => self.message(&ty, paths, levels).map(Values::message),
            (None, []) => Ok(self.scalar(field)),
            (None, [path, ..]) => Err(Error::schema(format!("{} has no field {:?}", field.kind(), path[0]))),
        }
    }

    fn whole_message(&mut self, ty: &MessageDescriptor, levels: usize) -> Result<Values, Error> {
        let Options { unknown_fields: unknown, time, profile, recursion, .. } = *self.options;
        match WellKnown::of(ty) {
            Some(WellKnown::Json) => return Ok(Values::binary()),
            Some(WellKnown::Time(kind)) if time != Time::Struct => {
                let is_fine = time == Time::Nanos && profile != Profile::Spark;
                let unit = if is_fine { TimeUnit::Nanosecond } else { TimeUnit::Microsecond };
                return Ok(Values::time(ty, Clock { kind, unit }, unknown));
            }
            Some(WellKnown::Wrapper(value)) if unknown != Unknown::Keep => {
                return Ok(Values::wrapper(&value, self.scalar(&value), unknown));
            }
            None if ty.field_refs().is_empty() && unknown != Unknown::Keep => return Ok(Values::marker(unknown)),
            _ => {}
        }
        let repeats = self.ancestors.iter().filter(|ancestor| *ancestor == ty).count();
        if repeats > recursion || self.ancestors.len() >= MAX_LEVELS {
            return Ok(Values::binary());
        }
        // Past the limit on columns the plan is given up, so it only has to end quickly.
        if levels == 0 || self.columns > MAX_COLUMNS {
            self.could_go_deeper = true;
            return Ok(Values::binary());
        }
        self.message(ty, &[], levels - 1).map(Values::message)
    }

    fn scalar(&self, field: &FieldDescriptor) -> Values {
        let is_for_spark = self.options.profile == Profile::Spark;
        Values::scalar(match field.kind() {
            Kind::Enum if self.options.enums == Enums::Names => return Values::names(field),
            Kind::Bool => DataType::Boolean,
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 | Kind::Enum => DataType::Int32,
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => DataType::Int64,
            Kind::Uint32 | Kind::Fixed32 if is_for_spark => DataType::Int64,
            Kind::Uint32 | Kind::Fixed32 => DataType::UInt32,
            Kind::Uint64 | Kind::Fixed64 if is_for_spark => DataType::Decimal128(20, 0),
            Kind::Uint64 | Kind::Fixed64 => DataType::UInt64,
            Kind::Float => DataType::Float32,
            Kind::Double => DataType::Float64,
            Kind::String if field.verifies_utf8() || self.options.strings == Strings::Utf8 => DataType::Utf8,
            _ => DataType::Binary,
        })
    }
}

/// A field, and what remains of the paths that go on into it.
type Choice<'a> = (FieldDescriptor, Vec<&'a [&'a str]>);

/// The fields that the paths start with, in their order; or all, as declared and then the extensions.
fn chosen_fields<'a>(ty: &MessageDescriptor, paths: &Paths<'a>) -> Result<Vec<Choice<'a>>, Error> {
    if paths.is_empty() {
        let extensions = ty.field_refs().iter().filter(|field| field.is_extension()).cloned();
        return Ok(ty.fields().chain(extensions).map(|field| (field, Vec::new())).collect());
    }
    let mut chosen: Vec<Choice<'a>> = Vec::new();
    for (name, rest) in paths.iter().filter_map(|path| path.split_first()) {
        let missing = || Error::schema(format!("{} has no field {name:?}", ty.full_name()));
        let field = names::field(ty, name).ok_or_else(missing)?;
        match chosen.iter_mut().find(|choice| choice.0 == field) {
            Some((_, paths)) => paths.push(rest),
            None => chosen.push((field, vec![rest])),
        }
    }
    // A path that ends at a field takes all of it.
    chosen
        .iter_mut()
        .filter(|(_, paths)| paths.iter().any(|rest| rest.is_empty()))
        .for_each(|(_, paths)| paths.clear());
    Ok(chosen)
}
