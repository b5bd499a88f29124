//! What reading needs to know of a type, worked out once.

use crate::json::form::Form;
use crate::reflect::defs::Id;
use crate::reflect::{FieldRef, MessageRef};

pub(crate) struct NameTable {
    pub(super) form: Form,
    pub(super) required_fields: usize,
    /// Both names of every field, as a hash table with linear probing. It is never more than half full.
    names: Box<[Option<Name>]>,
}

#[derive(Clone, Copy)]
struct Name {
    sketch: Sketch,
    field: Id,
    is_schema_name: bool,
}

/// The length and the two ends of a name, which for all but long names is the whole of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sketch {
    length: usize,
    ends: [u64; 2],
}

impl NameTable {
    #[inline]
    pub(super) fn of(ty: MessageRef<'_>) -> &Self {
        ty.def().json.get_or_init(|| Self::new(ty))
    }

    fn new(ty: MessageRef<'_>) -> Self {
        let mut names = vec![None; (4 * ty.fields().len()).next_power_of_two()].into_boxed_slice();
        // JSON names go in first, so that they win over another field's schema name.
        for is_schema_name in [false, true] {
            for (field, id) in ty.fields().zip(ty.def().fields.clone()) {
                let sketch = Sketch::of(spelled(field, is_schema_name));
                let free = sketch.probes(names.len()).find(|&slot| names[slot].is_none()).expect("there is room");
                names[free] = Some(Name { sketch, field: id, is_schema_name });
            }
        }
        Self { form: Form::of(ty), required_fields: ty.fields().filter(|field| field.is_required()).count(), names }
    }

    /// The field that goes by `name`. `only_schema_names` may rule out one of the two spellings.
    #[inline(always)]
    pub(super) fn find<'a>(
        &self,
        ty: MessageRef<'a>,
        name: &str,
        only_schema_names: Option<bool>,
    ) -> Option<FieldRef<'a>> {
        let sketch = Sketch::of(name);
        for slot in sketch.probes(self.names.len()) {
            let candidate = self.names[slot].as_ref()?;
            if candidate.sketch == sketch && only_schema_names != Some(!candidate.is_schema_name) {
                let field = ty.pool().field_at(candidate.field);
                if name.len() <= size_of_val(&sketch.ends) || spelled(field, candidate.is_schema_name) == name {
                    return Some(field);
                }
            }
        }
        None
    }
}

fn spelled(field: FieldRef<'_>, as_in_schema: bool) -> &str {
    if as_in_schema { field.name() } else { &field.def().json_name }
}

impl Sketch {
    #[inline(always)]
    fn of(name: &str) -> Self {
        Self { length: name.len(), ends: ends(name.as_bytes()) }
    }

    #[inline(always)]
    fn probes(self, slots: usize) -> impl Iterator<Item = usize> {
        let product = u128::from(self.ends[0] ^ self.ends[1].rotate_left(29)) * 0x9e37_79b9_7f4a_7c15;
        let hash = (product as u64 ^ (product >> 64) as u64) >> 32;
        (hash as usize..).map(move |probe| probe & (slots - 1))
    }
}

/// Sixteen bytes from the two ends of `bytes`. If it has no more than that, each of its bytes is among them.
#[inline(always)]
fn ends(bytes: &[u8]) -> [u64; 2] {
    if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        return [u64::from_le_bytes(*first), u64::from_le_bytes(*last)];
    }
    let word = match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(first), Some(last)) => u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << 32,
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    [word; 2]
}
