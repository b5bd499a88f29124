//! The inputs of a command that takes several, and one selection of records across them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::Result;
use wiretree_records::Selection;

use super::{FormatArgs, SelectionArgs, Source};
use crate::format::{Format, Framing, Layout};
use crate::input::Input;
use crate::schema::Schema;

pub struct Sources<'a> {
    paths: &'a [PathBuf],
    unopened: std::slice::Iter<'a, PathBuf>,
    format: &'a FormatArgs,
    schema: Option<Schema>,
    salvage: bool,
    selection: Selection,
    current: Option<Source>,
    are_shards: OnceCell<bool>,
}

impl<'a> Sources<'a> {
    pub fn new(
        paths: &'a [PathBuf],
        format: &'a FormatArgs,
        schema: Option<Schema>,
        records: &SelectionArgs,
        salvage: bool,
    ) -> Self {
        let (unopened, selection) = (paths.iter(), records.selection());
        Self { paths, unopened, format, schema, salvage, selection, current: None, are_shards: OnceCell::new() }
    }

    /// Opens the next input. The first is always opened, and the others only while records are wanted.
    pub fn advance(&mut self) -> Result<Option<&mut Source>> {
        if let Some(source) = self.current.take() {
            self.selection = source.reader.selection();
            if self.selection.is_complete() {
                self.unopened = [].iter();
            }
        }
        let Some(path) = self.unopened.next() else { return Ok(None) };
        let source = Source::open(path, self.format, self.schema.clone())?;
        let is_in_doubt = !source.layout().is_stream() && self.are_shards();
        let framing = is_in_doubt.then(|| framing_as_shard(&source)).flatten();
        let source = framing.map_or(Ok(source), |framing| self.open_in(framing, path))?;
        Ok(Some(self.begin(source)))
    }

    /// For a command that makes rows. If its only input is an empty file, that has none.
    pub fn expect_records(&mut self) -> Result<()> {
        if let ([only], Some(source)) = (self.paths, self.current())
            && source.reader.head().is_empty()
            && let Some(framing) = framing_as_shard(source)
        {
            self.begin(self.open_in(framing, only)?);
        }
        Ok(())
    }

    fn begin(&mut self, source: Source) -> &mut Source {
        let source = self.current.insert(source.salvage(self.salvage));
        source.reader.select(self.selection);
        source
    }

    /// Unless the flags name another framing.
    fn open_in(&self, framing: Framing, path: &Path) -> Result<Source> {
        Source::new(Input::open(path)?, self.format, self.schema.clone(), Layout::new(Format::Binary, framing))
    }

    /// A stream of no or few records can pass for one message. The first file that leaves no such doubt speaks for all.
    fn are_shards(&self) -> bool {
        let judge = || {
            let files = self.paths.iter().filter(|path| path.is_file());
            let mut sources = files.filter_map(|path| Source::open(path, self.format, self.schema.clone()).ok());
            sources.find(|it| framing_as_shard(it).is_none()).is_none_or(|it| it.layout().is_stream())
        };
        self.paths.len() > 1 && *self.are_shards.get_or_init(judge)
    }

    pub fn current(&self) -> Option<&Source> {
        self.current.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<&mut Source> {
        self.current.as_mut()
    }
}

/// The framing in which a file that was taken for one message also reads. A pipe could not be opened again.
fn framing_as_shard(source: &Source) -> Option<Framing> {
    source.path().is_file().then(|| source.reader.possible_framing()).flatten()
}
