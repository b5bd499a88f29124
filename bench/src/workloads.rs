//! The inputs of the library rows, in sets: two that scripts make, and any folder of the user's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

const SHARED: [&str; 2] = [include_str!("../workloads/files.py"), include_str!("../workloads/making.py")];
const SCHEMAS: [&str; 2] =
    [include_str!("../workloads/make_schemas.py"), include_str!("../workloads/tensorflow.proto")];
const SHAPES: [&str; 2] = [include_str!("../workloads/make_shapes.py"), include_str!("../workloads/shapes.proto")];
const EVENTS: [&str; 2] = [include_str!("../workloads/make_events.py"), include_str!("../workloads/events.proto")];

/// The files that make up a workload.
pub const EXTENSIONS: [&str; 3] = ["bin", "desc", "type"];

/// Workloads whose figures are averaged together.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Set {
    /// Six of real schemas, which alone have generated code
    Schemas,
    /// Four of the shapes that those lack
    Shapes,
    /// The folder given with --data
    Data,
}

impl Set {
    pub const ALL: [Self; 3] = [Self::Schemas, Self::Shapes, Self::Data];

    pub fn name(self) -> &'static str {
        match self {
            Self::Schemas => "schemas",
            Self::Shapes => "shapes",
            Self::Data => "data",
        }
    }

    /// The paths of its workloads, without an extension.
    pub fn stems(self, data: Option<&Path>) -> Result<Vec<PathBuf>> {
        match self {
            Self::Schemas => {
                let folder = schemas()?;
                Ok(harness::Workload::ALL.iter().map(|workload| folder.join(workload.name())).collect())
            }
            Self::Shapes => stems_in(&shapes()?),
            Self::Data => stems_in(data.context("the set `data` needs --data")?),
        }
    }
}

/// Fills [`harness::folder`], unless the same scripts already have.
pub fn schemas() -> Result<PathBuf> {
    make("schemas", SCHEMAS, |folder| {
        let mesos = folder.join("mesos.desc");
        fs::write(&mesos, oracles::mesos::descriptor_set()?)?;
        Ok(Some(mesos))
    })
}

/// The folder of [`Set::Shapes`].
pub fn shapes() -> Result<PathBuf> {
    make("shapes", SHAPES, |_| Ok(None))
}

/// The folder of the workload `events`, and of ten shards of such messages, `events-N.binpb`, of 100 MB each.
pub fn events() -> Result<PathBuf> {
    make("events", EVENTS, |_| Ok(None))
}

/// Runs `make_NAME.py`, with the file that `input` provides.
fn make(name: &str, sources: [&str; 2], input: fn(&Path) -> Result<Option<PathBuf>>) -> Result<PathBuf> {
    let pin = [SHARED, sources].concat().concat();
    oracles::install(&format!("workloads-{name}"), &pin, "protoc and Python's protobuf", |folder| {
        let protoc = oracles::protobuf::prefix()?.join("bin/protoc");
        oracles::run(script(&format!("make_{name}.py"))?.args([folder, &protoc]).args(input(folder)?))
    })
}

/// Python, set to run a script of the folder `workloads`.
pub fn script(name: &str) -> Result<std::process::Command> {
    let mut python = oracles::python::protobuf()?.command();
    python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("workloads").join(name));
    Ok(python)
}

fn stems_in(folder: &Path) -> Result<Vec<PathBuf>> {
    const LAYOUT: &str = "a workload is NAME.bin, of length-delimited messages, NAME.desc, their descriptor set, and \
                          NAME.type, the full name of their type";
    let mut stems = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))? {
        let path = entry?.path();
        // Descriptor sets are often kept for other ends.
        if path.extension().is_some_and(|extension| extension == "bin" || extension == "type") {
            stems.push(path.with_extension(""));
        }
    }
    stems.sort();
    stems.dedup();
    ensure!(!stems.is_empty(), "{} holds no workload: {LAYOUT}", folder.display());
    for file in stems.iter().flat_map(|stem| EXTENSIONS.map(|extension| stem.with_added_extension(extension))) {
        ensure!(file.is_file(), "{} is missing: {LAYOUT}", file.display());
    }
    Ok(stems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_needs_all_files_of_each_workload() -> Result<()> {
        let folder = oracles::scratch("bench-data")?;
        let complaint = || stems_in(&folder).unwrap_err().to_string();
        assert!(complaint().contains("holds no workload"));
        for (file, missing) in [("log.v2.type", "log.v2.bin is missing"), ("log.v2.bin", "log.v2.desc is missing")] {
            fs::write(folder.join(file), "")?;
            assert!(complaint().contains(missing), "{}", complaint());
        }
        fs::write(folder.join("log.v2.desc"), "")?;
        fs::write(folder.join("README.md"), "")?;
        assert_eq!(stems_in(&folder)?, [folder.join("log.v2")]);
        Ok(())
    }
}
