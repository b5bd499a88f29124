//! `cargo xtask fuzz [SECONDS [TARGET]...]`: runs the targets of `tests/fuzz/` under AddressSanitizer, one after another.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const CARGO_FUZZ: &str = "0.13.2";
const FOLDER: &str = "--fuzz-dir=tests/fuzz";
const DEFAULT_SECONDS: u32 = 300;

pub fn run(arguments: &[String]) -> Result<()> {
    let seconds = arguments.first().map_or(Ok(DEFAULT_SECONDS), |seconds| seconds.parse()).context("SECONDS")?;
    let targets = match arguments {
        [_, targets @ ..] if !targets.is_empty() => targets.to_vec(),
        _ => String::from_utf8(oracles::output(cargo_fuzz()?.args(["list", FOLDER]))?)?
            .lines()
            .map(str::to_owned)
            .collect(),
    };
    for target in targets {
        let work = oracles::repository().join("target/fuzz").join(&target);
        fs::create_dir_all(work.join("corpus"))?;
        let mut command = cargo_fuzz()?;
        command.args(["run", FOLDER, "--debug-assertions", "--codegen-units", "16", &target]);
        // Its choices come from a seed, so finer guidance than reached branches buys nothing and costs most of the time.
        let is_seeded = target == "edits";
        if is_seeded {
            command.args(["--no-trace-compares", "--target-dir"]).arg(work.join("build"));
            command.env("ASAN_OPTIONS", "malloc_context_size=0:detect_stack_use_after_return=0:quarantine_size_mb=16");
        }
        command.arg(work.join("corpus"));
        command.args(seeds(&target, &work)?).args(["--", "-max_len=4096", "-timeout=10", "-print_final_stats=1"]);
        if is_seeded {
            command.args(["-entropic=0", "-use_counters=0"]);
        }
        oracles::run(
            command.arg(format!("-max_total_time={seconds}")).arg(format!("-artifact_prefix={}/", work.display())),
        )?;
    }
    Ok(())
}

fn cargo_fuzz() -> Result<Command> {
    let mut command = crate::tool::command("fuzz", CARGO_FUZZ, &[])?;
    // Lets a stable compiler take the sanitizer's flags.
    command.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "--cfg wiretree_asan");
    Ok(command)
}

/// Folders of inputs to start from.
fn seeds(target: &str, work: &Path) -> Result<Vec<PathBuf>> {
    let root = oracles::repository();
    Ok(match target {
        "proto" => vec![root.join("tests/codegen/proto")],
        "framings" => vec![root.join("crates/wiretree-tensorflow/samples"), root.join("crates/wiretree-cli/tests/v1")],
        "descriptor_set" => {
            let (shapes, folder) = (root.join("tests/codegen/proto/shapes"), work.join("seeds"));
            fs::create_dir_all(&folder)?;
            for name in ["editions.proto", "proto2.proto", "proto3.proto"] {
                let mut protoc = oracles::protobuf::protoc()?;
                protoc.arg("-I").arg(root.join("tests/codegen/proto")).arg(shapes.join(name));
                oracles::run(protoc.arg("-o").arg(folder.join(name).with_extension("binpb")))?;
            }
            vec![folder]
        }
        "json" | "text" | "mesos_resources" | "onnx_types" => vec![root.join("tests/fuzz/seeds").join(target)],
        _ => Vec::new(),
    })
}
