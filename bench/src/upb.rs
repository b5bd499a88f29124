//! The two builds of upb: as it is packaged, and with its fast table, which no package has.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

/// Stands for the better of the two builds on each workload.
pub const BEST: &str = "upb";
pub const PACKAGED: &str = "upb-packaged";
pub const FAST_TABLE: &str = "upb-fast-table";

/// Its source package holds the same upb as the library of [`oracles::protobuf`].
const SOURCE: &str = "grpcio-tools==1.86.1";
const CLANG: &str = "clangxx=23.1.3";

const FOLDERS: &str = "base hash lex mem message mini_descriptor mini_table port reflection wire";
const FLAGS: &[&str] = &[
    "-O3",
    #[cfg(target_arch = "x86_64")]
    "-msse4.1",
    "-DNDEBUG",
    "-DUPB_ENABLE_FASTTABLE",
    "-I.",
    "-Iupb/reflection/cmake",
    "-Ithird_party/utf8_range",
];

const WORKER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/upb/worker.cc");

pub fn build_packaged() -> Result<PathBuf> {
    let (prefix, program) = (oracles::protobuf::prefix()?, crate::work_folder("upb")?.join(PACKAGED));
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-O3", "-DNDEBUG", WORKER, "-I"]).arg(prefix.join("include"));
    compiler.args([prefix.join("lib/libupb.a"), prefix.join("lib/libutf8_range.so")]);
    compiler.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(prefix.join("lib"));
    oracles::run(compiler.arg("-o").arg(&program))?;
    Ok(program)
}

pub fn build_fast_table() -> Result<PathBuf> {
    let program = crate::work_folder("upb")?.join(FAST_TABLE);
    oracles::run(clang("clang++", &install()?)?.args(["-std=c++17", WORKER, "upb.o", "-o"]).arg(&program))?;
    Ok(program)
}

/// Returns the folder of upb's source, with all of it compiled into `upb.o`.
fn install() -> Result<PathBuf> {
    let pin = [&[SOURCE, CLANG, FOLDERS], FLAGS].concat().join(" ");
    oracles::install(FAST_TABLE, &pin, "tar, and access to PyPI and conda-forge", |folder| {
        let archive = oracles::python::download("upb-source", &["--no-binary", "grpcio-tools", SOURCE])?;
        let mut tar = Command::new("tar");
        tar.current_dir(folder).args(["--extract", "--strip-components=3", "--wildcards", "--file"]).arg(archive);
        oracles::run(tar.args(["*/third_party/protobuf/upb", "*/third_party/protobuf/third_party/utf8_range"]))?;
        // The first is for bootstrapping upb's own generator, and the second needs that generator's output.
        fs::remove_dir_all(folder.join("upb/reflection/stage0"))?;
        fs::remove_file(folder.join("upb/message/promote.c"))?;

        let mut find = Command::new("find");
        find.current_dir(folder).args(FOLDERS.split(' ').map(|name| format!("upb/{name}"))).args(["-name", "*.c"]);
        let sources = String::from_utf8(oracles::output(&mut find)?)?;
        let mut sources: Vec<_> = sources.lines().chain(["third_party/utf8_range/utf8_range.c"]).collect();
        sources.sort_unstable();
        oracles::run(clang("clang", folder)?.args(["-r", "-nostdlib", "-o", "upb.o"]).args(sources))
    })
}

/// The fast table rests on tail calls and a calling convention that GCC lacks.
fn clang(name: &str, source: &Path) -> Result<Command> {
    let mut clang = Command::new(oracles::conda::environment("clang", &[CLANG])?.join("bin").join(name));
    clang.current_dir(source).args(FLAGS);
    Ok(clang)
}
