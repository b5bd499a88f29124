//! Messages that lie in bytes: `decode` and `unpack`, and editing through them.
//!
//! Both can stand in a path, as a step that opens the bytes. An update opens them, changes the message and puts it back.
//! If it has changed nothing, the bytes stay as they are.

use std::fmt::{self, Display};
use std::rc::Rc;

use bytes::Bytes;
use wiretree::ParseOptions;
use wiretree::reflect::{DynamicMessage, MessageDescriptor};

use super::place::Base;
use super::{Context, Node};
use crate::value::{Outcome, Val, ValError, ValR, ValX};

/// A step of a path that leads into a message in bytes.
pub enum Opening {
    Unpack,
    /// With the context of the input that the filter runs on.
    Decode(MessageDescriptor, Rc<Context>),
}

/// One call of `decode`. Bytes do not know where they were found, so paths below start here.
pub struct Decoding {
    ty: MessageDescriptor,
    /// Tells the messages of one edit apart that have the same path.
    pub serial: u64,
    /// Whether a required field was missing from the start.
    was_partial: bool,
}

impl Display for Decoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "decode({:?})", self.ty.full_name())
    }
}

impl Opening {
    /// As `path` shows it: `{"unpack": true}` or `{"decode": "pkg.Type"}`.
    pub fn into_step(self) -> Val {
        let mut step = match &self {
            Self::Unpack => Val::object([("unpack", true.into())]),
            Self::Decode(ty, _) => Val::object([("decode", Val::text(ty.full_name()))]),
        };
        if let Val::Object(object) = &mut step {
            Rc::make_mut(object).opening = Some(Rc::new(self));
        }
        step
    }

    pub fn open(&self, value: &Val) -> ValR<Node> {
        match self {
            Self::Unpack => value.node()?.unpack(),
            Self::Decode(ty, context) => decode(value, ty, context),
        }
    }

    /// Applies `change` to the message inside `value`.
    pub fn update<'a>(&self, value: &mut Val, change: impl FnOnce(&mut Val) -> ValX<'a, Outcome>) -> ValX<'a, Outcome> {
        let old = self.open(value)?;
        let mut inside = old.clone().into_val();
        match change(&mut inside)? {
            Outcome::Assigned => {}
            outcome => return Ok(outcome),
        }
        if matches!(inside, Val::Null | Val::Unset(_)) {
            return Ok(value.assign(Val::Null));
        }
        let new = old.conform_output(inside)?;
        Ok(match self {
            _ if new.is_same(&old) => Outcome::Same,
            Self::Unpack => value.assign(value.node()?.with_payload(new).into_val()),
            Self::Decode(..) => value.assign(Val::Bytes(new.encode()?)),
        })
    }
}

fn decode(value: &Val, ty: &MessageDescriptor, outer: &Context) -> ValR<Node> {
    let failure =
        |problem: &dyn Display| ValError::str(format_args!("cannot decode {value} as {}: {problem}", ty.full_name()));
    let bytes = match value.plain() {
        Val::Bytes(bytes) | Val::Decoded(bytes) => bytes.clone(),
        Val::Null => Bytes::new(),
        Val::Str(_) => return Err(failure(&"pass a string through `frombase64`, `fromhex` or `tobytes` first")),
        _ => return Err(failure(&"expected bytes")),
    };
    let options = ParseOptions::new().allow_partial(true).max_depth(outer.host.max_depth).max_size(usize::MAX);
    let message = DynamicMessage::parse_with(ty, bytes, &options).map_err(|error| failure(&error))?;
    let serial = outer.rebuilt.as_ref().map_or(0, |rebuilt| rebuilt.next_serial());
    let context = Context {
        file_name: outer.file_name.clone(),
        rebuilt: outer.rebuilt.clone(),
        decoding: Some(Decoding { ty: ty.clone(), serial, was_partial: !message.is_initialized() }),
        ..Context::for_query(outer.host.clone())
    };
    // It counts as made, because the input has no message at its place.
    Ok(Node::new(Base { is_made: true, ..Base::new(message, Some(ty.clone()), Rc::new(context)) }))
}

impl Node {
    /// Whether this is a whole message that `decode` gave, with whatever edits.
    pub fn is_decoded(&self) -> bool {
        self.base.context.decoding.is_some() && self.base.depth == 0
    }

    /// The bytes to put in place of those that `decode` read. Nobody will check these later, so it is done here.
    pub fn encode(&self) -> ValR<Bytes> {
        let message = self.to_message()?;
        let was_partial = self.base.context.decoding.as_ref().is_some_and(|decoding| decoding.was_partial);
        if !was_partial && let Err(missing) = message.to_builder().build() {
            return Err(ValError::str(format_args!("{}: {missing}", self.path())));
        }
        self.note_kept();
        Ok(message.to_bytes())
    }
}
