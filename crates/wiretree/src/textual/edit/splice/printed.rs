//! Laying out what a printer has made, in the style of the text around it.

use super::{Line, Splicer};
use crate::textual::edit::changes::{Cargo, WHOLE_VALUE};
use crate::textual::edit::outline::has_line_break;
use crate::textual::edit::{Node, Syntax};
use crate::textual::{Fault, Outcome};

impl<'a, S: Syntax> Splicer<'a, S> {
    pub(super) fn printed_item(
        &mut self,
        name: Option<&[u8]>,
        (value, cargo): (&[u8], &'a Cargo<'a>),
        like: Option<Node<'_>>,
        mut line: Line<'_>,
    ) -> Outcome {
        let general = self.formatting;
        if let Some(like) = like {
            self.formatting = general.near(like);
            line.is_spread = like.gaps_and_children().next().map_or(line.is_spread, |(gap, _)| has_line_break(gap));
        }
        if let Some(name) = name {
            self.label(name, value);
        }
        if b"{[".contains(&value[0]) || cargo.contains_key(&WHOLE_VALUE) {
            S::outline_value(value)?.root().children().try_for_each(|node| self.printed_node(node, cargo, line))?;
        } else {
            self.out.extend(value);
        }
        self.formatting = general;
        Ok(())
    }

    fn printed_node(&mut self, node: Node<'_>, cargo: &'a Cargo<'a>, mut line: Line<'_>) -> Outcome {
        if let Some(carried) = cargo.get(&node.ids().start) {
            return self.carried(carried, line);
        }
        let Some(brackets) = node.brackets() else {
            self.out.extend(node.value());
            return Ok(());
        };
        // A level of messages takes at most a list and a block. Reading the result back applies the exact limit.
        if line.depth.level() as usize / 2 > self.settings.max_depth.saturating_add(1) {
            return Err(Fault::at(0, format_args!("nesting is over the depth limit of {}", self.settings.max_depth)));
        }
        let [open, close] = self.formatting.brackets.filter(|_| node.is_block()).unwrap_or(brackets);
        line.is_spread &= node.is_block() || self.spreads_lists() || !node.children().all(Node::is_scalar);
        self.out.push(open);
        line.depth.descend(|depth| {
            self.lay_out(node.is_list(), node.children(), Line { depth, ..line }, |this, child, line| {
                let remark = this.carried_comments(cargo.get(&child.ids().start), line);
                if node.is_block() {
                    this.label(child.name(), child.value());
                }
                this.printed_node(child, cargo, line).map(|()| remark)
            })
        })?;
        self.out.push(close);
        Ok(())
    }

    /// Writes all that goes between two brackets. `write` gives the remark that is to follow an item.
    pub(super) fn lay_out<T>(
        &mut self,
        is_list: bool,
        items: impl IntoIterator<Item = T>,
        outer: Line<'_>,
        mut write: impl FnMut(&mut Self, T, Line<'_>) -> Outcome<&'a [u8]>,
    ) -> Outcome {
        let spread = usize::from(outer.is_spread);
        let [separator, terminator] = match is_list || !S::HAS_LOOSE_FIELDS {
            true => [",", ""],
            false => {
                [self.formatting.separator[spread], self.formatting.terminator[spread]].map(Option::unwrap_or_default)
            }
        };
        let padding =
            if is_list { "" } else { self.formatting.padding.unwrap_or(if S::HAS_LOOSE_FIELDS { " " } else { "" }) };
        let indent = if outer.is_spread { self.indent_after(outer) } else { outer.indent.into() };
        let [first, between, last] = [(&indent[..], padding), (&indent, self.space_between()), (outer.indent, padding)]
            .map(
                |(indent, space)| {
                    if outer.is_spread { [self.line_break().as_bytes(), indent].concat() } else { space.into() }
                },
            );

        let mut items = items.into_iter().enumerate().peekable();
        while let Some((index, item)) = items.next() {
            self.space(if index == 0 { &first } else { &between }, &indent);
            let remark = write(self, item, Line { indent: &indent, ..outer })?;
            let is_last = items.peek().is_none();
            self.end_item(if is_last { terminator } else { separator }.as_bytes(), [remark, b""]);
            if is_last {
                self.space(&last, outer.indent);
            }
        }
        Ok(())
    }

    fn label(&mut self, name: &[u8], value: &[u8]) {
        let colon = match S::HAS_LOOSE_FIELDS && value.starts_with(b"{") {
            true => self.formatting.colon_before_block.unwrap_or(" "),
            false => self.colon(),
        };
        self.name(name);
        self.out.extend(colon.as_bytes());
    }

    fn colon(&self) -> &'static str {
        let seen = self.formatting.colon.or(self.formatting.colon_before_block.filter(|colon| colon.contains(':')));
        seen.unwrap_or(if S::HAS_LOOSE_FIELDS || self.formatting.is_spread { ": " } else { ":" })
    }

    pub(super) fn space_between(&self) -> &'static str {
        self.formatting.space.unwrap_or(if S::HAS_LOOSE_FIELDS || self.colon().ends_with(' ') { " " } else { "" })
    }

    pub(super) fn spreads_lists(&self) -> bool {
        self.formatting.spreads_lists.unwrap_or(!S::HAS_LOOSE_FIELDS)
    }

    pub(super) fn line_break(&self) -> &'static str {
        self.formatting.line_break.unwrap_or("\n")
    }

    pub(super) fn indent_after(&self, line: Line<'_>) -> Vec<u8> {
        let (byte, count) = self.formatting.indent.unwrap_or((b' ', 2));
        line.indent.iter().copied().chain(std::iter::repeat_n(byte, count)).collect()
    }
}
