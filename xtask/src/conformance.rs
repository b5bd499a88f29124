//! `cargo xtask conformance [RUNNER ARGUMENT]...`

use std::path::Path;
use std::{panic, thread};

use anyhow::{Result, bail};

/// What the runner prints after each of its two suites, one for binary and JSON and one for text.
const PASSED: &str = "CONFORMANCE SUITE PASSED: ";
const CLEAN: &str = " successes, 0 skipped, 0 expected failures, 0 unexpected failures.";

pub fn run(arguments: &[String]) -> Result<()> {
    let target = oracles::repository().join("target");
    let build = ["build", "--manifest-path", "tests/conformance/Cargo.toml", "--target-dir"];
    oracles::run(oracles::cargo().args(build).arg(&target))?;
    let testee = &target.join("debug/conformance");

    // The runner and the program under test take turns, so one run keeps only one core busy.
    thread::scope(|scope| {
        let runs =
            ["generated", "dynamic"].map(|messages| scope.spawn(move || run_suites(testee, messages, arguments)));
        runs.into_iter().try_for_each(|run| run.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

fn run_suites(testee: &Path, messages: &str, arguments: &[String]) -> Result<()> {
    let failure_lists = oracles::scratch(&format!("conformance-{messages}"))?;
    for (cases, flag) in [("correctness", None), ("performance", Some("--performance"))] {
        let mut runner = oracles::conformance::runner()?;
        runner.args(["--enforce_recommended", "--maximum_edition", "2024", "--output_dir"]).arg(&failure_lists);
        let output = runner.args(flag).args(arguments).arg(testee).arg(messages).output()?;

        let report = String::from_utf8_lossy(&output.stderr);
        let counts: Vec<_> = report.lines().filter_map(|line| line.strip_prefix(PASSED)?.strip_suffix(CLEAN)).collect();
        match counts[..] {
            [binary_and_json, text] if output.status.success() => {
                println!("{messages}, {cases}: {binary_and_json} binary and JSON cases and {text} text cases passed");
            }
            _ => bail!("{report}\nwith {messages} messages, {cases} cases failed or were skipped ({})", output.status),
        }
    }
    Ok(())
}
