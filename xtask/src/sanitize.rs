//! `cargo xtask sanitize`: the runtime's tests under AddressSanitizer, which also finds leaks.

use anyhow::Result;

pub fn run(arguments: &[String]) -> Result<()> {
    let mut cargo = oracles::cargo();
    // The first lets a stable compiler take the flag. Naming a target keeps the flag from build scripts.
    cargo.env("RUSTC_BOOTSTRAP", "1").env("RUSTFLAGS", "-Zsanitizer=address --cfg wiretree_asan");
    cargo.args(["test", "--locked", "--target", "host-tuple", "--tests"]);
    cargo.args(["wiretree", "wiretree-reference", "codegen-tests"].iter().flat_map(|package| ["--package", package]));
    // That test runs the compiler, which has no sanitizer, and none of our code.
    oracles::run(cargo.args(["--", "--skip", "derive::refusals"]).args(arguments))
}
