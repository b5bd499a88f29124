use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use wiretree_build::Config;
use wiretree_compiler::Compiler;

use crate::commands::Answer;
use crate::commands::compile::compile;
use crate::output::Output;
use crate::protected;

/// Generate Rust from .proto files, as a module with a mod.rs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree generate proto/shop.proto -I proto --out src/protos
  wiretree generate plan.proto --extern-path .mesos=::wiretree_mesos -I . -I mesos/proto --out src/protos
  wiretree generate --descriptor-set shop.binpb --out src/protos")]
pub struct Args {
    /// The .proto files, or which files of the descriptor sets to generate. Their imports are generated too
    #[arg(required_unless_present = "descriptor_sets", value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Look for imports in this folder; repeats [default: each file's own folder]
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    includes: Vec<PathBuf>,

    /// Take the schema from a FileDescriptorSet; repeats
    #[arg(long = "descriptor-set", value_name = "FILE", conflicts_with = "includes")]
    descriptor_sets: Vec<PathBuf>,

    /// Use the types generated elsewhere for a package or type; repeats
    #[arg(long = "extern-path", value_name = "PROTO=RUST", value_parser = extern_path)]
    extern_paths: Vec<(String, String)>,

    /// The module's folder. Only files that wiretree generated are ever replaced
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
}

fn extern_path(text: &str) -> Result<(String, String)> {
    let (proto, rust) = text.split_once('=').context("expected something like .shop.v1=::shop")?;
    Ok((proto.to_owned(), rust.to_owned()))
}

pub fn run(args: Args) -> Result<Answer> {
    let mut config = Config::new();
    if args.descriptor_sets.is_empty() {
        // Compiled here, so that diagnostics are shown as by every other command.
        let compiler = Compiler::new().include_imports(true).include_source_info(true);
        let compilation = compile(compiler, &args.includes, &args.files)?;
        config.descriptors(compilation.descriptor_set()).files(compilation.inputs());
    } else {
        config.files(&args.files);
    }
    for path in &args.descriptor_sets {
        config.descriptor_set(path);
    }
    for (proto, rust) in args.extern_paths {
        config.extern_path(proto, rust);
    }
    let generated = config.generate()?;
    fs::create_dir_all(&args.out).with_context(|| format!("cannot write {}", args.out.display()))?;
    let outdated = generated.outdated_in(&args.out)?;
    outdated.iter().try_for_each(|(path, _)| protected::ensure_not_among(path))?;
    for (path, text) in outdated {
        let mut out = Output::text(Some(&path))?;
        out.write_all(text.as_bytes())?;
        out.finish()?;
    }
    Ok(Answer::Yes)
}
