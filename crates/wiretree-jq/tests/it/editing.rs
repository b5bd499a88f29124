use wiretree::reflect::DynamicMessage;

use crate::sample::{SAMPLE, assert_edits, edit};

#[test]
fn bytes_take_no_plain_string() {
    assert_edits(
        r#"data: "ab""#,
        r#"
        .data = "test" => error: .data: found the string "test", but expected bytes; pass a string through `tobytes` if it is text, or through `frombase64` or `fromhex`
        .data = ("test" | tobytes) => {"data":"dGVzdA=="}
        .data = ("test" | frombase64) => {"data":"test"}
        .data = ("00ff" | fromhex) => {"data":"AP8="}
        .data |= sub("a"; "x") => {"data":"eGI="}
        .data += ("c" | tobytes) => {"data":"YWJj"}
        .data = "" => {"data":""}
        "#,
    );
}

#[test]
fn a_number_that_would_overflow_or_vanish_is_refused() {
    assert_edits(
        "",
        r#"
        .ratio = 1e39 => error: .ratio: the number is too large for a float
        .ratio = 1e-50 => error: .ratio: the number is too close to zero for a float
        .exact = 1e999 => error: .exact: the number is too large for a double
        .exact = 1e-999 => error: .exact: the number is too close to zero for a double
        .exact = 1e300 * 1e300 => error: .exact: the number is too large for a double
        .exact = 1e-300 / 1e300 => error: .exact: the number is too close to zero for a double
        .big = 9223372036854775807 + 1 => error: .big: expected int64, found 9223372036854775808
        .big = pow(2; 60) => error: .big: 1152921504606847000 is a float whose last digits may be wrong; calculate with integers
        .big = 0.5 => error: .big: expected int64, found 0.5
        .exact = infinite | .ratio = 0 => {"ratio":0.0,"exact":"Infinity"}
        "#,
    );
}

#[test]
fn arithmetic_starts_from_a_declared_default() {
    assert_edits(
        "kids {} kids { count: 5 }",
        r#"
        .kids[].count += 1 => {"kids":[{"count":2},{"count":6}]}
        .kids[].count |= . => {"kids":[{},{"count":5}]}
        del(.kids) | .child.count *= 3 => {"child":{"count":3}}
        "#,
    );
}

#[test]
fn assigning_nothing_is_an_error_that_cannot_be_caught() {
    for code in [".name = empty", "(.big += .nums[])?", r#"try setpath(["name"]; .name | capture("x").a) catch ."#] {
        let error = edit(&crate::sample::sample(r#"name: "a""#), code).err().unwrap().to_string();
        assert!(error.starts_with("the right side of an assignment gave nothing"), "{code}: {error}");
    }
}

#[test]
fn untouched_floats_keep_their_bits() {
    // A float that a cast through a double of its shortest digits changes, a signalling NaN, and minus zero.
    let floats = [0x15ae_43fd_u32, 0x7f80_0001, 0x8000_0000].map(u32::to_le_bytes).concat();
    let message = DynamicMessage::parse(&SAMPLE, [b"\x62\x0c", &floats[..]].concat()).unwrap();
    for code in [".floats += [1]", ".floats = [.floats[], 1]", ".floats |= (reverse | [1] + . | reverse)"] {
        let expected = [b"\x62\x10", &floats[..], &1_f32.to_le_bytes()].concat();
        assert_eq!(edit(&message, code).unwrap().message.to_vec(), expected, "{code}");
    }
}

#[test]
fn a_filter_that_changes_nothing_keeps_every_byte() {
    // Fields out of order, and a number in more bytes than it needs.
    let bytes = b"\xa2\x01\x03\x10\x81\x00\x0a\x01a";
    let message = DynamicMessage::parse(&SAMPLE, &bytes[..]).unwrap();
    for code in [".", ".child.big = 1", "del(.child.child.name, .kids[3], .counts.a)", "walk(.)", ".kids |= map(.)"] {
        assert_eq!(edit(&message, code).unwrap().message.to_vec(), bytes, "{code}");
    }
}
