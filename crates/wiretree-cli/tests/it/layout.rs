//! `edit` keeps all that it does not touch in a file of JSON or text.

use expect_test::expect;

use crate::sandbox::Sandbox;
use crate::shop::shop;

const TEXT: &str = "# proto-message: shop.Order

note: 'Zoë'  # why
id: 0x10

# first
items <name: 'tea' count: 2>
# second
items <name: 'cup' count: 1>
";

const JSON: &str = r#"{
    "note": "Zo\u00eb ë",
    "id": 16,
    "customer": { "full_name": "Zoë" }
}
"#;

const TEXT_STREAM: &str = "# exported today
# record 0
id: 1 # one

# about the second
# record 1  # checked
note: 'b'
id: 2
# about either
# record 2
id: 3
# the end";

const JSON_LINES: &str = "{\"id\": 1, \"paid_by\": {}}\n\n  {\"note\":\"b\",\"id\":\"2\"} \n{\"id\": 3}\n\n";

/// What the edit makes of a file, which must be the same in place, onto itself, in another file and on standard output.
#[track_caller]
fn edited(sandbox: &Sandbox, name: &str, original: impl AsRef<[u8]>, arguments: &str) -> Vec<u8> {
    let edit = |output: &str| sandbox.write(name, &original).run(&format!("edit {arguments} {name} {output} $ORDER"));
    let piped = edit("-o -").bytes();
    let copy = format!("copy-{name}");
    for (output, written) in [("-i".to_owned(), name), (format!("-o {name}"), name), (format!("-o {copy}"), &copy)] {
        let run = edit(&output);
        assert!(run.status == 0 && !run.stderr.contains("warning"), "{run}");
        assert_eq!(sandbox.read(written), piped, "{output}");
    }
    piped
}

#[track_caller]
fn assert_edits(name: &str, original: &str, cases: &[(&str, &str)]) {
    let sandbox = shop();
    for (arguments, expected) in cases {
        assert_eq!(String::from_utf8(edited(&sandbox, name, original, arguments)).unwrap(), *expected, "{arguments}");
    }
}

#[test]
fn files_keep_their_encoding_and_line_ends() {
    fn crlf(text: &str) -> String {
        text.replace('\n', "\r\n")
    }
    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    }
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", crlf(text)).into(),
        |text| utf16(&crlf(text), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    let files = [
        ("a.txtpb", TEXT, format!("{TEXT}card: 'é'\n")),
        ("a.json", JSON, JSON.replace("\" }\n", "\" },\n    \"card\": \"é\"\n")),
        (
            "stream.txtpb",
            "# record 0\n# record 1\nid: 1\n",
            "# record 0\ncard: \"é\"\n# record 1\nid: 1\ncard: \"é\"\n".into(),
        ),
        ("a.jsonl", "{}\n\n{\"id\":1}\n", "{\"card\":\"é\"}\n\n{\"id\":1,\"card\":\"é\"}\n".into()),
    ];
    let sandbox = shop();
    for save in ways {
        for (name, original, expected) in &files {
            assert_eq!(
                sandbox.write(name, save(original)).run(&format!("edit . {name} -o - $ORDER")).bytes(),
                save(original)
            );
            sandbox.run(&format!("edit '.card = \"é\"' {name} -i $ORDER")).bytes();
            assert_eq!(sandbox.read(name), save(expected), "{name}");
        }
    }
}

#[test]
fn text_keeps_its_comments_and_spelling() {
    let (first, second) = ("# first\nitems <name: 'tea' count: 2>\n", "# second\nitems <name: 'cup' count: 1>\n");
    assert_edits(
        "a.txtpb",
        TEXT,
        &[
            (".", TEXT),
            ("'.id += 1'", &TEXT.replace("0x10", "0x11")),
            ("'.note = \"\"'", &TEXT.replace("Zoë", "")),
            ("'del(.note)'", &TEXT.replace("note: 'Zoë'  # why\n", "")),
            ("'del(.items[0])'", &TEXT.replace(first, "")),
            ("'.items |= sort_by(.name)'", &(TEXT.replace(first, "") + first)),
            ("'.items += [{name: \"jam\"}]'", &TEXT.replace(second, &format!("{second}items <name: 'jam'>\n"))),
        ],
    );
}

#[test]
fn json_keeps_its_order_and_keys_unless_a_flag_says_otherwise() {
    assert_edits(
        "a.json",
        JSON,
        &[
            (".", JSON),
            ("'.id = 17'", &JSON.replace("16", "17")),
            ("'.paid_by = {}'", &JSON.replace("\" }\n", "\" },\n    \"paid_by\": {}\n")),
            ("-c '.id = 17'", "{\"note\":\"Zo\\u00eb ë\",\"id\":17,\"customer\":{\"full_name\":\"Zoë\"}}\n"),
        ],
    );
    let expected = r#"{"paid_by": {}, "status": 1}"#;
    assert_edits("a.json", r#"{"paidBy": {}, "status": "PAID"}"#, &[("--schema-names --enums-as-numbers .", expected)]);
}

#[test]
fn a_new_key_is_one_that_mesos_reads() {
    let run = Sandbox::new()
        .write("a.json", r#"{"timestamp":1}"#)
        .run("edit '.mem_rss_bytes = 5' a.json -o - -t mesos.ResourceStatistics");
    assert_eq!(run.text(), r#"{"timestamp":1,"mem_rss_bytes":"5"}"#);
}

#[test]
fn a_stream_of_text_keeps_its_markers_and_the_comments_between_records() {
    let [first, second, third] = [
        "# record 0\nid: 1 # one\n\n",
        "# about the second\n# record 1  # checked\nnote: 'b'\nid: 2\n",
        "# record 2\nid: 3\n",
    ];
    assert_edits(
        "a.txtpb",
        TEXT_STREAM,
        &[
            (".", TEXT_STREAM),
            ("'(select(.id == 2) | .id) = 9'", &TEXT_STREAM.replace("id: 2", "id: 9")),
            ("--allow-loss 'select(.id != 1)'", &TEXT_STREAM.replace(first, "")),
            ("--allow-loss 'select(.id != 2)'", &TEXT_STREAM.replace(second, "")),
            ("--allow-loss 'select(.id != 3)'", &TEXT_STREAM.replace(third, "")),
        ],
    );
    assert_edits("a.txtpb", "# record 0\nid: 1", &[("'., .id = 2'", "# record 0\nid: 1\n# record 0\nid: 2")]);
    assert_edits("a.txtpb", "id: 1\n", &[("--framing lines 'del(.id), .'", "# record 0\n# record 0\nid: 1\n")]);
}

#[test]
fn a_stream_of_text_without_records_reads_back_as_that() {
    let sandbox = shop();
    sandbox.write("a.txtpb", TEXT_STREAM).write("a.jsonl", JSON_LINES);
    for input in ["a.txtpb", "a.jsonl"] {
        let run = sandbox.run(&format!("edit empty {input} -o none.txtpb $ORDER"));
        assert_eq!((run.status, &run.stderr[..]), (0, "note: kept 0 of 3 records\n"));
        assert_eq!(sandbox.run("check none.txtpb $ORDER").text(), "none.txtpb: ok, 0 records of shop.Order\n");
    }
    assert_edits("a.txtpb", "# no records\n", &[(".", "# no records\n")]);
    assert_edits("a.txtpb", "# no records\nid: 1\n", &[("'.id = 2'", "# no records\nid: 2\n")]);
}

#[test]
fn json_lines_keep_their_blank_lines() {
    assert_edits(
        "a.jsonl",
        JSON_LINES,
        &[
            (".", JSON_LINES),
            ("'(select(.id == 2) | .id) = 9'", &JSON_LINES.replace('2', "9")),
            ("--allow-loss 'select(.id != 2)'", "{\"id\": 1, \"paid_by\": {}}\n{\"id\": 3}\n\n"),
        ],
    );
    assert_edits("a.jsonl", "{\"id\":1}", &[("'., .id = 2'", "{\"id\":1}\n{\"id\":2}")]);
}

#[test]
fn an_any_that_is_given_as_bytes_keeps_its_unknown_fields() {
    let original = "extra { type_url: 'a/shop.Item' value: '\\x78\\x01' }\nid: 1\n";
    assert_edits("a.txtpb", original, &[("'.id = 2'", &original.replace("id: 1", "id: 2"))]);
}

#[test]
fn a_stream_that_would_be_divided_differently_is_refused() {
    let (sandbox, original) =
        (shop(), "# record 0\n# record 1 has more\nid: 1\n# record 1\nid: 2\n# record 2\nid: 3\n");
    sandbox.write("a.txtpb", original).run("edit 'select(.id != 2)' a.txtpb -i --allow-loss $ORDER").shows(expect![[r#"
        --- stderr
        error: a.txtpb: record 2: the result could not be read back: a comment that begins with `# record N` could be taken for the start of a record; reword it
        --- status 2
    "#]]);
    assert_eq!(sandbox.read("a.txtpb"), original.as_bytes());
}
