//! Generates the code that visits every field of the workloads' types, as a user of each library would write it.
//!
//! Each message gets one function, named after its full name. In the generated code `m` is the message, `v` a field's
//! value and `k` its key in a map.

pub mod names;
pub mod prost;
pub mod shaped;

use std::path::PathBuf;
use std::{env, fs};

use harness::Workload;
use prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor};

/// The file that holds every schema as a `FileDescriptorSet`. The build script runs again when it changes.
pub fn schemas_path() -> PathBuf {
    let path = harness::folder().join("schemas.desc");
    println!("cargo::rerun-if-changed={}", path.display());
    path
}

/// Every schema.
pub fn schemas() -> DescriptorPool {
    schemas_path();
    DescriptorPool::decode(harness::load("schemas.desc")).expect("made by protoc")
}

/// How one library's messages are read.
pub trait Reader {
    /// The Rust type of a message.
    fn message_type(&self, message: &MessageDescriptor) -> String;
    /// What stands before a block to run it for each value of the field: a `for`, an `if let` or a `let`.
    fn each_value(&self, field: &FieldDescriptor) -> String;
    /// The number of the enum value `v`.
    fn enum_number(&self) -> &str;
}

/// Writes `OUT_DIR/file` with a function for each message that returns its checksum.
pub fn write_readers(file: &str, reader: &impl Reader) {
    write_functions(file, |message| {
        let mut body = String::new();
        for field in fields(message) {
            let value = match value_kind(&field) {
                Kind::Message(child) => format!("{}(v)", names::function(&child)),
                Kind::Enum(_) => format!("harness::Summand::summand(&{})", reader.enum_number()),
                _ => "v.summand()".into(),
            };
            let key = if field.is_map() { ".wrapping_add(k.summand())" } else { "" };
            body += &format!("{} {{ sum = sum{key}.wrapping_add({value}); }}\n", reader.each_value(&field));
        }
        let (name, ty) = (names::function(message), reader.message_type(message));
        format!("pub fn {name}(m: &{ty}) -> u64 {{\nuse harness::Summand;\nlet mut sum = 1u64;\n{body}sum\n}}\n")
    });
}

/// Writes `OUT_DIR/file` with the `function` of each message that the workloads can hold.
pub fn write_functions(file: &str, function: impl Fn(&MessageDescriptor) -> String) {
    let pool = schemas();
    let root = |workload: &Workload| pool.get_message_by_name(workload.root()).expect("in the schemas");
    let mut messages: Vec<_> = Workload::ALL.iter().map(root).collect();
    let (mut code, mut next) = (String::new(), 0);
    while let Some(message) = messages.get(next).cloned() {
        code += "#[allow(warnings, clippy::all)]\n";
        code += &function(&message);
        for field in message.fields() {
            if let Kind::Message(child) = value_kind(&field)
                && !messages.contains(&child)
            {
                messages.push(child);
            }
        }
        next += 1;
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("a build script")).join(file), code).expect("OUT_DIR");
}

/// A message's fields in the order of their numbers.
pub fn fields(message: &MessageDescriptor) -> Vec<FieldDescriptor> {
    let mut fields: Vec<_> = message.fields().collect();
    fields.sort_by_key(FieldDescriptor::number);
    fields
}

/// The type of a field's values, which for a map is not that of its entries.
pub fn value_kind(field: &FieldDescriptor) -> Kind {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => entry.map_entry_value_field().kind(),
        kind => kind,
    }
}
