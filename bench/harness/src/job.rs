//! One run of a worker.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{env, process};

use crate::{Row, Workload};

/// Short enough that the cells of a round meet the same machine. `upb/worker.cc` has the same two limits.
const MIN_TIME: Duration = Duration::from_millis(30);
/// The first pass also faults in the heap.
const MIN_PASSES: u32 = 3;

/// The cell that a worker was asked for.
pub struct Job {
    pub implementation: String,
    pub row: Row,
    pub workload: Workload,
    mode: Mode,
}

enum Mode {
    Show,
    Time,
    Repeat(u32),
}

impl Job {
    /// Reads the process's arguments, or exits with their description.
    pub fn from_arguments() -> Self {
        Self::parse(&env::args().collect::<Vec<_>>()).unwrap_or_else(|| {
            eprintln!("usage: WORKER IMPLEMENTATION ROW WORKLOAD (show | time | PASSES)");
            process::exit(2)
        })
    }

    fn parse(arguments: &[String]) -> Option<Self> {
        let [_, implementation, row, workload, mode] = arguments else { return None };
        let mode = match mode.as_str() {
            "show" => Mode::Show,
            "time" => Mode::Time,
            passes => Mode::Repeat(passes.parse().ok()?),
        };
        let (row, workload) = (Row::from_name(row)?, Workload::from_name(workload)?);
        Some(Self { implementation: implementation.clone(), row, workload, mode })
    }

    /// The workload's messages in the binary format, each put through `prepare` before the clock starts.
    pub fn inputs<I>(&self, prepare: impl FnMut(&'static [u8]) -> I) -> Vec<I> {
        self.workload.records("bin").into_iter().map(prepare).collect()
    }

    /// The workload's messages as ProtoJSON.
    pub fn json_inputs(&self) -> Vec<&'static str> {
        self.workload.records("json").into_iter().map(|json| str::from_utf8(json).expect("UTF-8")).collect()
    }

    /// Times `parse`, which shows its success as an empty record.
    pub fn run_parse<I, M>(&self, inputs: Vec<I>, parse: impl Fn(&I) -> M) {
        self.run(inputs, |input| {
            black_box(&parse(input));
            []
        });
    }

    /// Times `operation` on every input, or shows what it returns.
    pub fn run<I, O: AsRef<[u8]>>(&self, mut inputs: Vec<I>, mut operation: impl FnMut(&mut I) -> O) {
        match self.mode {
            Mode::Show => {
                let mut stream = Vec::new();
                inputs.iter_mut().for_each(|input| crate::push_record(&mut stream, operation(input).as_ref()));
                io::stdout().write_all(&stream).expect("a reader of the output");
            }
            Mode::Time => println!("{}", fastest(|| timed_pass(&mut inputs, &mut operation)).as_secs_f64()),
            Mode::Repeat(passes) => (0..passes).for_each(|_| timed_pass(&mut inputs, &mut operation)),
        }
    }

    /// Times `encode` on every input, into one buffer that is emptied each time, or shows what it writes.
    pub fn run_into_buffer<I>(&self, inputs: Vec<I>, mut encode: impl FnMut(&I, &mut Vec<u8>)) {
        let mut buffer = Vec::new();
        let is_shown = matches!(self.mode, Mode::Show);
        self.run(inputs, |input| {
            buffer.clear();
            encode(input, &mut buffer);
            black_box(&mut buffer);
            if is_shown { buffer.clone() } else { Vec::new() }
        });
    }

    /// Ends a worker that was asked for a cell it does not have.
    pub fn unsupported(&self) -> ! {
        eprintln!("this worker has no row `{}` for `{}`", self.row.name(), self.implementation);
        process::exit(2)
    }
}

/// Kept out of line, so that a profiler can leave out the preparation: `--toggle-collect='*timed_pass*'`.
#[inline(never)]
fn timed_pass<I, O>(inputs: &mut [I], operation: &mut impl FnMut(&mut I) -> O) {
    for input in inputs {
        black_box(&operation(black_box(input)));
    }
}

/// The time of the fastest of a few passes.
pub fn fastest(mut pass: impl FnMut()) -> Duration {
    let (start, mut passes, mut best) = (Instant::now(), 0, Duration::MAX);
    while passes < MIN_PASSES || start.elapsed() < MIN_TIME {
        let before = Instant::now();
        pass();
        best = best.min(before.elapsed());
        passes += 1;
    }
    best
}
