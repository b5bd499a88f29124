use crate::sample::{SAMPLE, assert_edits, assert_queries, query, sample};

const ALL: &str = r#"
    at { seconds: 1767225600 nanos: 500000000 }
    took { seconds: 90 }
    any { [type.googleapis.com/Sample] { name: "in" any { [x/google.protobuf.Duration] { seconds: 1 } } } }
    json { fields { key: "a" value { list_value { values { number_value: 1 } values { null_value: NULL_VALUE } } } } }
    wrapped { value: 0 }
    mask { paths: "a_b" }
"#;

#[test]
fn they_print_as_in_protojson_and_read_back() {
    let message = sample(&format!(r#"{ALL} big: 9007199254740993 data: "\377" floats: [nan, 0.1] slots {{ key: 1 }}"#));
    assert_eq!(wiretree::json::parse_dynamic(&SAMPLE, query(&message, ".")).unwrap(), message);
    assert_queries(
        ALL,
        r#"
        .at, .took, .json, .wrapped, .mask => "2026-01-01T00:00:00.500Z" "90s" {"a":[1,null]} 0 "aB"
        .any => {"@type":"type.googleapis.com/Sample","name":"in","any":{"@type":"x/google.protobuf.Duration","value":"1s"}}
        "#,
    );
}

#[test]
fn their_fields_can_be_named() {
    assert_queries(
        ALL,
        r#"
        .at.seconds, .at.nanos, .wrapped.value, .mask.paths => 1767225600 500000000 0 ["a_b"]
        .json.a[0], .json.fields.a.list_value.values[0].number_value => 1 1
        .any.name, .any.type_url, (.any | unpack | .name) => "in" "type.googleapis.com/Sample" "in"
        .at.second => error: .at.second: google.protobuf.Timestamp has no field second; did you mean seconds?
        "#,
    );
}

#[test]
fn times_compare_as_times_and_go_into_date_functions() {
    assert_queries(
        ALL,
        r#"
        .at > ("2026-01-01T00:00:00Z", "2026-01-01T00:00:01Z", "2026-01-01T00:30:00+01:00", "2026-01-01") => true false true true
        .at == "2026-01-01T01:00:00.5+01:00" => true
        .took < ("100s", "9s", 100), .took == "90.000s" => true false true true
        .at | todate, strftime("%Y"), mktime, fromdate, gmtime[0] => "2026-01-01T00:00:00Z" "2026" 1767225600 1767225600.5 2026
        .took as $t | $t > "2m" => error: cannot compare .took with "2m": expected a duration such as "90.5s"
        [.took, .took] | add => error: cannot calculate with .took (a message, google.protobuf.Duration); `tonumber` gives its seconds
        [.took, .took | tonumber] | add => 180
        "after " + .took, ([.at | strings] | length) => "after 90s" 1
        .took > "1m" => error: cannot compare .took with "1m": expected a duration such as "90.5s"
        "#,
    );
}

#[test]
fn a_time_that_is_out_of_range_still_compares_as_a_time() {
    assert_queries(
        "at { seconds: -99999999999 nanos: 1 } child { at { seconds: -99999999998 } child { at {} } }",
        r#"
        .at < "2026-01-01", .at < 0, .at < .child.at, .at < .child.child.at => true true true true
        [.child.at, .at] | min.seconds => -99999999999
        "#,
    );
}

#[test]
fn a_time_is_not_put_out_of_range() {
    let message = sample("at { seconds: 1767225600 } took { seconds: 1 nanos: 5 }");
    for code in [".at.seconds *= 1000", ".at.nanos = -1", ".at = {nanos: 1000000000}", ".took.seconds = -1"] {
        let answer = query(&message, &format!("{code} | tobytes"));
        assert!(answer.starts_with("error: .at: ") || answer.starts_with("error: .took: "), "{code}: {answer}");
    }
    assert_edits("took { seconds: 1 nanos: 5 }", r#".took.seconds = -1 | .took.nanos = 0 => {"took":"-1s"}"#);
}

#[test]
fn they_are_edited_in_either_form() {
    assert_edits(
        r#"any { [x/Sample] { name: "in" } }"#,
        r#"
        .any.big = 1 => {"any":{"@type":"x/Sample","name":"in","big":"1"}}
        .any = {"@type": "x/Sample", tags: ["t"]} => {"any":{"@type":"x/Sample","tags":["t"]}}
        del(.any) | .at = "2026-01-01T00:00:00Z" | .at.seconds += 1 => {"at":"2026-01-01T00:00:01Z"}
        del(.any) | .wrapped = 2 | .wrapped += 1 => {"wrapped":3}
        del(.any) | .json = {a: [1]} | .json.a += [null] | .json.b.c = true => {"json":{"a":[1,null],"b":{"c":true}}}
        del(.any) | .json = {a: 1, b: 2} | del(.json.a) | .json += {c: 3} => {"json":{"b":2,"c":3}}
        "#,
    );
}

#[test]
fn a_struct_is_not_damaged_by_a_key_named_as_its_field_nor_by_a_long_integer() {
    let message = sample(r#"json { fields { key: "a" value { number_value: 1 } } }"#);
    for code in ["del(.json.fields)", ".json.fields = {b: 2}", "del(.json.fields.a)", "del(.. | .fields?)"] {
        let answer = query(&message, code);
        assert!(answer.starts_with(r#"error: .json: "fields" may mean a key"#), "{code}: {answer}");
    }
    assert_edits(
        r#"json { fields { key: "a" value { number_value: 1 } } }"#,
        r#"
        .json.fields.a.string_value = "x" => {"json":{"a":"x"}}
        .json += {fields: true} => {"json":{"a":1,"fields":true}}
        .json += {fields: true} | del(.json.fields, .json.a) => {"json":{}}
        .json.a = 9007199254740993 => error: .json.fields["a"]: a Value would round 9007199254740993; store its `tostring`
        "#,
    );
}
