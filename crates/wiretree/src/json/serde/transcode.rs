//! Between JSON text and serde's data model.

use std::cell::RefCell;
use std::fmt;

use jiter::{Jiter, Peek};
use serde_core::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_core::ser::{self, Serialize, SerializeMap, SerializeSeq, Serializer};

use crate::json::{Options, number, string};
use crate::textual::Shared;

pub(super) fn replay<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    NextValue { json: &RefCell::new(Jiter::new(json.as_bytes())), level: 0 }.serialize(serializer)
}

pub(super) fn record<'de, D: Deserializer<'de>>(deserializer: D, options: &Options) -> Result<Vec<u8>, D::Error> {
    let mut json = Vec::new();
    Recorder { json: &mut json, level: 0, takes_bytes: options.hex.is_none() }.deserialize(deserializer)?;
    Ok(json)
}

/// serde recurses on the caller's stack, so there is a limit both ways. Each message may stand in an array.
fn deeper(level: usize) -> Result<usize, String> {
    let limit = Shared::DEFAULT.max_depth;
    if level <= 2 * limit + 1 { Ok(level + 1) } else { Err(format!("nesting is over the depth limit of {limit}")) }
}

/// Replays the next value of some JSON.
struct NextValue<'a, 'j> {
    json: &'a RefCell<Jiter<'j>>,
    /// How many arrays and objects are open.
    level: usize,
}

impl<'j> NextValue<'_, 'j> {
    fn read<T, E: ser::Error>(&self, step: impl FnOnce(&mut Jiter<'j>) -> jiter::JiterResult<T>) -> Result<T, E> {
        step(&mut self.json.borrow_mut()).map_err(E::custom)
    }
}

impl Serialize for NextValue<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.read(Jiter::peek)? {
            Peek::Null => self.read(Jiter::known_null).and_then(|()| serializer.serialize_unit()),
            Peek::True | Peek::False => serializer.serialize_bool(self.read(Jiter::next_bool)?),
            Peek::String => serializer.serialize_str(self.json.borrow_mut().known_str().map_err(ser::Error::custom)?),
            Peek::Array => {
                let inner = Self { level: deeper(self.level).map_err(ser::Error::custom)?, ..*self };
                let mut array = serializer.serialize_seq(None)?;
                let mut next = self.read(Jiter::known_array)?;
                while next.is_some() {
                    array.serialize_element(&inner)?;
                    next = self.read(Jiter::array_step)?;
                }
                array.end()
            }
            Peek::Object => {
                let inner = Self { level: deeper(self.level).map_err(ser::Error::custom)?, ..*self };
                let mut object = serializer.serialize_map(None)?;
                let mut next = self.read(|json| Ok(json.known_object()?.map(str::to_owned)))?;
                while let Some(key) = next {
                    object.serialize_entry(&key, &inner)?;
                    next = self.read(|json| Ok(json.next_key()?.map(str::to_owned)))?;
                }
                object.end()
            }
            _ => match &*self.read(|json| Ok(String::from_utf8_lossy(json.next_number_bytes()?).into_owned()))? {
                digits if let Ok(integer) = digits.parse() => serializer.serialize_i64(integer),
                digits if let Ok(integer) = digits.parse() => serializer.serialize_u64(integer),
                digits => serializer.serialize_f64(digits.parse().map_err(ser::Error::custom)?),
            },
        }
    }
}

/// Writes down a value as JSON.
struct Recorder<'a> {
    json: &'a mut Vec<u8>,
    /// How many arrays and objects are open.
    level: usize,
    /// Whether raw bytes can be written down as base64. They cannot if their field may expect hex.
    takes_bytes: bool,
}

impl Recorder<'_> {
    fn put<E>(self, text: impl ToString) -> Result<(), E> {
        self.json.extend_from_slice(text.to_string().as_bytes());
        Ok(())
    }

    fn inner<E: de::Error>(&mut self) -> Result<Recorder<'_>, E> {
        Ok(Recorder { json: self.json, level: deeper(self.level).map_err(E::custom)?, takes_bytes: self.takes_bytes })
    }

    fn close<E>(self, bracket: char) -> Result<(), E> {
        self.json.pop_if(|last| *last == b',');
        self.put(bracket)
    }
}

impl<'de> DeserializeSeed<'de> for Recorder<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Recorder<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a message as ProtoJSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.put("null")
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.put("null")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.put(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.put(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.put(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.put(number::format(value, &mut zmij::Buffer::new()))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.json.push(b'"');
        string::escape(text, self.json);
        self.put('"')
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        if !self.takes_bytes {
            return Err(E::invalid_type(de::Unexpected::Bytes(bytes), &"a string"));
        }
        self.json.push(b'"');
        string::encode_base64(bytes, self.json);
        self.put('"')
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<(), A::Error> {
        self.json.push(b'[');
        while array.next_element_seed(self.inner()?)?.is_some() {
            self.json.push(b',');
        }
        self.close(']')
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<(), A::Error> {
        let mut next = object.next_key::<String>()?;
        // This is how serde_json passes numbers once any crate in the build turns on its `arbitrary_precision`.
        if next.as_deref() == Some("$serde_json::private::Number") {
            let digits = object.next_value::<String>()?;
            return self.put(digits.parse::<serde_json::Number>().map_err(de::Error::custom)?);
        }
        self.json.push(b'{');
        while let Some(key) = next {
            self.inner::<A::Error>()?.visit_str::<A::Error>(&key)?;
            self.json.push(b':');
            object.next_value_seed(self.inner()?)?;
            self.json.push(b',');
            next = object.next_key()?;
        }
        self.close('}')
    }
}
