//! Packages from PyPI.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result};

const NEEDS: &str = "Python 3.11 or later as `python3`, with venv and pip, and access to PyPI";

/// The pin of Python's protobuf, for every environment that holds it.
pub const PROTOBUF: &str = "protobuf==7.37.1";

/// A virtual environment.
#[derive(Clone, Debug)]
pub struct Python {
    folder: PathBuf,
}

/// Python's protobuf, with the real schemas and sample models of `onnx`, `googleapis-common-protos` and `grpcio-tools`.
pub fn protobuf() -> Result<Python> {
    environment("protobuf", &[PROTOBUF, "onnx==1.24.0", "googleapis-common-protos==1.76.0", "grpcio-tools==1.86.0"])
}

/// Makes the environment `python-NAME`. `packages` are the arguments of `pip install`: pins, and flags if need be.
pub fn environment(name: &str, packages: &[&str]) -> Result<Python> {
    let folder = crate::install(&format!("python-{name}"), &packages.join(" "), NEEDS, |folder| {
        crate::output(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
        // Compiling every module ahead of use is most of the time that a large package takes to install.
        let mut pip = Command::new(folder.join("bin/python"));
        crate::output(pip.args(["-m", "pip", "install", "--no-compile"]).args(packages)).map(drop)
    })?;
    Ok(Python { folder })
}

/// Fetches one wheel or source archive without installing it, and returns the file. `arguments` go to `pip download`.
pub fn download(name: &str, arguments: &[&str]) -> Result<PathBuf> {
    let folder = crate::install(name, &arguments.join(" "), NEEDS, |folder| {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "download", "--no-deps", "--dest"]).arg(folder.join("file"));
        crate::output(pip.args(arguments)).map(drop)
    })?;
    Ok(fs::read_dir(folder.join("file"))?.next().context("pip downloaded nothing")??.path())
}

impl Python {
    /// The environment's interpreter.
    pub fn command(&self) -> Command {
        let mut python = Command::new(self.folder.join("bin/python"));
        // Modules are compiled on first use, which must not become every use.
        python.env_remove("PYTHONDONTWRITEBYTECODE");
        python
    }

    /// The interpreter, with the environment's other programs first in `PATH`.
    pub fn activated(&self) -> Result<Command> {
        let others = env::var_os("PATH").unwrap_or_default();
        let mut python = self.command();
        python.env("PATH", env::join_paths(iter::once(self.folder.join("bin")).chain(env::split_paths(&others)))?);
        Ok(python)
    }

    /// The interpreter, set to run `code`. Further arguments arrive as `sys.argv[1:]`.
    pub fn script(&self, code: &str) -> Command {
        let mut python = self.command();
        python.args(["-c", code]);
        python
    }

    /// The folder that holds the installed packages.
    pub fn site_packages(&self) -> Result<PathBuf> {
        let path = crate::output(&mut self.script("import sysconfig; print(sysconfig.get_path('purelib'), end='')"))?;
        Ok(String::from_utf8(path)?.into())
    }
}
