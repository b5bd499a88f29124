//! `wiretree tfdbg`: what TensorFlow's debuggers record.

mod capture;
mod nan;
mod sources;

use std::path::Path;

use anyhow::Result;
use wiretree_tensorflow::dump::Dump;

use crate::commands::Answer;
use crate::input::Input;

/// Work with the source files and dumps of TensorFlow's debugger
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Capture(capture::Args),
    Sources(sources::Args),
    Nan(nan::Args),
}

pub fn run(args: Args) -> Result<Answer> {
    match args.command {
        Command::Capture(args) => capture::run(args),
        Command::Sources(args) => sources::run(args),
        Command::Nan(args) => nan::run(args),
    }
}

/// The kit reads the files itself. While the inputs are kept, a change to one of them fails the command.
fn open_dump(path: &Path) -> Result<(Dump, Vec<Input>), wiretree_tensorflow::Error> {
    // The kit says what is wrong with a file that cannot be opened.
    let watched = Dump::files(path)?.iter().filter_map(|file| Input::open(file).ok()).collect();
    Ok((Dump::open(path)?, watched))
}
