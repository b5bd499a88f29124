//! `cargo xtask wheel`: installs the Python package outside the checkout, from a source package and through git, and tests it.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use oracles::engines;

pub fn run(arguments: &[String]) -> Result<()> {
    let outside = tempfile::tempdir()?;
    let packages = outside.path().join("packages");
    let mut maturin = engines::python()?.command();
    maturin.current_dir(oracles::repository().join("python")).args(["-m", "maturin", "sdist", "--out"]).arg(&packages);
    oracles::output(&mut maturin)?;
    let package = fs::read_dir(&packages)?.next().context("maturin made no package")??.path();
    test(package.as_os_str(), &outside.path().join("package"), arguments).context("from the source package")?;

    // A choice of tests is for work in progress, which the last commit lacks.
    if arguments.is_empty() {
        let url = format!("git+{}@{}#subdirectory=python", oracles::repository_url(), crate::package::head()?);
        test(url.as_ref(), &outside.path().join("git"), &["test_example.py".into()]).context("through git")?;
    }
    Ok(())
}

fn test(source: &OsStr, folder: &Path, arguments: &[String]) -> Result<()> {
    engines::install_wiretree(source, "dev", folder)?;
    let mut pytest = engines::python()?.command();
    pytest.current_dir(oracles::repository().join("python/tests")).env("PYTHONPATH", folder);
    oracles::run(pytest.args(["-m", "pytest", "-p", "no:cacheprovider"]).args(arguments))
}
