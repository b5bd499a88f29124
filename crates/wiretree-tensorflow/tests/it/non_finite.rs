use std::fs::{self, File};

use tempfile::{TempDir, tempdir};
use wiretree::prelude::*;
use wiretree_tensorflow::dump::{Dump, Report, Writer};
use wiretree_tensorflow::{DebugEvent, DebugEventBuilder, Error, TensorDebugMode, TensorProto, tfrecord};

use self::Holds::*;
use crate::summary::slots;

#[derive(Clone, Copy)]
enum Holds {
    Finite,
    Infinity,
    Nan,
}

/// Writes a dump in `CONCISE_HEALTH`, one event after the other.
struct Run {
    folder: TempDir,
    writer: Writer,
    mode: TensorDebugMode,
    clock: f64,
}

impl Run {
    fn new() -> Self {
        let folder = tempdir().unwrap();
        let writer = crate::dump::writer(folder.path(), "host", 0.0, "run");
        Self { folder, writer, mode: TensorDebugMode::ConciseHealth, clock: 0.0 }
    }

    fn event(&mut self, fill: impl FnOnce(&mut DebugEventBuilder)) -> &mut Self {
        self.clock += 1.0;
        let mut event = DebugEvent::builder();
        fill(event.set_wall_time(self.clock));
        self.writer.write(&event).unwrap();
        self
    }

    /// Adds operations to a graph, each written `name = Type input input`.
    fn graph(&mut self, id: &str, ops: &[&str]) -> &mut Self {
        self.event(|event| _ = event.debugged_graph_mut().set_graph_id(id).set_graph_name(id));
        for op in ops {
            let words: Vec<_> = op.split(' ').collect();
            self.event(|event| {
                let op = event.graph_op_creation_mut().set_graph_id(id).set_op_name(words[0]).set_op_type(words[2]);
                op.add_all_input_names(words[3..].iter().map(|input| format!("{input}:0")));
            });
        }
        self
    }

    fn trace(&mut self, graph: &str, op: &str, holds: Holds) -> &mut Self {
        let mode = self.mode;
        self.event(|event| {
            let trace = event.graph_execution_trace_mut().set_tfdbg_context_id(graph).set_op_name(op);
            trace.set_tensor_debug_mode(mode).set_tensor_proto(summary(holds));
        })
    }

    /// An `op_type` of `__inference_ID` calls that graph.
    fn eager(&mut self, op_type: &str, inputs: &[i64], output: i64, holds: Option<Holds>) -> &mut Self {
        let mode = self.mode;
        self.event(|event| {
            let execution = event.execution_mut().set_op_type(op_type).set_tensor_debug_mode(mode);
            execution.set_graph_id(op_type.strip_prefix("__inference_").unwrap_or_default());
            execution.add_all_input_tensor_ids(inputs.iter().copied()).add_output_tensor_ids(output);
            execution.add_all_tensor_protos(holds.map(summary));
        })
    }

    fn frame(&mut self, id: &str) -> &mut Self {
        self.event(|event| _ = event.stack_frame_with_id_mut().set_id(id))
    }

    fn eager_at(&mut self, frame: &str) -> &mut Self {
        let mode = self.mode;
        self.event(|event| {
            event.execution_mut().set_tensor_debug_mode(mode).code_location_mut().add_stack_frame_ids(frame);
        })
    }

    fn report(self) -> Result<Report, Error> {
        self.writer.finish().unwrap();
        Dump::open(&self.folder)?.find_non_finite()
    }

    fn culprits(self) -> Vec<String> {
        self.report().unwrap().findings.into_iter().map(|finding| finding.op_name.unwrap_or(finding.op_type)).collect()
    }
}

fn summary(holds: Holds) -> TensorProto {
    slots(&[-1.0, 4.0, 0.0, f64::from(matches!(holds, Infinity)), f64::from(matches!(holds, Nan))])
}

#[test]
fn the_sample_leads_to_the_logarithm_of_zero() {
    let report = Dump::open("samples/dump").unwrap().find_non_finite().unwrap();
    let found: Vec<_> = report.findings.iter().map(|finding| finding.op_type.as_str()).collect();
    assert_eq!(found, ["Log", "Mul", "Reciprocal", "Mul"]);
    let log = &report.findings[0];
    assert_eq!(log.inputs[0].as_ref().unwrap().to_string(), "float32, rank 1, 2 elements: 1 zero, 1 positive");
    assert_eq!(log.output.to_string(), "float32, rank 1, 2 elements: 1 -inf, 1 zero");
    assert_eq!(log.stack.iter().rfind(|frame| !frame.is_internal()).unwrap().line(), 14);
}

#[test]
fn eager_operations_that_only_spread_are_passed_over() {
    let mut run = Run::new();
    run.eager("Exp", &[1], 2, Some(Infinity)).eager("Neg", &[2], 3, Some(Infinity));
    run.eager("AddV2", &[2, 3], 4, Some(Nan)).eager("Unwatched", &[4], 5, None).eager("Sum", &[5], 6, Some(Nan));
    run.eager("SelectV2", &[6], 7, Some(Finite)).eager("Sqrt", &[7], 8, Some(Nan));
    assert_eq!(run.culprits(), ["Exp", "AddV2", "Sqrt"]);
}

#[test]
fn a_function_is_blamed_for_its_own_faults_only() {
    let mut run = Run::new();
    run.graph("f", &["x = Placeholder", "root = Sqrt x", "log = Log x", "id = Identity log", "sum = Sum id"]);
    run.eager("Acos", &[1], 2, Some(Nan));
    run.trace("f", "root", Nan).trace("f", "log", Nan).eager("__inference_f", &[2], 3, Some(Nan));
    run.trace("f", "root", Nan).trace("f", "log", Nan).trace("f", "sum", Nan);
    run.eager("__inference_f", &[1], 4, Some(Nan)).eager("Neg", &[4], 5, Some(Nan));

    let report = run.report().unwrap();
    let found = report.findings.iter().map(|finding| (finding.op_type.as_str(), finding.count));
    assert_eq!(Vec::from_iter(found), [("Acos", 1), ("Sqrt", 1), ("Log", 1)]);
    assert_eq!((report.checked, report.non_finite), (9, 9));
}

#[test]
fn taint_follows_inner_graphs_and_variables() {
    let mut run = Run::new();
    run.graph("f", &["if = If", "add = AddV2 if", "neg = Neg unrecorded_call", "read = ReadVariableOp"]);
    run.graph("then", &["x = Placeholder", "log = Log x"]);
    run.trace("then", "log", Infinity).trace("f", "add", Infinity).trace("f", "neg", Infinity);
    run.eager("__inference_f", &[], 1, None);
    run.trace("f", "read", Infinity).eager("__inference_f", &[], 2, None);
    run.eager("ReadVariableOp", &[], 3, Some(Infinity));
    assert_eq!(run.culprits(), ["log"]);
}

#[test]
fn the_first_sighting_is_reported_even_if_it_was_only_handed_on() {
    for op_type in ["ReadVariableOp", "__inference_compiled"] {
        let mut run = Run::new();
        run.eager(op_type, &[], 1, Some(Nan));
        assert!(run.report().unwrap().findings[0].handed_on);
    }
    let mut run = Run::new();
    run.trace("lost", "a", Nan).trace("lost", "b", Nan);
    assert_eq!(run.culprits(), ["a"]);
}

#[test]
fn a_cycle_of_unrecorded_operations_ends_the_search() {
    let mut run = Run::new();
    run.graph("loop", &["merge = Merge next", "next = NextIteration merge", "log = Log merge"]);
    run.trace("loop", "log", Nan);
    assert_eq!(run.culprits(), ["log"]);
}

#[test]
fn repeats_are_counted_and_a_full_buffer_is_noticed() {
    for (events, wrapped) in [(999, false), (1000, true)] {
        let mut run = Run::new();
        for id in 1..=events {
            run.eager("Log", &[0], id, Some(Nan));
        }
        let report = run.report().unwrap();
        assert_eq!((report.findings.len(), report.findings[0].count), (1, events as u64));
        assert_eq!(report.may_have_wrapped, wrapped);
    }
}

fn has_gaps(record: impl FnOnce(&mut Run) -> &mut Run) -> bool {
    let mut run = Run::new();
    record(&mut run);
    run.report().unwrap().may_have_wrapped
}

#[test]
fn frames_tell_of_dropped_executions() {
    assert!(!has_gaps(|run| run.frame("a").eager_at("a").frame("b").eager_at("b").eager_at("a")));
    assert!(has_gaps(|run| run.frame("a").frame("b").eager_at("a").eager_at("b")));
    assert!(has_gaps(|run| run.frame("a").eager_at("a").frame("b").eager_at("a")));
}

#[test]
fn graphs_tell_of_dropped_traces() {
    // A letter is the trace of that operation, and `.` the end of a call of `f`.
    let cases = [
        ("abc.abc.z", false),
        ("abc.ab", false),
        ("c.abc.", true),
        (".abc.", true),
        (".abcabc.", true),
        ("bc.", true),
        (".z", true),
    ];
    for (events, expected) in cases {
        let found = has_gaps(|run| {
            run.graph("f", &["x = Placeholder", "a = Log x", "b = Neg a", "c = Log b"])
                .graph("g", &["z = Placeholder"]);
            events.chars().fold(run, |run, event| match event {
                '.' => run.eager("__inference_f", &[], 1, Some(Finite)),
                'z' => run.trace("g", "z", Finite),
                op => run.trace("f", &op.to_string(), Finite),
            })
        });
        assert_eq!(found, expected, "{events}");
    }
}

#[test]
fn a_buffer_of_any_size_is_noticed_in_the_sample() {
    const TRACES: usize = 60;
    let folder = tempdir().unwrap();
    for size in 1..=TRACES {
        for file in fs::read_dir("samples/dump").unwrap().map(Result::unwrap) {
            let path = file.path();
            let copy = folder.path().join(file.file_name());
            if path.extension().is_some_and(|part| part == "execution" || part == "graph_execution_traces") {
                let records = Vec::from_iter(tfrecord::Reader::new(File::open(&path).unwrap()).map(Result::unwrap));
                let mut last = tfrecord::Writer::new(Vec::new());
                records.iter().rev().take(size).rev().for_each(|record| last.write_record(record).unwrap());
                fs::write(copy, last.finish().unwrap()).unwrap();
            } else {
                fs::copy(path, copy).unwrap();
            }
        }
        let report = Dump::open(folder.path()).unwrap().find_non_finite().unwrap();
        assert_eq!(report.may_have_wrapped, size < TRACES, "{size}");
    }
}

#[test]
fn a_clean_run_has_no_findings() {
    let mut run = Run::new();
    run.eager("Log", &[0], 1, Some(Finite));
    assert!(run.culprits().is_empty());
}

#[test]
fn a_dump_that_cannot_tell_says_how_to_record_one() {
    for mode in [TensorDebugMode::NoTensor, TensorDebugMode::Shape] {
        let mut run = Run { mode, ..Run::new() };
        run.eager("Log", &[0], 1, None);
        let message = run.report().unwrap_err().to_string();
        assert!(message.contains(&format!("{mode} mode")) && message.contains("tensor_debug_mode=\"FULL_HEALTH\""));
    }
    assert!(Run::new().report().unwrap_err().to_string().contains("holds no operations"));
}
