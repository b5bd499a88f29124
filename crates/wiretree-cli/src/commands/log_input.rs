//! The input of the commands that read a log of one known type, which is often a pipe and so has no name to go by.

use std::io::Read;

use anyhow::Result;
use wiretree_records::text;

use crate::format::{Format, Framing, Layout};
use crate::input::Input;

/// What the first bytes of a log look like.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Binary,
    JsonLines,
    /// An array, or an object that does not end on its first line.
    Json,
}

impl Opening {
    /// A record's length can be the code of `[` or `{`, but the tags that follow it are control characters.
    pub fn of(input: &mut Input) -> Result<Self> {
        let mut head = Vec::new();
        // The head may end inside a character, and what comes before that is enough.
        _ = text::decode(input.head()?).read_to_end(&mut head);
        if head.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()) {
            return Ok(Self::Binary);
        }
        let text = head.trim_ascii_start();
        let first_line = text.iter().position(|&byte| byte == b'\n').map(|end| text[..end].trim_ascii_end());
        Ok(match text.first() {
            Some(b'[') => Self::Json,
            Some(b'{') if first_line.is_some_and(|line| !line.ends_with(b"}")) => Self::Json,
            Some(b'{') => Self::JsonLines,
            _ => Self::Binary,
        })
    }

    /// The layout to assume where neither flags nor the file's name give one.
    pub fn layout(self) -> Layout {
        match self {
            Self::Binary => Layout::new(Format::Binary, Framing::Delimited),
            Self::JsonLines => Layout::new(Format::Json, Framing::Delimited),
            Self::Json => Layout::new(Format::Json, Framing::None),
        }
    }
}
