//! Where the members and elements of a text are, and which comments belong to each. It takes no schema.

use std::ops::Range;

/// The items of a text in the order in which they start. The first stands for the whole text.
pub(crate) struct Outline<'t> {
    text: &'t [u8],
    items: Vec<Item>,
}

/// A member of a message or an element of a list, as offsets.
#[derive(Clone, Copy, Default)]
struct Item {
    /// The start of the comment lines right above it.
    comments: usize,
    start: usize,
    name_end: usize,
    value_start: usize,
    value_end: usize,
    /// The comment after it on its last line. That is before the separator if this begins a later line.
    remark_start: usize,
    remark_end: usize,
    end: usize,
    parent: usize,
    /// The index of the first item that is not inside this one.
    next: usize,
}

/// Builds an outline from what a lexer finds.
pub(crate) struct Outliner<'t> {
    outline: Outline<'t>,
    /// The items that have begun and not ended, and whether a comment after each would be its own.
    open: Vec<(usize, bool)>,
    /// The end of the last item or opening bracket.
    passed: usize,
    follows_sibling: bool,
}

impl<'t> Outliner<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        let root = Item {
            value_end: text.len(),
            remark_start: text.len(),
            remark_end: text.len(),
            end: text.len(),
            ..Item::default()
        };
        Self { outline: Outline { text, items: vec![root] }, open: Vec::new(), passed: 0, follows_sibling: false }
    }

    /// The first byte of the value that the lexer is in, which is `None` at the top.
    pub fn bracket(&self) -> Option<u8> {
        self.open.last().map(|&(index, _)| self.outline.text[self.outline.items[index].value_start])
    }

    /// An item begins. An element has an empty name.
    pub fn begin(&mut self, name: Range<usize>, value_start: usize) {
        let gap = &self.outline.text[self.passed..name.start];
        let comments = self.passed + start_of_last_comments(gap, self.outline.items.len() == 1);
        let parent = self.open.last().map_or(0, |&(index, _)| index);
        // A comment after several items on one line is about them all.
        self.open.push((self.outline.items.len(), !self.follows_sibling || has_line_break(gap)));
        self.outline.items.push(Item {
            comments,
            start: name.start,
            name_end: name.end,
            value_start,
            parent,
            ..Item::default()
        });
        (self.passed, self.follows_sibling) = (value_start + 1, false);
    }

    /// The innermost item ends, with a separator if the two offsets differ.
    pub fn end(&mut self, value_end: usize, separator_end: usize) {
        let Some((index, owns_comment)) = self.open.pop() else { return };
        let begins_line = has_line_break(&self.outline.text[value_end..separator_end]);
        let remark_start = if begins_line { value_end } else { separator_end };
        let rest = &self.outline.text[remark_start..];
        let blanks = rest.iter().take_while(|byte| b" \t".contains(byte)).count();
        let length = match rest.get(blanks) {
            Some(b'#') if owns_comment => rest.iter().take_while(|&&byte| !is_line_break(byte)).count(),
            Some(&byte) if is_line_break(byte) => blanks,
            _ => 0,
        };
        let remark_end = remark_start + length;
        let (end, next) = (separator_end.max(remark_end), self.outline.items.len());
        let item = &mut self.outline.items[index];
        *item = Item { value_end, remark_start, remark_end, end, next, ..*item };
        (self.passed, self.follows_sibling) = (end, !begins_line);
    }

    pub fn finish(self) -> Outline<'t> {
        let mut outline = self.outline;
        outline.items[0].next = outline.items.len();
        let header_end = outline.root().children().next().map(|first| end_of_header(first, outline.root()));
        if let Some(end) = header_end {
            outline.items[1].comments = end;
        }
        outline
    }
}

/// Comments at the top are about the file and stay there, unless the first field is one of a commented series. Even
/// then the lines such as `# proto-file:` stay.
fn end_of_header(first: Node<'_>, root: Node<'_>) -> usize {
    let item = first.item();
    if !root.children().skip(1).any(|other| other.name() == first.name() && !other.comments().is_empty()) {
        return item.start;
    }
    let (mut offset, mut end) = (item.comments, item.comments);
    for line in first.comments().split_inclusive(|&byte| byte == b'\n') {
        offset += line.len();
        if line.trim_ascii_start().starts_with(b"# proto-") {
            end = offset;
        }
    }
    end + first.outline.text[end..item.start].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
}

/// Where the comments start that `gap` ends in, each on a line of its own and with no blank line after any.
fn start_of_last_comments(gap: &[u8], starts_line: bool) -> usize {
    let (mut start, mut end) = (gap.len(), gap.len());
    // The last line is the indentation of the item itself.
    for (index, line) in gap.rsplit(|&byte| byte == b'\n').enumerate() {
        let (line_start, comment) = (end - line.len(), line.trim_ascii_start());
        if index > 0 {
            if comment.is_empty() || line_start == 0 && !starts_line {
                break;
            }
            start = end - comment.len();
        }
        end = line_start.saturating_sub(1);
    }
    start
}

pub(super) fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub(super) fn has_line_break(text: &[u8]) -> bool {
    text.iter().copied().any(is_line_break)
}

impl Outline<'_> {
    pub fn root(&self) -> Node<'_> {
        Node { outline: self, index: 0 }
    }
}

/// An item of an outline.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    outline: &'a Outline<'a>,
    index: usize,
}

/// For nodes of one outline.
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn item(self) -> &'a Item {
        &self.outline.items[self.index]
    }

    fn text(self, range: Range<usize>) -> &'a [u8] {
        &self.outline.text[range]
    }

    /// The numbers of this node and of all within it.
    pub(super) fn ids(self) -> Range<usize> {
        self.index..self.item().next
    }

    pub(super) fn is_root(self) -> bool {
        self.index == 0
    }

    /// The comment lines above it, and its indentation if there are any.
    pub(super) fn comments(self) -> &'a [u8] {
        self.text(self.item().comments..self.item().start)
    }

    /// As it is spelled, with any quotes or brackets.
    pub fn name(self) -> &'a [u8] {
        self.text(self.item().start..self.item().name_end)
    }

    /// Whatever is between its name and its value.
    pub(super) fn colon(self) -> &'a [u8] {
        self.text(self.item().name_end..self.item().value_start)
    }

    pub fn value(self) -> &'a [u8] {
        self.text(self.item().value_start..self.item().value_end)
    }

    /// Its comma or semicolon, with whatever comes between the value and that, except its remark.
    pub(super) fn separator(self) -> &'a [u8] {
        let Item { value_end, remark_start, remark_end, end, .. } = *self.item();
        self.text(if remark_end < end { remark_end..end } else { value_end..remark_start })
    }

    /// The rest of its last line, if that has only a comment or blanks.
    pub(super) fn remark(self) -> &'a [u8] {
        self.text(self.item().remark_start..self.item().remark_end)
    }

    /// The white space that its first line starts with.
    pub(super) fn indentation(self) -> &'a [u8] {
        let line = self.text(0..self.item().start).rsplit(|&byte| is_line_break(byte)).next().unwrap_or_default();
        &line[..line.len() - line.trim_ascii_start().len()]
    }

    /// The brackets around its value. The root has none.
    pub(super) fn brackets(self) -> Option<[u8; 2]> {
        match *self.value() {
            [open @ (b'{' | b'<' | b'['), .., close] if !self.is_root() => Some([open, close]),
            _ => None,
        }
    }

    pub fn is_list(self) -> bool {
        self.brackets() == Some(*b"[]")
    }

    /// Whether it has members, or could have.
    pub fn is_block(self) -> bool {
        self.is_root() || self.brackets().is_some() && !self.is_list()
    }

    pub fn is_scalar(self) -> bool {
        !self.is_root() && self.brackets().is_none()
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let at = move |index| (index < self.item().next).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.item().next))
    }

    /// This node and those around it.
    pub(super) fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&node| (!node.is_root()).then(|| Self { index: node.item().parent, ..node }))
    }

    /// This node and all within it.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.ids().map(move |index| Self { index, ..self })
    }

    /// Each child, with the white space and comments before it that belong to no item.
    pub(super) fn gaps_and_children(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut passed = self.inside().start;
        self.children().map(move |child| {
            let start = std::mem::replace(&mut passed, child.item().end);
            (self.text(start..child.item().comments), child)
        })
    }

    /// The white space and comments after the last child.
    pub(super) fn last_gap(self) -> &'a [u8] {
        let inside = self.inside();
        self.text(self.children().last().map_or(inside.start, |last| last.item().end)..inside.end)
    }

    fn inside(self) -> Range<usize> {
        let bracket = usize::from(!self.is_root());
        self.item().value_start + bracket..self.item().value_end - bracket
    }
}
