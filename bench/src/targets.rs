//! What wiretree aims for, and whether a run reached it.

use harness::Row;

use crate::figure::Figure;
use crate::linear;
use crate::processes::parquet;
use crate::results::{Results, Unit};
use crate::workloads::Set;

/// Which workloads a target is about.
#[derive(Clone, Copy)]
enum Scope {
    /// All, as a geometric mean.
    Mean,
    /// Each by itself, so the worst counts.
    Each,
    /// These, as a geometric mean.
    Only(&'static [&'static str]),
}

use Scope::{Each, Mean, Only};

const DYNAMIC: &str = "wiretree-dynamic";
const WRITERS: &[&str] = &["upb", "buffa-views", "buffa", "prost"];

/// Of the data in the benchmarks of Google, buffa and hyperpb, the half that suits upb best.
const HARDER_HALF: &[&str] =
    &["api_response", "column_batch", "google_message1", "google_message2", "packed_signed", "rsb_log"];

/// In a row, an implementation is to be this many times as fast as the fastest of some others.
type Speed = (&'static str, &'static str, f64, &'static [&'static str], Scope);

const SPEEDS: [(Option<Set>, &[Speed]); 4] =
    [(Some(Set::Schemas), ON_SCHEMAS), (Some(Set::Shapes), ON_SHAPES), (Some(Set::Data), ON_DATA), (None, ELSEWHERE)];

const ON_SCHEMAS: &[Speed] = &[
    ("parse", "wiretree", 4.0, &["prost"], Mean),
    ("parse", "wiretree", 2.5, &["buffa-views"], Mean),
    ("parse", "wiretree", 2.0, &["upb"], Mean),
    ("parse", "wiretree", 1.0, &["upb"], Each),
    ("parse", DYNAMIC, 0.95, &["wiretree"], Mean),
    ("parse", "wiretree-derive", 1.15, &["prost"], Mean),
    ("read", "wiretree", 2.0, &["buffa-views", "buffa", "prost", "prost-reflect"], Mean),
    ("read", DYNAMIC, 0.7, &["wiretree"], Mean),
    ("canonical", "wiretree", 1.1, WRITERS, Mean),
    ("canonical", "wiretree", 0.9, WRITERS, Each),
    ("edit", "wiretree", 1.0, &["prost"], Only(&["mesos_limit"])),
    ("build", "wiretree", 1.4, &["prost"], Mean),
    ("build", "wiretree", 1.0, &["prost"], Each),
    ("build", "wiretree-top-down", 1.4, &["prost"], Mean),
    ("build", "wiretree-top-down", 1.0, &["prost"], Each),
    ("build", "wiretree-reversed", 1.4, &["prost"], Mean),
    ("build", "wiretree-reversed", 1.0, &["prost"], Each),
    ("encode", "wiretree", 2.5, &["buffa-views"], Mean),
    ("encode", "wiretree", 2.0, &["prost"], Mean),
    ("encode", "wiretree", 1.0, &["buffa-views", "prost"], Each),
    ("encode", "wiretree-derive", 2.0, &["prost"], Mean),
    ("to-json", "wiretree", 2.2, &["buffa-views"], Mean),
    ("from-json", "wiretree", 1.8, &["buffa"], Mean),
];

const ON_SHAPES: &[Speed] = &[("parse", DYNAMIC, 1.3, &["upb"], Mean), ("parse", DYNAMIC, 0.9, &["upb"], Each)];

const ON_DATA: &[Speed] = &[
    ("parse", DYNAMIC, 1.3, &["upb"], Mean),
    ("parse", DYNAMIC, 1.2, &["upb"], Only(HARDER_HALF)),
    ("parse", DYNAMIC, 0.9, &["upb"], Each),
    ("canonical", DYNAMIC, 1.2, &["upb"], Mean),
];

const ELSEWHERE: &[Speed] = &[
    ("update", "wiretree", 0.1, &["prost"], Only(&["count"])),
    ("update", "wiretree", 0.5, &["prost"], Only(&["map_counter"])),
    ("generated-code", "wiretree", 1.0, &["prost"], Mean),
    ("generated-code", "wiretree", 1.0, &["prost"], Each),
    ("compiler", "wiretree", 1.0, &["protoc"], Mean),
    ("count-operators", "wiretree", 30.0, &["python", "protoc"], Mean),
    ("edit-model", "wiretree", 0.5, &["cp"], Mean),
    ("tensor-stats", "wiretree", 10.0, &["python"], Mean),
    ("query-records", "wiretree", 7.0, &["tensorflow"], Mean),
    ("to-arrow", "wiretree", 1.5, &["ptars"], Mean),
    ("examples-to-arrow", "wiretree", 1.5, &["tfx-bsl"], Mean),
    ("from-arrow", "wiretree", 1.5, &["ptars"], Mean),
    (parquet::ROW, "wiretree", 2.0, &["ptars"], Only(&[parquet::LARGE])),
    (parquet::ROW, "wiretree", 1.7, &[parquet::ONE_CORE], Only(&[parquet::LARGE])),
];

/// In a row, wiretree's process is to stay under this many MiB.
const PEAKS: &[(&str, f64)] =
    &[("count-operators", 40.0), ("tensor-stats", 64.0), ("query-records", 64.0), (parquet::ROW, 300.0)];

/// The workloads of small messages, and the bytes of index for each byte of input that they took at commit 8336ece.
const EARLIER_INDEXES: [(Set, &[(&str, f64)]); 2] = [
    (Set::Schemas, &[("onnx_graph", 6.13), ("mesos_usage", 4.89), ("mesos_limit", 21.12), ("tf_example", 8.41)]),
    (Set::Shapes, &[("tiny_children", 13.04), ("tiny_requests", 3.88)]),
];

pub struct Verdict {
    pub row: &'static str,
    pub set: Option<Set>,
    pub target: String,
    pub reached: String,
    pub is_met: bool,
    /// Another run might say otherwise.
    pub is_close: bool,
}

impl Verdict {
    /// `margin` is 1 where the target is just met, and more where it is exceeded.
    fn new(row: &'static str, set: Option<Set>, target: String, reached: String, margin: Figure) -> Self {
        Self {
            row,
            set,
            target,
            reached,
            is_met: margin.value >= 1.0,
            is_close: (margin.value - 1.0).abs() < margin.spread,
        }
    }
}

/// Judges each target for which the run has the figures.
pub fn verdicts(results: &Results) -> Vec<Verdict> {
    if results.unit != Unit::Seconds {
        return Vec::new();
    }
    let speeds =
        SPEEDS.iter().flat_map(|&(set, targets)| targets.iter().filter_map(move |it| judge_speed(results, set, it)));
    let peaks = PEAKS.iter().filter_map(|&(row, limit)| judge_peak(results, row, limit));
    let indexes = EARLIER_INDEXES.iter().filter_map(|&(set, earlier)| judge_index(results, set, earlier));
    let mut verdicts: Vec<_> =
        speeds.chain(peaks).chain(stays_bounded(results)).chain(indexes).chain(stays_linear(results)).collect();
    verdicts.sort_by_key(|verdict| crate::report::position(verdict.row));
    verdicts
}

fn judge_speed(results: &Results, set: Option<Set>, &(row, subject, factor, rivals, scope): &Speed) -> Option<Verdict> {
    let table = results.table(row, set)?;
    let workloads = if let Only(names) = scope { names.to_vec() } else { table.workloads() };
    let speedup_over = |rival| {
        let speedups = workloads.iter().map(|workload| table.speedup(subject, rival, workload));
        let speedups = speedups.collect::<Option<Vec<_>>>()?;
        let (speedup, worst) = match scope {
            Each => speedups
                .into_iter()
                .zip(&workloads)
                .min_by(|a, b| a.0.value.total_cmp(&b.0.value))
                .map(|(speedup, name)| (speedup, format!(" on {name}")))?,
            Mean | Only(_) => (Figure::geometric_mean(&speedups)?, String::new()),
        };
        Some((speedup, rival, worst))
    };
    let speedups = rivals.iter().copied().map(speedup_over).collect::<Option<Vec<_>>>()?;
    let (speedup, rival, worst) = speedups.into_iter().min_by(|a, b| a.0.value.total_cmp(&b.0.value))?;

    let (whom, which) =
        if rivals.len() > 1 { ("the fastest peer", format!(" {rival}")) } else { (rival, String::new()) };
    let scope = match (scope, &workloads[..]) {
        (_, [only]) => format!("on {only}"),
        (Mean, all) => format!("over all {} workloads", all.len()),
        (Each, _) => "on each workload".into(),
        (Only(_), named) => format!("over {} and {} more", named[0], named.len() - 1),
    };
    let target = format!("{subject} at {factor}× the speed of {whom} {scope}");
    Some(Verdict::new(row, set, target, format!("{speedup}×{which}{worst}"), speedup / Figure::exact(factor)))
}

fn judge_peak(results: &Results, row: &'static str, limit: f64) -> Option<Verdict> {
    let table = results.table(row, None)?;
    let peak = Figure::exact(table.cell("wiretree", table.workloads()[0])?.peak_mib?);
    Some(Verdict::new(
        row,
        None,
        format!("wiretree under {limit} MiB"),
        format!("{peak} MiB"),
        Figure::exact(limit) / peak,
    ))
}

/// A peak varies by a tenth or so with how the threads happen to run.
fn stays_bounded(results: &Results) -> Option<Verdict> {
    let table = results.table(parquet::ROW, None)?;
    let peak = |workload| table.cell("wiretree", workload)?.peak_mib;
    let growth = Figure::exact(peak(parquet::LARGE)? / peak(parquet::SMALL)?);
    let target = "memory under 1.25× at ten times the size".into();
    Some(Verdict::new(parquet::ROW, None, target, format!("{growth}×"), Figure::exact(1.25) / growth))
}

fn judge_index(results: &Results, set: Set, earlier: &[(&str, f64)]) -> Option<Verdict> {
    let (row, set) = (Row::Memory.name(), Some(set));
    let table = results.table(row, set)?;
    // All but the input is index.
    let share =
        |&(workload, earlier): &(&str, f64)| Some(table.figure(DYNAMIC, workload)?.map(|held| (held - 1.0) / earlier));
    let share = Figure::geometric_mean(&earlier.iter().map(share).collect::<Option<Vec<_>>>()?)?;
    let target =
        format!("the index a third smaller than at 8336ece over {} and {} more", earlier[0].0, earlier.len() - 1);
    Some(Verdict::new(row, set, target, format!("{share}× the size"), Figure::exact(2.0 / 3.0) / share))
}

/// The limit is about midway between linear and quadratic, since the larger input also falls out of the caches.
fn stays_linear(results: &Results) -> Option<Verdict> {
    let table = results.table(linear::ROW, None)?;
    let growths = table.implementations().into_iter().filter_map(|shape| linear::growth(&table, shape));
    let worst = growths.max_by(|a, b| a.value.total_cmp(&b.value))?;
    let target = "time per byte under 3× at ten times the size".into();
    Some(Verdict::new(linear::ROW, None, target, format!("{worst}× at worst"), Figure::exact(3.0) / worst))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Measurement;
    use crate::upb;

    fn judge(row: &str, set: Option<Set>, lines: &[(&str, [f64; 2])]) -> Vec<(String, bool)> {
        let cells = lines.iter().flat_map(|&(name, costs)| {
            [(costs[0], "count"), (costs[1], "other")].map(|(cost, workload)| Measurement {
                cost,
                set,
                ..Measurement::new(row, name, workload)
            })
        });
        let results =
            Results { machine: String::new(), unit: Unit::Seconds, origin: None, measurements: cells.collect() };
        verdicts(&results).into_iter().map(|verdict| (verdict.reached, verdict.is_met)).collect()
    }

    #[test]
    fn speeds_compare_as_geometric_means() {
        let judge = |ours| judge("from-json", Some(Set::Schemas), &[("wiretree", ours), ("buffa", [16.0, 1.0])]);
        assert_eq!(judge([1.0, 4.0]), [("2.00×".into(), true)]);
        assert_eq!(judge([4.0, 1.5625]), [("1.60×".into(), false)]);
    }

    #[test]
    fn a_target_may_be_about_the_worst_workload_or_a_named_one() {
        let lines = [("wiretree", [1.0, 4.0]), ("prost", [9.0, 1.0])];
        assert_eq!(
            judge("build", Some(Set::Schemas), &lines),
            [("1.50×".into(), true), ("0.250× on other".into(), false)]
        );
        assert_eq!(judge("update", None, &lines), [("9.00×".into(), true)]);
    }

    #[test]
    fn the_fastest_rival_counts_and_none_may_be_absent() {
        let lines = [("wiretree", [1.0; 2]), ("protoc", [90.0; 2]), ("python", [20.0; 2])];
        assert_eq!(judge("count-operators", None, &lines), [("20.0× python".into(), false)]);
        assert_eq!(judge("count-operators", None, &lines[..2]), []);
    }

    #[test]
    fn upb_is_its_faster_build_on_each_workload() {
        let lines = [(DYNAMIC, [1.0; 2]), (upb::PACKAGED, [1.1, 9.0]), (upb::FAST_TABLE, [9.0, 1.1])];
        assert_eq!(judge("canonical", Some(Set::Data), &lines), [("1.10×".into(), false)]);
        assert_eq!(judge("canonical", Some(Set::Data), &lines[..2]), []);
    }
}
