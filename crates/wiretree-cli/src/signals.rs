//! Signals that end the program. A thread of their own takes them, removes unfinished files, and raises them again, so
//! that the parent sees the real cause: a shell leaves a loop only if its child died of Ctrl-C.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::system::Signal;
pub use self::system::watch;

struct State {
    is_deferring: bool,
    deferred: Option<Signal>,
}

static STATE: Mutex<State> = Mutex::new(State { is_deferring: false, deferred: None });
static ARRIVAL: Condvar = Condvar::new();

/// For so long after a deferred signal, another is not acted on: `timeout`, and a terminal that closes, send two.
const GRACE: Duration = Duration::from_secs(2);

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a command that has something to finish when it is asked to stop.
pub struct Interrupt(());

impl Interrupt {
    /// From here on, the first Ctrl-C, hang-up or `kill` takes effect only once the command has returned.
    pub fn defer() -> Self {
        state().is_deferring = true;
        Self(())
    }

    /// Sleeps, unless or until the command is asked to stop, and says whether it was.
    pub fn sleep(&self, time: Duration) -> bool {
        let woken = ARRIVAL.wait_timeout_while(state(), time, |state| state.deferred.is_none());
        woken.unwrap_or_else(PoisonError::into_inner).0.deferred.is_some()
    }
}

pub fn is_deferred() -> bool {
    state().deferred.is_some()
}

/// Ends the program with the signal that was deferred, if one was.
pub fn raise_deferred() {
    if let Some(signal) = state().deferred {
        system::raise(signal);
    }
}

fn receive(signal: Signal, may_defer: bool) {
    let mut state = state();
    if may_defer && state.is_deferring && state.deferred.is_none() {
        state.deferred = Some(signal);
        drop(state);
        ARRIVAL.notify_all();
        return std::thread::sleep(GRACE);
    }
    let _no_more_files = crate::output::provisional::withdraw();
    system::raise(signal);
}

#[cfg(unix)]
mod system {
    use nix::sys::signal::SigSet;
    pub use nix::sys::signal::Signal;
    use nix::sys::signal::Signal::*;

    const DEFERRABLE: [Signal; 3] = [SIGINT, SIGTERM, SIGHUP];
    /// While `SIGXFSZ` is blocked, a write past `ulimit -f` fails like any other.
    const OTHERS: [Signal; 6] = [SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];

    /// To be called before any other thread starts, since threads inherit which signals are blocked.
    pub fn watch() {
        let ignored = ignored();
        let signals: SigSet =
            DEFERRABLE.into_iter().chain(OTHERS).filter(|signal| ignored >> (*signal as u32 - 1) & 1 == 0).collect();
        let wait = move || {
            while let Ok(signal) = signals.wait() {
                super::receive(signal, DEFERRABLE.contains(&signal));
            }
        };
        _ = signals.thread_block();
        if std::thread::Builder::new().stack_size(256 << 10).spawn(wait).is_err() {
            _ = signals.thread_unblock();
        }
    }

    /// A bit for each signal that is ignored, as under `nohup`. Linux would deliver those too once they are blocked;
    /// the BSDs and macOS, which lack this file, discard them.
    fn ignored() -> u64 {
        let status = std::fs::read("/proc/self/status").unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
    }

    pub fn raise(signal: Signal) -> ! {
        _ = SigSet::from(signal).thread_unblock();
        _ = nix::sys::signal::raise(signal);
        // The first process of a container survives its own signals.
        std::process::exit(128 + signal as i32)
    }
}

#[cfg(windows)]
mod system {
    #[derive(Clone, Copy)]
    pub struct Signal;

    pub fn watch() {
        _ = ctrlc::set_handler(|| super::receive(Signal, true));
    }

    pub fn raise(_: Signal) -> ! {
        const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed())
    }
}
