//! Proves that a worker did the whole job, against what Python's protobuf makes of the same messages.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use harness::Row;

use crate::workloads::{self, Set};

/// A valid workload, copied to where the expected outputs can lie beside it. They are kept for later runs.
pub struct Reference {
    pub set: Set,
    pub name: String,
    pub stem: PathBuf,
    /// The size of the messages.
    pub bytes: u64,
    messages: usize,
}

impl Reference {
    pub fn new(set: Set, source: &Path) -> Result<Self> {
        let name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let read = |extension| {
            let path = source.with_added_extension(extension);
            fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
        };
        let type_name = String::from_utf8(read("type")?).with_context(|| format!("{name}.type is not UTF-8"))?;
        let type_name = type_name.trim_start_matches(['\u{feff}', '.']).trim().into();
        let mut files = vec![("bin", read("bin")?), ("desc", read("desc")?), ("type", type_name)];
        if set == Set::Schemas {
            files.push(("edited", read("edited")?));
        }

        let folder =
            crate::work_folder(&format!("inputs/{}", digest((include_str!("../workloads/reference.py"), &files))))?;
        let stem = folder.join(&name);
        for (extension, content) in &files {
            fs::write(stem.with_added_extension(extension), content)?;
        }
        oracles::output(&mut python("validate", &stem)?).map_err(without_command)?;
        let messages = harness::records(&files[0].1);
        let bytes = messages.iter().map(|message| message.len() as u64).sum();
        Ok(Self { set, name, stem, bytes, messages: messages.len() })
    }

    /// Runs a worker that shows its outputs, and checks them.
    pub fn check(&self, row: Row, worker: &mut Command) -> Result<()> {
        let (task, expected) = match row {
            // The worker fails on an error, and the other rows show that its parser finds every field.
            Row::Parse | Row::Memory => {
                ensure!(oracles::output(worker)? == vec![0; self.messages], "it did not parse every message");
                return Ok(());
            }
            Row::Read => ("check-sum", self.derived("sum")?),
            Row::ToJson => ("check-json", self.derived("json")?),
            Row::FromJson => ("check-from-json", self.derived("json").map(|_| self.file("bin"))?),
            Row::Edit => ("check-edited", self.file("edited")),
            _ => ("check-bin", self.file("bin")),
        };
        let shown = oracles::output(worker)?;
        // Many cells give the same bytes, and so do later runs.
        let passed = self.file(&format!("{task}-{}", digest(&shown)));
        if !passed.exists() && shown != fs::read(expected)? {
            oracles::output_with_input(&mut python(task, &self.stem)?, &shown).map_err(without_command)?;
            fs::write(passed, "")?;
        }
        Ok(())
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.stem.with_added_extension(extension)
    }

    /// The file that the script's task of the same name prints.
    fn derived(&self, extension: &str) -> Result<PathBuf> {
        let (file, unfinished) = (self.file(extension), self.file("unfinished"));
        if !file.exists() {
            fs::write(&unfinished, oracles::output(&mut python(extension, &self.stem)?)?)?;
            fs::rename(unfinished, &file)?;
        }
        Ok(file)
    }
}

fn python(task: &str, stem: &Path) -> Result<Command> {
    let mut python = workloads::script("reference.py")?;
    python.arg(task).arg(stem);
    Ok(python)
}

/// The script's last line says all that there is to say.
fn without_command(error: anyhow::Error) -> anyhow::Error {
    anyhow::anyhow!("{}", error.to_string().trim_end().lines().last().unwrap_or_default())
}

pub fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A workload of `google.protobuf.Duration`, whose two fields are varints.
    fn durations(test: &str, type_name: &str, stream: &[u8]) -> Result<Reference> {
        let stem = oracles::scratch(test)?.join("times");
        let schema =
            oracles::protobuf::descriptor_set(&oracles::protobuf::include()?, ["google/protobuf/duration.proto"])?;
        for (extension, content) in workloads::EXTENSIONS.iter().zip([stream, &schema, type_name.as_bytes()]) {
            fs::write(stem.with_extension(extension), content)?;
        }
        Reference::new(Set::Data, &stem)
    }

    #[test]
    fn bad_data_is_refused_with_its_cause() {
        for (type_name, stream, cause) in [
            ("Duration", &[2, 8, 1][..], "times.desc has no message Duration"),
            ("google.protobuf.Duration", &[2, 8, 1, 9, 8], "times.bin: message 1, at byte 3, is cut short"),
            ("google.protobuf.Duration", &[2, 8, 1, 1, 8], "times.bin: message 1: "),
            ("google.protobuf.Duration", &[], "times.bin has no message"),
        ] {
            let error = durations("bench-bad-data", type_name, stream).err().expect(cause).to_string();
            assert!(error.starts_with(cause), "{error}");
        }
    }

    #[test]
    fn an_output_may_differ_in_form_but_not_in_meaning() -> Result<()> {
        let reference = durations("bench-outputs", "\u{feff}google.protobuf.Duration\r\n", &[4, 8, 1, 16, 2])?;
        let passes = |row, output: &str| reference.check(row, Command::new("printf").arg(output)).is_ok();
        assert!(passes(Row::Canonical, r"\4\20\2\10\1") && passes(Row::ToJson, r#"\16"1.000000002s""#));
        assert!(!passes(Row::Canonical, r"\2\10\1") && !passes(Row::ToJson, r#"\4"1s""#));
        assert!(!passes(Row::Canonical, "") && !passes(Row::Parse, "") && !passes(Row::Read, r"\1\1"));
        Ok(())
    }
}
