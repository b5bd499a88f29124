//! The search for the operations in which NaN and infinity first appear.

use std::collections::HashMap;

use super::files::time_of;
use super::gaps::Gaps;
use super::origin::{Origin, Tracker};
use super::{Dump, Frame, Summary};
use crate::{CodeLocation, Error, ErrorKind, Execution, GraphExecutionTrace, TensorDebugMode, TensorProto};

/// The result of [`Dump::find_non_finite`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// Where NaN or infinity arose, earliest first. The scratch outputs of batch normalisation are exempt.
    pub findings: Vec<Finding>,
    /// How many tensors were checked.
    pub checked: u64,
    /// How many of those hold NaN or infinity.
    pub non_finite: u64,
    /// Whether the dump shows signs that a circular buffer dropped events. If so, no findings prove nothing.
    pub may_have_wrapped: bool,
    /// The damaged records among executions and traces. The rest of a damaged file could not be checked.
    pub damage: Vec<Error>,
}

/// An operation that gave NaN or infinity without being given it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Such as `Log`. Empty if the dump lacks the operation's graph.
    pub op_type: String,
    /// The id of the graph, unless the operation ran eagerly.
    pub graph_id: Option<String>,
    /// The operation's name in that graph.
    pub op_name: Option<String>,
    /// Which output it was. Unknown when an eager operation had only some of its outputs recorded.
    pub slot: Option<usize>,
    /// That output.
    pub output: Summary,
    /// The inputs, where recorded. Eager constants and the arguments of a traced function are not, and may have held
    /// the value already.
    pub inputs: Vec<Option<Summary>>,
    /// Whether the operation only hands on a value whose making was not recorded, as the reading of a variable does.
    pub handed_on: bool,
    /// The stack that ran the operation or added it to its graph, outermost first.
    pub stack: Vec<Frame>,
    /// When it first happened, in seconds since the epoch.
    pub wall_time: f64,
    /// How often it happened at this place.
    pub count: u64,
}

impl Dump {
    /// Finds the operations in which NaN or infinity arises, eager or in a graph, and passes over those that merely
    /// spread it. An operation that turns infinity into NaN is found too. See [the module](super) for an example.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::NoSummaries`] if the dump was recorded in a mode that cannot tell.
    pub fn find_non_finite(&self) -> Result<Report, Error> {
        let mut search = Search::new(self);
        let mut executions = self.executions()?.peekable();
        let mut traces = self.traces()?.peekable();
        loop {
            let execution_time = executions.peek().map(time_of);
            let trace = traces.next_if(|trace| execution_time.is_none_or(|time| time_of(trace) <= time));
            match trace.or_else(|| executions.next()) {
                Some(Ok(event)) if event.has_graph_execution_trace() => {
                    // A call is written when it returns, so the next execution is the call that is running now.
                    let call = executions.peek().and_then(|next| next.as_ref().ok()).map(|next| next.execution());
                    search.trace(event.wall_time(), event.graph_execution_trace(), call);
                }
                Some(Ok(event)) if event.has_execution() => search.execution(event.wall_time(), event.execution()),
                Some(Ok(_)) => {}
                Some(Err(error)) => search.report.damage.push(error),
                None => return search.finish(),
            }
        }
    }
}

/// What makes two occurrences the same finding.
#[derive(PartialEq, Eq, Hash)]
enum Place {
    Eager { op_type: String, stack: CodeLocation, slot: Option<usize> },
    Graph { id: String, op_name: String, slot: Option<usize> },
}

struct Search<'a> {
    dump: &'a Dump,
    tracker: Tracker<'a>,
    report: Report,
    finding_indexes: HashMap<Place, usize>,
    mode: Option<TensorDebugMode>,
    gaps: Gaps<'a>,
}

impl<'a> Search<'a> {
    fn new(dump: &'a Dump) -> Self {
        Self {
            dump,
            tracker: Tracker::new(dump),
            report: Report::default(),
            finding_indexes: HashMap::new(),
            mode: None,
            gaps: Gaps::new(dump),
        }
    }

    fn execution(&mut self, wall_time: f64, execution: &Execution) {
        let (mode, tensors) = (execution.tensor_debug_mode(), execution.tensor_protos());
        let outputs = Vec::from_iter(tensors.iter().map(|tensor| self.check(mode, tensor)));
        self.gaps.execution(wall_time, execution, outputs.iter().any(Option::is_some));
        self.mode = Some(mode);
        for origin in self.tracker.execution(execution, outputs) {
            let (op_type, stack) = (execution.op_type(), execution.code_location());
            let place = Place::Eager { op_type: op_type.to_owned(), stack: stack.clone(), slot: origin.slot };
            self.found(place, op_type, stack, origin, wall_time);
        }
    }

    fn trace(&mut self, wall_time: f64, trace: &GraphExecutionTrace, next_execution: Option<&Execution>) {
        self.gaps.trace(trace);
        let mode = trace.tensor_debug_mode();
        let output = self.check(mode, trace.tensor_proto());
        self.mode = Some(mode);
        let Some(origin) = output.and_then(|output| self.tracker.trace(trace, output, next_execution)) else { return };
        let (id, op_name) = (trace.tfdbg_context_id(), trace.op_name());
        let op = self.dump.graph(id).and_then(|graph| graph.op(op_name)).cloned().unwrap_or_default();
        let place = Place::Graph { id: id.to_owned(), op_name: op_name.to_owned(), slot: origin.slot };
        self.found(place, op.op_type(), op.code_location(), origin, wall_time);
    }

    /// Counts and returns the summary, if it tells whether the tensor is finite.
    fn check(&mut self, mode: TensorDebugMode, tensor: &TensorProto) -> Option<Summary> {
        let summary = Summary::decode(mode, tensor)?;
        let finite = summary.finite?;
        self.report.checked += 1;
        self.report.non_finite += u64::from(!finite);
        Some(summary)
    }

    fn found(&mut self, place: Place, op_type: &str, stack: &CodeLocation, origin: Origin, wall_time: f64) {
        let findings = &mut self.report.findings;
        let index = *self.finding_indexes.entry(place).or_insert_with_key(|place| {
            let (graph_id, op_name) = match place {
                Place::Eager { .. } => (None, None),
                Place::Graph { id, op_name, .. } => (Some(id.clone()), Some(op_name.clone())),
            };
            let Origin { slot, output, inputs, handed_on } = origin;
            let (op_type, stack) = (op_type.to_owned(), self.dump.stack(stack));
            let count = 0;
            findings.push(Finding {
                op_type,
                graph_id,
                op_name,
                slot,
                output,
                inputs,
                handed_on,
                stack,
                wall_time,
                count,
            });
            findings.len() - 1
        });
        findings[index].count += 1;
    }

    fn finish(mut self) -> Result<Report, Error> {
        use TensorDebugMode::{ConciseHealth, CurtHealth, FullHealth, FullTensor};
        let mode_can_tell = matches!(self.mode, Some(CurtHealth | ConciseHealth | FullHealth | FullTensor));
        let lost_to_damage = self.mode.is_none() && !self.report.damage.is_empty();
        if self.report.checked == 0 && !mode_can_tell && !lost_to_damage {
            return Err(Error::new(&self.dump.path, ErrorKind::NoSummaries(self.mode)));
        }
        self.report.may_have_wrapped = self.gaps.are_seen();
        Ok(self.report)
    }
}
