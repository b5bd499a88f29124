//! Random encodings: regular ones, ones as no writer would make them, and damaged ones.

use fastrand::Rng;
use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};

use crate::{
    parser::{DELIMITED, END_GROUP, FIXED32, FIXED64, START_GROUP, VARINT, is_packable, wire_type},
    writer,
};

/// A message of the type. Most are well formed, and two in three are irregular in some way.
pub fn message(ty: &MessageDescriptor, rng: &mut Rng) -> Vec<u8> {
    let oddness = rng.choice([0, 3, 20]).unwrap();
    Generator { rng, oddness, budget: 60 }.message(ty)
}

/// `bytes` with a little damage.
pub fn mutation(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.u8(1..3) {
        let at = rng.usize(..=bytes.len());
        let end = rng.usize(at..=bytes.len().min(at + 12));
        match (rng.u8(..6), bytes.get_mut(at)) {
            (0, Some(byte)) => *byte ^= 1 << rng.u8(..8),
            (1, Some(byte)) => *byte = byte.wrapping_add_signed(rng.i8(-2..3)),
            (2, _) => bytes.truncate(at),
            (3, _) => _ = bytes.drain(at..end),
            (4, _) => _ = bytes.splice(at..at, bytes[at..end].to_vec()),
            _ => _ = bytes.splice(at..end, vec![rng.choice([0, 0x7f, 0x80, 0xff]).unwrap(); end - at]),
        }
    }
    bytes
}

struct Generator<'a> {
    rng: &'a mut Rng,
    /// The chance of each irregularity, in percent.
    oddness: u8,
    /// How many more values may be made, which ends the recursion.
    budget: usize,
}

impl Generator<'_> {
    fn is_odd(&mut self) -> bool {
        self.rng.u8(..100) < self.oddness
    }

    fn varint(&mut self, value: u64, max_len: usize) -> Vec<u8> {
        let mut bytes = writer::varint(value);
        while bytes.len() < max_len && self.is_odd() {
            *bytes.last_mut().unwrap() |= 0x80;
            bytes.push(0);
        }
        bytes
    }

    fn tag(&mut self, number: u32, wire_type: u8) -> Vec<u8> {
        self.varint(u64::from(number) << 3 | u64::from(wire_type), 5)
    }

    fn enclose(&mut self, number: u32, wire_type: u8, body: Vec<u8>) -> Vec<u8> {
        match wire_type {
            DELIMITED => [self.tag(number, DELIMITED), self.varint(body.len() as u64, 5), body].concat(),
            START_GROUP => [self.tag(number, START_GROUP), body, self.tag(number, END_GROUP)].concat(),
            _ => [self.tag(number, wire_type), body].concat(),
        }
    }

    fn message(&mut self, ty: &MessageDescriptor) -> Vec<u8> {
        let mut fields: Vec<_> = ty.fields().chain(ty.extensions()).collect();
        fields.sort_by_key(FieldDescriptor::number);
        let mut pieces = Vec::new();
        for field in &fields {
            let is_wanted = field.is_required() || ty.is_map_entry() || self.rng.usize(..fields.len() + 4) < 6;
            let mut count =
                usize::from(is_wanted && !self.is_odd()) * if field.is_repeated() { self.rng.usize(1..7) } else { 1 };
            count += 2 * usize::from(is_wanted && self.is_odd());
            for _ in 0..count.min(self.budget) {
                self.budget = self.budget.saturating_sub(1);
                pieces.push(self.field(field));
            }
        }
        while self.is_odd() {
            let known = self.rng.choice(&fields).map(FieldDescriptor::number).filter(|number| *number < 1 << 29);
            let number = known.filter(|_| self.rng.u8(..4) == 0).unwrap_or_else(|| self.rng.u32(1..5000));
            pieces.push(self.unknown(number));
        }
        if self.is_odd() || self.is_odd() {
            self.rng.shuffle(&mut pieces);
        }
        pieces.concat()
    }

    fn field(&mut self, field: &FieldDescriptor) -> Vec<u8> {
        if field.containing_type().is_message_set() {
            return self.set_item(field);
        }
        if is_packable(field) && field.is_packed() != self.is_odd() {
            let count = if self.rng.u8(..20) == 0 { 200 } else { self.rng.u8(..6) };
            let body = (0..count).flat_map(|_| self.value(field)).collect();
            return self.enclose(field.number(), DELIMITED, body);
        }
        let body = self.value(field);
        self.enclose(field.number(), wire_type(field), body)
    }

    fn set_item(&mut self, field: &FieldDescriptor) -> Vec<u8> {
        let number = u64::from(field.number()) + u64::from(self.is_odd());
        let (number, payload) = (self.varint(number, 10), self.value(field));
        let mut parts = vec![self.enclose(2, VARINT, number), self.enclose(3, DELIMITED, payload)];
        while self.is_odd() {
            let number = self.rng.u32(2..5);
            parts.push(self.unknown(number));
            self.rng.shuffle(&mut parts);
        }
        self.enclose(1, START_GROUP, parts.concat())
    }

    fn unknown(&mut self, number: u32) -> Vec<u8> {
        let wire_type = self.rng.choice([VARINT, FIXED64, DELIMITED, START_GROUP, FIXED32]).unwrap();
        let body = match wire_type {
            DELIMITED => self.text(),
            START_GROUP if self.rng.bool() => self.unknown(number),
            START_GROUP => Vec::new(),
            _ => self.number(wire_type),
        };
        self.enclose(number, wire_type, body)
    }

    fn value(&mut self, field: &FieldDescriptor) -> Vec<u8> {
        match field.kind() {
            Kind::Message => self.message(&field.message_type().unwrap()),
            Kind::String | Kind::Bytes => {
                let mut text = self.text();
                if self.is_odd() && (!field.verifies_utf8() || self.is_odd()) {
                    text.insert(self.rng.usize(..=text.len()), 0xff);
                }
                text
            }
            Kind::Enum | Kind::Bool if !self.is_odd() => {
                let number = self.rng.choice([0, 1, 1, 2, 3, 63, 64, 300, u64::MAX]).unwrap();
                self.varint(number, 10)
            }
            _ => self.number(wire_type(field)),
        }
    }

    fn number(&mut self, wire_type: u8) -> Vec<u8> {
        let bits = match self.rng.u8(..6) {
            0 => self.rng.u64(..3),
            1 => self.rng.choice([u64::MAX, 1 << 63, 1 << 31, 1 << 32]).unwrap(),
            _ => self.rng.u64(..) >> self.rng.u8(..64),
        };
        match wire_type {
            FIXED32 => (bits as u32).to_le_bytes().into(),
            FIXED64 => bits.to_le_bytes().into(),
            _ => self.varint(bits, 10),
        }
    }

    fn text(&mut self) -> Vec<u8> {
        let len = match self.rng.u8(..40) {
            0 => self.rng.usize(..1500),
            1..10 => self.rng.usize(..70),
            _ => self.rng.usize(..3),
        };
        let (prefix, is_ascii) = (if self.rng.u8(..4) == 0 { "one prefix" } else { "" }, self.rng.u8(..4) != 0);
        let letter = |_| {
            self.rng.choice(['a', 'b', '\0', 'é', '語', '🌲'].into_iter().take(if is_ascii { 3 } else { 6 })).unwrap()
        };
        prefix.chars().chain((0..len).map(letter)).collect::<String>().into()
    }
}
