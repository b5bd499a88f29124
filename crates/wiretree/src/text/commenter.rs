//! Comments that a program has printed among the fields.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use crate::reflect::DynamicMessage;

/// Explains what the schema alone does not, such as the numbers that some bytes stand for. See
/// [`Options::commenter`](super::Options::commenter).
///
/// ```
/// use wiretree::{prelude::*, reflect::DynamicMessage, text, well_known::Duration};
///
/// #[derive(Debug)]
/// struct Minutes;
///
/// impl text::Commenter for Minutes {
///     fn on_field(&self, message: &DynamicMessage, number: u32) -> Option<String> {
///         let duration: Duration = message.to_message().ok()?;
///         (number == 1).then(|| format!("{} minutes", duration.seconds() / 60))
///     }
/// }
///
/// let (duration, options) = (Duration::builder().set_seconds(300).build(), text::Options::new().commenter(Minutes));
/// assert_eq!(text::to_string_with(&duration, &options)?, "seconds: 300  # 5 minutes\n");
/// # Ok::<(), wiretree::TextError>(())
/// ```
pub trait Commenter: Debug + Send + Sync + RefUnwindSafe {
    /// A comment to follow the value of a singular field that is not a message.
    fn on_field(&self, _message: &DynamicMessage, _number: u32) -> Option<String> {
        None
    }

    /// A comment for a line of its own, after the fields of a message.
    fn on_message(&self, _message: &DynamicMessage) -> Option<String> {
        None
    }
}
