//! Files of records as batches, and files of tables.

use std::io::{self, Cursor, Seek, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int64Type, TimestampMicrosecondType, TimestampNanosecondType};
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_ipc::CompressionType;
use arrow_ipc::writer::{IpcWriteOptions, StreamWriter};
use arrow_schema::{DataType, Field, Fields, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::data_type::{Int96, Int96Type};
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use wiretree::prelude::*;
use wiretree::well_known::Int64Value;
use wiretree_arrow::files::{Dataset, RecordFile, TableFormat, TableReader, TableWriter};
use wiretree_arrow::{Mapping, Options};
use wiretree_records::{Format, Framing, Input, Layout, ReadOptions, Reader};

use crate::examples::tensorflow;
use crate::support::{message, options};

const READABLE: [TableFormat; 3] = [TableFormat::Parquet, TableFormat::Arrow, TableFormat::ArrowStream];

fn mapping() -> Mapping {
    Mapping::new(&Int64Value::descriptor(), &Options::default()).unwrap()
}

fn stream(values: impl IntoIterator<Item = i64>) -> Vec<u8> {
    let mut stream = Vec::new();
    for value in values {
        wiretree::stream::write_record(&mut stream, &Int64Value::builder().set_value(value).to_vec()).unwrap();
    }
    stream
}

fn reader(bytes: Vec<u8>) -> Reader<'static> {
    let options = ReadOptions::of(Int64Value::descriptor()).layout(Layout::new(Format::Binary, Framing::Delimited));
    let size = bytes.len() as u64;
    Reader::new(Input::new(Cursor::new(bytes)).sized(size), &options)
}

fn file(name: &str, bytes: Vec<u8>) -> RecordFile {
    RecordFile::new(name, move || Ok(reader(bytes.clone())))
}

fn values(batches: impl IntoIterator<Item = RecordBatch>) -> Vec<i64> {
    batches.into_iter().flat_map(|batch| batch.column(0).as_primitive::<Int64Type>().values().to_vec()).collect()
}

fn numbers(values: impl IntoIterator<Item = i64>) -> RecordBatch {
    let column: ArrayRef = Arc::new(Int64Array::from_iter_values(values));
    RecordBatch::try_from_iter([("value", column)]).unwrap()
}

fn table(format: TableFormat, batches: &[RecordBatch], memory: usize) -> Vec<u8> {
    let mut writer = TableWriter::with_memory(Vec::new(), format, batches[0].schema_ref(), memory).unwrap();
    batches.iter().for_each(|batch| writer.write(batch).unwrap());
    writer.finish().unwrap()
}

fn read(table: &[u8]) -> io::Result<Vec<RecordBatch>> {
    TableReader::from_pipe(Cursor::new(table.to_vec()))?.collect()
}

#[test]
fn a_dataset_keeps_its_order_on_any_number_of_threads() {
    let files = [0..20_000, 20_000..20_000, 20_000..20_003, 20_003..30_000].map(|range| file("shard", stream(range)));
    for threads in [1, 4] {
        let batches = Dataset::new(files.clone()).threads(threads).batches(&mapping());
        assert_eq!(values(batches.map(Result::unwrap)), Vec::from_iter(0..30_000));
    }
}

#[test]
fn a_dataset_ends_with_an_error_that_names_the_file_and_the_record() {
    let unknown = [stream(0..9000), vec![2, 0x38, 1], stream(0..9000)].concat();
    let cut = [stream(0..9000), vec![2, 8]].concat();
    for threads in [1, 4] {
        for (bytes, start) in [(&unknown, "b: row 9000"), (&cut, "b: record 9000, at byte")] {
            let files = [file("a", stream(0..3)), file("b", bytes.clone()), file("c", stream(0..3))];
            let mut outcomes = Vec::from_iter(Dataset::new(files).threads(threads).batches(&mapping()));
            let error = outcomes.pop().unwrap().unwrap_err().to_string();
            assert!(error.starts_with(start) && outcomes.iter().all(Result::is_ok), "{error}");
        }
    }
}

#[test]
fn files_are_opened_only_as_batches_are_taken() {
    let (opened, bytes) = (Arc::new(AtomicUsize::new(0)), stream(0..70_000));
    let count = opened.clone();
    let shard = RecordFile::new("shard", move || {
        count.fetch_add(1, Relaxed);
        Ok(reader(bytes.clone()))
    });
    let mut batches = Dataset::new(vec![shard; 1000]).batches(&mapping());
    assert_eq!(opened.load(Relaxed), 0);
    batches.next().unwrap().unwrap();
    drop(batches);
    // The threads hold the other references, until they end.
    while Arc::strong_count(&opened) > 1 {
        std::thread::yield_now();
    }
    assert!(opened.load(Relaxed) < 10);
}

#[test]
fn tables_keep_their_rows_and_their_type() {
    let batches = Dataset::new([file("a", stream(0..30_000))]).threads(1).batches(&mapping()).next().unwrap().unwrap();
    let batches = Vec::from_iter((0..30).map(|index| batches.slice(index * 1000, 1000)));
    for format in READABLE {
        let mut stored = tempfile::tempfile().unwrap();
        stored.write_all(&table(format, &batches, 64 << 10)).unwrap();
        if format == TableFormat::Parquet {
            assert!(ParquetMetaDataReader::new().parse_and_finish(&stored).unwrap().num_row_groups() > 2);
        }
        stored.rewind().unwrap();
        let reader = TableReader::new(stored).unwrap();
        assert_eq!((reader.format(), reader.schema()), (format, mapping().schema()));
        assert_eq!(values(reader.map(Result::unwrap)), Vec::from_iter(0..30_000));
    }
}

#[test]
fn parquet_opens_in_each_usual_compression() {
    let (gzip, zstd) = (Compression::GZIP(Default::default()), Compression::ZSTD(Default::default()));
    for compression in [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::LZ4_RAW, gzip, zstd] {
        let properties = WriterProperties::builder().set_compression(compression).build();
        let mut writer = ArrowWriter::try_new(Vec::new(), numbers([]).schema(), Some(properties)).unwrap();
        writer.write(&numbers(0..100)).unwrap();
        assert_eq!(values(read(&writer.into_inner().unwrap()).unwrap()), Vec::from_iter(0..100));
    }
}

/// A file with a column of INT96 for each list of Julian days and nanoseconds.
fn int96(writer_key: &str, columns: [&[(u32, u32)]; 2]) -> io::Result<Vec<RecordBatch>> {
    let schema = Arc::new(parse_message_type("message m { required int96 from; required int96 to; }").unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Default::default()).unwrap();
    writer.append_key_value_metadata(KeyValue::new(writer_key.into(), "4.0.0".to_owned()));
    let mut group = writer.next_row_group().unwrap();
    for times in columns {
        let times = Vec::from_iter(times.iter().map(|(day, nanos)| Int96::from(vec![*nanos, 0, *day])));
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int96Type>().write_batch(&times, None, None).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    read(&writer.into_inner().unwrap())
}

#[test]
fn times_in_int96_neither_wrap_nor_round() {
    let (epoch, fine, end_of_9999) = ((2_440_588, 0), (2_440_588, 7), (5_373_484, 0));
    let micros = |batch: &RecordBatch| batch.column(1).as_primitive::<TimestampMicrosecondType>().value(0);
    let spark = int96("org.apache.spark.version", [&[epoch], &[end_of_9999]]).unwrap();
    assert_eq!(micros(&spark[0]), 253_402_214_400_000_000);

    let hive = int96("hive", [&[fine], &[end_of_9999]]).unwrap();
    assert_eq!(hive[0].column(0).as_primitive::<TimestampNanosecondType>().value(0), 7);
    assert_eq!(micros(&hive[0]), 253_402_214_400_000_000);

    let error = int96("hive", [&[epoch, epoch], &[fine, end_of_9999]]).unwrap_err().to_string();
    assert!(error.contains(r#"the column "to" has times outside the years 1677 to 2262"#), "{error}");
}

#[test]
fn a_table_that_is_cut_anywhere_is_damaged() {
    for format in READABLE {
        let whole = table(format, &[numbers(0..3), numbers(3..6)], 1 << 20);
        for end in 0..whole.len() {
            assert_eq!(read(&whole[..end]).unwrap_err().kind(), io::ErrorKind::InvalidData, "{format} cut at {end}");
        }
    }
    let stream = table(TableFormat::ArrowStream, &[numbers(0..3)], 1 << 20);
    assert!(read(&stream.repeat(2)).unwrap_err().to_string().ends_with("more follows its last marker"));
}

#[test]
fn a_changed_byte_is_read_or_is_called_damage() {
    let mut random = fastrand::Rng::with_seed(16);
    let names: ArrayRef = Arc::new(StringArray::from_iter((0..20).map(|n| (n % 3 > 0).then(|| n.to_string()))));
    let batch = RecordBatch::try_from_iter([("value", numbers(0..20).column(0).clone()), ("name", names)]).unwrap();
    let zstd = IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD)).unwrap();
    let mut compressed = StreamWriter::try_new_with_options(Vec::new(), batch.schema_ref(), zstd).unwrap();
    compressed.write(&batch).unwrap();
    let tables = READABLE.map(|format| (format, table(format, std::slice::from_ref(&batch), 1 << 20)));
    for (format, whole) in tables.into_iter().chain([(TableFormat::ArrowStream, compressed.into_inner().unwrap())]) {
        let mut refused = 0;
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= random.u8(1..);
            if let Err(error) = read(&changed) {
                assert_eq!(error.kind(), io::ErrorKind::InvalidData, "{format}, byte {at}: {error}");
                refused += 1;
            }
        }
        assert!(refused > 100, "{format}: {refused}");
    }
}

#[test]
fn no_memory_is_taken_for_a_batch_that_is_larger_than_its_file() {
    let mut file = table(TableFormat::Arrow, &[numbers(0..1000)], 1 << 20);
    let footer_end = file.len() - 10;
    let footer_start = footer_end - usize::from(u16::from_le_bytes([file[footer_end], file[footer_end + 1]]));
    let footer = arrow_ipc::root_as_footer(&file[footer_start..footer_end]).unwrap();
    let length = footer.recordBatches().unwrap().get(0).bodyLength().to_le_bytes();
    let at = file.windows(8).rposition(|bytes| bytes == length).unwrap();
    file[at + 3] = 0xff;
    assert!(read(&file).unwrap_err().to_string().ends_with("a batch that is larger than the file"));
}

#[test]
fn an_impossible_schema_is_damage() {
    let entries = Field::new("entries", DataType::Struct(Fields::empty()), false);
    let schema = Schema::new(vec![Field::new("map", DataType::Map(Arc::new(entries), false), false)]);
    let stream = StreamWriter::try_new(Vec::new(), &schema).unwrap().into_inner().unwrap();
    assert_eq!(read(&stream).unwrap_err().kind(), io::ErrorKind::InvalidData);
}

#[test]
fn the_scan_finds_a_feature_of_one_record_on_any_thread() {
    let example = |name| {
        message(
            &tensorflow("Example"),
            &format!("features {{ feature {{ key: '{name}' value {{ int64_list {{}} }} }} }}"),
        )
    };
    let [usual, middle, last] = ["usual", "middle", "last"].map(|name| {
        let mut record = Vec::new();
        wiretree::stream::write_record(&mut record, &example(name).to_vec()).unwrap();
        record
    });
    let folder = tempfile::tempdir().unwrap();
    let reading = ReadOptions::of(tensorflow("Example")).layout(Layout::new(Format::Binary, Framing::Delimited));
    let files = [("a", [usual.repeat(5000), middle, usual.repeat(5000)].concat()), ("b", last)].map(|(name, bytes)| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        RecordFile::at(folder.path().join(name), &reading)
    });
    let features = Dataset::new(files).features().unwrap();
    let mapping = Mapping::new(&tensorflow("Example"), &options(|options| options.features = Some(features))).unwrap();
    assert_eq!(Vec::from_iter(mapping.schema().fields().iter().map(|field| field.name())), ["last", "middle", "usual"]);

    #[cfg(unix)]
    assert!(
        Dataset::new([RecordFile::at("/dev/null", &reading)])
            .features()
            .unwrap_err()
            .to_string()
            .contains("read twice")
    );
}

#[test]
fn csv_keeps_text_as_text() {
    let texts = [Some("=1+1"), Some(" @a"), Some("'-x"), Some("'x"), Some("a,\"b\"\n"), Some(""), None];
    let floats = [-1.5, f64::NEG_INFINITY, f64::NAN, 1e300, 0.1, -0.0, 3.0];
    let columns: [(_, ArrayRef); 2] =
        [("=name", Arc::new(StringArray::from_iter(texts))), ("x", Arc::new(Float64Array::from_iter_values(floats)))];
    let csv = table(TableFormat::Csv, &[RecordBatch::try_from_iter(columns).unwrap()], 1 << 20);
    let expected = "'=name,x\n'=1+1,-1.5\n' @a,-Infinity\n''-x,NaN\n'x,1e300\n\"a,\"\"b\"\"\n\",0.1\n\"\",-0.0\n,3.0\n";
    assert_eq!(String::from_utf8(csv).unwrap(), expected);
}
