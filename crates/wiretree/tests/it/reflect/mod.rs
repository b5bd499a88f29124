//! Descriptors, dynamic messages, and what is built on them.

mod descriptors;
#[cfg(feature = "diff")]
mod diff;
#[cfg(feature = "diff")]
mod diff_contents;
mod dynamic;
mod loading;
mod well_known;

use std::sync::LazyLock;

use wiretree::{
    descriptor::FileDescriptorSet,
    reflect::{DescriptorPool, DynamicMessage, FieldDescriptor, MessageDescriptor},
};

static SET: LazyLock<FileDescriptorSet> = LazyLock::new(|| {
    let files = [
        ("shop.proto", include_str!("shop.proto")),
        ("legacy.proto", include_str!("legacy.proto")),
        ("modern.proto", include_str!("modern.proto")),
    ];
    let compiler = wiretree_compiler::Compiler::new().resolver(files).include_source_info(true);
    compiler.compile(files.map(|(name, _)| name)).unwrap().into_descriptor_set()
});

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| DescriptorPool::from_files(SET.file()).unwrap());

fn ty(name: &str) -> MessageDescriptor {
    POOL.message(name).unwrap()
}

/// A field or extension by its full name.
fn field(full_name: &str) -> FieldDescriptor {
    let (message, name) = full_name.rsplit_once('.').unwrap();
    POOL.extension(full_name).or_else(|| ty(message).field_by_name(name)).unwrap()
}

fn message(type_name: &str, text: &str) -> DynamicMessage {
    wiretree::text::parse_dynamic(&ty(type_name), text).unwrap()
}

fn order(text: &str) -> DynamicMessage {
    message("shop.Order", text)
}
