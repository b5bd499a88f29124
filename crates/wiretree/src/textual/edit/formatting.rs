//! The layout that a text has, for what is added to it.

use super::Node;
use super::outline::{has_line_break, is_line_break};

/// Each habit as the text first shows it. Where there are two, they are for items that share a line and for items
/// that have their own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Formatting {
    /// Whether a text that shows nothing else has an item a line.
    pub(super) is_spread: bool,
    pub(super) line_break: Option<&'static str>,
    /// A byte, and how many of it a level takes.
    pub(super) indent: Option<(u8, usize)>,
    pub(super) colon: Option<&'static str>,
    pub(super) colon_before_block: Option<&'static str>,
    pub(super) brackets: Option<[u8; 2]>,
    /// Inside the brackets of a block that is on one line.
    pub(super) padding: Option<&'static str>,
    /// Between items on one line.
    pub(super) space: Option<&'static str>,
    /// After a member that is not the last.
    pub(super) separator: [Option<&'static str>; 2],
    /// After the last member.
    pub(super) terminator: [Option<&'static str>; 2],
    /// Whether a list of scalars has an element a line where members have.
    pub(super) spreads_lists: Option<bool>,
}

impl Formatting {
    /// For texts that show no habits: an item a line, or all on one.
    pub fn new(is_spread: bool) -> Self {
        Self { is_spread, ..Self::default() }
    }

    /// The habits of a whole text, and these where it shows none.
    pub fn learn(self, root: Node<'_>) -> Self {
        let text = root.value();
        let line_break = text.iter().position(|&byte| is_line_break(byte)).map(|at| match text[at..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        });
        let mut seen = Self { line_break, ..Self::default() };
        root.descendants().filter(|node| !node.is_scalar()).for_each(|node| seen.observe(node, usize::MAX));
        seen.or(self)
    }

    /// The same, but with the habits that one node shows at a glance.
    pub(super) fn near(self, node: Node<'_>) -> Self {
        const GLANCE: usize = 16;
        let mut seen = Self::default();
        seen.observe_colon(node);
        node.descendants().take(GLANCE).filter(|node| !node.is_scalar()).for_each(|node| seen.observe(node, GLANCE));
        seen.or(self)
    }

    fn or(self, other: Self) -> Self {
        Self {
            is_spread: other.is_spread,
            line_break: self.line_break.or(other.line_break),
            indent: self.indent.or(other.indent),
            colon: self.colon.or(other.colon),
            colon_before_block: self.colon_before_block.or(other.colon_before_block),
            brackets: self.brackets.or(other.brackets),
            padding: self.padding.or(other.padding),
            space: self.space.or(other.space),
            separator: [0, 1].map(|spread| self.separator[spread].or(other.separator[spread])),
            terminator: [0, 1].map(|spread| self.terminator[spread].or(other.terminator[spread])),
            spreads_lists: self.spreads_lists.or(other.spreads_lists),
        }
    }

    /// Looks at the first `most` children of a node.
    fn observe(&mut self, parent: Node<'_>, most: usize) {
        self.brackets = self.brackets.or(parent.brackets().filter(|_| parent.is_block()));
        let mut children = parent.gaps_and_children().take(most).enumerate().peekable();
        while let Some((index, (gap, child))) = children.next() {
            let is_spread = has_line_break(gap) || parent.is_root() && index == 0;
            let space = Some(if gap.is_empty() { "" } else { " " }).filter(|_| !is_spread);
            if index > 0 {
                self.space = self.space.or(space);
            } else if parent.is_block() {
                self.padding = self.padding.or(space);
            }
            self.observe_colon(child);

            let next = children.peek().map(|(_, (gap, _))| has_line_break(gap));
            if parent.is_block() && child.is_scalar() {
                let habit = match next {
                    Some(is_spread) => &mut self.separator[usize::from(is_spread)],
                    None => &mut self.terminator[usize::from(is_spread)],
                };
                habit.get_or_insert(plain_separator(child));
            }
            if let Some((inner_gap, first)) = child.gaps_and_children().next().filter(|_| is_spread) {
                if child.is_list() && first.is_scalar() {
                    self.spreads_lists.get_or_insert(has_line_break(inner_gap));
                }
                self.observe_indent(gap, inner_gap);
            } else if is_spread && child.is_block() {
                let inside = child.last_gap();
                self.observe_indent(gap, &inside[..inside.iter().position(|&byte| byte == b'#').unwrap_or(0)]);
            }
        }
    }

    /// Compares the gap before an item with that before the first thing in it.
    fn observe_indent(&mut self, outer: &[u8], inner: &[u8]) {
        let step = indentation(inner).and_then(|inner| inner.strip_prefix(indentation(outer).unwrap_or(outer)));
        self.indent = self.indent.or(step.map(|step| (step.first().copied().unwrap_or(b' '), step.len())));
    }

    fn observe_colon(&mut self, member: Node<'_>) {
        let colon = match member.colon() {
            _ if member.name().is_empty() => return,
            [] => "",
            [b':'] => ":",
            [b':', ..] => ": ",
            // More than one space before a colon lines it up with others.
            [b' ', b':', b' '] => " : ",
            other if other.contains(&b':') => ": ",
            _ => " ",
        };
        if member.is_block() {
            self.colon_before_block.get_or_insert(colon);
        } else if colon.contains(':') {
            self.colon.get_or_insert(colon);
        }
    }
}

/// The separator after a node, without anything before it.
pub(super) fn plain_separator(node: Node<'_>) -> &'static str {
    match node.separator().last() {
        Some(b',') => ",",
        Some(_) => ";",
        None => "",
    }
}

/// What follows the last line break in a gap.
pub(super) fn indentation(gap: &[u8]) -> Option<&[u8]> {
    gap.iter().rposition(|&byte| is_line_break(byte)).map(|at| &gap[at + 1..])
}
