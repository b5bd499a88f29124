//! The folders under `target` that hold references and the files made with them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate lies in the folder of tests")
}

/// The checkout as a git URL.
pub fn repository_url() -> String {
    format!("file://{}", repository().display())
}

/// Returns the empty folder `target/scratch/NAME`, for one test's files. They stay there to be looked at.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = repository().join("target/scratch").join(name);
    make_empty(&folder)?;
    Ok(folder)
}

/// Returns the folder `target/oracles/NAME`, which `fill` is given empty unless it last succeeded with the same `pin`.
///
/// `pin` is any text that changes when the contents should, and `needs` tells a person what the machine must have for
/// `fill` to work. Threads and processes that ask for the same name wait for each other.
pub fn install(name: &str, pin: &str, needs: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let store = repository().join("target/oracles");
    install_in(&store, name, pin, fill)
        .with_context(|| format!("cannot install target/oracles/{name}: it needs {needs}"))
}

fn install_in(store: &Path, name: &str, pin: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    fs::create_dir_all(store)?;
    // Environments record their own path, so it must not depend on the way here.
    let store = store.canonicalize()?;
    let lock = File::create(store.join(format!("{name}.lock")))?;
    lock.lock()?;

    let folder = store.join(name);
    let stamp = folder.join(".pin");
    if !fs::read_to_string(&stamp).is_ok_and(|installed| installed == pin) {
        eprintln!("installing target/oracles/{name}");
        make_empty(&folder)?;
        fill(&folder)?;
        fs::write(stamp, pin)?;
    }
    Ok(folder)
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    #[test]
    fn fills_again_only_after_a_failure_or_a_new_pin() -> Result<()> {
        let store = scratch("oracles-store")?;
        let write = |file| move |folder: &Path| Ok(fs::write(folder.join(file), "")?);

        let interrupted = install_in(&store, "tool", "1", |folder| write("half")(folder).and_then(|()| bail!("cut")));
        assert!(interrupted.is_err());
        let folder = install_in(&store, "tool", "1", write("first"))?;
        assert!(folder.join("first").exists() && !folder.join("half").exists());

        install_in(&store, "tool", "1", |_| bail!("already installed"))?;
        install_in(&store, "tool", "2", write("second"))?;
        assert!(folder.join("second").exists() && !folder.join("first").exists());
        Ok(())
    }
}
