use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

use wiretree::prelude::*;

use crate::sample::Reading;
use crate::{ResourceStatistics, ResourceStatisticsBuilder as Statistics};

/// What a read gives when the cgroup was removed after the file was opened.
const ENODEV: i32 = 19;

type Setter = fn(&mut Statistics, u64) -> &mut Statistics;

const CPU_STAT: [(&str, Setter); 5] = [
    ("user_usec", |s, usec| s.set_cpus_user_time_secs(seconds(usec))),
    ("system_usec", |s, usec| s.set_cpus_system_time_secs(seconds(usec))),
    ("throttled_usec", |s, usec| s.set_cpus_throttled_time_secs(seconds(usec))),
    ("nr_periods", |s, count| s.set_cpus_nr_periods(narrow(count))),
    ("nr_throttled", |s, count| s.set_cpus_nr_throttled(narrow(count))),
];

const MEMORY_STAT: [(&str, Setter); 5] = [
    ("anon", |s, bytes| s.set_mem_anon_bytes(bytes).set_mem_rss_bytes(bytes)),
    ("file", |s, bytes| s.set_mem_file_bytes(bytes).set_mem_cache_bytes(bytes)),
    // The kernel counts tmpfs and shared memory under `file`, but cannot drop them as it drops a cache.
    ("shmem", |s, bytes| {
        let cache = s.mem_cache_bytes().saturating_sub(bytes);
        s.set_mem_cache_bytes(cache)
    }),
    ("file_mapped", Statistics::set_mem_mapped_file_bytes),
    ("unevictable", Statistics::set_mem_unevictable_bytes),
];

pub(super) fn check(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder).map_err(|error| super::cannot_read(folder, &error))?;
    let has = |file: &str| folder.join(file).exists();
    let fault = if has("tasks") {
        "is a cgroup of version 1, and only version 2 is read"
    } else if !["cgroup.controllers", "cpu.stat", "memory.current", "memory.stat"].into_iter().any(has) {
        "is not a cgroup v2 folder"
    } else {
        return Ok(());
    };
    Err(io::Error::new(io::ErrorKind::InvalidInput, format!("{} {fault}", folder.display())))
}

/// None once the cgroup is gone or has no process left. The fields of a controller that is not enabled stay unset.
pub(super) fn measure(folder: &Path) -> io::Result<Option<Reading>> {
    let mut statistics = ResourceStatistics::builder();
    for (file, setters) in [("cpu.stat", &CPU_STAT[..]), ("memory.stat", &MEMORY_STAT[..])] {
        let counters = read_counters(&folder.join(file))?;
        for (key, set) in setters {
            if let Some(&value) = counters.get(*key) {
                set(&mut statistics, value);
            }
        }
    }
    let current = folder.join("memory.current");
    if let Some(text) = read(&current)? {
        statistics.set_mem_total_bytes(text.trim().parse().map_err(|_| not_understood(&current, &text))?);
    }
    if let Some(processes) = count_members(folder, "cgroup.procs")? {
        statistics.set_processes(narrow(processes));
    }
    if let Some(threads) = count_members(folder, "cgroup.threads")? {
        statistics.set_threads(narrow(threads));
    }
    let has_cpu_quota = read(&folder.join("cpu.max"))?.is_some_and(|text| !text.starts_with("max"));

    // Asked last, so that a removal midway does not pass for missing controllers.
    let is_empty = match read_counters(&folder.join("cgroup.events"))?.get("populated") {
        Some(&populated) => populated == 0,
        None => statistics.processes_opt() == Some(0),
    };
    Ok((folder.exists() && !is_empty).then_some(Reading { statistics, has_cpu_quota, reaped_cpu_secs: 0.0 }))
}

/// Counts the ids that `file` lists in the cgroup and all below it.
fn count_members(folder: &Path, file: &str) -> io::Result<Option<u64>> {
    let mut count = None;
    for entry in super::walk(folder, |_| true) {
        let (path, _) = entry?;
        if path.ends_with(file)
            && let Some(ids) = read(&path)?
        {
            *count.get_or_insert(0) += ids.lines().count() as u64;
        }
    }
    Ok(count)
}

fn read_counters(path: &Path) -> io::Result<HashMap<String, u64>> {
    let counter = |line: &str| {
        let (key, value) = line.split_once(' ')?;
        Some((key.to_owned(), value.trim().parse().ok()?))
    };
    let text = read(path)?.unwrap_or_default();
    let lines = text.lines().filter(|line| !line.is_empty());
    lines.map(|line| counter(line).ok_or_else(|| not_understood(path, line))).collect()
}

/// None if this cgroup has no such file, or has just gone. A threaded cgroup does not support `cgroup.procs`.
fn read(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::Unsupported) => Ok(None),
        Err(error) if error.raw_os_error() == Some(ENODEV) => Ok(None),
        Err(error) => Err(super::cannot_read(path, &error)),
    }
}

fn not_understood(path: &Path, text: &str) -> io::Error {
    let message = format!("{}: expected a whole number in {:?}", path.display(), text.trim());
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn seconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e6
}

fn narrow(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
