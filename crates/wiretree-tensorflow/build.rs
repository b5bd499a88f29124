//! Generates the messages from `proto/`.

fn main() -> Result<(), wiretree_build::Error> {
    let files = ["debug", "debug_event", "event", "example", "saved_model"];
    wiretree_build::Config::new()
        .include("proto")
        .files(files.map(|name| format!("tensorflow/{name}.proto")))
        .non_exhaustive(true)
        .compile()
}
