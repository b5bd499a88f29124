//! Writing messages as the rows of Parquet, Arrow or CSV, under the same guards as other output.

mod args;
mod shards;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use wiretree_arrow::Mapping;
use wiretree_arrow::files::{Batcher, TableFormat};
use wiretree_records::{Compression, FileName};

pub use self::args::TableArgs;
use self::shards::Shards;
use super::data_files::DataFiles;
use super::loss::{Loss, Losses, Stake};
use super::{TargetArgs, shard_paths};
use crate::model;
use crate::output::{self, Output};
use crate::source::Source;

/// The files of a table that is yet to get its columns. Finding those can take long, so a bad output is refused first.
pub struct TableFiles {
    format: TableFormat,
    compression: Compression,
    outputs: Vec<Output>,
    losses: Losses,
    data_files: Option<DataFiles>,
}

impl TableFiles {
    /// `joins` says that further inputs follow the `first`.
    pub fn open(
        format: TableFormat,
        args: &TargetArgs,
        first: &Source,
        joins: bool,
        shards: Option<u32>,
    ) -> Result<Self> {
        ensure!(args.to_framing.is_none() && !args.canonical, "--to-framing and --canonical are not for {format}");
        let path = args.output.as_deref();
        let compression = path.map_or(Compression::None, outer_compression);
        ensure!(
            compression == Compression::None || format == TableFormat::Csv,
            "no program would open {format} inside {}; end the name in .{}",
            compression.name(),
            format.name()
        );
        let replaced = path.filter(|path| !joins && shards.is_none() && output::would_replace(path, first.path()));
        let open = if format == TableFormat::Csv { Output::text } else { Output::binary };
        let paths = shards.map_or(Ok(vec![args.output.clone()]), |count| shard_paths(path, count))?;
        let outputs = paths.iter().map(|path| replaced.map_or_else(|| open(path.as_deref()), Output::replacing));
        let outputs = outputs.collect::<Result<Vec<_>>>()?;

        let mut losses = Losses::new(Stake::of(&outputs[0]), args.allow_loss);
        let loss = Loss::Other("whatever the new table has no column for");
        losses.admit(loss).with_context(|| first.name().to_owned())?;
        let holds_models = first.schema().is_some_and(|schema| model::is_model(&schema.ty));
        Ok(Self {
            format,
            compression,
            outputs,
            losses,
            data_files: holds_models.then(|| DataFiles::new(first.path(), path)),
        })
    }

    pub fn begin(self, mapping: &Mapping) -> Result<TableTarget> {
        let shards = Shards::new(self.outputs, self.format, self.compression, mapping.schema())?;
        Ok(TableTarget { batcher: Batcher::new(mapping), shards, losses: self.losses, data_files: self.data_files })
    }
}

/// Only the last extension counts, since `part-0.snappy.parquet` is compressed inside.
fn outer_compression(path: &Path) -> Compression {
    let last = Path::new("_").with_extension(path.extension().unwrap_or_default());
    FileName::of(last).choice().compression.unwrap_or(Compression::None)
}

/// A destination for rows. Nothing counts as written until it is finished.
pub struct TableTarget {
    batcher: Batcher,
    shards: Shards,
    losses: Losses,
    data_files: Option<DataFiles>,
}

impl TableTarget {
    /// Writes all that is wanted of `source`.
    pub fn copy(&mut self, source: &mut Source) -> Result<()> {
        if let Some(files) = &mut self.data_files {
            files.change_input(source.path());
        }
        while let Some(message) = source.next().transpose()? {
            source.add_to(&mut self.batcher, &message)?.map_or(Ok(()), |batch| self.shards.write(batch))?;
            match &mut self.data_files {
                // Each model must be seen here, so none go to other threads.
                Some(files) => files.need(&message).with_context(|| source.last_place())?,
                None => source.share_batches(&mut self.batcher, |batch| self.shards.write(batch))?,
            }
        }
        if let Some(files) = self.data_files.as_ref().filter(|_| self.losses.stake() == Stake::Copy) {
            files.bring_along(&mut self.losses).with_context(|| source.name().to_owned())?;
        }
        Ok(())
    }

    /// Ends the tables, and puts the files in their place.
    pub fn finish(mut self) -> Result<()> {
        self.batcher.flush().map_or(Ok(()), |batch| self.shards.write(batch))?;
        Output::finish_together(self.shards.close()?)
    }
}
