//! Generates the messages from `proto/`.

fn main() -> Result<(), wiretree_build::Error> {
    wiretree_build::Config::new()
        .include("proto")
        .files(["onnx/model.proto", "onnx/container.proto"])
        .non_exhaustive(true)
        .compile()
}
