use wiretree::text::{self, Editor, Options, Origin, Provenance};
use wiretree::{FieldPath, PathStep};

use crate::formats::{from_bytes, from_text, ty};

/// The editor sees only the message of `expected`, and has to arrive at its bytes.
#[track_caller]
fn assert_edit_with(mut editor: Editor, name: &str, original: &str, expected: &str) {
    let lenient = Options::new().allow_partial(true).ignore_unknown_fields(true);
    let edited = text::parse_dynamic_with(&ty(name), expected, &lenient).unwrap();
    assert_eq!(String::from_utf8(editor.edit(original, &edited).unwrap().text).unwrap(), expected);
}

#[track_caller]
fn assert_edit(original: &str, expected: &str) {
    assert_edit_with(Editor::new(&Options::new()), "depot.Order", original, expected);
}

#[test]
fn a_changed_value_is_spelled_like_the_old_one() {
    for (original, expected) in [
        ("# top\nnote : 'a'  # why\n\norder_id:0x1F;", "# top\nnote : 'b\\''  # why\n\norder_id:0xAB;"),
        ("order_id: 0644 cash: True", "order_id: 0755 cash: False"),
        ("kind: 1 next < kind: KIND_PARCEL >", "kind: 7 next < kind: 7 >"),
        ("note: 'one\\n'  # 1\n  'two\\n'\n  'three'\n", "note: 'one\\n'  # 1\n  '2\\n'\n  'three'\n"),
        ("label: 'é'", "label: 'è'"),
    ] {
        assert_edit(original, expected);
    }
    assert_edit_with(Editor::new(&Options::new()), "depot.Loss", "steps: [1.5f, 2, 3.0]", "steps: [2.5f, 4, 6.0]");
}

#[test]
fn a_new_field_is_laid_out_like_the_others() {
    for (original, expected) in [
        ("", "note: \"a\"\n"),
        ("# nothing yet", "# nothing yet\nnote: \"a\"\n"),
        ("# about the file\nnote: 'a' # why\n", "# about the file\norder_id: 1\nnote: 'a' # why\n"),
        ("order_id: 1 # why\ncash: true\n", "order_id: 1 # why\nnote: \"a\"\ncash: true\n"),
        ("cash: true\nnote: 'a' # why", "cash: true\nnote: 'a' # why\norder_id: 1"),
        ("order_id: 1, note: 'a'", "order_id: 1, note: 'a', next { note: 'b', cash: true }"),
        ("parts: <\r\n\tnote: 'a';\r\n>\r\n", "parts: <\r\n\tnote: 'a';\r\n>\r\nnext: <\r\n\tnote: 'b';\r\n>\r\n"),
        ("next {\n    # to do\n}\n", "next {\n    # to do\n    order_id: 1\n}\n"),
        ("next { counts: [1, 2] }\n", "counts: [3, 4]\nnext { counts: [1, 2] }\n"),
        ("next { order_id: 1 }\n", "next { order_id: 1 cash: true }\n"),
        ("\u{feff}note: 'a'\n", "\u{feff}order_id: 1\nnote: 'a'\n"),
    ] {
        assert_edit(original, expected);
    }
}

#[test]
fn a_removed_field_takes_its_own_comments_and_no_others() {
    let original =
        "# about the file\n\norder_id: 1\n\n# section\n\n# above\nnote: 'a' # beside\ncash: true # stays\n# end\n";
    assert_edit(original, "# about the file\n\norder_id: 1\n\n# section\n\ncash: true # stays\n# end\n");
    assert_edit("# licence\nnote: 'a'\ncash: true\n", "# licence\ncash: true\n");
    assert_edit("next { note: 'a' cash: true } # both\n", "next { cash: true } # both\n");
    assert_edit("counts: [1, 2] # list\nnote: 'a'\n", "note: 'a'\n");
}

#[test]
fn comments_go_with_their_elements() {
    let [a, b, c] = ["a", "b", "c"].map(|name| format!("# above {name}\nparts {{\n  note: '{name}' # in {name}\n}}\n"));
    let original = format!("{a}\n{b}\n{c}");
    assert_edit(&original, &format!("{b}\n{c}"));
    assert_edit(&original, &format!("{a}\n{c}"));
    assert_edit(&original, &format!("{c}\n{a}\n{b}"));
    assert_edit(&original, &format!("{a}\nparts {{\n  note: 'new'\n}}\n\n{b}\n{c}"));
    assert_edit(&original, &format!("{a}\n{}", c.replace("in c\n", "in c\n  cash: true\n")));

    let original = "counts: [\n  1, # one\n  2, # two\n  3 # three\n]\n";
    assert_edit(original, "counts: [\n  1, # one\n  2 # two\n]\n");
    assert_edit(original, "counts: [\n  3, # three\n  2, # two\n  1 # one\n]\n");
    assert_edit(original, "counts: [\n  2, # one\n  3, # two\n  4 # three\n]\n");
    assert_edit(original, "counts: [\n  0,\n  1, # one\n  2, # two\n  3, # three\n  4\n]\n");
    assert_edit("counts: 1\nnote: 'a'\ncounts: 2\n", "counts: 1\nnote: 'a'\ncounts: 2\ncounts: 3\n");
}

#[test]
fn maps_keep_their_order() {
    let [one, two, three] = [1, 2, 3].map(|key| format!("kinds {{ key: {key} value: {key}0 }}"));
    assert_edit(&format!("{three} # c\n{one} # a\n"), &format!("{three} # c\n{one} # a\n{two}\n"));
    assert_edit(&format!("{one} # a\n{three} # c\n"), &format!("{one} # a\n{two}\n{three} # c\n"));
    assert_edit(&format!("{one} # a\n{two} # b\n{one} # again\n"), &format!("{two} # b\n"));
    assert_edit("by_name { key: 'a' value { cash: t } } # one\n", "by_name { key: 'b' value { cash: t } } # one\n");
    assert_edit("by_name { value { cash: t } key: 'a' }", "by_name { value { cash: f } key: 'a' }");
}

#[test]
fn another_member_of_a_oneof_takes_the_place_of_the_old_one() {
    assert_edit(
        "note: 'a'\n# how\ncard: '1' # paid\norder_id: 1\n",
        "note: 'a'\n# how\ncash: true # paid\norder_id: 1\n",
    );
}

#[test]
fn an_any_is_edited_inside() {
    assert_edit(
        "extra { [x/depot.Tilt] {\n  y: 1 # up\n  x: 2\n} }",
        "extra { [y/depot.Tilt] {\n  y: 3 # up\n  x: 2\n} }",
    );
    assert_edit("extra { [x/depot.Tilt] { y: 1 } } # held", "extra { [x/depot.Words] { box: 1 } } # held");
    assert_edit("extra { value: '\\001' type_url: 'x/Other' }", "extra { value: '\\002' type_url: 'x/Other' }");
}

#[test]
fn extensions_and_groups_keep_their_spelling() {
    let (original, expected) = (
        "[ legacy . ports ]: 80\nretrypolicy { times: 1 }\n",
        "[ legacy . ports ]: 80\n[ legacy . ports ]: 81\nretrypolicy { times: 2 }\n",
    );
    assert_edit_with(Editor::new(&Options::new()), "legacy.Job", original, expected);
}

#[test]
fn what_the_parser_skips_stays() {
    assert_edit("price: 3\norder_id: 0\ncounts: []\nnote: 'a'", "price: 3\norder_id: 0\ncounts: []\nnote: 'b'");
    let editor = Editor::new(&Options::new().ignore_unknown_fields(true));
    assert_edit_with(editor, "depot.Order", "kind: NEW\nnew { a: 1 }\nnote: 'a'", "kind: NEW\nnew { a: 1 }\nnote: 'b'");
}

#[test]
fn an_edit_says_whether_it_lost_skipped_names() {
    let next = || FieldPath::ROOT.join(PathStep::Field("next".into()));
    let made = || Provenance::new(Origin::Kept).with(PathStep::Field("next".into()), Provenance::new(Origin::Made));
    for (original, provenance, expected) in [
        ("next { price: 3 }", made(), false),
        ("next { price: 3 }", made().with_taken_apart([next()]), true),
        ("price: 3 next { }", made().with_taken_apart([next()]), false),
    ] {
        let edited = from_text("depot.Order", "next { }");
        let edited = Editor::new(&Options::new()).edit_with(original, &edited, &provenance).unwrap();
        assert!(edited.text.ends_with(b"next { }"), "{}", edited.text.escape_ascii());
        assert_eq!(edited.has_lost_skipped_names, expected, "{original}");
    }
}

#[test]
fn the_comments_between_the_pieces_of_a_string_stay() {
    let original = "note: 'one\\n' # 1\n  'two\\n' # 2\n  'three' # 3\n";
    assert_edit(original, "note: 'ONE!\\n' # 1\n  'TWO\\n' # 2\n  'THREE' # 3\n");
    assert_edit(original, "note: 'x' # 1\n  '' # 2\n  '' # 3\n");
    assert_edit("note: 'ab' # 1\n  'cd'", "note: 'aé' # 1\n  'x'");
    assert_edit("note: 'a\\n'\n  'b\\n'", "note: 'x\\n'\n  'y\\n'");
    assert_edit("note: 'ab'\n  'cd'", "note: 'wxyz'");
}

#[test]
fn a_list_whose_commas_come_first_keeps_its_comments() {
    let list = |counts: &[u8]| {
        let lines: Vec<_> = counts.iter().map(|count| format!("{count} # is {count}\n  ")).collect();
        format!("counts: [\n  {}]\n", lines.join(", "))
    };
    for counts in [&[3, 2, 1][..], &[2, 3], &[1, 2], &[2, 3, 1]] {
        assert_edit(&list(&[1, 2, 3]), &list(counts));
    }
}

#[test]
fn a_zero_can_be_kept_with_its_comment() {
    let editor = Editor::new(&Options::new()).keep_zeros(true);
    assert_edit_with(editor, "depot.Order", "order_id: 5 # a\ncounts: [1] # b\n", "order_id: 0 # a\ncounts: [] # b\n");
}

#[test]
fn an_edit_that_text_cannot_hold_is_refused() {
    let error = Editor::new(&Options::new()).edit("x: 1", &from_bytes("depot.Tilt", b"\x18\x01")).unwrap_err();
    assert!(error.message().contains("unknown fields"), "{error}");

    let deep = from_text("depot.Order", "next { next { next { } } }");
    let error = Editor::new(&Options::new().max_depth(2)).edit("", &deep).unwrap_err();
    assert!(error.message().contains("depth limit of 2"), "{error}");
}

/// Anything quadratic would take many minutes.
#[test]
fn a_long_list_is_reversed_with_its_comments() {
    let lines = || (0..20_000).map(|id| format!("parts {{ order_id: {id} }} # {id}\n"));
    let (original, reversed): (String, String) = (lines().collect(), lines().rev().collect());
    let edited = Editor::new(&Options::new()).edit(original, &from_text("depot.Order", &reversed)).unwrap().text;
    assert!(edited == reversed.as_bytes());
}
