//! Extensions, whose numbers and encodings are looked up at run time.

use super::{
    fields::{Fields, Framing, NO_MARK},
    scalar::Fixed,
};
use crate::{
    Element, IntoElement,
    engine::{Encoding, Label, TableField, View},
    wire::WireType,
};

impl Fields<'_> {
    /// The value of an extension, or an element of it.
    pub(super) fn extension<T: Element + ?Sized>(&mut self, field: &'static TableField, value: impl IntoElement<T>) {
        if let Some(view) = value.peek() {
            return self.extension_view(field, view);
        }
        self.extension_view(field, value.into_cell().view());
    }

    fn extension_view(&mut self, field: &'static TableField, view: View<'_>) {
        match view {
            View::Bits(bits) => self.number_extension(field, bits),
            View::Message(message) => self.message_extension(field, |mut fields| fields.merge_from(message, 0)),
            _ => self.scalar(field.number, view.bytes().expect("any other element is a string or bytes")),
        }
    }

    fn number_extension(&mut self, field: &TableField, bits: u64) {
        let (number, encoding) = (field.number, field.kind);
        match (encoding.wire_type(), field.label == Label::Packed) {
            (WireType::Fixed32, true) => self.pack(number, Fixed(bits as u32)),
            (WireType::Fixed32, false) => self.scalar(number, Fixed(bits as u32)),
            (WireType::Fixed64, true) => self.pack(number, Fixed(bits)),
            (WireType::Fixed64, false) => self.scalar(number, Fixed(bits)),
            (_, true) => self.pack(number, encoding.varint_of_bits(bits)),
            (_, false) => self.scalar(number, encoding.varint_of_bits(bits)),
        }
    }

    pub(super) fn message_extension(&mut self, field: &'static TableField, write: impl FnOnce(Fields<'_>)) {
        let framing = match field.kind {
            _ if field.is_set_item => Framing::SetItem,
            Encoding::Group => Framing::Group,
            _ => Framing::Delimited,
        };
        if field.label != Label::Repeated {
            self.replace(field.number, NO_MARK, framing);
        }
        self.child(field.number, framing, write);
        self.encoder.wrote_message_field(field);
    }
}
