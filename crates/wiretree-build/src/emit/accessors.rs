//! The methods and constants of a message and its builder. Each method is one call on the handle.

use std::collections::HashMap;

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor, OneofDescriptor};

use super::code::Code;
use super::comments::documentation;
use super::element::{self, Element};
use super::module::Module;
use crate::names::{Item, Scope, camel, shouty, snake};

/// No accessor may have these names. Adding one would rename a getter in somebody's schema, so the list never grows.
const RESERVED: &[&str] = &[
    "as_ref",
    "build",
    "build_partial",
    "builder",
    "clear",
    "clone",
    "default",
    "into",
    "to_builder",
    "try_build",
    "try_into",
    "type_id",
];

/// The insides of the two `impl` blocks.
#[derive(Default)]
pub(super) struct Accessors {
    pub readers: Code,
    pub writers: Code,
}

impl Accessors {
    pub fn new(module: Module, message: &MessageDescriptor) -> Self {
        let mut fields: Vec<_> = message.fields().collect();
        fields.sort_by_key(FieldDescriptor::number);
        // A builder derefs to its message, so the two share one scope. Plain getters claim their names first.
        let mut writer = Writer { module, scope: Scope::reserving(RESERVED), accessors: Self::default() };
        let getters: HashMap<u32, String> =
            fields.iter().map(|field| (field.number(), writer.scope.claim(snake(field.name())))).collect();
        let oneofs: Vec<_> = message.oneofs().map(|oneof| (writer.scope.claim(snake(oneof.name())), oneof)).collect();

        fields.iter().for_each(|field| writer.field_number(field));
        for field in &fields {
            FieldWriter::new(&mut writer, field).write(&getters[&field.number()]);
        }
        for (getter, oneof) in &oneofs {
            writer.oneof(oneof, getter, &getters);
        }
        // Last, so that no other accessor loses its name to one of these.
        for field in fields.iter().filter(|field| !field.is_list()) {
            FieldWriter::new(&mut writer, field).buffer_editor();
        }
        writer.accessors
    }
}

/// The members of a oneof by number, each with its variant.
pub(super) fn members(oneof: &OneofDescriptor) -> Vec<(FieldDescriptor, String)> {
    let mut fields: Vec<_> = oneof.fields().collect();
    fields.sort_by_key(FieldDescriptor::number);
    let mut scope = Scope::default();
    let variants: Vec<_> = fields.iter().map(|field| scope.claim(camel(field.name()))).collect();
    fields.into_iter().zip(variants).collect()
}

fn index_of(module: Module, field: &FieldDescriptor) -> usize {
    module.generator.layout.field_index(field).expect("a generated message's table has all its fields")
}

pub(super) fn method(code: &mut Code, doc: &str, is_deprecated: bool, signature: &str, body: impl FnOnce(&mut Code)) {
    code.gap();
    code.doc(doc);
    if is_deprecated {
        code.line("#[deprecated = \"the schema deprecates this field\"]");
    }
    code.line("#[inline]");
    code.block(format!("pub fn {signature}"), body);
}

struct Writer<'a> {
    module: Module<'a>,
    scope: Scope,
    accessors: Accessors,
}

impl Writer<'_> {
    fn field_number(&mut self, field: &FieldDescriptor) {
        let name = self.scope.claim(format!("{}_FIELD_NUMBER", shouty(field.name())));
        self.accessors.readers.doc(&format!("The number of `{}`.", field.name()));
        self.accessors.readers.line(format!("pub const {name}: u32 = {};", field.number()));
    }

    fn oneof(&mut self, oneof: &OneofDescriptor, getter: &str, getters: &HashMap<u32, String>) {
        let (module, name, index) = (self.module, oneof.name(), oneof.index());
        let members = members(oneof);
        let full_name = oneof.full_name();
        let names = &module.generator.names;
        let nested = names.get(Item::Nested, oneof.containing_type().full_name());
        let path = format!("{nested}::{}", names.get(Item::Oneof, full_name));
        let borrows = members.iter().any(|(field, _)| Element::of(module, field).is_borrowed);
        let result = module.option_of(&format!("{path}{}", if borrows { "<'_>" } else { "" }));

        let doc = documentation(oneof.source_location(), &format!("The member of the oneof `{name}` that is set."));
        method(&mut self.accessors.readers, &doc, false, &format!("{getter}(&self) -> {result}"), |code| {
            code.block(format!("match self.0.oneof_case({index})?"), |code| {
                let some = module.prelude("::core::option::Option::Some");
                for (field, variant) in &members {
                    let (index, getter) = (index_of(module, field), &getters[&field.number()]);
                    code.line(format!("{index} => {some}({path}::{variant}(self.{getter}())),"));
                }
                code.line(format!("_ => {},", module.prelude("::core::option::Option::None")));
            });
        });

        let signature = format!("{}(&mut self) -> &mut Self", self.scope.claim(format!("clear_{}", snake(name))));
        let doc = format!("Clears whichever member of `{name}` is set.");
        method(&mut self.accessors.writers, &doc, false, &signature, |code| {
            code.line(format!("self.0.clear_oneof({index});"));
            code.line("self");
        });
    }
}

/// Writes one field's accessors. In the names and sentences that its helpers take, `$` stands for the field.
struct FieldWriter<'a, 'b> {
    writer: &'a mut Writer<'b>,
    module: Module<'b>,
    field: &'a FieldDescriptor,
    stem: String,
    index: usize,
}

impl<'a, 'b> FieldWriter<'a, 'b> {
    fn new(writer: &'a mut Writer<'b>, field: &'a FieldDescriptor) -> Self {
        let module = writer.module;
        Self { writer, module, field, stem: snake(field.name()), index: index_of(module, field) }
    }

    fn write(&mut self, getter: &str) {
        match self.field.map_key().zip(self.field.map_value()) {
            Some((key, value)) => self.map(getter, &key, &value),
            None if self.field.is_list() => self.list(getter),
            None => self.singular(getter),
        }
        self.setter("clear_$", "Clears `$`.", "", &format!("clear({})", self.index));
    }

    fn singular(&mut self, getter: &str) {
        let (module, field, index) = (self.module, self.field, self.index);
        let element = Element::of(module, field);
        let Element { name, argument, .. } = &element;
        match element::default_value(module, field) {
            Some(default) => {
                // Text could hold anything, and is no good in a sentence.
                let is_shown = field.proto().has_default_value() && !element.is_borrowed;
                let note = if is_shown { format!(", or `{default}` when it is unset") } else { String::new() };
                self.getter(getter, &note, &element.item(), &format!("get_or::<{name}>({index}, {default})"));
            }
            None => {
                let note = ", or the default instance when it is unset";
                self.getter(getter, note, &element.item(), &format!("message({index})"));
            }
        }
        if field.has_presence() {
            self.reader("has_$", "Whether `$` is set.", "bool", &format!("has({index})"));
            let result = module.option_of(&element.item());
            self.reader("$_opt", "The field `$`, if it is set.", &result, &format!("get::<{name}>({index})"));
        }
        self.setter("set_$", "Sets `$`.", &format!("value: {argument}"), &format!("set::<{name}>({index}, value)"));
        if let Some(message) = field.message_type() {
            let doc = "Edits `$` in place, setting it if it is unset.";
            self.editor(doc, &module.builder_path(&message), &format!("message_mut({index})"));
        }
        if self.may_be_invalid_text() {
            let call = format!("get_or::<[u8]>({index}, {})", element::byte_string(field.default_bytes()));
            self.reader("$_bytes", "The exact bytes of `$`, which may not be UTF-8.", "&[u8]", &call);
            let (parameter, call) = (bytes_parameter(), format!("set::<[u8]>({index}, value)"));
            self.setter("set_$_bytes", "Sets `$` to bytes that need not be UTF-8.", &parameter, &call);
        }
    }

    /// Lends a singular string as a `String`, or bytes as a `Vec`.
    fn buffer_editor(&mut self) {
        let (result, method) = match self.field.kind() {
            Kind::String => ("::std::string::String", "string_mut"),
            Kind::Bytes => ("::std::vec::Vec<u8>", "bytes_mut"),
            _ => return,
        };
        let default = element::default_value(self.module, self.field).expect("only messages have no default");
        let doc = "Edits `$` in place, setting it if it is unset.";
        self.editor(doc, result, &format!("{method}({}, {default})", self.index));
    }

    fn list(&mut self, getter: &str) {
        let index = self.index;
        let Element { name, argument, .. } = Element::of(self.module, self.field);
        if matches!(self.field.kind(), Kind::String | Kind::Bytes | Kind::Enum) {
            self.getter(getter, "", &format!("::wiretree::List<'_, {name}>"), &format!("list({index})"));
        } else {
            self.getter(getter, "", &format!("&[{name}]"), &format!("slice({index})"));
        }
        let call = format!("push::<{name}>({index}, value)");
        self.setter("add_$", "Appends to `$`.", &format!("value: {argument}"), &call);
        let parameter =
            format!("values: impl {}<Item = {argument}>", self.module.prelude("::core::iter::IntoIterator"));
        let call = format!("extend::<{name}>({index}, values)");
        self.setter("add_all_$", "Appends each value to `$`.", &parameter, &call);
        self.editor("Edits the list `$`.", &format!("::wiretree::ListMut<{name}>"), &format!("list_mut({index})"));
        if self.may_be_invalid_text() {
            let doc = "The exact bytes of each string in `$`, which may not be UTF-8.";
            self.reader("$_bytes", doc, "::wiretree::List<'_, [u8]>", &format!("list({index})"));
            let (parameter, call) = (bytes_parameter(), format!("push::<[u8]>({index}, value)"));
            self.setter("add_$_bytes", "Appends to `$` bytes that need not be UTF-8.", &parameter, &call);
        }
    }

    fn map(&mut self, getter: &str, key: &FieldDescriptor, value: &FieldDescriptor) {
        let (key, value, index) = (Element::of(self.module, key), Element::of(self.module, value), self.index);
        let types = format!("{}, {}", key.name, value.name);
        self.getter(getter, "", &format!("::wiretree::Map<'_, {types}>"), &format!("map({index})"));
        let parameters = format!("key: {}, value: {}", key.argument, value.argument);
        let call = format!("map_mut::<{types}>({index}).insert(key, value)");
        self.setter("put_$", "Sets the value for a key of `$`.", &parameters, &call);
        self.editor("Edits the map `$`.", &format!("::wiretree::MapMut<{types}>"), &format!("map_mut({index})"));
    }

    fn may_be_invalid_text(&self) -> bool {
        self.field.kind() == Kind::String && !self.field.verifies_utf8()
    }

    /// The plain getter, which alone carries the schema's comments.
    fn getter(&mut self, name: &str, note: &str, result: &str, call: &str) {
        let doc = documentation(self.field.source_location(), &format!("The field `{}`{note}.", self.field.name()));
        self.read(name, &doc, result, call);
    }

    fn reader(&mut self, name: &str, doc: &str, result: &str, call: &str) {
        let (name, doc) = self.expand(name, doc);
        self.read(&name, &doc, result, call);
    }

    fn read(&mut self, name: &str, doc: &str, result: &str, call: &str) {
        let (code, signature) = (&mut self.writer.accessors.readers, format!("{name}(&self) -> {result}"));
        method(code, doc, self.field.options().deprecated(), &signature, |code| code.line(format!("self.0.{call}")));
    }

    fn setter(&mut self, name: &str, doc: &str, parameters: &str, call: &str) {
        let (name, doc) = self.expand(name, doc);
        let comma = if parameters.is_empty() { "" } else { ", " };
        let signature = format!("{name}(&mut self{comma}{parameters}) -> &mut Self");
        method(&mut self.writer.accessors.writers, &doc, self.field.options().deprecated(), &signature, |code| {
            code.line(format!("self.0.{call};"));
            code.line("self");
        });
    }

    fn editor(&mut self, doc: &str, result: &str, call: &str) {
        let (name, doc) = self.expand("$_mut", doc);
        let (code, signature) = (&mut self.writer.accessors.writers, format!("{name}(&mut self) -> &mut {result}"));
        method(code, &doc, self.field.options().deprecated(), &signature, |code| code.line(format!("self.0.{call}")));
    }

    fn expand(&mut self, name: &str, doc: &str) -> (String, String) {
        (self.writer.scope.claim(name.replace('$', &self.stem)), doc.replace('$', self.field.name()))
    }
}

fn bytes_parameter() -> String {
    format!("value: {}", Element::bytes().argument)
}
