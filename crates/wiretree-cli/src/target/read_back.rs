//! Telling the user which flags a written file will need.

use std::path::PathBuf;

use wiretree_records::{Choice, ReadOptions};

use crate::format;
use crate::schema::Schema;
use crate::source::FormatArgs;
use crate::terminal::note;

/// How the output would be read by the flags of this command, less those about the input's layout.
pub struct ReadBack {
    pub options: ReadOptions,
    /// The type, if no flag names it.
    implied_type: Option<String>,
}

impl ReadBack {
    pub fn new(format: &FormatArgs, schema: Option<&Schema>) -> Self {
        Self {
            options: format.read_options(schema).layout(Choice::default()),
            implied_type: schema.filter(|schema| schema.is_implied).map(|schema| schema.ty.full_name().to_owned()),
        }
    }

    /// Names the flags for the first of `files` that needs any. They are in place, and each comes with what must be said
    /// of its layout.
    pub fn tell(&self, files: &[(PathBuf, Choice)]) {
        let paths = Vec::from_iter(files.iter().map(|(path, _)| path));
        let found_type = || format::implied_type(paths.first()?).or_else(|| format::evident_type(&paths));
        let needed_type = self.implied_type.as_deref().filter(|ty| found_type() != Some(ty));
        let needs_flags = |(_, choice): &&(PathBuf, Choice)| *choice != Choice::default();
        if let Some((path, choice)) = files.iter().find(needs_flags).or(needed_type.and(files.first())) {
            let type_flag = needed_type.map(|ty| format!("--type {ty} ")).unwrap_or_default();
            let flags = type_flag + &format::flags(*choice);
            note(format_args!("to read {} back, say {}", path.display(), flags.trim_end()));
        }
    }
}
