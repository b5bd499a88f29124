//! The files that hold an ONNX model's external data. They belong to the model, and go wherever it is written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wiretree::reflect::DynamicMessage;
use wiretree_onnx::{DataFile, ExternalDataError};

use super::loss::{Loss, Losses};
use crate::input::Input;
use crate::output::{self, provisional};
use crate::terminal::warn;
use crate::{model, protected};

pub struct DataFiles {
    /// The input's folder. Standard input has none.
    from: Option<PathBuf>,
    output: Option<PathBuf>,
    /// The locations that the written models name.
    needed: BTreeSet<String>,
    /// Those that the models named before they were edited. `None` where nothing is edited.
    original: Option<BTreeSet<String>>,
    /// The file that each location stands for, over all inputs.
    joined: BTreeMap<String, PathBuf>,
}

impl DataFiles {
    pub fn new(input: &Path, output: Option<&Path>) -> Self {
        let output = output.filter(|path| *path != Path::new("-")).map(Path::to_owned);
        Self { from: folder_of_input(input), output, needed: BTreeSet::new(), original: None, joined: BTreeMap::new() }
    }

    /// Goes on to the models of another input.
    pub fn change_input(&mut self, input: &Path) {
        self.from = folder_of_input(input);
        self.needed.clear();
    }

    /// Notes that this model is about to be edited. Fails if the output would overwrite its data.
    pub fn note_original(&mut self, message: &DynamicMessage) -> Result<()> {
        let locations = model::data_locations(message);
        locations.iter().try_for_each(|location| self.protect_location(location))?;
        self.original.get_or_insert_default().extend(locations);
        Ok(())
    }

    /// Notes that this model is written.
    pub fn need(&mut self, message: &DynamicMessage) -> Result<()> {
        for location in model::data_locations(message) {
            self.protect_location(&location)?;
            let data = self.from.as_deref().unwrap_or(Path::new(".")).join(&location);
            let earlier = self.joined.entry(location.clone()).or_insert_with(|| data.clone());
            ensure!(
                *earlier == data || protected::is_same_file(earlier, &data),
                "{} and {} belong to different models, and would have one name in the output",
                earlier.display(),
                data.display()
            );
            self.needed.insert(location);
        }
        Ok(())
    }

    fn protect_location(&self, location: &str) -> Result<()> {
        // Nothing is opened here, so a location that ONNX would refuse is protected as well.
        let path = self.from.as_deref().unwrap_or(Path::new(".")).join(location);
        self.ensure_not_output(&path)?;
        protected::add(&path)
    }

    fn ensure_not_output(&self, data: &Path) -> Result<()> {
        let is_output = self.output.as_deref().is_some_and(|output| protected::is_same_file(output, data));
        ensure!(!is_output, "the output would overwrite {}, which holds the model's data", data.display());
        Ok(())
    }

    /// Copies the data files to the output's folder. The copies stay only if the output is then put in place.
    pub fn bring_along(&self, losses: &mut Losses) -> Result<()> {
        use ExternalDataError::{InMemory, Missing, NoLocation, NotAFileName};
        let Some(to) = self.output.as_deref().map(output::folder_of) else { return Ok(()) };
        if self.from.as_ref().is_some_and(|from| same_file::is_same_file(from, to).unwrap_or(false)) {
            return Ok(());
        }
        let mut absent = Vec::new();
        for location in &self.needed {
            match self.from.as_ref().map_or(Err(Missing), |from| DataFile::find(from, location)) {
                Ok(original) => {
                    let copy = to.join(&original.relative);
                    let (from, into) = (original.path.display(), copy.display());
                    place(&original, to, location).with_context(|| format!("cannot copy {from} to {into}"))?;
                    self.ensure_not_output(&copy)?;
                }
                // The input has no such data either, so none is lost. But only a filter may point a model at other data.
                Err(Missing | InMemory | NoLocation | NotAFileName) => {
                    self.ensure_not_output(&to.join(location))?;
                    if DataFile::find(to, location).is_err() {
                        absent.push(location);
                    } else if self.original.as_ref().is_none_or(|original| original.contains(location)) {
                        let cause =
                            "it is not beside the input, and the file of that name there may be another model's";
                        losses.admit(Loss::DataFile { location: location.clone(), cause: cause.into() })?;
                    }
                }
                Err(cause) => losses.admit(Loss::DataFile { location: location.clone(), cause: cause.to_string() })?,
            }
        }
        if let [first, others @ ..] = &absent[..] {
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            warn(format_args!("the external data {first:?}{others} was not found, so {} lacks it", to.display()));
        }
        Ok(())
    }
}

fn folder_of_input(input: &Path) -> Option<PathBuf> {
    (input != Path::new("-")).then(|| output::folder_of(input).to_owned())
}

/// Sees to it that `location` in `folder` holds what `original` does.
fn place(original: &DataFile, folder: &Path, location: &str) -> Result<()> {
    match DataFile::find(folder, location) {
        Ok(there) if there.size == original.size && have_same_bytes(&there.path, &original.path)? => return Ok(()),
        Ok(_) => bail!("a different file is there already"),
        Err(ExternalDataError::Missing | ExternalDataError::InMemory) => {}
        Err(error) => bail!(error),
    }
    let mut parent = folder.to_owned();
    for name in original.relative.parent().into_iter().flatten() {
        parent.push(name);
        if !parent.is_dir() {
            provisional::add(|| fs::create_dir(&parent).map(|()| parent.clone()))?;
        }
    }
    Ok(output::copy_provisionally(&original.path, &folder.join(&original.relative))?)
}

fn have_same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let (mut a, mut b) = (Input::open(a)?.into_reader(), Input::open(b)?.into_reader());
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let common = left.len().min(right.len());
        if common == 0 || left[..common] != right[..common] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(common);
        b.consume(common);
    }
}
