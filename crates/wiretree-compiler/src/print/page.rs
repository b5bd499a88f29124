//! Lines, indentation and comments, each comment placed where the compiler gives it to the same declaration again.

use std::collections::HashMap;

use wiretree::descriptor::source_code_info::Location;
use wiretree::reflect::FileDescriptor;

#[derive(Default)]
pub struct Page {
    text: String,
    depth: usize,
    /// A line has been written since the file or the block began.
    is_in_body: bool,
    wants_gap: bool,
}

impl Page {
    pub fn into_text(self) -> String {
        self.text
    }

    /// Puts one empty line before the next, unless that begins or ends a block.
    pub fn skip_line(&mut self) {
        self.wants_gap |= self.is_in_body;
    }

    pub fn line(&mut self, text: &str) {
        if self.wants_gap {
            self.text.push('\n');
        }
        for line in text.lines() {
            self.text.extend([&"  ".repeat(self.depth), line, "\n"]);
        }
        (self.is_in_body, self.wants_gap) = (true, false);
    }

    pub fn statement(&mut self, text: &str, location: Option<&Location>) {
        self.commented(&format!("{text};"), location, 0);
    }

    pub fn open(&mut self, head: &str, location: Option<&Location>) {
        self.skip_line();
        self.commented(&format!("{head} {{"), location, 1);
        self.is_in_body = false;
    }

    pub fn close(&mut self) {
        (self.depth, self.wants_gap) = (self.depth - 1, false);
        let last_line = self.text.lines().next_back().unwrap_or_default();
        if last_line.ends_with('{') && !last_line.contains("//") {
            self.text.pop();
            self.text.push_str("}\n");
        } else {
            self.line("}");
        }
        (self.is_in_body, self.wants_gap) = (true, true);
    }

    fn commented(&mut self, text: &str, location: Option<&Location>, indents: usize) {
        for detached in location.iter().flat_map(|location| location.leading_detached_comments()) {
            self.wants_gap = !self.text.is_empty();
            self.comment(detached);
            self.wants_gap = true;
        }
        let (leading, trailing) = location.map_or(("", ""), |it| (it.leading_comments(), it.trailing_comments()));
        if !leading.is_empty() {
            self.skip_line();
            self.comment(leading);
        }
        let beside = Some(trailing.trim_end()).filter(|it| !it.is_empty() && !it.contains('\n'));
        self.line(&beside.map_or(text.to_owned(), |comment| format!("{text} //{comment}")));
        self.depth += indents;
        if beside.is_none() && !trailing.is_empty() {
            self.comment(trailing);
            self.wants_gap = true;
        }
    }

    fn comment(&mut self, text: &str) {
        text.trim_end().split('\n').for_each(|line| self.line(&format!("//{}", line.trim_end())));
    }
}

pub fn path(parent: &[i32], steps: &[u32]) -> Vec<i32> {
    parent.iter().copied().chain(steps.iter().map(|step| step.cast_signed())).collect()
}

/// The line and the column.
pub fn start(location: &Location) -> &[i32] {
    location.span().get(..2).unwrap_or_default()
}

/// The statements that declare several elements of a list, such as `reserved 1, 2;`. All of one list share its path.
pub struct Statements<'a> {
    by_path: HashMap<&'a [i32], Vec<&'a Location>>,
}

impl<'a> Statements<'a> {
    pub fn new(file: &'a FileDescriptor) -> Self {
        let mut by_path: HashMap<_, Vec<_>> = HashMap::new();
        for location in file.proto().source_code_info().location() {
            by_path.entry(location.path()).or_default().push(location);
        }
        Self { by_path }
    }

    /// The statement that holds the element at `path`.
    pub fn around(&self, path: &[i32]) -> Option<&'a Location> {
        let (element, statements) = (self.by_path.get(path)?[0], self.by_path.get(path.split_last()?.1)?);
        statements[..statements.partition_point(|statement| start(statement) <= start(element))].last().copied()
    }
}
