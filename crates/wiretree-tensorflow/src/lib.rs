//! TensorFlow's files with wiretree, and without TensorFlow.
//!
//! ```
//! use wiretree_tensorflow::{Example, tfrecord};
//!
//! let mut positive = 0;
//! for example in tfrecord::Reader::new(std::fs::File::open("samples/reviews.tfrecord")?).messages::<Example>() {
//!     let example = example?;
//!     let label = example.features().feature().get("label").expect("every review has one");
//!     positive += label.int64_list().value()[0];
//! }
//! assert_eq!(positive, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read or write training data | [`tfrecord`], [`Example`], [`SequenceExample`] |
//! | read a model or a TensorBoard log | [`SavedModel`], [`GraphDef`], [`Event`], [`Scalars`] |
//! | read a tensor's elements, or their statistics | [`TensorProto::numbers`] |
//! | record a source file, restore it or compare it with the disk | [`DebuggedSourceFile::capture`], [`Source`] |
//! | read a debugger's dump, or find where NaN came from | [`dump`] |

pub mod dump;
pub mod tfrecord;

mod error;
mod numbers;
mod scalars;
mod source;

mod generated {
    wiretree::include_protos!();
}

use wiretree::prelude::*;
use wiretree::reflect::FileDescriptor;

pub use error::{Error, ErrorKind};
pub use generated::tensorflow::*;
pub use scalars::Scalars;
pub use source::{Extractor, Freshness, Source};
pub use wiretree_tensor as tensor;

/// The files of this crate's schema, imports first.
pub fn file_descriptors() -> Vec<FileDescriptor> {
    Example::descriptor().pool().files().collect()
}
