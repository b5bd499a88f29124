//! `mod.rs`, which nests the packages' modules, and the file of each package.

use std::collections::{BTreeMap, BTreeSet};

use wiretree::reflect::FileDescriptor;

use super::code::Code;
use super::module::Module;
use super::{Generator, schema};
use crate::names::{self, Item};

/// A schema's author cannot be held to Rust's style, nor a program to using every accessor.
const ALLOWED_LINTS: [&str; 2] =
    ["#[allow(dead_code, deprecated, unreachable_pub)]", "#[allow(clippy::all, clippy::nursery, clippy::pedantic)]"];

/// Holds everything when there are declarations outside any package, because lints are allowed by module.
const WRAPPER: &str = "__generated";

/// The text of `mod.rs` and of each package's file, by name.
pub(super) fn files(generator: &Generator) -> BTreeMap<String, String> {
    let mut packages: BTreeMap<&str, Vec<&FileDescriptor>> = BTreeMap::new();
    let sources = generator.sources();
    for file in &sources {
        packages.entry(file.package()).or_default().push(file);
    }
    let mut files = BTreeMap::new();
    for (name, members) in &mut packages {
        members.sort_by_key(|file| file.name());
        files.insert(file_name(generator, name), package(Module { generator, name }, members));
    }
    let tree = Tree {
        generator,
        modules: packages.keys().flat_map(|name| names::prefixes(name)).collect(),
        with_file: packages.keys().copied().collect(),
    };
    files.insert("mod.rs".to_owned(), tree.root());
    files
}

fn package(module: Module, files: &[&FileDescriptor]) -> String {
    let mut code = Code::file();
    for file in files {
        module.write_items(&mut code, file, file.messages(), file.enums(), file.extensions());
    }
    #[cfg(feature = "tonic")]
    if module.generator.services.has_any() {
        super::service::write_all(&mut code, module, files.iter().flat_map(|file| file.services()));
    }
    code.into_text()
}

/// Made from the module path, so two packages differ in more than case. No module path starts with two underscores.
fn file_name(generator: &Generator, package: &str) -> String {
    match generator.names.modules(package).join(".").replace("r#", "").as_str() {
        "" => "__root.rs".to_owned(),
        "mod" => "__mod.rs".to_owned(),
        path => format!("{path}.rs"),
    }
}

struct Tree<'a> {
    generator: &'a Generator<'a>,
    /// The generated packages and those that enclose them.
    modules: BTreeSet<&'a str>,
    with_file: BTreeSet<&'a str>,
}

impl Tree<'_> {
    fn root(&self) -> String {
        let mut code = Code::file();
        if self.with_file.contains("") {
            code.gap();
            ALLOWED_LINTS.iter().for_each(|lints| code.line(lints));
            code.block(format!("mod {WRAPPER}"), |code| self.contents(code, "", &[]));
            code.gap();
            code.line("#[allow(unused_imports, unreachable_pub)]");
            code.line(format!("pub use self::{WRAPPER}::*;"));
        } else {
            self.contents(&mut code, "", &ALLOWED_LINTS);
        }
        code.into_text()
    }

    /// Writes the inside of a package's module, with `attributes` on each module in it.
    fn contents(&self, code: &mut Code, package: &str, attributes: &[&str]) {
        if self.with_file.contains(package) {
            code.line(format!("include!({:?});", file_name(self.generator, package)));
        }
        for child in self.modules.iter().filter(|child| names::split(child).0 == package) {
            code.gap();
            code.doc(&format!("The package `{child}`."));
            attributes.iter().for_each(|attribute| code.line(attribute));
            let name = self.generator.names.get(Item::Package, child);
            code.block(format!("pub mod {name}"), |code| self.contents(code, child, &[]));
        }
        if package.is_empty() {
            code.gap();
            attributes.iter().for_each(|attribute| code.line(attribute));
            let name = schema::MODULE;
            code.block(format!("mod {name}"), |code| code.line(format!("include!(\"{name}.rs\");")));
        }
    }
}
