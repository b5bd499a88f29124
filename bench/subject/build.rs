//! Generates wiretree's types, and the functions that read, build and encode them.

use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use walkers::prost::Prost;
use walkers::{Reader, names};

fn main() -> Result<(), wiretree_build::Error> {
    let files: Vec<_> = walkers::schemas().files().map(|file| file.name().to_owned()).collect();
    wiretree_build::Config::new().descriptor_set(walkers::schemas_path()).files(files).compile()?;
    walkers::write_readers("read.rs", &Wiretree);
    walkers::write_functions("shaped.rs", walkers::shaped::structure);
    let styles = [
        ("build.rs", Style::InOrder),
        ("build_reversed.rs", Style::Reversed),
        ("fill.rs", Style::TopDown),
        ("encode.rs", Style::Writer),
    ];
    for (file, style) in styles {
        walkers::write_functions(file, |message| style.function(message));
    }
    Ok(())
}

struct Wiretree;

impl Reader for Wiretree {
    fn message_type(&self, message: &MessageDescriptor) -> String {
        format!("crate::types::{}", names::path(message.full_name()))
    }

    fn each_value(&self, field: &FieldDescriptor) -> String {
        let name = names::snake(field.name());
        if field.is_map() {
            format!("for (k, v) in m.{name}().iter()")
        } else if field.is_list() {
            format!("for v in m.{name}()")
        } else if walkers::prost::is_option(field) {
            format!("if let Some(v) = m.{name}_opt()")
        } else {
            format!("let v = m.{name}();")
        }
    }

    fn enum_number(&self) -> &str {
        "v.number()"
    }
}

/// A way to make a message from its plain values.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Fields by number. Each child is built first, and handed to a setter.
    InOrder,
    /// The same, from the highest number down.
    Reversed,
    /// Fields by number. Each child is filled in place, through `_mut`.
    TopDown,
    /// Fields by number, through a writer.
    Writer,
}

impl Style {
    fn function(self, message: &MessageDescriptor) -> String {
        let mut fields = walkers::fields(message);
        if self == Self::Reversed {
            fields.reverse();
        }
        let body: String = fields.iter().map(|field| self.statement(field) + "\n").collect();
        let (name, from, to) = (names::function(message), Prost.message_type(message), Wiretree.message_type(message));
        match self {
            Self::TopDown => format!("pub fn {name}(m: &{from}, b: &mut {to}Builder) {{\n{body}}}\n"),
            Self::Writer => format!("pub fn {name}(m: &{from}, b: &mut {to}Writer<'_>) {{\n{body}}}\n"),
            Self::InOrder | Self::Reversed => {
                format!(
                    "pub fn {name}(m: &{from}) -> {to}Builder {{\nlet mut b = {to}Builder::default();\n{body}b\n}}\n"
                )
            }
        }
    }

    /// Gives `b` the values that `m` has for a field.
    fn statement(self, field: &FieldDescriptor) -> String {
        let (name, each) = (names::snake(field.name()).replace("r#", ""), Prost.each_value(field));
        let value = match walkers::value_kind(field) {
            Kind::Message(child) if self == Self::TopDown => {
                let element = match field {
                    _ if field.is_map() => ".get_or_insert_default(k)",
                    _ if field.is_list() => ".push_default()",
                    _ => "",
                };
                return format!("{each} {{ {}(v, b.{name}_mut(){element}); }}", names::function(&child));
            }
            Kind::Message(child) if self == Self::Writer => format!("|b| {}(v, b)", names::function(&child)),
            Kind::Message(child) => format!("{}(v)", names::function(&child)),
            Kind::Enum(ty) => format!("crate::types::{}::from_number(*v).unwrap()", names::path(ty.full_name())),
            Kind::String | Kind::Bytes => "v".into(),
            _ => "*v".into(),
        };
        if field.is_map() {
            format!("{each} {{ b.put_{name}(k, {value}); }}")
        } else if field.is_list() && value == "*v" {
            format!("if !m.r#{name}.is_empty() {{ b.add_all_{name}(m.r#{name}.iter().copied()); }}")
        } else if field.is_list() {
            format!("{each} {{ b.add_{name}({value}); }}")
        } else {
            format!("{each} {{ b.set_{name}({value}); }}")
        }
    }
}
