//! The columns of a batch or struct, as the fields of a message.

use std::collections::BTreeMap;

use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Fields};
use wiretree::reflect::{FieldDescriptor, MessageDescriptor};

use super::{
    EncodeOptions,
    element::{Element, Encoded},
    output::Output,
    repeated::{ListRows, MapRows},
};
use crate::{Error, Remedy, arrays::Nulls, names};

pub(super) struct MessageRows<'a> {
    /// By ascending number.
    members: Vec<Member<'a>>,
    /// For each oneof that has several columns, their places in `members`.
    oneofs: Vec<Vec<usize>>,
    /// The required fields that some row may lack, each with its place if it has a column.
    required: Vec<(FieldDescriptor, Option<usize>)>,
    /// With the name of the column.
    unknown: Option<(&'a str, Encoded<'a>)>,
}

struct Member<'a> {
    field: FieldDescriptor,
    shape: Shape<'a>,
}

#[repr(u8)]
enum Shape<'a> {
    Single(Element<'a>),
    List(Nulls, Box<ListRows<'a>>),
    Map(Nulls, Box<MapRows<'a>>),
}

impl<'a> MessageRows<'a> {
    pub fn bind(
        ty: &MessageDescriptor,
        fields: &'a Fields,
        columns: &'a [ArrayRef],
        options: &EncodeOptions,
    ) -> Result<Self, Error> {
        let (mut members, mut unknown, unknown_name) = (Vec::new(), None, names::unknown_fields(ty));
        for (name, column) in fields.iter().map(|field| field.name().as_str()).zip(columns) {
            if name == unknown_name && unknown.is_none() {
                unknown = Some((name, Encoded::bind_rest(ty, column, options).map_err(|error| error.in_column(name))?));
            } else if let Some(field) = names::field(ty, name) {
                let shape = Shape::bind(&field, column, options).map_err(|error| error.within(&field))?;
                members.extend(shape.map(|shape| Member { field, shape }));
            } else if !options.ignore_unknown_columns {
                let error = Error::schema(format!("{} has no field for the column {name:?}", ty.full_name()));
                return Err(error.with_remedy(Remedy::IgnoreUnknownColumns));
            }
        }
        members.sort_by_key(|member| member.field.number());
        if let Some([twice, _]) = members.array_windows().find(|[a, b]| a.field == b.field) {
            return Err(Error::schema("two columns stand for this field").within(&twice.field));
        }
        let required = if options.allow_partial { Vec::new() } else { required(ty, &members) };
        Ok(Self { oneofs: oneofs(&members), required, members, unknown })
    }

    /// Writes the fields of a row.
    pub fn write(&self, row: usize, out: &mut Output) -> Result<(), Error> {
        for Member { field, shape } in &self.members {
            let outcome = match shape {
                Shape::Single(values) if !values.nulls.contains(row) => values.write(row, out),
                Shape::List(nulls, lists) if !nulls.contains(row) => lists.write(row, out),
                Shape::Map(nulls, maps) if !nulls.contains(row) => maps.write(row, out),
                _ => continue,
            };
            outcome.map_err(|error| error.within(field))?;
        }
        if let Some((name, unknown)) = &self.unknown {
            unknown.write(row, out).map_err(|error| error.in_column(name))?;
        }
        if self.oneofs.is_empty() && self.required.is_empty() { Ok(()) } else { self.check_presence(row) }
    }

    fn check_presence(&self, row: usize) -> Result<(), Error> {
        let is_set = |place: usize| !self.members[place].shape.nulls().contains(row);
        for oneof in &self.oneofs {
            let mut set = oneof.iter().filter(|place| is_set(**place)).map(|place| &self.members[*place].field);
            if let (Some(first), Some(second)) = (set.next(), set.next()) {
                let cause = format!("{} is set too, and only one field of a oneof can be", first.name());
                return Err(Error::value(cause).within(second));
            }
        }
        match self.required.iter().find(|(_, place)| !place.is_some_and(is_set)) {
            Some((field, _)) => {
                Err(Error::value("the required field has no value").within(field).with_remedy(Remedy::AllowPartial))
            }
            None => Ok(()),
        }
    }
}

fn oneofs(members: &[Member<'_>]) -> Vec<Vec<usize>> {
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for (place, member) in members.iter().enumerate() {
        if let Some(oneof) = member.field.containing_oneof() {
            places.entry(oneof.index()).or_default().push(place);
        }
    }
    places.into_values().filter(|places| places.len() > 1).collect()
}

fn required(ty: &MessageDescriptor, members: &[Member<'_>]) -> Vec<(FieldDescriptor, Option<usize>)> {
    let place = |number| members.binary_search_by_key(&number, |member| member.field.number()).ok();
    (ty.field_refs().iter().filter(|field| field.is_required()))
        .map(|field| (field.clone(), place(field.number())))
        .filter(|(_, place)| place.is_none_or(|place| !members[place].shape.nulls().is_empty()))
        .collect()
}

impl<'a> Shape<'a> {
    /// `None` for a column of the type that has only nulls.
    fn bind(field: &FieldDescriptor, column: &'a dyn Array, options: &EncodeOptions) -> Result<Option<Self>, Error> {
        Ok(Some(match field.map_field_refs() {
            _ if *column.data_type() == DataType::Null => return Ok(None),
            Some(entry) => Self::Map(Nulls::of(column), Box::new(MapRows::bind(field, entry, column, options)?)),
            None if field.is_list() => Self::List(Nulls::of(column), Box::new(ListRows::bind(field, column, options)?)),
            None => Self::Single(Element::bind(field, column, options)?),
        }))
    }

    #[inline]
    fn nulls(&self) -> &Nulls {
        match self {
            Self::Single(Element { nulls, .. }) | Self::List(nulls, _) | Self::Map(nulls, _) => nulls,
        }
    }
}
