//! The engine names nothing above it.

use std::{fs, path::Path};

/// The modules that the engine stands on, which in turn know only each other.
const BELOW: [&str; 5] = ["error", "literal", "path", "stack", "wire"];

/// The first segment of each path that starts at the crate's root.
fn named_modules(source: &str) -> Vec<String> {
    let code: String =
        source.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(str::chars).collect();
    let first_word =
        |path: &str| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
    let mut modules = Vec::new();
    for path in code.split("crate::").skip(1) {
        modules.push(first_word(path.strip_prefix('{').unwrap_or(path)));
        let mut level = 0;
        for (at, character) in path.char_indices().take_while(|_| path.starts_with('{')) {
            match character {
                '{' => level += 1,
                '}' if level == 1 => break,
                '}' => level -= 1,
                ',' if level == 1 => modules.push(first_word(&path[at + 1..])),
                _ => {}
            }
        }
    }
    modules.retain(|module| !module.is_empty());
    modules
}

/// Checks a module that is `level` modules below the root, and says how many files it has.
fn check(path: &Path, level: usize, allowed: &[&str]) -> usize {
    if path.is_dir() {
        let below = |path: &Path| if path.ends_with("mod.rs") { level } else { level + 1 };
        let paths = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        return paths.map(|path| check(&path, below(&path), allowed)).sum();
    }
    let source = fs::read_to_string(path).unwrap();
    let source = source.split("#[cfg(test)]").next().unwrap();
    for module in named_modules(source) {
        assert!(allowed.contains(&module.as_str()), "{} names `crate::{module}`", path.display());
    }
    assert!(!source.contains(&"super::".repeat(level)), "{} reaches the root through `super`", path.display());
    1
}

#[test]
fn the_engine_names_nothing_above_it() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert!(check(&sources.join("engine"), 1, &[&BELOW[..], &["engine"]].concat()) > 20);
    for module in BELOW.map(|module| sources.join(module)) {
        check(&if module.is_dir() { module } else { module.with_extension("rs") }, 1, &BELOW);
    }
}

#[test]
fn every_way_to_name_a_module_is_seen() {
    let source = "use crate::{a::{b, c},\n d, E};\n// crate::comment\nfn f() { crate::g::h(1, 2) }";
    assert_eq!(named_modules(source), ["a", "d", "E", "g"]);
}
