//! Giving a new file the owner, permissions, ACL and extended attributes of the one that it replaces.

#![cfg(unix)]

use std::ffi::OsStr;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

use xattr::FileExt;

use crate::terminal::warn;

const ACL: &str = "system.posix_acl_access";
/// These vouch for the old content, and writing to the old file would have voided them too.
const NOT_COPIED: [&str; 3] = ["security.capability", "security.ima", "security.evm"];

const SET_USER: u32 = 0o4000;
const SET_GROUP: u32 = 0o2000;

/// `new` must be private until now. Nobody gains access: what cannot be kept is narrowed, or else is an error.
pub fn copy(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    // Only root may give a file away, and only members may give it to a group.
    _ = fchown(new, None, Some(old.gid()));
    _ = fchown(new, Some(old.uid()), None);
    let given = new.metadata()?;

    let mut acl = None;
    for name in or_none(xattr::list(path))?.into_iter().flatten() {
        let keep = |value: Vec<u8>| match new.get_xattr(&name) {
            Ok(Some(present)) if present == value => Ok(()),
            _ => new.set_xattr(&name, &value),
        };
        if name == ACL {
            acl = xattr::get(path, ACL)?;
        } else if !NOT_COPIED.iter().any(|skipped| name == *skipped) {
            xattr::get(path, &name).and_then(|value| value.map_or(Ok(()), keep)).map_err(|error| lost(&name, error))?;
        }
    }

    let mut mode = old.mode() & 0o7777;
    if given.uid() != old.uid() {
        mode &= !SET_USER;
    }
    if given.gid() != old.gid() {
        let narrowed = for_another_group(mode & !SET_GROUP, acl.as_deref_mut());
        if narrowed != mode || acl.is_some() {
            warn(format_args!("{} cannot keep its group, so the group's own rights are dropped", path.display()));
        }
        mode = narrowed;
    }
    match acl {
        Some(acl) => new.set_xattr(ACL, &acl).map_err(|error| lost(ACL.as_ref(), error))?,
        // A folder's default ACL is handed to each new file, and the mode would bring its entries to life.
        None if or_none(new.list_xattr())?.into_iter().flatten().any(|name| name == ACL) => new.remove_xattr(ACL)?,
        None => {}
    }
    // Setting the mode can rewrite other kinds of ACL, and file systems without modes refuse it.
    if new.metadata()?.mode() & 0o7777 != mode {
        new.set_permissions(Permissions::from_mode(mode))?;
    }
    Ok(())
}

/// When the group changes, people move between "group" and "others", so both get only the rights that both had.
/// Gives the new mode, and changes `acl` to match.
fn for_another_group(mode: u32, acl: Option<&mut [u8]>) -> u32 {
    let common = (mode >> 3) & mode & 0o7;
    let Some(acl) = acl else { return (mode & !0o77) | (common << 3) | common };

    // After a version of four bytes, each entry is a tag and rights of two bytes each and an id, all little-endian.
    const OWNING_GROUP: u8 = 0x04;
    const NAMED_GROUP: u8 = 0x08;
    const OTHERS: u8 = 0x20;
    let entries = acl.get_mut(4..).unwrap_or_default().as_chunks_mut::<8>().0;
    let groups = entries.iter().filter(|[tag, ..]| matches!(*tag, OWNING_GROUP | NAMED_GROUP));
    let common = groups.fold(common as u8, |common, [_, _, rights, ..]| common & rights);
    for [_, _, rights, ..] in entries.iter_mut().filter(|[tag, ..]| matches!(*tag, OWNING_GROUP | OTHERS)) {
        *rights = common;
    }
    // With an ACL, the mode's bits for the group are the mask over all named entries, which stays.
    (mode & !0o7) | u32::from(common)
}

/// Not every file system has extended attributes.
fn or_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(None),
        result => result.map(Some),
    }
}

fn lost(attribute: &OsStr, error: io::Error) -> io::Error {
    io::Error::other(format!("its attribute {} cannot be kept: {error}", attribute.display()))
}

#[cfg(test)]
mod tests {
    use super::for_another_group;

    #[test]
    fn another_group_gains_nothing() {
        assert_eq!([0o660, 0o664, 0o604].map(|mode| for_another_group(mode, None)), [0o600, 0o644, 0o600]);

        // The owner, a named user, the group, the mask and others.
        let acl = |rights: [u8; 5]| {
            let entries = [0x01, 0x02, 0x04, 0x10, 0x20].into_iter().zip(rights);
            [2, 0, 0, 0].into_iter().chain(entries.flat_map(|(tag, rights)| [tag, 0, rights, 0, 0, 0, 0, 0])).collect()
        };
        let mut narrowed: Vec<u8> = acl([6, 6, 6, 6, 4]);
        assert_eq!((for_another_group(0o664, Some(&mut narrowed)), narrowed), (0o664, acl([6, 6, 4, 6, 4])));
    }
}
