//! A message, its builder and writer, and the module for what it declares.

use wiretree::reflect::{FieldDescriptor, MessageDescriptor};

use super::accessors::Accessors;
use super::code::Code;
use super::comments::{deprecation, documentation};
use super::module::Module;
use super::schema::Static;
use crate::names::{self, Item};

pub(super) fn write(code: &mut Code, module: Module, message: &MessageDescriptor) {
    let generator = module.generator;
    let full_name = message.full_name();
    let name = generator.names.get(Item::Type, full_name);
    let builder = generator.names.get(Item::Builder, full_name);
    let writer = generator.names.get(Item::Writer, full_name);
    let required = message.fields().filter(FieldDescriptor::is_required).count();
    let index = generator.layout.message_index(message).expect("a generated message has a table");
    let build = if generator.checked.contains(full_name) { "Checked" } else { "Plain" };

    code.gap();
    code.block("::wiretree::__private::message!", |code| {
        let ours = format!("The message `{full_name}`.{}", deprecation(message.options().deprecated()));
        code.doc(&documentation(message.source_location(), &ours));
        code.line(format!("{name},"));
        code.doc(&format!("The builder of [`{name}`], which also reads as one."));
        code.line(format!("{builder},"));
        code.doc(&format!(
            "Encodes a [`{name}`] without building it. [`write`](::wiretree::Message::write) lends one."
        ));
        code.line(format!("{writer}, {full_name:?},"));
        let [run, generated] = [Static::Run, Static::Message(index)].map(|name| module.static_path(name));
        let required = if required == 0 { String::new() } else { format!(", {required} required") };
        code.line(format!("{run}, {generated}, {build}{required}"));
    });

    let Accessors { readers, writers } = Accessors::new(module, message);
    let (writer, encoders) = (format!("{writer}<'_>"), super::writer::methods(module, message));
    for (owner, items) in [(name, readers), (builder, writers), (&writer, encoders)] {
        if !items.is_empty() {
            code.gap();
            code.block(format!("impl {owner}"), |code| code.append(&items));
        }
    }

    if names::declares_items(message) {
        code.gap();
        code.doc(&format!("What `{full_name}` declares."));
        code.block(format!("pub mod {}", generator.names.get(Item::Nested, full_name)), |code| {
            let inner = Module { generator, name: full_name };
            message.oneofs().for_each(|oneof| super::oneof::write(code, inner, &oneof));
            let (messages, enums) = (message.nested_messages(), message.nested_enums());
            inner.write_items(code, &message.file(), messages, enums, message.nested_extensions());
        });
    }
}
