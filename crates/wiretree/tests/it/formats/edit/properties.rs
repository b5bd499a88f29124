//! What holds for any edit of any text.

use fastrand::Rng;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};
use wiretree::{json, text};

use super::messages::{changed, message, pick};
use super::scrawl;
use crate::formats::ty;

const SEEDS: u64 = 600;

/// A random message, and the same after a few random edits.
fn pairs() -> impl Iterator<Item = (Rng, MessageDescriptor, [DynamicMessage; 2])> {
    const TYPES: [&str; 8] = [
        "depot.Order",
        "depot.Order",
        "depot.Order",
        "legacy.Job",
        "legacy.Set",
        "depot.Loss",
        "google.protobuf.Any",
        "google.protobuf.Value",
    ];
    (0..SEEDS).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let of = ty(pick(&mut rng, &TYPES));
        let old = message(&mut rng, &of, 2);
        let new = (0..rng.u8(1..5)).fold(old.clone(), |message, _| changed(&mut rng, &message));
        (rng, of, [old, new])
    })
}

fn text_options() -> text::Options {
    text::Options::new().allow_partial(true)
}

fn json_options() -> json::Options {
    json::Options::new().allow_partial(true)
}

#[test]
fn any_text_reads_back_as_the_edited_message_and_is_the_same_without_an_edit() {
    for (mut rng, of, [old, new]) in pairs() {
        let original = scrawl::text(&mut rng, &old);
        let options = text_options().single_line(rng.bool()).short_lists(rng.bool());
        let mut editor = text::Editor::new(&options).keep_zeros(rng.bool());
        let mut edit =
            |to| editor.edit(&original, to).unwrap_or_else(|error| panic!("{error}\n{original}\n\n{to:?}")).text;
        assert_eq!(edit(&old), original.as_bytes(), "{original}");
        assert_eq!(text::parse_dynamic_with(&of, edit(&new), &options).unwrap(), new, "{original}");
    }
}

#[test]
fn any_json_reads_back_as_the_edited_message_and_is_the_same_without_an_edit() {
    for (mut rng, of, [old, new]) in pairs() {
        let original = scrawl::json(&mut rng, &old);
        let edit = |mut editor: json::Editor, to| {
            editor.edit(&original, to).unwrap_or_else(|error| panic!("{error}\n{original}\n\n{to:?}")).text
        };
        let plain = json::Editor::new(&json_options().pretty(rng.bool())).keep_zeros(rng.bool());
        let options = json_options().schema_names(rng.bool()).enums_as_numbers(rng.bool());
        let respelling = json::Editor::new(&options.fields_without_presence(rng.bool())).compact(rng.bool());
        assert_eq!(edit(plain.clone(), &old), original.as_bytes(), "{original}");
        for edited in [edit(plain, &new), edit(respelling, &new)] {
            assert_eq!(json::parse_dynamic_with(&of, edited, &json_options()).unwrap(), new, "{original}");
        }
    }
}

/// So an edit leaves no stray line or indentation behind, and touches no line that it need not.
#[test]
fn printed_text_stays_as_the_printer_would_have_it() {
    for (_, _, messages) in pairs() {
        let [old, new] = messages.each_ref().map(|message| text::to_string(message).unwrap());
        let edited = text::Editor::new(&text_options()).edit(&old, &messages[1]).unwrap().text;
        assert_eq!(layout(str::from_utf8(&edited).unwrap()), layout(&new), "{old}\n{new}\n{}", edited.escape_ascii());
    }
}

#[test]
fn printed_json_stays_as_the_printer_would_have_it() {
    for (mut rng, _, messages) in pairs() {
        let options = json_options().pretty(rng.bool());
        let [old, new] = messages.each_ref().map(|message| json::to_string_with(message, &options).unwrap());
        let edited = json::Editor::new(&options).edit(&old, &messages[1]).unwrap().text;
        assert_eq!(layout(str::from_utf8(&edited).unwrap()), layout(&new), "{old}\n{new}\n{}", edited.escape_ascii());
    }
}

/// How many lines have each indentation. Order and spelling may differ from the printer's, as they follow the old text.
fn layout(text: &str) -> Vec<usize> {
    // An empty block may be closed on its first line.
    let lines = text.split('\n').filter(|line| !line.trim_start().starts_with('}'));
    let mut indentations: Vec<_> = lines.map(|line| line.len() - line.trim_start().len()).collect();
    indentations.sort_unstable();
    indentations
}
