//! Comparing the weights that two ONNX models keep in other files.
//!
//! Tensors are paired as the diff of the models pairs them, and their bytes are compared wherever they lie. So moving
//! weights to another file, or into the model, changes the fields that say where they are and nothing else.

use std::collections::HashSet;
use std::fmt;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use wiretree::diff::{self, Change, Counterparts, Summary};
use wiretree::prelude::*;
use wiretree::reflect::DynamicMessage;
use wiretree_onnx::{Extent, TensorProto};

use crate::input::Input;
use crate::model;
use crate::terminal::{count, safe};

const BUFFER: usize = 256 << 10;

/// The comparison of all the models in two files.
pub struct Weights<'a> {
    files: [&'a Path; 2],
    not_compared: u64,
    first_obstacle: Option<anyhow::Error>,
}

/// A tensor whose data differs.
pub struct Difference {
    path: String,
    name: String,
    location: String,
    summary: Summary,
}

impl<'a> Weights<'a> {
    pub fn new(files: [&'a Path; 2]) -> Self {
        Self { files, not_compared: 0, first_obstacle: None }
    }

    /// If the messages are models, compares their external data. Where that is inline on the other side, the addition
    /// or removal of `raw_data` is taken out of `changes`.
    pub fn compare(&mut self, messages: [&DynamicMessage; 2], changes: &mut Vec<Change>) -> Result<Vec<Difference>> {
        let [Some(before), Some(after)] = messages.map(model::of) else { return Ok(Vec::new()) };
        if before.external_tensors().chain(after.external_tensors()).next().is_none() {
            return Ok(Vec::new());
        }
        let (mut differences, mut moved) = (Vec::new(), HashSet::new());
        for Counterparts { path, messages, .. } in
            diff::counterparts(&before, &after, &TensorProto::descriptor(), &diff::Options::new())?
        {
            let tensors: [TensorProto; 2] = [messages[0].to_message()?, messages[1].to_message()?];
            let Some(external) = tensors.iter().rev().find_map(TensorProto::external) else { continue };
            // Numbers in a list such as `float_data` are among the changes already.
            if !tensors.iter().all(|tensor| tensor.external().is_some() || tensor.has_raw_data()) {
                continue;
            }
            let extents = [0, 1].map(|side| locate(&tensors[side], &path, self.files[side]));
            let (before, after) = match extents {
                [Ok(Some(before)), Ok(Some(after))] if is_same(&before, &after) => continue,
                [Ok(before), Ok(after)] => (open(&tensors[0], before)?, open(&tensors[1], after)?),
                [Err(obstacle), _] | [_, Err(obstacle)] => {
                    self.not_compared += 1;
                    self.first_obstacle.get_or_insert(obstacle);
                    continue;
                }
            };
            let summary =
                Summary::of_streams(before, after).with_context(|| format!("cannot compare the data of {path}"))?;
            if tensors.iter().all(|tensor| tensor.external().is_some() != tensor.has_raw_data()) {
                moved.insert(format!("{path}.raw_data"));
            }
            if summary.differing > 0 {
                let (name, location) = (tensors[1].name().to_owned(), external.location().to_owned());
                differences.push(Difference { path, name, location, summary });
            }
        }
        changes.retain(|change| !moved.contains(change.path()));
        Ok(differences)
    }

    /// Fails if some data could not be compared.
    pub fn finish(self) -> Result<()> {
        let Some(obstacle) = self.first_obstacle else { return Ok(()) };
        let tensors = count(self.not_compared, "tensor");
        Err(anyhow!(
            "the data of {tensors} was not compared: {obstacle:#}; --no-external-data compares the models alone"
        ))
    }
}

/// Where the data of the tensor at `path` of the model in `file` is; `None` if it is inline.
fn locate(tensor: &TensorProto, path: &str, file: &Path) -> Result<Option<Extent>> {
    let Some(external) = tensor.external() else { return Ok(None) };
    // The current folder is likely to be the other model's, whose weights would then be compared with themselves.
    ensure!(file != Path::new("-"), "a model on standard input has no folder");
    let extent = external.locate(model::folder(file)).map_err(|error| model::damage(path, external, &error));
    extent.map(Some).with_context(|| file.display().to_string())
}

/// An edited model usually lies beside its original and shares its data, which then need not be read.
fn is_same(a: &Extent, b: &Extent) -> bool {
    (a.offset, a.length) == (b.offset, b.length) && same_file::is_same_file(&a.path, &b.path).unwrap_or(false)
}

fn open(tensor: &TensorProto, extent: Option<Extent>) -> Result<Box<dyn BufRead + '_>> {
    let Some(extent) = extent else { return Ok(Box::new(tensor.raw_data())) };
    // As an `Input`, the file is watched for changes like the models.
    let data = Input::open(&extent.path)?;
    let file = data.file().with_context(|| format!("{} is no longer a file", data.name()))?;
    file.as_file().seek(SeekFrom::Start(extent.offset))?;
    Ok(Box::new(BufReader::with_capacity(BUFFER, data.take(extent.length))))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, name, location, summary } = self;
        write!(f, "~ {path} (data of {name:?} in {}): {summary}", safe(location))
    }
}
