//! Finding the fields and elements of text that has been parsed once.

use crate::literal::Dialect;
use crate::text::lexer::Lexer;
use crate::textual::Outcome;
use crate::textual::edit::{Outline, Outliner};

/// The text is the fields of a message if it `has_names`, and else one value.
pub(super) fn outline(text: &[u8], has_names: bool) -> Outcome<Outline<'_>> {
    let (mut lexer, mut outliner) = (Lexer::new(text, Dialect::TextFormat), Outliner::new(text));
    while lexer.peek().is_some() {
        if !b"}>]".iter().any(|&bracket| lexer.eat(bracket)) {
            let mut name = lexer.offset()..lexer.offset();
            if outliner.bracket().map_or(has_names, |bracket| bracket != b'[') {
                lexer.skip_name()?;
                name.end = lexer.token_end();
                lexer.eat(b':');
            }
            outliner.begin(name, lexer.offset());
            if b"{<[".iter().any(|&bracket| lexer.eat(bracket)) {
                continue;
            }
            lexer.skip_scalar()?;
        }
        let value_end = lexer.token_end();
        lexer.separator();
        outliner.end(value_end, lexer.token_end());
    }
    Ok(outliner.finish())
}
