//! Options, whose meaning is left for later.

use wiretree::literal::parse_integer;

use super::cursor::{Parsed, Parser, Reported};
use crate::ast::{LocationId, Name, NamePart, OptionList, OptionsId, Scope, Setting, Step, Target, Value};
use crate::lex::Kind;

/// Each part of an option's name is one more message around its value, and parsers refuse deeper messages.
const MAX_NAME_PARTS: usize = 100;

impl Parser<'_> {
    pub(super) fn option_list(&mut self, target: Target, scope: Scope) -> OptionsId {
        self.file.option_lists.push(OptionList { target, scope, settings: Vec::new() });
        self.file.option_lists.len() - 1
    }

    /// `option name = value;`
    pub(super) fn option_statement(&mut self, list: OptionsId, parent: LocationId) -> Parsed<()> {
        let index = self.file.option_lists[list].settings.len();
        self.located(parent, Step::Options(list), |parser, options_location| {
            parser.located(options_location, parser.next_setting_step(list), |parser, location| {
                parser.expect_word("option")?;
                parser.setting(list)?;
                // A value with more after it is not the value that was meant.
                parser.end_statement(location).inspect_err(|_| parser.file.option_lists[list].settings.truncate(index))
            })
        })
    }

    /// `[name = value, ...]`, if that comes next. `attribute` may claim an entry that only looks like an option.
    pub(super) fn bracketed_options(
        &mut self,
        target: Target,
        scope: Scope,
        parent: LocationId,
        mut attribute: impl FnMut(&mut Self) -> Parsed<bool>,
    ) -> Parsed<Option<OptionsId>> {
        if !self.is(b'[') {
            return Ok(None);
        }
        let list = self.option_list(target, scope);
        self.located(parent, Step::Options(list), |parser, location| {
            parser.advance();
            parser.separated(|parser| {
                if attribute(parser)? {
                    return Ok(());
                }
                parser.located(location, parser.next_setting_step(list), |parser, _| parser.setting(list))
            })?;
            if parser.eat(b']') { Ok(()) } else { parser.expected("`,` or `]`") }
        })?;
        Ok((!self.file.option_lists[list].settings.is_empty()).then_some(list))
    }

    fn next_setting_step(&self, list: OptionsId) -> Step {
        Step::Setting(list, self.file.option_lists[list].settings.len())
    }

    fn setting(&mut self, list: OptionsId) -> Parsed<()> {
        let mut name = vec![self.name_part()?];
        while self.eat(b'.') {
            if name.len() == MAX_NAME_PARTS {
                return self.fail(self.span(), format!("an option's name has at most {MAX_NAME_PARTS} parts"));
            }
            name.push(self.name_part()?);
        }
        self.expect(b'=')?;
        let start = self.span();
        let value = self.value()?;
        let value_span = start.to(self.previous_span());
        self.file.option_lists[list].settings.push(Setting { name, value, value_span });
        Ok(())
    }

    fn name_part(&mut self) -> Parsed<NamePart> {
        let start = self.span();
        if !self.eat(b'(') {
            return Ok(NamePart { name: self.name("an option name")?, is_extension: false });
        }
        let text = self.dotted_name("an extension's name", true)?.text;
        self.expect(b')')?;
        Ok(NamePart { name: Name { text, span: start.to(self.previous_span()) }, is_extension: true })
    }

    fn value(&mut self) -> Parsed<Value> {
        let is_negative = self.eat(b'-');
        let value = match self.kind() {
            // protoc overlooks a minus sign before a message literal.
            Kind::Symbol(b'{') => return self.message_literal(),
            Kind::String if !is_negative => return Ok(Value::String(self.string("a string")?.bytes)),
            Kind::Word if !is_negative => Value::Word(self.word().to_owned()),
            Kind::Word if self.word() == "inf" => Value::Float(f64::NEG_INFINITY),
            Kind::Word if self.word() == "nan" => Value::Float(f64::NAN),
            Kind::Integer
                if let Some(magnitude) = parse_integer(self.spelling())
                    && !(is_negative && magnitude > 1 << 63) =>
            {
                Value::Integer { magnitude, is_negative }
            }
            Kind::Integer | Kind::Float => {
                return self.float().map(|magnitude| Value::Float(if is_negative { -magnitude } else { magnitude }));
            }
            _ => return self.expected(if is_negative { "a number after `-`" } else { "an option's value" }),
        };
        self.advance();
        Ok(value)
    }

    /// Finds the end of a literal. Its inside is text format, which is read once the option's type is known.
    fn message_literal(&mut self) -> Parsed<Value> {
        let (opener, first) = (self.span(), self.at + 1);
        let (mut depth, mut is_valid) = (0_usize, true);
        loop {
            match self.kind() {
                Kind::Symbol(b'{') => depth += 1,
                Kind::Symbol(b'}') => depth -= 1,
                Kind::Invalid => is_valid = false,
                Kind::End => {
                    self.unclosed(opener);
                    return Err(Reported);
                }
                _ => {}
            }
            self.advance();
            if depth == 0 {
                return if is_valid { Ok(Value::Message(first..self.at - 1)) } else { Err(Reported) };
            }
        }
    }
}
