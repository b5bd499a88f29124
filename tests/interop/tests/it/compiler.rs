//! The compiler beside protoc 35.1: the same bytes for what protoc accepts, and an error for what it rejects.

#[path = "../../../../crates/wiretree-compiler/tests/it/cases.rs"]
mod cases;
#[path = "../../../../crates/wiretree-compiler/tests/it/mutants.rs"]
mod mutants;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use wiretree::descriptor::FileDescriptorSet;
use wiretree::prelude::*;
use wiretree_compiler::Compiler;

use self::cases::{Case, MAIN};

/// The flags of one run. Each is both on and off in [`MODES`].
#[derive(Clone, Copy, Debug)]
struct Mode {
    imports: bool,
    source_info: bool,
    retain: bool,
}

const PLAIN: Mode = Mode { imports: false, source_info: false, retain: false };
const LOCATED: Mode = Mode { imports: true, source_info: true, retain: false };
const RETAINED: Mode = Mode { imports: false, source_info: true, retain: true };
const MODES: [Mode; 3] = [PLAIN, LOCATED, RETAINED];

#[derive(Debug, PartialEq)]
enum Verdict {
    Accepted,
    Rejected,
}

/// Gives `files` to both compilers, and fails unless they agree.
fn compare(include: &Path, files: &[impl AsRef<Path>], mode: Mode, experimental: bool) -> Result<Verdict> {
    let google = oracles::protobuf::include()?;
    let flags = [
        (mode.imports, "--include_imports"),
        (mode.source_info, "--include_source_info"),
        (mode.retain, "--retain_options"),
        (experimental, "--experimental_editions"),
    ];
    let mut protoc = oracles::protobuf::protoc()?;
    protoc.args(flags.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag)).arg("-o/dev/stdout");
    let theirs = protoc.arg("-I").arg(include).arg("-I").arg(&google).args(files.iter().map(AsRef::as_ref)).output()?;
    let ours = Compiler::new()
        .include(include)
        .include(google)
        .include_imports(mode.imports)
        .include_source_info(mode.source_info)
        .retain_options(mode.retain)
        .experimental_editions(experimental)
        .compile(files);
    match (ours, theirs.status.success()) {
        (Err(_), false) => Ok(Verdict::Rejected),
        (Err(error), true) => bail!("only protoc accepts it:\n{error}"),
        (Ok(_), false) => bail!("only protoc rejects it:\n{}", String::from_utf8_lossy(&theirs.stderr)),
        (Ok(ours), true) => {
            let ours = ours.descriptor_set();
            ensure!(ours.to_vec() == theirs.stdout, "with {mode:?}, {}", first_difference(ours, theirs.stdout)?);
            Ok(Verdict::Accepted)
        }
    }
}

fn first_difference(ours: &FileDescriptorSet, theirs: Vec<u8>) -> Result<String> {
    let options = wiretree::text::Options::new().print_unknown_fields(true);
    let ours = wiretree::text::to_string_with(ours, &options)?;
    let theirs = wiretree::text::to_string_with(&FileDescriptorSet::parse(theirs)?, &options)?;
    let Some(line) = ours.lines().zip(theirs.lines()).position(|(ours, theirs)| ours != theirs) else {
        return Ok("the same values are encoded differently".to_owned());
    };
    let around = |text: &str| text.lines().skip(line.saturating_sub(8)).take(12).collect::<Vec<_>>().join("\n");
    Ok(format!("we write\n{}\nand protoc writes\n{}", around(&ours), around(&theirs)))
}

/// Writes each case to disk and checks it. All failures are reported, each with the folder that holds its files.
fn check_each(table: &str, cases: &[Case], mut check: impl FnMut(&Path) -> Result<()>) -> Result<()> {
    let root = oracles::scratch(&format!("compiler-{table}"))?;
    let mut failures = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let folder = root.join(index.to_string());
        for (name, text) in &case.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().context("a file has a folder")?)?;
            fs::write(path, text)?;
        }
        failures.extend(check(&folder).err().map(|error| format!("# {} ({})\n{error}", case.name, folder.display())));
    }
    ensure!(failures.is_empty(), "{} of {} cases fail:\n\n{}", failures.len(), cases.len(), failures.join("\n\n"));
    Ok(())
}

fn expect(verdict: Verdict, include: &Path, files: &[impl AsRef<Path>], mode: Mode) -> Result<()> {
    ensure!(compare(include, files, mode, false)? == verdict, "neither compiler {verdict:?} it");
    Ok(())
}

#[test]
fn both_reject_each_broken_rule() -> Result<()> {
    check_each("invalid", &cases::invalid(), |folder| expect(Verdict::Rejected, folder, &[MAIN], PLAIN))
}

#[test]
fn awkward_schemas_give_the_same_bytes() -> Result<()> {
    let check = |folder: &Path| MODES.iter().try_for_each(|&mode| expect(Verdict::Accepted, folder, &[MAIN], mode));
    check_each("valid", &cases::valid(), check)
}

#[test]
fn the_unstable_edition_renames_the_same_types() -> Result<()> {
    let types = "int32 int64 uint32 uint64 varint32 varint64 uvarint32 uvarint64 zigzag32 zigzag64 sint32 fixed64 bool";
    let case = |name: &str| {
        let text = format!("edition = 'UNSTABLE'; message A {{ map<{name}, {name}> a = 1; }}");
        Case { name: name.to_owned(), files: [(MAIN.to_owned(), text.into_bytes())].into(), ..Case::default() }
    };
    let cases: Vec<_> = types.split(' ').map(case).collect();
    check_each("unstable", &cases, |folder| compare(folder, &[MAIN], PLAIN, true).map(drop))
}

#[test]
fn both_judge_slips_alike() -> Result<()> {
    let (all, mut rng) = ([vec![cases::valid(); 6].concat(), cases::invalid()].concat(), fastrand::Rng::with_seed(1));
    let slips: Vec<_> = (0..mutants::count(400)).map(|_| mutants::slip(&all, &mut rng)).collect();
    let mut verdicts = Vec::new();
    check_each("slips", &slips, |folder| {
        compare(folder, &[MAIN], LOCATED, false).map(|verdict| verdicts.push(verdict))
    })?;
    let accepted = verdicts.iter().filter(|&verdict| *verdict == Verdict::Accepted).count();
    println!("both accept {accepted} of {} slips", slips.len());
    ensure!((slips.len() / 20..slips.len() / 2).contains(&accepted), "the slips test mostly one verdict");
    Ok(())
}

/// protoc's `descriptor.proto` without some of its fields, as if it were older or trimmed.
fn trimmed(descriptor: &str, rng: &mut fastrand::Rng) -> Vec<u8> {
    let one_in = rng.u8(3..40);
    let is_field = |line: &str| {
        // protoc needs `uninterpreted_option` to be in every options message.
        ["optional ", "repeated "].iter().any(|label| line.trim_start().starts_with(label))
            && line.ends_with(';')
            && !line.contains("uninterpreted_option")
    };
    let kept = descriptor.lines().filter(|line| !is_field(line) || rng.u8(..one_in) > 0);
    kept.flat_map(|line| [line, "\n"]).collect::<String>().into_bytes()
}

#[test]
fn a_trimmed_descriptor_proto_gives_the_same_verdict_and_bytes() -> Result<()> {
    const NAME: &str = "google/protobuf/descriptor.proto";
    let descriptor = fs::read_to_string(oracles::protobuf::include()?.join(NAME))?;
    let mut users = cases::valid();
    users.retain(|case| String::from_utf8_lossy(&case.files[MAIN]).contains(NAME) && !case.files.contains_key(NAME));
    let mut rng = fastrand::Rng::with_seed(3);
    let mut cases: Vec<_> = users.into_iter().cycle().take(mutants::count(400) / 10).collect();
    cases.iter_mut().for_each(|case| _ = case.files.insert(NAME.to_owned(), trimmed(&descriptor, &mut rng)));
    let mut accepted = 0;
    check_each("trimmed", &cases, |folder| {
        compare(folder, &[MAIN], LOCATED, false).map(|verdict| accepted += usize::from(verdict == Verdict::Accepted))
    })?;
    ensure!(accepted > cases.len() / 4, "both accept only {accepted}");
    Ok(())
}

#[test]
fn comments_go_to_the_same_declarations() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut case = || Case { files: [(MAIN.to_owned(), mutants::commented(&mut rng))].into(), ..Case::default() };
    let cases: Vec<_> = (0..mutants::count(400) / 4).map(|_| case()).collect();
    check_each("comments", &cases, |folder| expect(Verdict::Accepted, folder, &[MAIN], LOCATED))
}

#[test]
fn inputs_come_out_in_the_same_order() -> Result<()> {
    let imports =
        [("a", "import 'b';"), ("b", "import 'c';"), ("c", ""), ("d", "import 'a'; import option 'e';"), ("e", "")];
    let files = imports.map(|(name, text)| (name.to_owned(), format!("edition = '2024'; {text}").into_bytes()));
    check_each("order", &[Case { files: files.into(), ..Case::default() }], |folder| {
        let orders = [&["a", "c"][..], &["d", "c", "e", "a"], &["e", "d", "b", "a"]];
        orders
            .iter()
            .try_for_each(|files| MODES.iter().try_for_each(|&mode| expect(Verdict::Accepted, folder, files, mode)))
    })
}

/// The `.proto` files under `folder`, by their names in `include`.
fn schemas(include: &Path, folder: &str) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![include.join(folder)]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() {
                pending.push(path);
            } else if path.extension().is_some_and(|extension| extension == "proto") {
                files.push(path.strip_prefix(include)?.to_owned());
            }
        }
    }
    files.sort();
    Ok(files)
}

#[test]
fn real_schemas_give_the_same_bytes() -> Result<()> {
    let packages = oracles::python::protobuf()?.site_packages()?;
    // Each with the number of valid files that it holds. Three more of ONNX's are templates, which both reject.
    let collections = [
        (oracles::protobuf::include()?, "google", 16),
        (oracles::conformance::include()?, "", 7),
        (oracles::java::protobuf_jar()?.with_file_name("../doc/protobuf-compiler/examples"), "", 1),
        (packages.clone(), "google", 63),
        (packages.clone(), "onnx", 5),
        (packages.join("grpc_tools/_proto"), "google", 15),
    ];
    for (include, folder, count) in collections {
        let mut accepted = 0;
        for file in schemas(&include, folder)? {
            for mode in MODES {
                let verdict = compare(&include, &[&file], mode, true).with_context(|| file.display().to_string())?;
                accepted += usize::from(verdict == Verdict::Accepted);
            }
        }
        ensure!(accepted == count * MODES.len(), "{accepted} runs in {} are accepted", include.display());
    }
    Ok(())
}

#[test]
fn our_own_schemas_give_the_same_bytes() -> Result<()> {
    for name in ["wiretree", "wiretree-mesos", "wiretree-onnx", "wiretree-tensorflow", "wiretree-yarn"] {
        let include = oracles::repository().join("crates").join(name).join("proto");
        let files = schemas(&include, "")?;
        MODES.iter().try_for_each(|&mode| expect(Verdict::Accepted, &include, &files, mode)).context(name)?;
    }
    Ok(())
}
