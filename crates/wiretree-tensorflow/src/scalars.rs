//! The scalars in a TensorBoard log: losses, learning rates and the like.

use std::collections::HashMap;

use wiretree_tensor::{Element, TensorError};

use crate::{DataClass, SummaryMetadata, summary};

/// Picks the scalars out of the values of one log, which it must be shown in their order.
///
/// TensorFlow 1 and PyTorch write a scalar as `simple_value`, and TensorFlow 2 as a tensor. Other tensors of one element
/// are not scalars if their metadata gives them to another of TensorBoard's plugins. A writer may give that with only the
/// first value of a tag, so it is remembered.
///
/// ```
/// use wiretree_tensorflow::{Event, Scalars, tfrecord};
///
/// let (mut scalars, mut lines) = (Scalars::new(), Vec::new());
/// let log = std::fs::File::open("samples/logs/train/events.out.tfevents.1798232968.trainer")?;
/// for event in tfrecord::Reader::new(log).messages::<Event>() {
///     let event = event?;
///     for value in event.summary().value() {
///         lines.extend(scalars.read(value)?.map(|number| format!("{} {} {number}", value.tag(), event.step())));
///     }
/// }
/// assert_eq!(lines, ["loss 0 1.0", "loss 1 0.5", "loss 2 0.25"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scalars {
    /// What the latest metadata of each tag says.
    is_scalar: HashMap<String, bool>,
}

impl Scalars {
    /// For the start of a log.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number that `value` holds, if it is a scalar.
    ///
    /// # Errors
    ///
    /// If its metadata says that it is one, but its tensor cannot be read.
    pub fn read(&mut self, value: &summary::Value) -> Result<Option<Element>, TensorError> {
        let Some(tensor) = value.tensor_opt() else { return Ok(value.simple_value_opt().map(Element::Single)) };
        if let Some(is_scalar) = declares_scalar(value.metadata()) {
            self.is_scalar.insert(value.tag().to_owned(), is_scalar);
        }
        Ok(match self.is_scalar.get(value.tag()) {
            Some(false) => None,
            Some(true) => match tensor.numbers()? {
                numbers if numbers.len() == 1 => numbers.get(0),
                numbers => return Err(TensorError::WrongLength { found: numbers.len(), needed: 1, unit: "value" }),
            },
            None => tensor.numbers().ok().filter(|numbers| numbers.shape().is_empty()).and_then(|scalar| scalar.get(0)),
        })
    }
}

/// `None` if the metadata does not say.
fn declares_scalar(metadata: &SummaryMetadata) -> Option<bool> {
    match (metadata.data_class(), metadata.plugin_data().plugin_name()) {
        (DataClass::Scalar, _) | (_, "scalars") => Some(true),
        (DataClass::Unknown, "") => None,
        _ => Some(false),
    }
}
