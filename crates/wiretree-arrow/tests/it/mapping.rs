//! Which column each field gets, what is in it, and what does not fit.

use arrow_array::{BinaryArray, Int32Array, cast::AsArray, types::*};
use arrow_schema::Schema;
use wiretree::{ParseOptions, prelude::*, reflect::DynamicMessage, well_known::Empty};
use wiretree_arrow::{ErrorKind, Mapping, Options, Profile, Remedy, Strings, Time, Unknown};

use crate::support::*;

const FULL: &str = r#"
    id: 18446744073709551615 count: 0 state: 7 lines { item: "tea" unit_price: -0.0 sent {} } lines {}
    labels { key: "" value: 0 } labels { key: "b" value: -1 } account: 0 at { seconds: -1 nanos: 1000 }
    took { seconds: -1 nanos: -5000 } token {} gift {} extra { fields { key: "n" value { number_value: nan } } }
    detail { type_url: "a/b" value: "\xff" } parent { parent { id: 3 } } size: LARGE weights: [1.5, inf]
    [shop.urgent]: false
"#;

fn with_bytes(text: &str, more: &[u8]) -> DynamicMessage {
    DynamicMessage::parse(&shop("Order"), [&order(text).to_vec(), more].concat()).unwrap()
}

#[test]
fn each_shape_has_its_column_and_comes_back() {
    let batch = assert_comes_back(&[order(""), order(FULL), order("name: ''")], &Options::default());
    let expected = [
        "id: UInt64",
        "count: UInt32?",
        "state: Utf8",
        r#"lines: [{item: Utf8, unit_price: Float64, sent: Timestamp(ns, "UTC")?}]"#,
        "labels: Map{key: Utf8, value: Int32}",
        "name: Utf8?",
        "account: Int32?",
        r#"at: Timestamp(ns, "UTC")?"#,
        "took: Duration(ns)?",
        "token: Binary?",
        "gift: Boolean?",
        "extra: Binary?",
        "detail: {type_url: Utf8, value: Binary}?",
        "parent: Binary?",
        "legacy: Utf8",
        "size: Utf8?",
        "weights: [Float32]",
        "(shop.urgent): Boolean?",
    ];
    assert_eq!(outline(&batch), expected);
    assert_eq!(batch["id"].as_primitive::<UInt64Type>().values(), &[0, u64::MAX, 0]);
    assert_eq!(Vec::from_iter(batch["count"].as_primitive::<UInt32Type>()), [None, Some(0), None]);
    assert_eq!(Vec::from_iter(batch["state"].as_string::<i32>().iter().flatten()), ["NEW", "7", "NEW"]);
    assert_eq!(batch["at"].as_primitive::<TimestampNanosecondType>().value(1), -999_999_000);
    assert_eq!(batch["took"].as_primitive::<DurationNanosecondType>().value(1), -1_000_005_000);
}

#[test]
fn spark_gets_no_unsigned_numbers_and_no_nanoseconds() {
    let batch = assert_comes_back(&[order(FULL)], &options(|options| options.profile = Profile::Spark));
    let columns = outline(&batch);
    assert_eq!(columns[..2], ["id: Decimal128(20, 0)", "count: Int64?"]);
    assert_eq!(columns[7..9], [r#"at: Timestamp(µs, "UTC")?"#, "took: Duration(µs)?"]);
    assert_eq!(batch["id"].as_primitive::<Decimal128Type>().value(0), u64::MAX.into());
}

#[test]
fn a_time_that_does_not_fit_names_the_form_that_holds_it() {
    let last = [order(""), order("lines {} lines { sent { seconds: 253402300799 } }")];
    assert_eq!(
        to_batch(&last, &Options::default()).unwrap_err().to_string(),
        "row 1, in lines[1].sent: the timestamp of 253402300799 s and 0 ns does not fit a column of nanoseconds; \
         set `time` to `Micros`"
    );
    let cases = [
        ("at { seconds: 9223372036 nanos: 854775807 }", Time::Nanos, None),
        ("at { seconds: -9223372037 nanos: 145224192 }", Time::Nanos, None),
        ("at { seconds: 9223372036 nanos: 854775808 }", Time::Nanos, Some(Time::Struct)),
        ("at { nanos: 1 }", Time::Micros, Some(Time::Struct)),
        ("at { seconds: 1 nanos: -1 }", Time::Nanos, Some(Time::Struct)),
        ("at { nanos: 1000000000 }", Time::Nanos, Some(Time::Struct)),
        ("took { nanos: -1 }", Time::Nanos, None),
        ("took { seconds: 1 nanos: -1 }", Time::Nanos, Some(Time::Struct)),
        ("took { seconds: -315576000000 }", Time::Nanos, Some(Time::Micros)),
    ];
    for (text, time, remedy) in cases {
        let error = to_batch(&[order(text)], &options(|options| options.time = time)).err();
        assert_eq!(error.map(|error| error.remedy().cloned()), remedy.map(|time| Some(Remedy::Time(time))), "{text}");
        assert_comes_back(&[order(text)], &options(|options| options.time = remedy.unwrap_or(time)));
    }
}

#[test]
fn a_string_that_is_not_utf8_is_refused_or_kept_as_bytes() {
    let orders = [with_bytes("", b"\x7a\x01\xff")];
    let error = to_batch(&orders, &Options::default()).unwrap_err();
    assert_eq!(error.to_string(), "row 0, in legacy: the string is not UTF-8; set `strings` to `Binary`");
    let batch = assert_comes_back(&orders, &options(|options| options.strings = Strings::Binary));
    assert_eq!(batch["legacy"].as_binary::<i32>().value(0), b"\xff");
    assert!(batch["name"].data_type().is_string());
}

#[test]
fn unknown_fields_are_refused_kept_or_dropped() {
    let unknown = |choice| options(|options| options.unknown_fields = choice);
    // In the order itself, in a line, in a wrapper and in an empty message.
    let cases: [(&[u8], _); 4] = [
        (b"\xf8\x01\x01", ""),
        (b"\x22\x02\x48\x01", "lines[0]"),
        (b"\x52\x02\x48\x01", "token"),
        (b"\x5a\x02\x48\x01", "gift"),
    ];
    for (bytes, path) in cases {
        let orders = [with_bytes("id: 1", bytes)];
        let error = to_batch(&orders, &Options::default()).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::UnknownField(9 | 31)), "{error}");
        assert_eq!((error.path().as_str(), error.remedy()), (path, Some(&Remedy::KeepUnknownFields)));
        assert_comes_back(&orders, &unknown(Unknown::Keep));
        let dropped = encoder(&shop("Order")).encode(&to_batch(&orders, &unknown(Unknown::Drop)).unwrap()).unwrap();
        assert!(dropped.value(0).len() < orders[0].serialized_size());
    }

    let in_timestamp = [with_bytes("", b"\x42\x02\x48\x01")];
    let mut keep = unknown(Unknown::Keep);
    assert_eq!(to_batch(&in_timestamp, &keep).unwrap_err().remedy(), Some(&Remedy::Time(Time::Struct)));
    keep.time = Time::Struct;
    assert_comes_back(&in_timestamp, &keep);
}

#[test]
fn a_number_that_a_closed_enum_lacks_is_blamed_on_its_field() {
    let error = to_batch(&[with_bytes("", b"\x80\x01\x09")], &Options::default()).unwrap_err();
    assert_eq!((error.path().as_str(), error.remedy()), ("size", Some(&Remedy::KeepUnknownFields)));
}

#[test]
fn extensions_that_generated_code_brings_from_another_pool_are_unknown_fields() {
    use codegen_tests::{borrower::reuse::STAMPS, proto2::Base};

    let base = Base::builder().add_extension(&STAMPS, 5).add_extension(&STAMPS, -1).build().unwrap();
    let to_batch = |choice| {
        Mapping::new(&Base::descriptor(), &options(|options| options.unknown_fields = choice))?.to_batch([&base])
    };
    let error = to_batch(Unknown::Refuse).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::UnknownField(51)), "{error}");
    let back = |choice| encoder(&Base::descriptor()).encode(&to_batch(choice).unwrap()).unwrap().value(0).to_vec();
    assert_eq!(back(Unknown::Keep), base.to_vec());
    assert_eq!(back(Unknown::Drop), b"");
}

#[test]
fn a_field_keeps_its_name_if_that_is_the_one_for_unknown_fields() {
    let ty = compile("syntax = 'proto3'; message M { int32 _unknown_fields = 1; }").message("M").unwrap();
    let message = DynamicMessage::parse(&ty, b"\x08\x01\x10\x02").unwrap();
    let batch = assert_comes_back(&[message], &options(|options| options.unknown_fields = Unknown::Keep));
    assert_eq!(outline(&batch), ["_unknown_fields: Int32", "_unknown_fields_: Binary?"]);
}

#[test]
fn rows_without_any_field_are_still_counted() {
    assert_comes_back(&vec![DynamicMessage::new(&Empty::descriptor()); 3], &Options::default());
}

#[test]
fn only_chosen_columns_are_built() {
    let paths = ["lines.item", "(shop.urgent)", "parent.parent.id", "at.seconds", "detail.value", "detail", "id"];
    // Neither the unknown field nor the time that no column of nanoseconds holds is in the way.
    let orders = [with_bytes(&format!("{FULL} lines {{ sent {{ nanos: -1 }} }}"), b"\xf8\x01\x01")];
    let batch = to_batch(&orders, &choosing(&paths)).unwrap();
    let expected = [
        "lines: [{item: Utf8}]",
        "(shop.urgent): Boolean?",
        "parent: {parent: {id: UInt64}?}?",
        "at: {seconds: Int64}?",
        "detail: {type_url: Utf8, value: Binary}?",
        "id: UInt64",
    ];
    assert_eq!(outline(&batch), expected);
    assert_eq!(batch["parent"].as_struct()["parent"].as_struct()["id"].as_primitive::<UInt64Type>().value(0), 3);

    let error = |path| to_batch(&orders, &choosing(&[path])).unwrap_err().to_string();
    assert_eq!(error("lines.price"), r#"in lines: shop.Line has no field "price""#);
    assert_eq!(error("id.low"), r#"in id: uint64 has no field "low""#);
    assert_eq!(error(&["parent"; 17].join(".")), "the path of a column may have 16 steps at most");
}

#[test]
fn a_type_is_unrolled_inside_itself_as_often_as_asked() {
    let ty = compile("syntax = 'proto3'; message Tree { repeated Tree kids = 1; }").message("Tree").unwrap();
    let tree = message(&ty, "kids { kids { kids { kids {} } } } kids {}");
    let batch = assert_comes_back(&[tree], &options(|options| options.recursion = 2));
    assert_eq!(outline(&batch), ["kids: [{kids: [{kids: [Binary]}]}]"]);
}

#[test]
fn a_message_from_another_pool_is_taken_but_not_one_of_another_type() {
    let batch = to_batch(&[order(FULL)], &Options::default()).unwrap();
    let stored = Mapping::from_schema(&batch.schema()).unwrap().unwrap();
    assert_eq!(stored.to_batch([&order(FULL)]).unwrap(), batch);
    let error = stored.to_batch([&Empty::builder().build()]).unwrap_err();
    assert_eq!(error.to_string(), "row 0: expected a shop.Order, found a google.protobuf.Empty");
}

#[test]
fn metadata_is_absent_or_whole() {
    assert!(Mapping::from_schema(&Schema::empty()).unwrap().is_none());
    let whole = to_batch(&[order("")], &Options::default()).unwrap().schema();
    for key in ["wiretree.type", "wiretree.descriptor_set", "wiretree.options"] {
        let mut metadata = whole.metadata().clone();
        metadata.extend([(key, "////")]);
        assert!(Mapping::from_schema(&Schema::empty().with_metadata(metadata)).is_err(), "{key}");
    }
}

#[test]
fn a_long_binary_column_gives_its_first_wrong_row() {
    let mapping = Mapping::new(&shop("Order"), &Options::default()).unwrap();
    let mut orders: Vec<_> = (0..600).map(|id| order(&format!("id: {id} lines {{ item: 'a' }}"))).collect();
    let decode = |orders: &[DynamicMessage], nulls| {
        let (offsets, bytes, _) = BinaryArray::from_iter_values(orders.iter().map(DynamicMessage::to_vec)).into_parts();
        mapping.decode(&BinaryArray::new(offsets, bytes, nulls), &ParseOptions::new())
    };
    assert_eq!(mapping.flatten(decode(&orders, None).unwrap()), mapping.to_batch(&orders).unwrap());

    orders[300] = order("at { nanos: -1 }");
    orders[301] = order("lines {} lines { sent { nanos: -1 } }");
    let place = |error: wiretree_arrow::Error| (error.row(), error.path().to_string());
    assert_eq!(decode(&orders, None).map_err(place), Err((Some(300), "at".into())));
    let hidden = (0..600).map(|row| row != 300).collect();
    assert_eq!(decode(&orders, Some(hidden)).map_err(place), Err((Some(301), "lines[1].sent".into())));
}

#[test]
fn an_error_has_the_path_through_lists_and_maps() {
    let schema = "syntax = 'proto3'; message M { repeated N list = 1; } message N { map<int32, O> map = 1; } message O { int32 n = 1; }";
    let ty = compile(schema).message("M").unwrap();
    let whole = message(&ty, "list { map { key: 1 } } list {} list { map { key: 2 } map { key: -3 value { n: 77 } } }");
    // The last field becomes one with another number.
    let mut bytes = whole.to_vec();
    let at = bytes.windows(2).position(|field| field == [8, 77]).unwrap();
    bytes[at] = 16;
    let error = to_batch(&[whole, DynamicMessage::parse(&ty, bytes).unwrap()], &Options::default()).unwrap_err();
    assert_eq!((error.row(), error.path().as_str()), (Some(1), "list[2].map[-3]"));
}

#[test]
fn a_damaged_value_of_a_binary_column_is_found() {
    let mapping = Mapping::new(&shop("Order"), &Options::default()).unwrap();
    let column = BinaryArray::from_opt_vec(vec![None, Some(b"\x22\x03\x0a\x01\xff")]);
    assert_eq!(
        mapping.decode(&column, &ParseOptions::new()).unwrap_err().to_string(),
        "row 1, in lines[0].item: at byte 2 of the value, the string is not UTF-8 from its byte 0 on"
    );
    let error = mapping.decode(&Int32Array::from(vec![1]), &ParseOptions::new()).unwrap_err();
    assert_eq!(error.to_string(), "a column of Int32 cannot hold messages");
}
