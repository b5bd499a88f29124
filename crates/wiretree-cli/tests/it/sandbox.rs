//! A folder of its own for each test, and the binary run inside it.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fmt, fs};

use expect_test::Expect;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `wiretree` with these arguments, split as a shell would split them. `$ORDER` chooses the type `shop.Order`.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wiretree"));
        let arguments = arguments.replace("$ORDER", "--proto shop.proto --type shop.Order");
        command.args(shlex::split(&arguments).expect("quotes are balanced")).current_dir(&self.0).stdin(Stdio::null());
        command
            .env_remove("CLICOLOR_FORCE")
            .env_remove("NO_COLOR")
            .env_remove("COLUMNS")
            .env_remove("WIRETREE_PROTO_PATH");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// A shell that runs `script`, in which `wiretree` and `$ORDER` can be used.
    #[cfg(target_os = "linux")]
    pub fn shell(&self, script: &str) -> Command {
        let folder = std::path::Path::new(env!("CARGO_BIN_EXE_wiretree")).parent().unwrap();
        // Tests that run in the background inherit ignored signals.
        let mut shell = Command::new("env");
        shell.args(["--default-signal", "bash", "-c", script]);
        shell.current_dir(&self.0).stdin(Stdio::null()).env_remove("CLICOLOR_FORCE");
        shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        shell.env("ORDER", "--proto shop.proto --type shop.Order");
        shell
    }

    /// Everything in the sandbox, hidden or not: the bytes of each file, and `None` for anything else.
    pub fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let (mut contents, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, kind) = (entry.path(), entry.file_type().unwrap());
                folders.extend(kind.is_dir().then(|| path.clone()));
                contents.insert(path.clone(), kind.is_file().then(|| fs::read(path).unwrap()));
            }
        }
        contents
    }

    /// Asserts that each command exits with status 2 and changes nothing, and compares the errors with a snapshot.
    #[track_caller]
    pub fn refuses(&self, commands: &[&str], errors: Expect) {
        let (before, mut transcript) = (self.contents(), String::new());
        for command in commands {
            let run = self.run(command);
            assert!(run.status == 2 && self.contents() == before, "{command}\n{run}");
            transcript += &run.stderr;
        }
        errors.assert_eq(&transcript);
    }

    /// Runs the commands in turn, and compares the transcript with a snapshot.
    #[track_caller]
    pub fn session(&self, commands: &[&str], expected: Expect) {
        let transcript = commands.iter().map(|command| format!("$ wiretree {command}\n{}", self.run(command)));
        expected.assert_eq(&transcript.collect::<String>());
    }

    pub fn run_with_stdin(&self, arguments: &str, stdin: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref()).unwrap();
        file.rewind().unwrap();
        Run::of(self.command(arguments).stdin(file))
    }
}

pub struct Run {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).expect("messages are UTF-8");
        Self { status: output.status.code().expect("no signal ended it"), stdout: output.stdout, stderr }
    }

    /// Compares all that a user sees with a snapshot: standard output, standard error, and a status other than 0.
    #[track_caller]
    pub fn shows(&self, expected: Expect) {
        expected.assert_eq(&self.to_string());
    }

    /// The standard output of a run that must have succeeded without a word on standard error.
    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        assert!(self.status == 0 && self.stderr.is_empty(), "{self}");
        self.stdout
    }

    /// As [`Run::bytes`], for text.
    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).expect("the output is UTF-8")
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.stdout))?;
        if !self.stderr.is_empty() {
            write!(f, "--- stderr\n{}", self.stderr)?;
        }
        if self.status != 0 {
            writeln!(f, "--- status {}", self.status)?;
        }
        Ok(())
    }
}
