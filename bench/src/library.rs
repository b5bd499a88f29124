//! The rows that time a library, each cell in a worker process of its own.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;
use std::{env, fs};

use anyhow::{Context, Result};
use harness::Row::{self, Build, Canonical, Edit, Encode, FromJson, Memory, Parse, Read, ToJson, Write};

use crate::cell::Cell;
use crate::reference::Reference;
use crate::results::Measurement;
use crate::selection::Selection;
use crate::upb;
use crate::workloads::Set;

/// Each implementation, the worker that holds it, and its rows. The Rust peers have one way to write, so `write` would
/// only repeat their `canonical`.
const IMPLEMENTATIONS: &[(&str, &str, &[Row])] = &[
    ("wiretree", "subject", Row::ALL),
    ("wiretree-top-down", "subject", &[Build]),
    ("wiretree-reversed", "subject", &[Build]),
    ("wiretree-derive", "subject", &[Parse, Encode]),
    ("wiretree-dynamic", "subject", &[Parse, Read, Write, Canonical, Edit, ToJson, FromJson, Memory]),
    (upb::PACKAGED, upb::PACKAGED, &[Parse, Write, Canonical, Memory]),
    (upb::FAST_TABLE, upb::FAST_TABLE, &[Parse, Write, Canonical, Memory]),
    ("buffa-views", "peers", &[Parse, Read, Canonical, Build, Encode, ToJson, Memory]),
    ("buffa", "peers", &[Parse, Read, Canonical, Edit, Build, ToJson, FromJson, Memory]),
    ("prost", "peers", &[Parse, Read, Canonical, Edit, Build, Encode, Memory]),
    ("prost-reflect", "peers", &[Parse, Read, Canonical, Edit, ToJson, FromJson, Memory]),
];

/// Those that load a schema at run time, and so can take any workload.
const DYNAMIC: [&str; 4] = ["wiretree-dynamic", upb::PACKAGED, upb::FAST_TABLE, "prost-reflect"];

/// Those whose parsed messages do not need the input any more.
const COPYING: [&str; 3] = ["buffa", "prost", "prost-reflect"];

/// Otherwise the blocks that glibc keeps for reuse would count as held.
const NO_CACHE: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0");

/// Otherwise glibc gives memory back after each large message, and page faults are timed rather than the library.
pub const KEEP_THE_HEAP: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=1073741824:glibc.malloc.mmap_threshold=33554432");

/// A built worker and the cell to ask of it.
pub struct Worker {
    program: PathBuf,
    implementation: &'static str,
    row: Row,
    workload: Rc<Reference>,
}

/// Builds the workers that the selection needs. The cells that are compared with each other come side by side.
pub fn workers(selection: &Selection, built_peers: Option<PathBuf>) -> Result<Vec<Worker>> {
    let mut programs = BTreeMap::from_iter(built_peers.map(|program| ("peers", program)));
    let mut workers = Vec::new();
    let workloads = workloads(selection)?;
    for &row in Row::ALL {
        for workload in &workloads {
            for &(implementation, worker, rows) in IMPLEMENTATIONS {
                let can_run = workload.set == Set::Schemas || (DYNAMIC.contains(&implementation) && row != Edit);
                if can_run && rows.contains(&row) && selection.includes_library(row, implementation) {
                    if !programs.contains_key(worker) {
                        programs.insert(worker, build(worker)?);
                    }
                    let (program, workload) = (programs[worker].clone(), workload.clone());
                    workers.push(Worker { program, implementation, row, workload });
                }
            }
        }
    }
    Ok(workers)
}

fn workloads(selection: &Selection) -> Result<Vec<Rc<Reference>>> {
    let mut workloads = Vec::new();
    for set in selection.sets() {
        for stem in set.stems(selection.data.as_deref())? {
            if selection.includes_workload(&stem.file_name().unwrap_or_default().to_string_lossy()) {
                workloads.push(Rc::new(Reference::new(set, &stem)?));
            }
        }
    }
    Ok(workloads)
}

fn build(worker: &str) -> Result<PathBuf> {
    match worker {
        upb::PACKAGED => upb::build_packaged(),
        upb::FAST_TABLE => upb::build_fast_table(),
        name => build_crate(name),
    }
}

/// Builds a worker with the profile of this program, so that it lands beside it.
pub fn build_crate(name: &str) -> Result<PathBuf> {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    eprintln!("building {name}");
    oracles::run(crate::cargo().args(["build", "--quiet", "--profile", profile, "--package", name]))?;
    Ok(env::current_exe()?.with_file_name(name))
}

impl Worker {
    /// A cell whose cost is the seconds of a pass.
    pub fn timed(self) -> Result<Cell> {
        if self.row == Memory {
            return self.weighed();
        }
        Ok(Cell::sliced(self.verified()?, move || numbers(&mut self.command(&[""; 0], "measure"))))
    }

    /// A cell whose cost is the bytes that the parsed messages keep alive.
    fn weighed(self) -> Result<Cell> {
        let input = if COPYING.contains(&self.implementation) { 0 } else { self.workload.bytes };
        Ok(Cell::exact(self.verified()?, move || {
            let heap = numbers(self.command(&[""; 0], "measure").envs([NO_CACHE]))?;
            Ok(heap.first().context("no number")? + input as f64)
        }))
    }

    /// A cell whose cost is the instructions of a pass.
    pub fn counted(self) -> Result<Cell> {
        const PASSES: u8 = 3;
        if self.row == Memory {
            return self.weighed();
        }
        let name = [self.row.name(), self.implementation, &self.workload.name].join(".");
        let profile = crate::work_folder("callgrind")?.join(name);
        let output = format!("--callgrind-out-file={}", profile.display());
        Ok(Cell::exact(self.verified()?, move || {
            let callgrind = ["valgrind", "--tool=callgrind", "--toggle-collect=*timed_pass*", &output];
            oracles::output(&mut self.command(&callgrind, &PASSES.to_string()))?;
            let profile = fs::read_to_string(&profile)?;
            let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")).context("no total")?;
            Ok(total.parse::<f64>()? / f64::from(PASSES))
        }))
    }

    pub fn repeat(&self, passes: u32, profiler: &[String]) -> Result<()> {
        let mut command = self.command(profiler, &passes.to_string());
        eprintln!("{command:?}");
        oracles::run(&mut command)
    }

    /// Checks what the worker produces, and returns the cell's labels.
    fn verified(&self) -> Result<Measurement> {
        let Reference { set, ref name, bytes, .. } = *self.workload;
        let labels = Measurement::new(self.row.name(), self.implementation, name);
        let labels = Measurement { set: Some(set), bytes: Some(bytes), ..labels };
        let checked = self.workload.check(self.row, &mut self.command(&[""; 0], "show"));
        checked.with_context(|| format!("{labels} fails its check; -r, -i and -w choose other cells"))?;
        Ok(labels)
    }

    fn command(&self, wrapper: &[impl AsRef<OsStr>], mode: &str) -> Command {
        let mut words = wrapper.iter().map(AsRef::as_ref).chain([self.program.as_os_str()]);
        let mut command = Command::new(words.next().expect("at least the worker"));
        command.args(words).args([self.implementation, self.row.name()]).arg(&self.workload.stem).arg(mode);
        command.envs([KEEP_THE_HEAP]);
        command
    }
}

fn numbers(worker: &mut Command) -> Result<Vec<f64>> {
    Ok(String::from_utf8(oracles::output(worker)?)?.lines().map(str::parse).collect::<Result<_, _>>()?)
}
