//! Whether a Rust type fits its field, and the words for one that does not.

use std::marker::PhantomData;

use super::{
    decode::Decode,
    encode::Encode,
    kind::Kind,
    outline::{Entry, Role},
    pairing::{Rules, is_same},
    refusal::Refusal,
};
use crate::engine::Label;

/// What a field's Rust type is, and what it is good for.
#[derive(Clone, Copy)]
pub struct Fit {
    /// As the program spells it.
    pub spelling: &'static str,
    /// Whether it is an `Option`.
    pub is_option: bool,
    /// Whether it can be written to the field.
    pub writes: bool,
    /// Whether it can be read from the field.
    pub reads: bool,
}

/// Tells without an error whether `T` fits a field: an inherent constant hides that of [`Misfit`] only where the bounds
/// of its impl hold.
pub struct Probe<T: ?Sized, K, P>(PhantomData<(K, P, T)>);

impl<T: Encode<K, P> + ?Sized, K, P> Probe<T, K, P> {
    /// It can be written.
    pub const WRITES: bool = true;
}

impl<T: Decode<'static, K, P>, K: Kind, P> Probe<T, K, P> {
    /// It can be read.
    pub const READS: bool = true;
}

/// The answers of a [`Probe`] for a type that does not fit.
pub trait Misfit {
    /// It cannot be written.
    const WRITES: bool = false;
    /// It cannot be read.
    const READS: bool = false;
}

impl<T: ?Sized, K, P> Misfit for Probe<T, K, P> {}

/// The type of a field or variant with `#[proto(unknown)]`, which must be `T` itself. Going through a trait puts the
/// error for any other at that type.
#[diagnostic::on_unimplemented(message = "`#[proto(unknown)]` needs the type `{T}` here, not `{Self}`", label = "")]
pub trait Keeps<T> {
    /// The value itself.
    fn keep(unknown: T) -> Self;

    /// The value itself.
    fn kept(&self) -> &T;
}

impl<T> Keeps<T> for T {
    #[inline(always)]
    fn keep(unknown: T) -> T {
        unknown
    }

    #[inline(always)]
    fn kept(&self) -> &T {
        self
    }
}

#[expect(clippy::result_large_err, reason = "this runs only in the compiler, where nothing can be boxed")]
impl Rules {
    /// Checks the Rust type of the field at `at`, which is of kind `K`, for writing or else for reading.
    pub const fn check_type<K: Kind>(self, at: usize, fit: Fit, for_writing: bool) -> Result<(), Refusal> {
        if for_writing && fit.writes || !for_writing && fit.reads {
            return Ok(());
        }
        let Entry { name, declared, role, .. } = self.entry(at);
        let fact = Refusal::new(&["`", name, "` of ", self.outline.name, " is `", declared, "`, "]);
        let rust = fit.spelling;
        const NEEDS: &str = ". A type of your own needs ";
        Err(match role {
            Role::Field(Label::Required) if fit.is_option => {
                fact.and(&["which is always set, so it cannot be `", rust, "`"])
            }
            _ if fit.is_option && !self.can_be_absent(at) => {
                fact.and(&["which cannot tell `None` from zero or empty, so it cannot be `", rust, "`"])
            }
            _ if fit.reads && K::IS_DERIVABLE => {
                fact.and(&["which `", rust, "` can be read from but not written to", NEEDS, "`#[derive(ToProto)]`"])
            }
            _ if fit.reads => fact.and(&["which cannot hold every `", rust, "`: use a narrower type, or `with`"]),
            _ if fit.writes && K::IS_DERIVABLE => {
                fact.and(&["which `", rust, "` can be written to but not read from", NEEDS, "`#[derive(FromProto)]`"])
            }
            _ if fit.writes => fact.and(&["which `", rust, "` can be written to but not read from"]),
            Role::Oneof => {
                fact.and(&["which `", rust, "` does not fit: use an enum with `#[proto(message = .., oneof = ..)]`"])
            }
            _ if ends_with(declared, "google.protobuf.Timestamp")
                || ends_with(declared, "google.protobuf.Duration") =>
            {
                let hint = ". The times of jiff and chrono need wiretree's feature of that name";
                fact.and(&["which `", rust, "` does not fit", hint])
            }
            _ if K::IS_DERIVABLE => fact.and(&["which `", rust, "` does not fit", NEEDS, "the derives, or `with`"]),
            _ => fact.and(&["which `", rust, "` does not fit"]),
        })
    }
}

const fn ends_with(text: &str, end: &str) -> bool {
    matches!(text.split_at_checked(text.len().saturating_sub(end.len())), Some((_, last)) if is_same(last, end))
}
