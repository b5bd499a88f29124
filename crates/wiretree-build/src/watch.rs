//! Having cargo run the build script again when a new file comes to shadow an import.
//!
//! Cargo takes a watched file that does not exist as changed, on every build. So it watches the folder that would get it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
#[cfg(unix)]
use std::{
    fs,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    io,
    os::unix::fs::symlink,
    time::SystemTime,
};

use crate::error::Cause;

/// The paths that change when a file of one of these names appears in a folder ahead of the one where it was found.
pub(crate) fn shadows(
    folders: &[PathBuf],
    names: &[String],
    cargo_output: &Path,
    module: &Path,
) -> Result<BTreeSet<PathBuf>, Cause> {
    let outputs: Vec<_> = [cargo_output, module].iter().filter_map(|output| output.canonicalize().ok()).collect();
    // Cargo looks at all that is below a folder, so one that holds an output would never be at rest.
    let is_quiet = |folder: &Path| {
        folder.canonicalize().is_ok_and(|folder| !outputs.iter().any(|output| output.starts_with(&folder)))
    };
    let (mut watched, mut others) = (BTreeSet::new(), Vec::new());
    for name in names {
        for folder in folders.iter().take_while(|folder| !folder.join(name).is_file()) {
            let mut above = Path::new(name).ancestors().skip(1).map(|inner| folder.join(inner));
            match above.find(|parent| parent.is_dir()).filter(|parent| is_quiet(parent)) {
                Some(parent) => _ = watched.insert(parent),
                None => others.push(folder.join(name)),
            }
        }
    }
    #[cfg(unix)]
    if !others.is_empty() {
        // Each run of one build script has links of its own.
        let run = BuildHasherDefault::<DefaultHasher>::new().hash_one(module);
        let links = cargo_output.join(format!("wiretree-shadows-{run:x}"));
        link_to(&others, &links).map_err(|error| Cause::Write(links.clone(), error))?;
        watched.insert(links);
    }
    Ok(watched)
}

/// Fills `folder` with links to files that do not exist. Cargo passes over a link until it leads somewhere.
#[cfg(unix)]
fn link_to(missing: &[PathBuf], folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir_all(folder)?;
    for (number, file) in missing.iter().enumerate() {
        symlink(std::path::absolute(file)?, folder.join(number.to_string()))?;
    }
    // Or making the links would itself count as a change.
    fs::File::open(folder)?.set_modified(SystemTime::UNIX_EPOCH)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_watched_unless_it_is_missing_or_holds_an_output() {
        let root = tempfile::tempdir().unwrap();
        let [missing, first, found, last, out] =
            ["missing", "first", "found", "last", "target/out"].map(|name| root.path().join(name));
        for folder in [&first.join("shop"), &found.join("shop/v1"), &last, &out] {
            fs::create_dir_all(folder).unwrap();
        }
        let name = "shop/v1/a.proto";
        fs::write(found.join(name), "").unwrap();

        let folders = [missing.clone(), root.path().to_owned(), first.clone(), found, last];
        let watched = shadows(&folders, &[name.to_owned()], &out, &out).ok().unwrap();
        let [folder, links] = Vec::from_iter(watched).try_into().unwrap();
        assert_eq!(folder, first.join("shop"));
        let targets = ["0", "1"].map(|link| fs::read_link(links.join(link)).unwrap());
        assert_eq!(targets, [missing.join(name), root.path().join(name)]);
    }
}
