//! Reading and writing, through the public API.

mod damage;
mod detection;
mod layouts;
mod selection;
mod splits;
mod support;
