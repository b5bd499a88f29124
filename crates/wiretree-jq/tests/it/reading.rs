use wiretree_jq::{Error, Filter, Host, Value};

use crate::sample::{assert_queries, query, sample};

#[test]
fn bytes_equal_their_text_base64_and_hex() {
    assert_queries(
        r#"data: "hello" blobs: ["\377\000", "hello"]"#,
        r#"
        .data => "aGVsbG8="
        .data == ("hello", "aGVsbG8=", "aGVsbG8", "68656c6c6f", "68656C6C6F", "hell") => true true true true true false
        .blobs[0] == ("/wA=", "_wA", "ff00") => true true true
        .blobs == ["ff00", "hello"] => true
        .blobs | index("hello"), . - ["ff00"], contains(["ell"]) => 1 ["aGVsbG8="] true
        .data | IN("a", "hello"), @hex, @base64, @base64d, length => true "68656c6c6f" "aGVsbG8=" "hello" 5
        .data == (("68656c6c6f" | fromhex), ("aGVs\nbG8=" | frombase64), ("hello" | tobytes)) => true true true
        .data == ("aGVsbG8=" | tobytes) => false
        .data as $key | {hello: 1}[$key], {"aGVsbG8=": 2}[$key], ({"68656c6c6f": 3} | has($key)) => 1 2 false
        reduce (.blobs[], ("31", "1" | tobytes)) as $key ({}; .[$key] += 1) => {"/wA=":1,"hello":1,"31":1,"1":1}
        {(.data): 1}, {ff00: 2}[.blobs[0]] => {"hello":1} 2
        .counts[.data] = 1 | .counts => {"hello":1}
        "6g" | fromhex => error: "6g" is not hex
        "#,
    );
}

#[test]
fn string_functions_work_on_bytes_that_are_text_and_find_nothing_in_others() {
    assert_queries(
        r#"name: "cat" data: "The dog" blobs: "dog\377""#,
        r#"
        [.. | strings | select(test("dog|cat")) | length] => [3,7]
        .data | contains("dog"), startswith("The"), endswith("g"), contains("VGhl") => true true true false
        .data | sub("dog"; "fox"), ascii_upcase, ltrimstr("The "), split(" ") => "The fox" "THE DOG" "dog" ["The","dog"]
        .data | [scan("\\w+")], capture("(?<a>d.)"), index("dog"), . + "!" => ["The","dog"] {"a":"do"} 4 "The dog!"
        .data | sub("dog"; "fox"), ltrimstr("x") | @base64d => "The fox" "The dog"
        .blobs[0] | test("dog"), contains("dog"), startswith("d"), [match("")], index("d") => false false false [] null
        .blobs[0] | sub("dog"; "x"), ascii_upcase, ltrimstr("d") | @hex => "646f67ff" "646f67ff" "646f67ff"
        .blobs[0] | contains("ff" | fromhex) => true
        .blobs[0] + "!" => error: cannot use 4 bytes as text: not UTF-8; try `@base64` or `@hex`
        "#,
    );
}

#[test]
fn an_enum_equals_its_name_and_its_number() {
    assert_queries(
        "color: GREEN colors: [BLUE, 7]",
        r#"
        .color, .colors => "GREEN" ["BLUE",7]
        .color == ("GREEN", 1, "BLUE", 2) => true true false false
        .color | tonumber, . > 0, test("^GR") => 1 true true
        .color < "BLUE", .color > "RED", .color < .colors[0] => true true true
        .colors - [2] => [7]
        .color == "GREN" => error: cannot compare .color with "GREN": Color has no value GREN; did you mean GREEN?
        "BLU" != .colors[] => error: cannot compare .colors with "BLU": Color has no value BLU; did you mean BLUE?
        .color | IN("RED", "GREN") => error: cannot compare .color with "GREN": Color has no value GREN; did you mean GREEN?
        [.. | select(. == "anything")] => []
        "#,
    );
}

#[test]
fn an_unset_field_reads_as_its_declared_default() {
    assert_queries(
        "kids {} kids { count: 5 }",
        r#"
        .count, has("count"), .big => 1 false null
        [.kids[].count] | add => 6
        .child.count, .child.child.count => 1 1
        .kids[9].count, .slots[9].count => null null
        "#,
    );
}

#[test]
fn a_quotient_of_integers_rounds_exactly() {
    assert_queries(
        "big: 1767225600999999999",
        "
        .big / 1000000000 | floor, ceil, trunc, round => 1767225600 1767225601 1767225600 1767225601
        -.big / 1e9 | floor, ceil, trunc, round => -1767225601 -1767225600 -1767225600 -1767225601
        .big / 1000 / 1000 | floor => 1767225600999
        .big / 2 | floor, round => 883612800499999999 883612800500000000
        .big * 10 + 1, .big % 1000 => 17672256009999999991 999
        ",
    );
}

#[test]
fn the_origin_is_that_of_the_record_read_last() {
    let filter = Filter::compile(r#"., inputs | "\(input_filename) \(record_number)""#, [], Host::default()).unwrap();
    let rest = [(Some("a"), 1), (Some("a"), 2), (Some("b"), 3), (None, 4)].into_iter().map(|(file_name, number)| {
        filter.set_origin(file_name, number);
        Ok(filter.input(sample("")))
    });
    let mut origins = Vec::new();
    let flow = filter.run(Value::default(), rest, |origin| {
        origins.extend(origin.to_raw_string());
        Ok::<_, Error>(())
    });
    assert!(flow.unwrap().is_continue());
    assert_eq!(origins, ["null null", "a 1", "a 2", "b 3", "null 4"]);
}

/// A whole path and a condition take short cuts, which a step by a variable does not.
#[test]
fn a_path_gives_what_its_steps_give_one_by_one() {
    let long = "x".repeat(300);
    let inner =
        format!(r#"name: "{long}" data: "d" color: BLUE nums: 4 colors: GREEN strict {{ name: "s" }} took {{}}"#);
    let message = sample(&format!(
        r#"{inner} child {{ {inner} }} kids {{ {inner} }} named {{ key: "k" value {{ {inner} }} }} counts {{ key: "k" value: 1 }}"#
    ));
    let starts =
        ["", ".child", ".child.child", ".kids[0]", ".kids[1]", ".kids[-1]", ".named.k", ".named.z", ".slots[1]"];
    let ends = ".name .big .data .color .count .nums .nums[0] .nums[1] .nums[1].a .colors[0] .tags[0] .counts.k .counts.z \
        .counts[0] .strict.plain .strict.name .took.seconds .at.nanos .wrapped .nope .name.a .child";
    for (start, end) in starts.into_iter().flat_map(|start| ends.split(' ').map(move |end| (start, end))) {
        let path = format!("{start}{end}");
        let steps = path.replace('[', ".").replace(']', "");
        let steps = steps[1..]
            .split('.')
            .map(|step| if step.parse::<i32>().is_ok() { step.into() } else { format!("{step:?}") });
        let stepwise = format!("reduce ({}) as $step (.; .[$step])", steps.collect::<Vec<_>>().join(","));
        let chain = format!(".{} | select({end} != 4) | {end} | select(.)", start.trim_start_matches('.'));
        let by_jaq = format!("{stepwise} | if . != 4 and . then . else empty end");
        assert_eq!(query(&message, &chain), query(&message, &by_jaq), "{chain}");
        let code = "try [PATH, (PATH and .big), (.big or PATH == 4), (select(PATH) | 1), (PATH // empty)] catch .";
        assert_eq!(
            query(&message, &code.replace("PATH", &path)),
            query(&message, &code.replace("PATH", &stepwise)),
            "{path}"
        );
    }
}
