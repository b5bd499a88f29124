//! Compares a schema that we state in our own files with the one its project publishes.
//!
//! Declarations are matched by full name, so file names and order are free. Ours may leave out whole messages, enums,
//! extensions and services, but each one that it has must be complete, and the same in all that reaches the wire, JSON
//! or a reader of unset fields. Features are compared as resolved, whichever syntax spells them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use wiretree::descriptor::{FileDescriptorProto, FileDescriptorSet};
use wiretree::prelude::*;
use wiretree::reflect::{DescriptorPool, EnumDescriptor, FieldDescriptor, MessageDescriptor, ServiceDescriptor};

/// What a declaration says about each of its members, by the member's name.
type Members = BTreeMap<String, String>;

/// Checks our files against a serialized `FileDescriptorSet`, and returns how many members were compared: fields,
/// enum values, extensions and methods. The error lists every difference.
pub fn compare(ours: impl IntoIterator<Item: AsRef<FileDescriptorProto>>, upstream: &[u8]) -> Result<usize> {
    let files: Vec<FileDescriptorProto> = ours.into_iter().map(|file| file.as_ref().clone()).collect();
    let names: Vec<&str> = files.iter().map(FileDescriptorProto::name).collect();
    let ours = DescriptorPool::from_files(&files).context("our schema")?;
    let upstream = declarations(&DescriptorPool::parse(upstream).context("upstream's schema")?, |_| true);

    let (mut compared, mut differences) = (0, Vec::new());
    for (declaration, members) in declarations(&ours, |file| names.contains(&file)) {
        compared += members.len();
        let Some(expected) = upstream.get(&declaration) else {
            differences.push(format!("{declaration} is not upstream"));
            continue;
        };
        for (name, facts) in &members {
            match expected.get(name) {
                None => differences.push(format!("{declaration}: {name} is not upstream")),
                Some(expected) if expected != facts => {
                    differences.push(format!("{declaration}: {name} is `{facts}`, but upstream `{expected}`"));
                }
                Some(_) => {}
            }
        }
        let missing = expected.iter().filter(|(name, _)| !members.contains_key(*name));
        differences.extend(missing.map(|(name, facts)| format!("{declaration}: {name} is missing, `{facts}`")));
    }
    ensure!(differences.is_empty(), "our schema differs from upstream's:\n{}", differences.join("\n"));
    ensure!(compared > 0, "our schema is empty");
    Ok(compared)
}

/// Like [`compare`], with our files as a serialized `FileDescriptorSet` too.
pub fn compare_sets(ours: &[u8], upstream: &[u8]) -> Result<usize> {
    compare(FileDescriptorSet::parse(ours)?.file(), upstream)
}

/// Everything declared in the wanted files, under its kind and full name.
fn declarations(pool: &DescriptorPool, wanted: impl Fn(&str) -> bool) -> BTreeMap<String, Members> {
    let messages = pool.messages().map(|ty| (ty.file(), format!("message {}", ty.full_name()), message(&ty)));
    let enums = pool.enums().map(|ty| (ty.file(), format!("enum {}", ty.full_name()), enumeration(&ty)));
    let services = pool.services().map(|it| (it.file(), format!("service {}", it.full_name()), service(&it)));
    let extensions = pool.extensions().map(|it| {
        let facts = format!("{}, of {}", field(&it), it.containing_type().full_name());
        (it.file(), format!("extension {}", it.full_name()), Members::from([(it.name().into(), facts)]))
    });
    let all = messages.chain(enums).chain(services).chain(extensions);
    all.filter(|(file, ..)| wanted(file.name())).map(|(_, name, members)| (name, members)).collect()
}

fn message(ty: &MessageDescriptor) -> Members {
    let style = if ty.is_message_set() { "a MessageSet" } else { "open to extensions" };
    let ranges = ty.extension_ranges().map(|range| (format!("{range:?}"), style.into()));
    ty.fields().map(|it| (it.name().into(), field(&it))).chain(ranges).collect()
}

fn field(field: &FieldDescriptor) -> String {
    let label = match () {
        () if field.is_map() => "map",
        () if field.is_list() => "repeated",
        () if field.is_required() => "required",
        () if field.has_presence() => "optional",
        () => "implicit",
    };
    let ty = match (field.message_type(), field.enum_type()) {
        (Some(ty), _) => ty.full_name().into(),
        (_, Some(ty)) => ty.full_name().into(),
        _ => field.kind().to_string(),
    };
    let has_default = !field.is_repeated() && field.message_type().is_none();
    let details = [
        Some(format!("{label} {ty} = {}", field.number())),
        Some(format!("JSON name {}", field.json_name())),
        field.containing_oneof().map(|oneof| format!("in oneof {}", oneof.name())),
        has_default.then(|| format!("default {:?}", field.default_value())),
        field.proto().has_default_value().then(|| "default declared".into()),
        field.is_packed().then(|| "packed".into()),
        field.is_group().then(|| "group".into()),
        field.verifies_utf8().then(|| "verified UTF-8".into()),
    ];
    details.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn enumeration(ty: &EnumDescriptor) -> Members {
    let openness = if ty.is_closed() { "closed" } else { "open" };
    let values = ty.values().map(|value| {
        // Of several names for one number, the first is the one printed.
        let alias = if ty.value_by_number(value.number()).as_ref() == Some(&value) { "" } else { ", an alias" };
        (value.name().into(), format!("{} ({openness}){alias}", value.number()))
    });
    values.collect()
}

fn service(service: &ServiceDescriptor) -> Members {
    let side = |streams, ty: MessageDescriptor| format!("{}{}", if streams { "stream " } else { "" }, ty.full_name());
    let methods = service.methods().map(|method| {
        let input = side(method.is_client_streaming(), method.input_type());
        let output = side(method.is_server_streaming(), method.output_type());
        (method.name().into(), format!("{input} to {output}"))
    });
    methods.collect()
}
