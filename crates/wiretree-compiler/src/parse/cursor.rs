//! The parser's means: looking at tokens, recording locations, reporting errors and recovering from them.

use std::ops::RangeInclusive;

use wiretree::literal::parse_integer;

use crate::ast::{
    CommentAnchors, File, Location, LocationId, Name, Number, Reference, ReferenceId, Scope, Step, Text, scalar_named,
};
use crate::lex::{Kind, Token};
use crate::literal;
use crate::report::{FileId, Problem, Report, Span};

/// The location of the whole file.
pub const ROOT: LocationId = 0;

/// A statement was given up, and the report says why.
pub struct Reported;

pub type Parsed<T> = Result<T, Reported>;

pub struct Parser<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
    id: FileId,
    /// The index of the current token.
    pub at: usize,
    /// The token that the last syntax error was about; one error a token is enough.
    last_unexpected: Option<usize>,
    statement: CommentAnchors,
    /// How many messages are open.
    pub depth: usize,
    /// By [`ImportKind`](crate::ast::ImportKind).
    pub import_counts: [usize; 4],
    pub file: File,
    pub report: &'a mut Report,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a [u8], tokens: &'a [Token], id: FileId, report: &'a mut Report) -> Self {
        let (file, statement) = Default::default();
        Parser {
            text,
            tokens,
            id,
            at: 0,
            last_unexpected: None,
            statement,
            depth: 0,
            import_counts: [0; 4],
            file,
            report,
        }
    }

    pub fn kind(&self) -> Kind {
        self.tokens[self.at].kind
    }

    pub fn kind_ahead(&self, distance: usize) -> Kind {
        self.tokens.get(self.at + distance).map_or(Kind::End, |token| token.kind)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].span(self.id)
    }

    pub fn previous_span(&self) -> Span {
        self.tokens[self.at - 1].span(self.id)
    }

    /// The text of the current token, which is ASCII unless it is a string.
    pub fn spelling(&self) -> &'a str {
        str::from_utf8(self.tokens[self.at].text(self.text)).unwrap_or_default()
    }

    /// The current token if it is a word, or else the empty string.
    pub fn word(&self) -> &'a str {
        self.word_ahead(0)
    }

    pub fn word_ahead(&self, distance: usize) -> &'a str {
        match self.tokens.get(self.at + distance) {
            Some(token) if token.kind == Kind::Word => str::from_utf8(token.text(self.text)).unwrap_or_default(),
            _ => "",
        }
    }

    pub fn is(&self, symbol: u8) -> bool {
        self.kind() == Kind::Symbol(symbol)
    }

    pub fn advance(&mut self) {
        self.at += usize::from(self.kind() != Kind::End);
    }

    pub fn eat(&mut self, symbol: u8) -> bool {
        let found = self.is(symbol);
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, symbol: u8) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.expected(&format!("`{}`", char::from(symbol))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.kind() != Kind::Word {
            return self.expected(what);
        }
        let name = Name { text: self.word().to_owned(), span: self.span() };
        self.advance();
        Ok(name)
    }

    pub fn dotted_name(&mut self, what: &str, may_start_with_dot: bool) -> Parsed<Name> {
        let start = self.span();
        let mut text = String::from(if may_start_with_dot && self.eat(b'.') { "." } else { "" });
        loop {
            if self.kind() != Kind::Word {
                return self.expected(if text.is_empty() { what } else { "a name after the dot" });
            }
            text.push_str(self.word());
            self.advance();
            if !self.eat(b'.') {
                return Ok(Name { text, span: start.to(self.previous_span()) });
            }
            text.push('.');
        }
    }

    pub fn add_reference(&mut self, name: Name, scope: Scope, is_field_type: bool) -> ReferenceId {
        self.file.references.push(Reference { name, scope, is_field_type });
        self.file.references.len() - 1
    }

    pub fn message_type(&mut self, scope: Scope) -> Parsed<ReferenceId> {
        if scalar_named(self.word()).is_some() || self.word() == "group" {
            return self.expected("a message type");
        }
        let name = self.dotted_name("a message type", true)?;
        Ok(self.add_reference(name, scope, false))
    }

    /// One or more adjacent strings, joined.
    pub fn string(&mut self, what: &str) -> Parsed<Text> {
        if self.kind() != Kind::String {
            return self.expected(what);
        }
        let (start, mut bytes) = (self.span(), Vec::new());
        while self.kind() == Kind::String {
            if let Err(problem) = literal::append_string(self.tokens[self.at], self.text, self.id, &mut bytes) {
                self.report.reject(problem);
                return Err(Reported);
            }
            self.advance();
        }
        Ok(Text { bytes, span: start.to(self.previous_span()) })
    }

    /// An integer within `range`, which takes a minus sign only if the range has negative numbers.
    pub fn integer(&mut self, what: &str, range: RangeInclusive<i128>) -> Parsed<(i128, Span)> {
        let start = self.span();
        let is_negative = self.kind_ahead(1) == Kind::Integer && self.eat(b'-');
        if self.kind() != Kind::Integer {
            return self.expected(what);
        }
        let value = parse_integer(self.spelling()).map(i128::from);
        self.advance();
        let span = start.to(self.previous_span());
        match value.map(|value| if is_negative { -value } else { value }) {
            _ if is_negative && *range.start() == 0 => self.fail(span, format!("{what} cannot be negative")),
            Some(value) if range.contains(&value) => Ok((value, span)),
            _ => self.fail(span, format!("this number is out of range for {what}")),
        }
    }

    pub fn number(&mut self, what: &str, range: RangeInclusive<i32>) -> Parsed<Number> {
        let (value, span) = self.integer(what, (*range.start()).into()..=(*range.end()).into())?;
        Ok(Number { value: value as i32, span })
    }

    /// A float or integer token, without a sign.
    pub fn float(&mut self) -> Parsed<f64> {
        if !matches!(self.kind(), Kind::Float | Kind::Integer) {
            return self.expected("a number");
        }
        let Some(value) = literal::float(self.spelling(), self.kind() == Kind::Integer) else {
            return self.fail(self.span(), "this number is out of range for an integer");
        };
        self.advance();
        Ok(value)
    }

    /// Parses one or more items with commas between them.
    pub fn separated(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        loop {
            item(self)?;
            if !self.eat(b',') {
                return Ok(());
            }
        }
    }

    pub fn add_location(&mut self, parent: LocationId, step: Step, tokens: std::ops::Range<usize>) -> LocationId {
        let (first_token, end_token) = (tokens.start as u32, tokens.end as u32);
        self.file.locations.push(Location { parent, step, first_token, end_token, comments: None });
        self.file.locations.len() - 1
    }

    /// Records the tokens that `parse` consumes as a location.
    pub fn located<T>(
        &mut self,
        parent: LocationId,
        step: Step,
        parse: impl FnOnce(&mut Self, LocationId) -> Parsed<T>,
    ) -> Parsed<T> {
        self.located_from(self.at, parent, step, parse)
    }

    /// As [`located`](Self::located), but starting at an earlier token.
    pub fn located_from<T>(
        &mut self,
        first: usize,
        parent: LocationId,
        step: Step,
        parse: impl FnOnce(&mut Self, LocationId) -> Parsed<T>,
    ) -> Parsed<T> {
        let location = self.add_location(parent, step, first..first);
        let parsed = parse(self, location);
        self.file.locations[location].end_token = self.at as u32;
        parsed
    }

    /// Consumes one token as a location.
    pub fn located_token(&mut self, parent: LocationId, step: Step) {
        self.add_location(parent, step, self.at..self.at + 1);
        self.advance();
    }

    /// The name of a declaration, which every descriptor keeps in field 1.
    pub fn declared_name(&mut self, what: &str, location: LocationId) -> Parsed<Name> {
        self.located(location, Step::Field(1), |parser, _| parser.name(what))
    }

    /// Moves to the start of the next statement.
    pub fn skip_empty_statements(&mut self) {
        self.statement.preceding = self.at as u32;
        while self.eat(b';') {}
        self.statement.first = self.at as u32;
    }

    /// Consumes the `;` or `{` before and after which the comments of `location` lie.
    fn terminator(&mut self, symbol: u8, location: LocationId) -> Parsed<()> {
        self.file.locations[location].comments = Some(CommentAnchors { terminator: self.at as u32, ..self.statement });
        self.expect(symbol)
    }

    pub fn end_statement(&mut self, location: LocationId) -> Parsed<()> {
        let (last, next) = (self.previous_span(), self.span());
        let ends_line = || self.text[last.end as usize..next.start as usize].contains(&b'\n');
        if !self.is(b';') && (self.is(b'}') || self.kind() == Kind::End || ends_line()) {
            // Only the semicolon is missing, so the next statement need not be skipped.
            self.report.error(Span { start: last.end, ..last }, "expected `;` at the end of this statement");
            return Ok(());
        }
        self.terminator(b';', location)
    }

    /// Parses statements in braces, and tells whether all of them were understood.
    pub fn block(
        &mut self,
        location: LocationId,
        empty_statements: EmptyStatements,
        mut statement: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<bool> {
        let opener = self.span();
        self.terminator(b'{', location)?;
        let mut is_whole = true;
        loop {
            if self.is(b';') && empty_statements == EmptyStatements::Forbidden {
                self.error_here("this block cannot hold an empty statement");
            }
            self.skip_empty_statements();
            if self.eat(b'}') {
                return Ok(is_whole);
            }
            if self.kind() == Kind::End {
                self.unclosed(opener);
                return Ok(false);
            }
            if statement(self).is_err() {
                is_whole = false;
                self.skip_statement();
            }
        }
    }

    /// Skips past the next `;` or block, stopping before the `}` of the block around it.
    pub fn skip_statement(&mut self) {
        let mut depth = 0_usize;
        loop {
            let kind = self.kind();
            match kind {
                Kind::End => return self.last_unexpected = Some(self.at),
                Kind::Symbol(b'}') if depth == 0 => return,
                Kind::Symbol(b'}') => depth -= 1,
                Kind::Symbol(b'{') => {
                    depth += 1;
                    self.file.is_incomplete = true;
                }
                _ => {}
            }
            self.advance();
            // A message literal is followed by more of its statement.
            let block_ended = kind == Kind::Symbol(b'}') && !self.is(b',') && !self.is(b']') && !self.is(b';');
            if depth == 0 && (kind == Kind::Symbol(b';') || block_ended) {
                return;
            }
        }
    }

    pub fn unclosed(&mut self, opener: Span) {
        // What follows a forgotten `}` has ended up in the wrong scope.
        self.file.is_incomplete = true;
        if self.last_unexpected.replace(self.at) != Some(self.at) {
            self.report.error(opener, "this `{` is never closed");
        }
    }

    /// Reports the current token, unless that has been done.
    pub fn unexpected(&mut self, what: &str) -> Option<&mut Problem> {
        let is_new = self.last_unexpected.replace(self.at) != Some(self.at);
        let (found, span) = match self.kind() {
            Kind::Invalid => return None,
            Kind::End => ("the end of the file".to_owned(), self.previous_span()),
            Kind::String => ("a string".to_owned(), self.span()),
            _ => (format!("`{}`", self.spelling()), self.span()),
        };
        is_new.then(|| self.report.error(span, format!("expected {what}, found {found}")))
    }

    pub fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        self.unexpected(what);
        Err(Reported)
    }

    pub fn error_here(&mut self, message: impl AsRef<str>) -> &mut Problem {
        self.report.error(self.span(), message)
    }

    pub fn fail<T>(&mut self, span: Span, message: impl AsRef<str>) -> Parsed<T> {
        self.report.error(span, message);
        Err(Reported)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EmptyStatements {
    Allowed,
    Forbidden,
}
