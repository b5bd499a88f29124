//! What `query` and `edit` tell a filter: its code, and where its input is from.

use std::ffi::OsString;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::input::Input;
use crate::protected;
use crate::source::Source;

#[derive(clap::Args)]
pub struct Program {
    /// A filter in the jq language. Fields go by their names in the schema
    #[arg(value_name = "FILTER", required_unless_present = "from_file")]
    first: Option<OsString>,

    /// Read the filter from this file; all arguments are then inputs
    #[arg(short, long, value_name = "FILE")]
    from_file: Option<PathBuf>,
}

impl Program {
    /// The code. If that is in a file, the argument that stood in its place goes to the front of `inputs`.
    pub fn load(&self, inputs: &mut Vec<PathBuf>) -> Result<String> {
        let Some(file) = &self.from_file else {
            return self.first.clone().and_then(|code| code.into_string().ok()).context("the filter is not UTF-8");
        };
        if let Some(first) = self.first.as_ref().map(PathBuf::from) {
            protected::add(&first)?;
            inputs.insert(0, first);
        }
        let mut code = String::new();
        let read = wiretree_records::text::decode(Input::open(file)?).read_to_string(&mut code);
        read.with_context(|| format!("cannot read the filter in {}", file.display()))?;
        // Only a line feed ends a comment, which would otherwise swallow the rest of a file with other line ends.
        Ok(code.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

/// What `input_filename` gives.
pub fn file_name(source: &Source) -> Option<&str> {
    (source.path().as_os_str() != "-").then(|| source.name())
}
