//! The public descriptors. Each is a pool and a position in one of its lists.

/// Defines a descriptor type with what all kinds have in common.
macro_rules! descriptor {
    ($(#[$doc:meta])* $name:ident, $list:ident: $def:ty, $proto:ty, $options:ty) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name {
            pool: $crate::reflect::DescriptorPool,
            pub(in crate::reflect) id: $crate::reflect::defs::Id,
        }

        impl $crate::reflect::descriptors::Describe for $name {
            fn new(pool: $crate::reflect::DescriptorPool, id: $crate::reflect::defs::Id) -> Self {
                Self { pool, id }
            }
        }

        impl $name {
            #[inline]
            pub(in crate::reflect) fn def(&self) -> &$def {
                &self.pool.defs().$list[self.id]
            }

            /// The name as it was declared.
            pub fn name(&self) -> &str {
                self.proto().name()
            }

            /// The pool that this descriptor belongs to.
            #[inline]
            pub fn pool(&self) -> &$crate::reflect::DescriptorPool {
                &self.pool
            }

            /// The declaration as a compiler wrote it.
            pub fn proto(&self) -> &$proto {
                &self.def().proto
            }

            /// The declaration's options. For those that the schema defines itself, see
            /// [`custom_options`](Self::custom_options).
            pub fn options(&self) -> &$options {
                self.proto().options()
            }

            /// The options as a message of this pool, whose extensions are the custom options.
            ///
            /// # Errors
            ///
            /// If the bytes of a custom option do not fit its declaration.
            pub fn custom_options(&self) -> Result<$crate::reflect::DynamicMessage, $crate::ParseError> {
                self.pool.reread_options($crate::Reflect::as_dynamic(self.options()))
            }
        }
    };
}

/// Adds what every declaration inside a file has. The type supplies `file_id` and `source_path`.
macro_rules! declaration {
    ($name:ident) => {
        impl $name {
            /// The name with the package and the enclosing messages, and no leading dot.
            pub fn full_name(&self) -> &str {
                &self.def().full_name
            }

            /// The file that holds the declaration.
            pub fn file(&self) -> $crate::reflect::FileDescriptor {
                self.pool.describe(self.file_id())
            }

            /// The declaration's position and comments, if its file was compiled with source info.
            pub fn source_location(&self) -> Option<&$crate::descriptor::source_code_info::Location> {
                self.pool.defs().files[self.file_id()].location_at(&self.source_path())
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.full_name().hash(state);
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), self.full_name())
            }
        }
    };
}

mod enums;
mod field;
mod file;
mod message;
mod service;
mod source;

pub use self::{
    enums::{EnumDescriptor, EnumValueDescriptor},
    field::FieldDescriptor,
    file::FileDescriptor,
    message::{MessageDescriptor, OneofDescriptor},
    service::{MethodDescriptor, ServiceDescriptor},
};
use super::{DescriptorPool, defs::Id};

pub(super) trait Describe {
    fn new(pool: DescriptorPool, id: Id) -> Self;
}
