//! The `wiretree` command: arguments, files and printing. What a message means is the libraries' business.

mod commands;
mod filter;
mod format;
mod grpc;
mod input;
mod mapping;
mod model;
mod output;
mod progress;
mod schema;
mod source;
mod table;
mod target;
mod terminal;
mod unknown;
mod watch;

use std::process::ExitCode;
use std::{panic, thread};

use anyhow::Context;
use clap::Parser;

use crate::commands::{Answer, Command};

/// Show, query, edit, compare and check Protocol Buffers files of any size
#[derive(Parser)]
#[command(name = "wiretree", version, max_term_width = 120, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: clap::ColorChoice,
}

const AFTER_HELP: &str = "\
`wiretree COMMAND --help` has examples. A file named - is standard input or output.
The exit status is 0 on success, 1 when the answer is \"no\", and 2 on trouble.";

/// Filters recurse, and so does walking a message as deep as `--max-depth` allows. Only what is used takes memory.
const STACK_SIZE: usize = 256 << 20;

fn main() -> ExitCode {
    let cli = Cli::parse();
    terminal::choose_color(cli.color);
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(|| watch::guard(|| cli.command.run()));
    match worker
        .context("cannot start")
        .and_then(|worker| worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Ok(Answer::Trouble) => ExitCode::from(2),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::report(&error);
            ExitCode::from(2)
        }
    }
}
