//! Options, as statements and in brackets.

use wiretree::literal::{escape, escape_text, format_f32, format_f64};
use wiretree::reflect::{DynamicMessage, FieldDescriptor, Value};
use wiretree::{ParseError, text};

use super::{Printer, page};

const FEATURES: &str = "features";

/// A longer message literal gets a line for each field.
const LONGEST_LINE: usize = 80;

pub struct Setting {
    /// The field numbers and the position that lead to it from its options message.
    steps: Vec<u32>,
    name: String,
    value: String,
}

impl Setting {
    /// One that is written like an option, but is a part of the declaration.
    pub fn pseudo(name: &str, value: String) -> Self {
        Self { steps: Vec::new(), name: name.into(), value }
    }

    pub fn is_feature(&self) -> bool {
        self.name.starts_with(FEATURES)
    }
}

impl Printer<'_> {
    pub(super) fn settings(&mut self, options: Result<DynamicMessage, ParseError>, scope: &str) -> Vec<Setting> {
        match options {
            Ok(options) => self.flatten(&options, scope, "", &[]),
            Err(error) => {
                self.page.line(&format!("// Damaged options are left out here: {error}"));
                Vec::new()
            }
        }
    }

    fn flatten(&mut self, options: &DynamicMessage, scope: &str, prefix: &str, steps: &[u32]) -> Vec<Setting> {
        self.nameless_options.extend(options.unknown_fields().iter().map(|(number, _)| number));
        let mut settings = Vec::new();
        for (field, _) in options.fields() {
            let name = match field.is_extension() {
                true => format!("{prefix}({})", self.names.in_full(field.full_name(), scope)),
                false => format!("{prefix}{}", field.name()),
            };
            let steps = [steps, &[field.number()]].concat();
            match options.field_exact(&field) {
                // As people write them: `features.enum_type = OPEN`.
                Value::Message(features) if name.starts_with(FEATURES) && features.fields().next().is_some() => {
                    settings.extend(self.flatten(features, scope, &format!("{name}."), &steps));
                }
                Value::List(list) => settings.extend((0..).zip(list.iter()).map(|(index, value)| Setting {
                    steps: [&steps[..], &[index]].concat(),
                    name: name.clone(),
                    value: literal(&field, value),
                })),
                value => settings.push(Setting { steps, name, value: literal(&field, value) }),
            }
        }
        settings
    }

    /// `owner` is the source path of the declaration, and `number` that of its field `options`.
    pub(super) fn option_statements(&mut self, settings: &[Setting], owner: Option<&[i32]>, number: u32) {
        for Setting { steps, name, value } in settings {
            let path = owner.map(|owner| page::path(&page::path(owner, &[number]), steps));
            let location = path.and_then(|path| self.file.source_location_at(&path));
            self.page.statement(&format!("option {name} = {value}"), location);
        }
        self.page.skip_line();
    }
}

pub fn bracketed(settings: &[Setting]) -> String {
    let settings: Vec<_> = settings.iter().map(|Setting { name, value, .. }| format!("{name} = {value}")).collect();
    if settings.is_empty() { String::new() } else { format!(" [{}]", settings.join(", ")) }
}

pub fn quoted(bytes: &[u8]) -> String {
    let Ok(text) = str::from_utf8(bytes) else { return format!("\"{}\"", escape(bytes)) };
    let mut escaped = Vec::new();
    escape_text(text, &mut escaped);
    format!("\"{}\"", String::from_utf8_lossy(&escaped))
}

fn literal(field: &FieldDescriptor, value: Value<'_>) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::I32(value) => value.to_string(),
        Value::I64(value) => value.to_string(),
        Value::U32(value) => value.to_string(),
        Value::U64(value) => value.to_string(),
        // `-0` would be an integer, which has one zero.
        zero if zero == Value::F32(-0.0) || zero == Value::F64(-0.0) => "-0.0".into(),
        Value::F32(value) => format_f32(value),
        Value::F64(value) => format_f64(value),
        Value::Enum(number) => {
            let value = field.enum_type().and_then(|ty| ty.value_by_number(number));
            value.map_or_else(|| number.to_string(), |value| value.name().to_owned())
        }
        Value::String(text) => quoted(text.as_bytes()),
        Value::Bytes(bytes) => quoted(bytes),
        Value::Message(message) => message_literal(message).unwrap_or_else(|error| format!("/* {error} */")),
        _ => unreachable!("an option is no map, and a list is taken apart"),
    }
}

fn message_literal(message: &DynamicMessage) -> Result<String, wiretree::TextError> {
    // An `Any` stays bytes, since its type need not be among the file's imports.
    let options = text::Options::new().expand_any(false).print_unknown_fields(true);
    let lines = text::to_string_with(message, &options)?;
    Ok(match lines.len() {
        0 => "{}".into(),
        1..=LONGEST_LINE => format!("{{ {} }}", text::to_string_with(message, &options.single_line(true))?),
        _ => format!("{{\n{}}}", lines.lines().flat_map(|line| ["  ", line, "\n"]).collect::<String>()),
    })
}
