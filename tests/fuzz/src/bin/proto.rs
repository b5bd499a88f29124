//! The compiler. What it accepts must make a pool.

#![no_main]

use wiretree::reflect::DescriptorPool;
use wiretree_compiler::Compiler;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let compiler =
        Compiler::new().resolver([("fuzz.proto", data.to_vec())]).include_imports(true).include_source_info(true);
    match compiler.compile(["fuzz.proto"]) {
        Ok(compiled) => _ = DescriptorPool::from_files(compiled.descriptor_set().file()).unwrap(),
        Err(error) => assert!(!error.render(false).is_empty()),
    }
});
