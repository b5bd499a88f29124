//! The worker for wiretree.

mod derived;
mod dynamic;
mod generated;

#[allow(dead_code)]
mod types {
    wiretree::include_protos!();
}

use harness::Job;
use wiretree::Bytes;

fn main() {
    let job = Job::from_arguments();
    match job.implementation.as_str() {
        "wiretree" | "wiretree-top-down" | "wiretree-reversed" => generated::run(&job),
        "wiretree-derive" => derived::run(&job),
        "wiretree-dynamic" => dynamic::run(&job),
        _ => job.unsupported(),
    }
}

/// The messages in counted buffers, as they come from a file or a socket. A static buffer would be cheaper to share.
fn buffers(job: &Job) -> Vec<Bytes> {
    job.inputs(Bytes::copy_from_slice)
}
