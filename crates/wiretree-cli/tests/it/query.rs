use expect_test::expect;

use crate::shop::{nested, orders, shop};

/// Runs all filters in one process on `order.bin`; each must print just its JSON.
#[track_caller]
fn assert_outputs(cases: &[(&str, &str)]) {
    let filter = cases.iter().map(|(filter, _)| format!("(try ({filter}) catch .)")).collect::<Vec<_>>().join(", ");
    let outputs = shop().run(&format!("query -c {} order.bin $ORDER", shlex::try_quote(&filter).unwrap())).text();
    for ((filter, expected), output) in cases.iter().zip(outputs.lines()) {
        assert_eq!(output, *expected, "{filter}");
    }
    assert_eq!(outputs.lines().count(), cases.len());
}

#[test]
fn prints_the_fields_that_are_set() {
    shop().session(&["query -c . order.bin $ORDER", "query -S .customer order.bin $ORDER"], expect![[r#"
        $ wiretree query -c . order.bin $ORDER
        {"id":18446744073709551615,"customer":{"full_name":"Zoë","emails":["z@example.com"]},"items":[{"name":"tea","count":2,"price":3.5},{"name":"cup","count":1,"price":12},{"name":"tea","count":5,"price":0.1}],"status":"PAID","labels":{"gift":"yes"},"shelves":{"7":{"name":"jam"}},"receipt":"dG90YWz/","weights":[0.1,2,"NaN"],"card":"4242","extra":{"@type":"type.googleapis.com/shop.Item","name":"bow"}}
        $ wiretree query -S .customer order.bin $ORDER
        {
          "emails": [
            "z@example.com"
          ],
          "full_name": "Zoë"
        }
    "#]]);
}

#[test]
fn reads_fields_as_the_manual_says() {
    assert_outputs(&[
        (".id", "18446744073709551615"),
        (".id - 1", "18446744073709551614"),
        (".customer.full_name == .customer.fullName", "true"),
        (".status", r#""PAID""#),
        (".weights", r#"[0.1,2,"NaN"]"#),
        (".weights[0] == 0.1", "true"),
        ("[.discount, .paid_by, .placed_at]", "[null,null,null]"),
        ("[.note, .parts, .shelves[7].count]", r#"["",[],0]"#),
        ("[.paid_by.full_name, .paid_by.emails, .paid_by.emails[], .items[9].name]", "[null,null,null]"),
        (
            r#"[has("card"), has("note"), has("nonsense"), (.labels | has("gift")), (.items | has(3))]"#,
            "[true,false,false,true,false]",
        ),
        (r#"[.shelves[7].name, .shelves["7"].name, .shelves[8], .labels.none]"#, r#"["jam","jam",null,null]"#),
        ("[.items[-1].count, (.items[1:] | map(.name))]", r#"[5,["cup","tea"]]"#),
        (
            "[.customer, .items, .labels, .receipt, .discount, .id | type]",
            r#"["object","array","object","string","null","number"]"#,
        ),
        ("[.customer, .items, .labels, .customer.full_name | length]", "[2,3,1,3]"),
        (".items[0] | keys_unsorted", r#"["name","count","price"]"#),
        (r#".items[1] == {price: 12, name: "cup", count: 1}"#, "true"),
        ("[.. | .name? | strings]", r#"["tea","cup","tea","jam","bow"]"#),
        (".extra | unpack | [message_type, message_size, .name]", r#"["shop.Item",5,"bow"]"#),
    ]);
}

#[test]
fn bytes_read_as_base64_and_count_as_bytes() {
    assert_outputs(&[
        (".receipt", r#""dG90YWz/""#),
        (r#".receipt | [. == "dG90YWz/", tostring, @base64, length, .[-1]]"#, r#"[true,"dG90YWz/","dG90YWz/",6,255]"#),
        (".receipt[:5] | @base64d", r#""total""#),
        (r#".receipt | contains("tal" | tobytes)"#, "true"),
        (r#"[("hi" | @base64), ("aGk=" | @base64d), ([104, 105] | tobytes)]"#, r#"["aGk=","hi","aGk="]"#),
    ]);
}

#[test]
fn the_library_works_on_messages() {
    assert_outputs(&[
        (".items | group_by(.name) | map({(.[0].name): (map(.count) | add)}) | add", r#"{"cup":1,"tea":7}"#),
        (".items | [max_by(.price).name, (sort | map(.count))]", r#"["cup",[1,2,5]]"#),
        ("reduce .items[] as {$name, $count} ({}; .[$name] += $count)", r#"{"tea":7,"cup":1}"#),
        (r#".weights[:2] | join(" ")"#, r#""0.1 2""#),
        (".items[0] | with_entries(.key |= ascii_upcase)", r#"{"NAME":"tea","COUNT":2,"PRICE":3.5}"#),
        (".items[0] + {total: 7}", r#"{"name":"tea","count":2,"price":3.5,"total":7}"#),
        (".weights | map_values(tostring)[0]", r#""0.1""#),
        (r#"[.note, "a\"b,", 1, null] | [@csv, @tsv]"#, r#"["\"\",\"a\"\"b,\",1,","\ta\"b,\t1\t"]"#),
        ("[paths(. == 5)]", r#"[["items",2,"count"]]"#),
        (".customer | tojson | fromjson.emails", r#"["z@example.com"]"#),
        (r#"[.items[].name | select(test("^t") and IN("tea", "jam"))] | length"#, "2"),
        (
            "[(.weights | map(isnan)), nan == nan, ([1, nan, 0, nan] | sort)]",
            r#"[[false,false,true],false,["NaN","NaN",0,1]]"#,
        ),
        ("def select(f): 7; select(false)", "7"),
        ("[path(.items[0].name | select(true)), [.items[.items[1].count].name]]", r#"[["items",0,"name"],["cup"]]"#),
        ("[0, 1, 2, 3, 4] | [del(.[0, 2]), del(.[1:3], .[-1])]", "[[1,3,4],[0,3]]"),
    ]);
}

#[test]
fn proto2_has_extensions_groups_and_text_that_is_not_utf8() {
    let sandbox = shop();
    sandbox.write(
        "job.bin",
        [&nested(1, "j")[..], &nested(2, b"K\xf6ln"), b"\x23\x28\x02\x24", &nested(100, "ann")].concat(),
    );
    sandbox.session(
        &[r#"query -c '., .tries, ."[old.owner]"' job.bin --proto old.proto"#],
        expect![[r#"
            $ wiretree query -c '., .tries, ."[old.owner]"' job.bin --proto old.proto
            {"id":"j","city":"K�ln","limits":{"cpus":2},"[old.owner]":"ann"}
            3
            "ann"
        "#]],
    );
    assert_eq!(sandbox.run("query -j .city job.bin --proto old.proto").bytes(), b"K\xf6ln");
}

#[test]
fn errors_name_the_path_and_the_likely_fix() {
    shop().session(
        &[
            "query .custmer order.bin $ORDER",
            "query '.items[1].prize' order.bin $ORDER",
            "query '.items[] | .zzz' order.bin $ORDER",
            "query .paid_by.ful_name order.bin $ORDER",
            "query .items.name order.bin $ORDER",
            "query .shelves.top order.bin $ORDER",
            "query '.items + 1' order.bin $ORDER",
            "query '.status == \"PAYED\"' order.bin $ORDER",
            "query '.items | lenght' order.bin $ORDER",
            "query '.items | map(.name' order.bin $ORDER",
            "query '.id == $id' order.bin $ORDER",
            "query . order.bin",
        ],
        expect![[r#"
            $ wiretree query .custmer order.bin $ORDER
            --- stderr
            error: .custmer: shop.Order has no field custmer; did you mean customer?
            --- status 2
            $ wiretree query '.items[1].prize' order.bin $ORDER
            --- stderr
            error: .items[1].prize: shop.Item has no field prize; did you mean price?
            --- status 2
            $ wiretree query '.items[] | .zzz' order.bin $ORDER
            --- stderr
            error: .items[0].zzz: shop.Item has no field zzz; it has name, count, price
            --- status 2
            $ wiretree query .paid_by.ful_name order.bin $ORDER
            --- stderr
            error: .paid_by.ful_name: shop.Customer has no field ful_name; did you mean full_name?
            --- status 2
            $ wiretree query .items.name order.bin $ORDER
            --- stderr
            error: .items.name: .items is a list; did you mean .items[].name?
            --- status 2
            $ wiretree query .shelves.top order.bin $ORDER
            --- stderr
            error: .shelves: expected a key of type int32, found "top"
            --- status 2
            $ wiretree query '.items + 1' order.bin $ORDER
            --- stderr
            error: cannot calculate .items (a list of 3) + 1
            --- status 2
            $ wiretree query '.status == "PAYED"' order.bin $ORDER
            --- stderr
            error: cannot compare .status with "PAYED": shop.Status has no value PAYED; did you mean PAID?
            --- status 2
            $ wiretree query '.items | lenght' order.bin $ORDER
            --- stderr
            error: in the filter: the function lenght/0 is not defined; did you mean length/0?
              .items | lenght
                       ^
            --- status 2
            $ wiretree query '.items | map(.name' order.bin $ORDER
            --- stderr
            error: in the filter: expected closing parenthesis
              .items | map(.name
                                ^
            --- status 2
            $ wiretree query '.id == $id' order.bin $ORDER
            --- stderr
            error: in the filter: the variable $id is not defined
              .id == $id
                     ^
            --- status 2
            $ wiretree query . order.bin
            --- stderr
            error: the type of the message is not known; name it with --type, and give its schema with --proto or --descriptor-set unless it is built in
            --- status 2
        "#]],
    );
}

#[test]
fn flags_are_as_in_jq() {
    shop().write("a.bin", orders(1..3)).write("b.bin", orders([3])).session(
        &[
            "query -r '.id, .note' a.bin --framing delimited $ORDER",
            "query -sc 'map(.id)' a.bin b.bin --framing delimited $ORDER",
            "query -n 'reduce inputs as $order (0; . + $order.id)' a.bin b.bin --framing delimited $ORDER",
            "query -c --arg a 1 --argjson b '{\"c\": [2]}' '[$a, $b]' order.bin $ORDER",
            "query -e .discount order.bin $ORDER",
            "query 'if .id == 2 then error(\"no\") else .id | debug end' a.bin --framing delimited $ORDER",
            "query '.id, halt' a.bin --framing delimited $ORDER",
        ],
        expect![[r#"
            $ wiretree query -r '.id, .note' a.bin --framing delimited $ORDER
            1
            note
            2
            note
            $ wiretree query -sc 'map(.id)' a.bin b.bin --framing delimited $ORDER
            [1,2,3]
            $ wiretree query -n 'reduce inputs as $order (0; . + $order.id)' a.bin b.bin --framing delimited $ORDER
            6
            $ wiretree query -c --arg a 1 --argjson b '{"c": [2]}' '[$a, $b]' order.bin $ORDER
            ["1",{"c":[2]}]
            $ wiretree query -e .discount order.bin $ORDER
            null
            --- status 1
            $ wiretree query 'if .id == 2 then error("no") else .id | debug end' a.bin --framing delimited $ORDER
            1
            --- stderr
            ["DEBUG:",1]
            error: a.bin: record 1: no
            --- status 2
            $ wiretree query '.id, halt' a.bin --framing delimited $ORDER
            1
        "#]],
    );
}
