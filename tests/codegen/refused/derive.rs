//! Mistakes with the derives. A comment that starts with a tilde has words of the error for the line above it.

extern crate self as wiretree;
pub use codegen_tests::runtime::*;
use codegen_tests::{proto2, proto3, store};

#[derive(ToProto, FromProto)]
#[proto(message = store::Line)]
struct Misspelt {
    itme: String,
    //~ shapes.store.Line has no field `itme`. It has: `item`, `count`
    count: u32,
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, ignore(state))]
struct Incomplete {
    //~ `Incomplete` leaves out `lines`, `placed`, `pay` of shapes.store.Order: add what is missing
    id: String,
    note: String,
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, partial)]
struct WrongTypes<'a> {
    id: u32,
    //~ `id` of shapes.store.Order is `string`, which `u32` does not fit
    lines: Vec<Option<store::Line>>,
    //~ is `repeated shapes.store.Line`, which `Vec<Option<store::Line>>` does not fit
    note: &'a [u8],
    //~ is `string`, which `&'a [u8]` does not fit
    placed: std::time::Duration,
    //~ is `google.protobuf.Timestamp`, which `std::time::Duration` does not fit. The times of jiff and chrono
    state: proto3::Colour,
    //~ is `shapes.store.State`, which `proto3::Colour` does not fit
    pay: Option<String>,
    //~ use an enum with `#[proto(message = .., oneof = ..)]`
}

#[derive(ToProto, FromProto)]
#[proto(message = proto3::Implicit, partial)]
struct Lossy {
    a_int32: u32,
    //~ is `int32`, which cannot hold every `u32`
    a_uint32: usize,
    //~ is `uint32`, which cannot hold every `usize`
    a_float: f64,
    //~ is `float`, which cannot hold every `f64`
    a_double: i64,
    //~ is `double`, which `i64` does not fit
    a_string: Option<String>,
    //~ is `string`, which cannot tell `None` from zero or empty
    #[proto(default)]
    a_bool: bool,
    //~ `a_bool` of shapes.proto3.Implicit is never absent
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, partial)]
struct TwoMembers {
    voucher: Option<String>,
    //~ `voucher` is a member of the oneof `pay` of shapes.store.Order
}

#[derive(FromProto)]
#[proto(message = store::Order, partial)]
struct Unreadable<'a> {
    lines: &'a [Misspelt],
    //~ which `&'a [Misspelt]` can be written to but not read from
}

#[derive(FromProto)]
#[proto(message = store::Line, partial)]
struct OnlyRead {}

#[derive(ToProto)]
#[proto(message = store::Order, partial)]
struct Underived {
    lines: Vec<OnlyRead>,
    //~ can be read from but not written to. A type of your own needs `#[derive(ToProto)]`
    state: std::cmp::Ordering,
    //~ does not fit. A type of your own needs the derives, or `with`
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, partial)]
struct OptionWithDefault {
    #[proto(default)]
    note: Option<String>,
    //~ an `Option` is `None` when absent, so it cannot have `default`
}

#[derive(ToProto, FromProto)]
#[proto(message = proto2::Job, partial)]
struct WithoutRequired {}
//~ `WithoutRequired` leaves out `id` of shapes.proto2.Job, and `ToProto` needs every required field

#[derive(ToProto, FromProto)]
#[proto(message = proto2::Job, partial, ignore(id))]
//~ `id` of shapes.proto2.Job is required, so `ToProto` needs it
struct IgnoringRequired {}

#[derive(ToProto, FromProto)]
#[proto(message = proto2::Job, partial)]
struct OptionalRequired {
    id: Option<String>,
    //~ is `required string`, which is always set
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Line, ignore(cuont))]
//~ has no field `cuont`
struct IgnoringNothing {
    item: String,
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Line, partial)]
struct Twice {
    //~ `Twice` names the field `item` of shapes.store.Line twice
    item: String,
    #[proto(rename = "item")]
    name: String,
}

#[derive(ToProto, FromProto)]
#[proto(enum = store::State)]
enum FewerValues {
    //~ `FewerValues` leaves out `Unspecified`, `Paid` of shapes.store.State
    Open,
}

#[derive(ToProto, FromProto)]
#[proto(enum = proto2::Level, partial)]
enum OtherValues {
    Middle,
    //~ shapes.proto2.Level has no value `Middle`. It has: `High`, `Low`
    #[proto(unknown)]
    Other(i32),
    //~ shapes.proto2.Level is a closed enum
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, oneof = pay)]
enum FewerMembers {
    //~ `FewerMembers` leaves out `Card` of the oneof shapes.store.Order.pay
    Cash,
    Voucher(u64),
    //~ `voucher` of shapes.store.Order is `string`, which `u64` does not fit
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, oneof = id)]
//~ shapes.store.Order has no oneof `id`
enum NoOneof {
    Cash,
}

mod number {
    pub fn to_proto(value: &u8) -> u8 {
        *value
    }
}

#[derive(ToProto)]
#[proto(message = store::Line, partial)]
struct WrongModule {
    #[proto(with = number)]
    //~ `u8` cannot be written to this field of the schema
    item: u8,
}

#[derive(ToProto, FromProto)]
#[proto(message = store::Order, partial)]
struct WrongExtras {
    #[proto(default = String::new)]
    //~ mismatched types
    placed: std::time::SystemTime,
    #[proto(unknown)]
    rest: Vec<u8>,
    //~ UnknownFields` here, not
}

#[derive(ToProto, FromProto)]
#[proto(enum = store::State, partial)]
enum WrongNumber {
    #[proto(unknown)]
    Other(u32),
    //~ `#[proto(unknown)]` needs the type `i32` here, not `u32`
}

#[derive(ToProto)]
struct Unnamed {}
//~ a struct needs either `#[proto(message = ..)]`

#[derive(ToProto)]
#[proto(message = store::Line)]
struct WrongAttributes {
    #[proto(tag = 1)]
    //~ a field has no attribute `tag`. It has: `rename`,
    item: String,
    #[proto(skip, rename = "count")]
    //~ `rename` has no meaning beside `skip`
    count: u32,
}
