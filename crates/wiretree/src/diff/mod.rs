//! What differs between two messages, field by field.
//!
//! ```
//! use wiretree::{prelude::*, well_known::Api};
//!
//! let mut api = Api::builder();
//! api.set_version("1").methods_mut().push_default().set_name("Get");
//! let before = api.build();
//! api.set_version("2").methods_mut().insert_default(0).set_name("List");
//!
//! let lines: Vec<_> = wiretree::diff::between(&before, &api)?.iter().map(ToString::to_string).collect();
//! assert_eq!(lines, [r#"+ methods[0]: { name: "List" }"#, r#"~ version: "1" -> "2""#]);
//! # Ok::<(), wiretree::ReflectError>(())
//! ```

mod align;
mod change;
mod contents;
mod display;
mod options;
mod summary;
mod tolerance;
mod walk;

pub use self::{
    change::{Change, ChangeKind},
    options::Options,
    summary::Summary,
};
use crate::{
    Reflect, ReflectError,
    reflect::{DynamicMessage, MessageDescriptor},
    stack::Depth,
};

/// The changes that lead from `before` to `after`, by field number and depth first. Equal messages have none.
///
/// Lists are aligned, so an insertion is one change and an edited element shows only what was edited. Parts that have
/// the same bytes are skipped without being walked. An `Any` is compared by its contents if its type is in the pool of
/// the messages or is a well-known one.
///
/// # Errors
///
/// If the messages are of different types.
pub fn between(before: &impl Reflect, after: &impl Reflect) -> Result<Vec<Change>, ReflectError> {
    between_with(before, after, &Options::new())
}

/// [`between`] with options.
///
/// # Errors
///
/// As [`between`].
pub fn between_with(
    before: &impl Reflect,
    after: &impl Reflect,
    options: &Options,
) -> Result<Vec<Change>, ReflectError> {
    Ok(walk::run([before.as_dynamic(), after.as_dynamic()], None, options)?.changes)
}

/// Two messages that a diff takes for versions of each other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterparts {
    /// Where they are, as in [`Change::path`].
    pub path: String,
    /// The one in the first message, and the one in the second.
    pub messages: [DynamicMessage; 2],
}

/// The messages of type `ty` that [`between_with`] pairs, equal or not. This is for comparing what lies outside the
/// messages, such as the files that they name.
///
/// ```
/// use wiretree::{diff, prelude::*, well_known::{Api, Method}};
///
/// let mut api = Api::builder();
/// api.methods_mut().push_default().set_name("Get");
/// let before = api.build();
/// api.methods_mut().insert_default(0).set_name("List");
///
/// let kept = diff::counterparts(&before, &api, &Method::descriptor(), &diff::Options::new())?;
/// assert_eq!(Vec::from_iter(kept.iter().map(|pair| &pair.path)), ["methods[1]"]);
/// # Ok::<(), wiretree::ReflectError>(())
/// ```
///
/// # Errors
///
/// If `before` and `after` are of different types.
pub fn counterparts(
    before: &impl Reflect,
    after: &impl Reflect,
    ty: &MessageDescriptor,
    options: &Options,
) -> Result<Vec<Counterparts>, ReflectError> {
    Ok(walk::run([before.as_dynamic(), after.as_dynamic()], Some(ty.borrowed()), options)?.counterparts)
}

/// A hash that is the same for messages between which there are no changes. `Hash` goes by the bytes of an `Any`,
/// and this by its contents. Under a [tolerance](Options::tolerance) it ignores the values of floats. It may differ between releases, so do not store it.
pub fn content_hash(message: &impl Reflect, options: &Options) -> u64 {
    let message = message.as_dynamic();
    contents::Hashing::new(message, options).message(message, Depth::ROOT)
}
