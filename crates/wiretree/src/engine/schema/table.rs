//! One message type.

use std::ptr;

use super::{
    Attachment, Encoding, FieldKey, Home, Label, Link, MessageSpec, Shape, Steps, Style, TableField, TableRef,
};
use crate::{
    engine::{Handle, SLOTS, present},
    wire::MAX_FIELD_NUMBER,
};

/// One message type. Two messages are of one type if they have the same table.
#[repr(C)]
pub struct Table {
    /// First, so that the parser needs no pointer to them beside the one to the table.
    steps: Steps,
    /// The presence bits of a record that certainly has its own required fields. If one of those has no slot, this has
    /// [`present::DRAFT`] for it, which no parsed record can meet.
    required_bits: u64,
    bits: FieldBits,
    slot_count: u8,
    /// The shapes of the fields that have slots, side by side for the accessors.
    slot_shapes: [Option<Shape>; SLOTS],
    fields: Box<[TableField]>,
    oneofs: Box<[Oneof]>,
    required_count: usize,
    reaches_required: bool,
    is_flat: bool,
    style: Style,
    name: Box<str>,
    home: Home,
    attachment: Attachment,
    #[cfg(feature = "reflect")]
    descriptors: Attachment,
}

/// Presence bits by what their fields hold.
#[derive(Clone, Copy)]
pub(crate) struct FieldBits {
    /// All but single numbers.
    pub(crate) pointers: u64,
    /// Single strings and bytes.
    pub(crate) blobs: u64,
    /// Single messages.
    pub(crate) messages: u64,
    pub(crate) maps: u64,
    /// Messages, alone or in a list or map, that may lack a required field.
    pub(crate) checked: u64,
}

/// The members of a oneof.
#[derive(Clone, Default)]
pub(crate) struct Oneof {
    /// The presence bits that may mean that a member is set.
    pub(crate) bits: u64,
    pub(crate) members: Vec<usize>,
}

impl Table {
    /// Follows no link, since the tables may not exist yet.
    pub(super) fn new(
        spec: &MessageSpec<'_>,
        reaches_required: &dyn Fn(Link) -> bool,
        home: Home,
        resolve: &dyn Fn(Link) -> TableRef,
    ) -> Self {
        let max_number = if spec.style == Style::MessageSet { i32::MAX as u32 } else { MAX_FIELD_NUMBER };
        assert!(
            spec.fields.is_sorted_by(|a, b| a.0 < b.0) && spec.fields.iter().all(|f| (1..=max_number).contains(&f.0)),
            "the field numbers of {} are not valid and ascending",
            spec.name
        );
        let container = (home.table(), spec.style);
        let mut fields: Box<[TableField]> = spec
            .fields
            .iter()
            .zip(0..)
            .map(|(field, index)| TableField::new(*field, index, container, resolve))
            .collect();

        let mut oneofs = Vec::<Oneof>::new();
        let mut required_bits = 0;
        for (index, field) in fields.iter().enumerate() {
            match field.label {
                Label::Required => required_bits |= if field.bit == 0 { present::DRAFT } else { field.bit },
                Label::Oneof(oneof) => {
                    oneofs.resize(oneofs.len().max(oneof as usize + 1), Oneof::default());
                    let oneof = &mut oneofs[oneof as usize];
                    oneof.bits |= field.bit | present::ELSEWHERE;
                    oneof.members.push(index);
                }
                _ => {}
            }
        }
        for oneof in &oneofs {
            oneof.members.iter().for_each(|index| fields[*index].rivals |= oneof.bits);
        }
        let bits_of = |is_one: &dyn Fn(&TableField) -> bool| fields.iter().filter(|f| is_one(f)).map(|f| f.bit).sum();
        Self {
            bits: FieldBits {
                pointers: bits_of(&|field| field.shape != Shape::Bits),
                blobs: bits_of(&|field| matches!(field.shape, Shape::Text | Shape::Bytes)),
                messages: bits_of(&|field| field.shape == Shape::Message),
                maps: bits_of(&|field| field.shape == Shape::Map),
                checked: bits_of(&|field| spec.fields[field.index as usize].3.link().is_some_and(reaches_required)),
            },
            slot_count: fields.len().min(SLOTS) as u8,
            steps: Steps::plan(&fields, &oneofs, spec.style),
            required_bits,
            slot_shapes: std::array::from_fn(|index| fields.get(index).map(|field| field.shape)),
            required_count: fields.iter().filter(|field| field.label == Label::Required).count(),
            is_flat: fields
                .iter()
                .all(|field| field.bit != 0 && matches!(field.shape, Shape::Bits | Shape::Text | Shape::Bytes)),
            fields,
            oneofs: oneofs.into(),
            reaches_required: reaches_required(Link::Local(home.index() as u32)),
            style: spec.style,
            name: spec.name.into(),
            home,
            attachment: Attachment::default(),
            #[cfg(feature = "reflect")]
            descriptors: Attachment::default(),
        }
    }

    /// Checks what needs the links: that each map's entry has a plain key and value.
    pub(crate) fn assert_linked(&self) {
        for field in self.fields.iter().filter(|field| field.shape == Shape::Map) {
            let is_entry = field.kind == Encoding::Message
                && field.map_fields().is_some_and(|[key, value]| {
                    (key.number, value.number) == (1, 2)
                        && matches!(key.shape, Shape::Bits | Shape::Text)
                        && matches!(value.shape, Shape::Bits | Shape::Text | Shape::Bytes | Shape::Message)
                });
            assert!(is_entry, "{}.{} is not a map", self.name, field.name);
        }
    }

    /// The full name.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    #[inline]
    pub(crate) fn style(&self) -> Style {
        self.style
    }

    /// The fields and the extensions of the same schema, by ascending number.
    #[inline]
    pub(crate) fn fields(&self) -> &[TableField] {
        &self.fields
    }

    /// # Panics
    ///
    /// If the key is not one of this table's.
    #[inline]
    pub(crate) fn field(&self, key: FieldKey) -> &TableField {
        match key {
            FieldKey::Own(index) => &self.fields[index],
            FieldKey::Foreign(field) => {
                assert!(field.container() == self, "{} does not extend {}", field.name, self.name);
                field
            }
        }
    }

    pub(crate) fn field_by_number(&self, number: u32) -> Option<&TableField> {
        self.fields.binary_search_by_key(&number, |field| field.number).ok().map(|index| &self.fields[index])
    }

    #[inline]
    pub(crate) fn oneof(&self, index: usize) -> &Oneof {
        &self.oneofs[index]
    }

    #[inline]
    pub(in crate::engine) fn steps(&self) -> &Steps {
        &self.steps
    }

    /// How many of the fields have a slot in a record.
    #[inline]
    pub(crate) fn slot_count(&self) -> usize {
        self.slot_count.into()
    }

    #[inline]
    pub(crate) fn slot_shape(&self, index: usize) -> Option<Shape> {
        self.slot_shapes.get(index).copied().flatten()
    }

    #[inline]
    pub(crate) fn required_bits(&self) -> u64 {
        self.required_bits
    }

    #[inline]
    pub(crate) fn bits(&self) -> &FieldBits {
        &self.bits
    }

    /// Whether every field is a single number, string or bytes, so that a parsed message is just one record.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.is_flat
    }

    #[inline]
    pub(crate) fn required_count(&self) -> usize {
        self.required_count
    }

    /// Whether a required field or an extension range can be reached from this type.
    #[inline]
    pub(crate) fn reaches_required(&self) -> bool {
        self.reaches_required
    }

    #[inline]
    pub(crate) fn home(&self) -> &Home {
        &self.home
    }

    #[cfg(feature = "reflect")]
    pub(crate) fn schema(&self) -> &super::Schema {
        self.home.schema()
    }

    /// Where JSON keeps what it has worked out about the type.
    #[cfg(feature = "json")]
    #[inline]
    pub(crate) fn attachment(&self) -> &Attachment {
        &self.attachment
    }

    /// Where reflection keeps the descriptors that it lends.
    #[cfg(feature = "reflect")]
    #[inline]
    pub(crate) fn descriptors(&self) -> &Attachment {
        &self.descriptors
    }

    /// The position among the tables of its schema.
    #[cfg(feature = "reflect")]
    pub(crate) fn index(&self) -> usize {
        self.home.index()
    }

    #[inline]
    pub(crate) fn default_instance(&self) -> &Handle {
        self.home.default_instance()
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}
