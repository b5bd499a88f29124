//! Schemas as values, and messages whose type is known only at run time.
//!
//! A [`DescriptorPool`] holds the descriptors of a set of files. A [`DynamicMessage`] is the same handle as a generated
//! message and is parsed and written by the same code, so [`Reflect::as_dynamic`] costs nothing.
//!
//! ```
//! use wiretree::reflect::{DescriptorPool, DynamicMessage, Value};
//!
//! # let descriptor_set = wiretree::Message::to_vec(&DescriptorPool::well_known().to_descriptor_set());
//! let pool = DescriptorPool::parse(descriptor_set)?;
//! let ty = pool.message("google.protobuf.Duration").expect("in the set");
//! let seconds = ty.field_by_name("seconds").expect("in the schema");
//!
//! let duration = DynamicMessage::parse(&ty, b"\x08\x3c")?;
//! assert_eq!(duration.field(&seconds), Value::I64(60));
//!
//! let mut edit = duration.to_builder();
//! edit.set_field(&seconds, Value::I64(1))?;
//! assert_eq!(edit.to_vec(), b"\x08\x01");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod collections;
mod convert;
pub(crate) mod defs;
mod descriptors;
mod error;
mod fields;
mod generated;
mod kind;
mod layout;
mod lent;
mod load;
mod message;
mod pool;
mod reader;
mod redaction;
mod refs;
mod value;

pub(crate) use self::generated::introduce;
pub(crate) use self::refs::{Described, EnumRef, FieldRef, MessageRef, PoolRef};
pub use self::{
    builder::DynamicBuilder,
    collections::{ValueList, ValueListIter, ValueMap, ValueMapIter, ValueSlice},
    descriptors::{
        EnumDescriptor, EnumValueDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor, MethodDescriptor,
        OneofDescriptor, ServiceDescriptor,
    },
    error::ReflectError,
    kind::Kind,
    message::{DynamicMessage, Reflect},
    pool::DescriptorPool,
    reader::FieldReader,
    value::Value,
};

/// What `__private` offers the generator and its output.
pub(crate) mod support {
    pub use super::{generated::generated_pool, layout::Layout};
}
