//! The list of commands. Each has a module with its `Args` and a `run` function.

mod check;
mod compile;
mod completions;
mod convert;
mod describe;
mod diff;
mod edit;
mod generate;
mod mesos;
mod onnx;
mod program;
mod query;
mod scalars;
mod show;
mod size;
mod tfdbg;
mod types;
mod yarn;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    Show(show::Args),
    Convert(convert::Args),
    Query(query::Args),
    Edit(edit::Args),
    Diff(diff::Args),
    Size(size::Args),
    Check(check::Args),
    Types(types::Args),
    Describe(describe::Args),
    Compile(compile::Args),
    Generate(generate::Args),
    Tfdbg(tfdbg::Args),
    Scalars(scalars::Args),
    Onnx(onnx::Args),
    Mesos(mesos::Args),
    Yarn(yarn::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Answer> {
        match self {
            Self::Show(args) => show::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Query(args) => query::run(args),
            Self::Edit(args) => edit::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Size(args) => size::run(args),
            Self::Check(args) => check::run(args),
            Self::Types(args) => types::run(args),
            Self::Describe(args) => describe::run(args),
            Self::Compile(args) => compile::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Tfdbg(args) => tfdbg::run(args),
            Self::Scalars(args) => scalars::run(args),
            Self::Onnx(args) => onnx::run(args),
            Self::Mesos(args) => mesos::run(args),
            Self::Yarn(args) => yarn::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// How a command that ran to its end turned out. Trouble that ends it is an `Err` instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// Exit status 0.
    Yes,
    /// Exit status 1: files differ, a check failed, a limit is exceeded.
    No,
    /// Exit status 2, after trouble with one of several files, which has been reported.
    Trouble,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}
