//! Fields and extensions, with the groups and maps among them.

use wiretree::descriptor::FieldDescriptorProto as FieldProto;
use wiretree::descriptor::field_descriptor_proto::{Label, Type};
use wiretree::literal::{escape, format_f32, format_f64};

use super::cursor::{Parsed, Parser};
use crate::ast::{
    Field, FieldId, FieldType, LocationId, MessageId, Name, Number, OptionsId, ReferenceId, Scope, Step, Syntax,
    Target, Text, integer_range, scalar_named,
};
use crate::lex::Kind;
use crate::names;
use crate::report::Span;

/// Where a field is being declared.
pub struct Place {
    pub scope: Scope,
    pub scope_location: LocationId,
    pub oneof: Option<usize>,
    /// The message of the `extend` block, and the tokens of its name.
    pub extendee: Option<(ReferenceId, std::ops::Range<usize>)>,
}

/// A field's type as written. Groups and maps become messages once the field's name is known.
enum Written {
    Scalar(Type),
    Named(Name),
    Group,
    Map(Box<[(Written, Span); 2]>),
}

/// What stands in a field's square brackets.
#[derive(Default)]
struct Attributes {
    default: Option<Text>,
    json_name: Option<Text>,
    options: Option<OptionsId>,
}

impl Parser<'_> {
    pub(super) fn field(&mut self, place: &Place, location: LocationId) -> Parsed<FieldId> {
        let first_token = self.at;
        if let Some((_, tokens)) = &place.extendee {
            self.add_location(location, Step::Field(FieldProto::EXTENDEE_FIELD_NUMBER), tokens.clone());
        }
        let label = self.label(location);
        let (type_token, type_start) = (self.at, self.span());
        let written = self.field_type()?;
        let type_span = type_start.to(self.previous_span());
        let type_field = match written {
            Written::Scalar(_) | Written::Group => FieldProto::TYPE_FIELD_NUMBER,
            Written::Named(_) | Written::Map(_) => FieldProto::TYPE_NAME_FIELD_NUMBER,
        };
        self.add_location(location, Step::Field(type_field), type_token..self.at);

        let name_token = self.at;
        let mut name = self.declared_name("a field name", location)?;
        self.expect(b'=')?;
        let step = Step::Field(FieldProto::NUMBER_FIELD_NUMBER);
        let number = self.located(location, step, |parser, _| parser.number("a field number", 0..=i32::MAX))?;
        let Attributes { default, json_name, options } = self.attributes(&written, place.scope, location)?;
        let label = self.check_label(label, &written, type_span, place);

        let ty = match written {
            Written::Group => {
                let group = self.group(name.clone(), place, location, first_token, name_token)?;
                name.text.make_ascii_lowercase();
                FieldType::Group(group)
            }
            Written::Map(types) => FieldType::Map(self.map_entry(&name, *types, place.scope, options)?),
            plain => self.plain_type(plain, place.scope, type_span)?,
        };
        if !matches!(ty, FieldType::Group(_)) {
            self.end_statement(location)?;
        }
        let (scope, oneof, extendee) = (place.scope, place.oneof, place.extendee.as_ref().map(|(id, _)| *id));
        let field = Field { name, scope, extendee, label, ty, type_span, number, oneof, default, json_name, options };
        self.file.fields.push(field);
        Ok(self.file.fields.len() - 1)
    }

    fn label(&mut self, location: LocationId) -> Option<(Label, Span)> {
        let label = match self.word() {
            "optional" => Label::Optional,
            "required" => Label::Required,
            "repeated" => Label::Repeated,
            _ => return None,
        };
        self.located_token(location, Step::Field(FieldProto::LABEL_FIELD_NUMBER));
        Some((label, self.previous_span()))
    }

    /// Gives the label that the field goes on with: none in place of one that is wrong.
    fn check_label(&mut self, label: Option<(Label, Span)>, ty: &Written, at: Span, place: &Place) -> Option<Label> {
        let syntax = self.file.syntax;
        if matches!(ty, Written::Map(_)) {
            if let Some((_, span)) = label {
                self.report.error(span, "a map field takes no label");
            } else if place.oneof.is_some() {
                self.report.error(at, "a oneof cannot hold a map").help("wrap the map in a message");
            } else if place.extendee.is_some() {
                self.report.error(at, "an extension cannot be a map").help("wrap the map in a message");
            }
            return Some(Label::Repeated);
        }
        let Some((label, span)) = label else {
            if syntax == Syntax::Proto2 && place.oneof.is_none() {
                let problem = self.report.error(at, "a proto2 field needs `optional`, `required` or `repeated`");
                if self.file.syntax_span.is_none() {
                    problem.help("a file is proto2 unless it starts with a statement such as `syntax = \"proto3\";`");
                }
            }
            return None;
        };
        let (message, help) = match label {
            Label::Repeated if place.oneof.is_some() => {
                ("a field in a oneof cannot be repeated", "wrap the list in a message")
            }
            _ if place.oneof.is_some() => ("a field in a oneof takes no label", "remove it"),
            Label::Optional if syntax.is_edition() => {
                ("editions have no `optional` label", "remove it: a singular field has presence by default")
            }
            Label::Required if syntax.is_edition() => {
                ("editions have no `required` label", "use `[features.field_presence = LEGACY_REQUIRED]`")
            }
            Label::Required if syntax == Syntax::Proto3 => ("proto3 has no required fields", "remove the label"),
            Label::Required if place.extendee.is_some() => ("an extension cannot be required", "use `optional`"),
            _ => return Some(label),
        };
        self.report.error(span, message).help(help);
        None
    }

    fn field_type(&mut self) -> Parsed<Written> {
        if self.word() != "map" {
            return self.element_type();
        }
        let map = self.name("`map`")?;
        if !self.eat(b'<') {
            // A type may be called `map`.
            return Ok(Written::Named(map));
        }
        let mut part = |closer| {
            let start = self.span();
            if self.word() == "map" && self.kind_ahead(1) == Kind::Symbol(b'<') {
                return self.fail(start, "a map cannot hold a map; wrap the inner one in a message");
            }
            let part = (self.element_type()?, start.to(self.previous_span()));
            self.expect(closer).map(|()| part)
        };
        Ok(Written::Map(Box::new([part(b',')?, part(b'>')?])))
    }

    fn element_type(&mut self) -> Parsed<Written> {
        if let Some(scalar) = self.scalar_type()? {
            self.advance();
            Ok(Written::Scalar(scalar))
        } else if self.eat_word("group") {
            Ok(Written::Group)
        } else {
            self.dotted_name("a field type", true).map(Written::Named)
        }
    }

    /// The unstable edition tries out new names for the integer types, with the fixed-width ones as the default.
    fn scalar_type(&mut self) -> Parsed<Option<Type>> {
        if self.file.syntax != Syntax::Unstable {
            return Ok(scalar_named(self.word()));
        }
        Ok(match self.word() {
            "int32" => Some(Type::Sfixed32),
            "int64" => Some(Type::Sfixed64),
            "uint32" => Some(Type::Fixed32),
            "uint64" => Some(Type::Fixed64),
            "varint32" => Some(Type::Int32),
            "varint64" => Some(Type::Int64),
            "uvarint32" => Some(Type::Uint32),
            "uvarint64" => Some(Type::Uint64),
            "zigzag32" => Some(Type::Sint32),
            "zigzag64" => Some(Type::Sint64),
            old @ ("sint32" | "sint64" | "fixed32" | "fixed64" | "sfixed32" | "sfixed64") => {
                return self.fail(self.span(), format!("edition UNSTABLE has no type `{old}`"));
            }
            other => scalar_named(other),
        })
    }

    fn plain_type(&mut self, written: Written, scope: Scope, span: Span) -> Parsed<FieldType> {
        match written {
            Written::Scalar(scalar) => Ok(FieldType::Scalar(scalar)),
            Written::Named(name) => Ok(FieldType::Named(self.add_reference(name, scope, true))),
            Written::Group | Written::Map(_) => self.fail(span, "a map cannot hold a group"),
        }
    }

    /// A group declares a message and a field with the same tokens, so their locations overlap.
    fn group(
        &mut self,
        name: Name,
        place: &Place,
        field_location: LocationId,
        first_token: usize,
        name_token: usize,
    ) -> Parsed<MessageId> {
        if self.file.syntax == Syntax::Proto3 {
            self.report.error(name.span, "proto3 has no groups").help("use a nested message");
        } else if self.file.syntax.is_edition() {
            let help = "use a message field with `[features.message_encoding = DELIMITED]`";
            self.report.error(name.span, "editions have no groups").help(help);
        } else if !name.text.starts_with(|first: char| first.is_ascii_uppercase()) {
            return self.fail(name.span, "a group's name must start with a capital letter");
        }
        let step = self.next_message_step(place.scope);
        self.located_from(first_token, place.scope_location, step, |parser, location| {
            let tokens = name_token..name_token + 1;
            parser.add_location(location, Step::Field(1), tokens.clone());
            parser.add_location(field_location, Step::Field(FieldProto::TYPE_NAME_FIELD_NUMBER), tokens);
            let id = parser.add_message(name, place.scope)?;
            parser.message_body(id, location).map(|()| id)
        })
    }

    fn map_entry(
        &mut self,
        field: &Name,
        types: [(Written, Span); 2],
        scope: Scope,
        options: Option<OptionsId>,
    ) -> Parsed<MessageId> {
        let id = self.add_message(Name { text: names::map_entry(&field.text), span: field.span }, scope)?;
        let scope = Scope::Message(id);
        // The key and the value repeat the features of the map field.
        let features = self.file.settings(options).iter().filter(|setting| setting.name[0].is("features"));
        let features: Vec<_> = features.cloned().collect();
        let options = (!features.is_empty()).then(|| {
            let list = self.option_list(Target::Field, scope);
            self.file.option_lists[list].settings = features;
            list
        });
        for ((written, span), (name, value)) in types.into_iter().zip([("key", 1), ("value", 2)]) {
            let ty = self.plain_type(written, scope, span)?;
            self.file.messages[id].fields.push(self.file.fields.len());
            self.file.fields.push(Field {
                name: Name { text: name.to_owned(), span },
                scope,
                extendee: None,
                label: None,
                ty,
                type_span: span,
                number: Number { value, span },
                oneof: None,
                default: None,
                json_name: None,
                options,
            });
        }
        self.file.messages[id].is_map_entry = true;
        Ok(id)
    }

    fn attributes(&mut self, ty: &Written, scope: Scope, field_location: LocationId) -> Parsed<Attributes> {
        let mut attributes = Attributes::default();
        let options = self.bracketed_options(Target::Field, scope, field_location, |parser| {
            let (word, span) = (parser.word(), parser.span());
            let (slot, value) = match word {
                "default" => (&mut attributes.default, parser.default(ty, field_location)?),
                "json_name" => (&mut attributes.json_name, parser.json_name(field_location)?),
                _ => return Ok(false),
            };
            if let Some(first) = slot.replace(value) {
                parser.report.error(span, format!("`{word}` is set twice")).also(first.span, "first set here");
            }
            Ok(true)
        })?;
        Ok(Attributes { options, ..attributes })
    }

    fn json_name(&mut self, field_location: LocationId) -> Parsed<Text> {
        self.located(field_location, Step::Field(FieldProto::JSON_NAME_FIELD_NUMBER), |parser, location| {
            parser.advance();
            parser.expect(b'=')?;
            parser.located(location, Step::Same, |parser, _| parser.string("a JSON name in quotes"))
        })
    }

    fn default(&mut self, ty: &Written, field_location: LocationId) -> Parsed<Text> {
        self.advance();
        self.expect(b'=')?;
        self.located(field_location, Step::Field(FieldProto::DEFAULT_VALUE_FIELD_NUMBER), |parser, _| {
            let start = parser.span();
            let bytes = match ty {
                Written::Scalar(scalar) => parser.scalar_default(*scalar)?,
                // Any token will do for now: if the type's name is misspelt, that is the better thing to report.
                _ => {
                    let spelling = parser.spelling();
                    parser.advance();
                    spelling.into()
                }
            };
            Ok(Text { bytes, span: start.to(parser.previous_span()) })
        })
    }

    fn scalar_default(&mut self, ty: Type) -> Parsed<Vec<u8>> {
        let text = match (ty, integer_range(ty)) {
            (_, Some(range)) => {
                let what = format!("a default of type {}", names::scalar(ty));
                self.integer(&what, range)?.0.to_string()
            }
            (Type::Bool, _) if matches!(self.word(), "true" | "false") => self.name("a word")?.text,
            (Type::Bool, _) => return self.expected("`true` or `false`"),
            (Type::String, _) => return Ok(self.string("a string")?.bytes),
            (Type::Bytes, _) => escape(&self.string("a string")?.bytes),
            (Type::Float, _) => format_f32(narrow(self.float_default()?)),
            _ => format_f64(self.float_default()?),
        };
        Ok(text.into_bytes())
    }

    fn float_default(&mut self) -> Parsed<f64> {
        let is_negative = self.eat(b'-');
        let magnitude = if self.eat_word("inf") {
            f64::INFINITY
        } else if self.eat_word("nan") {
            f64::NAN
        } else {
            self.float()?
        };
        Ok(if is_negative { -magnitude } else { magnitude })
    }
}

/// Rounds to the nearest float, except that protoc rounds the tie between the largest float and infinity down.
fn narrow(value: f64) -> f32 {
    const TIE: f64 = f32::MAX as f64 + (1_u128 << 103) as f64;
    if value.abs() == TIE { f32::MAX.copysign(value as f32) } else { value as f32 }
}
