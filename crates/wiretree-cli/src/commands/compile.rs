use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use wiretree::prelude::*;
use wiretree_compiler::{Compilation, Compiler};

use crate::commands::Answer;
use crate::format::allows_plain_binary;
use crate::output::Output;
use crate::schema;

/// Compile .proto files into a FileDescriptorSet, as protoc does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree compile proto/shop.proto -I proto -o shop.binpb
  wiretree compile shop.proto --include-imports --include-source-info -o shop.binpb")]
pub struct Args {
    /// The .proto files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Look for imports in this folder; repeats [default: each file's own folder]
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    includes: Vec<PathBuf>,

    /// Write here and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Add the imported files, so that the set stands alone
    #[arg(long, alias = "include_imports")]
    include_imports: bool,

    /// Keep positions and comments
    #[arg(long, alias = "include_source_info")]
    include_source_info: bool,

    /// Keep the options that have source retention
    #[arg(long, alias = "retain_options")]
    retain_options: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let compiler = Compiler::new()
        .include_imports(args.include_imports)
        .include_source_info(args.include_source_info)
        .retain_options(args.retain_options);
    let compilation = compile(compiler, &args.includes, &args.files)?;
    let mut out = Output::binary(args.output.as_deref())?;
    if let Some(path) = &args.output {
        let name = path.display();
        ensure!(
            allows_plain_binary(path),
            "compile writes binary, but the name {name} promises something else; name it .binpb, and convert that"
        );
    }
    out.write_all(&compilation.descriptor_set().to_vec())?;
    out.finish()?;
    Ok(Answer::Yes)
}

/// Runs the compiler, as every command does.
pub fn compile(compiler: Compiler, includes: &[PathBuf], files: &[PathBuf]) -> Result<Compilation> {
    let compilation = includes.iter().fold(compiler, Compiler::include).compile(files)?;
    schema::accept(&compilation)?;
    Ok(compilation)
}
