use std::fs;

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::{model, nested, number, orders, shop};

/// Applies each edit to `order.bin`, and asks the written file a question.
#[track_caller]
fn assert_edits(cases: &[(&str, &str, &str)]) {
    let (sandbox, quote) = (shop(), |text| shlex::try_quote(text).unwrap());
    for (edit, question, answer) in cases {
        let edited = sandbox.run(&format!("edit {} order.bin -o - $ORDER", quote(edit))).bytes();
        let found = sandbox.run_with_stdin(&format!("query -c {} - $ORDER", quote(question)), edited).text();
        assert_eq!(found.trim_end(), *answer, "{edit}");
    }
}

#[test]
fn sets_every_kind_of_field() {
    assert_edits(&[
        (
            r#".id -= 1 | .status = "SHIPPED" | .discount = 0"#,
            "[.id, .status, .discount]",
            r#"[18446744073709551614,"SHIPPED",0]"#,
        ),
        (r#".paid_by.full_name = """#, "[.card, .paid_by]", "[null,{}]"),
        (r#".paid_by.emails[] += "!""#, "[.card, .paid_by]", r#"["4242",null]"#),
        (".status = 9 | .items[0].count /= 2", "[.status, .items[0].count]", "[9,1]"),
        (r#".paid_by.emails += ["a"]"#, "[.card, .paid_by]", r#"[null,{"emails":["a"]}]"#),
        (r#".receipt = ("aGk" | frombase64) | .note = (.receipt | @base64d)"#, "[.receipt, .note]", r#"["aGk=","hi"]"#),
        (r#".placed_at = "1970-01-01T00:01:00Z""#, ".placed_at", r#""1970-01-01T00:01:00Z""#),
        (
            r#".labels.a = "b" | .shelves[2].count = 4"#,
            "[.labels, .shelves[2]]",
            r#"[{"a":"b","gift":"yes"},{"count":4}]"#,
        ),
        (r#".items[3] = {name: "new"} | .items[].count += 1"#, "[.items[].count]", "[3,2,6,1]"),
        (
            r#".items |= sort_by(.price) | .weights[2] = "-Infinity""#,
            "[.items[].count, .weights[2]]",
            r#"[5,2,1,"-Infinity"]"#,
        ),
        (r#". * {customer: {fullName: "Al"}}"#, ".customer", r#"{"full_name":"Al","emails":["z@example.com"]}"#),
        (r#"walk(if . == "tea" then "chai" end)"#, "[.items[].name]", r#"["chai","cup","chai"]"#),
        ("{id: 1, parts: [{customer}]}", "[keys, .parts[0].customer.full_name]", r#"[["id","parts"],"Zoë"]"#),
    ]);
}

#[test]
fn an_update_that_stores_nothing_creates_no_message() {
    let nothing = [
        ".paid_by.emails |= map(ascii_upcase)",
        ".paid_by.emails += []",
        ".paid_by.emails[1:] |= reverse",
        ".paid_by.full_name |= .",
        r#".paid_by.full_name |= if . == "Al" then "Bo" end"#,
        ".parts[0].labels |= with_entries(.)",
        ".parts[0].shelves[1].count |= .",
    ];
    assert_edits(&nothing.map(|edit| (edit, "[.card, .paid_by, .parts]", r#"["4242",null,[]]"#)));
    assert_edits(&[
        (r#".paid_by.full_name //= "Al""#, ".paid_by", r#"{"full_name":"Al"}"#),
        (".parts[0].customer = {} | .shelves[1].count += 0", "[.parts, .shelves[1]]", r#"[[{"customer":{}}],{}]"#),
        (r#".parts[0].labels.a = "b""#, ".parts", r#"[{"labels":{"a":"b"}}]"#),
    ]);
}

#[test]
fn numbers_and_paths_keep_their_meaning() {
    assert_edits(&[
        (".id /= 5", ".id", "3689348814741910323"),
        (".id |= (. - . % 1000) / 1000", ".id", "18446744073709551"),
        (r#".note = (.weights + [-infinite] | join(" "))"#, ".note", r#""0.1 2 NaN -Infinity""#),
        ("pick(.items[0].name, .shelves[7])", ".", r#"{"items":[{"name":"tea"}],"shelves":{"7":{"name":"jam"}}}"#),
    ]);
}

#[test]
fn deletes_what_the_paths_meant_before_any_was_deleted() {
    assert_edits(&[
        ("del(.items[0, 1])", "[.items[].count]", "[5]"),
        (r#"del(.items[] | select(.name == "tea"))"#, "[.items[].name]", r#"["cup"]"#),
        (
            "del(.items[].price, .items[:1], .labels.gift, .card)",
            "[.items, .labels, .card]",
            r#"[[{"name":"cup","count":1},{"name":"tea","count":5}],{},null]"#,
        ),
        (".customer = null | .items[1] |= empty", "[.customer, .items[].count]", "[null,2,5]"),
        (
            "del(.paid_by.full_name, .shelves[3].name, .items[8])",
            "[.card, (.shelves, .items | length)]",
            r#"["4242",1,3]"#,
        ),
    ]);
}

#[test]
fn untouched_bytes_stay_as_they_were() {
    // Out of order, with a padded varint and an unknown field: nothing that a writer would produce.
    let odd_item = |name| nested(3, [b"\x10\x82\x00", &number(50, 1)[..], &nested(1, name)].concat());
    let order = |id, items: &[Vec<u8>]| {
        [number(1, id), items.concat(), nested(14, "a note long enough"), number(99, 1)].concat()
    };
    let (sandbox, original) = (shop(), order(1, &[odd_item("a"), odd_item("b")]));
    let edit = |filter: &str| sandbox.run_with_stdin(&format!("edit '{filter}' - -o - $ORDER"), &original).bytes();

    for nothing in
        [".", ".items[].name |= .", "walk(.)", ".items[0].count = 2", "del(.items[].price)", ".items |= map(.)"]
    {
        assert_eq!(edit(nothing), original, "{nothing}");
    }
    assert_eq!(edit(".id = 2"), order(2, &[odd_item("a"), odd_item("b")]));
    assert_eq!(edit(". + {id: 2} | .items |= reverse"), order(2, &[odd_item("b"), odd_item("a")]));
    let rewritten = nested(3, [&nested(1, "c")[..], b"\x10\x82\x00", &number(50, 1)].concat());
    assert_eq!(edit(".items[1].name = \"c\""), order(1, &[odd_item("a"), rewritten]));
}

#[test]
fn a_string_that_is_not_utf8_can_be_moved() {
    let moved =
        shop().run_with_stdin("edit '.id = .city | del(.city)' - -o - --proto old.proto", nested(2, b"K\xf6ln"));
    assert_eq!(moved.bytes(), nested(1, b"K\xf6ln"));
}

#[test]
fn refuses_what_the_schema_does_not_allow() {
    let sandbox = shop();
    let edits = [
        ".custmer.full_name = \"a\"",
        ".items[1].count = \"many\"",
        ".items[1].count = 1.5",
        ".items[].count = 3000000000",
        ".id = -1",
        ".id = 9007199254740993 + 0.0",
        ".paid_by |= with_entries(.)",
        ".weights[0] = 1e99",
        ".weights += [null]",
        ".status = \"SHIPED\"",
        ".items += [{nmae: \"a\"}]",
        ".items[7].name = \"a\"",
        ".items = .customer",
        ".customer = .items[0]",
        ".receipt = \"plain text!\"",
        ".labels.a = 1",
        ".placed_at = \"yesterday\"",
        ". + {colour: 1}",
        "{card: \"1\", paid_by: {}}",
        ".customer",
        ".id = 1, .id = 2",
        "empty",
    ];
    let errors = edits.map(|edit| {
        let run = sandbox.run(&format!("edit '{edit}' order.bin -o out.bin $ORDER"));
        assert!(run.status == 2 && !sandbox.path("out.bin").exists(), "{edit}");
        run.stderr
    });
    expect![[r#"
        error: order.bin: .custmer: shop.Order has no field custmer; did you mean customer?
        error: order.bin: .items[1].count: expected int32, found "many"
        error: order.bin: .items[1].count: expected int32, found 1.5
        error: order.bin: .items[0].count: expected int32, found 3000000000
        error: order.bin: .id: expected uint64, found -1
        error: order.bin: .id: 9007199254740992 is a float whose last digits may be wrong; calculate with integers
        error: order.bin: cannot use .paid_by (null) as array or object
        error: order.bin: .weights[0]: the number is too large for a float
        error: order.bin: .weights[3]: expected float, found null
        error: order.bin: .status: shop.Status has no value SHIPED; did you mean SHIPPED?
        error: order.bin: .items[3].nmae: shop.Item has no field nmae; did you mean name?
        error: order.bin: .items[7]: the list has only 3 elements
        error: order.bin: .items: expected an array, found .customer (a message, shop.Customer)
        error: order.bin: .customer: expected shop.Customer, found .items[0] (a message, shop.Item)
        error: order.bin: .receipt: found the string "plain text!", but expected bytes; pass a string through `tobytes` if it is text, or through `frombase64` or `fromhex`
        error: order.bin: .labels["a"]: expected string, found 1
        error: order.bin: .placed_at: expected a time from the year 1 to 9999, such as "2024-05-17T09:30:00Z", found `"yesterday"`
        error: order.bin: .colour: shop.Order has no field colour; it has id, customer, items, status, labels, shelves, receipt, weights, discount, card, paid_by, placed_at, extra, note, parts
        error: order.bin: .paid_by: card is set too, and they are in one oneof
        error: order.bin: the filter must give a whole shop.Order, but gave .customer (a message, shop.Customer); change a part with `.field = value` or `.field |= filter`
        error: order.bin: the filter gave more than one message; join changes with `|`, not `,`
        error: the filter gave no message, so nothing was written
    "#]].assert_eq(&errors.concat());
    sandbox.write("job.bin", nested(1, "j")).session(
        &["edit 'del(.id)' job.bin -i --proto old.proto"],
        expect![[r#"
        $ wiretree edit 'del(.id)' job.bin -i --proto old.proto
        --- stderr
        error: job.bin: without --allow-partial, the result cannot be written: missing required fields: id
        --- status 2
    "#]],
    );
}

#[test]
fn a_stream_can_lose_and_gain_records() {
    let edited = shop()
        .run_with_stdin("edit 'select(.id != 2) | ., (.id += 10)' - -o - --framing delimited $ORDER", orders(1..4));
    assert_eq!(edited.bytes(), orders([1, 11, 3, 13]));
}

fn files_in(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path("")).unwrap().count()
}

#[test]
fn a_failed_edit_leaves_the_original_whole_and_nothing_else() {
    let (sandbox, stream) = (shop(), orders(1..30_000));
    let before = files_in(sandbox.write("s.bin", &stream));
    let run =
        sandbox.run("edit 'if .id == 29000 then error(\"late\") end' s.bin --in-place --framing delimited $ORDER");
    assert_eq!(run.stderr, "error: s.bin: record 28999: late\n");
    assert!(sandbox.read("s.bin") == stream && files_in(&sandbox) == before);
}

#[cfg(unix)]
#[test]
fn in_place_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    let path = sandbox.write("m.onnx", model()).path("m.onnx");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o751)).unwrap();
    symlink("m.onnx", sandbox.path("link.onnx")).unwrap();

    sandbox.run("edit '.ir_version = 9' link.onnx --in-place").bytes();
    assert_eq!(sandbox.read("m.onnx"), [&number(1, 9), &model()[2..]].concat());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o751);
    assert!(sandbox.path("link.onnx").is_symlink());
}
