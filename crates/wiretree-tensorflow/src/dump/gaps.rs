//! Finds the signs that a circular buffer has dropped executions or traces.
//!
//! A dump does not say how large its buffers were. But stack frames and graphs bypass them, and tell of events that
//! should be there.

use std::collections::{HashMap, HashSet};

use super::origin::split_tensor_name;
use super::{Dump, Graph};
use crate::{Execution, GraphExecutionTrace, GraphOpCreation};

/// How many executions, and how many traces, TensorFlow keeps between flushes unless told otherwise.
const DEFAULT_BUFFER_SIZE: u64 = 1000;

/// Operations whose inputs all have the type of their output.
const TYPE_KEEPING: [&str; 22] = [
    "Add", "AddN", "AddV2", "BiasAdd", "Conv2D", "Exp", "Log", "MatMul", "Maximum", "Minimum", "Mul", "Neg", "Pow",
    "RealDiv", "Relu", "Rsqrt", "Sigmoid", "Softmax", "Sqrt", "Square", "Sub", "Tanh",
];

/// It must be given a dump's events in order of time.
pub(super) struct Gaps<'a> {
    dump: &'a Dump,
    executions: u64,
    traces: u64,
    /// When each frame was written that no operation of a graph, and no execution so far, has on its stack.
    unused_frames: HashMap<&'a str, f64>,
    first_execution_is_late: bool,
    last_execution_time: f64,
    runs: HashMap<&'a str, Runs<'a>>,
    /// The types of operation that `op_regex` is seen to let through.
    traced_types: HashSet<&'a str>,
}

/// What is seen of one graph running.
#[derive(Default)]
struct Runs<'a> {
    calls: u64,
    /// How many traces of other graphs had come, if a call returned a recorded tensor before any of this graph.
    untraced_result: Option<u64>,
    /// By operation name and slot.
    traces: HashMap<(&'a str, i32), u64>,
}

impl<'a> Gaps<'a> {
    pub(super) fn new(dump: &'a Dump) -> Self {
        // Damage may have taken the operations that used a frame.
        let frames = dump.frames.iter().filter(|_| dump.damage.is_empty());
        let mut unused_frames: HashMap<_, _> = frames.map(|(id, frame)| (id.as_str(), frame.wall_time)).collect();
        for id in dump.graphs.iter().flat_map(Graph::ops).flat_map(|op| op.code_location().stack_frame_ids()) {
            unused_frames.remove(id);
        }
        Self {
            dump,
            executions: 0,
            traces: 0,
            unused_frames,
            first_execution_is_late: false,
            last_execution_time: f64::NEG_INFINITY,
            runs: HashMap::new(),
            traced_types: HashSet::new(),
        }
    }

    pub(super) fn execution(&mut self, wall_time: f64, execution: &Execution, has_recorded_output: bool) {
        for id in execution.code_location().stack_frame_ids() {
            self.unused_frames.remove(id);
        }
        self.last_execution_time = wall_time;
        self.executions += 1;
        if self.executions == 1 {
            self.first_execution_is_late = self.has_unused_frame();
        }
        if let Some(graph) = self.dump.graph(execution.graph_id()) {
            let runs = self.runs.entry(graph.id()).or_default();
            runs.calls += 1;
            if has_recorded_output && runs.traces.is_empty() {
                runs.untraced_result.get_or_insert(self.traces);
            }
        }
    }

    pub(super) fn trace(&mut self, trace: &GraphExecutionTrace) {
        self.traces += 1;
        let Some(graph) = self.dump.graph(trace.tfdbg_context_id()) else { return };
        let Some(op) = graph.op(trace.op_name()) else { return };
        // Arguments are traced in some graphs and not in others.
        if !op.op_type().starts_with("Placeholder") {
            self.traced_types.insert(op.op_type());
        }
        *self.runs.entry(graph.id()).or_default().traces.entry((op.op_name(), trace.output_slot())).or_default() += 1;
    }

    pub(super) fn are_seen(&self) -> bool {
        let is_full = |events: u64| events > 0 && events.is_multiple_of(DEFAULT_BUFFER_SIZE);
        // The outermost graph, which has no name, is run in parts by `Session.run`.
        let mut functions = self.dump.graphs.iter().filter(|graph| !graph.name().is_empty());
        is_full(self.executions)
            || is_full(self.traces)
            || self.first_execution_is_late
            || self.has_unused_frame()
            || functions.any(|graph| self.runs.get(graph.id()).is_some_and(|runs| self.lacks_traces(graph, runs)))
    }

    /// A frame is written just before the first event that has it on its stack.
    fn has_unused_frame(&self) -> bool {
        self.unused_frames.values().any(|written| *written < self.last_execution_time)
    }

    /// Each run of a function traces the same tensors, once each, before its call returns.
    fn lacks_traces(&self, graph: &Graph, runs: &Runs<'_>) -> bool {
        let Some(&most) = runs.traces.values().max() else {
            let computes = graph.ops().iter().any(|op| TYPE_KEEPING.contains(&op.op_type()));
            return computes && runs.untraced_result.is_some_and(|traces| traces < self.traces);
        };
        let lacks_an_input = |op: &GraphOpCreation, count: u64| {
            op.input_names().iter().map(split_tensor_name).any(|(name, slot)| {
                match runs.traces.get(&(name, slot as i32)) {
                    Some(&of_input) => of_input < count,
                    None => {
                        TYPE_KEEPING.contains(&op.op_type())
                            && graph.op(name).is_some_and(|input| self.traced_types.contains(input.op_type()))
                    }
                }
            })
        };
        runs.calls > most
            || runs.untraced_result.is_some()
            || runs.traces.iter().any(|(&(name, _), &count)| graph.op(name).is_some_and(|op| lacks_an_input(op, count)))
    }
}
