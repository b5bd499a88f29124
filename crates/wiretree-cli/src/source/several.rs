//! The inputs of a command that takes several, and one selection of records across them.

use std::path::PathBuf;

use anyhow::Result;
use wiretree_records::Selection;

use super::{FormatArgs, SelectionArgs, Source};
use crate::schema::Schema;

pub struct Sources<'a> {
    paths: std::slice::Iter<'a, PathBuf>,
    format: &'a FormatArgs,
    schema: Option<Schema>,
    salvage: bool,
    selection: Selection,
    current: Option<Source>,
}

impl<'a> Sources<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        format: &'a FormatArgs,
        schema: Option<Schema>,
        records: &SelectionArgs,
        salvage: bool,
    ) -> Self {
        Self { paths: paths.iter(), format, schema, salvage, selection: records.selection(), current: None }
    }

    /// Opens the next input. The first is always opened, and the others only while records are wanted.
    pub fn advance(&mut self) -> Result<Option<&mut Source>> {
        if let Some(source) = self.current.take() {
            self.selection = source.reader.selection();
            if self.selection.is_complete() {
                self.paths = [].iter();
            }
        }
        let Some(path) = self.paths.next() else { return Ok(None) };
        let mut source = Source::open(path, self.format, self.schema.clone())?.salvage(self.salvage);
        source.reader.select(self.selection);
        Ok(Some(self.current.insert(source)))
    }

    pub fn current(&self) -> Option<&Source> {
        self.current.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<&mut Source> {
        self.current.as_mut()
    }
}
