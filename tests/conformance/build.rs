//! Generates the runner's schemas from its installed package.

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let tests = ["proto2", "proto3", "proto2_editions", "proto3_editions", "edition2023", "edition_unstable"]
        .map(|syntax| format!("google/protobuf/test_messages_{syntax}.proto"));
    let schemas = wiretree_compiler::Compiler::new()
        .include(oracles::conformance::include()?)
        .include_imports(true)
        .experimental_editions(true)
        .compile(tests.iter().map(String::as_str).chain(["conformance/conformance.proto"]))?;
    Ok(wiretree_build::Config::new().descriptors(schemas.descriptor_set()).compile()?)
}
