//! Text for people: colours, escaping, sizes, and messages on standard error.

use std::cell::Cell;
use std::fmt::{self, Display, Write as _};
use std::io::{self, Write as _};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use crate::progress;

pub fn choose_color(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

/// The styles of one output stream; all of them are plain where colour is off.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub heading: Style,
    pub name: Style,
    pub string: Style,
    pub number: Style,
    pub faint: Style,
    pub good: Style,
    pub warning: Style,
    pub bad: Style,
}

impl Palette {
    const COLORED: Self = Self {
        heading: Style::new().bold(),
        name: AnsiColor::Blue.on_default().bold(),
        string: AnsiColor::Green.on_default(),
        number: AnsiColor::Cyan.on_default(),
        faint: Style::new().dimmed(),
        good: AnsiColor::Green.on_default(),
        warning: AnsiColor::Yellow.on_default(),
        bad: AnsiColor::Red.on_default(),
    };

    pub fn for_stdout() -> Self {
        Self::new(AutoStream::choice(&io::stdout()) != ColorChoice::Never)
    }

    fn new(colored: bool) -> Self {
        if colored { Self::COLORED } else { Self::default() }
    }
}

pub fn stderr_is_colored() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// `value` in `style`. A width in the format string pads the value, not the escape codes.
pub fn paint(style: Style, value: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{style}")?;
        value.fmt(f)?;
        write!(f, "{style:#}")
    })
}

/// Whether a terminal would act on `c` rather than show it: controls, and the marks that reorder a line.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a file, on one line and with nothing in it that a terminal would obey.
pub fn safe(text: impl Display) -> String {
    escape_controls(&text.to_string(), &[])
}

/// As [`safe`], but line feeds and tabs stay.
pub fn safe_lines(text: impl Display) -> String {
    escape_controls(&text.to_string(), &['\n', '\t'])
}

/// The escapes are ones that JSON and the text format both read.
fn escape_controls(text: &str, except: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            c if !is_control(c) || except.contains(&c) => escaped.push(c),
            '\n' | '\r' | '\t' => escaped.extend(c.escape_default()),
            c => _ = write!(escaped, "\\u{:04x}", u32::from(c)),
        }
    }
    escaped
}

/// A number of bytes, rounded: `512 B`, `86.2 MiB`.
pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().iec().to_string()
}

/// `1 record`, `2 records`.
pub fn count(n: u64, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

pub fn note(message: impl Display) {
    tell(Palette::new(stderr_is_colored()).heading, "note", message);
}

thread_local!(static WARNS: Cell<bool> = const { Cell::new(true) });

pub fn warn(message: impl Display) {
    if WARNS.get() {
        tell(Palette::new(stderr_is_colored()).warning, "warning", message);
    }
}

/// For a first pass over input that will be read again, and warned of then.
pub fn without_warnings<T>(pass: impl FnOnce() -> T) -> T {
    WARNS.set(false);
    let outcome = pass();
    WARNS.set(true);
    outcome
}

pub fn report(error: &anyhow::Error) {
    match error.downcast_ref::<wiretree_compiler::Error>() {
        Some(diagnostics) => write_stderr(format_args!("{}\n", diagnostics.render(stderr_is_colored()).trim_end())),
        None => tell(Palette::new(stderr_is_colored()).bad, "error", format_args!("{error:#}")),
    }
}

fn tell(style: Style, label: &str, message: impl Display) {
    write_stderr(format_args!("{} {}\n", paint(style, format_args!("{label}:")), safe_lines(message)));
}

/// Writes text that is already safe. There is nowhere to report a failure of standard error.
pub fn write_stderr(text: impl Display) {
    progress::suspend(|| _ = anstream::stderr().write_all(text.to_string().as_bytes()));
}
