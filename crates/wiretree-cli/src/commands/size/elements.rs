//! The largest elements of repeated fields.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;
use wiretree::reflect::{FieldDescriptor, Kind, MessageDescriptor};
use wiretree::{FieldPath, PathStep};

use super::fields::{body, fields, find_field};

/// Each path repeats those above it, so where `--max-depth` is raised their text would grow with the square of the depth.
const MOST_STEPS: usize = 100;

/// One element of a repeated message field.
pub struct Element {
    pub path: FieldPath,
    /// Its field `name`, if it has one.
    pub name: Option<String>,
    pub bytes: u64,
}

/// The elements of at least `least` bytes in `message`, largest first. `external` has the bytes in other files
/// that belong to the messages at some paths.
pub fn largest(
    message: &[u8],
    ty: &MessageDescriptor,
    external: &[(String, u64)],
    least: u64,
    redacts: bool,
) -> Vec<Element> {
    let external = by_ancestor(external);
    let is_shown = |field: &FieldDescriptor| !(redacts && field.is_redacted());
    let mut found = Vec::new();
    let mut pending = vec![(FieldPath::ROOT, 1, ty.clone(), message)];
    while let Some((path, steps, ty, message)) = pending.pop() {
        let mut seen = BTreeMap::<u32, usize>::new();
        for (number, value, bytes) in fields(message) {
            let Some(message) = body(value) else { continue };
            let index = *seen.entry(number).and_modify(|index| *index += 1).or_default();
            let may_be_large = bytes >= least || !external.is_empty();
            let field = may_be_large.then(|| find_field(&ty, number)).flatten();
            let Some(field) = field.filter(|field| !field.is_map() && is_shown(field)) else { continue };
            let Some(ty) = field.message_type() else { continue };
            let mut path = path.join(PathStep::from(&field));
            if field.is_list() {
                path = path.join(PathStep::Index(index));
            }
            let bytes = bytes.saturating_add(external.get(path.as_str()).copied().unwrap_or(0));
            if bytes < least {
                continue;
            }
            if field.is_list() {
                let name = ty.field_by_name("name").filter(is_shown).and_then(|name| text_of(&name, message));
                found.push(Element { path: path.clone(), name, bytes });
            }
            if steps < MOST_STEPS {
                pending.push((path, steps + 1, ty, message));
            }
        }
    }
    found.sort_by_key(|element| std::cmp::Reverse(element.bytes));
    found
}

/// The bytes at each path or below it.
fn by_ancestor(sizes: &[(String, u64)]) -> HashMap<&str, u64> {
    let mut sums = HashMap::<_, u64>::new();
    for (path, bytes) in sizes {
        for ancestor in path.match_indices('.').map(|(end, _)| &path[..end]).chain([&**path]) {
            let sum = sums.entry(ancestor).or_default();
            *sum = sum.saturating_add(*bytes);
        }
    }
    sums
}

fn text_of(field: &FieldDescriptor, message: &[u8]) -> Option<String> {
    let (_, value, _) = fields(message).filter(|(number, ..)| *number == field.number()).last()?;
    Some(body(value).filter(|_| field.kind() == Kind::String)?.to_str_lossy().into_owned())
}
