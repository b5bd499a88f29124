//! Messages as jq values.
//!
//! A message is never copied into JSON. A [`Node`] wraps its handle and reads a field when the filter asks for it.
//! Edits do not touch the handle: they lie over it, in small maps that are cheap to copy, so that an edit costs the same
//! whoever else holds the value. They are applied once, when the result is wanted as a message, and whatever they do not
//! name keeps its bytes.
//!
//! | Module | Job |
//! |---|---|
//! | `field` | What filters need to know of a field |
//! | `place` | The handle under a node, and the path by which it was reached |
//! | `node`, `list`, `map` | A message, a repeated field and a map field, each with its edits |
//! | `cursor` | Following a path with none of those on the way |
//! | `embedded` | Messages that lie in bytes |
//! | `scalar` | Single values, to and from reflection |
//! | `well_known`, `time` | The types that act as their ProtoJSON form |
//! | `conform` | Checking a value against the field that it is assigned to |
//! | `rebuilt` | Noticing unknown fields that are lost when a message is rebuilt from an object |
//! | `provenance` | Telling where the parts of an output came from |

mod conform;
mod cursor;
mod embedded;
mod field;
mod list;
mod map;
mod node;
mod place;
mod provenance;
mod rebuilt;
mod scalar;
mod time;
mod well_known;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use bytes::Bytes;
use wiretree::reflect::DynamicMessage;

pub use self::cursor::Cursor;
use self::embedded::Decoding;
pub use self::embedded::Opening;
pub use self::field::{EnumValue, FieldExt};
pub use self::list::List;
pub use self::map::Map;
pub use self::node::Node;
pub use self::place::{Base, Place};
use self::rebuilt::Rebuilt;
pub use self::scalar::read_plain;
pub use self::time::Time;
pub use self::well_known::WellKnown;
use crate::Host;

/// What all values that come from one input share.
pub struct Context {
    host: Host,
    /// The file that the input came from.
    pub file_name: Option<Rc<str>>,
    /// `None` where nothing is written, so that nothing can be lost.
    rebuilt: Option<Rc<Rebuilt>>,
    /// Whether the input is JSON or text that is to be kept. That may hold what its message does not show, such as a zero.
    is_traced: bool,
    /// The last payload of an `Any` that was parsed at each depth, since a filter may come back to it for every path.
    payloads: RefCell<HashMap<usize, (Bytes, DynamicMessage)>>,
    /// Set if the values come from bytes that the filter has decoded.
    decoding: Option<Decoding>,
}

impl Context {
    pub fn for_query(host: Host) -> Self {
        Self { host, file_name: None, rebuilt: None, is_traced: false, payloads: RefCell::default(), decoding: None }
    }

    pub fn in_file(self, file_name: Option<Rc<str>>) -> Self {
        Self { file_name, ..self }
    }

    pub fn for_edit(host: Host, is_traced: bool) -> Self {
        Self { rebuilt: Some(Rc::default()), is_traced, ..Self::for_query(host) }
    }
}
