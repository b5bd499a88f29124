//! The elements of a stored tensor, read where they lie.
//!
//! The ONNX and TensorFlow kits know which field of their messages holds a tensor's data, and give a [`Tensor`] over
//! it. All that follows from there is the same for both, and is here.
//!
//! ```
//! use wiretree_tensor::{Data, Element, ElementType, Tensor};
//!
//! // 1, 3 and NaN in half precision.
//! let tensor = Tensor::new(ElementType::Float16, vec![3], Data::Bytes(&[0, 0x3c, 0, 0x42, 0, 0x7e]))?;
//! assert_eq!(tensor.get(1), Some(Element::Single(3.0)));
//!
//! let stats = tensor.stats();
//! assert_eq!((stats.mean, stats.std, stats.nan), (Some(2.0), Some(1.0), 1));
//! # Ok::<(), wiretree_tensor::TensorError>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | read elements | [`Tensor::get`], [`Tensor::iter`] |
//! | sum them up | [`Tensor::stats`] |
//! | see how two versions differ | [`Tensor::compare`] |
//! | hand them to NumPy | [`Tensor::write_npy`] |

mod block;
mod compare;
mod element;
mod error;
mod moments;
mod npy;
mod small_float;
mod stats;
mod tensor;

pub use compare::{Comparison, Tolerance};
pub use element::{Element, ElementType};
pub use error::TensorError;
pub use stats::Stats;
pub use tensor::{Data, Tensor};
