//! Random schemas, in every syntax and with every kind of field.

use std::collections::BTreeSet;

use fastrand::Rng;
use wiretree::{
    descriptor::{
        DescriptorProtoBuilder, Edition, FieldDescriptorProto, FieldDescriptorProtoBuilder, FileDescriptorProto,
        feature_set::{EnumType, FieldPresence, MessageEncoding, RepeatedFieldEncoding, Utf8Validation},
        field_descriptor_proto::{Label, Type},
    },
    prelude::*,
    reflect::{DescriptorPool, MessageDescriptor},
};

const MESSAGES: usize = 4;
const MAX_NUMBER: i32 = wiretree::wire::MAX_FIELD_NUMBER as i32;

const KEY_TYPES: [Type; 12] = {
    use Type::*;
    [Int32, Int64, Uint32, Uint64, Sint32, Sint64, Fixed32, Fixed64, Sfixed32, Sfixed64, Bool, String]
};

/// The first message of a random schema of four, which refer to one another.
pub fn message(rng: &mut Rng) -> MessageDescriptor {
    let edition = rng.choice([Edition::Proto2, Edition::Proto3, Edition::Edition2023, Edition::Edition2024]).unwrap();
    let mut schema =
        Schema { is_closed: edition == Edition::Proto2 || edition != Edition::Proto3 && rng.bool(), edition, rng };
    let pool = DescriptorPool::from_files([schema.file()]).expect("random schemas are valid");
    pool.message("M0").unwrap()
}

struct Schema<'a> {
    rng: &'a mut Rng,
    edition: Edition,
    is_closed: bool,
}

impl Schema<'_> {
    fn has_features(&self) -> bool {
        !matches!(self.edition, Edition::Proto2 | Edition::Proto3)
    }

    fn file(&mut self) -> FileDescriptorProto {
        let mut file = FileDescriptorProto::builder();
        match self.edition {
            Edition::Proto2 => file.set_syntax("proto2"),
            Edition::Proto3 => file.set_syntax("proto3"),
            edition => file.set_syntax("editions").set_edition(edition),
        };
        let enumeration = file.set_name("random.proto").enum_type_mut().push_default().set_name("E");
        for (index, number) in [0, 1, 2, 63, 64, 300, -1].into_iter().enumerate() {
            enumeration.value_mut().push_default().set_name(format!("E_{index}")).set_number(number);
        }
        if self.has_features() && self.is_closed {
            enumeration.options_mut().features_mut().set_enum_type(EnumType::Closed);
        }
        for index in 0..MESSAGES {
            let (name, mut extensions) = (format!("M{index}"), Vec::new());
            let message = file.message_type_mut().push_default().set_name(&name);
            if self.edition != Edition::Proto3 && self.rng.u8(..8) == 0 {
                self.message_set(message, &mut extensions);
            } else {
                self.fields(message, &mut extensions);
            }
            for mut extension in extensions {
                let extension_name = format!("m{index}_{}", extension.name());
                file.add_extension(extension.set_name(extension_name).set_extendee(format!(".{name}")));
            }
        }
        file.build_partial()
    }

    fn message_set(&mut self, message: &mut DescriptorProtoBuilder, extensions: &mut Vec<FieldDescriptorProtoBuilder>) {
        message.options_mut().set_message_set_wire_format(true);
        message.extension_range_mut().push_default().set_start(4).set_end(i32::MAX);
        extensions.extend([4, 1000, MAX_NUMBER + 5].map(|number| self.field(number, Type::Message)));
    }

    fn fields(&mut self, message: &mut DescriptorProtoBuilder, extensions: &mut Vec<FieldDescriptorProtoBuilder>) {
        let count = if self.rng.u8(..6) == 0 { self.rng.i32(55..200) } else { self.rng.i32(1..12) };
        let mut number = || match self.rng.u8(..20) {
            0 => self.rng.i32(1..3000),
            1 => MAX_NUMBER - self.rng.i32(0..3),
            _ => self.rng.i32(1..count * 2 + 1),
        };
        let numbers: BTreeSet<i32> = (0..count).map(|_| number()).collect();
        let (mut plain, mut oneofs) = (Vec::new(), [Vec::new(), Vec::new()]);
        for number in numbers {
            let ty = self.any_type();
            let mut field = self.field(number, ty);
            match self.rng.u8(..12) {
                0 | 1 => oneofs[self.rng.usize(..2)].push(self.with_encoding(field)),
                2 => plain.push(self.map(message, field)),
                3 if self.edition != Edition::Proto3 => {
                    message.extension_range_mut().push_default().set_start(number).set_end(number + 1);
                    field = if self.rng.bool() { self.repeated(field) } else { field };
                    extensions.push(self.with_encoding(field));
                }
                4..8 => {
                    field = self.repeated(field);
                    plain.push(self.with_encoding(field));
                }
                _ => {
                    field = self.singular(field);
                    plain.push(self.with_encoding(field));
                }
            }
        }
        message.add_all_field(plain);
        for (index, members) in oneofs.iter_mut().filter(|members| !members.is_empty()).enumerate() {
            message.oneof_decl_mut().push_default().set_name(format!("o{index}"));
            message.add_all_field(members.iter_mut().map(|member| member.set_oneof_index(index as i32)));
        }
    }

    fn any_type(&mut self) -> Type {
        let others = [Type::Double, Type::Float, Type::Bytes, Type::String, Type::Enum, Type::Enum];
        self.rng.choice([&KEY_TYPES[..], &others, &[Type::Message; 7]].concat()).unwrap()
    }

    fn field(&mut self, number: i32, ty: Type) -> FieldDescriptorProtoBuilder {
        let mut field = FieldDescriptorProto::builder();
        field.set_name(format!("f{number}")).set_number(number).set_label(Label::Optional).set_type(ty);
        match ty {
            Type::Message => field.set_type_name(format!(".M{}", self.rng.usize(..MESSAGES))),
            Type::Enum => field.set_type_name(".E"),
            _ => &mut field,
        };
        field
    }

    fn singular(&mut self, mut field: FieldDescriptorProtoBuilder) -> FieldDescriptorProtoBuilder {
        let may_be_implicit = field.r#type() != Type::Message && !(field.r#type() == Type::Enum && self.is_closed);
        match (self.rng.u8(..8), self.has_features()) {
            (0, false) if self.edition == Edition::Proto2 => _ = field.set_label(Label::Required),
            (0, true) => _ = field.options_mut().features_mut().set_field_presence(FieldPresence::LegacyRequired),
            (1..4, true) if may_be_implicit => {
                _ = field.options_mut().features_mut().set_field_presence(FieldPresence::Implicit)
            }
            _ => {}
        }
        field
    }

    fn repeated(&mut self, mut field: FieldDescriptorProtoBuilder) -> FieldDescriptorProtoBuilder {
        field.set_label(Label::Repeated);
        match (
            matches!(field.r#type(), Type::String | Type::Bytes | Type::Message) || self.rng.bool(),
            self.has_features(),
        ) {
            (true, _) => {}
            (false, true) => {
                _ = field.options_mut().features_mut().set_repeated_field_encoding(RepeatedFieldEncoding::Expanded)
            }
            (false, false) => _ = field.options_mut().set_packed(self.edition == Edition::Proto2),
        }
        field
    }

    /// Now and then, a string that is not verified or a message that is a group.
    fn with_encoding(&mut self, mut field: FieldDescriptorProtoBuilder) -> FieldDescriptorProtoBuilder {
        match (field.r#type(), self.rng.u8(..4) == 0, self.has_features()) {
            (Type::String, true, true) => {
                _ = field.options_mut().features_mut().set_utf8_validation(Utf8Validation::None)
            }
            (Type::Message, true, true) => {
                _ = field.options_mut().features_mut().set_message_encoding(MessageEncoding::Delimited)
            }
            (Type::Message, true, false) if self.edition == Edition::Proto2 => _ = field.set_type(Type::Group),
            _ => {}
        }
        field
    }

    /// A map in the place of `value`, whose values are of its type.
    fn map(
        &mut self,
        message: &mut DescriptorProtoBuilder,
        mut value: FieldDescriptorProtoBuilder,
    ) -> FieldDescriptorProtoBuilder {
        let (number, key_type) =
            (value.number(), if self.rng.bool() { Type::String } else { self.rng.choice(KEY_TYPES).unwrap() });
        let mut map = self.field(number, Type::Message);
        map.set_label(Label::Repeated).set_type_name(format!(".{}.F{number}Entry", message.name()));
        let entry = message.nested_type_mut().push_default().set_name(format!("F{number}Entry"));
        entry.add_field(self.field(1, key_type).set_name("key")).add_field(value.set_number(2).set_name("value"));
        entry.options_mut().set_map_entry(true);
        map
    }
}
