//! Finds the executors whose memory or disk use is over their limit.
//!
//! A limitation holds the limit, not the use, as Mesos's does under cgroup v2. The [crate's example](crate) shows one.

use wiretree::prelude::*;

use crate::resource::disk_info::source;
use crate::resource_usage::Executor;
use crate::resources::Fixed;
use crate::{Resource, ResourceError, ResourceStatistics, ResourceUsage, Resources, TaskResourceLimitation};

/// Mesos raises a smaller limit on memory to this.
const LEAST_MEMORY_BYTES: u64 = 32 << 20;

/// What is limited.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The container's memory.
    Memory,
    /// The space in its sandbox.
    Sandbox,
    /// The space on the persistent volume with this id.
    Volume(String),
}

impl Subject {
    /// The resource that it draws on: `mem` or `disk`.
    pub fn resource_name(&self) -> &'static str {
        match self {
            Self::Memory => "mem",
            Self::Sandbox | Self::Volume(_) => "disk",
        }
    }

    /// The `TaskStatus.Reason` with which Mesos would fail the executor's tasks.
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Memory => "REASON_CONTAINER_LIMITATION_MEMORY",
            Self::Sandbox | Self::Volume(_) => "REASON_CONTAINER_LIMITATION_DISK",
        }
    }
}

/// An executor's use of one thing, beside its limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gauge {
    /// What was measured.
    pub subject: Subject,
    /// How much is in use.
    pub used_bytes: u64,
    /// The limit in the statistics or, failing that, the allocation; for memory, at least 32 MiB. None if there is
    /// neither.
    pub limit_bytes: Option<u64>,
    /// The limit as resources, split over roles as the allocation is.
    pub limit: Resources,
}

impl Gauge {
    /// Whether the use is above the limit. Reaching it is allowed.
    pub fn is_exceeded(&self) -> bool {
        self.limit_bytes.is_some_and(|limit_bytes| self.used_bytes > limit_bytes)
    }

    fn new(subject: Subject, used_bytes: u64, stated_limit_bytes: u64, allocated: Resources) -> Self {
        let name = subject.resource_name();
        let allocation = allocated.fixed(name);
        let allocated_bytes = allocation.map(Fixed::mib_to_bytes);
        let least = if subject == Subject::Memory { LEAST_MEMORY_BYTES } else { 0 };
        let stated = Some(stated_limit_bytes).filter(|bytes| *bytes > 0);
        let limit_bytes = stated.or(allocated_bytes).map(|bytes| bytes.max(least));
        let limit = match (limit_bytes.map(Fixed::mib_from_bytes), allocation) {
            // What a container may take beyond its allocation belongs to no role.
            (Some(limit), Some(allocation)) if allocation < limit => {
                allocated + Resources::of_scalar(name, limit.minus(allocation))
            }
            (Some(limit), _) if limit_bytes != allocated_bytes => Resources::of_scalar(name, limit),
            _ => allocated,
        };
        Self { subject, used_bytes, limit_bytes, limit }
    }
}

/// An executor that is over at least one limit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The executor, as the snapshot has it.
    pub executor: Executor,
    /// The limits that it is over.
    pub exceeded: Vec<Gauge>,
}

impl Violation {
    /// The exceeded limits, across all of their roles.
    pub fn resources(&self) -> Resources {
        self.exceeded.iter().map(|gauge| &gauge.limit).sum()
    }

    /// The same as the message that Mesos puts into a task's status.
    pub fn limitation(&self) -> TaskResourceLimitation {
        TaskResourceLimitation::builder().add_all_resources(self.resources().to_messages()).build_partial()
    }
}

/// The executors of a snapshot that are over a limit, in the snapshot's order.
///
/// # Errors
///
/// If an allocated resource is invalid.
pub fn violations(usage: &ResourceUsage) -> Result<Vec<Violation>, ResourceError> {
    let mut violations = Vec::new();
    for executor in usage.executors() {
        let mut exceeded = gauges(executor)?;
        exceeded.retain(Gauge::is_exceeded);
        if !exceeded.is_empty() {
            violations.push(Violation { executor: executor.clone(), exceeded });
        }
    }
    Ok(violations)
}

/// All of an executor's memory and disk use that its statistics tell of.
///
/// Memory leaves out the page cache, which the kernel takes back before it ends a container. A `MOUNT` disk has no
/// limit, because its file system is one already.
///
/// # Errors
///
/// If an allocated resource is invalid.
pub fn gauges(executor: &Executor) -> Result<Vec<Gauge>, ResourceError> {
    let allocated = Resources::from_messages(executor.allocated()).map_err(|error| {
        let id = executor.executor_info().executor_id().value();
        ResourceError::new(error.piece(), format!("{} (allocated to executor {id:?})", error.reason()))
    })?;
    let statistics = executor.statistics();
    let mut gauges = Vec::new();

    if let Some(used) = unreclaimable_bytes(statistics) {
        gauges.push(Gauge::new(Subject::Memory, used, statistics.mem_limit_bytes(), allocated.named("mem")));
    }
    if let Some(used) = statistics.disk_used_bytes_opt() {
        gauges.push(disk_gauge(
            Subject::Sandbox,
            used,
            statistics.disk_limit_bytes(),
            sandbox_quota(&allocated),
            false,
        ));
    }
    for disk in statistics.disk_statistics().iter().filter(|disk| disk.has_persistence() && disk.has_used_bytes()) {
        let id = disk.persistence().id();
        let quota = allocated.filter(|held| held.is_persistent_volume() && held.disk().persistence().id() == id);
        let on_mount = disk.source().r#type() == source::Type::Mount;
        gauges.push(disk_gauge(Subject::Volume(id.into()), disk.used_bytes(), disk.limit_bytes(), quota, on_mount));
    }
    Ok(gauges)
}

/// The figures overlap in ways that they do not tell, so this is the most that any one of them proves.
fn unreclaimable_bytes(statistics: &ResourceStatistics) -> Option<u64> {
    let cache = statistics.mem_cache_bytes_opt().unwrap_or(statistics.mem_file_bytes());
    let without_cache = statistics.mem_total_bytes_opt().map(|total| total.saturating_sub(cache));
    Some(without_cache.max(statistics.mem_rss_bytes_opt())?.max(statistics.mem_unevictable_bytes()))
}

/// The disk space of an allocation that is not in a persistent volume.
pub(crate) fn sandbox_quota(allocated: &Resources) -> Resources {
    allocated.filter(|resource| resource.name() == "disk" && !resource.is_persistent_volume())
}

fn disk_gauge(subject: Subject, used_bytes: u64, stated_limit_bytes: u64, quota: Resources, on_mount: bool) -> Gauge {
    let is_mount = |resource: &Resource| resource.disk().source().r#type() == source::Type::Mount;
    if on_mount || !quota.filter(is_mount).is_empty() {
        Gauge::new(subject, used_bytes, 0, Resources::new())
    } else {
        Gauge::new(subject, used_bytes, stated_limit_bytes, quota)
    }
}
