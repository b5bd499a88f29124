//! ONNX models with wiretree: the whole schema, types as text, a walk through subgraphs and functions, sizes, and
//! external data.
//!
//! Weights in `raw_data` stay where they are in the input, and what an edit does not reach is written back byte for
//! byte.
//!
//! ```
//! use wiretree::prelude::*;
//! use wiretree_onnx::{ModelProto, TypeProto};
//!
//! let model = ModelProto::parse(std::fs::read("samples/sentiment.onnx")?)?;
//! assert_eq!(model.graph().input()[0].r#type().to_model_text(), "int64[batch,length]");
//!
//! let mut edit = model.to_builder();
//! edit.graph_mut().input_mut()[0].set_type(TypeProto::from_model_text("int64[1,128]")?);
//! let fixed_size: Vec<u8> = edit.build().to_vec();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | print or parse a type | [`TypeProto::to_type_string`], [`TypeProto::to_model_text`] |
//! | compare opaque types | [`TypeProto::resolve_domain`], [`TypeProto::is_same_type`] |
//! | visit every value or tensor | [`ModelProto::scopes`] |
//! | read a tensor's elements, or their statistics | [`TensorProto::numbers`] |
//! | count operators and parameters | [`ModelProto::inventory`] |
//! | describe a model without reading its weights | [`ModelProto::parse_outline`] |
//! | check or read weights kept in other files | [`ModelProto::external_tensors`], [`TensorProto::external`] |
//! | list the files that belong to a model | [`ModelProto::data_locations`] |

mod element;
mod external;
mod inventory;
mod numbers;
mod outline;
mod plain_tensors;
mod types;
mod walk;

mod generated {
    wiretree::include_protos!();
}

use wiretree::prelude::*;
use wiretree::reflect::FileDescriptor;

pub use element::element_type_name;
pub use external::{DataFile, Extent, ExternalData, ExternalDataError};
pub use generated::onnx::*;
pub use inventory::{Inventory, Totals};
pub use types::ParseTypeError;
pub use walk::{PlacedTensor, Scope, TensorRole, ValueRole};
pub use wiretree_tensor as tensor;

/// The files of this crate's schema, imports first.
pub fn file_descriptors() -> Vec<FileDescriptor> {
    ModelProto::descriptor().pool().files().collect()
}
