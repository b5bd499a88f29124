//! How [`Message::edit`] ends, which depends on whether the type can lack a required field.

use super::Message;
use crate::{MissingFields, engine::Handle};

/// What [`Message::edit`] gives for a closure that gives `R`. As with `build()`, that is `R` itself, or
/// `Result<R, MissingFields>` if a required field or an extension range can be reached from `M`.
pub type EditOutcome<M, R> = <<M as Message>::Building as Building>::Outcome<R>;

/// What building a type checks.
pub trait Building {
    /// `R`, or a `Result` of it.
    type Outcome<R>;

    /// Replaces an edited message by what building it gives.
    fn rebuild<R>(message: &mut Handle, result: R) -> Self::Outcome<R>;
}

/// Nothing can be missing.
pub enum Plain {}

/// Required fields can be missing.
pub enum Checked {}

impl Building for Plain {
    type Outcome<R> = R;

    #[inline]
    fn rebuild<R>(message: &mut Handle, result: R) -> R {
        *message = message.build();
        result
    }
}

impl Building for Checked {
    type Outcome<R> = Result<R, MissingFields>;

    #[inline]
    fn rebuild<R>(message: &mut Handle, result: R) -> Result<R, MissingFields> {
        *message = message.try_build()?;
        Ok(result)
    }
}
