//! Walks an outline beside its message and the edited one, and notes what has to change in the text.

mod carry;
mod repeated;

use std::collections::{BTreeMap, HashSet};

use self::repeated::by_key;
use super::blocks::{Block, Directory, is_collection, is_skipped_value, step_into_any};
use super::changes::{Cargo, Changes, Occupant};
use super::provenance::{Origin, Provenance, Trace};
use super::{Appearance, Node, Printed, Syntax};
use crate::reflect::{DynamicMessage, FieldRef, MessageRef, Value};
use crate::stack::Depth;
use crate::textual::Outcome;

/// Every pair in this module is the old one and then the new, and a trace is that of the new one.
pub(super) struct Comparison<'a, S> {
    syntax: &'a S,
    keeps_zeros: bool,
    /// Of the old text.
    directory: Directory<'a>,
    /// The ids of the old messages whose fields have gone into other values.
    taken_apart: HashSet<usize>,
    depth: Depth,
    pub changes: Changes<'a>,
    pub has_lost_skipped_names: bool,
}

/// A field that the text names or that either message has.
struct ComparedField<'a, 'm> {
    field: FieldRef<'m>,
    nodes: Vec<Node<'a>>,
    values: [Option<Value<'m>>; 2],
}

impl<'a, S: Syntax> Comparison<'a, S> {
    pub fn run(
        syntax: &'a S,
        keeps_zeros: bool,
        node: Node<'a>,
        messages: [&DynamicMessage; 2],
        provenance: &Provenance,
    ) -> Outcome<Self> {
        let mut directory = Directory::new(Block::new(node, messages[0]));
        let taken_apart: Vec<_> =
            provenance.taken_apart.iter().filter_map(|path| directory.find(syntax, path)).collect();
        let mut comparison = Self {
            syntax,
            keeps_zeros: keeps_zeros || syntax.prints_zeros(),
            directory,
            taken_apart: taken_apart.iter().map(|block| block.node.ids().start).collect(),
            depth: Depth::ROOT,
            changes: Changes::default(),
            has_lost_skipped_names: taken_apart.iter().any(|block| block.has_skipped_names(syntax)),
        };
        comparison.message_in_place(node, messages, Trace::of(provenance)).map(|()| comparison)
    }

    /// Compares a message whose node cannot give way to the text of another.
    fn message_in_place(&mut self, node: Node<'a>, messages: [&DynamicMessage; 2], trace: Trace<'_>) -> Outcome {
        match self.source(trace, messages[1]) {
            Some(source) if source.node != node => self.leave_behind(source),
            None if matches!(trace.origin, Origin::Moved(_)) => {}
            _ => return self.message(node, messages, trace),
        }
        self.message(node, messages, Trace::MADE)
    }

    /// This follows the text down, so the parser has limited the depth.
    fn message(&mut self, node: Node<'a>, messages: [&DynamicMessage; 2], trace: Trace<'_>) -> Outcome {
        let outer = self.depth;
        outer.descend(|inner| {
            self.depth = inner;
            self.message_as_it_appears(node, messages, trace)
        })?;
        self.depth = outer;
        Ok(())
    }

    fn message_as_it_appears(&mut self, node: Node<'a>, messages: [&DynamicMessage; 2], trace: Trace<'_>) -> Outcome {
        let (syntax, ty) = (self.syntax, messages[0].message_ref());
        match syntax.appearance(node, messages) {
            Appearance::Fields => {
                if trace.is_new() {
                    let skipped = |member: &Node<'_>| syntax.field(ty, *member).is_none() && !syntax.is_url(*member);
                    node.children().filter(skipped).for_each(|member| self.changes.remove(member));
                }
                self.fields(node, ty, messages.map(DynamicMessage::present), |field| trace.field(field))
            }
            Appearance::Field(field) => {
                let values = messages.map(|message| message.read(field).unwrap_or_else(|| field.default_value()));
                if field.is_repeated() {
                    self.repeated(field, &[node], values, trace.field(field))
                } else {
                    self.value(node, field, values, trace.field(field))
                }
            }
            Appearance::Unpacked { messages: [old, new], node: inner, url } => {
                match url {
                    Some((member, url)) if S::HAS_LOOSE_FIELDS => self.changes.of(member).name = Some(url),
                    Some((member, url)) => self.changes.of(member).value = Some((url.into(), Cargo::new())),
                    None => {}
                }
                self.message_in_place(inner, [&old, &new], trace.part(|| step_into_any(&new)))
            }
            Appearance::Whole if messages[0] == messages[1] => Ok(()),
            Appearance::Whole => {
                if !trace.is_new() {
                    self.leave_behind(Block::new(node, messages[0]));
                }
                let text = syntax.print_message(messages[1])?;
                // Its parts may have moved here. A whole text gets new members one by one, so none can be carried.
                let cargo = self.cargo(&text, trace, |printed| {
                    let mut blocks = Block::new(printed, messages[1]).inner(syntax);
                    blocks.iter_mut().for_each(|(_, block)| block.is_movable &= !node.is_root());
                    blocks
                })?;
                self.replace(node, text, cargo)
            }
        }
    }

    /// Gives a node another value. A block that stays one keeps its brackets, and the comments of none of its members.
    fn replace(&mut self, node: Node<'a>, text: Vec<u8>, cargo: Cargo<'a>) -> Outcome {
        if !node.is_block() || !text.starts_with(b"{") || !cargo.is_empty() {
            self.changes.of(node).value = Some((text, cargo));
            return Ok(());
        }
        node.children().for_each(|child| self.changes.remove(child));
        let outline = S::outline_value(&text)?;
        let members = outline.root().children().flat_map(Node::children).map(|member| {
            let name = Some(String::from_utf8_lossy(member.name()).into());
            let printed = Printed { name, value: member.value().into() };
            Occupant::New { printed, cargo: Cargo::new(), like: None, succeeds: None }
        });
        self.changes.append(node, members.collect());
        Ok(())
    }

    /// Gives a node another value of `field`, spelled `like` the old one or afresh.
    fn replace_value(
        &mut self,
        node: Node<'a>,
        like: Option<Node<'a>>,
        (field, value): (FieldRef<'_>, Value<'_>),
        trace: Trace<'_>,
    ) -> Outcome {
        let (syntax, text) = (self.syntax, self.syntax.print_value(field, value, like)?);
        let cargo = self.cargo(&text, trace, |node| Block::of_value(syntax, field, &[node], value))?;
        self.replace(node, text, cargo)
    }

    fn fields<'m, 'p>(
        &mut self,
        node: Node<'a>,
        ty: MessageRef<'m>,
        values: [impl IntoIterator<Item = (FieldRef<'m>, Value<'m>)>; 2],
        trace_of: impl Fn(FieldRef<'_>) -> Trace<'p>,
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
            self.member(member, trace_of(member.field)).map_err(|fault| fault.in_field(member.field))?;
        }

        // A text that has its fields in order stays so. Otherwise new ones go last.
        let is_in_order = named.is_sorted_by_key(|(field, _)| field.number);
        let (mut first, mut last) = (Vec::new(), Vec::new());
        for &ComparedField { field, values: [old, new], .. } in
            members.values().filter(|member| member.nodes.is_empty())
        {
            let Some(value) = new.filter(|_| old != new) else { continue };
            let mut occupants =
                self.new_member(field, value, trace_of(field)).map_err(|fault| fault.in_field(field))?;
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

    fn new_member(&mut self, field: FieldRef<'_>, value: Value<'_>, trace: Trace<'_>) -> Outcome<Vec<Occupant<'a>>> {
        let syntax = self.syntax;
        let mut occupant = |text: Outcome<Vec<u8>>, value: Value<'_>, trace: Trace<'_>| {
            let printed = Printed { name: Some(syntax.print_name(field)), value: text? };
            self.new_occupant(printed, None, (field, value), trace)
        };
        let print = |value| syntax.print_value(field, value, None);
        match value {
            Value::List(list) if !syntax.prints_as_one(field) => list
                .iter()
                .enumerate()
                .map(|(index, value)| occupant(print(value), value, trace.element(index)))
                .collect(),
            Value::Map(map) if !syntax.prints_as_one(field) => {
                let print = |entry| Ok(syntax.print_entry(field, entry, None)?.value);
                by_key(map)
                    .into_iter()
                    .map(|(key, entry)| occupant(print(entry), entry[1], trace.entry(&key)))
                    .collect()
            }
            _ => Ok(vec![occupant(print(value), value, trace)?]),
        }
    }

    /// Compares a field that the text names.
    fn member(&mut self, member: &ComparedField<'a, '_>, trace: Trace<'_>) -> Outcome {
        let ComparedField { field, ref nodes, values: [old, new] } = *member;
        if self.syntax.respells_names() {
            nodes.iter().for_each(|&node| self.changes.of(node).name = Some(self.syntax.print_name(field)));
        }
        if old == new && trace.is_untouched() && !self.syntax.respells_value(field) {
            return Ok(());
        } else if trace.is_removed() && new.is_none() {
            nodes.iter().for_each(|&node| self.changes.remove(node));
            return Ok(());
        }
        let keeps_zero = self.keeps_zeros || trace.is_assigned();
        let zero = (!field.has_presence()).then(|| field.default_value());
        let (&last, earlier) = nodes.split_last().expect("the text names the field");
        let is_read = !self.syntax.is_ignored(field, last);

        if field.is_repeated() && (S::HAS_LOOSE_FIELDS || is_read) {
            self.repeated(field, nodes, [old, new].map(|value| value.unwrap_or_else(|| field.default_value())), trace)?;
            for &node in nodes.iter().filter(|&&node| is_collection::<S>(node) && !keeps_zero) {
                if node.children().next().is_some() && node.children().all(|child| self.changes.is_vacant(child)) {
                    self.changes.place(node).retain(|occupant| occupant.source() != Some(node));
                }
            }
            return Ok(());
        }

        // A zero that the text spells out stays, and one that the edit has stored is spelled out if that is wanted.
        let new = new.or(zero.filter(|_| keeps_zero || old.is_none()));
        let old = old.or(zero);
        let overrides_skipped_value =
            trace.is_new() && !field.is_repeated() && is_skipped_value(self.syntax, field, last);
        match (old, new) {
            (Some(old), Some(new)) if is_read && earlier.is_empty() => self.value(last, field, [old, new], trace),
            _ if old == new && !overrides_skipped_value => Ok(()),
            (_, new) => {
                earlier.iter().for_each(|&node| self.changes.remove(node));
                match new {
                    Some(new) => self.replace_value(last, None, (field, new), trace)?,
                    None => self.changes.remove(last),
                }
                Ok(())
            }
        }
    }

    /// Compares the values of a singular field, or two elements.
    fn value(&mut self, node: Node<'a>, field: FieldRef<'_>, values: [Value<'_>; 2], trace: Trace<'_>) -> Outcome {
        match values {
            [Value::Message(old), Value::Message(new)] if !trace.is_untouched() => match self.source(trace, new) {
                Some(source) if source.node != node && source.is_movable => {
                    self.replace_value(node, None, (field, values[1]), trace)
                }
                _ => self.message_in_place(node, [old, new], trace),
            },
            [old, new] if old == new && !self.syntax.respells_value(field) => Ok(()),
            [Value::Message(old), Value::Message(new)] => self.message(node, [old, new], trace),
            [_, new] => self.replace_value(node, Some(node), (field, new), trace),
        }
    }
}
