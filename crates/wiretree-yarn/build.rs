//! Generates the allocate protocol and the heartbeat record.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(wiretree_build::Config::new()
        .include("proto")
        .file("proto/wiretree/yarn/heartbeat.proto")
        .non_exhaustive(true)
        .compile()?)
}
