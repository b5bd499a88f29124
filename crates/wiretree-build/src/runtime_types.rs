//! The `google/protobuf` types, which generated code takes from the runtime even if the schema has a copy of their file.
//! That copy may be older or newer than the runtime's.

use wiretree::reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor, Value};

use crate::error::Cause;
use crate::selection::{Origin, Selection};

/// Fails if generated code would name a type or a value that the runtime does not have.
pub(crate) fn check(pool: &DescriptorPool, selection: &Selection) -> Result<(), Cause> {
    let is_generated = |file: FileDescriptor, full_name: &str| selection.generates(file.name(), full_name);
    let messages = pool.messages().filter(|message| is_generated(message.file(), message.full_name()));
    let extensions = pool.extensions().filter(|extension| is_generated(extension.file(), extension.full_name()));
    for field in messages.flat_map(|message| message.fields()).chain(extensions) {
        let user = User { selection, name: field.full_name() };
        user.needs_message(&field.containing_type())?;
        field.message_type().map_or(Ok(()), |message| user.needs_message(&message))?;
        field.enum_type().map_or(Ok(()), |enumeration| user.needs_enum(&enumeration, &field))?;
    }
    Ok(())
}

/// [`check`] for the methods of services.
#[cfg(feature = "tonic")]
pub(crate) fn check_services(selection: &Selection) -> Result<(), Cause> {
    for method in selection.services().flat_map(|service| service.methods()) {
        let user = User { selection, name: method.full_name() };
        user.needs_message(&method.input_type())?;
        user.needs_message(&method.output_type())?;
    }
    Ok(())
}

/// The runtime's version of an enum, if that is the one which generated code uses.
pub(crate) fn enumeration(selection: &Selection, copy: &EnumDescriptor) -> Option<EnumDescriptor> {
    let is_taken = matches!(selection.origin(copy.file().name(), copy.full_name()), Origin::Runtime(_));
    is_taken.then(DescriptorPool::well_known)?.enumeration(copy.full_name())
}

/// A field or method that is generated.
struct User<'a> {
    selection: &'a Selection,
    name: &'a str,
}

impl User<'_> {
    fn needs_message(&self, copy: &MessageDescriptor) -> Result<(), Cause> {
        let ours = DescriptorPool::well_known().message(copy.full_name());
        self.needs(&copy.file(), copy.full_name(), ours.map(|ours| ours.file()))
    }

    fn needs_enum(&self, copy: &EnumDescriptor, field: &FieldDescriptor) -> Result<(), Cause> {
        let ours = enumeration(self.selection, copy);
        self.needs(&copy.file(), copy.full_name(), ours.as_ref().map(EnumDescriptor::file))?;
        // The default is the only value that generated code names.
        if let (Some(ours), Value::Enum(number)) = (ours, field.default_value())
            && let Some(default) = copy.value_by_number(number)
            && ours.value_by_number(number).is_none_or(|value| value.name() != default.name())
        {
            return Err(self.lacks(&copy.file(), default.full_name()));
        }
        Ok(())
    }

    /// `ours` is the runtime's file that declares `full_name`.
    fn needs(&self, file: &FileDescriptor, full_name: &str, ours: Option<FileDescriptor>) -> Result<(), Cause> {
        match self.selection.origin(file.name(), full_name) {
            Origin::Runtime(_) if ours.is_none_or(|ours| ours.name() != file.name()) => {
                Err(self.lacks(file, full_name))
            }
            _ => Ok(()),
        }
    }

    fn lacks(&self, file: &FileDescriptor, full_name: &str) -> Cause {
        Cause::NotInRuntime { user: self.name.into(), needed: full_name.into(), file: file.name().into() }
    }
}
