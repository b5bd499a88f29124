//! The project's own commands. `cargo xtask` lists them.

mod bench;
mod conformance;
mod features;
mod fuzz;
mod interop;
mod package;
mod published;
mod python;
mod regenerate;
mod sanitize;
mod semver;
mod tool;
mod wheel;

use std::env;
use std::process::ExitCode;

use anyhow::Result;

/// A name, what it does, and a function of the arguments after the name.
type Task = (&'static str, &'static str, fn(&[String]) -> Result<()>);

const TASKS: &[Task] = &[
    // In alphabetical order.
    ("bench", "Time wiretree beside other implementations; --help lists the options", bench::run),
    ("conformance", "Run Google's conformance suite on generated and dynamic messages", conformance::run),
    ("features", "Build each published library with no feature, and with each one alone", features::run),
    ("fuzz", "Fuzz every parser under AddressSanitizer: [SECONDS [TARGET]...]", fuzz::run),
    ("interop", "Test against other implementations; arguments filter the tests", interop::run),
    ("package", "Package the crates, and use them from outside: as packages and through git", package::run),
    ("python", "Check the project's Python with ruff and mypy", python::run),
    ("regenerate", "Rewrite the runtime's generated code; --check only compares", regenerate::run),
    ("sanitize", "Run the runtime's tests under AddressSanitizer", sanitize::run),
    ("semver", "Check that the libraries break nothing that they offered at COMMIT", semver::run),
    ("wheel", "Install the Python package outside the checkout and test it; arguments go to pytest", wheel::run),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Some((.., run)) = TASKS.iter().find(|(name, ..)| arguments.first().is_some_and(|first| first == name)) else {
        eprintln!("usage: cargo xtask TASK [ARGUMENT]...\n");
        for (name, about, _) in TASKS {
            eprintln!("  {name:14}{about}");
        }
        return ExitCode::from(2);
    };
    if let Err(error) = run(&arguments[1..]) {
        eprintln!("error: {error:?}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
