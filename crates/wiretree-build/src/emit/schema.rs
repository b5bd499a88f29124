//! The run's statics: the specs from which the runtime makes its tables, and the descriptors for reflection.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use wiretree::__private::{FieldSpec, MessageSpec, Type};
use wiretree::descriptor::FileDescriptorSet;
use wiretree::prelude::*;
use wiretree::reflect::MessageDescriptor;

use super::Generator;
use super::code::{Code, WIDTH};
use super::module::Module;
use crate::{previous, runtime_types};

/// The name of the module, and of its file. No name from a schema starts with two underscores.
pub(super) const MODULE: &str = "__schema";

/// The name of a static in that module. The numbers are positions in the layout.
#[derive(Clone, Copy)]
pub(crate) enum Static {
    Run,
    Message(usize),
    Extension(usize),
}

impl fmt::Display for Static {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run => f.write_str("RUN"),
            Self::Message(index) => write!(f, "M{index}"),
            Self::Extension(index) => write!(f, "X{index}"),
        }
    }
}

pub(super) fn file(generator: &Generator) -> String {
    let mut code = Code::file();
    for file in generator.sources() {
        code.line(format!("{}{}", previous::SOURCE, file.name().escape_debug()));
    }
    code.gap();
    code.line(format!("::wiretree::__private::require_version!({:?});", env!("CARGO_PKG_VERSION")));
    code.gap();
    code.line("#[allow(unused_imports)]");
    code.between("use ::wiretree::__private::{", "};", |code| {
        code.line("ExtensionSpec, FieldSpec, GeneratedExtension, GeneratedMessage, Label::*, Link::*, MessageSpec,");
        code.line("Run, Style, Type::*, Wrapper,");
    });

    let (messages, extensions) = (generator.layout.messages(), generator.layout.extensions());
    let mut statics = Statics { generator, externs: BTreeSet::new() };
    for (index, spec) in messages.iter().enumerate() {
        statics.message(&mut code, Static::Message(index), spec);
    }
    for (index, (extendee, spec)) in extensions.iter().enumerate() {
        statics.extension(&mut code, Static::Extension(index), extendee, spec);
    }

    code.gap();
    code.between(format!("pub(super) static {}: Run = Run::new(", Static::Run), ");", |code| {
        code.line("DESCRIPTORS,");
        list(code, (0..messages.len()).map(|index| format!("&{}", Static::Message(index))));
        list(code, (0..extensions.len()).map(|index| format!("&{}", Static::Extension(index))));
        list(code, statics.externs.iter().map(|path| format!("<{path} as Wrapper>::RUN")));
    });
    code.gap();
    code.doc("A `FileDescriptorSet`, which is read only for reflection.");
    code.between("const DESCRIPTORS: &[u8] = b\"\\", "\";", |code| bytes(code, &descriptors(generator)));
    code.into_text()
}

struct Statics<'a> {
    generator: &'a Generator<'a>,
    /// The paths of the messages that have been referred to and are generated elsewhere.
    externs: BTreeSet<String>,
}

impl Statics<'_> {
    fn message(&mut self, code: &mut Code, item: Static, MessageSpec { name, style, fields }: &MessageSpec) {
        code.gap();
        let head = format!("pub(super) static {item}: GeneratedMessage = GeneratedMessage::new(MessageSpec {{");
        code.between(head, "});", |code| {
            code.line(format!("name: {name:?},"));
            code.line(format!("style: Style::{style:?},"));
            if fields.is_empty() {
                return code.line("fields: &[],");
            }
            let message = self.generator.pool.message(name).expect("the layout is the pool's");
            code.between("fields: &[", "],", |code| fields.iter().for_each(|spec| self.field(code, &message, spec)));
        });
    }

    fn extension(&mut self, code: &mut Code, item: Static, extendee: &MessageDescriptor, spec: &FieldSpec) {
        code.gap();
        let value = format!("GeneratedExtension::new(&{}, ExtensionSpec(", Static::Run);
        code.between(format!("pub(super) static {item}: GeneratedExtension = {value}"), "));", |code| {
            code.line(format!("{},", self.reference_to(extendee)));
            self.field(code, extendee, spec);
        });
    }

    fn field(
        &mut self,
        code: &mut Code,
        owner: &MessageDescriptor,
        spec @ FieldSpec(number, name, label, ty): &FieldSpec,
    ) {
        const NUMBERS_ON_ONE_LINE: usize = 8;
        let head = format!("FieldSpec({number}, {name:?}, {label:?}, ");
        match (ty, self.generator.layout.message_type(spec)) {
            (Type::Group(_), Some(group)) => code.line(format!("{head}Group(Static({}))),", self.reference_to(&group))),
            (_, Some(message)) => code.line(format!("{head}Message(Static({}))),", self.reference_to(&message))),
            (Type::ClosedEnum(declared), _) => {
                match self.runtime_numbers(owner, *number).as_deref().unwrap_or(declared) {
                    many if many.len() > NUMBERS_ON_ONE_LINE => {
                        code.between(format!("{head}ClosedEnum(&["), "])),", |code| rows(code, many.iter()));
                    }
                    few => code.line(format!("{head}ClosedEnum(&{few:?})),")),
                }
            }
            _ => code.line(format!("{head}{ty:?}),")),
        }
    }

    /// The numbers of a field's enum if its Rust type is the runtime's, whatever the schema's copy of it has.
    fn runtime_numbers(&self, owner: &MessageDescriptor, field: u32) -> Option<Vec<i32>> {
        let field = owner.field_by_number(field).or_else(|| owner.extension_by_number(field))?;
        let ours = runtime_types::enumeration(self.generator.selection, &field.enum_type()?)?;
        Some(ours.values().map(|value| value.number()).collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// An expression for a reference to the message's static.
    fn reference_to(&mut self, message: &MessageDescriptor) -> String {
        if let Some(index) = self.generator.layout.message_index(message) {
            return format!("&{}", Static::Message(index));
        }
        // An extern's path is absolute, so it reads the same from any module.
        let path = Module { generator: self.generator, name: "" }.message_path(message);
        let reference = format!("<{path} as ::wiretree::Message>::GENERATED");
        self.externs.insert(path);
        reference
    }
}

fn list(code: &mut Code, items: impl ExactSizeIterator<Item: fmt::Display>) {
    if items.len() == 0 { code.line("&[],") } else { code.between("&[", "],", |code| rows(code, items)) }
}

/// Writes as many items on each line as fit.
fn rows(code: &mut Code, items: impl Iterator<Item: fmt::Display>) {
    let mut row = String::new();
    for item in items.map(|item| format!("{item}, ")) {
        if !row.is_empty() && row.len() + item.len() > WIDTH {
            code.line(row.trim_end());
            row.clear();
        }
        row.push_str(&item);
    }
    code.line(row.trim_end());
}

fn descriptors(generator: &Generator) -> Vec<u8> {
    let mut set = FileDescriptorSet::builder();
    for file in generator.selection.files() {
        set.add_file(file.proto().to_builder().clear_source_code_info());
    }
    set.to_vec()
}

/// Writes the inside of a byte string, as lines that each end with a backslash.
fn bytes(code: &mut Code, bytes: &[u8]) {
    let mut line = String::new();
    for (position, &byte) in bytes.iter().enumerate() {
        // The backslash skips the spaces that start the next line.
        let _ = if byte == b' ' && line.is_empty() {
            write!(line, "\\x20")
        } else {
            write!(line, "{}", byte.escape_ascii())
        };
        if line.len() >= WIDTH - "    \\x00\\".len() || position + 1 == bytes.len() {
            line.push('\\');
            code.line(&line);
            line.clear();
        }
    }
}
