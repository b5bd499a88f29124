//! The methods of a message's writer. Each is one call on the runtime's `Fields`.

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use super::{accessors::method, code::Code, element::Element, module::Module};
use crate::names::{Scope, snake};

const PRIVATE: &str = "::wiretree::__private";

/// The inside of the writer's `impl` block.
pub(super) fn methods(module: Module, message: &MessageDescriptor) -> Code {
    let mut fields: Vec<_> = message.fields().collect();
    fields.sort_by_key(FieldDescriptor::number);

    // The runtime keeps track of these by their marks, and expects the required ones to have the first.
    let is_marked = |field: &&FieldDescriptor| {
        !field.is_repeated() && (field.is_required() || !field.has_presence() || field.message_type().is_some())
    };
    let mut marked: Vec<_> = fields.iter().filter(is_marked).collect();
    marked.sort_by_key(|field| !field.is_required());

    let (mut code, mut scope) = (Code::default(), Scope::default());
    for field in &fields {
        let mark = marked.iter().position(|other| other.number() == field.number());
        let methods = FieldMethods { module, field, mark };
        for Method { name, doc, parameters, call } in methods.all() {
            let name = scope.claim(name.replace('$', &snake(field.name())));
            let signature = format!("{name}(&mut self, {parameters}) -> &mut Self");
            method(&mut code, &doc.replace('$', field.name()), field.options().deprecated(), &signature, |code| {
                code.line(format!("self.0.{call};"));
                code.line("self");
            });
        }
    }
    code
}

/// In its name and its sentence, `$` stands for the field.
struct Method {
    name: &'static str,
    doc: &'static str,
    parameters: String,
    call: String,
}

struct FieldMethods<'a> {
    module: Module<'a>,
    field: &'a FieldDescriptor,
    mark: Option<usize>,
}

impl FieldMethods<'_> {
    fn all(&self) -> Vec<Method> {
        let field = self.field;
        if let Some((key, value)) = field.map_key().zip(field.map_value()) {
            return vec![self.put(&key, &value)];
        }
        if let Some(child) = field.message_type() {
            return vec![self.message(&child)];
        }
        let scalar = Scalar::of(self.module, field);
        let mut methods = if field.is_list() {
            vec![self.one("add_$", "Appends to `$`.", &scalar), self.add_all(&scalar)]
        } else {
            vec![self.one("set_$", "Sets `$`.", &scalar)]
        };
        if field.kind() == Kind::String && !field.verifies_utf8() {
            let bytes = Scalar::borrowed(self.module, "[u8]");
            methods.push(if field.is_list() {
                self.one("add_$_bytes", "Appends to `$` bytes that need not be UTF-8.", &bytes)
            } else {
                self.one("set_$_bytes", "Sets `$` to bytes that need not be UTF-8.", &bytes)
            });
        }
        methods
    }

    fn one(&self, name: &'static str, doc: &'static str, scalar: &Scalar) -> Method {
        let (number, value) = (self.field.number(), scalar.converted("value"));
        let call = match self.mark {
            Some(mark) if self.field.is_required() => format!("required({number}, {mark}, {value})"),
            Some(mark) => format!("implicit({number}, {mark}, {value})"),
            None if self.field.is_packed() => format!("pack({number}, {value})"),
            None => format!("scalar({number}, {value})"),
        };
        Method { name, doc, parameters: format!("value: {}", scalar.argument), call }
    }

    fn add_all(&self, scalar: &Scalar) -> Method {
        let number = self.field.number();
        let function = if self.field.is_packed() { "pack_all" } else { "add_all" };
        let call = match &scalar.conversion {
            Conversion::Borrow(name) => format!("add_all_borrowed::<{name}>({number}, values)"),
            Conversion::Call(convert) => format!("{function}({number}, values, {convert})"),
            Conversion::None => format!("{function}({number}, values, ::core::convert::identity)"),
        };
        let iterator = self.module.prelude("::core::iter::IntoIterator");
        let parameters = format!("values: impl {iterator}<Item = {}>", scalar.argument);
        Method { name: "add_all_$", doc: "Appends each value to `$`.", parameters, call }
    }

    fn message(&self, child: &MessageDescriptor) -> Method {
        let (number, path, parameters) = (self.field.number(), self.module.message_path(child), self.closure(child));
        let framing = format!("{PRIVATE}::Framing::{}", if self.field.is_group() { "Group" } else { "Delimited" });
        match self.mark {
            Some(mark) => {
                let call = format!("set_message::<{path}>({number}, {mark}, {framing}, write)");
                Method { name: "set_$", doc: "Sets `$` to what `write` writes.", parameters, call }
            }
            None => {
                let call = format!("add_message::<{path}>({number}, {framing}, write)");
                Method { name: "add_$", doc: "Appends to `$` what `write` writes.", parameters, call }
            }
        }
    }

    fn put(&self, key: &FieldDescriptor, value: &FieldDescriptor) -> Method {
        let (number, key) = (self.field.number(), Scalar::of(self.module, key));
        let (value, call) = match value.message_type() {
            Some(child) => {
                let path = self.module.message_path(&child);
                (self.closure(&child), format!("put_message::<{path}>({number}, {}, write)", key.converted("key")))
            }
            None => {
                let value = Scalar::of(self.module, value);
                let call = format!("put({number}, {}, {})", key.converted("key"), value.converted("value"));
                (format!("value: {}", value.argument), call)
            }
        };
        let parameters = format!("key: {}, {value}", key.argument);
        Method { name: "put_$", doc: "Sets the value for a key of `$`.", parameters, call }
    }

    fn closure(&self, child: &MessageDescriptor) -> String {
        format!(
            "write: impl {}(&mut {}<'_>)",
            self.module.prelude("::core::ops::FnOnce"),
            self.module.writer_path(child)
        )
    }
}

/// What a method takes for a value that is not a message, and how that becomes one of the runtime's scalars.
struct Scalar {
    argument: String,
    conversion: Conversion,
}

enum Conversion {
    None,
    /// By the function with this path.
    Call(String),
    /// By `as_ref`, to this type.
    Borrow(&'static str),
}

impl Scalar {
    fn of(module: Module, field: &FieldDescriptor) -> Self {
        let argument = Element::of(module, field).argument;
        let conversion = match field.kind() {
            Kind::String => return Self::borrowed(module, "str"),
            Kind::Bytes => return Self::borrowed(module, "[u8]"),
            Kind::Enum => Conversion::Call(format!("{argument}::number")),
            Kind::Sint32 | Kind::Sint64 => Conversion::Call(format!("{PRIVATE}::Zigzag")),
            Kind::Fixed32 | Kind::Fixed64 | Kind::Sfixed32 | Kind::Sfixed64 => {
                Conversion::Call(format!("{PRIVATE}::Fixed"))
            }
            _ => Conversion::None,
        };
        Self { argument, conversion }
    }

    fn borrowed(module: Module, name: &'static str) -> Self {
        let argument = format!("impl {}<{name}>", module.prelude("::core::convert::AsRef"));
        Self { argument, conversion: Conversion::Borrow(name) }
    }

    fn converted(&self, variable: &str) -> String {
        match &self.conversion {
            Conversion::None => variable.to_owned(),
            Conversion::Call(convert) => format!("{convert}({variable})"),
            Conversion::Borrow(_) => format!("{variable}.as_ref()"),
        }
    }
}
