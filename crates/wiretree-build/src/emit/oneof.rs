//! A oneof: an enum that reads its members, one that edits them, and the bodies of the accessors that give and take these.

use wiretree::reflect::{FieldDescriptor, Kind, OneofDescriptor};

use super::accessors::index_of;
use super::code::Code;
use super::comments::documentation;
use super::element::Element;
use super::enumeration::exhaustiveness;
use super::module::Module;
use crate::names::{Item, Scope, camel};

/// The members of a oneof by number, each with its variant.
pub(super) fn members(oneof: &OneofDescriptor) -> Vec<(FieldDescriptor, String)> {
    let mut fields: Vec<_> = oneof.fields().collect();
    fields.sort_by_key(FieldDescriptor::number);
    let mut scope = Scope::default();
    let variants: Vec<_> = fields.iter().map(|field| scope.claim(camel(field.name()))).collect();
    fields.into_iter().zip(variants).collect()
}

/// Writes both enums. `module` is that of what the message declares.
pub(super) fn write(code: &mut Code, module: Module, oneof: &OneofDescriptor) {
    let (members, full_name) = (members(oneof), oneof.full_name());
    let name = module.generator.names.get(Item::Oneof, full_name);

    code.gap();
    code.doc(&documentation(oneof.source_location(), &format!("A member of the oneof `{full_name}`.")));
    code.line("#[derive(Clone, Copy, Debug, PartialEq)]");
    exhaustiveness(code, module);
    code.block(format!("pub enum {name}{}", if borrows(module, oneof) { "<'a>" } else { "" }), |code| {
        for (field, variant) in &members {
            let element = Element::of(module, field);
            code.doc(&documentation(field.source_location(), &format!("The field `{}`.", field.name())));
            code.line(format!("{variant}({}{}),", if element.is_borrowed { "&'a " } else { "" }, element.name));
        }
    });

    code.gap();
    code.doc(&format!("A member of the oneof `{full_name}`, to edit in place."));
    exhaustiveness(code, module);
    code.block(format!("pub enum {}<'a>", module.generator.names.get(Item::OneofMut, full_name)), |code| {
        for (field, variant) in &members {
            code.doc(&format!("The field `{}`.", field.name()));
            code.line(format!("{variant}({}),", item_mut(module, field)));
        }
    });
}

fn borrows(module: Module, oneof: &OneofDescriptor) -> bool {
    oneof.fields().any(|field| Element::of(module, &field).is_borrowed)
}

fn item_mut(module: Module, field: &FieldDescriptor) -> String {
    let name = Element::of(module, field).name;
    match (field.kind(), field.message_type()) {
        (_, Some(message)) => format!("&'a mut {}", module.builder_path(&message)),
        (Kind::Enum, _) => format!("::wiretree::EnumMut<'a, {name}>"),
        (Kind::String, _) => "&'a mut ::std::string::String".to_owned(),
        (Kind::Bytes, _) => "&'a mut ::std::vec::Vec<u8>".to_owned(),
        _ => format!("&'a mut {name}"),
    }
}

/// A oneof as the methods of its message see it. `module` is the one that the message is in.
#[derive(Clone, Copy)]
pub(super) struct Oneof<'a> {
    pub module: Module<'a>,
    pub descriptor: &'a OneofDescriptor,
}

impl Oneof<'_> {
    /// The path of one of its enums, without a lifetime.
    pub fn path(self, item: Item) -> String {
        let names = &self.module.generator.names;
        let nested = names.get(Item::Nested, self.descriptor.containing_type().full_name());
        format!("{nested}::{}", names.get(item, self.descriptor.full_name()))
    }

    pub fn borrows(self) -> bool {
        borrows(self.module, self.descriptor)
    }

    /// An expression for the member that is set, as a variant of `item` around what `value` gives for its field.
    pub fn find_member(self, code: &mut Code, item: Item, value: impl Fn(&FieldDescriptor) -> String) {
        let (path, some) = (self.path(item), self.module.prelude("::core::option::Option::Some"));
        code.block(format!("match self.0.oneof_case({})?", self.descriptor.index()), |code| {
            for (field, variant) in &members(self.descriptor) {
                code.line(format!("{} => {some}({path}::{variant}({})),", index_of(self.module, field), value(field)));
            }
            code.line(format!("_ => {},", self.module.prelude("::core::option::Option::None")));
        });
    }

    /// A statement that stores the parameter `member`.
    pub fn store_member(self, code: &mut Code) {
        let (path, some) = (self.path(Item::Oneof), self.module.prelude("::core::option::Option::Some"));
        code.block("match member.into()", |code| {
            for (field, variant) in &members(self.descriptor) {
                let (name, index) = (Element::of(self.module, field).name, index_of(self.module, field));
                code.line(format!("{some}({path}::{variant}(value)) => self.0.set::<{name}>({index}, value),"));
            }
            let none = self.module.prelude("::core::option::Option::None");
            code.line(format!("{none} => self.0.clear_oneof({}),", self.descriptor.index()));
        });
    }
}
