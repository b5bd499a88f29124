//! Copies a text, with its changes.
//!
//! Comments above an item and after it on its line go wherever the item goes. White space, separators and all other
//! comments belong to the place, so a list keeps its shape when its elements move.

mod carried;
mod printed;

use std::marker::PhantomData;

use super::changes::{Changes, Occupant, WHOLE_VALUE};
use super::formatting::{indentation, plain_separator};
use super::outline::has_line_break;
use super::{Formatting, Node, Syntax};
use crate::stack::Depth;
use crate::textual::{Outcome, Shared};

pub(super) fn splice<S: Syntax>(
    bom: &[u8],
    root: Node<'_>,
    changes: &Changes<'_>,
    formatting: Formatting,
    settings: &Shared,
) -> Outcome<Vec<u8>> {
    let out = Vec::with_capacity(bom.len() + root.value().len());
    let mut splicer = Splicer::<S> {
        changes,
        outermost: changes,
        formatting,
        settings,
        out,
        is_in_comment: false,
        syntax: PhantomData,
    };
    splicer.value(root, Line { indent: b"", is_spread: formatting.is_spread, depth: Depth::ROOT })?;
    splicer.out.splice(..0, bom.iter().copied());
    Ok(splicer.out)
}

struct Splicer<'a, S> {
    /// Those of the text that is being copied, which may be a carried node.
    changes: &'a Changes<'a>,
    /// Those of the whole text.
    outermost: &'a Changes<'a>,
    formatting: Formatting,
    settings: &'a Shared,
    out: Vec<u8>,
    /// Whether the output ends in a comment, so that the line must end before any token.
    is_in_comment: bool,
    syntax: PhantomData<fn(S)>,
}

/// The line that an item is on.
#[derive(Clone, Copy)]
struct Line<'l> {
    indent: &'l [u8],
    /// Whether the item starts the line, so that what is new in it may take further lines.
    is_spread: bool,
    depth: Depth,
}

/// Where a child was.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: Node<'a>,
    /// The comments before it that belong to no item, with the white space before them.
    notes: &'a [u8],
    /// The white space after those.
    space: &'a [u8],
}

impl<'a, S: Syntax> Splicer<'a, S> {
    fn value(&mut self, node: Node<'a>, line: Line<'_>) -> Outcome {
        let change = self.changes.get(node);
        if let Some((text, cargo)) = change.and_then(|change| change.value.as_ref()) {
            return self.printed_item(None, (text, cargo), Some(node), line);
        } else if !self.changes.reach_into(node) {
            self.out.extend(node.value());
            return Ok(());
        }
        self.out.extend(node.brackets().map(|[open, _]| open));
        line.depth.descend(|depth| match change.filter(|change| !change.filling.is_empty()) {
            Some(change) => self.fill(node, &change.filling, Line { depth, ..line }),
            None => self.children(node, Line { depth, ..line }),
        })?;
        self.out.extend(node.brackets().map(|[_, close]| close));
        Ok(())
    }

    fn children(&mut self, parent: Node<'a>, outer: Line<'_>) -> Outcome {
        let places = parent.gaps_and_children().map(|(gap, node)| {
            let (notes, space) = split_gap(gap);
            Place { node, notes, space }
        });
        let places: Vec<_> = places.collect();
        let changes = self.changes;
        let last_filled = places.iter().rposition(|place| !changes.is_vacant(place.node));
        let separates = Self::separates(parent, &places);
        let inner_indent = self.indent_within(parent, outer);

        let mut is_first = true;
        // The space before children that are gone.
        let mut vacated: Option<&[u8]> = None;
        for (index, &Place { node, notes, mut space }) in places.iter().enumerate() {
            if !notes.is_empty() {
                self.comment(if self.out.is_empty() && index > 0 { notes.trim_ascii_start() } else { notes });
            } else if let Some(earlier) = vacated.filter(|earlier| is_first || lines(earlier) > lines(space)) {
                space = earlier;
            }
            let occupants = changes.get(node).and_then(|change| change.place.as_deref());
            let count = occupants.map_or(1, <[_]>::len);
            vacated = (count == 0).then_some(space);

            let (separator_notes, separator) = split_gap(node.separator());
            if count == 0 {
                self.comment(separator_notes);
            }

            for nth in 0..count {
                let occupant = occupants.map(|occupants| &occupants[nth]);
                let usual = occupant.filter(|_| nth > 0).map(|new| self.usual_space(parent, &places, index, new));
                let space = usual.as_deref().unwrap_or(space);
                let starts_text = parent.is_root() && std::mem::take(&mut is_first);
                let is_spread = match starts_text {
                    true => places.get(1).map_or(outer.is_spread, |second| has_line_break(second.space)),
                    false => has_line_break(space),
                };
                self.space(space, &inner_indent);
                let line = Line { indent: indentation(space).unwrap_or(outer.indent), is_spread, ..outer };
                let remark = match occupant {
                    Some(occupant) => self.occupant(occupant, parent, node, line)?,
                    None => self.old_item(node, parent, node, line)?,
                };
                is_first = false;

                let ends_place = nth + 1 == count;
                let is_last = Some(index) == last_filled && ends_place;
                let separator: &[u8] = match (separator, split_gap(places[0].node.separator()).1) {
                    _ if separates && is_last => b"",
                    ([], []) if separates => b",",
                    ([], usual) if separates => usual,
                    (own, _) => own,
                };
                self.end_item(separator, [remark, if ends_place { separator_notes } else { b"" }]);
            }
        }

        let (notes, space) = split_gap(parent.last_gap());
        self.comment(if self.out.is_empty() { notes.trim_ascii_start() } else { notes });
        let closes_up = is_first && !self.is_in_comment && (parent.is_root() || Self::needs_commas(parent));
        if parent.is_root() && !closes_up {
            self.out.extend(space);
        } else if !closes_up {
            self.space(space, outer.indent);
        }
        Ok(())
    }

    /// Writes what follows an item. A separator that begins a line comes after the comments.
    fn end_item(&mut self, separator: &[u8], comments: [&[u8]; 2]) {
        let (before, after) = if has_line_break(separator) { (&[][..], separator) } else { (separator, &[][..]) };
        self.out.extend(before);
        comments.into_iter().for_each(|comment| self.comment(comment));
        self.out.extend(after);
        self.is_in_comment &= after.is_empty();
    }

    /// Writes the occupants of a node that had no children.
    fn fill(&mut self, parent: Node<'a>, occupants: &'a [Occupant<'a>], mut line: Line<'_>) -> Outcome {
        let gap = parent.last_gap();
        let is_scalar = |occupant: &Occupant<'_>| matches!(occupant, Occupant::New { printed, .. } if !b"{[".contains(&printed.value[0]));
        let is_short_list = parent.is_list() && occupants.iter().all(is_scalar) && !self.spreads_lists();
        if !parent.is_root() {
            self.comment(split_gap(gap).0);
            line.is_spread = line.is_spread && !is_short_list || has_line_break(gap);
            let write = |this: &mut Self, occupant, line: Line<'_>| this.occupant(occupant, parent, parent, line);
            return self.lay_out(parent.is_list(), occupants, line, write);
        }
        self.out.extend(gap);
        self.is_in_comment = indentation(gap).unwrap_or(gap).contains(&b'#');
        let end = if line.is_spread { self.line_break() } else { " " };
        for occupant in occupants {
            self.space(b"", b"");
            let remark = self.occupant(occupant, parent, parent, line)?;
            self.comment(remark);
            self.space(end.as_bytes(), b"");
        }
        Ok(())
    }

    /// Writes the comments above an item, its name and its value, and gives the remark that is to follow it.
    fn occupant(
        &mut self,
        occupant: &'a Occupant<'a>,
        parent: Node<'a>,
        place: Node<'a>,
        line: Line<'_>,
    ) -> Outcome<&'a [u8]> {
        match *occupant {
            Occupant::Old(node) => self.old_item(node, parent, place, line),
            Occupant::New { ref printed, ref cargo, like, succeeds } => {
                let remark = match succeeds {
                    Some(node) => self.comments_above(node),
                    None => self.carried_comments(cargo.get(&WHOLE_VALUE), line),
                };
                let name = Self::has_names(parent).then(|| printed.name.as_deref().map_or(place.name(), str::as_bytes));
                self.printed_item(name, (&printed.value, cargo), like, line).map(|()| remark)
            }
        }
    }

    /// As [`Self::occupant`], for a node of the text.
    fn old_item(&mut self, node: Node<'a>, parent: Node<'a>, place: Node<'a>, line: Line<'_>) -> Outcome<&'a [u8]> {
        let remark = self.comments_above(node);
        if Self::has_names(parent) {
            // An element that leaves its brackets needs a name.
            let named = if node.name().is_empty() { place } else { node };
            let name = self.changes.get(node).and_then(|change| change.name.as_deref());
            self.name(name.map_or(named.name(), str::as_bytes));
            self.out.extend(named.colon());
        }
        self.value(node, line).map(|()| remark)
    }

    /// Writes them, and gives the node's remark.
    fn comments_above(&mut self, node: Node<'a>) -> &'a [u8] {
        self.out.extend(node.comments());
        node.remark()
    }

    fn has_names(parent: Node<'_>) -> bool {
        parent.is_block() && (S::HAS_LOOSE_FIELDS || !parent.is_root())
    }

    /// The space before one more child in a place, as the neighbours have it.
    fn usual_space(&self, parent: Node<'_>, places: &[Place<'_>], index: usize, occupant: &Occupant<'_>) -> Vec<u8> {
        let model = index.max(1).min(places.len() - 1);
        let Place { node, notes, space } = places[model];
        // Blank lines are repeated only between the elements of one field.
        let is_element = !matches!(occupant, Occupant::New { printed, like: None, .. } if printed.name.is_some());
        let is_between_elements = model > 0 && (places[model - 1].node.name() == node.name() || !S::HAS_LOOSE_FIELDS);
        match indentation(space) {
            Some(_) if is_element && is_between_elements && notes.is_empty() => space.into(),
            Some(indent) => [self.line_break().as_bytes(), indent].concat(),
            None if model > 0 => space.into(),
            None if parent.is_root() && self.formatting.is_spread => [self.line_break().as_bytes(), space].concat(),
            None => self.space_between().into(),
        }
    }

    /// Whether there is a separator between any two children, and none after the last.
    fn separates(parent: Node<'_>, places: &[Place<'_>]) -> bool {
        let has_separator = |place: &Place<'_>| !place.node.separator().is_empty();
        match places {
            _ if Self::needs_commas(parent) => true,
            // Where fields end in semicolons, blocks often do not.
            [.., last] if !last.node.is_scalar() && plain_separator(places[0].node) == ";" => false,
            [earlier @ .., last] => !earlier.is_empty() && earlier.iter().all(has_separator) && !has_separator(last),
            [] => false,
        }
    }

    fn needs_commas(parent: Node<'_>) -> bool {
        parent.is_list() || !S::HAS_LOOSE_FIELDS
    }

    fn name(&mut self, name: &[u8]) {
        let is_in_word =
            |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte));
        if is_in_word(self.out.last()) && is_in_word(name.first()) {
            self.out.push(b' ');
        }
        self.out.extend(name);
    }

    /// Writes text that is blank or ends in a comment.
    fn comment(&mut self, text: &[u8]) {
        self.out.extend(text);
        self.is_in_comment |= text.contains(&b'#');
    }

    /// Writes white space, or starts a line with `indent` if it would not end a comment.
    fn space(&mut self, space: &[u8], indent: &[u8]) {
        if std::mem::take(&mut self.is_in_comment) && !has_line_break(space) {
            self.out.extend(self.line_break().as_bytes());
            self.out.extend(indent);
        } else {
            self.out.extend(space);
        }
    }

    fn indent_within(&self, parent: Node<'_>, line: Line<'_>) -> Vec<u8> {
        if parent.is_root() { Vec::new() } else { self.indent_after(line) }
    }
}

/// The comments in a gap, and the white space after them.
fn split_gap(gap: &[u8]) -> (&[u8], &[u8]) {
    let last_comment = gap.iter().rposition(|&byte| byte == b'#');
    let line = |start: usize| start + gap[start..].iter().take_while(|&&byte| !has_line_break(&[byte])).count();
    gap.split_at(last_comment.map_or(0, line))
}

fn lines(space: &[u8]) -> usize {
    space.iter().filter(|&&byte| byte == b'\n').count()
}
