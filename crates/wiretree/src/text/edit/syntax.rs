//! What an editor needs to know of the text format.

use super::outline::outline;
use super::spelling::{self, TextHabits};
use crate::literal::Dialect;
use crate::reflect::{DynamicMessage, FieldRef, Kind, MessageDescriptor, MessageRef, PoolRef, Value};
use crate::text::layout::Printer;
use crate::text::lexer::{Lexer, fits_in_brackets};
use crate::text::{self, Options, is_any, parse, print};
use crate::textual::edit::{Appearance, Node, Outline, Printed, Syntax, unpack_both};
use crate::textual::{Outcome, Printout, Scope};
use crate::{MapKey, TextError};

pub(super) struct Text<'a> {
    pool: PoolRef<'a>,
    options: &'a Options,
    printing: Options,
    quote: u8,
}

impl<'a> Text<'a> {
    pub fn new(ty: MessageRef<'a>, options: &'a Options, habits: TextHabits) -> Self {
        let printing = Options { shared: options.shared.for_parts_of(ty), ..Options::new() };
        let printing = printing.single_line(true).short_lists(habits.short_lists).expand_any(habits.expand_any);
        Self { pool: ty.pool(), options, printing, quote: habits.quote }
    }

    fn any<'n>(&self, expanded: Node<'n>, anys: [&DynamicMessage; 2]) -> Option<Appearance<'n, 'static>> {
        let (url, messages) = unpack_both(self.scope(), anys)?;
        let fits = url.as_deref().is_none_or(fits_in_brackets);
        fits.then(|| Appearance::Unpacked {
            messages,
            node: expanded,
            url: url.map(|url| (expanded, format!("[{url}]"))),
        })
    }

    /// Gives `None` for an enum's name that the options skip.
    fn scalar<'t>(&self, field: FieldRef<'_>, node: Node<'_>, buffer: &'t mut Vec<u8>) -> Outcome<Option<Value<'t>>> {
        lexer(node.value()).scalar(field, self.options.shared.ignore_unknown_fields, buffer)
    }

    fn print_scalar(&self, field: FieldRef<'_>, value: Value<'_>) -> Outcome<Vec<u8>> {
        Printout::bytes(|out| Printer::new(out, &self.printing).scalar(field, value))
    }
}

impl Syntax for Text<'_> {
    const HAS_LOOSE_FIELDS: bool = true;

    fn scope(&self) -> Scope<'_> {
        Scope::new(&self.options.shared, self.pool)
    }

    fn parse(&self, ty: &MessageDescriptor, text: &[u8]) -> Result<DynamicMessage, TextError> {
        text::parse_dynamic_with(ty, text, self.options)
    }

    fn outline_value(text: &[u8]) -> Outcome<Outline<'_>> {
        outline(text, false)
    }

    fn appearance<'n, 'm>(&self, node: Node<'n>, messages: [&'m DynamicMessage; 2]) -> Appearance<'n, 'm> {
        if !is_any(messages[0].message_ref()) {
            return Appearance::Fields;
        }
        match node.children().find(|member| member.name().starts_with(b"[")) {
            Some(expanded) => self.any(expanded, messages).unwrap_or(Appearance::Whole),
            None if node.children().next().is_none() => Appearance::Whole,
            None => Appearance::Fields,
        }
    }

    fn field<'a>(&'a self, ty: MessageRef<'a>, member: Node<'_>) -> Option<FieldRef<'a>> {
        let mut name = lexer(member.name());
        if name.eat(b'[') {
            self.scope().extension(ty, &name.bracketed_name().ok()?, 0).ok()?
        } else {
            parse::field_named(ty, name.word())
        }
    }

    fn is_ignored(&self, field: FieldRef<'_>, value: Node<'_>) -> bool {
        field.kind == Kind::Enum && matches!(self.scalar(field, value, &mut Vec::new()), Ok(None))
    }

    fn key(&self, map: FieldRef<'_>, entry: Node<'_>) -> Option<MapKey> {
        let (key, _) = map.map_entry()?;
        match entry.children().filter(|member| member.name() == key.name().as_bytes()).last() {
            Some(node) => self.scalar(key, node, &mut Vec::new()).ok()?.and_then(MapKey::of),
            None => MapKey::of(key.default_value()),
        }
    }

    fn print_name(&self, field: FieldRef<'_>) -> String {
        print::name_of(field).into()
    }

    fn print_message(&self, message: &DynamicMessage) -> Outcome<Vec<u8>> {
        let fields = Printout::bytes(|out| print::print(message, &self.printing, out))?;
        Ok([b"{", &spelling::with_quote(fields, self.quote)[..], b"}"].concat())
    }

    fn print_value(&self, field: FieldRef<'_>, value: Value<'_>, like: Option<Node<'_>>) -> Outcome<Vec<u8>> {
        match (value, value.blob(), like.map(Node::value)) {
            (Value::Message(message), ..) => self.print_message(message),
            (Value::List(list), ..) => {
                let elements = list.iter().map(|element| self.print_value(field, element, None));
                Ok([b"[", &elements.collect::<Outcome<Vec<_>>>()?.join(&b',')[..], b"]"].concat())
            }
            (_, Some(bytes), Some(like)) => spelling::string_like(bytes, like, |part| {
                // Bytes stay as readable as they were.
                let text = str::from_utf8(part).ok().filter(|_| field.kind == Kind::String || !like.is_ascii());
                self.print_scalar(field, text.map_or(Value::Bytes(part), Value::String))
            }),
            (_, None, Some(like)) => Ok(spelling::scalar_like(value, self.print_scalar(field, value)?, like)),
            (.., None) => Ok(spelling::with_quote(self.print_scalar(field, value)?, self.quote)),
        }
    }

    fn print_entry(&self, map: FieldRef<'_>, entry: [Value<'_>; 2], like: Option<Node<'_>>) -> Outcome<Printed> {
        let (key, value) = map.map_entry().expect("the field is a map");
        let mut text = b"{".to_vec();
        for (field, value) in [key, value].into_iter().zip(entry) {
            let like =
                like.and_then(|like| like.children().take(2).find(|member| member.name() == field.name().as_bytes()));
            text.extend([field.name().as_bytes(), b":", &self.print_element(field, value, like)?, b" "].concat());
        }
        text.push(b'}');
        Ok(Printed { name: None, value: text })
    }

    fn print_element(&self, field: FieldRef<'_>, value: Value<'_>, neighbour: Option<Node<'_>>) -> Outcome<Vec<u8>> {
        // A string takes only the quotes of its neighbour, and none of its pieces or the comments between those.
        match neighbour.and_then(|neighbour| spelling::quote_of(neighbour.value())) {
            Some(quote) => Ok(spelling::with_quote(self.print_scalar(field, value)?, quote)),
            None => self.print_value(field, value, neighbour),
        }
    }

    fn prints_as_one(&self, field: FieldRef<'_>) -> bool {
        self.printing.short_lists && field.kind != Kind::Message
    }
}

fn lexer(text: &[u8]) -> Lexer<'_> {
    Lexer::new(text, Dialect::TextFormat)
}
