//! One Rust module, and how code inside it refers to things.

use wiretree::reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor};

use super::code::Code;
use super::schema::Static;
use super::{Generator, enumeration, extension, message, outline, schema};
use crate::names::{self, Item};
use crate::selection::Origin;

/// The module of a package, or of what a message declares.
#[derive(Clone, Copy)]
pub(crate) struct Module<'a> {
    pub generator: &'a Generator<'a>,
    /// The full name of the package or message.
    pub name: &'a str,
}

impl Module<'_> {
    /// Writes the declarations of `file` that this run generates.
    pub fn write_items(
        self,
        code: &mut Code,
        file: &FileDescriptor,
        messages: impl Iterator<Item = MessageDescriptor>,
        enums: impl Iterator<Item = EnumDescriptor>,
        extensions: impl Iterator<Item = FieldDescriptor>,
    ) {
        let generates = |full_name: &str| self.generator.selection.generates(file.name(), full_name);
        for item in messages.filter(|item| !item.is_map_entry() && generates(item.full_name())) {
            message::write(code, self, &item);
            outline::write_message(code, self, &item);
        }
        for item in enums.filter(|item| generates(item.full_name())) {
            enumeration::write(code, self, &item);
            outline::write_enum(code, self, &item);
        }
        for item in extensions.filter(|item| generates(item.full_name())) {
            extension::write(code, self, &item);
        }
    }

    pub fn message_path(self, message: &MessageDescriptor) -> String {
        self.path(Item::Type, &message.file(), message.full_name())
    }

    pub fn enum_path(self, enumeration: &EnumDescriptor) -> String {
        self.path(Item::Type, &enumeration.file(), enumeration.full_name())
    }

    pub fn builder_path(self, message: &MessageDescriptor) -> String {
        self.companion_path(message, Item::Builder, "Builder")
    }

    /// Without its lifetime.
    pub fn writer_path(self, message: &MessageDescriptor) -> String {
        self.companion_path(message, Item::Writer, "Writer")
    }

    fn companion_path(self, message: &MessageDescriptor, item: Item, associated_type: &str) -> String {
        let file = message.file();
        match self.generator.selection.origin(file.name(), message.full_name()) {
            // The other crate may have renamed the type, or export it alone.
            Origin::Extern { .. } => {
                format!("<{} as ::wiretree::Message>::{associated_type}", self.message_path(message))
            }
            _ => self.path(item, &file, message.full_name()),
        }
    }

    /// The path of one of the run's statics.
    pub fn static_path(self, name: Static) -> String {
        self.relative(&[schema::MODULE], &name.to_string())
    }

    pub fn path(self, item: Item, file: &FileDescriptor, full_name: &str) -> String {
        let names = &self.generator.names;
        let modules = names.modules(names::split(full_name).0);
        let identifier = names.get(item, full_name);
        let below = |root: &str, depth: usize| [&[root], &modules[depth..], &[identifier]].concat().join("::");
        let depth = |name| names::prefixes(name).count();
        match self.generator.selection.origin(file.name(), full_name) {
            Origin::Generated => self.relative(&modules, identifier),
            Origin::Runtime(rust) => below(rust, depth(file.package())),
            Origin::Extern { proto, rust } if proto == full_name => rust.to_owned(),
            Origin::Extern { proto, rust } if proto.len() <= file.package().len() => below(rust, depth(proto)),
            // `proto` is a message, and the module for what it declares stands beside it.
            Origin::Extern { proto, rust } => {
                below(rust.rsplit_once("::").map_or(rust, |(to, _)| to), depth(proto) - 1)
            }
        }
    }

    fn relative(self, modules: &[&str], identifier: &str) -> String {
        let here = self.generator.names.modules(self.name);
        let shared = here.iter().zip(modules).take_while(|(ours, theirs)| ours == theirs).count();
        [&vec!["super"; here.len() - shared], &modules[shared..], &[identifier]].concat().join("::")
    }

    /// An item of Rust's prelude: by its name, unless the schema has given that name to an item of this module.
    pub fn prelude(self, path: &'static str) -> &'static str {
        let name = path.rsplit_once("::").map_or(path, |(_, name)| name);
        if self.generator.names.declares(self.name, name) { path } else { name }
    }

    pub fn option_of(self, item: &str) -> String {
        format!("{}<{item}>", self.prelude("::core::option::Option"))
    }
}
