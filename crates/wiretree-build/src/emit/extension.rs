//! The static that stands for an extension.

use wiretree::reflect::{FieldDescriptor, Kind};

use super::code::Code;
use super::comments::documentation;
use super::element::{self, Element};
use super::module::Module;
use super::schema::Static;
use crate::names::Item;

pub(super) fn write(code: &mut Code, module: Module, extension: &FieldDescriptor) {
    let (layout, full_name) = (&module.generator.layout, extension.full_name());
    let extendee = extension.containing_type();
    code.gap();
    let site = match (layout.field_index(extension), layout.extension_index(extension)) {
        (Some(index), _) => format!("Own({index})"),
        (_, Some(index)) => format!("Foreign(&{})", module.static_path(Static::Extension(index))),
        // protoc only warns when two files use one number.
        _ => return code.line(format!("// `{full_name}` is left out: another extension has its number.")),
    };
    let name = module.generator.names.get(Item::Extension, full_name);
    let element = Element::of(module, extension).name;
    let value = if extension.is_list() { format!("::wiretree::Repeated<{element}>") } else { element };
    let default = match element::default_value(module, extension) {
        Some(literal) if extension.kind() == Kind::Bytes => format!("{literal}.as_slice()"),
        Some(expression) => expression,
        None => "()".to_owned(),
    };

    let ours = format!("The extension `{full_name}`: field {} of `{}`.", extension.number(), extendee.full_name());
    code.doc(&documentation(extension.source_location(), &ours));
    if extension.options().deprecated() {
        code.line("#[deprecated = \"the schema deprecates this extension\"]");
    }
    let head = format!("pub static {name}: ::wiretree::Extension<{}, {value}>", module.message_path(&extendee));
    code.between(format!("{head} = ::wiretree::Extension::new("), ");", |code| {
        code.line(format!("::wiretree::__private::Site::{site},"));
        code.line(format!("{default},"));
    });
}
