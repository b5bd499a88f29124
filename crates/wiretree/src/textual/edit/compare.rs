//! Walks an outline beside its message and the edited one, and notes what has to change in the text.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::align::align;
use super::changes::{Changes, Occupant};
use super::{Appearance, Node, Printed, Syntax};
use crate::MapKey;
use crate::reflect::{DynamicMessage, FieldRef, MessageRef, Value, ValueList, ValueMap};
use crate::stack::Depth;
use crate::textual::{Fault, Outcome};

/// Every pair in this file is the old one and then the new.
pub(super) struct Comparison<'a, S> {
    syntax: &'a S,
    keeps_zeros: bool,
    changes: Changes<'a>,
    depth: Depth,
}

/// A field that the text names or that either message has.
struct ComparedField<'a, 'm> {
    field: FieldRef<'m>,
    nodes: Vec<Node<'a>>,
    values: [Option<Value<'m>>; 2],
}

/// Occupants, each with the index of the element at or after whose place it goes.
type Arrangement<'a> = Vec<(usize, Occupant<'a>)>;

impl<'a, S: Syntax> Comparison<'a, S> {
    pub fn run(
        syntax: &'a S,
        keeps_zeros: bool,
        node: Node<'a>,
        messages: [&DynamicMessage; 2],
    ) -> Outcome<Changes<'a>> {
        let keeps_zeros = keeps_zeros || syntax.prints_zeros();
        let mut comparison = Self { syntax, keeps_zeros, changes: Changes::default(), depth: Depth::ROOT };
        comparison.message(node, messages).map(|()| comparison.changes)
    }

    /// This follows the text down, so the parser has limited the depth.
    fn message(&mut self, node: Node<'a>, messages: [&DynamicMessage; 2]) -> Outcome {
        let outer = self.depth;
        outer.descend(|inner| {
            self.depth = inner;
            self.message_as_it_appears(node, messages)
        })?;
        self.depth = outer;
        Ok(())
    }

    fn message_as_it_appears(&mut self, node: Node<'a>, messages: [&DynamicMessage; 2]) -> Outcome {
        match self.syntax.appearance(node, messages) {
            Appearance::Fields => self.fields(node, messages[0].message_ref(), messages.map(DynamicMessage::present)),
            Appearance::Field(field) => {
                let values = messages.map(|message| message.read(field).unwrap_or_else(|| field.default_value()));
                if field.is_repeated() {
                    self.repeated(field, &[node], values)
                } else {
                    self.value(node, field, values)
                }
            }
            Appearance::Unpacked { messages: [old, new], node: inner, url } => {
                match url {
                    Some((member, url)) if S::HAS_LOOSE_FIELDS => self.changes.of(member).name = Some(url),
                    Some((member, url)) => self.changes.of(member).value = Some(url.into()),
                    None => {}
                }
                self.message(inner, [&old, &new])
            }
            Appearance::Whole if messages[0] == messages[1] => Ok(()),
            Appearance::Whole => self.syntax.print_message(messages[1]).and_then(|text| self.replace(node, text)),
        }
    }

    /// Gives a node another value. A block that stays one keeps its brackets, and the comments of none of its members.
    fn replace(&mut self, node: Node<'a>, text: Vec<u8>) -> Outcome {
        if !node.is_block() || !text.starts_with(b"{") {
            self.changes.of(node).value = Some(text);
            return Ok(());
        }
        node.children().for_each(|child| self.changes.remove(child));
        let outline = S::outline_value(&text)?;
        let members = outline.root().children().flat_map(Node::children).map(|member| {
            let name = Some(String::from_utf8_lossy(member.name()).into());
            Occupant::new(Printed { name, value: member.value().into() })
        });
        self.changes.append(node, members.collect());
        Ok(())
    }

    fn fields<'m>(
        &mut self,
        node: Node<'a>,
        ty: MessageRef<'m>,
        values: [impl IntoIterator<Item = (FieldRef<'m>, Value<'m>)>; 2],
    ) -> Outcome
    where
        'a: 'm,
    {
        let syntax = self.syntax;
        let named: Vec<_> = node.children().filter_map(|child| Some((syntax.field(ty, child)?, child))).collect();
        let mut members = BTreeMap::new();
        let blank = |field| ComparedField { field, nodes: Vec::new(), values: [None; 2] };
        for &(field, child) in &named {
            members.entry(field.number).or_insert_with(|| blank(field)).nodes.push(child);
        }
        for (side, values) in values.into_iter().enumerate() {
            for (field, value) in values {
                members.entry(field.number).or_insert_with(|| blank(field)).values[side] = Some(value);
            }
        }
        for field in ty.fields().filter(|field| syntax.prints_zeros() && !field.has_presence()) {
            members.entry(field.number).or_insert_with(|| blank(field)).values[1].get_or_insert(field.default_value());
        }

        for member in members.values().filter(|member| !member.nodes.is_empty()) {
            self.member(member).map_err(|fault| fault.in_field(member.field))?;
        }

        // A text that has its fields in order stays so. Otherwise new ones go last.
        let is_in_order = named.is_sorted_by_key(|(field, _)| field.number);
        let (mut first, mut last) = (Vec::new(), Vec::new());
        for &ComparedField { field, values: [old, new], .. } in
            members.values().filter(|member| member.nodes.is_empty())
        {
            let Some(value) = new.filter(|_| old != new) else { continue };
            let mut occupants = self.new_member(field, value).map_err(|fault| fault.in_field(field))?;
            let is_rival =
                |other: &&ComparedField<'_, '_>| other.field.label == field.label && other.values[0].is_some();
            let rival = field.oneof_index().and_then(|_| members.values().find(is_rival)?.nodes.last().copied());
            if let (Some(rival), [Occupant::New { succeeds, .. }]) = (rival, &mut occupants[..]) {
                *succeeds = Some(rival);
                self.changes.place(rival).extend(occupants);
                continue;
            }
            match named.partition_point(|(other, _)| other.number < field.number) {
                before if !is_in_order || before == named.len() => last.extend(occupants),
                0 => first.extend(occupants),
                before => self.changes.place(named[before - 1].1).extend(occupants),
            }
        }
        if !first.is_empty() {
            self.changes.place(named[0].1).splice(..0, first);
        }
        self.changes.append(node, last);
        Ok(())
    }

    fn new_member(&self, field: FieldRef<'_>, value: Value<'_>) -> Outcome<Vec<Occupant<'a>>> {
        let print = |value| self.syntax.print_value(field, value, None);
        let values = match value {
            _ if self.syntax.prints_as_one(field) => vec![print(value)],
            Value::List(list) => list.iter().map(print).collect(),
            Value::Map(map) => {
                let entries = by_key(map).into_values();
                entries.map(|entry| Ok(self.syntax.print_entry(field, entry, None)?.value)).collect()
            }
            _ => vec![print(value)],
        };
        let name = Some(self.syntax.print_name(field));
        values.into_iter().map(|value| Ok(Occupant::new(Printed { name: name.clone(), value: value? }))).collect()
    }

    /// Compares a field that the text names.
    fn member(&mut self, member: &ComparedField<'a, '_>) -> Outcome {
        let ComparedField { field, ref nodes, values: [old, new] } = *member;
        if self.syntax.respells_names() {
            nodes.iter().for_each(|&node| self.changes.of(node).name = Some(self.syntax.print_name(field)));
        }
        if old == new && !self.syntax.respells_value(field) {
            return Ok(());
        }
        let zero = (!field.has_presence()).then(|| field.default_value());
        let (&last, earlier) = nodes.split_last().expect("the text names the field");
        let is_read = !self.syntax.is_ignored(field, last);

        if field.is_repeated() && (S::HAS_LOOSE_FIELDS || is_read) {
            self.repeated(field, nodes, [old, new].map(|value| value.unwrap_or_else(|| field.default_value())))?;
            for &node in nodes.iter().filter(|&&node| is_collection::<S>(node) && !self.keeps_zeros) {
                if node.children().next().is_some() && node.children().all(|child| self.changes.is_vacant(child)) {
                    self.changes
                        .place(node)
                        .retain(|occupant| occupant.source().is_none_or(|old| old.ids() != node.ids()));
                }
            }
            return Ok(());
        }

        // A zero that the text spells out stays, and one that the edit has stored is spelled out if that is wanted.
        let new = new.or(zero.filter(|_| self.keeps_zeros || old.is_none()));
        let old = old.or(zero);
        match (old, new) {
            (Some(old), Some(new)) if is_read && earlier.is_empty() => self.value(last, field, [old, new]),
            _ if old == new => Ok(()),
            (_, new) => {
                earlier.iter().for_each(|&node| self.changes.remove(node));
                match new {
                    Some(new) => self.replace(last, self.syntax.print_value(field, new, None)?)?,
                    None => self.changes.remove(last),
                }
                Ok(())
            }
        }
    }

    /// Compares the values of a singular field, or two elements.
    fn value(&mut self, node: Node<'a>, field: FieldRef<'_>, values: [Value<'_>; 2]) -> Outcome {
        match values {
            [old, new] if old == new && !self.syntax.respells_value(field) => Ok(()),
            [Value::Message(old), Value::Message(new)] => self.message(node, [old, new]),
            [_, new] => self.replace(node, self.syntax.print_value(field, new, Some(node))?),
        }
    }

    /// Compares a list or a map, each of whose `nodes` is one element or has several in brackets.
    fn repeated(&mut self, field: FieldRef<'_>, nodes: &[Node<'a>], values: [Value<'_>; 2]) -> Outcome {
        let mut elements = Vec::new();
        for &node in nodes {
            if is_collection::<S>(node) {
                elements.extend(node.children());
            } else if S::HAS_LOOSE_FIELDS {
                elements.push(node);
            }
        }
        let arrangement = match values {
            [Value::Map(old), Value::Map(new)] => self.map(field, &mut elements, [old, new])?,
            _ => self.list(field, &mut elements, values.map(|value| value.as_list().unwrap_or_default()))?,
        };

        let mut arrangement = arrangement.into_iter().peekable();
        for (index, &element) in elements.iter().enumerate() {
            let here = std::iter::from_fn(|| arrangement.next_if(|(place, _)| *place == index));
            let occupants: Vec<_> = here.map(|(_, occupant)| occupant).collect();
            if !matches!(occupants[..], [Occupant::Old(old)] if old.ids() == element.ids()) {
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

    /// Elements that the parser ignores are taken out of `elements`, and so stay where they are.
    fn list(
        &mut self,
        field: FieldRef<'_>,
        elements: &mut Vec<Node<'a>>,
        lists: [ValueList<'_>; 2],
    ) -> Outcome<Arrangement<'a>> {
        let [old, new] = lists.map(|list| list.iter().collect::<Vec<_>>());
        if elements.len() > old.len() {
            elements.retain(|&element| !self.syntax.is_ignored(field, element));
        }
        let arranged = align(&old, &new).into_iter().zip(&new).enumerate().map(|(index, (placed, &value))| {
            let occupant = match placed.origin.and_then(|origin| Some((*elements.get(origin)?, old[origin]))) {
                Some((node, old)) => self.value(node, field, [old, value]).map(|()| Occupant::Old(node)),
                None => {
                    let like = elements.get(placed.place).copied();
                    let printed =
                        self.syntax.print_element(field, value, like).map(|value| Printed { name: None, value });
                    printed.map(|printed| Occupant::New { printed, like, succeeds: None })
                }
            };
            Ok((placed.place, occupant.map_err(|fault| fault.in_element(index))?))
        });
        arranged.collect()
    }

    /// Entries stay in the text's order. New ones go last, unless the text has its keys sorted.
    fn map(
        &mut self,
        field: FieldRef<'_>,
        elements: &mut Vec<Node<'a>>,
        maps: [ValueMap<'_>; 2],
    ) -> Outcome<Arrangement<'a>> {
        let mut keys = Vec::new();
        elements.retain(|&entry| self.syntax.key(field, entry).map(|key| keys.push(key)).is_some());
        // Of several entries for one key, the last counts.
        let counting: HashMap<&MapKey, usize> = keys.iter().zip(0..).collect();
        let [old, new] = maps.map(by_key);

        // An entry that has gone, and whose value has turned up under a new key, was renamed.
        let mut added: BTreeMap<_, _> = new.iter().filter(|(key, _)| !old.contains_key(key)).collect();
        let mut by_value: HashMap<Value<'_>, VecDeque<&MapKey>> = HashMap::new();
        added.iter().for_each(|(key, [_, value])| by_value.entry(*value).or_default().push_back(key));

        let mut arrangement = Vec::new();
        for (index, (key, &node)) in keys.iter().zip(&*elements).enumerate() {
            let old = old.get(key).filter(|_| counting[key] == index);
            let new = new.get(key).or_else(|| added.remove(by_value.get_mut(&old?[1])?.pop_front()?));
            if let (Some(&old), Some(&new)) = (old, new) {
                self.entry(node, field, [old, new]).map_err(|fault| fault.in_entry(Some(key.clone())))?;
            }
            arrangement.extend(new.map(|_| (index, Occupant::Old(node))));
        }

        let is_sorted = keys.len() > 1 && keys.is_sorted();
        let mut first = Vec::new();
        for (key, &entry) in added {
            let before = if is_sorted { keys.partition_point(|other| other < key) } else { keys.len() };
            let place = before.saturating_sub(1);
            let like = elements.get(place).copied();
            let printed =
                self.syntax.print_entry(field, entry, like).map_err(|fault| fault.in_entry(Some(key.clone())))?;
            let list = if before == 0 { &mut first } else { &mut arrangement };
            list.push((place, Occupant::New { printed, like, succeeds: None }));
        }
        first.append(&mut arrangement);
        first.sort_by_key(|(place, _)| *place);
        Ok(first)
    }

    fn entry(&mut self, node: Node<'a>, map: FieldRef<'_>, [old, new]: [[Value<'_>; 2]; 2]) -> Outcome {
        let (key, value) = map.map_entry().expect("the field is a map");
        if !S::HAS_LOOSE_FIELDS {
            if old[0] != new[0] {
                self.changes.of(node).name = self.syntax.print_entry(map, new, None)?.name;
            }
            return self.value(node, value, [old[1], new[1]]);
        } else if old == new {
            return Ok(());
        }
        self.fields(node, key.containing_type(), [old, new].map(|entry| [(key, entry[0]), (value, entry[1])]))
            .map_err(Fault::without_entry_field)
    }
}

/// Whether a node of a repeated field has elements in it, rather than being one.
fn is_collection<S: Syntax>(node: Node<'_>) -> bool {
    if S::HAS_LOOSE_FIELDS { node.is_list() } else { !node.is_scalar() }
}

fn by_key(map: ValueMap<'_>) -> BTreeMap<MapKey, [Value<'_>; 2]> {
    map.iter().filter_map(|(key, value)| Some((MapKey::of(key)?, [key, value]))).collect()
}
