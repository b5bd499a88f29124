//! Random steps and their operands. Values come from small pools, so that they often collide.

use wiretree::{
    UnknownFields,
    prelude::*,
    reflect::{DynamicBuilder, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value},
};

use super::{Operation, Step, reparse};

const FITS: &str = "the value was made for the field";

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn start(&mut self, ty: &MessageDescriptor) -> Step {
        let (field, operand) = (self.field(ty), DynamicMessage::new(ty));
        Step { path: Vec::new(), operation: Operation::Start, field, index: 0, operand }
    }

    pub fn step(&mut self, root: &DynamicMessage) -> Step {
        let (path, target) = self.path(root);
        let field = self.field(&target.descriptor());
        let operation = self.operation(&field);
        let mut operand = self.message(&target.descriptor(), 2);
        self.fill(&mut operand, &field, 2);
        if operation == Operation::SetUnknown && field.enum_type().is_some_and(|ty| ty.is_closed()) {
            let mut newer = UnknownFields::new();
            newer.add_varint(field.number(), 9);
            operand.set_unknown_fields(newer);
        }
        // Now and then one too far.
        let index = self.0.usize(..=target.field(&field).as_list().map_or(0, |list| list.len()) + 1).saturating_sub(1);
        let index = index + usize::from(self.0.u8(..8) == 0);
        // Parsed and drafted operands take different ways through the engine.
        let operand =
            if self.0.bool() { operand.build_partial() } else { reparse(&operand).expect("it was just written") };
        Step { path, operation, field, index, operand }
    }

    fn path<'a>(&mut self, mut message: &'a DynamicMessage) -> (Vec<(FieldDescriptor, usize)>, &'a DynamicMessage) {
        let mut path = Vec::new();
        while self.0.u8(..5) < 2 {
            let children =
                message.descriptor().fields().filter(|field| field.kind() == Kind::Message && !field.is_map());
            let Some(field) = self.0.choice(children.collect::<Vec<_>>()) else { break };
            let (index, child) = match message.field(&field) {
                Value::List(list) => self.0.choice(list.iter().enumerate()).unwrap_or((0, Value::List(list))),
                child => (0, child),
            };
            let Value::Message(child) = child else { break };
            path.push((field, index));
            message = child;
        }
        (path, message)
    }

    fn operation(&mut self, field: &FieldDescriptor) -> Operation {
        use Operation::*;
        let choices: &[Operation] = match self.0.u8(..20) {
            0 => &[Clear, Restore, SetUnknown, MergeUnknown],
            1..4 => &[Reparse, Save],
            4..8 => &[MergeMessage, MergeBytes],
            8..14 if field.enum_type().is_some_and(|ty| ty.is_closed()) => &[SetUnknown],
            _ if field.is_list() => &[Set, ClearField, Add, Add, SetAt, InsertAt, RemoveAt],
            _ if field.is_map() => &[Set, ClearField, Put, Put, RemoveKey],
            _ if field.containing_oneof().is_some() => &[Set, Set, ClearField, ClearOneof],
            _ => &[Set, Set, ClearField],
        };
        self.pick(choices)
    }

    fn field(&mut self, ty: &MessageDescriptor) -> FieldDescriptor {
        self.pick(&ty.fields().chain(ty.extensions()).collect::<Vec<_>>())
    }

    fn message(&mut self, ty: &MessageDescriptor, depth: u8) -> DynamicBuilder {
        let mut builder = DynamicBuilder::new(ty);
        for _ in 0..self.0.u8(..=depth * 3) {
            let field = self.field(ty);
            self.fill(&mut builder, &field, depth);
        }
        if self.0.u8(..5) == 0 {
            // Java writes unknown fields by number and wiretree as they came, so these all have the highest number.
            let mut unknown = UnknownFields::new();
            unknown.add_varint(900, self.0.u64(..3));
            builder.merge_unknown_fields(unknown);
        }
        builder
    }

    /// Sets a field, or adds at least one element to it.
    fn fill(&mut self, builder: &mut DynamicBuilder, field: &FieldDescriptor, depth: u8) {
        let holder = field.map_value().unwrap_or_else(|| field.clone());
        for _ in 0..if field.is_repeated() { self.0.u8(1..4) } else { 1 } {
            let child = holder.message_type().map(|ty| self.message(&ty, depth - 1));
            let value = child.as_ref().map_or_else(|| self.scalar(&holder), |child| Value::Message(child));
            match field.map_key() {
                Some(key) => builder.put_map_entry(field, self.scalar(&key), value),
                None if field.is_list() => builder.add_repeated_field(field, value),
                None => builder.set_field(field, value),
            }
            .expect(FITS);
        }
    }

    fn scalar(&mut self, field: &FieldDescriptor) -> Value<'static> {
        // Merging takes over a -0.0 without presence here, as upb and later Java do. Java 3.21 drops it.
        let zero = if field.has_presence() || field.is_list() { -0.0 } else { 0.0 };
        match field.kind() {
            Kind::Bool => Value::Bool(self.0.bool()),
            Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => Value::I32(self.pick(&[0, 1, 7, -1, i32::MIN])),
            Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => Value::I64(self.pick(&[0, 300, -1, i64::MAX])),
            Kind::Uint32 | Kind::Fixed32 => Value::U32(self.pick(&[0, 1, u32::MAX])),
            Kind::Uint64 | Kind::Fixed64 => Value::U64(self.pick(&[0, 1, u64::MAX])),
            Kind::Float => Value::F32(self.pick(&[0.0, zero as f32, 1.5, f32::NAN])),
            Kind::Double => Value::F64(self.pick(&[0.0, zero, f64::INFINITY, f64::NAN])),
            Kind::String => {
                Value::String(self.pick(&["", "a", "none", "é", "too long a string to be held inline in a draft"]))
            }
            Kind::Bytes => Value::Bytes(self.pick(&[&b""[..], b"\0\xff", &[7; 200]])),
            _ => {
                let ty = field.enum_type().expect("messages are not made here");
                let undeclared = (!ty.is_closed()).then_some(9);
                Value::Enum(self.pick(&ty.values().map(|value| value.number()).chain(undeclared).collect::<Vec<_>>()))
            }
        }
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }
}
