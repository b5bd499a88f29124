//! The field types that need no derive: which kinds each fits, and how it is converted.

mod blobs;
mod collections;
mod generated;
mod numbers;
mod pointers;
mod time;
