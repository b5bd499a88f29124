use wiretree::{
    diff::{self, ChangeKind},
    reflect::{DynamicMessage, Value, ValueList},
    well_known::{Duration, FieldMask},
};

use super::{field, message, order, ty};

fn lines(before: &DynamicMessage, after: &DynamicMessage) -> Vec<String> {
    diff::between(before, after).unwrap().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn check(before: &str, after: &str, expected: &[&str]) {
    assert_eq!(lines(&order(before), &order(after)), expected);
}

fn with(name: &str, value: Value<'_>) -> DynamicMessage {
    order("").to_builder().set_field(&field(&format!("shop.Order.{name}")), value).unwrap().build_partial()
}

#[test]
fn singular_fields_follow_their_presence() {
    check(
        r#"priority: 0 voucher: "v" parent { total: 0.1 state: 9 }"#,
        r#"note: "a\n\033" barter { sku: "s" } parent { total: nan state: STATE_PAID }"#,
        &[
            r#"~ note: "" -> "a\n\u{1b}""#,
            "- priority: 0",
            r#"- voucher: "v""#,
            r#"+ barter: { sku: "s" }"#,
            "~ parent.state: 9 -> STATE_PAID",
            "~ parent.total: 0.1 -> nan",
        ],
    );
    check("total: nan", "total: nan parent {}", &["+ parent: {}"]);
}

#[test]
fn encodings_of_one_value_do_not_differ() {
    let [a, b] = [&b"\x30\x02\x30\x04\x08\x07"[..], b"\x08\x87\x00\x32\x02\x02\x04"]
        .map(|bytes| DynamicMessage::parse_slice(&ty("shop.Order"), bytes).unwrap());
    assert_eq!(lines(&a, &b), [""; 0]);
}

#[test]
fn floats_within_a_tolerance_are_equal() {
    let close = |before: &str, after: &str| {
        let (options, messages) = (diff::Options::new().tolerance(0.01, 0.1), [before, after].map(order));
        let is_close = diff::between_with(&messages[0], &messages[1], &options).unwrap().is_empty();
        let [before, after] = messages.map(|message| diff::content_hash(&message, &options));
        assert!(!is_close || before == after);
        is_close
    };
    assert!(close("", "total: 0.01") && close("total: 10", "total: 11") && close("total: nan", "total: -nan"));
    assert!(!close("", "total: 0.02") && !close("total: 10", "total: 8.9") && !close("priority: 100", "priority: 101"));
    assert!(close("total: inf", "total: inf") && !close("total: inf", "total: 1") && !close("total: 1", "total: nan"));
}

#[test]
fn a_change_knows_the_messages_around_it() {
    let [before, after] = ["a", "b"].map(|sku| order(&format!("parent {{ lines {{ sku: '{sku}' }} }} note: '{sku}'")));
    let changes = diff::between(&before, &after).unwrap();
    let types = |path: &str| {
        let change = changes.iter().find(|change| change.path() == path).unwrap();
        assert_eq!(change.holders().last(), Some(&[before.clone(), after.clone()]));
        Vec::from_iter(change.holders().map(|[_, after]| after.descriptor().name().to_owned()))
    };
    assert_eq!(types("parent.lines[0].sku"), ["Line", "Order", "Order"]);
    assert_eq!(types("note"), ["Order"]);
}

#[test]
fn lists_are_aligned() {
    check("sizes: [1, 2, 3, 4]", "sizes: [0, 1, 3, 5]", &["+ sizes[0]: 0", "- sizes[1]: 2", "~ sizes[3]: 4 -> 5"]);
    check(r#"tags: ["a", "a"]"#, r#"tags: "a""#, &[r#"- tags[1]: "a""#]);
    check(
        r#"lines { sku: "a" price: 1 } lines { sku: "b" price: 2 } lines { sku: "c" price: 3 }"#,
        r#"lines { sku: "new" } lines { sku: "a" price: 2 } lines { sku: "c" price: 4 }"#,
        &[
            r#"+ lines[0]: { sku: "new" }"#,
            "~ lines[1].price: 1 -> 2",
            r#"- lines[1]: { sku: "b" price: 2 }"#,
            "~ lines[2].price: 3 -> 4",
        ],
    );
    check(r#"lines { sku: "a" }"#, r#"lines { sku: "b" }"#, &[r#"~ lines[0].sku: "a" -> "b""#]);
}

#[test]
fn maps_go_by_key() {
    check(
        r#"by_sku { key: "a" } by_sku { key: "b\"" } history { key: 1 } history { key: 2 }"#,
        r#"by_sku { key: "b\"" value { count: 1 } } history { key: -1 value: 5 } history { key: 2 }"#,
        &[
            r#"- by_sku["a"]: {}"#,
            r#"~ by_sku["b\""].count: 0 -> 1"#,
            "+ history[-1]: STATE_PAID",
            "- history[1]: STATE_NEW",
        ],
    );
}

#[test]
fn extensions_unknown_fields_and_bad_strings_count() {
    let before = message("legacy.Record", r#"name: "a\377""#);
    let mut after = message("legacy.Record", r#"name: "a\376" [legacy.origin]: "x""#).to_builder();
    after.merge_from_bytes(b"\xf8\x01\x01\xfa\x01\x01z").unwrap();
    assert_eq!(
        lines(&before, &after),
        [r#"~ name: "a\377" -> "a\376""#, r#"+ (legacy.origin): "x""#, r#"+ 31: 1, "z""#]
    );
}

#[test]
fn an_any_is_compared_by_its_contents_where_it_can_be() {
    let any = |name: &str, value: &str| format!(r#"detail {{ type_url: "x/{name}" value: "{value}" }}"#);
    check(
        &any("shop.Order", r"\x08\x01"),
        &any("shop.Order", r"\x08\x02"),
        &["~ detail.[shop.Order].order_id: 1 -> 2"],
    );
    let duration = "google.protobuf.Duration";
    check(&any(duration, ""), &any(duration, r"\x10\x02"), &["~ detail.[google.protobuf.Duration].nanos: 0 -> 2"]);
    check(&any(duration, ""), &any(duration, r"\x10\x00"), &[]);
    check(&any(duration, ""), &any(duration, r"\x10"), &[r#"~ detail.value: "" -> "\020""#]);
    check(&any("a.B", "1"), &any("a.B", "2"), &[r#"~ detail.value: "1" -> "2""#]);
}

#[test]
fn long_values_are_summarised() {
    let photo: Vec<u8> = (0..=255).collect();
    let mut edited = photo.clone();
    (edited[10], edited[200]) = (0, 0);
    let photos = |after: &[u8]| lines(&with("photo", photo[..].into()), &with("photo", after.into()));
    assert_eq!(photos(&edited), ["~ photo: 2 of 256 bytes differ, first at 10"]);
    assert_eq!(
        photos(&[&photo[..7], b"new", &photo[7..]].concat()),
        ["~ photo: 256 -> 259 bytes, 3 differ, first at 7"]
    );

    let [before, after] =
        [0, 1].map(|odd| (0..1000).map(|n| Value::I32(n + odd * i32::from(n == 777))).collect::<Vec<_>>());
    let [before, after] = [&before, &after].map(|sizes| with("sizes", ValueList::from(sizes).into()));
    assert_eq!(lines(&before, &after), ["~ sizes: 1 of 1000 values differs, first at 777"]);

    let line = &lines(&order(""), &with("parent", (&with("note", "é".repeat(5000).as_str().into())).into()))[0];
    assert!(line.len() < 220 && line.ends_with("é... } (10003 bytes)"), "{line}");
}

#[test]
fn a_change_gives_its_values() {
    let changes =
        diff::between(&order(r#"tags: ["a", "b"]"#), &order(r#"tags: "b" history { key: 4 value: 5 }"#)).unwrap();
    let found: Vec<_> =
        changes.iter().map(|change| (change.kind(), change.path(), change.before(), change.after())).collect();
    let expected = [
        (ChangeKind::Added, "history[4]", None, Some(Value::Enum(5))),
        (ChangeKind::Removed, "tags[0]", Some(Value::String("a")), None),
    ];
    assert_eq!(found, expected);
    assert_eq!(changes[1].field(), Some(&field("shop.Order.tags")));
    assert!(diff::between(&order(""), &Duration::default()).is_err());
}

#[test]
fn applying_the_changes_of_a_list_gives_the_second_list() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let [before, after] = [(); 2]
            .map(|()| (0..random.u8(..12)).map(|_| Value::I32(random.i32(..).rem_euclid(4))).collect::<Vec<_>>());
        let [a, b] = [&before, &after].map(|sizes| with("sizes", ValueList::from(sizes).into()));
        let changes = diff::between(&a, &b).unwrap();
        let index = |change: &diff::Change| change.path()[6..].trim_end_matches(']').parse::<usize>().unwrap();

        let mut list = before.clone();
        for change in changes.iter().rev().filter(|change| change.kind() == ChangeKind::Removed) {
            assert_eq!(Some(list.remove(index(change))), change.before());
        }
        for change in &changes {
            match change.kind() {
                ChangeKind::Added => list.insert(index(change), change.after().unwrap()),
                ChangeKind::Changed => list[index(change)] = change.after().unwrap(),
                _ => {}
            }
        }
        assert_eq!(list, after, "from {before:?}");
    }
}

#[test]
fn one_insertion_among_many_edits_is_one_change() {
    let text = |price| (0..2000).map(|n| format!(r#"lines {{ sku: "{n}" price: {price} }}"#)).collect::<Vec<_>>();
    let mut after = text(2);
    after.insert(700, "lines { count: 1 }".to_owned());
    let lines = lines(&order(&text(1).concat()), &order(&after.concat()));
    assert_eq!((lines.len(), lines[700].as_str()), (2001, "+ lines[700]: { count: 1 }"));
}

#[test]
fn long_lists_stay_aligned_across_scattered_edits_and_a_long_insertion() {
    let before: Vec<_> = (0..9000).map(|n| (n % 3000).to_string()).collect();
    let mut after = before.clone();
    after.splice(5000..5000, (0..3000).map(|n| format!("new {n}")));
    for removed in [11_000, 4096, 2047, 5] {
        after.remove(removed);
    }
    let changes = diff::between(&FieldMask::from_iter(before), &FieldMask::from_iter(after)).unwrap();
    let (added, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.kind() == ChangeKind::Added);
    assert_eq!(added.len(), 3000);
    let paths: Vec<_> = others.iter().map(|change| change.path()).collect();
    assert_eq!(paths, ["paths[5]", "paths[2047]", "paths[4096]", "paths[8000]"]);
}

#[test]
fn depth_takes_no_stack() {
    let chain = |note: &str| (0..5000).fold(with("note", note.into()), |inner, _| with("parent", (&inner).into()));
    let changes = diff::between(&chain("a"), &chain("b")).unwrap();
    assert_eq!(changes[0].path(), "parent.".repeat(5000) + "note");
}
