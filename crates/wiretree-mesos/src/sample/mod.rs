//! Measures real process trees and cgroups into a [`ResourceUsage`], as an agent's isolators do. It needs Linux.
//!
//! ```
//! use wiretree_mesos::sample::{Sampler, Source, Workload};
//!
//! # if cfg!(target_os = "linux") {
//! let mut sampler = Sampler::new(wiretree_mesos::sample::host_resources()?);
//! sampler.add(Workload::new(Source::ProcessTree(std::process::id()), "cpus:1;mem:512".parse()?))?;
//!
//! let usage = sampler.snapshot()?;
//! let statistics = usage.executors()[0].statistics();
//! assert!(statistics.mem_rss_bytes() > 0);
//! assert_eq!(statistics.mem_limit_bytes(), 512 << 20);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod unsupported;

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fmt, io};

use wiretree::prelude::*;

#[cfg(target_os = "linux")]
use self::linux as system;
#[cfg(not(target_os = "linux"))]
use self::unsupported as system;
use crate::resource_usage::Executor;
use crate::resources::Fixed;
use crate::{ResourceStatisticsBuilder, ResourceUsage, Resources, limits};

/// Where the processes of an executor are found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The process with this id, and its descendants.
    ProcessTree(u32),
    /// A cgroup v2 folder, and the groups below it.
    Cgroup(PathBuf),
}

/// An executor to be measured: where it runs, and what it was granted.
#[derive(Clone, Debug)]
pub struct Workload {
    source: Source,
    allocated: Resources,
    id: Option<String>,
    cpus_limit: Option<f64>,
    mem_limit: Option<f64>,
    sandbox: Option<PathBuf>,
}

impl Workload {
    /// An executor whose limits are its allocation.
    pub fn new(source: Source, allocated: Resources) -> Self {
        Self { source, allocated, id: None, cpus_limit: None, mem_limit: None, sandbox: None }
    }

    /// Sets the executor's id. The default is `pid-` and the process id, or `cgroup-` and the folder's name.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Declares a limit on CPUs other than the allocation. Infinity stands for all that the machine has.
    pub fn cpus_limit(mut self, cpus: f64) -> Self {
        self.cpus_limit = Some(cpus);
        self
    }

    /// Declares a limit on memory other than the allocation. Infinity stands for all that the machine has.
    pub fn mem_limit(mut self, mib: f64) -> Self {
        self.mem_limit = Some(mib);
        self
    }

    /// Also measures the space that this folder takes, as `du` does, against the allocated `disk`. Persistent volumes
    /// that are mounted in it are measured apart.
    pub fn sandbox(mut self, folder: impl Into<PathBuf>) -> Self {
        self.sandbox = Some(folder.into());
        self
    }

    fn describe(&self, probe: &system::Probe) -> Executor {
        let (default_id, container_id) = match &self.source {
            Source::ProcessTree(pid) => (format!("pid-{pid}"), format!("pid-{pid}")),
            Source::Cgroup(folder) => (format!("cgroup-{}", probe.name()), folder.display().to_string()),
        };
        let mut executor = Executor::builder();
        let info = executor.executor_info_mut().set_name(probe.name());
        info.executor_id_mut().set_value(self.id.as_ref().unwrap_or(&default_id));
        executor.container_id_mut().set_value(container_id);
        executor.add_all_allocated(self.allocated.to_messages()).build_partial()
    }

    fn state_limits(&self, has_cpu_quota: bool, statistics: &mut ResourceStatisticsBuilder) -> io::Result<()> {
        let declared = |limit: Option<f64>, name| match limit {
            Some(f64::INFINITY) => host_resources().map(|host| host.fixed(name)),
            finite => Ok(finite.map(Fixed::new)),
        };
        let (cpus, mem) = (self.allocated.fixed("cpus"), self.allocated.fixed("mem"));
        if let Some(cpus) = cpus {
            statistics.set_cpus_soft_limit(cpus.to_f64());
        }
        if let Some(limit) = declared(self.cpus_limit, "cpus")?.or(cpus.filter(|_| has_cpu_quota)) {
            statistics.set_cpus_limit(limit.to_f64());
        }
        if let Some(mem) = mem {
            statistics.set_mem_soft_limit_bytes(mem.mib_to_bytes());
        }
        if let Some(limit) = declared(self.mem_limit, "mem")?.or(mem) {
            statistics.set_mem_limit_bytes(limit.mib_to_bytes());
        }
        if let Some(quota) = limits::sandbox_quota(&self.allocated).fixed("disk").filter(|_| self.sandbox.is_some()) {
            statistics.set_disk_limit_bytes(quota.mib_to_bytes());
        }
        Ok(())
    }
}

/// Takes snapshots of a list of executors.
pub struct Sampler {
    total: Resources,
    watched: Vec<(Workload, system::Probe)>,
}

impl Sampler {
    /// A sampler without executors, for an agent that has `total`.
    pub fn new(total: Resources) -> Self {
        Self { total, watched: Vec::new() }
    }

    /// Adds an executor.
    ///
    /// # Errors
    ///
    /// If its process, cgroup or sandbox does not exist now. On a system other than Linux, always.
    pub fn add(&mut self, workload: Workload) -> io::Result<()> {
        let probe = system::Probe::attach(&workload.source, workload.sandbox.as_deref())?;
        self.watched.push((workload, probe));
        Ok(())
    }

    /// Measures every executor. One whose processes have all ended is listed without statistics.
    ///
    /// # Errors
    ///
    /// If a file that is there cannot be read or understood. On a system other than Linux, always.
    pub fn snapshot(&self) -> io::Result<ResourceUsage> {
        self.sample().map(|sample| sample.usage)
    }

    /// As [`snapshot`](Self::snapshot), with what it takes to work out rates of CPU use.
    ///
    /// # Errors
    ///
    /// As [`snapshot`](Self::snapshot).
    pub fn sample(&self) -> io::Result<Sample> {
        let readings = system::measure(&self.watched)?;
        let cpu_secs = readings.iter().map(|reading| reading.as_ref()?.cpu_secs()).collect();
        let timestamp = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();

        let mut usage = ResourceUsage::builder();
        for ((workload, probe), reading) in self.watched.iter().zip(readings) {
            let mut executor = workload.describe(probe).to_builder();
            if let Some(Reading { mut statistics, has_cpu_quota, .. }) = reading {
                workload.state_limits(has_cpu_quota, &mut statistics)?;
                executor.set_statistics(statistics.set_timestamp(timestamp));
            }
            usage.add_executors(executor);
        }
        Ok(Sample { usage: usage.add_all_total(self.total.to_messages()).build_partial(), timestamp, cpu_secs })
    }
}

/// A snapshot, and all the CPU time that its executors have taken.
///
/// Mesos's statistics of a process tree forget a child's time when it exits, so a rate cannot be had from them.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The snapshot.
    pub usage: ResourceUsage,
    timestamp: f64,
    cpu_secs: Vec<Option<f64>>,
}

impl Sample {
    /// How many CPUs the executor at `index` kept busy, on average, since an `earlier` sample of the same sampler.
    pub fn cpus_used_since(&self, earlier: &Self, index: usize) -> Option<f64> {
        // A tree's total falls when one of its processes is orphaned.
        let spent = ((*self.cpu_secs.get(index)?)? - (*earlier.cpu_secs.get(index)?)?).max(0.0);
        let elapsed = self.timestamp - earlier.timestamp;
        (elapsed > 0.0).then(|| spent / elapsed)
    }
}

impl fmt::Debug for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let workloads = Vec::from_iter(self.watched.iter().map(|(workload, _)| workload));
        f.debug_struct("Sampler").field("total", &self.total).field("workloads", &workloads).finish()
    }
}

/// This machine's `cpus` and `mem`, in whole MiB.
///
/// # Errors
///
/// If `/proc` cannot be read. On a system other than Linux, always.
pub fn host_resources() -> io::Result<Resources> {
    let (cpus, memory_bytes) = system::cpus_and_memory()?;
    let mem = Fixed::new((memory_bytes >> 20) as f64);
    Ok(Resources::of_scalar("cpus", Fixed::new(cpus as f64)) + Resources::of_scalar("mem", mem))
}

/// What the system tells of one executor.
struct Reading {
    statistics: ResourceStatisticsBuilder,
    has_cpu_quota: bool,
    /// The time of children that have exited, where the statistics lack it.
    reaped_cpu_secs: f64,
}

impl Reading {
    fn cpu_secs(&self) -> Option<f64> {
        Some(
            self.statistics.cpus_user_time_secs_opt()? + self.statistics.cpus_system_time_secs() + self.reaped_cpu_secs,
        )
    }
}
