//! Generated clients and servers, and `wiretree-tonic` beneath them, over loopback. They are tested here because that
//! takes a build script, which a published crate should not have for its tests alone.

mod calls;
mod names;
mod stubs;

mod generated {
    wiretree::include_protos!("tests");
}
