//! Tables as others write them.

use std::sync::Arc;

use arrow_array::{types::*, *};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;
use wiretree_arrow::{EncodeOptions, Encoder};

use crate::support::*;

fn any(array: impl Array + 'static) -> ArrayRef {
    Arc::new(array)
}

fn strings<const N: usize>(values: [&str; N]) -> ArrayRef {
    any(StringArray::from_iter_values(values))
}

/// One row with these structs as a list.
fn list_of(structs: RecordBatch) -> ArrayRef {
    let structs = any(StructArray::from(structs));
    let field = Field::new("l", structs.data_type().clone(), true);
    any(LargeListArray::new(field.into(), OffsetBuffer::from_lengths([structs.len()]), structs, None))
}

fn decimal(value: i128) -> ArrayRef {
    any(Decimal128Array::from(vec![value]).with_precision_and_scale(20, 0).unwrap())
}

fn interval(months: i32, days: i32, nanos: i64) -> ArrayRef {
    any(IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(months, days, nanos)]))
}

fn labels<const N: usize>(keys: [&str; N], values: [Option<i64>; N]) -> ArrayRef {
    list_of(table([("value", any(Int64Array::from_iter(values))), ("key", strings(keys))]))
}

#[test]
fn a_column_of_another_type_is_cast() {
    let floats = || [Some([Some(0.5), Some(f64::NAN)])];
    let views = ListViewArray::from(ListArray::from_iter_primitive::<Float64Type, _, _>(floats()));
    let lines = table([("ITEM", strings(["a", "b"])), ("unitPrice", any(Int8Array::from(vec![Some(2), None])))]);
    let cases = [
        ("id", decimal(u64::MAX.into()), "id: 18446744073709551615"),
        ("id", any(Int8Array::from(vec![5])), "id: 5"),
        ("id", any(BooleanArray::from(vec![true])), "id: 1"),
        ("id", any(Int64Array::from(vec![None])), ""),
        ("count", any(Float64Array::from(vec![0.0])), "count: 0"),
        ("count", any(DictionaryArray::new(Int8Array::from(vec![1]), any(Int64Array::from(vec![1, 2])))), "count: 2"),
        ("state", any(DictionaryArray::<UInt8Type>::from_iter(["PAID"])), "state: PAID"),
        ("state", any(DictionaryArray::<UInt8Type>::from_iter([None::<&str>])), ""),
        ("state", any(Int64Array::from(vec![-3])), "state: -3"),
        ("size", strings(["2"]), "size: LARGE"),
        ("name", any(StringViewArray::from(vec!["longer than twelve bytes"])), "name: 'longer than twelve bytes'"),
        ("name", any(LargeBinaryArray::from_vec(vec![b""])), "name: ''"),
        ("token", any(LargeStringArray::from(vec!["a"])), "token { value: 'a' }"),
        ("token", any(BinaryViewArray::from(vec![&b"a"[..]])), "token { value: 'a' }"),
        (
            "at",
            any(TimestampMillisecondArray::from(vec![-1]).with_timezone("+02:00")),
            "at { seconds: -1 nanos: 999000000 }",
        ),
        ("at", any(TimestampSecondArray::from(vec![1, 7]).slice(1, 1)), "at { seconds: 7 }"),
        ("at", any(Date32Array::from(vec![-1])), "at { seconds: -86400 }"),
        ("took", any(DurationMillisecondArray::from(vec![-1500])), "took { seconds: -1 nanos: -500000000 }"),
        ("took", interval(0, 1, -1), "took { seconds: 86399 nanos: 999999999 }"),
        ("gift", any(BooleanArray::from(vec![false])), ""),
        ("gift", any(StructArray::new_empty_fields(1, None)), "gift {}"),
        ("weights", any(views), "weights: [0.5, nan]"),
        (
            "weights",
            any(FixedSizeListArray::from_iter_primitive::<Float64Type, _, _>(floats(), 2)),
            "weights: [0.5, nan]",
        ),
        ("weights", any(NullArray::new(1)), ""),
        ("lines", list_of(lines), "lines { item: 'a' unit_price: 2 } lines { item: 'b' }"),
        ("labels", labels(["b", "a"], [Some(-1), Some(0)]), "labels { key: 'a' } labels { key: 'b' value: -1 }"),
        ("parent", any(StructArray::from(table([("id", decimal(1))]))), "parent { id: 1 }"),
    ];
    for (name, column, expected) in cases {
        let batch = table([(name, column)]);
        encoder(&shop("Order")).check(&batch.schema()).unwrap();
        assert_eq!(encoder(&shop("Order")).messages(&batch).unwrap(), [order(expected)], "{batch:?}");
    }
}

#[test]
fn a_value_that_would_change_is_refused() {
    let weights = |weight| any(ListArray::from_iter_primitive::<Float64Type, _, _>([Some([Some(1.0), weight])]));
    let many_keys = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "c"];
    let price = any(Int64Array::from(vec![i64::MAX]));
    let cases = [
        ("id", any(Int64Array::from(vec![-1])), "id: no uint64 is exactly -1"),
        ("id", decimal(1 << 64), "id: no uint64 is exactly 18446744073709551616"),
        ("count", any(Float64Array::from(vec![1.5])), "count: no uint32 is exactly 1.5"),
        ("count", any(Float64Array::from(vec![f64::NAN])), "count: no uint32 is exactly NaN"),
        ("state", strings(["LOST\n"]), r#"state: the enum shop.State has no value "LOST\n""#),
        ("size", any(Int32Array::from(vec![3])), r#"size: the enum shop.Size has no value "3""#),
        ("size", strings(["3"]), r#"size: the enum shop.Size has no value "3""#),
        ("name", any(BinaryArray::from_vec(vec![b"\xff"])), "name: the string is not UTF-8"),
        ("took", interval(1, 0, 0), "took: an interval of months has no fixed duration"),
        ("weights", weights(Some(0.1)), "weights[1]: no float is exactly 0.1; to round it, cast the column to 32 bits"),
        ("weights", weights(None), "weights[1]: a list or map cannot hold a null"),
        (
            "lines",
            list_of(table([("unit_price", price)])),
            "lines[0].unit_price: no double is exactly 9223372036854775807",
        ),
        ("labels", labels(["a"], [None]), r#"labels["a"]: a list or map cannot hold a null"#),
        ("labels", labels(["a", "a"], [Some(1); 2]), r#"labels["a"]: the map has this key twice"#),
        ("labels", labels(many_keys, [Some(1); 17]), r#"labels["c"]: the map has this key twice"#),
        (
            "parent",
            any(BinaryArray::from_vec(vec![b"\x08"])),
            "parent.id: at byte 0 of the value, the input ends early",
        ),
        (
            "_unknown_fields",
            any(BinaryArray::from_vec(vec![b"\0"])),
            "_unknown_fields: at byte 0 of the value, a tag has field number 0",
        ),
    ];
    for (name, column, expected) in cases {
        let error = encoder(&shop("Order")).encode(&table([(name, column)])).unwrap_err();
        assert_eq!(error.to_string(), format!("row 0, in {expected}"));
    }
}

#[test]
fn columns_that_cannot_fit_are_refused_before_any_row() {
    let number = || any(Int64Array::from(vec![1]));
    let cases = [
        (table([("id", strings(["1"]))]), "in id: a column of Utf8 cannot be read as uint64"),
        (
            table([("at", number())]),
            "in at: a column of Int64 has no unit, so it cannot be read as google.protobuf.Timestamp; \
             cast it to a type of time, or use a struct of seconds and nanos",
        ),
        (table([("extra", strings(["{}"]))]), "in extra: a column of Utf8 cannot be read as google.protobuf.Struct"),
        (table([("weights", number())]), "in weights: a column of Int64 cannot be read as a list"),
        (
            table([("labels", list_of(table([("k", number())])))]),
            "in labels: a column of LargeList cannot be read as a map",
        ),
        (table([("id", number()), ("ID", number())]), "in id: two columns stand for this field"),
        (
            table([("lines", list_of(table([("tax", number())])))]),
            r#"in lines: shop.Line has no field for the column "tax"; `ignore_unknown_columns` leaves it out"#,
        ),
    ];
    for (batch, expected) in cases {
        assert_eq!(encoder(&shop("Order")).check(&batch.schema()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_oneof_takes_one_value() {
    let batch = table([("name", strings(["a", "b"])), ("account", any(Int32Array::from(vec![None, Some(0)])))]);
    assert_eq!(
        encoder(&shop("Order")).encode(&batch).unwrap_err().to_string(),
        "row 1, in account: name is set too, and only one field of a oneof can be"
    );
}

#[test]
fn options_let_a_required_field_be_missing_and_a_column_be_left_out() {
    let (ty, numbers) = (shop("Strict"), any(Int32Array::from(vec![Some(1), None])));
    for (name, row) in [("id", 1), ("other", 0)] {
        assert_eq!(
            encoder(&ty).encode(&table([(name, numbers.clone())])).unwrap_err().to_string(),
            format!("row {row}, in id: the required field has no value; `allow_partial` accepts that")
        );
    }
    let mut options = EncodeOptions::default();
    (options.allow_partial, options.ignore_unknown_columns) = (true, true);
    let encoded = Encoder::new(&ty, &options).encode(&table([("id", numbers.clone()), ("index", numbers)])).unwrap();
    assert_eq!(encoded, LargeBinaryArray::from_vec(vec![b"\x08\x01", b""]));
}

#[test]
fn what_lies_under_a_null_is_not_read() {
    let (fields, columns, _) = StructArray::from(table([("id", decimal(-1))])).into_parts();
    let parents = StructArray::new(fields, columns, Some(vec![false].into()));
    assert_eq!(encoder(&shop("Order")).messages(&table([("parent", any(parents))])).unwrap(), [order("")]);
}
