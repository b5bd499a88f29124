//! INT96, the timestamps of Spark, Hive and Impala. Arrow reads them as nanoseconds, which wrap around outside the years
//! 1677 to 2262, and warehouses are fond of 9999-12-31.

use std::fs::File;
use std::sync::Arc;

use arrow_schema::{DataType, FieldRef, Fields, TimeUnit};
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::basic::Type;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{Int96, Int96Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

const JULIAN_DAY_OF_1970: i128 = 2_440_588;
const NANOS_PER_DAY: i128 = 86_400_000_000_000;
const ROWS_AT_A_TIME: usize = 4096;

/// The file's fields with microseconds where its times need them, or `None` if none do.
pub fn fields_that_hold(file: &File, footer: &ArrowReaderMetadata) -> Result<Option<Fields>> {
    // Spark has nothing finer, which spares reading its columns twice.
    let is_from_spark = footer.schema().metadata().contains_key("org.apache.spark.version");
    let mut in_micros = Vec::new();
    for (index, column) in footer.parquet_schema().columns().iter().enumerate() {
        let is_int96 = column.physical_type() == Type::INT96;
        in_micros.push(is_int96 && (is_from_spark || needs_micros(file, footer.metadata(), index)?));
    }
    Ok(in_micros.contains(&true).then(|| retype_all(footer.schema().fields(), &mut in_micros.into_iter())))
}

/// Reads all of a column, and fails if neither unit holds it.
fn needs_micros(file: &File, footer: &ParquetMetaData, index: usize) -> Result<bool> {
    let (file, column) = (Arc::new(file.try_clone()?), footer.file_metadata().schema_descr().column(index));
    let (mut fits_nanos, mut fits_micros) = (true, true);
    for group in footer.row_groups() {
        let pages = SerializedPageReader::new(file.clone(), group.column(index), group.num_rows().try_into()?, None)?;
        let mut reader = ColumnReaderImpl::<Int96Type>::new(column.clone(), Box::new(pages));
        let mut times = Vec::new();
        while reader.read_records(ROWS_AT_A_TIME, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut times)?.2 > 0 {
            for nanos in times.drain(..).map(nanos_since_1970) {
                fits_nanos &= i64::try_from(nanos).is_ok();
                fits_micros &= nanos % 1000 == 0 && i64::try_from(nanos / 1000).is_ok();
            }
        }
    }
    if !fits_nanos && !fits_micros {
        let cause = "has times outside the years 1677 to 2262, and times that microseconds do not hold";
        return Err(ParquetError::General(format!("the column {} {cause}", column.path())));
    }
    Ok(!fits_nanos)
}

fn nanos_since_1970(time: Int96) -> i128 {
    let [low, high, day] = [0, 1, 2].map(|word| time.data()[word]);
    let in_day = i128::from(high.cast_signed()) << 32 | i128::from(low);
    (i128::from(day.cast_signed()) - JULIAN_DAY_OF_1970) * NANOS_PER_DAY + in_day
}

/// `in_micros` has an answer for each of Parquet's columns, which are the leaves of the fields in their order.
fn retype_all(fields: &Fields, in_micros: &mut dyn Iterator<Item = bool>) -> Fields {
    fields.iter().map(|field| retype(field, in_micros)).collect()
}

fn retype(field: &FieldRef, in_micros: &mut dyn Iterator<Item = bool>) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Struct(fields) => DataType::Struct(retype_all(fields, in_micros)),
        DataType::List(element) => DataType::List(retype(element, in_micros)),
        DataType::LargeList(element) => DataType::LargeList(retype(element, in_micros)),
        DataType::ListView(element) => DataType::ListView(retype(element, in_micros)),
        DataType::LargeListView(element) => DataType::LargeListView(retype(element, in_micros)),
        DataType::FixedSizeList(element, len) => DataType::FixedSizeList(retype(element, in_micros), *len),
        DataType::Map(entries, is_sorted) => DataType::Map(retype(entries, in_micros), *is_sorted),
        _ if in_micros.next() == Some(true) => DataType::Timestamp(TimeUnit::Microsecond, None),
        _ => return field.clone(),
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}
