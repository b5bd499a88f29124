//! Reading one field of many messages, as quickly as a generated getter does.

use std::{fmt, ptr};

use super::{DynamicMessage, FieldDescriptor, ValueList, ValueMap, collections::Collection, convert::BadText};
use crate::engine::{FieldKey, Shape, View, wrap_slice};

/// A field that has been looked up once, for reading it from many messages.
///
/// Each method is for fields of one kind, and finds any other unset. A field without presence that is zero or empty may
/// read as that, or as `None`. All methods panic if the message is of another type than the field's.
///
/// ```
/// use wiretree::{prelude::*, reflect::FieldReader, well_known::Duration};
///
/// let nanos = FieldReader::new(&Duration::descriptor().field_by_name("nanos").expect("in the schema"));
/// let durations = [5, -7].map(|nanos| Duration::builder().set_nanos(nanos).build());
/// let sum: i32 = durations.iter().filter_map(|duration| nanos.bits(duration.as_dynamic())).map(|bits| bits as i32).sum();
/// assert_eq!(sum, -2);
/// ```
#[derive(Clone)]
pub struct FieldReader {
    field: FieldDescriptor,
    key: Option<FieldKey>,
    /// The address of the table of the field's message, which `field` keeps alive.
    table: usize,
}

impl FieldReader {
    /// For a field or an extension.
    pub fn new(field: &FieldDescriptor) -> Self {
        let table = ptr::from_ref(field.borrowed().containing_type().table()).addr();
        Self { field: field.clone(), key: field.borrowed().key(), table }
    }

    /// The field that it reads.
    pub fn field(&self) -> &FieldDescriptor {
        &self.field
    }

    /// The bits of a number, bool or enum, with zeros above those of its type.
    #[inline(always)]
    pub fn bits(&self, message: &DynamicMessage) -> Option<u64> {
        self.read(message, || Shape::Bits, View::bits)
    }

    /// A string or, if it is not UTF-8, its bytes.
    #[inline(always)]
    pub fn text<'a>(&self, message: &'a DynamicMessage) -> Option<Result<&'a str, &'a [u8]>> {
        let text = |view| match view {
            View::Text(text) => Some(Ok(text)),
            View::Repaired(repaired) => Some(Err(repaired.bytes())),
            _ => None,
        };
        self.read(message, || Shape::Text, text)
    }

    /// The value of a `bytes` field.
    #[inline(always)]
    pub fn bytes<'a>(&self, message: &'a DynamicMessage) -> Option<&'a [u8]> {
        self.read(message, || Shape::Bytes, |view| if let View::Bytes(bytes) = view { Some(bytes) } else { None })
    }

    /// A message or group.
    #[inline(always)]
    pub fn message<'a>(&self, message: &'a DynamicMessage) -> Option<&'a DynamicMessage> {
        self.read(message, || Shape::Message, View::message).map(DynamicMessage::from_ref)
    }

    /// A list of messages or groups.
    #[inline(always)]
    pub fn messages<'a>(&self, message: &'a DynamicMessage) -> &'a [DynamicMessage] {
        let messages = |view| if let View::Messages(messages) = view { Some(messages) } else { None };
        self.read(message, || Shape::Messages, messages).map_or(&[], wrap_slice)
    }

    /// Any list. A string in it that is not UTF-8 is [`Value::Bytes`](super::Value::Bytes).
    #[inline(always)]
    pub fn list<'a>(&self, message: &'a DynamicMessage) -> ValueList<'a> {
        self.collection(message).filter(|list| list.field.shape.is_list()).map(ValueList::stored).unwrap_or_default()
    }

    /// A map. A string in it that is not UTF-8 is [`Value::Bytes`](super::Value::Bytes).
    #[inline(always)]
    pub fn map<'a>(&self, message: &'a DynamicMessage) -> ValueMap<'a> {
        self.collection(message).filter(|map| map.field.shape == Shape::Map).map(ValueMap::stored).unwrap_or_default()
    }

    #[inline(always)]
    fn key_in(&self, message: &DynamicMessage) -> Option<FieldKey> {
        if ptr::from_ref(message.handle().table()).addr() != self.table {
            self.refuse(message);
        }
        self.key
    }

    #[cold]
    #[inline(never)]
    fn refuse(&self, message: &DynamicMessage) -> ! {
        let checked = message.check_type(self.field.borrowed().containing_type(), self.field.full_name());
        panic!("{}", checked.expect_err("the tables differ"))
    }

    #[inline(always)]
    fn read<'a, T>(
        &self,
        message: &'a DynamicMessage,
        shape: impl Fn() -> Shape,
        take: impl Fn(View<'a>) -> Option<T>,
    ) -> Option<T> {
        #[inline(never)]
        fn foreign(message: &DynamicMessage, key: FieldKey) -> Option<View<'_>> {
            message.handle().view(key)
        }
        match self.key_in(message)? {
            FieldKey::Own(index) => message.handle().read(index, shape, |view| view.and_then(&take)),
            key => foreign(message, key).and_then(take),
        }
    }

    #[inline(always)]
    fn collection<'a>(&self, message: &'a DynamicMessage) -> Option<Collection<'a>> {
        let (key, message) = (self.key_in(message)?, message.handle());
        Some(Collection { message, field: message.table().field(key), bad_text: BadText::AsBytes })
    }
}

impl fmt::Debug for FieldReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FieldReader({})", self.field.full_name())
    }
}
