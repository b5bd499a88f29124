//! Tensors through their public API. `tests/interop/` checks every element type against NumPy.

mod compare;
mod elements;
mod stats;

use wiretree_tensor::{Data, ElementType, Tensor};

fn doubles(list: &[f64]) -> Tensor<'_> {
    Tensor::new(ElementType::Float64, vec![list.len() as u64], Data::F64(list)).unwrap()
}

fn longs(list: &[i64]) -> Tensor<'_> {
    Tensor::new(ElementType::Int64, vec![list.len() as u64], Data::I64(list)).unwrap()
}
