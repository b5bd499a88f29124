//! The way back: descriptors as `.proto` text.

mod field;
mod members;
mod names;
mod options;
mod page;
mod ranges;

use std::collections::BTreeSet;
use std::fmt;

use wiretree::descriptor::{DescriptorProto, Edition, FileDescriptorProto as FileProto, SymbolVisibility};
use wiretree::descriptor::{EnumDescriptorProto, MethodDescriptorProto, ServiceDescriptorProto};
use wiretree::reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor, ServiceDescriptor};

use names::Names;
use options::{Setting, quoted};
use page::{Page, Statements};

/// Something that a schema declares. It displays as `.proto` text, with its comments if its file has source info.
///
/// A file's text compiles to the same descriptor. Anything else is shown as its file without the other declarations, so
/// it compiles alone unless it uses one of those.
///
/// ```
/// use wiretree::reflect::DescriptorPool;
/// use wiretree_compiler::{Compiler, Definition};
///
/// let schema = "syntax = 'proto3'; package shop; message Cart { map<string, int32> counts = 1; } message Other {}";
/// let compiled = Compiler::new().resolver([("shop.proto", schema)]).compile(["shop.proto"])?;
/// let cart = DescriptorPool::from_files(compiled.descriptor_set().file())?.message("shop.Cart").unwrap();
/// assert_eq!(Definition::Message(cart).to_string(), "\
/// syntax = \"proto3\";
/// package shop;
///
/// message Cart {
///   map<string, int32> counts = 1;
/// }
/// ");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// A whole file.
    File(FileDescriptor),
    /// A message, with all that is nested in it.
    Message(MessageDescriptor),
    /// An enum.
    Enum(EnumDescriptor),
    /// A service.
    Service(ServiceDescriptor),
    /// A field of an `extend` block.
    Extension(FieldDescriptor),
}

impl Definition {
    /// The full name, or that by which a file is imported.
    pub fn name(&self) -> &str {
        match self {
            Self::File(file) => file.name(),
            Self::Message(message) => message.full_name(),
            Self::Enum(enumeration) => enumeration.full_name(),
            Self::Service(service) => service.full_name(),
            Self::Extension(extension) => extension.full_name(),
        }
    }

    /// The file that holds it.
    pub fn file(&self) -> FileDescriptor {
        match self {
            Self::File(file) => file.clone(),
            Self::Message(message) => message.file(),
            Self::Enum(enumeration) => enumeration.file(),
            Self::Service(service) => service.file(),
            Self::Extension(extension) => extension.file(),
        }
    }

    fn enclosure(&self) -> Option<MessageDescriptor> {
        match self {
            Self::File(_) | Self::Service(_) => None,
            Self::Message(message) => message.containing_type(),
            Self::Enum(enumeration) => enumeration.containing_type(),
            Self::Extension(extension) => extension.extension_scope(),
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file();
        let (names, statements) = (Names::new(&file), Statements::new(&file));
        let mut printer =
            Printer { file: &file, names, statements, page: Page::default(), nameless_options: BTreeSet::new() };
        printer.definition(self);
        f.write_str(&printer.page.into_text())
    }
}

struct Printer<'a> {
    file: &'a FileDescriptor,
    names: Names,
    statements: Statements<'a>,
    page: Page,
    /// The numbers of the options that the pool has no declaration for.
    nameless_options: BTreeSet<u32>,
}

impl Printer<'_> {
    fn definition(&mut self, definition: &Definition) {
        self.header(matches!(definition, Definition::File(_)));

        // What is around a definition gives it its full name and its features.
        let enclosures: Vec<_> =
            std::iter::successors(definition.enclosure(), MessageDescriptor::containing_type).collect();
        for message in enclosures.iter().rev() {
            self.page.open(&format!("{}message {}", visibility(message.proto().visibility()), message.name()), None);
            let mut settings = self.settings(message.custom_options(), message.full_name());
            settings.retain(Setting::is_feature);
            self.option_statements(&settings, None, DescriptorProto::OPTIONS_FIELD_NUMBER);
        }
        match definition {
            Definition::File(_) => self.file_members(),
            Definition::Message(message) => self.message(message),
            Definition::Enum(enumeration) => self.enumeration(enumeration),
            Definition::Service(service) => self.service(service),
            Definition::Extension(extension) => self.extend(std::slice::from_ref(extension)),
        }
        enclosures.iter().for_each(|_| self.page.close());

        if !self.nameless_options.is_empty() {
            let numbers: Vec<_> = self.nameless_options.iter().map(u32::to_string).collect();
            self.page.skip_line();
            self.page.line(&format!("// Left out, for want of their declarations: the options {}", numbers.join(", ")));
        }
    }

    /// Of a part of a file, only the options and comments that bear on that part are shown.
    fn header(&mut self, is_whole: bool) {
        let (file, proto) = (self.file, self.file.proto());
        let at = |path: &[u32]| file.source_location_at(&page::path(&[], path)).filter(|_| is_whole);
        let syntax = match file.edition() {
            Edition::Proto2 => "syntax = \"proto2\"".into(),
            Edition::Proto3 => "syntax = \"proto3\"".into(),
            edition => format!("edition = \"{}\"", edition.name().trim_start_matches("EDITION_")),
        };
        self.page.statement(&syntax, at(&[FileProto::SYNTAX_FIELD_NUMBER]).or(at(&[FileProto::EDITION_FIELD_NUMBER])));
        if !file.package().is_empty() {
            self.page.statement(&format!("package {}", file.package()), at(&[FileProto::PACKAGE_FIELD_NUMBER]));
        }

        self.page.skip_line();
        for (index, name) in (0..).zip(proto.dependency_bytes()) {
            let modifiers = [("public ", proto.public_dependency()), ("weak ", proto.weak_dependency())];
            let modifier = modifiers.iter().find(|(_, imports)| imports.contains(&index)).map_or("", |(word, _)| word);
            let location = at(&[FileProto::DEPENDENCY_FIELD_NUMBER, index.cast_unsigned()]);
            self.page.statement(&format!("import {modifier}{}", quoted(name)), location);
        }
        for (index, name) in (0..).zip(proto.option_dependency_bytes()) {
            let location = at(&[FileProto::OPTION_DEPENDENCY_FIELD_NUMBER, index]);
            self.page.statement(&format!("import option {}", quoted(name)), location);
        }

        self.page.skip_line();
        let mut settings = self.settings(file.custom_options(), file.package());
        if !is_whole {
            settings.retain(Setting::is_feature);
            self.nameless_options.clear();
        }
        self.option_statements(&settings, is_whole.then_some(&[]), FileProto::OPTIONS_FIELD_NUMBER);
    }

    fn message(&mut self, message: &MessageDescriptor) {
        let head = format!("{}message {}", visibility(message.proto().visibility()), message.name());
        self.message_body(&head, message);
    }

    fn enumeration(&mut self, enumeration: &EnumDescriptor) {
        let (location, scope) = (enumeration.source_location(), enumeration.full_name());
        let path = location.map(|location| location.path());
        self.page
            .open(&format!("{}enum {}", visibility(enumeration.proto().visibility()), enumeration.name()), location);
        let settings = self.settings(enumeration.custom_options(), scope);
        self.option_statements(&settings, path, EnumDescriptorProto::OPTIONS_FIELD_NUMBER);
        for value in enumeration.values() {
            let options = options::bracketed(&self.settings(value.custom_options(), scope));
            self.page.statement(&format!("{} = {}{options}", value.name(), value.number()), value.source_location());
        }
        self.enum_ranges(enumeration);
        self.page.close();
    }

    fn service(&mut self, service: &ServiceDescriptor) {
        let (location, scope) = (service.source_location(), service.full_name());
        self.page.open(&format!("service {}", service.name()), location);
        let settings = self.settings(service.custom_options(), scope);
        self.option_statements(&settings, location.map(|it| it.path()), ServiceDescriptorProto::OPTIONS_FIELD_NUMBER);
        for method in service.methods() {
            let side = |is_stream, ty: MessageDescriptor| {
                format!(
                    "({}{})",
                    if is_stream { "stream " } else { "" },
                    self.names.of_type(ty.full_name(), &ty.file(), scope)
                )
            };
            let (input, output) = (
                side(method.is_client_streaming(), method.input_type()),
                side(method.is_server_streaming(), method.output_type()),
            );
            let (head, location) = (format!("rpc {}{input} returns {output}", method.name()), method.source_location());
            if method.proto().has_options() {
                self.page.open(&head, location);
                let settings = self.settings(method.custom_options(), scope);
                self.option_statements(
                    &settings,
                    location.map(|it| it.path()),
                    MethodDescriptorProto::OPTIONS_FIELD_NUMBER,
                );
                self.page.close();
            } else {
                self.page.statement(&head, location);
            }
        }
        self.page.close();
    }
}

fn visibility(visibility: SymbolVisibility) -> &'static str {
    match visibility {
        SymbolVisibility::VisibilityExport => "export ",
        SymbolVisibility::VisibilityLocal => "local ",
        _ => "",
    }
}
