//! Each attribute, and each shape of Rust type.

use std::{borrow::Borrow, marker::PhantomData, net::IpAddr};

use codegen_tests::{proto2, proto3, store};
use wiretree::{ProtoError, ProtoErrorKind::*, ProtoValue, UnknownFields, prelude::*, well_known};

use super::{assert_pairs, read_error, some_of, write_error};

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(message = store::Order)]
struct Order {
    pay: Option<Pay>,
    state: State,
    id: OrderId,
    lines: Vec<Line>,
    note: Option<String>,
    placed: jiff::Timestamp,
}

#[derive(ToProto, FromProto, Debug, PartialEq)]
struct OrderId(String);

#[derive(ToProto, FromProto, Debug, PartialEq, Default)]
#[proto(message = store::Line)]
struct Line {
    item: String,
    count: u8,
}

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(enum = store::State, ignore(Unspecified))]
enum State {
    Open,
    #[proto(rename = "STATE_PAID")]
    Settled,
    #[proto(skip)]
    Draft(u8),
}

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(message = store::Order, oneof = pay)]
enum Pay {
    Card(Card),
    #[proto(rename = voucher)]
    Coupon(Box<str>),
    Cash,
}

#[derive(ToProto, FromProto, Debug, PartialEq)]
#[proto(message = store::Card)]
struct Card(#[proto(rename = "last4")] [u8; 4]);

fn order() -> (Order, store::OrderBuilder) {
    let lines = vec![Line { item: "tea".into(), count: 2 }, Line::default()];
    let placed = jiff::Timestamp::new(1_700_000_000, 5).unwrap();
    let value = Order { pay: None, state: State::Settled, id: OrderId("A-17".into()), lines, note: None, placed };
    let mut message = store::Order::builder();
    message.set_id("A-17").set_state(store::State::Paid).set_placed(well_known::Timestamp::new(1_700_000_000, 5));
    message.add_lines(store::Line::builder().set_item("tea").set_count(2)).add_lines(store::Line::default());
    (value, message)
}

#[test]
fn fields_pair_by_name_and_are_written_by_number() {
    let (mut value, mut message) = order();
    assert_pairs(&value, &message);
    value.note = Some(String::new());
    assert_pairs(&value, message.set_note(""));
}

#[test]
fn a_oneof_is_an_enum_and_its_empty_members_count() {
    let (mut value, mut message) = order();
    value.pay = Some(Pay::Card(Card(*b"1234")));
    assert_pairs(&value, message.set_card(store::Card::builder().set_last4(b"1234")));
    value.pay = Some(Pay::Coupon("".into()));
    assert_pairs(&value, message.set_voucher(""));
    value.pay = Some(Pay::Cash);
    assert_pairs(&value, message.set_cash(well_known::Empty::default()));
}

#[test]
fn errors_have_the_path_in_the_schemas_names() {
    let error = |edit: fn(&mut store::OrderBuilder)| {
        let mut message = order().1;
        edit(&mut message);
        read_error::<Order>(message)
    };
    let expected = (OutOfRange, "in lines[1].count: 300 does not fit in u8".into());
    assert_eq!(error(|order| _ = order.lines_mut()[1].set_count(300)), expected);
    assert_eq!(error(|order| _ = order.clear_placed()), (Absent, "in placed: the field is not set".into()));
    let expected = (OutOfRange, "in card.last4: the length is 0, and must be 4".into());
    assert_eq!(error(|order| _ = order.card_mut()), expected);
    let expected = (UnknownVariant, "in state: State has no variant for STATE_UNSPECIFIED".into());
    assert_eq!(error(|order| _ = order.clear_state()), expected);
    let expected = (UnknownVariant, "in state: State has no variant for the number 9".into());
    assert_eq!(error(|order| _ = order.set_state(store::State::Unrecognized(9))), expected);

    let error = Order::from_proto_bytes(b"\x12\x03\x0a\x01\xff").unwrap_err();
    assert_eq!((error.kind(), error.path()), (Parse, "lines[0].item".into()));
    assert_eq!(error.parse_error().map(ToString::to_string), Some(error.to_string()));
}

#[test]
fn a_skipped_variant_cannot_be_written() {
    let value = Order { state: State::Draft(1), ..order().0 };
    assert_eq!(
        write_error(&value),
        (UnknownVariant, "in state: State::Draft is skipped, and cannot be written".into())
    );
}

#[test]
#[should_panic(expected = "in state: State::Draft is skipped")]
fn the_plain_calls_panic_with_the_path() {
    Order { state: State::Draft(1), ..order().0 }.to_proto_vec();
}

#[test]
fn a_oneof_may_be_needed_and_may_leave_members_out() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = store::Order, oneof = "pay", partial)]
    enum Offline {
        Cash,
    }
    some_of!(store::Order => Sale { pay: Offline });

    assert_pairs(&Sale { pay: Offline::Cash }, store::Order::builder().set_cash(well_known::Empty::default()));
    assert_eq!(read_error::<Sale>(store::Order::default()), (Absent, "in pay: the field is not set".into()));
    let expected = (UnknownVariant, "in voucher: Offline has no variant for this member".into());
    assert_eq!(read_error::<Sale>(store::Order::builder().set_voucher("v")), expected);
}

#[test]
fn a_variant_can_keep_other_numbers() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(enum = proto3::Colour, partial)]
    enum Colour {
        Lowest,
        #[proto(unknown)]
        Other(i32),
    }
    some_of!(proto3::Lists => Palette { of_colour: Vec<Colour> });

    let value = Palette { of_colour: vec![Colour::Other(77), Colour::Lowest, Colour::Other(1)] };
    let colours = [proto3::Colour::Unrecognized(77), proto3::Colour::Lowest, proto3::Colour::Red];
    assert_pairs(&value, proto3::Lists::builder().add_all_of_colour(colours));
}

#[test]
fn skipped_and_absent_fields_take_their_defaults() {
    fn seven() -> i32 {
        7
    }
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = proto3::Explicit, ignore(text, data), ignore(colour, size))]
    struct Settings {
        #[proto(default = seven)]
        number: i32,
        #[proto(default)]
        leaf: proto3::Leaf,
        #[proto(skip)]
        cache: Vec<u8>,
        #[proto(skip, default = "seven")]
        tries: i32,
    }

    let mut value = Settings { number: 7, leaf: proto3::Leaf::default(), cache: Vec::new(), tries: 7 };
    assert_eq!(Settings::from_proto(proto3::Explicit::builder().set_text("left out")).unwrap(), value);
    value.number = 0;
    assert_pairs(&value, proto3::Explicit::builder().set_number(0).set_leaf(proto3::Leaf::default()));
}

mod address {
    use std::net::{AddrParseError, IpAddr};

    pub fn to_proto(address: &IpAddr) -> String {
        address.to_string()
    }

    pub fn from_proto(text: &str) -> Result<IpAddr, AddrParseError> {
        text.parse()
    }
}

mod checked {
    use std::num::TryFromIntError;

    pub fn to_proto(value: &u64) -> Result<i64, TryFromIntError> {
        (*value).try_into()
    }

    pub fn from_proto(value: i64) -> Result<u64, TryFromIntError> {
        value.try_into()
    }
}

#[test]
fn a_module_converts_and_may_refuse_either_way() {
    some_of!(proto3::Implicit => Peer {
        #[proto(with = address, rename = "a_string")]
        address: IpAddr,
        #[proto(with = "checked")]
        a_int64: u64,
    });

    let value = Peer { address: [127, 0, 0, 1].into(), a_int64: 5 };
    assert_pairs(&value, proto3::Implicit::builder().set_a_string("127.0.0.1").set_a_int64(5));
    let expected = (Invalid, "in a_string: invalid IP address syntax".into());
    assert_eq!(read_error::<Peer>(proto3::Implicit::default()), expected);
    assert!(write_error(&Peer { a_int64: u64::MAX, ..value }).1.starts_with("in a_int64: out of range"));
}

#[test]
fn a_type_of_ones_own_fits_wherever_its_representation_does() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Lower(String);

    impl ProtoValue for Lower {
        type Repr = String;

        fn to_repr(&self) -> impl Borrow<String> {
            &self.0
        }

        fn from_repr(text: String) -> Result<Self, ProtoError> {
            if text.is_ascii() { Ok(Self(text.to_lowercase())) } else { Err(ProtoError::new("it is not ASCII")) }
        }
    }
    some_of!(proto3::Maps => Labels { texts: std::collections::BTreeMap<Lower, Box<Lower>> });

    let value = Labels { texts: [(Lower("a".into()), Box::new(Lower("b".into())))].into() };
    let mut message = proto3::Maps::builder();
    assert_pairs(&value, message.put_texts("a", "b"));
    let expected = (Invalid, r#"in texts["k"]: it is not ASCII"#.into());
    assert_eq!(read_error::<Labels>(message.clone().put_texts("k", "ö")), expected);
    let expected = (Invalid, r#"in texts["a"]: the key is converted to the same as an earlier one"#.into());
    assert_eq!(read_error::<Labels>(message.put_texts("A", "c")), expected);
}

#[test]
fn unknown_fields_are_kept_on_request_and_left_out_ones_are_not() {
    some_of!(store::Line => Keeper { count: u32, #[proto(unknown)] rest: UnknownFields });
    some_of!(store::Line => Dropper { count: u32 });

    let bytes = b"\x78\x01\x0a\x01a\x10\x02\x82\x01\x02hi";
    assert_eq!(Keeper::from_proto_bytes(bytes).unwrap().to_proto_vec(), b"\x10\x02\x78\x01\x82\x01\x02hi");
    assert_eq!(Dropper::from_proto_bytes(bytes).unwrap().to_proto_vec(), b"\x10\x02");
}

#[test]
fn extensions_are_kept_with_the_unknown_fields() {
    some_of!(proto2::Base => Base { before: Option<i32>, #[proto(unknown)] rest: UnknownFields });

    let mut message = proto2::Base::builder();
    message.set_before(1).set_extension(&proto2::RETRIES, 0).set_extension(&proto2::OFFSETS, [-1, 2]);
    message.set_unknown_fields(UnknownFields::parse(b"\xa0\x05\x07").unwrap());
    for source in [message.build_partial(), proto2::Base::parse(message.to_vec()).unwrap()] {
        let value = Base::from_proto(source.to_builder().set_after(2)).unwrap();
        assert_eq!((value.rest.len(), value.to_proto()), (3, source));
    }
}

#[test]
fn types_may_be_generic() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(transparent)]
    struct Id<T> {
        text: String,
        #[proto(skip)]
        of: PhantomData<T>,
    }
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = store::Order, partial)]
    struct Page<L, const N: usize, Note = String>
    where
        L: Send,
    {
        id: Id<L>,
        lines: [L; N],
        note: Note,
    }

    let value =
        Page::<_, 1> { id: Id { text: "a".into(), of: PhantomData }, lines: [Line::default()], note: "n".into() };
    assert_pairs(&value, store::Order::builder().set_id("a").add_lines(store::Line::default()).set_note("n"));
}

#[test]
fn generic_types_may_hold_each_other() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = proto3::Choice, ignore(other))]
    struct Choice<T> {
        pick: Pick<T>,
    }
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = proto3::Choice, oneof = pick, partial)]
    enum Pick<T> {
        Number(T),
        #[proto(recursive)]
        Inner(Box<Choice<T>>),
    }

    let value = Choice { pick: Pick::Inner(Box::new(Choice { pick: Pick::Number(0i16) })) };
    assert_pairs(&value, proto3::Choice::builder().set_inner(proto3::Choice::builder().set_number(0)));
}

#[test]
fn borrowed_fields_point_into_the_message() {
    #[derive(ToProto, FromProto, Debug, PartialEq)]
    #[proto(message = proto3::Lists, partial)]
    struct View<'a, 'b> {
        of_sint64: &'a [i64],
        of_string: Vec<&'b str>,
        of_bytes: Vec<&'a [u8]>,
        of_leaf: &'a [proto3::Leaf],
    }
    #[derive(ToProto)]
    #[proto(message = store::Order, partial)]
    struct Reply<'a> {
        id: &'a OrderId,
        lines: &'a [&'a Line],
        note: &'a Option<String>,
    }

    let mut message = proto3::Lists::builder();
    message.add_all_of_sint64([-1, 2]).add_of_string("text").add_of_bytes(b"\xff").of_leaf_mut().push_default();
    let message = proto3::Lists::parse(message.to_vec()).unwrap();
    let view = View::from_proto(&message).unwrap();
    assert_eq!(view.of_string[0].as_ptr(), message.of_string().first().unwrap().as_ptr());
    assert_eq!(view.of_sint64.as_ptr(), message.of_sint64().as_ptr());
    assert_eq!(view.to_proto_vec(), message.to_vec());

    let (order, mut message) = order();
    let reply = Reply { id: &order.id, lines: &[&order.lines[0], &order.lines[1]], note: &None };
    assert_eq!(reply.to_proto_vec(), message.clear_placed().clear_state().to_vec());
}
