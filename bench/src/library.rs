//! The rows that time a library, each cell in a worker process of its own.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use harness::Row::{self, Build, Canonical, Edit, Encode, FromJson, Parse, Read, ToJson, Write};
use harness::Workload;

use crate::cell::Cell;
use crate::results::Measurement;
use crate::selection::Selection;

/// Each implementation, the worker that holds it, and the rows it has an API for.
const IMPLEMENTATIONS: &[(&str, &str, &[Row])] = &[
    ("wiretree", "subject", Row::ALL),
    ("wiretree-top-down", "subject", &[Build]),
    ("wiretree-reversed", "subject", &[Build]),
    ("wiretree-dynamic", "subject", &[Parse, Read, Write, Canonical, Edit, ToJson, FromJson]),
    ("upb", "upb", &[Parse, Write, Canonical]),
    ("buffa-views", "peers", &[Parse, Read, Write, Canonical, Build, Encode, ToJson]),
    ("buffa", "peers", &[Parse, Read, Write, Canonical, Edit, Build, ToJson, FromJson]),
    ("prost", "peers", &[Parse, Read, Write, Canonical, Edit, Build, Encode]),
    ("prost-reflect", "peers", &[Parse, Read, Write, Canonical, Edit, ToJson, FromJson]),
];

/// Otherwise glibc gives memory back after each large message, and page faults are timed rather than the library.
pub const KEEP_THE_HEAP: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.trim_threshold=1073741824:glibc.malloc.mmap_threshold=33554432");

/// A built worker and the cell to ask of it.
pub struct Worker {
    program: PathBuf,
    implementation: &'static str,
    row: Row,
    workload: Workload,
}

/// Builds the workers that the selection needs. The cells that are compared with each other come side by side.
pub fn workers(selection: &Selection, built_peers: Option<PathBuf>) -> Result<Vec<Worker>> {
    let mut programs = BTreeMap::from_iter(built_peers.map(|program| ("peers", program)));
    let mut workers = Vec::new();
    for &row in Row::ALL {
        for &workload in Workload::ALL {
            for &(implementation, worker, rows) in IMPLEMENTATIONS {
                if rows.contains(&row) && selection.includes(row.name(), implementation, workload.name()) {
                    if !programs.contains_key(worker) {
                        programs.insert(worker, if worker == "upb" { build_upb()? } else { build_crate(worker)? });
                    }
                    workers.push(Worker { program: programs[worker].clone(), implementation, row, workload });
                }
            }
        }
    }
    Ok(workers)
}

/// Builds a worker with the profile of this program, so that it lands beside it.
pub fn build_crate(name: &str) -> Result<PathBuf> {
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    eprintln!("building {name}");
    oracles::run(crate::cargo().args(["build", "--quiet", "--profile", profile, "--package", name]))?;
    Ok(env::current_exe()?.with_file_name(name))
}

fn build_upb() -> Result<PathBuf> {
    let (prefix, program) = (oracles::protobuf::prefix()?, crate::work_folder("upb")?.join("worker"));
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-O3", "-DNDEBUG", &format!("-DWORKLOADS={:?}", harness::folder())]);
    compiler.arg("-I").arg(prefix.join("include")).arg(concat!(env!("CARGO_MANIFEST_DIR"), "/upb/worker.cc"));
    compiler.args([prefix.join("lib/libupb.a"), prefix.join("lib/libutf8_range.so")]);
    compiler.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(prefix.join("lib"));
    oracles::run(compiler.arg("-o").arg(&program))?;
    Ok(program)
}

impl Worker {
    /// A cell whose cost is the seconds of a pass.
    pub fn timed(self) -> Result<Cell> {
        Ok(Cell::new(self.verified()?, move || {
            Ok(String::from_utf8(oracles::output(&mut self.command(&[""; 0], "time"))?)?.trim().parse()?)
        }))
    }

    /// A cell whose cost is the instructions of a pass.
    pub fn counted(self) -> Result<Cell> {
        const PASSES: u8 = 3;
        let name = [self.row.name(), self.implementation, self.workload.name()].join(".");
        let profile = crate::work_folder("callgrind")?.join(name);
        let output = format!("--callgrind-out-file={}", profile.display());
        Ok(Cell::new(self.verified()?, move || {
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
        let mut labels = Measurement::new(self.row.name(), self.implementation, self.workload.name());
        labels.bytes = Some(self.workload.records("bin").iter().map(|message| message.len() as u64).sum());
        let shown = oracles::output(&mut self.command(&[""; 0], "show"))?;
        crate::verify::outputs(self.row, self.workload, &harness::records(&shown))
            .with_context(|| labels.to_string())?;
        Ok(labels)
    }

    fn command(&self, wrapper: &[impl AsRef<OsStr>], mode: &str) -> Command {
        let mut words = wrapper.iter().map(AsRef::as_ref).chain([self.program.as_os_str()]);
        let mut command = Command::new(words.next().expect("at least the worker"));
        command.args(words).args([self.implementation, self.row.name(), self.workload.name(), mode]);
        command.envs([KEEP_THE_HEAP]);
        command
    }
}
