//! What wiretree aims for, and whether a run reached it.

use crate::linear;
use crate::results::{Results, Unit, geometric_mean};

/// Which workloads a target is about.
#[derive(Clone, Copy)]
enum Scope {
    /// All, as a geometric mean.
    Mean,
    /// Each by itself, so the worst counts.
    Each,
    Only(&'static str),
}

use Scope::{Each, Mean, Only};

const WRITERS: &[&str] = &["upb", "buffa-views", "buffa", "prost"];

/// In a row, an implementation is to be this many times as fast as the fastest of some others.
type Speed = (&'static str, &'static str, f64, &'static [&'static str], Scope);

const SPEEDS: &[Speed] = &[
    ("parse", "wiretree", 4.0, &["prost"], Mean),
    ("parse", "wiretree", 2.5, &["buffa-views"], Mean),
    ("parse", "wiretree", 1.6, &["upb"], Mean),
    ("parse", "wiretree", 1.0, &["upb"], Each),
    ("parse", "wiretree-dynamic", 0.95, &["wiretree"], Mean),
    ("read", "wiretree", 2.0, &["buffa-views", "buffa", "prost", "prost-reflect"], Mean),
    ("canonical", "wiretree", 1.1, WRITERS, Mean),
    ("canonical", "wiretree", 0.9, WRITERS, Each),
    ("edit", "wiretree", 1.0, &["prost"], Only("mesos_limit")),
    ("build", "wiretree", 1.4, &["prost"], Mean),
    ("build", "wiretree", 1.0, &["prost"], Each),
    ("build", "wiretree-top-down", 1.4, &["prost"], Mean),
    ("build", "wiretree-top-down", 1.0, &["prost"], Each),
    ("build", "wiretree-reversed", 1.4, &["prost"], Mean),
    ("build", "wiretree-reversed", 1.0, &["prost"], Each),
    ("encode", "wiretree", 2.5, &["buffa-views"], Mean),
    ("encode", "wiretree", 2.0, &["prost"], Mean),
    ("encode", "wiretree", 1.0, &["buffa-views", "prost"], Each),
    ("update", "wiretree", 0.1, &["prost"], Only("count")),
    ("update", "wiretree", 0.5, &["prost"], Only("map_counter")),
    ("to-json", "wiretree", 1.5, &["buffa-views"], Mean),
    ("from-json", "wiretree", 1.2, &["buffa"], Mean),
    ("generated-code", "wiretree", 1.0, &["prost"], Mean),
    ("generated-code", "wiretree", 1.0, &["prost"], Each),
    ("compiler", "wiretree", 1.0, &["protoc"], Mean),
    ("count-operators", "wiretree", 30.0, &["python", "protoc"], Mean),
    ("edit-model", "wiretree", 0.5, &["cp"], Mean),
    ("query-records", "wiretree", 10.0, &["tensorflow"], Mean),
];

/// In a row, wiretree's process is to stay under this many MiB.
const MEMORY: &[(&str, f64)] = &[("count-operators", 40.0), ("query-records", 64.0)];

pub struct Verdict {
    pub row: &'static str,
    pub target: String,
    pub reached: String,
    pub met: bool,
}

/// Judges each target for which the run has the figures.
pub fn verdicts(results: &Results) -> Vec<Verdict> {
    if results.unit != Unit::Seconds {
        return Vec::new();
    }
    let speeds = SPEEDS.iter().filter_map(|target| judge_speed(results, target));
    let memory = MEMORY.iter().filter_map(|&(row, limit)| {
        let peak = results.line(row, "wiretree").first()?.peak_mib?;
        let (target, reached) = (format!("wiretree under {limit} MiB"), format!("{peak:.1} MiB"));
        Some(Verdict { row, target, reached, met: peak < limit })
    });
    let mut verdicts: Vec<_> = speeds.chain(memory).chain(stays_linear(results)).collect();
    verdicts.sort_by_key(|verdict| crate::report::position(verdict.row));
    verdicts
}

fn judge_speed(results: &Results, &(row, subject, factor, rivals, scope): &Speed) -> Option<Verdict> {
    let speedup_over = |rival| {
        let pairs = results.line(row, subject).into_iter().zip(results.line(row, rival));
        let mut speedups = pairs.map(|(ours, theirs)| (theirs.cost / ours.cost, Some(&*ours.workload)));
        let (speedup, workload) = match scope {
            Mean => (geometric_mean(speedups.map(|(speedup, _)| speedup))?, None),
            Each => speedups.min_by(|a, b| a.0.total_cmp(&b.0))?,
            Only(name) => (speedups.find(|(_, workload)| *workload == Some(name))?.0, None),
        };
        Some((speedup, rival, workload))
    };
    let speedups = rivals.iter().copied().map(speedup_over).collect::<Option<Vec<_>>>()?;
    let (speedup, rival, workload) = speedups.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;

    let (whom, which) =
        if rivals.len() > 1 { ("the fastest peer", format!(" {rival}")) } else { (rival, String::new()) };
    let scope = match scope {
        Mean => String::new(),
        Each => " on each workload".into(),
        Only(name) => format!(" on {name}"),
    };
    let worst = workload.map_or(String::new(), |workload| format!(" on {workload}"));
    let target = format!("{subject} at {factor}× the speed of {whom}{scope}");
    Some(Verdict { row, target, reached: format!("{speedup:.2}×{which}{worst}"), met: speedup >= factor })
}

/// The limit is about midway between linear and quadratic, since the larger input also falls out of the caches.
fn stays_linear(results: &Results) -> Option<Verdict> {
    let shapes = results.implementations(linear::ROW).into_iter();
    let worst = shapes.filter_map(|shape| linear::growth(results, shape)).reduce(f64::max)?;
    let target = "time per byte under 3× at ten times the size".into();
    Some(Verdict { row: linear::ROW, target, reached: format!("{worst:.2}× at worst"), met: worst < 3.0 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Measurement;

    fn judge(row: &str, lines: &[(&str, [f64; 2])]) -> Vec<(String, bool)> {
        let cells = lines.iter().flat_map(|&(name, costs)| {
            [(costs[0], "count"), (costs[1], "other")]
                .map(|(cost, workload)| Measurement { cost, ..Measurement::new(row, name, workload) })
        });
        let results = Results { machine: String::new(), unit: Unit::Seconds, measurements: cells.collect() };
        verdicts(&results).into_iter().map(|verdict| (verdict.reached, verdict.met)).collect()
    }

    #[test]
    fn speeds_compare_as_geometric_means() {
        assert_eq!(judge("from-json", &[("wiretree", [1.0, 4.0]), ("buffa", [9.0, 1.0])]), [("1.50×".into(), true)]);
        assert_eq!(judge("from-json", &[("wiretree", [4.0, 4.0]), ("buffa", [9.0, 1.0])]), [("0.75×".into(), false)]);
    }

    #[test]
    fn a_target_may_be_about_the_worst_workload_or_a_named_one() {
        let lines = [("wiretree", [1.0, 4.0]), ("prost", [9.0, 1.0])];
        assert_eq!(judge("build", &lines), [("1.50×".into(), true), ("0.25× on other".into(), false)]);
        assert_eq!(judge("update", &lines), [("9.00×".into(), true)]);
    }

    #[test]
    fn the_fastest_rival_counts_and_none_may_be_absent() {
        let lines = [("wiretree", [1.0; 2]), ("protoc", [90.0; 2]), ("python", [20.0; 2])];
        assert_eq!(judge("count-operators", &lines), [("20.00× python".into(), false)]);
        assert_eq!(judge("count-operators", &lines[..2]), []);
    }
}
