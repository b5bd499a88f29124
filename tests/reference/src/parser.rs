//! The format's rules, written as plainly as possible. `None` means that the input is refused.

use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::tree::{Node, Tree, Unknown, field_of};

pub const VARINT: u8 = 0;
pub const FIXED64: u8 = 1;
pub const DELIMITED: u8 = 2;
pub const START_GROUP: u8 = 3;
pub const END_GROUP: u8 = 4;
pub const FIXED32: u8 = 5;

/// The wire type of one value of the field.
pub fn wire_type(field: &FieldDescriptor) -> u8 {
    match field.kind() {
        Kind::Double | Kind::Fixed64 | Kind::Sfixed64 => FIXED64,
        Kind::Float | Kind::Fixed32 | Kind::Sfixed32 => FIXED32,
        Kind::Message if field.is_group() => START_GROUP,
        Kind::String | Kind::Bytes | Kind::Message => DELIMITED,
        _ => VARINT,
    }
}

pub fn is_packable(field: &FieldDescriptor) -> bool {
    field.is_list() && matches!(wire_type(field), VARINT | FIXED32 | FIXED64)
}

/// The message in `bytes`, unless they are malformed or nest too deep.
pub fn parse(ty: &MessageDescriptor, bytes: &[u8], max_depth: u32) -> Option<Tree> {
    let mut tree = parse_with_zeros(ty, bytes, max_depth)?;
    tree.drop_zeros(ty);
    Some(tree)
}

/// Keeps the zeros of fields without presence, which read as unset but overwrite in a merge.
pub fn parse_with_zeros(ty: &MessageDescriptor, bytes: &[u8], max_depth: u32) -> Option<Tree> {
    let mut tree = Tree::default();
    Input(bytes).merge(&mut tree, ty, None, max_depth)?;
    Some(tree)
}

/// What merging `bytes` into `tree` gives: they are parsed next, and override as edits do.
pub fn merged(ty: &MessageDescriptor, tree: &Tree, bytes: &[u8]) -> Tree {
    let mut earlier = tree.clone();
    earlier.drop_unknown_overridden_by(ty, &parse_with_zeros(ty, bytes, u32::MAX).expect("they are well formed"));
    parse(ty, &[&crate::writer::canonical(ty, &earlier), bytes].concat(), u32::MAX).expect("both parts parse")
}

/// The key of a map entry that was kept as unknown.
pub fn key_of(map: &FieldDescriptor, entry: &Unknown) -> Option<Node> {
    let (key, Unknown::Delimited(entry)) = (map.map_key()?, entry) else { return None };
    let mut found = Node::zero(&key);
    for (number, part) in Input(entry).unknown_fields(None, u32::MAX)? {
        match (number, wire_type(&key), &part) {
            (1, DELIMITED, Unknown::Delimited(text)) => found = Node::Blob(text.clone()),
            (1, VARINT, Unknown::Varint(_)) | (1, FIXED32, Unknown::Fixed32(_)) | (1, FIXED64, Unknown::Fixed64(_)) => {
                found = Node::Number(number_of(key.kind(), &part));
            }
            _ => {}
        }
    }
    Some(found)
}

pub fn unknown_fields(bytes: &[u8]) -> Vec<(u32, Unknown)> {
    Input(bytes).unknown_fields(None, u32::MAX).expect("unknown fields are well formed")
}

#[derive(Clone, Copy)]
struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn take(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    fn varint(&mut self, max_len: u32) -> Option<u64> {
        let mut value = 0;
        for index in 0..max_len {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    fn delimited(&mut self) -> Option<&'a [u8]> {
        let len = self.varint(5)?;
        self.take(len.try_into().ok()?)
    }

    /// The next number and wire type; or `Some(None)` at the proper end of the message or of `group`.
    fn tag(&mut self, group: Option<u32>) -> Option<Option<(u32, u8)>> {
        if self.0.is_empty() && group.is_none() {
            return Some(None);
        }
        let tag = u32::try_from(self.varint(5)?).ok()?;
        match (tag >> 3, (tag & 7) as u8) {
            (0, _) => None,
            (number, END_GROUP) => (group == Some(number)).then_some(None),
            tag => Some(Some(tag)),
        }
    }

    fn unknown(&mut self, number: u32, wire_type: u8, depth: u32) -> Option<Unknown> {
        Some(match wire_type {
            VARINT => Unknown::Varint(self.varint(10)?),
            FIXED64 => Unknown::Fixed64(u64::from_le_bytes(self.take(8)?.try_into().ok()?)),
            DELIMITED => Unknown::Delimited(self.delimited()?.to_vec()),
            START_GROUP => Unknown::Group(self.unknown_fields(Some(number), depth.checked_sub(1)?)?),
            FIXED32 => Unknown::Fixed32(u32::from_le_bytes(self.take(4)?.try_into().ok()?)),
            _ => return None,
        })
    }

    fn unknown_fields(&mut self, group: Option<u32>, depth: u32) -> Option<Vec<(u32, Unknown)>> {
        let mut fields = Vec::new();
        while let Some((number, wire_type)) = self.tag(group)? {
            fields.push((number, self.unknown(number, wire_type, depth)?));
        }
        Some(fields)
    }

    fn merge(&mut self, tree: &mut Tree, ty: &MessageDescriptor, group: Option<u32>, depth: u32) -> Option<()> {
        while let Some((number, arrived)) = self.tag(group)? {
            match field_of(ty, number) {
                _ if ty.is_message_set() && (number, arrived) == (1, START_GROUP) => self.set_item(tree, ty, depth)?,
                Some(field) if arrived == wire_type(&field) => self.value(tree, &field, depth)?,
                Some(field) if arrived == DELIMITED && is_packable(&field) => {
                    let mut packed = Input(self.delimited()?);
                    while !packed.0.is_empty() {
                        packed.value(tree, &field, depth)?;
                    }
                }
                _ => tree.unknown.push((number, self.unknown(number, arrived, depth)?)),
            }
        }
        Some(())
    }

    fn value(&mut self, tree: &mut Tree, field: &FieldDescriptor, depth: u32) -> Option<()> {
        let node = match field.kind() {
            Kind::Message if field.is_map() => return self.entry(tree, field, depth),
            Kind::Message if !field.is_list() => return self.child(tree.child_mut(field), field, depth),
            Kind::Message => {
                let mut child = Tree::default();
                self.child(&mut child, field, depth)?;
                Node::Message(child)
            }
            Kind::String if field.verifies_utf8() => Node::Blob(str::from_utf8(self.delimited()?).ok()?.into()),
            Kind::String | Kind::Bytes => Node::Blob(self.delimited()?.to_vec()),
            kind => {
                let raw = self.unknown(field.number(), wire_type(field), depth)?;
                let number = number_of(kind, &raw);
                if field.enum_type().is_some_and(|ty| ty.is_closed() && ty.value_by_number(number as i32).is_none()) {
                    tree.unknown.push((field.number(), raw));
                    return Some(());
                }
                Node::Number(number)
            }
        };
        if field.is_list() {
            tree.list_mut(field.number()).push(node);
        } else {
            tree.store(field, node);
        }
        Some(())
    }

    fn child(&mut self, child: &mut Tree, field: &FieldDescriptor, depth: u32) -> Option<()> {
        let (ty, depth) = (field.message_type()?, depth.checked_sub(1)?);
        if field.is_group() {
            self.merge(child, &ty, Some(field.number()), depth)
        } else {
            Input(self.delimited()?).merge(child, &ty, None, depth)
        }
    }

    fn entry(&mut self, tree: &mut Tree, field: &FieldDescriptor, depth: u32) -> Option<()> {
        let whole = Unknown::Delimited(self.clone().delimited()?.to_vec());
        let mut entry = Tree::default();
        self.child(&mut entry, field, depth)?;
        if entry.unknown.is_empty() {
            let mut part =
                |field: FieldDescriptor| entry.fields.remove(&field.number()).unwrap_or_else(|| Node::zero(&field));
            tree.map_mut(field.number()).insert(part(field.map_key()?), part(field.map_value()?));
        } else {
            tree.unknown.push((field.number(), whole));
        }
        Some(())
    }

    fn set_item(&mut self, tree: &mut Tree, ty: &MessageDescriptor, depth: u32) -> Option<()> {
        let parts = self.unknown_fields(Some(1), depth.checked_sub(1)?)?;
        let number = parts
            .iter()
            .find_map(|part| if let (2, Unknown::Varint(number)) = part { Some(*number as u32) } else { None });
        let payload =
            parts.iter().find_map(|part| if let (3, Unknown::Delimited(bytes)) = part { Some(bytes) } else { None });
        match number.and_then(|number| ty.extension_by_number(number)).zip(payload) {
            Some((field, payload)) => {
                Input(payload).merge(tree.child_mut(&field), &field.message_type()?, None, depth - 1)?
            }
            None => tree.unknown.push((1, Unknown::Group(parts))),
        }
        Some(())
    }
}

fn number_of(kind: Kind, raw: &Unknown) -> i128 {
    let bits = match *raw {
        Unknown::Varint(bits) | Unknown::Fixed64(bits) => bits,
        Unknown::Fixed32(bits) => bits.into(),
        _ => panic!("not a number: {raw:?}"),
    };
    let unzigzag = |bits: i128| if bits % 2 == 0 { bits / 2 } else { -(bits + 1) / 2 };
    match kind {
        Kind::Int32 | Kind::Sfixed32 | Kind::Enum => (bits as i32).into(),
        Kind::Int64 | Kind::Sfixed64 => (bits as i64).into(),
        Kind::Uint32 => (bits as u32).into(),
        Kind::Sint32 => unzigzag((bits as u32).into()),
        Kind::Sint64 => unzigzag(bits.into()),
        Kind::Bool => (bits != 0).into(),
        _ => bits.into(),
    }
}
