//! The `wiretree` command: arguments, files and printing. What a message means is the libraries' business.

mod arguments;
mod commands;
mod filter;
mod format;
mod input;
mod mapping;
mod model;
mod output;
mod progress;
mod protected;
mod schema;
mod signals;
mod source;
mod table;
mod target;
mod tensor;
mod terminal;
mod unknown;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{panic, thread};

use anyhow::Result;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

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
`wiretree FILE` is `wiretree show FILE`, and `wiretree COMMAND --help` has examples.
A file named - is standard input or output.
The exit status is 0 on success, 1 when the answer is \"no\", and 2 on trouble.";

/// Filters recurse, and so does walking a message as deep as `--max-depth` allows. Only what is used takes memory.
const STACK_SIZE: usize = 256 << 20;

fn main() -> ExitCode {
    let matches = arguments::parse(Cli::command());
    signals::watch();
    let outcome = thread::scope(|scope| {
        match thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, || run(&matches)) {
            Ok(worker) => worker.join(),
            // As under `ulimit -v`. This thread's stack does for all but the deepest input.
            Err(_) => panic::catch_unwind(panic::AssertUnwindSafe(|| run(&matches))),
        }
    });
    drop(output::provisional::withdraw());
    let status = match outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)) {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Trouble) => 2,
        Err(error) if output::is_closed_pipe(&error) => 0,
        Err(error) => {
            terminal::report(&error);
            2
        }
    };
    signals::raise_deferred();
    ExitCode::from(status)
}

fn run(matches: &ArgMatches) -> Result<Answer> {
    let cli = Cli::from_arg_matches(matches)?;
    terminal::choose_color(cli.color);
    protect_inputs(matches)?;
    watch::guard(|| cli.command.run())
}

/// Every file on the command line but `--output` is an input. All are protected before any is read, since output may
/// begin before the last is opened.
fn protect_inputs(matches: &ArgMatches) -> Result<()> {
    let inputs = matches.ids().filter(|id| *id != "output");
    let mut paths = inputs.filter_map(|id| matches.try_get_many::<PathBuf>(id.as_str()).ok()?).flatten();
    paths.try_for_each(|path| protected::add(path))?;
    matches.subcommand().map_or(Ok(()), |(_, matches)| protect_inputs(matches))
}
