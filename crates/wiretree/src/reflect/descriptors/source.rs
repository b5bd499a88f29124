//! Source paths: the field numbers and list positions that lead from a file's proto to a declaration.

use crate::{
    descriptor::{DescriptorProto, FileDescriptorProto, source_code_info::Location},
    reflect::defs::{Defs, Enclosure, FileDef, Id},
};

/// The lists that both files and messages have.
#[derive(Clone, Copy)]
pub(super) enum Declared {
    Message,
    Enum,
    Extension,
}

pub(super) fn step(field_number: u32, position: usize) -> [i32; 2] {
    [field_number.cast_signed(), position as i32]
}

pub(super) fn member_path(defs: &Defs, mut scope: Enclosure, mut member: Declared, mut id: Id) -> Vec<i32> {
    let mut steps = Vec::new();
    loop {
        let members = defs.members(scope);
        let (first, in_file, in_message) = match member {
            Declared::Message => (
                members.messages.start,
                FileDescriptorProto::MESSAGE_TYPE_FIELD_NUMBER,
                DescriptorProto::NESTED_TYPE_FIELD_NUMBER,
            ),
            Declared::Enum => (
                members.enums.start,
                FileDescriptorProto::ENUM_TYPE_FIELD_NUMBER,
                DescriptorProto::ENUM_TYPE_FIELD_NUMBER,
            ),
            Declared::Extension => (
                members.extensions.start,
                FileDescriptorProto::EXTENSION_FIELD_NUMBER,
                DescriptorProto::EXTENSION_FIELD_NUMBER,
            ),
        };
        steps.push(step(if scope.message.is_some() { in_message } else { in_file }, id - first));
        let Some(parent) = scope.message else { return steps.into_iter().rev().flatten().collect() };
        (scope, member, id) = (defs.messages[parent].scope, Declared::Message, parent);
    }
}

/// The path of an element of a list in a message's proto.
pub(super) fn path_in_message(defs: &Defs, message: Id, field_number: u32, position: usize) -> Vec<i32> {
    let mut path = member_path(defs, defs.messages[message].scope, Declared::Message, message);
    path.extend(step(field_number, position));
    path
}

impl FileDef {
    pub(super) fn location_at(&self, path: &[i32]) -> Option<&Location> {
        let locations = self.proto.source_code_info().location();
        let by_path = self.locations.get_or_init(|| {
            let mut positions: Vec<usize> = (0..locations.len()).collect();
            positions.sort_by_key(|&position| locations[position].path());
            positions
        });
        let first = by_path.partition_point(|&position| locations[position].path() < path);
        by_path.get(first).map(|&position| &locations[position]).filter(|location| location.path() == path)
    }
}
