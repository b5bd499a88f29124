//! The Mesos and YARN schemas against upstream's descriptors, field by field.

use anyhow::Result;
use wiretree::prelude::*;
use wiretree::reflect::MessageDescriptor;

/// Compares every file that is generated together with `message`, but for those that wiretree made up.
fn compare(message: &MessageDescriptor, upstream: &[u8]) -> Result<usize> {
    let files = message.pool().files().filter(|file| !file.package().starts_with("wiretree."));
    interop::schema::compare(files.map(|file| file.proto().clone()), upstream)
}

#[test]
fn mesos_is_upstreams() -> Result<()> {
    let compared = compare(&wiretree_mesos::ResourceUsage::descriptor(), &oracles::mesos::descriptor_set()?)?;
    assert!(compared > 500, "only {compared} fields and values were compared");
    Ok(())
}

#[test]
fn yarn_is_upstreams() -> Result<()> {
    let program = oracles::repository().join("tests/interop/hadoop/AllocateSchema.java");
    let upstream = oracles::output(&mut oracles::hadoop::client(&program)?)?;
    let compared = compare(&wiretree_yarn::Heartbeat::descriptor(), &upstream)?;
    assert!(compared > 180, "only {compared} fields and values were compared");
    Ok(())
}
