//! One run of a worker.

use std::hint::black_box;
use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, mem, process};

use crate::{Row, Workload, clock, heap};

/// The cell that a worker was asked for.
pub struct Job {
    pub implementation: String,
    pub row: Row,
    stem: PathBuf,
    mode: Mode,
}

enum Mode {
    Show,
    Measure,
    Repeat(u32),
}

impl Job {
    /// Reads the process's arguments, or exits with their description.
    pub fn from_arguments() -> Self {
        Self::parse(&env::args().collect::<Vec<_>>()).unwrap_or_else(|| {
            eprintln!("usage: WORKER IMPLEMENTATION ROW STEM (show | measure | PASSES)");
            process::exit(2)
        })
    }

    fn parse(arguments: &[String]) -> Option<Self> {
        let [_, implementation, row, stem, mode] = arguments else { return None };
        let mode = match mode.as_str() {
            "show" => Mode::Show,
            "measure" => Mode::Measure,
            passes => Mode::Repeat(passes.parse().ok()?),
        };
        Some(Self { implementation: implementation.clone(), row: Row::from_name(row)?, stem: stem.into(), mode })
    }

    /// Which workload this is, for the cells that need its generated code or its edit.
    pub fn workload(&self) -> Workload {
        let name = self.stem.file_name().and_then(|name| name.to_str());
        name.and_then(Workload::from_name).unwrap_or_else(|| self.unsupported())
    }

    /// The `FileDescriptorSet` of the workload.
    pub fn schemas(&self) -> &'static [u8] {
        crate::read(&self.file("desc"))
    }

    /// The full name of the messages' type.
    pub fn type_name(&self) -> &'static str {
        str::from_utf8(crate::read(&self.file("type"))).expect("a name").trim()
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }

    fn records(&self, extension: &str) -> impl Iterator<Item = &'static [u8]> {
        crate::records(crate::read(&self.file(extension))).into_iter()
    }

    /// The workload's messages in the binary format, each put through `prepare` before the clock starts.
    pub fn inputs<I>(&self, prepare: impl FnMut(&'static [u8]) -> I) -> Vec<I> {
        self.records("bin").map(prepare).collect()
    }

    /// The workload's messages as ProtoJSON.
    pub fn json_inputs(&self) -> Vec<&'static str> {
        self.records("json").map(|json| str::from_utf8(json).expect("UTF-8")).collect()
    }

    /// Times `parse`, which shows its success as an empty record, or measures the memory that its results hold.
    pub fn run_parse<I, M>(&self, inputs: Vec<I>, parse: impl Fn(&I) -> M) {
        if let (Row::Memory, Mode::Measure) = (self.row, &self.mode) {
            // What a library sets up on first use belongs to no message.
            inputs.iter().for_each(|input| drop(parse(input)));
            let before = heap::in_use();
            let _held: Vec<M> = black_box(inputs.iter().map(parse).collect());
            let grown = heap::in_use() - before;
            return println!("{grown}");
        }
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
            Mode::Measure => {
                let bytes = self.file("bin").metadata().expect("read before").len() as usize;
                let length = inputs.len().div_ceil((bytes / clock::SLICE_BYTES).max(1));
                let mut slices: Vec<_> = inputs.chunks_mut(length).collect();
                let times = clock::fastest_of_each(&mut slices, |slice| timed_pass(slice, &mut operation));
                times.iter().for_each(|time| println!("{}", time.as_secs_f64()));
            }
            Mode::Repeat(passes) => (0..passes).for_each(|_| timed_pass(&mut inputs, &mut operation)),
        }
        // Freeing them can take as long as a pass.
        mem::forget(inputs);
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
        eprintln!(
            "this worker has no row `{}` for `{}` on {}",
            self.row.name(),
            self.implementation,
            self.stem.display()
        );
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
