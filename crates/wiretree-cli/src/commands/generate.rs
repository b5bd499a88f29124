use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wiretree_build::Config;
use wiretree_compiler::Compiler;

use crate::commands::Answer;
use crate::commands::compile::compile;
use crate::output::Output;
use crate::{protected, terminal};

/// Generate Rust from .proto files, as a module with a mod.rs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree generate proto/shop.proto -I proto --out src/protos
  wiretree generate plan.proto --extern-path .mesos=::wiretree_mesos -I . -I mesos/proto --out src/protos
  wiretree generate --descriptor-set shop.binpb --services=client --out src/protos
  wiretree generate proto/shop.proto -I proto --out src/protos --check")]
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

    /// The module's folder. Only files that wiretree generated are ever replaced or removed
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// Change nothing; list the files that are not up to date, and exit with 1 if there are any
    #[arg(long)]
    check: bool,

    /// Mark enums and oneofs #[non_exhaustive], for a library that publishes its types
    #[arg(long)]
    non_exhaustive: bool,

    /// Generate clients and servers for tonic, or only one side
    #[arg(long, value_name = "SIDE", num_args = 0..=1, require_equals = true, default_missing_value = "both")]
    services: Option<Sides>,

    /// Give each method of a server a body that answers UNIMPLEMENTED
    #[arg(long, requires = "services")]
    default_stubs: bool,

    /// Leave out the clients' `connect`, which needs tonic's feature `transport`
    #[arg(long, requires = "services")]
    no_transport: bool,

    /// Make the methods of a server take `self: Arc<Self>`
    #[arg(long, requires = "services")]
    arc_self: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sides {
    Client,
    Server,
    Both,
    None,
}

fn extern_path(text: &str) -> Result<(String, String)> {
    let (proto, rust) = text.split_once('=').context("expected something like .shop.v1=::shop")?;
    Ok((proto.to_owned(), rust.to_owned()))
}

pub fn run(args: Args) -> Result<Answer> {
    let generated = configure(&args)?.generate()?;
    if args.services.is_none() && !generated.services().is_empty() {
        terminal::warn(format_args!(
            "services are left out: {}; pass --services to generate them, or --services=none",
            generated.services().join(", ")
        ));
    }
    if args.check { check(&generated, &args.out) } else { write(&generated, &args.out) }
}

fn configure(args: &Args) -> Result<Config> {
    let mut config = Config::new();
    if args.descriptor_sets.is_empty() {
        // Compiled here, so that diagnostics are shown as by every other command.
        let compiler = Compiler::new().include_imports(true).include_source_info(true);
        let compilation = compile(compiler, &args.includes, &args.files)?;
        config.descriptors(compilation.descriptor_set()).files(compilation.inputs());
        compilation.include_folders().iter().for_each(|folder| _ = config.include(folder));
    } else {
        config.files(&args.files);
    }
    for path in &args.descriptor_sets {
        config.descriptor_set(path);
    }
    for (proto, rust) in &args.extern_paths {
        config.extern_path(proto, rust);
    }
    config
        .non_exhaustive(args.non_exhaustive)
        .build_client(matches!(args.services, Some(Sides::Client | Sides::Both)))
        .build_server(matches!(args.services, Some(Sides::Server | Sides::Both)))
        .generate_default_stubs(args.default_stubs)
        .build_transport(!args.no_transport)
        .use_arc_self(args.arc_self);
    Ok(config)
}

fn check(generated: &wiretree_build::Output, folder: &Path) -> Result<Answer> {
    let outdated = generated.outdated_in(folder)?.into_iter().map(|(path, _)| {
        let state = if path.exists() { "out of date" } else { "missing" };
        (path, state)
    });
    let obsolete = generated.obsolete_in(folder)?.into_iter().map(|path| (path, "no longer generated"));
    let mut answer = Answer::Yes;
    let mut out = Output::text(None)?;
    for (path, state) in outdated.chain(obsolete) {
        writeln!(out, "{}: {state}", terminal::safe(path.display()))?;
        answer = Answer::No;
    }
    out.finish()?;
    Ok(answer)
}

fn write(generated: &wiretree_build::Output, folder: &Path) -> Result<Answer> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write {}", folder.display()))?;
    let (outdated, obsolete) = (generated.outdated_in(folder)?, generated.obsolete_in(folder)?);
    outdated.iter().map(|(path, _)| path).chain(&obsolete).try_for_each(|path| protected::ensure_not_among(path))?;
    let displaced = generated.other_run_in(folder)?;
    if !displaced.is_empty() {
        terminal::warn(format_args!(
            "the module in {} no longer has {}; to have them all, generate them in one run or into separate folders",
            folder.display(),
            displaced.join(", ")
        ));
    }
    // First, because only the old `mod.rs` says which they are.
    for path in obsolete {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    for (path, text) in outdated {
        let mut out = Output::text(Some(&path))?;
        out.write_all(text.as_bytes())?;
        out.finish()?;
    }
    Ok(Answer::Yes)
}
