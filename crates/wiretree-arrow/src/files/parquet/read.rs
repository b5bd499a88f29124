//! Reading Parquet in batches of a bounded size.

use std::fs::File;
use std::io;
use std::sync::Arc;

use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, RowGroupMetaData};

use super::{int96, io_error};

const BATCH_BYTES: i64 = 1 << 20;
/// A dictionary can make long values look short, so the rows are limited too.
const MOST_BATCH_ROWS: i64 = 1024;

/// The schema with its metadata, the number of rows that the footer promises, and the batches.
pub fn open(file: File) -> io::Result<(SchemaRef, i64, ParquetRecordBatchReader)> {
    let mut footer = ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()).map_err(io_error)?;
    let schema = footer.schema().clone();
    if let Some(fields) = int96::fields_that_hold(&file, &footer).map_err(io_error)? {
        let options = ArrowReaderOptions::new().with_schema(Arc::new(Schema::new(fields)));
        footer = ArrowReaderMetadata::try_new(footer.metadata().clone(), options).map_err(io_error)?;
    }
    let schema = Schema::new(footer.schema().fields().clone()).with_metadata(schema.metadata().clone());
    let (rows, batch_rows) = (footer.metadata().file_metadata().num_rows(), batch_rows(footer.metadata()));
    let batches = ParquetRecordBatchReaderBuilder::new_with_metadata(file, footer).with_batch_size(batch_rows).build();
    Ok((Arc::new(schema), rows, batches.map_err(io_error)?))
}

fn batch_rows(footer: &ParquetMetaData) -> usize {
    let column_size = |column: &ColumnChunkMetaData| {
        column.uncompressed_size().max(column.unencoded_byte_array_data_bytes().unwrap_or(0))
    };
    let row_size = |group: &RowGroupMetaData| {
        group.columns().iter().map(column_size).fold(0, i64::saturating_add) / group.num_rows().max(1)
    };
    let widest = footer.row_groups().iter().map(row_size).fold(1, i64::max);
    (BATCH_BYTES / widest).clamp(1, MOST_BATCH_ROWS) as usize
}
