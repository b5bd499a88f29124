//! The generated code that the runtime holds, which cannot come from a build script: the generator needs it.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use wiretree_build::Config;
use wiretree_compiler::Compiler;

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}

fn generate(schemas: &Path) -> Result<BTreeMap<String, String>, Box<dyn Error>> {
    // The compiler reads its rules from options of descriptor.proto that have source retention.
    let compiler = Compiler::new().include(schemas).include_source_info(true).retain_options(true);
    let compiled = compiler.compile(files_under(schemas)?)?;
    let output = Config::new()
        .descriptors(compiled.descriptor_set())
        .files(compiled.inputs())
        .non_exhaustive(true)
        .generate()?;
    // With the version check in it, a runtime with a new version could not be built to regenerate itself.
    let check = format!("::wiretree::__private::require_version!({:?});\n\n", env!("CARGO_PKG_VERSION"));
    Ok(output.files().map(|(name, text)| (name.to_owned(), text.replace(&check, ""))).collect())
}

#[test]
fn generated_code_is_up_to_date() -> Result<(), Box<dyn Error>> {
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../wiretree");
    let folder = runtime.join("src/generated");
    let fresh = generate(&runtime.join("proto"))?;
    if env::var_os("WIRETREE_REGENERATE").is_some() {
        fs::remove_dir_all(&folder)?;
        fs::create_dir(&folder)?;
        fresh.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    }

    let mut committed = BTreeMap::new();
    for path in files_under(&folder)? {
        committed.insert(path.strip_prefix(&folder)?.display().to_string(), fs::read_to_string(&path)?);
    }
    let stale = fresh.keys().chain(committed.keys()).find(|name| fresh.get(*name) != committed.get(*name));
    assert_eq!(stale, None, "crates/wiretree/src/generated is stale: run `cargo xtask regenerate`");
    Ok(())
}
