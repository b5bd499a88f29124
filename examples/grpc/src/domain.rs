//! The shop's own types and rules. The compiler checks each type against the schema.

use std::borrow::Borrow;
use std::num::NonZero;
use std::sync::Mutex;

use wiretree::{FromProto, ProtoError, ProtoValue, ToProto};

use crate::shop::v1 as proto;

#[derive(ToProto, FromProto)]
#[proto(message = proto::Cart)]
struct Cart {
    customer: Email,
    lines: Vec<Line>,
    note: Option<String>,
    /// Not an `Option`, so a cart without one is refused.
    payment: Payment,
}

#[derive(ToProto, FromProto)]
#[proto(message = proto::Line)]
struct Line {
    item: String,
    count: NonZero<u16>,
}

#[derive(ToProto, FromProto)]
#[proto(message = proto::Cart, oneof = payment)]
enum Payment {
    Voucher(String),
    Cash,
}

#[derive(ToProto)]
#[proto(message = proto::Order)]
struct Order {
    id: OrderId,
    cart: Cart,
    state: State,
    placed: jiff::Timestamp,
}

#[derive(ToProto)]
struct OrderId(usize);

#[derive(ToProto, FromProto, Clone, Copy, PartialEq)]
#[proto(enum = proto::State, ignore(Unspecified))]
enum State {
    Open,
    Paid,
}

#[derive(FromProto)]
#[proto(message = proto::OrderQuery)]
struct OrderQuery {
    customer: Option<Email>,
    state: Option<State>,
    limit: Option<usize>,
}

/// Borrows the orders, which are written without a copy.
#[derive(ToProto)]
#[proto(message = proto::OrderList)]
struct OrderList<'a> {
    orders: Vec<&'a Order>,
}

/// A string with a rule, which every message that is read must keep.
#[derive(PartialEq)]
struct Email(String);

impl ProtoValue for Email {
    type Repr = String;

    fn to_repr(&self) -> impl Borrow<String> {
        &self.0
    }

    fn from_repr(text: String) -> Result<Self, ProtoError> {
        if text.contains('@') { Ok(Self(text)) } else { Err(ProtoError::new("an email address has an @")) }
    }
}

/// The calls, whichever way they arrive.
#[derive(Default)]
pub struct Store {
    orders: Mutex<Vec<Order>>,
}

impl Store {
    pub fn place(&self, cart: &proto::Cart) -> Result<proto::Order, ProtoError> {
        let cart = Cart::from_proto(cart)?;
        let state = match cart.payment {
            Payment::Voucher(_) => State::Paid,
            Payment::Cash => State::Open,
        };
        let mut orders = self.orders.lock().expect("no call panics");
        let id = OrderId(orders.len() + 1);
        Ok(orders.push_mut(Order { id, cart, state, placed: jiff::Timestamp::now() }).to_proto())
    }

    pub fn list(&self, query: &proto::OrderQuery) -> Result<proto::OrderList, ProtoError> {
        let OrderQuery { customer, state, limit } = OrderQuery::from_proto(query)?;
        let orders = self.orders.lock().expect("no call panics");
        let wanted = orders
            .iter()
            .filter(|order| customer.as_ref().is_none_or(|customer| order.cart.customer == *customer))
            .filter(|order| state.is_none_or(|state| order.state == state));
        Ok(OrderList { orders: wanted.take(limit.unwrap_or(usize::MAX)).collect() }.to_proto())
    }
}
