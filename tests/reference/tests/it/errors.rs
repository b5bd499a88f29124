//! What errors say, and what can be salvaged.

use hex_literal::hex;
use wiretree::{ParseError, ParseErrorKind, ParseOptions, reflect::DynamicMessage};
use wiretree_reference::sample::{delimited, message, nested};

#[test]
fn errors_give_offset_path_and_cause() {
    let cases: &[(&[u8], &str)] = &[
        (&hex!("00"), "at byte 0: a tag has field number 0"),
        (&hex!("1801 0f"), "at byte 2: a tag has wire type 7, which does not exist"),
        (&hex!("988080808000 01"), "at byte 0: a tag is longer than five bytes or 32 bits"),
        (&hex!("9880808010 01"), "at byte 0: a tag is longer than five bytes or 32 bits"),
        (&hex!("18 8080808080808080808000"), "at byte 0, in number: a varint is longer than ten bytes"),
        (&hex!("22 808080808000"), "at byte 0, in text: a length is padded beyond five bytes"),
        (&hex!("0a01 54"), "at byte 2, in child: group 10 ends but never started"),
        (&hex!("53 5c"), "at byte 1, in group: group 10 is closed by the end of group 11"),
        (&hex!("53 1801"), "at byte 3, in group: the input ends early"),
        (&hex!("1200 1204 220261ff"), "at byte 4, in children[1].text: the string is not UTF-8 from its byte 1 on"),
        (&hex!("2a02 0180 1801"), "at byte 0, in numbers: the packed list has a partial or overlong element"),
        (&hex!("0a02 2205 1801"), "at byte 2, in child.text: the field runs past the end of the message that holds it"),
        (&hex!("0a02 0a05"), "at byte 2, in child.child: the field runs past the end of the message that holds it"),
        (&hex!("3a06 0a0161 120100"), r#"at byte 7, in named["a"]: a tag has field number 0"#),
        (&hex!("a20105 61"), "at byte 0, in 20: the input ends 4 bytes early"),
        (&hex!("0a20 1200 1208 6a06 0102"), "at byte 6, in child.children[1].data: the input ends 24 bytes early"),
        (&hex!("0a03 1801"), "at byte 4, in child: the input ends 1 byte early"),
        (&hex!("0a09 00"), "at byte 2, in child: a tag has field number 0, and the input ends 8 bytes early"),
        (
            &hex!("7a020801 7a06 1200 1a020807"),
            "at byte 6: missing required fields: stricts[1].id, stricts[1].next.id, stricts[1].others[7].id",
        ),
    ];
    for (input, expected) in cases {
        assert_eq!(DynamicMessage::parse(&message("Node"), *input).unwrap_err().to_string(), *expected);
    }
}

#[test]
fn the_path_is_whole_at_any_depth_and_through_any_kind_of_field() {
    for levels in [1, 19, 20, 21, 22, 32] {
        // Each level is the third element of a list, a group, and a plain child.
        let level = |inner: Vec<u8>| {
            [&hex!("1200 1200")[..], &delimited(2, &[&[0x53], &nested(1, 1, &inner)[..], &[0x54]].concat())].concat()
        };
        let input = (0..levels).fold(delimited(4, b"\xff"), |inner, _| level(inner));
        let error = DynamicMessage::parse(&message("Node"), input).unwrap_err();
        assert_eq!(error.path().to_string(), "children[2].group.child.".repeat(levels) + "text");
    }
}

#[test]
fn required_fields_are_checked_after_the_whole_parse() {
    let strict = message("Strict");
    assert!(DynamicMessage::parse(&strict, hex!("1200 0801 12020802")).unwrap().is_initialized());
    let partial = DynamicMessage::parse_with(&strict, hex!("1200"), &ParseOptions::new().allow_partial(true)).unwrap();
    assert_eq!(partial.to_builder().build().unwrap_err().paths(), ["id", "next.id"]);
}

#[test]
fn a_parse_abridges_a_long_list_of_missing_fields() {
    let error = DynamicMessage::parse(&message("Node"), hex!("7a00").repeat(1000)).unwrap_err();
    assert_eq!(error.missing_fields().unwrap().paths().len(), 281);
    assert!(error.to_string().ends_with("stricts[280].id and more"));
}

#[test]
fn salvage_keeps_all_before_the_damage() {
    let cases: &[(&[u8], &[u8])] = &[
        (&hex!("1801  0a20 1200 120a 1805 6a06 0102"), &hex!("0a06 1200 12021805  1801")),
        (&hex!("1202 1801  1203 1802 00  1202 1803"), &hex!("1202 1801  1202 1802")),
        (&hex!("0a04 1801 0a05"), &hex!("0a02 1801")),
        (&hex!("53 1801 22"), &hex!("53 1801 54")),
        (&hex!("4204 0802 1001  4204 0804"), &hex!("4204 0802 1001")),
        (&hex!("7a00"), &hex!("7a00")),
        (&hex!("ff"), &[]),
    ];
    for (input, kept) in cases {
        let (salvaged, error) = DynamicMessage::salvage(&message("Node"), *input, &ParseOptions::new());
        assert_eq!((salvaged.to_vec().as_slice(), error.is_some()), (*kept, true), "{input:02x?}");
    }
}

#[test]
fn the_size_limit_is_exact() {
    let parse =
        |limit| DynamicMessage::parse_with(&message("Node"), hex!("1801"), &ParseOptions::new().max_size(limit));
    assert!(parse(2).is_ok());
    assert_eq!(parse(1).unwrap_err().kind(), ParseErrorKind::TooLarge);
}

#[test]
fn errors_and_messages_are_one_word_and_cross_threads() {
    fn size<T: Send + Sync + 'static>() -> usize {
        size_of::<T>()
    }
    assert_eq!([size::<ParseError>(), size::<Option<DynamicMessage>>()], [size_of::<usize>(); 2]);
}
