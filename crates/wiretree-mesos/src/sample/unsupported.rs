//! Stands in for `linux` elsewhere, and refuses.

use std::io;
use std::path::Path;

use super::{Reading, Source, Workload};

pub(super) enum Probe {}

impl Probe {
    pub(super) fn attach(_: &Source, _: Option<&Path>) -> io::Result<Self> {
        needs_linux()
    }

    pub(super) fn name(&self) -> &str {
        match *self {}
    }
}

pub(super) fn measure(_: &[(Workload, Probe)]) -> io::Result<Vec<Option<Reading>>> {
    needs_linux()
}

pub(super) fn cpus_and_memory() -> io::Result<(usize, u64)> {
    needs_linux()
}

fn needs_linux<T>() -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "sampling processes and cgroups needs Linux"))
}
