//! Our `google/protobuf` schemas against those that protoc ships.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use oracles::protobuf;
use wiretree::reflect::DescriptorPool;

fn ours() -> PathBuf {
    oracles::repository().join("crates/wiretree/proto")
}

fn schema_names(include: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut names = BTreeSet::new();
    for folder in ["google/protobuf", "google/protobuf/compiler"] {
        for entry in fs::read_dir(include.join(folder))? {
            names.insert(Path::new(folder).join(entry?.file_name()));
        }
    }
    names.retain(|name| name.extension().is_some_and(|extension| extension == "proto"));
    Ok(names)
}

#[test]
fn we_have_every_file() -> Result<()> {
    assert_eq!(schema_names(&ours())?, schema_names(&protobuf::include()?)?);
    Ok(())
}

/// The compiler builds these files in, so even their order and options show in its output.
#[test]
fn descriptors_are_the_same_bytes() -> Result<()> {
    for name in schema_names(&ours())? {
        let compile = |include: &Path| {
            oracles::output(
                protobuf::protoc()?.args(["--retain_options", "-o/dev/stdout", "-I"]).args([include, &name]),
            )
        };
        assert!(compile(&ours())? == compile(&protobuf::include()?)?, "{} differs", name.display());
    }
    Ok(())
}

/// This goes through the copy that the runtime holds, and says which field is wrong.
#[test]
fn the_runtime_has_the_same_fields() -> Result<()> {
    let include = protobuf::include()?;
    let upstream = protobuf::descriptor_set(&include, schema_names(&include)?)?;
    let built_in = DescriptorPool::well_known().to_descriptor_set();
    assert_eq!(built_in.file().len(), schema_names(&include)?.len());
    interop::schema::compare(built_in.file(), &upstream).map(drop)
}
