use expect_test::expect;

use crate::shop::{nested, number, shop};

#[test]
fn writes_canonical_json_and_text() {
    shop().session(
        &[
            "convert order.bin --to json -c $ORDER",
            "convert order.bin --to json -c --schema-names --enums-as-numbers --emit-defaults $ORDER",
            "convert order.bin --to text $ORDER",
        ],
        expect![[r#"
            $ wiretree convert order.bin --to json -c $ORDER
            {"id":"18446744073709551615","customer":{"fullName":"Zoë","emails":["z@example.com"]},"items":[{"name":"tea","count":2,"price":3.5},{"name":"cup","count":1,"price":12.0},{"name":"tea","count":5,"price":0.1}],"status":"PAID","labels":{"gift":"yes"},"shelves":{"7":{"name":"jam"}},"receipt":"dG90YWz/","weights":[0.1,2.0,"NaN"],"card":"4242","extra":{"@type":"type.googleapis.com/shop.Item","name":"bow"}}
            $ wiretree convert order.bin --to json -c --schema-names --enums-as-numbers --emit-defaults $ORDER
            {"id":"18446744073709551615","customer":{"full_name":"Zoë","emails":["z@example.com"]},"items":[{"name":"tea","count":2,"price":3.5},{"name":"cup","count":1,"price":12.0},{"name":"tea","count":5,"price":0.1}],"status":1,"labels":{"gift":"yes"},"shelves":{"7":{"name":"jam","count":0,"price":0.0}},"receipt":"dG90YWz/","weights":[0.1,2.0,"NaN"],"card":"4242","extra":{"@type":"type.googleapis.com/shop.Item","name":"bow","count":0,"price":0.0},"note":"","parts":[]}
            $ wiretree convert order.bin --to text $ORDER
            id: 18446744073709551615
            customer {
              full_name: "Zoë"
              emails: "z@example.com"
            }
            items {
              name: "tea"
              count: 2
              price: 3.5
            }
            items {
              name: "cup"
              count: 1
              price: 12
            }
            items {
              name: "tea"
              count: 5
              price: 0.1
            }
            status: PAID
            labels {
              key: "gift"
              value: "yes"
            }
            shelves {
              key: 7
              value {
                name: "jam"
              }
            }
            receipt: "total\377"
            weights: 0.1
            weights: 2
            weights: nan
            card: "4242"
            extra {
              [type.googleapis.com/shop.Item] {
                name: "bow"
              }
            }
        "#]],
    );
}

#[test]
fn goes_there_and_back_byte_for_byte() {
    let sandbox = shop();
    for name in ["copy.json", "copy.txtpb", "copy.pbtxt", "copy.textproto", "copy.binpb"] {
        sandbox.run(&format!("convert order.bin -o {name} $ORDER")).bytes();
        assert_eq!(
            sandbox.run(&format!("convert {name} --to binary $ORDER")).bytes(),
            sandbox.read("order.bin"),
            "{name}"
        );
    }
}

#[test]
fn keeps_odd_bytes_unless_asked_for_canonical_ones() {
    let (sandbox, odd) = (shop(), [&nested(14, "a")[..], b"\x08\x81\x00", &number(99, 1)].concat());
    assert_eq!(sandbox.run_with_stdin("convert - --to binary $ORDER", &odd).stdout, odd);
    let canonical = [number(1, 1), nested(14, "a"), number(99, 1)].concat();
    assert_eq!(sandbox.run_with_stdin("convert - --canonical $ORDER", &odd).stdout, canonical);
}

#[test]
fn reads_text_however_it_was_saved() {
    let (sandbox, expected) = (shop(), [number(1, 7), nested(14, "é")].concat());
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let samples = [
        ("a.json", "{\n\"id\": 7, \"note\": \"é\"}\n"),
        ("a.jsonl", "{\"id\": \"7\", \"note\": \"é\"}\n"),
        ("a.txtpb", "id: 7\nnote: 'é'\n"),
        ("b.txtpb", "# record 0\nid: 7\nnote: 'é'\n"),
    ];
    for (name, text) in samples {
        let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        for saved in [text.into(), text.trim_end().into(), windows.into_bytes(), utf16(text)] {
            let run = sandbox.write(name, &saved).run(&format!("convert {name} --to binary --to-framing none $ORDER"));
            assert_eq!(run.bytes(), expected, "{name}: {}", saved.escape_ascii());
        }
    }
}

#[test]
fn says_what_would_be_lost_or_cannot_be_done() {
    let sandbox = shop();
    sandbox.write("newer.bin", nested(2, [nested(1, "Ann Lee"), number(9, 1)].concat())).write("job.bin", number(3, 4));
    sandbox.write("typo.json", "{\n  \"items\": [{\"nmae\": 1}]\n}");
    sandbox.session(
        &[
            "convert newer.bin --to json -c $ORDER",
            "convert newer.bin --to text $ORDER",
            "convert job.bin --to json -c --proto old.proto",
            "convert job.bin --to json -c --proto old.proto --allow-partial",
            "convert typo.json --to text $ORDER",
            "convert typo.json --to text --ignore-unknown-fields $ORDER",
            "convert order.bin $ORDER",
            "convert order.bin --to json",
            "convert order.bin --to json --canonical $ORDER",
        ],
        expect![[r#"
            $ wiretree convert newer.bin --to json -c $ORDER
            {"customer":{"fullName":"Ann Lee"}}
            --- stderr
            warning: JSON cannot hold unknown fields, so they are left out; `wiretree show` prints them
            $ wiretree convert newer.bin --to text $ORDER
            customer {
              full_name: "Ann Lee"
            }
            --- stderr
            warning: the text format cannot hold unknown fields, so they are left out; `wiretree show` prints them
            $ wiretree convert job.bin --to json -c --proto old.proto
            --- stderr
            error: job.bin: missing required fields: id
            --- status 2
            $ wiretree convert job.bin --to json -c --proto old.proto --allow-partial
            {"tries":4}
            $ wiretree convert typo.json --to text $ORDER
            --- stderr
            error: typo.json: line 2, column 14, in items[0]: expected a field of shop.Item, found `nmae`
            --- status 2
            $ wiretree convert typo.json --to text --ignore-unknown-fields $ORDER
            items {
            }
            $ wiretree convert order.bin $ORDER
            --- stderr
            error: say what to convert to, with --to binary, --to json or --to text
            --- status 2
            $ wiretree convert order.bin --to json
            --- stderr
            error: the type of the message is not known; name it with --type, and give its schema with --proto or --descriptor-set unless it is built in
            --- status 2
            $ wiretree convert order.bin --to json --canonical $ORDER
            --- stderr
            error: --canonical is for binary output
            --- status 2
        "#]],
    );
}

#[test]
fn bytes_in_json_can_be_hex() {
    let sandbox = shop();
    sandbox.write("s.proto", "syntax = 'proto3'; message Span { bytes span_id = 1; bytes body = 2; }");
    sandbox.write("s.json", r#"{"spanId": "00FF", "body": "abcd"}"#);
    let run = |command: &str| sandbox.run(&format!("{command} --proto s.proto --type Span"));

    assert_eq!(run("convert s.json --to binary --hex-bytes").bytes(), b"\x0a\x02\x00\xff\x12\x02\xab\xcd");
    run("convert s.json -o s.binpb --hex-bytes=span_id").bytes();
    assert_eq!(sandbox.read("s.binpb"), b"\x0a\x02\x00\xff\x12\x03\x69\xb7\x1d");
    assert_eq!(run("convert --hex-bytes s.binpb --to json -c").text().trim(), r#"{"spanId":"00ff","body":"69b71d"}"#);

    run("edit '.span_id = .body' s.json -i --hex-bytes=spanId,Span.body").bytes();
    assert_eq!(sandbox.read("s.json"), br#"{"spanId": "ABCD", "body": "abcd"}"#);

    let misspelt = run("convert s.json --to text --hex-bytes=span");
    assert!(misspelt.status == 2 && misspelt.stderr.contains("no bytes field `span`"), "{misspelt}");
}
