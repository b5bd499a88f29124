//! What enums and oneofs have beyond their names and numbers.

use std::collections::BTreeMap;

use codegen_tests::proto2::Level;
use codegen_tests::proto3::{Colour, Explicit, explicit};
use codegen_tests::shop::State;
use serde_test::{Configure, Token, assert_tokens};

#[test]
fn another_crate_matches_without_a_wildcard() {
    let rank = |state| match state {
        State::Unspecified | State::Unrecognized(_) => 0,
        State::Open | State::Paid => 1,
    };
    let is_set = match Explicit::default().size() {
        Some(explicit::Size::Metres(_) | explicit::Size::Shade(_)) => true,
        None => false,
    };
    assert_eq!((rank(State::Paid), is_set), (1, false));
}

#[test]
fn enums_convert_and_order_by_number() {
    assert_eq!((i32::from(State::Paid), i32::from(State::Unrecognized(7))), (2, 7));
    assert_eq!((Level::High as i32, Level::Low as i32), (9, -1));
    assert_eq!(Level::try_from(9), Ok(Level::High));
    assert_eq!(State::try_from(7).unwrap_err().to_string(), "7 is not a value of State");

    let ascending = [State::Unrecognized(-1), State::Unspecified, State::Open, State::Unrecognized(1), State::Paid];
    assert!(ascending.is_sorted_by(|a, b| a < b) && Level::Low < Level::High);
}

#[test]
fn serde_has_names_as_protojson_does() {
    let stock = BTreeMap::from([(Colour::Grey, Colour::Unrecognized(-7)), (Colour::Unrecognized(8), Colour::Red)]);
    let json = r#"{"COLOUR_GREY":-7,"8":"COLOUR_RED"}"#;
    assert_eq!(serde_json::to_string(&stock).unwrap(), json);
    assert_eq!(serde_json::from_str::<BTreeMap<_, _>>(json).unwrap(), stock);
    assert_eq!(serde_json::from_str::<[Colour; 2]>(r#"["COLOUR_GRAY", 2]"#).unwrap(), [Colour::Grey; 2]);

    for input in [r#""HIGH""#, "3", "4294967305"] {
        let error = serde_json::from_str::<Level>(input).unwrap_err().to_string();
        assert!(error.contains("expected a value of Level"), "{error}");
    }
}

#[test]
fn binary_formats_get_numbers() {
    assert_tokens(&Level::Low.compact(), &[Token::I32(-1)]);
    assert_tokens(&State::Unrecognized(7).compact(), &[Token::I32(7)]);
}
