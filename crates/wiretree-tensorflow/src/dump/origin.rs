//! Tells the operation that makes a NaN or an infinity from the many that spread it.
//!
//! An operation is an origin when its output has a taint that none of its inputs can have had. Inputs are not always
//! recorded, so an unrecorded one is taken to carry every taint that was seen upstream of it. That errs towards
//! silence about later origins, and never about the first: before it, no taint has been seen anywhere.

use std::collections::{HashMap, HashSet};
use std::ops::{BitOr, BitOrAssign};

use super::{Dump, Graph, Summary};
use crate::{Execution, GraphExecutionTrace};

/// A set of the two kinds of bad value.
#[derive(Clone, Copy, Default)]
struct Taint {
    nan: bool,
    infinity: bool,
}

impl Taint {
    fn of(summary: &Summary) -> Self {
        match summary.non_finite {
            Some(bad) => Self { nan: bad.nan > 0, infinity: bad.negative_infinity > 0 || bad.positive_infinity > 0 },
            // CURT_HEALTH does not tell them apart.
            None => Self { nan: summary.finite == Some(false), infinity: summary.finite == Some(false) },
        }
    }

    fn covers(self, other: Self) -> bool {
        self.nan >= other.nan && self.infinity >= other.infinity
    }
}

impl BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { nan: self.nan | other.nan, infinity: self.infinity | other.infinity }
    }
}

impl BitOrAssign for Taint {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Where an operation's outputs come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// From its inputs.
    Compute,
    /// From the caller of its graph.
    Argument,
    /// From another graph, which it runs.
    Call,
    /// From whatever was last stored in a variable.
    Variable,
}

impl Role {
    fn of(op_type: &str) -> Self {
        match op_type {
            "Placeholder" | "PlaceholderWithDefault" => Self::Argument,
            "ReadVariableOp" | "ResourceGather" | "ResourceGatherNd" | "VariableV2" => Self::Variable,
            "PartitionedCall" | "StatefulPartitionedCall" => Self::Call,
            "If" | "StatelessIf" | "Case" | "StatelessCase" | "While" | "StatelessWhile" => Self::Call,
            _ if ["__inference_", "__forward_", "__backward_"].iter().any(|p| op_type.starts_with(p)) => Self::Call,
            _ => Self::Compute,
        }
    }
}

/// Batch normalisation's further outputs are scratch space, in which NaN is harmless.
fn is_scratch(op_type: &str, slot: usize) -> bool {
    slot > 2 && matches!(op_type, "FusedBatchNorm" | "FusedBatchNormV2" | "FusedBatchNormV3")
}

/// An output whose taint is new.
pub(super) struct Origin {
    pub(super) slot: Option<usize>,
    pub(super) output: Summary,
    pub(super) inputs: Vec<Option<Summary>>,
    pub(super) handed_on: bool,
}

/// Follows taint through a dump's events, which it must be given in order of time.
pub(super) struct Tracker<'a> {
    dump: &'a Dump,
    /// By tensor id. A tensor without a summary has the taint of its operation's inputs.
    eager: HashMap<i64, (Taint, Option<Summary>)>,
    /// The latest value of each tensor of each graph: by graph id, then operation name and slot.
    latest: HashMap<(&'a str, &'a str, usize), Summary>,
    /// All that was seen inside the function call now running.
    in_call: Taint,
    /// All that was seen.
    in_run: Taint,
}

impl<'a> Tracker<'a> {
    pub(super) fn new(dump: &'a Dump) -> Self {
        Self {
            dump,
            eager: HashMap::new(),
            latest: HashMap::new(),
            in_call: Taint::default(),
            in_run: Taint::default(),
        }
    }

    /// Takes in an eager operation or call, with the summaries of the outputs that were recorded.
    pub(super) fn execution(&mut self, execution: &Execution, outputs: Vec<Option<Summary>>) -> Vec<Origin> {
        let role = Role::of(execution.op_type());
        let given = self.arguments(execution)
            | match role {
                Role::Call => std::mem::take(&mut self.in_call),
                Role::Variable => self.in_run,
                Role::Compute | Role::Argument => Taint::default(),
            };
        let ids = execution.output_tensor_ids();
        let all_recorded = outputs.len() == ids.len();

        let mut origins = Vec::new();
        let mut produced = Taint::default();
        for (slot, output) in outputs.iter().enumerate() {
            let Some(output) = output.as_ref().filter(|_| !is_scratch(execution.op_type(), slot)) else { continue };
            produced |= Taint::of(output);
            if !given.covers(Taint::of(output)) {
                let input = |id| self.eager.get(id).and_then(|(_, summary)| summary.clone());
                origins.push(Origin {
                    slot: all_recorded.then_some(slot),
                    output: output.clone(),
                    inputs: execution.input_tensor_ids().iter().map(input).collect(),
                    handed_on: role != Role::Compute,
                });
            }
        }
        self.in_run |= produced;

        let mut outputs = outputs.into_iter().filter(|_| all_recorded);
        for id in ids {
            let summary = outputs.next().flatten();
            self.eager.insert(*id, (summary.as_ref().map_or(given | produced, Taint::of), summary));
        }
        origins
    }

    /// Takes in a tensor of a graph. `next` is the first execution that is still to come.
    pub(super) fn trace(
        &mut self,
        trace: &GraphExecutionTrace,
        output: Summary,
        next: Option<&Execution>,
    ) -> Option<Origin> {
        let slot = trace.output_slot() as usize;
        let taint = Taint::of(&output);
        let graph = self.dump.graph(trace.tfdbg_context_id());
        let origin = match graph.and_then(|graph| Some((graph, graph.op(trace.op_name())?))) {
            Some((_, op)) if is_scratch(op.op_type(), slot) => return None,
            Some((graph, op)) => {
                let call = next.filter(|next| Role::of(next.op_type()) == Role::Call);
                let origin = self.is_new(taint, graph, op.op_name(), call).then(|| Origin {
                    slot: Some(slot),
                    output: output.clone(),
                    inputs: op.input_names().iter().map(|input| self.latest(graph, input).cloned()).collect(),
                    handed_on: Role::of(op.op_type()) != Role::Compute,
                });
                self.latest.insert((graph.id(), op.op_name(), slot), output);
                origin
            }
            None if self.in_run.covers(taint) => None,
            None => Some(Origin { slot: Some(slot), output, inputs: Vec::new(), handed_on: false }),
        };
        self.in_call |= taint;
        self.in_run |= taint;
        origin
    }

    /// Whether nothing upstream of an operation explains `taint`. The search stops at each recorded tensor.
    fn is_new(&self, taint: Taint, graph: &'a Graph, op_name: &'a str, call: Option<&Execution>) -> bool {
        let mut given = Taint::default();
        let mut visited = HashSet::new();
        let mut waiting = vec![op_name];
        while !given.covers(taint) {
            let Some(name) = waiting.pop() else { return true };
            if !visited.insert(name) {
                continue;
            }
            // TensorFlow does not record the operation by which one traced function calls another.
            let op = graph.op(name);
            given |= match (op.map_or(Role::Call, |op| Role::of(op.op_type())), call) {
                (Role::Compute, _) => Taint::default(),
                (Role::Argument, Some(call)) if call.graph_id() == graph.id() => self.arguments(call),
                (Role::Argument | Role::Call, Some(call)) => self.arguments(call) | self.in_call,
                (Role::Argument | Role::Call, None) | (Role::Variable, _) => self.in_run,
            };
            for input in op.into_iter().flat_map(|op| op.input_names()) {
                match self.latest(graph, input) {
                    Some(summary) => given |= Taint::of(summary),
                    None => waiting.push(split_tensor_name(input).0),
                }
            }
        }
        false
    }

    fn latest(&self, graph: &'a Graph, tensor: &'a str) -> Option<&Summary> {
        let (op_name, slot) = split_tensor_name(tensor);
        self.latest.get(&(graph.id(), op_name, slot))
    }

    fn arguments(&self, execution: &Execution) -> Taint {
        let known = execution.input_tensor_ids().iter().filter_map(|id| self.eager.get(id));
        known.fold(Taint::default(), |all, (taint, _)| all | *taint)
    }
}

/// Splits `name:slot`.
pub(super) fn split_tensor_name(tensor: &str) -> (&str, usize) {
    tensor.rsplit_once(':').and_then(|(name, slot)| Some((name, slot.parse().ok()?))).unwrap_or((tensor, 0))
}
