//! Comparing lists and maps: which old element each new one is a version of, and where it goes.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::Comparison;
use crate::MapKey;
use crate::reflect::{FieldRef, Value, ValueList, ValueMap};
use crate::textual::edit::align::{Ancestor, align};
use crate::textual::edit::blocks::{elements, entry_value, is_collection, is_skipped_value};
use crate::textual::edit::changes::Occupant;
use crate::textual::edit::provenance::{Origin, Trace};
use crate::textual::edit::{Node, Printed, Syntax};
use crate::textual::{Fault, Outcome};

/// Occupants, each with the index of the element at or after whose place it goes.
type Arrangement<'a> = Vec<(usize, Occupant<'a>)>;

/// The key and the value of each entry.
type Entries<'m> = BTreeMap<MapKey, [Value<'m>; 2]>;

impl<'a, S: Syntax> Comparison<'a, S> {
    pub(super) fn repeated(
        &mut self,
        field: FieldRef<'_>,
        nodes: &[Node<'a>],
        values: [Value<'_>; 2],
        trace: Trace<'_>,
    ) -> Outcome {
        let mut elements = elements::<S>(nodes);
        let arrangement = match values {
            [Value::Map(old), Value::Map(new)] => self.map(field, &mut elements, [old, new], trace)?,
            _ => self.list(field, &mut elements, values.map(|value| value.as_list().unwrap_or_default()), trace)?,
        };

        let mut arrangement = arrangement.into_iter().peekable();
        for (index, &element) in elements.iter().enumerate() {
            let here = std::iter::from_fn(|| arrangement.next_if(|(place, _)| *place == index));
            let occupants: Vec<_> = here.map(|(_, occupant)| occupant).collect();
            if !matches!(occupants[..], [Occupant::Old(old)] if old == element) {
                self.changes.of(element).place = Some(occupants);
            }
        }
        // Anything is left only if there was no element to put it beside.
        let (rest, last) = (arrangement.map(|(_, occupant)| occupant).collect::<Vec<_>>(), nodes[nodes.len() - 1]);
        if is_collection::<S>(last) {
            self.changes.append(last, rest);
        } else if !rest.is_empty() {
            self.changes.place(last).extend(rest);
        }
        Ok(())
    }

    /// Elements that the parser ignores are taken out of `elements`. They stay where they are, unless the list is new.
    fn list(
        &mut self,
        field: FieldRef<'_>,
        elements: &mut Vec<Node<'a>>,
        lists: [ValueList<'_>; 2],
        trace: Trace<'_>,
    ) -> Outcome<Arrangement<'a>> {
        let [old, new] = lists.map(|list| list.iter().collect::<Vec<_>>());
        if elements.len() > old.len() {
            let ignored: Vec<_> = elements.extract_if(.., |element| self.syntax.is_ignored(field, *element)).collect();
            ignored.into_iter().filter(|_| trace.is_new()).for_each(|element| self.changes.remove(element));
        }
        let ancestors: Vec<_> = (0..new.len()).map(|index| self.ancestor(elements, index, trace)).collect();
        // Beside elements that are known to be kept, those that are not were deleted, unless they were taken apart.
        let keeps_any = ancestors.iter().any(|ancestor| matches!(ancestor, Ancestor::Known(_)));
        let is_deleted = |index| {
            keeps_any
                && elements.get(index).is_some_and(|node: &Node<'_>| !self.taken_apart.contains(&node.ids().start))
        };
        let placed = align(&old, &new, &ancestors, is_deleted);

        let arranged = placed.into_iter().zip(&new).enumerate().map(|(index, (placed, &value))| {
            let trace = trace.element(index);
            let occupant = match placed.origin.and_then(|origin| Some((*elements.get(origin)?, old[origin]))) {
                Some((node, old)) => self.value(node, field, [old, value], trace).map(|()| Occupant::Old(node)),
                None => {
                    let like = elements.get(placed.place).copied();
                    self.syntax.print_element(field, value, like).and_then(|text| {
                        self.new_occupant(Printed { name: None, value: text }, like, (field, value), trace)
                    })
                }
            };
            Ok((placed.place, occupant.map_err(|fault| fault.in_element(index))?))
        });
        arranged.collect()
    }

    /// What the trace of a list says of the new element at `index`.
    fn ancestor(&mut self, old: &[Node<'a>], index: usize, list: Trace<'_>) -> Ancestor {
        let origin = list.element(index).origin;
        let named = match origin {
            Origin::Moved(path) | Origin::Rebuilt(path) => self.directory.find(self.syntax, path),
            _ => None,
        };
        let named =
            named.and_then(|block| old.binary_search_by_key(&block.node.ids().start, |node| node.ids().start).ok());
        match (named, origin, list.origin) {
            (Some(named), ..) => Ancestor::Known(named),
            (_, Origin::Shifted(old), _) => Ancestor::Known(*old),
            (_, Origin::Moved(_) | Origin::Added, _) => Ancestor::None,
            (_, Origin::Kept, _) | (.., Origin::Kept) => Ancestor::Known(index),
            _ => Ancestor::Unknown,
        }
    }

    /// Entries stay in the text's order. New ones go last, unless the text has its keys sorted.
    fn map(
        &mut self,
        field: FieldRef<'_>,
        elements: &mut Vec<Node<'a>>,
        maps: [ValueMap<'_>; 2],
        trace: Trace<'_>,
    ) -> Outcome<Arrangement<'a>> {
        let [old, new] = maps.map(by_key);
        let mut keys = Vec::new();
        elements.retain(|&entry| {
            let Some(key) = self.syntax.key(field, entry) else { return false };
            let is_read = !is_skipped_value(self.syntax, field, entry);
            if is_read {
                keys.push(key);
            } else if trace.entry(&key).is_new() || new.get(&key) != old.get(&key) {
                self.changes.remove(entry);
            }
            is_read
        });
        // Of several entries for one key, the last counts.
        let counting: HashMap<&MapKey, usize> = keys.iter().zip(0..).collect();
        let mut added: BTreeMap<_, _> = new.iter().map(|(key, &entry)| (key, entry)).collect();
        let mut heirs = self.heirs(elements, &counting, &mut added, trace);

        // An entry that has gone, and whose value has turned up under a new key, was renamed.
        let mut by_value: HashMap<Value<'_>, VecDeque<&MapKey>> = HashMap::new();
        for (key, [_, value]) in added.iter().filter(|(key, _)| !matches!(trace.entry(key).origin, Origin::Moved(_))) {
            by_value.entry(*value).or_default().push_back(key);
        }
        for (index, key) in keys.iter().enumerate().filter(|&(index, key)| counting[key] == index) {
            let renamed = || by_value.get_mut(&old.get(key)?[1])?.pop_front().inspect(|key| _ = added.remove(key));
            heirs[index] = heirs[index].or_else(renamed);
        }

        let mut arrangement = Vec::new();
        for (index, (key, &node)) in keys.iter().zip(&*elements).enumerate() {
            if let (Some(&old), Some(heir)) = (old.get(key), heirs[index]) {
                let compared = self.entry(node, field, [old, new[heir]], trace.entry(heir));
                compared.map_err(|fault| fault.in_entry(Some(heir.clone())))?;
            }
            if heirs[index].is_some() || heirs[counting[key]] == Some(key) {
                arrangement.push((index, Occupant::Old(node)));
            }
        }

        let is_sorted = keys.len() > 1 && keys.is_sorted();
        let mut first = Vec::new();
        for (key, entry) in added {
            let before = if is_sorted { keys.partition_point(|other| other < key) } else { keys.len() };
            let place = before.saturating_sub(1);
            let like = elements.get(place).copied();
            let printed =
                self.syntax.print_entry(field, entry, like).map_err(|fault| fault.in_entry(Some(key.clone())))?;
            let list = if before == 0 { &mut first } else { &mut arrangement };
            list.push((place, self.new_occupant(printed, like, (field, entry[1]), trace.entry(key))?));
        }
        first.append(&mut arrangement);
        first.sort_by_key(|(place, _)| *place);
        Ok(first)
    }

    /// For each old entry, the key of the new one that it has become, which is taken out of `new`.
    fn heirs<'k>(
        &mut self,
        old: &[Node<'a>],
        indexes: &HashMap<&MapKey, usize>,
        new: &mut BTreeMap<&'k MapKey, [Value<'_>; 2]>,
        map: Trace<'_>,
    ) -> Vec<Option<&'k MapKey>> {
        let mut moved_from = HashMap::new();
        for (&key, [_, value]) in &*new {
            let Some(source) = value.as_message().and_then(|value| self.source(map.entry(key), value)) else {
                continue;
            };
            let index = old.partition_point(|entry| entry.ids().start <= source.node.ids().start).checked_sub(1);
            moved_from.extend(
                index.filter(|&index| entry_value::<S>(old[index]) == Some(source.node)).map(|index| (key, index)),
            );
        }
        let mut heirs = vec![None; old.len()];
        let mut claim = |index_of: &dyn Fn(&MapKey) -> Option<usize>| {
            new.retain(|&key, _| index_of(key).is_none_or(|index| *heirs[index].get_or_insert(key) != key));
        };
        // Entries that have stayed have the first claim, then those that have moved, and then whatever has the same key.
        claim(&|key| indexes.get(key).copied().filter(|own| moved_from.get(key).is_none_or(|from| from == own)));
        claim(&|key| moved_from.get(key).copied());
        claim(&|key| indexes.get(key).copied());
        heirs
    }

    fn entry(
        &mut self,
        node: Node<'a>,
        map: FieldRef<'_>,
        [old, new]: [[Value<'_>; 2]; 2],
        trace: Trace<'_>,
    ) -> Outcome {
        let (key, value) = map.map_entry().expect("the field is a map");
        if !S::HAS_LOOSE_FIELDS {
            if old[0] != new[0] {
                self.changes.of(node).name = self.syntax.print_entry(map, new, None)?.name;
            }
            return self.value(node, value, [old[1], new[1]], trace);
        } else if old == new && trace.is_untouched() {
            return Ok(());
        }
        let values = [old, new].map(|entry| [(key, entry[0]), (value, entry[1])]);
        let trace_of = |field: FieldRef<'_>| if field.number == value.number { trace } else { Trace::UNKNOWN };
        self.fields(node, key.containing_type(), values, trace_of).map_err(Fault::without_entry_field)
    }
}

pub(super) fn by_key(map: ValueMap<'_>) -> Entries<'_> {
    map.iter().filter_map(|(key, value)| Some((MapKey::of(key)?, [key, value]))).collect()
}
