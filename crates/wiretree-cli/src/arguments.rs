//! `wiretree FILE` stands for `wiretree show FILE`.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, Command};

/// Reads the process's arguments, or exits with help or an error.
pub fn parse(command: Command) -> ArgMatches {
    let mut words: Vec<OsString> = env::args_os().collect();
    command.clone().try_get_matches_from(&words).unwrap_or_else(|error| {
        let has_command = words.iter().skip(1).any(|word| word == "help" || command.find_subcommand(word).is_some());
        let means_show = match error.kind() {
            ErrorKind::InvalidSubcommand => {
                error.get(ContextKind::InvalidSubcommand).is_some_and(|word| is_file_name(&word.to_string()))
            }
            // Perhaps a flag of `show`, which says so if it is not.
            ErrorKind::UnknownArgument => words.len() > 2 || words.last().is_some_and(|word| word == "-"),
            _ => false,
        };
        if has_command || !means_show {
            error.exit();
        }
        words.insert(1, "show".into());
        command.get_matches_from(words)
    })
}

/// Any other word is more likely a mistyped command than a missing file.
fn is_file_name(word: &str) -> bool {
    word == "-" || word.contains(['.', '/', std::path::MAIN_SEPARATOR]) || Path::new(word).exists()
}
