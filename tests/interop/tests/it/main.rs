//! wiretree beside other implementations, one module per topic.

mod cluster_schemas;
mod codegen;
mod command_line;
mod compiler;
mod example;
mod google_schemas;
mod java_builders;
mod jq;
mod json_and_text;
mod onnx;
mod schema_comparison;
mod tensorflow;
mod tensors;
mod writer;
mod yarn_relayer;
