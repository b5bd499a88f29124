//! A message type with its columns.

use std::{fmt, sync::Arc};

use arrow_array::{Array, RecordBatch, RecordBatchOptions, StructArray, make_array};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Fields, Schema, SchemaRef};
use wiretree::{ParseOptions, Reflect, reflect::MessageDescriptor};

use crate::{BatchBuilder, Error, Options, builder::Table, decode::decode, examples::ExampleColumns, metadata, plan};

/// The columns of a message type. Make it once: clones are cheap, and threads can share it.
#[derive(Clone)]
pub struct Mapping(Arc<Details>);

struct Details {
    ty: MessageDescriptor,
    options: Options,
    schema: SchemaRef,
    /// Stays empty. Each builder starts with a copy.
    table: Table,
}

impl Mapping {
    /// Works out the columns.
    ///
    /// # Errors
    ///
    /// If a path in `columns` names no field, or the features cannot each have a column.
    pub fn new(ty: &MessageDescriptor, options: &Options) -> Result<Self, Error> {
        let table = match &options.features {
            Some(features) => Table::Features(Box::new(ExampleColumns::new(ty, features, options)?)),
            None => Table::Fields(Box::new(plan::columns(ty, options)?)),
        };
        let schema = Arc::new(Schema::new_with_metadata(table.fields(), metadata::write(ty, options)));
        Ok(Self(Arc::new(Details { ty: ty.clone(), options: options.clone(), schema, table })))
    }

    /// The mapping that made a schema, from its metadata, or `None` if that names no type.
    ///
    /// # Errors
    ///
    /// If the metadata is damaged.
    pub fn from_schema(schema: &Schema) -> Result<Option<Self>, Error> {
        metadata::read(schema)?.map(|(ty, options)| Self::new(&ty, &options)).transpose()
    }

    /// The columns, with the type's name, its descriptors and the options as metadata.
    pub fn schema(&self) -> &SchemaRef {
        &self.0.schema
    }

    /// The type of the rows.
    pub fn message_type(&self) -> &MessageDescriptor {
        &self.0.ty
    }

    /// The options that it was made with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// Whether each column of `schema`, at any depth, has its like by name here. A program that adds columns to one of
    /// our tables may keep the metadata, and [`from_schema`](Self::from_schema) then gives a mapping that lacks them.
    pub fn covers(&self, schema: &Schema) -> bool {
        covers(self.0.schema.fields(), schema.fields())
    }

    /// A builder with no rows.
    pub fn builder(&self) -> BatchBuilder {
        BatchBuilder::new(self.clone(), self.0.table.clone())
    }

    /// One batch with a row for each message.
    ///
    /// # Errors
    ///
    /// As [`BatchBuilder::push`].
    pub fn to_batch<'a, M: Reflect + 'a>(
        &self,
        messages: impl IntoIterator<Item = &'a M>,
    ) -> Result<RecordBatch, Error> {
        let mut builder = self.builder();
        messages.into_iter().try_for_each(|message| builder.push(message))?;
        Ok(builder.finish())
    }

    /// A row for each encoded message of a binary column. A null stays a null.
    ///
    /// # Errors
    ///
    /// If the column is not binary, a value does not parse, or as [`BatchBuilder::push`].
    pub fn decode(&self, column: &dyn Array, options: &ParseOptions) -> Result<StructArray, Error> {
        decode(self, column, options)
    }

    /// What [`decode`](Self::decode) gave, as a batch with this mapping's metadata.
    ///
    /// A batch has no null rows. If there are any, they are null in each column, and all columns are nullable.
    pub fn flatten(&self, rows: StructArray) -> RecordBatch {
        let count = RecordBatchOptions::new().with_row_count(Some(rows.len()));
        let (mut fields, mut columns, nulls) = rows.into_parts();
        if let Some(nulls) = nulls.filter(|nulls| nulls.null_count() > 0) {
            fields = Fields::from_iter(fields.iter().map(|field| field.as_ref().clone().with_nullable(true)));
            for column in &mut columns {
                let data = column.to_data().into_builder().nulls(NullBuffer::union(column.nulls(), Some(&nulls)));
                *column = make_array(data.build().expect("each column of a mapping can have nulls"));
            }
        }
        let schema = Schema::new_with_metadata(fields, self.0.schema.metadata().clone());
        RecordBatch::try_new_with_options(schema.into(), columns, &count).expect("the columns are those of a struct")
    }
}

fn covers(ours: &Fields, theirs: &Fields) -> bool {
    theirs.iter().all(|their| {
        ours.find(their.name()).is_some_and(|(_, our)| match (members(our.data_type()), members(their.data_type())) {
            (Some(ours), Some(theirs)) => covers(ours, theirs),
            // What is no struct is a whole value.
            (ours, _) => ours.is_none(),
        })
    })
}

/// The columns of a struct, or of the structs that a list or map holds.
fn members(column: &DataType) -> Option<&Fields> {
    match column {
        DataType::Struct(fields) => Some(fields),
        DataType::List(element) | DataType::LargeList(element) => members(element.data_type()),
        DataType::Map(entry, _) => members(members(entry.data_type())?.last()?.data_type()),
        _ => None,
    }
}

impl fmt::Debug for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mapping").field("type", &self.0.ty.full_name()).field("options", &self.0.options).finish()
    }
}
