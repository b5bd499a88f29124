//! What the compiler says to `refused/derive.rs`. One run of it checks every case.

use std::{collections::BTreeSet, env, fs, path::Path, process::Command};

const PROGRAM: &str = "refused/derive.rs";

#[test]
fn each_mistake_is_one_error_at_its_line_in_plain_words() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let libraries = env::current_exe().unwrap().with_file_name("");
    // There is one for each set of features. The newest is at least as fresh as the one in this test.
    let paths = fs::read_dir(&libraries).unwrap().map(|entry| entry.unwrap().path());
    let library = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "rlib"))
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("libcodegen_tests-"))
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap())
        .unwrap();

    let output = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"))
        .current_dir(folder)
        .args([PROGRAM, "--edition=2024", "--crate-type=lib", "--emit=metadata", "--error-format=short", "-Awarnings"])
        .args(["--out-dir", env!("CARGO_TARGET_TMPDIR")])
        .arg(format!("-Ldependency={}", libraries.display()))
        .arg(format!("--extern=codegen_tests={}", library.display()))
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    // Both derives may say the same, which cargo shows once.
    let mut errors: BTreeSet<(usize, &str)> = (printed.lines().filter(|line| line.contains(": error")))
        .map(|line| (line.strip_prefix(PROGRAM).and_then(|at| at.split(':').nth(1)?.parse().ok()).unwrap_or(0), line))
        .collect();

    let source = fs::read_to_string(folder.join(PROGRAM)).unwrap();
    for (line, words) in source.lines().enumerate().filter_map(|(at, line)| Some((at, line.split_once("//~ ")?.1))) {
        let error = errors.iter().copied().find(|(at, text)| *at == line && text.contains(words));
        errors.remove(&error.unwrap_or_else(|| panic!("line {line} has no error with {words:?}:\n{printed}")));
    }
    assert!(errors.is_empty() && !output.status.success(), "further errors: {errors:#?}");
}
