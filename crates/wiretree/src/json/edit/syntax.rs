//! What an editor needs to know of JSON.

use super::habits::JsonHabits;
use crate::json::form::Form;
use crate::json::parse::outline::{self, with_string};
use crate::json::{self, Options, string};
use crate::reflect::{DynamicMessage, FieldRef, Kind, MessageDescriptor, MessageRef, PoolRef, Value};
use crate::textual::edit::{Appearance, Node, Outline, Printed, Syntax, unpack_both};
use crate::textual::{Outcome, Printout, Scope};
use crate::{MapKey, TextError};

pub(super) struct Json<'a> {
    pool: PoolRef<'a>,
    /// As the caller gave them.
    options: &'a Options,
    /// The same, with the habits of the text.
    printing: Options,
}

impl<'a> Json<'a> {
    pub fn new(ty: MessageRef<'a>, options: &'a Options, habits: JsonHabits) -> Self {
        let printing = Options {
            shared: options.shared.for_parts_of(ty),
            pretty: false,
            declared_defaults: false,
            schema_names: options.schema_names || habits.schema_names && !options.strict_names,
            enums_as_numbers: options.enums_as_numbers || habits.enums_as_numbers,
            unquoted_int64: habits.unquoted_int64,
            ..options.clone()
        };
        Self { pool: ty.pool(), options, printing }
    }

    fn any<'n>(&self, node: Node<'n>, anys: [&DynamicMessage; 2]) -> Option<Appearance<'n, 'static>> {
        let (url, messages) = unpack_both(self.scope(), anys)?;
        let is_beside_url = Form::of(messages[0].message_ref()) == Form::Object;
        let url = member_named(node, "@type").zip(url.as_deref().map(quoted));
        Some(Appearance::Unpacked {
            messages,
            node: if is_beside_url { node } else { member_named(node, "value")? },
            url,
        })
    }
}

impl Syntax for Json<'_> {
    const HAS_LOOSE_FIELDS: bool = false;

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.options.shared, self.pool)
    }

    fn parse(&self, ty: &MessageDescriptor, text: &[u8]) -> Result<DynamicMessage, TextError> {
        json::parse_dynamic_with(ty, text, self.options)
    }

    fn outline_value(text: &[u8]) -> Outcome<Outline<'_>> {
        outline::outline(text)
    }

    fn appearance<'n, 'm>(&self, node: Node<'n>, messages: [&'m DynamicMessage; 2]) -> Appearance<'n, 'm> {
        let ty = messages[0].message_ref();
        let appearance = match Form::of(ty) {
            Form::Object => Some(Appearance::Fields),
            Form::Transparent => ty.fields().next().map(Appearance::Field),
            Form::Any => self.any(node, messages),
            Form::Value => match messages.map(|message| message.present().next()) {
                [Some((old, Value::Message(_))), Some((new, _))] if old.number == new.number => {
                    Some(Appearance::Field(old))
                }
                _ => None,
            },
            Form::Timestamp | Form::Duration | Form::FieldMask => None,
        };
        appearance.unwrap_or(Appearance::Whole)
    }

    fn field<'a>(&'a self, ty: MessageRef<'a>, member: Node<'_>) -> Option<FieldRef<'a>> {
        with_string(member.name(), |key| outline::field(ty, key, self.scope(), self.options))
    }

    fn is_ignored(&self, field: FieldRef<'_>, value: Node<'_>) -> bool {
        outline::is_ignored(field, value.value(), self.options)
    }

    fn is_url(&self, member: Node<'_>) -> bool {
        is_named(member, "@type")
    }

    fn key(&self, map: FieldRef<'_>, entry: Node<'_>) -> Option<MapKey> {
        let (key, _) = map.map_entry()?;
        with_string(entry.name(), |name| outline::map_key(key.kind, name))
    }

    fn print_name(&self, field: FieldRef<'_>) -> String {
        match self.printing.schema_names {
            _ if field.is_extension => quoted(&format!("[{}]", field.full_name)),
            true => quoted(field.name()),
            false => quoted(&field.json_name),
        }
    }

    fn print_message(&self, message: &DynamicMessage) -> Outcome<Vec<u8>> {
        Printout::bytes(|out| json::print::message(message, &self.printing, out))
    }

    fn print_value(&self, field: FieldRef<'_>, value: Value<'_>, like: Option<Node<'_>>) -> Outcome<Vec<u8>> {
        let print = |options| Printout::bytes(|out| json::print::value(&field.to_descriptor(), value, options, out));
        let Some(like) = like.map(Node::value).filter(|&like| like != b"null") else { return print(&self.printing) };
        let is_quoted = like.starts_with(b"\"");
        let is_number = like.iter().all(|byte| byte.is_ascii_digit() || b"\"-".contains(byte));
        let enums_as_numbers = self.options.enums_as_numbers || is_number;
        let options = match value {
            Value::Message(_) => return print(&self.printing),
            _ => Options { enums_as_numbers, unquoted_int64: true, ..self.printing.clone() },
        };
        let mut text = print(&options)?;
        if field.kind == Kind::Bytes && self.options.hex.contains(field) {
            if like.iter().any(u8::is_ascii_uppercase) {
                text.make_ascii_uppercase();
            }
        } else if field.kind == Kind::Bytes {
            base64_like(&mut text, like);
        } else if matches!(text[0], b'-' | b'0'..=b'9') {
            if is_number && text.ends_with(b".0") && text != b"-0.0" {
                text.truncate(text.len() - ".0".len());
            }
            if is_quoted && (is_number || field.kind != Kind::Enum) {
                text = [b"\"", &text[..], b"\""].concat();
            }
        }
        Ok(text)
    }

    fn print_entry(&self, map: FieldRef<'_>, [key, value]: [Value<'_>; 2], like: Option<Node<'_>>) -> Outcome<Printed> {
        let (_, field) = map.map_entry().expect("the field is a map");
        let name = match MapKey::of(key).expect("it is the key of a map") {
            MapKey::String(text) => String::from_utf8_lossy(&text).into(),
            other => other.to_string(),
        };
        Ok(Printed { name: Some(quoted(&name)), value: self.print_value(field, value, like)? })
    }

    fn prints_as_one(&self, _: FieldRef<'_>) -> bool {
        true
    }

    fn respells_value(&self, field: FieldRef<'_>) -> bool {
        let Options { schema_names, enums_as_numbers, fields_without_presence, .. } = *self.options;
        match field.kind {
            Kind::Message => schema_names || enums_as_numbers || fields_without_presence,
            kind => kind == Kind::Enum && enums_as_numbers,
        }
    }

    fn respells_names(&self) -> bool {
        self.options.schema_names
    }

    fn prints_zeros(&self) -> bool {
        self.options.fields_without_presence
    }
}

pub(super) fn member_named<'a>(object: Node<'a>, name: &str) -> Option<Node<'a>> {
    object.children().find(|&member| is_named(member, name))
}

fn is_named(member: Node<'_>, name: &str) -> bool {
    with_string(member.name(), |key| Some(key == name)) == Some(true)
}

fn quoted(text: &str) -> String {
    let mut out = vec![b'"'];
    string::escape(text, &mut out);
    out.push(b'"');
    String::from_utf8(out).expect("escaping keeps UTF-8")
}

/// Changes standard base64 in quotes to the alphabet and the padding of `like`.
fn base64_like(text: &mut Vec<u8>, like: &[u8]) {
    if like.iter().any(|byte| b"-_".contains(byte)) {
        for byte in text.iter_mut() {
            *byte = match *byte {
                b'+' => b'-',
                b'/' => b'_',
                other => other,
            };
        }
    }
    if !(like.len() - "\"\"".len()).is_multiple_of(4) {
        text.retain(|&byte| byte != b'=');
    }
}
