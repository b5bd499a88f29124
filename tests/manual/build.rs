//! Turns each Rust block of the manual into a module. Its examples share the schema that the README lists.
//!
//! The pages are links, because `cargo package --workspace` builds this folder apart from the checkout.

use std::{
    env,
    error::Error,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    println!("cargo::rerun-if-changed=README.md\ncargo::rerun-if-changed=docs");
    let mut pages = vec![PathBuf::from("README.md")];
    for entry in fs::read_dir("docs")? {
        pages.extend(Some(entry?.path()).filter(|path| path.extension().is_some_and(|extension| extension == "md")));
    }

    let mut modules = String::new();
    for page in &pages {
        let name = page.file_stem().ok_or("a page has a name")?.to_string_lossy().replace('-', "_").to_lowercase();
        for (index, (info, code)) in blocks(page)?.iter().enumerate().filter(|(_, (info, _))| info.starts_with("rust"))
        {
            writeln!(modules, "mod {name}_{index} {{\n{}\n}}", module(info, code))?;
        }
    }
    fs::write(out.join("examples.rs"), modules)?;

    let (_, schema) =
        blocks(&pages[0])?.into_iter().find(|(info, _)| info == "proto").ok_or("the README has a schema")?;
    if fs::read_to_string(out.join("shop.proto")).ok().as_ref() != Some(&schema) {
        fs::write(out.join("shop.proto"), schema)?;
    }
    Ok(wiretree_build::Config::new().file(out.join("shop.proto")).compile()?)
}

/// The fenced blocks of a page, each with the words after its fence.
fn blocks(page: &Path) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let (mut blocks, mut open) = (Vec::new(), None);
    for event in Parser::new(&fs::read_to_string(page)?) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => open = Some((info.to_string(), String::new())),
            Event::Text(text) => open.iter_mut().for_each(|(_, code)| *code += &text),
            Event::End(TagEnd::CodeBlock) => blocks.extend(open.take()),
            _ => {}
        }
    }
    Ok(blocks)
}

/// A block that lists a whole file stands as it is. Any other is the body of a function that may use `?`.
fn module(info: &str, code: &str) -> String {
    if code.contains("fn main(") || code.contains("include_protos!") {
        return code.to_owned();
    }
    let test = if info.contains("no_run") { "" } else { "#[test]" };
    format!("{test}\nfn example() -> Result<(), Box<dyn std::error::Error>> {{\n{code}\nOk(())\n}}")
}
