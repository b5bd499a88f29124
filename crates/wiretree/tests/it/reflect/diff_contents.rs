//! What a diff makes of `Any` payloads and of redacted fields.

use std::io::BufReader;
use std::sync::LazyLock;

use wiretree::diff::{self, Options, Summary};
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, Value};
use wiretree::well_known::Any;
use wiretree::{text, wire};

static BOX: LazyLock<MessageDescriptor> = LazyLock::new(|| {
    let compiler = wiretree_compiler::Compiler::new().resolver([("vault.proto", include_str!("vault.proto"))]);
    let set = compiler.include_imports(true).compile(["vault.proto"]).unwrap().into_descriptor_set();
    DescriptorPool::from_files(set.file()).unwrap().message("vault.Box").unwrap()
});

fn from_text(text: &str) -> DynamicMessage {
    text::parse_dynamic(&BOX, text).unwrap()
}

fn from_bytes(bytes: &[u8]) -> DynamicMessage {
    DynamicMessage::parse_slice(&BOX, bytes).unwrap()
}

fn nested(number: u32, body: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = Vec::new();
    wire::write_field(&mut bytes, number, wire::Value::LengthDelimited(body.as_ref()));
    bytes
}

/// The field `parcels`, with a box of exactly these bytes.
fn parcel(payload: impl AsRef<[u8]>) -> Vec<u8> {
    nested(11, [nested(1, "x/vault.Box"), nested(2, payload)].concat())
}

/// The field `counts`, with one key for each letter, in this order.
fn counts(keys: &str) -> Vec<u8> {
    keys.bytes().flat_map(|key| nested(12, nested(1, [key]))).collect()
}

fn lines_with(before: &DynamicMessage, after: &DynamicMessage, options: &Options) -> Vec<String> {
    diff::between_with(before, after, options).unwrap().iter().map(ToString::to_string).collect()
}

fn lines(before: &DynamicMessage, after: &DynamicMessage) -> Vec<String> {
    lines_with(before, after, &Options::new())
}

#[track_caller]
fn check(before: &str, after: &str, expected: &[&str]) {
    assert_eq!(lines(&from_text(before), &from_text(after)), expected);
}

#[test]
fn the_order_of_a_map_in_a_payload_is_no_difference() {
    let [ab, ba] = ["ab", "ba"].map(|keys| parcel(counts(keys)));
    let in_a_map = |parcel: &[u8]| nested(10, [nested(1, "k"), nested(2, parcel)].concat());
    for (before, after) in [
        (ab.clone(), ba.clone()),
        (parcel(&ab), parcel(&ba)),
        (in_a_map(&ab), in_a_map(&ba)),
        // By their bytes, these two would be aligned crosswise.
        ([&ab[..], &ba].concat(), [&ba[..], &ab].concat()),
    ] {
        let (before, after) = (from_bytes(&before), from_bytes(&after));
        assert!(before != after);
        assert_eq!(lines(&before, &after), [""; 0]);
        assert_eq!(diff::content_hash(&before, &Options::new()), diff::content_hash(&after, &Options::new()));
    }
    let abc = from_bytes(&parcel(counts("cba")));
    assert_eq!(lines(&from_bytes(&ab), &abc), [r#"+ parcels[0].[vault.Box].counts["c"]: 0"#]);
    assert_ne!(diff::content_hash(&from_bytes(&ab), &Options::new()), diff::content_hash(&abc, &Options::new()));
}

#[test]
fn payloads_are_aligned_by_their_fields() {
    let parcel = |label: &str, count: u8| {
        format!("parcels {{ [x/vault.Box] {{ label: '{label}' counts {{ value: {count} }} }} }}")
    };
    check(
        &parcel("a", 1),
        &("parcels { [x/vault.Box] { label: 'new' } }".to_owned() + &parcel("a", 2)),
        &[r#"+ parcels[0]: { [x/vault.Box] { label: "new" } }"#, r#"~ parcels[1].[vault.Box].counts[""]: 1 -> 2"#],
    );
}

#[test]
fn payloads_are_shown_when_the_url_changes() {
    let before = "parcels { [x/vault.Box] { label: 'a' password: 'secret' } }";
    check(
        before,
        "parcels { [y/vault.Box] { label: 'b' password: 'secret' } }",
        &[r#"~ parcels[0].type_url: "x/vault.Box" -> "y/vault.Box""#, r#"~ parcels[0].[vault.Box].label: "a" -> "b""#],
    );
    check(
        before,
        "parcels { [x/google.protobuf.Duration] { seconds: 1 } }",
        &[
            r#"~ parcels[0].type_url: "x/vault.Box" -> "x/google.protobuf.Duration""#,
            r#"- parcels[0].[vault.Box]: { label: "a" password: [REDACTED] }"#,
            "+ parcels[0].[google.protobuf.Duration]: { seconds: 1 }",
        ],
    );
}

#[test]
fn payload_types_can_come_from_another_pool() {
    let [before, after] = ["a", "b"].map(|label| Any::pack_dynamic(&from_text(&format!("label: '{label}'"))));
    let found = lines_with(before.as_dynamic(), after.as_dynamic(), &Options::new().pool(BOX.pool()));
    assert_eq!(found, [r#"~ [vault.Box].label: "a" -> "b""#]);
}

#[test]
fn depth_is_one_budget_across_payloads() {
    // An `Any` and its payload are a level each.
    let chain = |parcels, label| from_bytes(&(0..parcels).fold(nested(1, label), |inner, _| parcel(inner)));
    let only_line =
        |parcels, options: &Options| lines_with(&chain(parcels, "a"), &chain(parcels, "b"), options).concat();
    let path = |parcels| "parcels[0].[vault.Box].".repeat(parcels);
    assert_eq!(only_line(50, &Options::new()), format!(r#"~ {}label: "a" -> "b""#, path(50)));
    assert_eq!(only_line(51, &Options::new()), format!("~ {}parcels[0].value: [REDACTED] -> [REDACTED]", path(49)));
    assert!(only_line(500, &Options::new().max_depth(1000)).ends_with(r#"label: "a" -> "b""#));
}

#[test]
fn a_redacted_field_is_one_change_without_values_keys_or_lengths() {
    let long = "secret".repeat(100);
    check(
        &format!("password: '{long}' codes: ['secret', 'b'] inner {{ label: 'secret' }} phone: 'secret'"),
        "password: 'secret' codes: 'b' accounts { key: 'secret' } inner { boxes {} } address: 'secret'",
        &[
            "~ password: [REDACTED] -> [REDACTED]",
            "~ codes: [REDACTED] -> [REDACTED]",
            "+ accounts: [REDACTED]",
            "~ inner: [REDACTED] -> [REDACTED]",
            "- phone: [REDACTED]",
            "+ address: [REDACTED]",
        ],
    );
    check("password: 'secret' label: 'a'", "password: 'secret' label: 'b'", &[r#"~ label: "a" -> "b""#]);
    check(
        "boxes { password: 'secret' }",
        "shelves { key: 'k' value { codes: 'secret' } } parcels { [x/vault.Box] { phone: 'secret' } }",
        &[
            "- boxes[0]: { password: [REDACTED] }",
            r#"+ shelves["k"]: { codes: [REDACTED] }"#,
            "+ parcels[0]: { [x/vault.Box] { phone: [REDACTED] } }",
        ],
    );
}

#[test]
fn redacted_values_are_there_for_those_who_ask() {
    let (before, after) = (from_text("password: 'a'"), from_text("password: 'b' boxes { phone: 'c' }"));
    let change = &diff::between(&before, &after).unwrap()[0];
    assert_eq!((change.is_redacted(), change.after()), (true, Some(Value::String("b"))));
    let revealed = lines_with(&before, &after, &Options::new().redact(false));
    assert_eq!(revealed, [r#"~ password: "a" -> "b""#, r#"+ boxes[0]: { phone: "c" }"#]);
}

#[test]
fn bytes_that_may_be_a_redacted_field_are_hidden_too() {
    let secret = nested(2, "secret");
    let under = |url: &str| nested(11, [nested(1, url), nested(2, &secret)].concat());
    let damaged = parcel([&secret[..], b"\x0a"].concat());
    let of_another_wire_type = nested(8, "secret");
    for bytes in [damaged, under("vault.Box"), under("a b]/vault.Box"), of_another_wire_type] {
        let message = from_bytes(&bytes);
        let changes = [from_text(""), from_text("parcels {}")].map(|before| lines(&before, &message).concat());
        for shown in changes.into_iter().chain([format!("{message:?}")]) {
            assert!(shown.contains("[REDACTED]") && !shown.contains("secret"), "{shown}");
        }
    }
    let unexpanded = text::Options::new().redact(true).expand_any(false);
    assert!(!text::to_string_with(&from_bytes(&parcel(&secret)), &unexpanded).unwrap().contains("secret"));
    assert!(format!("{:?}", from_bytes(&under("x/other.Type"))).contains("secret"), "nothing marks that type");
}

#[test]
fn counterparts_include_equal_messages() {
    let before = from_text("boxes [{ label: 'a' }, { label: 'b' }, { label: 'c' }] shelves { key: 'k' value {} }");
    let after = from_text("boxes [{ label: 'a' }, { label: 'c' }] shelves { key: 'k' value {} }");
    let pairs = diff::counterparts(&before, &after, &BOX, &Options::new()).unwrap();
    assert_eq!(Vec::from_iter(pairs.iter().map(|pair| &pair.path)), ["", "boxes[0]", "boxes[1]", r#"shelves["k"]"#]);
    assert!(pairs[1..].iter().all(|pair| pair.messages[0] == pair.messages[1]));
}

#[test]
fn a_summary_of_streams_does_not_depend_on_their_buffers() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..500 {
        let [a, b] = [(); 2].map(|()| Vec::from_iter((0..random.u8(..20)).map(|_| random.u8(..) / 200)));
        let [before, after] = [&a, &b].map(|bytes| BufReader::with_capacity(random.usize(1..8), &bytes[..]));
        let summary = Summary::of_streams(before, after).unwrap();
        let differing = Vec::from_iter((0..a.len().max(b.len())).filter(|&at| a.get(at) != b.get(at)));
        assert_eq!((summary.before_len, summary.after_len, summary.differing), (a.len(), b.len(), differing.len()));
        assert_eq!(summary.first, differing.first().copied().unwrap_or(a.len()));
    }
}
