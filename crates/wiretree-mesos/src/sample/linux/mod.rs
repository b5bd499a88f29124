//! Reads `/proc`, cgroup v2 folders and sandboxes. Anything in them may vanish at any moment.

mod cgroup;
mod disk;
mod process;

use std::io;
use std::path::{Path, PathBuf};

use procfs::{CpuInfo, Current, Meminfo};

use self::process::{Processes, Root};
use super::{Reading, Source, Workload};

/// A source that was found to exist.
pub(super) struct Probe {
    name: String,
    target: Target,
    sandbox: Option<PathBuf>,
}

enum Target {
    Tree(Root),
    Cgroup(PathBuf),
}

impl Probe {
    pub(super) fn attach(source: &Source, sandbox: Option<&Path>) -> io::Result<Self> {
        let (name, target) = match source {
            Source::ProcessTree(pid) => Root::find(*pid).map(|(name, root)| (name, Target::Tree(root)))?,
            Source::Cgroup(folder) => {
                cgroup::check(folder)?;
                let folder = resolve(folder)?;
                (folder.file_name().unwrap_or_default().display().to_string(), Target::Cgroup(folder))
            }
        };
        Ok(Self { name, target, sandbox: sandbox.map(resolve).transpose()? })
    }

    /// The name of the program or folder.
    pub(super) fn name(&self) -> &str {
        &self.name
    }
}

/// One reading for each workload; none where it has ended.
pub(super) fn measure(watched: &[(Workload, Probe)]) -> io::Result<Vec<Option<Reading>>> {
    let has_trees = watched.iter().any(|(_, probe)| matches!(probe.target, Target::Tree(_)));
    let processes = if has_trees { Processes::list()? } else { Processes::default() };

    let measure_one = |(workload, probe): &(Workload, Probe)| {
        let mut reading = match &probe.target {
            Target::Tree(root) => processes.measure(root),
            Target::Cgroup(folder) => cgroup::measure(folder)?,
        };
        if let (Some(reading), Some(sandbox)) = (&mut reading, &probe.sandbox) {
            disk::measure(sandbox, &workload.allocated, &mut reading.statistics)?;
        }
        Ok(reading)
    };
    watched.iter().map(measure_one).collect()
}

pub(super) fn cpus_and_memory() -> io::Result<(usize, u64)> {
    let cpus = CpuInfo::current().map_err(io::Error::other)?.num_cores();
    Ok((cpus, Meminfo::current().map_err(io::Error::other)?.mem_total))
}

fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().map_err(|error| cannot_read(path, &error))
}

fn cannot_read(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
}

/// Everything under a folder that is `wanted`, itself included, less what vanishes on the way. Links are not followed.
fn walk(
    folder: &Path,
    wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = io::Result<(PathBuf, std::fs::Metadata)>> {
    walkdir::WalkDir::new(folder).into_iter().filter_entry(move |entry| wanted(entry.path())).filter_map(|entry| {
        match entry.and_then(|entry| Ok((entry.path().to_owned(), entry.metadata()?))) {
            Err(error) if error.io_error().is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound) => None,
            other => Some(other.map_err(io::Error::from)),
        }
    })
}
