use std::collections::HashSet;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::{Resource, ResourceStatisticsBuilder, Resources};

/// The unit of `st_blocks`, whatever the file system's own.
const BLOCK_BYTES: u64 = 512;

/// Measures a sandbox, and apart from it each persistent volume that is mounted in it.
pub(super) fn measure(
    sandbox: &Path,
    allocated: &Resources,
    statistics: &mut ResourceStatisticsBuilder,
) -> io::Result<()> {
    let mounted = |volume: Resource| {
        let path = sandbox.join(volume.disk().volume().container_path()).components().collect::<PathBuf>();
        let is_inside = path != sandbox && path.starts_with(sandbox) && !path.iter().any(|part| part == "..");
        (is_inside && path.exists()).then_some((path, volume))
    };
    let volumes = allocated.filter(Resource::is_persistent_volume).to_messages();
    let volumes = Vec::from_iter(volumes.into_iter().filter_map(mounted));
    statistics.set_disk_used_bytes(used_bytes(sandbox, |path| volumes.iter().all(|(mount, _)| mount != path))?);
    for (path, volume) in &volumes {
        let disk = statistics.disk_statistics_mut().push_default();
        disk.set_persistence(volume.disk().persistence()).set_used_bytes(used_bytes(path, |_| true)?);
        if let Some(source) = volume.disk().source_opt() {
            disk.set_source(source);
        }
    }
    Ok(())
}

/// The space allocated to a folder and all in it that `counts`. Holes take none, and a file with several names counts once.
fn used_bytes(folder: &Path, counts: impl Fn(&Path) -> bool) -> io::Result<u64> {
    let mut linked = HashSet::new();
    let mut bytes = 0;
    for entry in super::walk(folder, counts) {
        let (_, metadata) = entry?;
        if metadata.nlink() == 1 || linked.insert((metadata.dev(), metadata.ino())) {
            bytes += metadata.blocks() * BLOCK_BYTES;
        }
    }
    Ok(bytes)
}
