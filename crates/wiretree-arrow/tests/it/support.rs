//! Schemas, messages and tables for the tests.

use std::{collections::HashMap, sync::LazyLock};

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field};
use parquet::arrow::{ArrowWriter, arrow_reader::ParquetRecordBatchReaderBuilder};
use wiretree::{
    Bytes,
    reflect::{DescriptorPool, DynamicMessage, MessageDescriptor},
};
use wiretree_arrow::{EncodeOptions, Encoder, Mapping, Options};
use wiretree_compiler::Compiler;

const SHOP: &str = r#"
    edition = "2023";
    package shop;
    import "google/protobuf/any.proto";
    import "google/protobuf/duration.proto";
    import "google/protobuf/empty.proto";
    import "google/protobuf/struct.proto";
    import "google/protobuf/timestamp.proto";
    import "google/protobuf/wrappers.proto";
    option features.field_presence = IMPLICIT;

    enum State { NEW = 0; PAID = 1; }
    enum Size { option features.enum_type = CLOSED; SMALL = 1; LARGE = 2; }
    message Order {
        uint64 id = 1;
        uint32 count = 2 [features.field_presence = EXPLICIT];
        State state = 3;
        repeated Line lines = 4;
        map<string, sint32> labels = 5;
        oneof payer { string name = 6; int32 account = 7; }
        google.protobuf.Timestamp at = 8;
        google.protobuf.Duration took = 9;
        google.protobuf.BytesValue token = 10;
        google.protobuf.Empty gift = 11;
        google.protobuf.Struct extra = 12;
        google.protobuf.Any detail = 13;
        Order parent = 14;
        string legacy = 15 [features.utf8_validation = NONE];
        Size size = 16 [features.field_presence = EXPLICIT];
        repeated float weights = 17;
        extensions 100 to 200;
    }
    message Line { string item = 1; double unit_price = 2; google.protobuf.Timestamp sent = 3; }
    message Strict { int32 id = 1 [features.field_presence = LEGACY_REQUIRED]; int32 other = 2; }
    extend Order { bool urgent = 100; }
"#;

pub fn compile(schema: &str) -> DescriptorPool {
    let compiled = Compiler::new()
        .resolver(HashMap::from([("test.proto".to_owned(), schema.to_owned())]))
        .compile(["test.proto"])
        .unwrap();
    DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap()
}

pub fn shop(name: &str) -> MessageDescriptor {
    static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| compile(SHOP));
    POOL.message(&format!("shop.{name}")).unwrap()
}

pub fn message(ty: &MessageDescriptor, text: &str) -> DynamicMessage {
    wiretree::text::parse_dynamic(ty, text).unwrap()
}

pub fn order(text: &str) -> DynamicMessage {
    message(&shop("Order"), text)
}

pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

pub fn choosing(columns: &[&str]) -> Options {
    options(|options| options.columns = columns.iter().map(|path| path.to_string()).collect())
}

pub fn to_batch(messages: &[DynamicMessage], options: &Options) -> Result<RecordBatch, wiretree_arrow::Error> {
    Mapping::new(messages[0].descriptor_ref(), options)?.to_batch(messages)
}

pub fn encoder(ty: &MessageDescriptor) -> Encoder {
    Encoder::new(ty, &EncodeOptions::default())
}

/// Gives the batch, once it has come back from Parquet as equal messages.
#[track_caller]
pub fn assert_comes_back(messages: &[DynamicMessage], options: &Options) -> RecordBatch {
    let batch = to_batch(messages, options).unwrap();
    assert_eq!(encoder(messages[0].descriptor_ref()).messages(&through_parquet(&batch)).unwrap(), messages);
    batch
}

pub fn through_parquet(batch: &RecordBatch) -> RecordBatch {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(batch).unwrap();
    let file = ParquetRecordBatchReaderBuilder::try_new(Bytes::from(writer.into_inner().unwrap())).unwrap();
    let schema = file.schema().clone();
    file.build().unwrap().next().unwrap().unwrap().with_schema(schema).unwrap()
}

/// A table as others write it, where any column may have nulls.
pub fn table<const N: usize>(columns: [(&str, ArrayRef); N]) -> RecordBatch {
    RecordBatch::try_from_iter_with_nullable(columns.map(|(name, column)| (name, column, true))).unwrap()
}

/// Each column as `name: type`, with `?` after a type that is nullable.
pub fn outline(batch: &RecordBatch) -> Vec<String> {
    batch.schema().fields().iter().map(|field| named(field)).collect()
}

fn named(field: &Field) -> String {
    format!("{}: {}", field.name(), unnamed(field))
}

fn unnamed(field: &Field) -> String {
    let ty = match field.data_type() {
        DataType::Struct(fields) => {
            format!("{{{}}}", Vec::from_iter(fields.iter().map(|field| named(field))).join(", "))
        }
        DataType::List(element) => format!("[{}]", unnamed(element)),
        DataType::Map(entry, _) => format!("Map{}", unnamed(entry)),
        ty => ty.to_string(),
    };
    if field.is_nullable() { ty + "?" } else { ty }
}
