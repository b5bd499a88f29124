//! Makes one run of the generator for each module of `src/lib.rs`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wiretree_build::Config;

fn main() -> Result<(), Box<dyn Error>> {
    Config::new().include("proto").files(entries("proto/shapes")?).compile()?;
    // These clash on purpose, and `compile` would print the compiler's warnings on every build.
    let runs = PathBuf::from(env::var("OUT_DIR")?).join("wiretree");
    Config::new().include("proto").files(entries("proto/names")?).generate()?.write_to(runs.join("names"))?;
    Config::new()
        .include("proto")
        .files(entries("proto/reuse")?)
        .extern_path(".shapes", "crate")
        .extern_path(".shapes.editions.Tree", "crate::editions::Tree")
        .extern_path("names", "crate::awkward::names")
        .generate()?
        .write_to(runs.join("reuse"))?;
    Config::new().name("reach").file("proto/reach.proto").compile()?;
    Config::new().name("common").include("proto").files(entries("proto/common")?).non_exhaustive(true).compile()?;
    let shop = ["proto/shop/shop.proto"];
    Config::new().name("shop").include("proto").files(shop).extern_path(".common", "crate::common").compile()?;
    Config::new().name("refunds").file("proto/shop/refund.proto").compile()?;
    Config::new().name("vendored").file("proto/vendored/column.proto").compile()?;

    for case in entries("cases")?.iter().filter(|case| case.is_dir() && !case.ends_with("import-listed-twice")) {
        let name = case.file_name().ok_or("a folder has a name")?.to_string_lossy();
        Config::new().name(name.replace('-', "_")).file(case.join("case.proto")).compile()?;
    }
    Ok(())
}

fn entries(folder: &str) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    println!("cargo:rerun-if-changed={folder}");
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
