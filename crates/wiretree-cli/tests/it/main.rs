//! The `wiretree` binary, end to end. `UPDATE_EXPECT=1 cargo test -p wiretree-cli` rewrites the snapshots in place.

mod changing;
mod codegen;
mod convert;
mod damage;
mod diff;
mod edit;
mod external_data;
mod help;
mod huge;
mod loss;
mod mesos;
mod misread;
mod onnx;
mod output_files;
mod query;
mod redaction;
mod sandbox;
mod shop;
mod show;
mod signals;
mod size;
mod stored;
mod streams;
mod terminal;
mod tfdbg;
mod yarn;
