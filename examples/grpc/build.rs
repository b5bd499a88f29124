//! Generates the service of the example, and those of the tests.

use wiretree_build::{Config, Error};

fn main() -> Result<(), Error> {
    Config::new().include("proto").file("shop.proto").services(true).compile()?;

    Config::new()
        .name("stubs")
        .file("tests/proto/stubs.proto")
        .extern_path(".words.v1", "crate::generated::words::v1")
        .build_server(true)
        .generate_default_stubs(true)
        .use_arc_self(true)
        .compile()?;

    Config::new().name("tests").include("tests/proto").files(["words.proto", "awkward.proto"]).services(true).compile()
}
