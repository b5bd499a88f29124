//! The methods and constants of a message and its builder. Each method is one call on the handle.

use std::collections::HashMap;

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor, OneofDescriptor};

use super::code::Code;
use super::comments::documentation;
use super::element::{self, Element};
use super::module::Module;
use super::oneof::Oneof;
use crate::names::{Item, Scope, shouty, snake};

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
        // Last, and in this order, so that an accessor never loses its name to one of a kind that came later.
        for field in fields.iter().filter(|field| !field.is_list()) {
            FieldWriter::new(&mut writer, field).buffer_editor();
        }
        oneofs.iter().for_each(|(_, oneof)| writer.oneof_editors(oneof));
        for field in &fields {
            let mut field = FieldWriter::new(&mut writer, field);
            field.map_extender();
            field.shared_reader();
        }
        writer.accessors
    }
}

pub(super) fn index_of(module: Module, field: &FieldDescriptor) -> usize {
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
        let (name, index) = (oneof.name(), oneof.index());
        let enums = Oneof { module: self.module, descriptor: oneof };
        let lifetime = if enums.borrows() { "<'_>" } else { "" };
        let result = self.module.option_of(&format!("{}{lifetime}", enums.path(Item::Oneof)));

        let doc = documentation(oneof.source_location(), &format!("The member of the oneof `{name}` that is set."));
        method(&mut self.accessors.readers, &doc, false, &format!("{getter}(&self) -> {result}"), |code| {
            enums.find_member(code, Item::Oneof, |field| format!("self.{}()", getters[&field.number()]));
        });

        let signature = format!("{}(&mut self) -> &mut Self", self.scope.claim(format!("clear_{}", snake(name))));
        let doc = format!("Clears whichever member of `{name}` is set.");
        method(&mut self.accessors.writers, &doc, false, &signature, |code| {
            code.line(format!("self.0.clear_oneof({index});"));
            code.line("self");
        });
    }

    fn oneof_editors(&mut self, oneof: &OneofDescriptor) {
        let (module, name) = (self.module, oneof.name());
        let enums = Oneof { module, descriptor: oneof };

        let setter = self.scope.claim(format!("set_{}", snake(name)));
        let (into, lifetime) = (module.prelude("::core::convert::Into"), if enums.borrows() { "<'a>" } else { "" });
        let member = module.option_of(&format!("{}{lifetime}", enums.path(Item::Oneof)));
        let signature = format!("{setter}{lifetime}(&mut self, member: impl {into}<{member}>) -> &mut Self");
        let doc = documentation(oneof.source_location(), &format!("Sets a member of `{name}`. `None` clears it."));
        method(&mut self.accessors.writers, &doc, false, &signature, |code| {
            enums.store_member(code);
            code.line("self");
        });

        let editor = self.scope.claim(format!("{}_mut", snake(name)));
        let result = module.option_of(&format!("{}<'_>", enums.path(Item::OneofMut)));
        let doc = format!("Edits in place the member of `{name}` that is set.");
        method(&mut self.accessors.writers, &doc, false, &format!("{editor}(&mut self) -> {result}"), |code| {
            enums.find_member(code, Item::OneofMut, |field| {
                format!("self.0.member_mut::<{}>({})", Element::of(module, field).name, index_of(module, field))
            });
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
        self.main_setter(
            "set_$",
            "Sets `$`.",
            &format!("value: {argument}"),
            &format!("set::<{name}>({index}, value)"),
        );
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
        self.main_setter("add_$", "Appends to `$`.", &format!("value: {argument}"), &call);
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
        self.main_setter("put_$", "Sets the value for a key of `$`.", &parameters, &call);
        self.editor("Edits the map `$`.", &format!("::wiretree::MapMut<{types}>"), &format!("map_mut({index})"));
    }

    fn map_extender(&mut self) {
        let Some((key, value)) = self.field.map_key().zip(self.field.map_value()) else { return };
        let (key, value) = (Element::of(self.module, &key), Element::of(self.module, &value));
        let iterator = self.module.prelude("::core::iter::IntoIterator");
        let parameter = format!("entries: impl {iterator}<Item = ({}, {})>", key.argument, value.argument);
        let call = format!("map_mut::<{}, {}>({}).extend(entries)", key.name, value.name, self.index);
        self.setter("put_all_$", "Sets the value for each key of `$`.", &parameter, &call);
    }

    /// Gives singular bytes as `Bytes`. Strings and lists, which are many, have `Message::share` for that.
    fn shared_reader(&mut self) {
        if self.field.kind() == Kind::Bytes && !self.field.is_list() {
            let default = element::byte_string(self.field.default_bytes());
            let call = format!("share(self.0.get_or::<[u8]>({}, {default}))", self.index);
            let doc = "The field `$` without a copy. It keeps the input that it was parsed from alive.";
            self.reader("$_bytes", doc, "::wiretree::Bytes", &call);
        }
    }

    fn may_be_invalid_text(&self) -> bool {
        self.field.kind() == Kind::String && !self.field.verifies_utf8()
    }

    /// The plain getter, which carries the schema's comments.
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

    /// The setter that takes one value, which also carries the schema's comments.
    fn main_setter(&mut self, name: &str, doc: &str, parameters: &str, call: &str) {
        let (name, doc) = self.expand(name, doc);
        self.set(&name, &documentation(self.field.source_location(), &doc), parameters, call);
    }

    fn setter(&mut self, name: &str, doc: &str, parameters: &str, call: &str) {
        let (name, doc) = self.expand(name, doc);
        self.set(&name, &doc, parameters, call);
    }

    fn set(&mut self, name: &str, doc: &str, parameters: &str, call: &str) {
        let comma = if parameters.is_empty() { "" } else { ", " };
        let signature = format!("{name}(&mut self{comma}{parameters}) -> &mut Self");
        method(&mut self.writer.accessors.writers, doc, self.field.options().deprecated(), &signature, |code| {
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
