//! Crates that use wiretree from outside its workspace.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// How the README names one of wiretree's crates, up to the crate's name.
const BESIDE_A_CLONE: &str = "path = \"../wiretree/crates/";

/// Where a [`Project`] gets wiretree's crates.
#[derive(Clone, Copy, Debug)]
pub enum Origin<'a> {
    /// The files of the checkout.
    Checkout,
    /// A commit of the checkout, as a git dependency.
    Commit(&'a str),
    /// This version, which a `[patch]` in cargo's configuration must supply.
    Version(&'a str),
}

impl Origin<'_> {
    fn keys(self, name: &str) -> String {
        match self {
            Self::Checkout => format!("path = {:?}", crate::repository().join("crates").join(name)),
            Self::Commit(commit) => format!("git = {:?}, rev = {commit:?}", crate::repository_url()),
            Self::Version(version) => format!("version = {version:?}"),
        }
    }

    /// Points the dependencies of a manifest, which are written as in the README, to this origin.
    fn redirect(self, manifest: &str) -> Result<String> {
        ensure!(manifest.contains(BESIDE_A_CLONE), "no dependency has {BESIDE_A_CLONE}:\n{manifest}");
        let mut parts = manifest.split(BESIDE_A_CLONE);
        let start = parts.next().unwrap_or_default().to_owned();
        parts.try_fold(start, |done, part| {
            let (name, rest) = part.split_once('"').context("a path has no closing quote")?;
            Ok(done + &self.keys(name) + rest)
        })
    }
}

/// A crate of its own, named after its folder.
#[derive(Debug)]
pub struct Project(PathBuf);

impl Project {
    /// What the program of [`quick_start`](Self::quick_start) prints.
    pub const QUICK_START_OUTPUT: &str = "A-17: 1 x tea\n";

    /// A crate with no source yet. `dependencies` names wiretree's crates as the README does.
    pub fn new(folder: PathBuf, edition: &str, dependencies: &str, origin: Origin<'_>) -> Result<Self> {
        let name = folder.file_name().context("a project's folder has a name")?;
        let package = format!("[package]\nname = {name:?}\nedition = {edition:?}\nresolver = \"3\"");
        let dependencies = origin.redirect(dependencies)?;
        let project = Self(folder);
        // With the workspace's profile and versions, the dependencies that it has built serve here too.
        project.write("Cargo.toml", format!("{package}\n[workspace]\n[profile.dev]\ndebug = false\n{dependencies}"))?;
        project.write("Cargo.lock", fs::read(crate::repository().join("Cargo.lock"))?)?;
        Ok(project)
    }

    /// The crate that the README lists.
    pub fn quick_start(folder: PathBuf, origin: Origin<'_>) -> Result<Self> {
        let readme = fs::read_to_string(crate::repository().join("README.md"))?;
        let project = Self::new(folder, "2024", listing(&readme, "Cargo.toml")?, origin)?;
        for file in ["proto/shop.proto", "build.rs", "src/main.rs"] {
            project.write(file, listing(&readme, file)?)?;
        }
        Ok(project)
    }

    /// The full path of one of its files.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, content)?)
    }

    /// Replaces text that must be there.
    pub fn edit(&self, name: &str, from: &str, to: &str) -> Result<()> {
        let text = fs::read_to_string(self.path(name))?;
        ensure!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replace(from, to))
    }

    /// Runs cargo with these words, and returns what it prints.
    pub fn cargo(&self, arguments: &str) -> Result<String> {
        let mut cargo = crate::cargo();
        cargo.current_dir(&self.0).env("CARGO_TARGET_DIR", crate::repository().join("target"));
        cargo.env("RUSTDOCFLAGS", "-D warnings").args(arguments.split(' '));
        Ok(String::from_utf8(crate::output(&mut cargo)?)?)
    }
}

/// The fenced block of `page` that starts with a comment naming `file`.
fn listing<'a>(page: &'a str, file: &str) -> Result<&'a str> {
    let mut blocks = page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1));
    let names_file = |line: &str| line.trim_start_matches(['#', '/', ' ']) == file;
    blocks.find(|block| block.lines().next().is_some_and(names_file)).with_context(|| format!("no listing of {file}"))
}
