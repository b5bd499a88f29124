//! The `wiretree` command on a real model, and beside jq, git and Python.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use oracles::{conda, jq, minilm, python};

static BINARIES: LazyLock<PathBuf> =
    LazyLock::new(|| oracles::program("wiretree").expect("the command builds").with_file_name(""));

/// A scratch folder that holds MiniLM as `model.onnx`, and a shell that has `wiretree`, `jq` and GNU `time`.
pub struct Shell(PathBuf);

impl Shell {
    pub fn new(name: &str) -> Result<Self> {
        let folder = oracles::scratch(name)?;
        std::os::unix::fs::symlink(minilm::model()?, folder.join("model.onnx"))?;
        Ok(Self(folder))
    }

    /// What `script` prints, if every command in it succeeds.
    pub fn run(&self, script: &str) -> Result<String> {
        let tools = [jq::prefix()?, conda::environment("time", &["time=1.10"])?];
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = tools.iter().map(|prefix| prefix.join("bin")).chain(std::env::split_paths(&inherited));
        let mut bash = Command::new("bash");
        bash.env("PATH", std::env::join_paths([BINARIES.clone()].into_iter().chain(path))?);
        Ok(String::from_utf8(oracles::output(bash.args(["-eo", "pipefail", "-c", script]).current_dir(&self.0))?)?)
    }

    pub fn python(&self, script: &str) -> Result<String> {
        Ok(String::from_utf8(oracles::output(python::protobuf()?.script(script).current_dir(&self.0))?)?)
    }

    /// Runs a command that has too little memory to hold a model's weights.
    fn run_lean(&self, command: &str) -> Result<String> {
        self.run_within(32, command)
    }

    /// The limit is on resident memory beyond what starting takes, which in a debug build is mostly its own large code.
    pub fn run_within(&self, mebibytes: u64, command: &str) -> Result<String> {
        let ((_, idle), (printed, peak)) = (self.with_peak("wiretree --version")?, self.with_peak(command)?);
        ensure!(peak < idle + (mebibytes << 10), "`{command}` took {peak} KiB, and starting {idle}");
        Ok(printed)
    }

    fn with_peak(&self, command: &str) -> Result<(String, u64)> {
        let printed = self.run(&format!("env time --format=%M --output=peak {command}"))?;
        Ok((printed, fs::read_to_string(self.0.join("peak"))?.trim().parse()?))
    }
}

/// The listings under a heading of the manual.
fn listings(heading: &str, language: &str) -> Result<String> {
    let manual = fs::read_to_string(oracles::repository().join("docs/cli.md"))?;
    let section = manual.split("\n## ").find(|section| section.starts_with(heading)).unwrap_or_default();
    let listings: String =
        section.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect();
    ensure!(!listings.is_empty(), "the manual has no {language} listing under {heading}");
    Ok(listings)
}

#[test]
fn the_manuals_tour_prints_what_it_says() -> Result<()> {
    let shell = Shell::new("cli-tour")?;
    for step in format!("\n{}", listings("A tour", "console")?).split("\n$ ").skip(1) {
        let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
        assert_eq!(shell.run(&format!("{command} 2>&1 || test $? = 1"))?.trim_end(), expected.trim_end(), "{command}");
    }
    Ok(())
}

#[test]
fn minilm_is_shown_and_counted_in_little_memory() -> Result<()> {
    let shell = Shell::new("cli-show")?;
    let shown = shell.run_lean("wiretree show model.onnx")?;
    assert_eq!(shown.lines().filter(|line| *line == "  node {").count(), 637);
    assert!(shown.contains("# 46881792 bytes") && shown.len() < 1 << 20);

    let counted = shell
        .run_lean(r#"wiretree query -r '[.graph.node[].op_type] | group_by(.)[] | "\(.[0]) \(length)"' model.onnx"#)?;
    let expected = "
import collections, onnx
for pair in sorted(collections.Counter(node.op_type for node in onnx.load('model.onnx').graph.node).items()):
    print(*pair)";
    assert_eq!(counted, shell.python(expected)?);
    Ok(())
}

#[test]
fn edits_of_minilm_are_pythons_byte_for_byte() -> Result<()> {
    let shell = Shell::new("cli-edit")?;
    shell.run_lean(
        r#"wiretree edit '.doc_string = "tuned" | .graph.input[0].name = "ids" | del(.graph.node[3, 5], .graph.initializer[7])
           | .metadata_props += [{key: "a", value: "b"}]' model.onnx -o ours.onnx"#,
    )?;
    shell.python(
        "
import onnx
model = onnx.load('model.onnx')
model.doc_string = 'tuned'
model.graph.input[0].name = 'ids'
del model.graph.node[5], model.graph.node[3], model.graph.initializer[7]
model.metadata_props.add(key='a', value='b')
onnx.save(model, 'theirs.onnx')",
    )?;
    shell.run("cmp ours.onnx theirs.onnx").map(drop)
}

#[test]
fn minilm_goes_to_json_and_back() -> Result<()> {
    let there_and_back =
        "wiretree convert model.onnx --to json | wiretree convert - --from json --type onnx.ModelProto --to binary";
    Shell::new("cli-json")?.run(&format!("{there_and_back} | cmp - model.onnx")).map(drop)
}

#[test]
fn a_model_of_five_gibibytes_is_written_whole() -> Result<()> {
    let shell = Shell::new("cli-huge")?;
    shell.python(
        r"
from google.protobuf.internal.encoder import _VarintBytes
def write(path, version):
    head, size = b'', 5 << 30
    for tag in b'\x4a\x2a\x3a':
        head = bytes([tag]) + _VarintBytes(len(head) + size) + head
    with open(path, 'wb') as file:
        file.write(bytes([8, version]) + head)
        file.seek(size - 3, 1)
        file.write(b'end\x42\x02\x10\x0b')
write('big.onnx', 8)
write('expected.onnx', 9)",
    )?;
    shell.run_lean("wiretree edit '.ir_version = 9' big.onnx -o - | cmp - expected.onnx")?;
    shell.run("rm big.onnx expected.onnx").map(drop)
}

/// Each filter gives over the message what jq gives over its JSON.
#[test]
fn filters_on_a_model_agree_with_jq() -> Result<()> {
    let shell = Shell::new("cli-jq")?;
    fs::write(shell.0.join("filters.jq"), include_str!("../../jq/model.jq"))?;
    shell.run("wiretree edit 'del(.graph.initializer[].raw_data) | .graph.node |= .[:40]' model.onnx -o small.onnx")?;
    let ours = shell.run(r#"wiretree query -cS "$(cat filters.jq)" small.onnx"#)?;
    let theirs = shell.run("wiretree query . small.onnx | jq -cS -f filters.jq")?;
    for (index, (ours, theirs)) in ours.lines().zip(theirs.lines()).enumerate() {
        assert_eq!(ours, theirs, "filter {index}");
    }
    assert!(ours.lines().count() == theirs.lines().count() && ours.lines().count() > 40);
    Ok(())
}

#[test]
fn git_shows_models_as_the_manual_says() -> Result<()> {
    let shell = Shell::new("cli-git")?;
    let script = format!(
        "export GIT_CONFIG_GLOBAL=/dev/null
        git init --quiet
        {}
        wiretree edit 'del(.graph)' model.onnx -o small.onnx
        git add small.onnx
        wiretree edit '.ir_version += 1' small.onnx --in-place
        git diff
        git diff --no-ext-diff | grep '^[-+]ir'",
        listings("With git", "sh")?
    );
    assert_eq!(shell.run(&script)?, "small.onnx\n~ ir_version: 6 -> 7\n-ir_version: 6\n+ir_version: 7\n");
    Ok(())
}
