use std::collections::{HashMap, HashSet};
use std::io;

use procfs::ProcError;
use procfs::process::{Process, Stat};
use wiretree::prelude::*;

use crate::ResourceStatistics;
use crate::sample::Reading;

/// The top of a process tree. Its start time tells it from a later process that is given the same id.
pub(super) struct Root {
    pid: i32,
    start_time: u64,
}

impl Root {
    /// The process and the name of its program.
    pub(super) fn find(pid: u32) -> io::Result<(String, Self)> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, format!("there is no process {pid}"));
        let process = Process::new(pid.try_into().map_err(|_| missing())?);
        let (stat, owner) = match process.and_then(|process| Ok((process.stat()?, thread_group(&process)))) {
            Ok(found) => found,
            Err(ProcError::NotFound(_)) => return Err(missing()),
            Err(error) => return Err(io::Error::other(error)),
        };
        if let Some(owner) = owner.filter(|&owner| owner != stat.pid) {
            let message = format!("{pid} is a thread; its process is {owner}");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        Ok((stat.comm, Self { pid: stat.pid, start_time: stat.starttime }))
    }
}

fn thread_group(process: &Process) -> Option<i32> {
    process.status().ok().map(|status| status.tgid)
}

/// Every process that we may see, read once for a whole snapshot.
#[derive(Default)]
pub(super) struct Processes {
    by_pid: HashMap<i32, Stat>,
    children: HashMap<i32, Vec<i32>>,
}

impl Processes {
    pub(super) fn list() -> io::Result<Self> {
        let mut processes = Self::default();
        for process in procfs::process::all_processes().map_err(io::Error::other)? {
            match process.and_then(|process| stat_with_memory(&process)) {
                Ok(stat) => {
                    processes.children.entry(stat.ppid).or_default().push(stat.pid);
                    processes.by_pid.insert(stat.pid, stat);
                }
                // It has exited since the listing, or is another user's and hidden.
                Err(ProcError::NotFound(_) | ProcError::Incomplete(_) | ProcError::PermissionDenied(_)) => {}
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        Ok(processes)
    }

    pub(super) fn measure(&self, root: &Root) -> Option<Reading> {
        self.by_pid.get(&root.pid).filter(|stat| stat.starttime == root.start_time && !has_exited(stat))?;
        let tree = self.tree(root.pid);
        let sum = |part: fn(&Stat) -> u64| tree.iter().map(|stat| part(stat)).sum::<u64>();
        let seconds = |ticks: u64| ticks as f64 / procfs::ticks_per_second() as f64;

        let mut statistics = ResourceStatistics::builder();
        statistics
            .set_cpus_user_time_secs(seconds(sum(|stat| stat.utime)))
            .set_cpus_system_time_secs(seconds(sum(|stat| stat.stime)))
            .set_mem_rss_bytes(sum(|stat| stat.rss) * procfs::page_size());
        let reaped_cpu_secs = seconds(sum(|stat| u64::try_from(stat.cutime + stat.cstime).unwrap_or(0)));
        Some(Reading { statistics, has_cpu_quota: false, reaped_cpu_secs })
    }

    fn tree(&self, root: i32) -> Vec<&Stat> {
        // The listing is not one instant, so an id that was reused meanwhile could close a cycle.
        let mut seen = HashSet::from([root]);
        let mut waiting = vec![root];
        while let Some(pid) = waiting.pop() {
            waiting.extend(self.children.get(&pid).into_iter().flatten().filter(|&&child| seen.insert(child)));
        }
        seen.iter().map(|pid| &self.by_pid[pid]).collect()
    }
}

/// Once its first thread has ended, a process shows its memory only under the other threads.
fn stat_with_memory(process: &Process) -> Result<Stat, ProcError> {
    let mut stat = process.stat()?;
    if stat.rss == 0 && stat.num_threads > 1 {
        let threads = process.tasks()?.filter_map(|thread| thread.ok()?.stat().ok());
        stat.rss = threads.map(|thread| thread.rss).find(|&rss| rss > 0).unwrap_or(0);
    }
    Ok(stat)
}

/// A process whose first thread has ended shows as a zombie while its other threads still run.
fn has_exited(stat: &Stat) -> bool {
    matches!(stat.state, 'Z' | 'X') && stat.num_threads <= 1
}
