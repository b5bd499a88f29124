//! Generates the Mesos messages.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let files = ["proto/mesos/usage.proto", "proto/wiretree/mesos/monitor.proto"];
    Ok(wiretree_build::Config::new().include("proto").files(files).non_exhaustive(true).compile()?)
}
