//! Copying a node of the old text to another place, at the indentation of that.

use super::{Line, Splicer};
use crate::textual::Outcome;
use crate::textual::edit::Syntax;
use crate::textual::edit::changes::Carried;
use crate::textual::edit::outline::{has_line_break, is_line_break};

impl<'a, S: Syntax> Splicer<'a, S> {
    pub(super) fn carried(&mut self, Carried { node, changes }: &'a Carried<'a>, line: Line<'_>) -> Outcome {
        let indent = if has_line_break(node.value()) { node.indentation() } else { line.indent };
        let (start, outer) = (self.out.len(), std::mem::replace(&mut self.changes, changes));
        self.value(*node, Line { indent, ..line })?;
        self.changes = outer;
        self.reindent(start, indent, line.indent);
        Ok(())
    }

    /// Writes the comments above a carried node and gives its remark, unless it is a copy and the original keeps them.
    pub(super) fn carried_comments(&mut self, carried: Option<&Carried<'a>>, line: Line<'_>) -> &'a [u8] {
        let Some(node) = carried.map(|carried| carried.node).filter(|&node| self.outermost.displace(node)) else {
            return b"";
        };
        for comment in node.comments().split(|&byte| is_line_break(byte)).map(<[u8]>::trim_ascii_start) {
            self.comment(comment);
            self.space(b"", line.indent);
        }
        node.remark()
    }

    /// Changes the indentation of the lines that begin after `start`. No string spans lines, so none is touched.
    fn reindent(&mut self, start: usize, from: &[u8], to: &[u8]) {
        let text = self.out.split_off(start);
        for (index, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
            match line.strip_prefix(from).filter(|_| index > 0 && !line.trim_ascii().is_empty()) {
                Some(rest) => self.out.extend(to.iter().chain(rest)),
                None => self.out.extend(line),
            }
        }
    }
}
