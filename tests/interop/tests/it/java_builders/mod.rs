//! Seeded random sequences of builder operations, beside Java protobuf's generated builders.
//!
//! After every step both must write the same canonical bytes, miss the same required fields, and agree on whether the
//! message equals one built earlier, which itself must not have changed.

mod random;

use std::{fs, process::Command};

use anyhow::{Context, Result, bail, ensure};
use oracles::java;
use wiretree::{
    ParseOptions, ReflectError,
    prelude::*,
    reflect::{DescriptorPool, DynamicBuilder, DynamicMessage, FieldDescriptor, MessageDescriptor, Value},
};

use self::random::Random;

const SEQUENCES: u64 = 300;
const STEPS: usize = 40;

/// The operations of `script.proto`, in its order.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Start,
    Set,
    ClearField,
    ClearOneof,
    Add,
    SetAt,
    InsertAt,
    RemoveAt,
    Put,
    RemoveKey,
    MergeMessage,
    MergeBytes,
    SetUnknown,
    MergeUnknown,
    Clear,
    Reparse,
    Save,
    Restore,
}

#[derive(Debug)]
struct Step {
    path: Vec<(FieldDescriptor, usize)>,
    operation: Operation,
    field: FieldDescriptor,
    index: usize,
    operand: DynamicMessage,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    refused: bool,
    root: Vec<u8>,
    saved: Vec<u8>,
    root_equals_saved: bool,
    missing: Vec<String>,
}

#[test]
fn builders_behave_as_javas() -> Result<()> {
    let (pool, mut java) = compile()?;
    let ty = |name| pool.message(name).with_context(|| format!("{name} is not in the schemas"));
    let (step_type, outcome_type) = (ty("script.Step")?, ty("script.Outcome")?);

    let mut script = Vec::new();
    let mut history = Vec::new();
    for seed in 0..SEQUENCES {
        let ty = ty(if seed % 2 == 0 { "old.Node" } else { "modern.Node" })?;
        let mut random = Random::new(seed);
        let mut state = State { root: DynamicBuilder::new(&ty), saved: DynamicMessage::new(&ty) };
        for position in 0..STEPS {
            let step = if position == 0 { random.start(&ty) } else { random.step(&state.root) };
            step.to_message(&step_type)?.write_delimited_to(&mut script)?;
            let outcome = state.run(&step)?;
            history.push((seed, ty.clone(), step, outcome));
        }
    }

    let answers = oracles::output_with_input(&mut java, &script)?;
    let mut answers = &answers[..];
    for (seed, ty, step, ours) in &history {
        let theirs =
            DynamicMessage::parse_delimited_from(&outcome_type, &mut answers)?.context("Java stopped early")?;
        let theirs = Outcome::from_message(&theirs)?;
        let root = |outcome: &Outcome| DynamicMessage::salvage(ty, &outcome.root, &ParseOptions::new()).0;
        ensure!(
            root(ours) == root(&theirs),
            "seed {seed}, {step:#?}\nours {:#?}\nJava {:#?}",
            root(ours),
            root(&theirs)
        );
        ensure!(*ours == theirs, "seed {seed}, {step:#?}\nours {ours:02x?}\nJava {theirs:02x?}");
    }

    let count = |test: fn(&Outcome) -> bool| history.iter().filter(|(.., outcome)| test(outcome)).count();
    let counts = [count(|it| it.refused), count(|it| !it.missing.is_empty()), count(|it| it.root_equals_saved)];
    ensure!(counts.iter().all(|&count| count > 100), "some outcomes are hardly tested: {counts:?}");
    Ok(())
}

/// The schemas as a pool, and the command that starts `Replay.java`.
fn compile() -> Result<(DescriptorPool, Command)> {
    let sources = oracles::repository().join("tests/interop/tests/it/java_builders");
    let (out, jar) = (oracles::scratch("java-builders")?, java::protobuf_jar()?);
    let mut protoc = java::protoc()?;
    protoc.current_dir(&sources).arg("--java_out").arg(&out).arg("-o").arg(out.join("set.binpb"));
    oracles::output(protoc.args(["script.proto", "old.proto", "modern.proto"]))?;

    let mut javac = Command::new("javac");
    javac.arg("-cp").arg(&jar).arg("-sourcepath").arg(&out).arg("-d").arg(&out).arg(sources.join("Replay.java"));
    oracles::output(&mut javac)?;
    let mut java = Command::new("java");
    java.arg("-cp").arg(std::env::join_paths([&jar, &out])?).arg("Replay");
    Ok((DescriptorPool::parse(fs::read(out.join("set.binpb"))?)?, java))
}

struct State {
    root: DynamicBuilder,
    saved: DynamicMessage,
}

impl State {
    fn run(&mut self, step: &Step) -> Result<Outcome> {
        let mut refused = false;
        match step.operation {
            Operation::Start => {}
            Operation::Reparse => self.root = reparse(&self.root)?.to_builder(),
            Operation::Save => self.saved = self.root.build_partial(),
            Operation::Restore => self.root = self.saved.to_builder(),
            _ => match edit(follow(&mut self.root, &step.path)?, step) {
                Err(error) if error.to_string().contains("out of range") => refused = true,
                other => other?,
            },
        }
        ensure!(reparse(&self.root)? == *self.root, "the written bytes differ from the builder after {step:#?}");
        Ok(Outcome {
            refused,
            root: self.root.to_canonical_vec(),
            saved: self.saved.to_canonical_vec(),
            root_equals_saved: *self.root == self.saved,
            missing: sorted(self.root.build().err().iter().flat_map(|missing| missing.paths()).map(String::as_str)),
        })
    }
}

fn reparse(message: &DynamicMessage) -> Result<DynamicMessage> {
    Ok(DynamicMessage::parse_with(&message.descriptor(), message.to_vec(), &ParseOptions::new().allow_partial(true))?)
}

fn follow<'a>(
    root: &'a mut DynamicBuilder,
    path: &[(FieldDescriptor, usize)],
) -> Result<&'a mut DynamicBuilder, ReflectError> {
    path.iter().try_fold(root, |builder, (field, index)| {
        if field.is_list() { builder.repeated_field_mut(field, *index) } else { builder.field_mut(field) }
    })
}

fn edit(builder: &mut DynamicBuilder, Step { operation, field, index, operand, .. }: &Step) -> Result<()> {
    let value = operand.field_exact(field);
    let element = || value.as_list().and_then(|list| list.get(0)).context("the operand has no element");
    let entry = || value.as_map().and_then(|map| map.iter().next()).context("the operand has no entry");
    match operation {
        Operation::Set => builder.set_field(field, value)?,
        Operation::ClearField => builder.clear_field(field)?,
        Operation::ClearOneof => builder.clear_oneof(&field.containing_oneof().context("the field has no oneof")?)?,
        Operation::Add => builder.add_repeated_field(field, element()?)?,
        Operation::SetAt => builder.set_repeated_field(field, *index, element()?)?,
        Operation::InsertAt => builder.insert_repeated_field(field, *index, element()?)?,
        Operation::RemoveAt => builder.remove_repeated_field(field, *index)?,
        Operation::Put => builder.put_map_entry(field, entry()?.0, entry()?.1)?,
        Operation::RemoveKey => builder.remove_map_entry(field, entry()?.0)?,
        Operation::MergeMessage => builder.merge_from(operand),
        Operation::MergeBytes => builder.merge_from_bytes(operand.to_vec())?,
        Operation::SetUnknown => builder.set_unknown_fields(operand.unknown_fields()),
        Operation::MergeUnknown => builder.merge_unknown_fields(operand.unknown_fields()),
        Operation::Clear => builder.clear(),
        Operation::Start | Operation::Reparse | Operation::Save | Operation::Restore => bail!("that is no edit"),
    };
    Ok(())
}

/// Java lists a message's own fields before those of its children.
fn sorted<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut paths: Vec<_> = paths.map(str::to_owned).collect();
    paths.sort();
    paths
}

fn field(message: &DynamicMessage, name: &str) -> Result<FieldDescriptor> {
    message.descriptor().field_by_name(name).with_context(|| format!("script.proto has no field {name}"))
}

fn set(builder: &mut DynamicBuilder, name: &str, value: Value<'_>) -> Result<()> {
    builder.set_field(&field(builder, name)?, value)?;
    Ok(())
}

impl Step {
    fn to_message(&self, ty: &MessageDescriptor) -> Result<DynamicBuilder> {
        let locate = |builder: &mut DynamicBuilder, field: &FieldDescriptor, index: usize| {
            set(builder, "field", Value::I32(field.number().try_into()?))?;
            set(builder, "index", Value::I32(index.try_into()?))
        };
        let mut step = DynamicBuilder::new(ty);
        let path = field(&step, "path")?;
        for (field, index) in &self.path {
            locate(step.add_repeated_message(&path)?, field, *index)?;
        }
        locate(&mut step, &self.field, self.index)?;
        set(&mut step, "operation", Value::Enum(self.operation as i32))?;
        set(&mut step, "operand", Value::Bytes(&self.operand.to_vec()))?;
        set(&mut step, "root_type", Value::String(self.operand.descriptor().full_name()))?;
        Ok(step)
    }
}

impl Outcome {
    fn from_message(message: &DynamicMessage) -> Result<Self> {
        let get = |name| field(message, name).map(|field| message.field(&field));
        let bytes = |name| get(name)?.as_bytes().map(<[u8]>::to_vec).context("the field holds bytes");
        Ok(Self {
            refused: get("refused")? == Value::Bool(true),
            root: bytes("root")?,
            saved: bytes("saved")?,
            root_equals_saved: get("root_equals_saved")? == Value::Bool(true),
            missing: sorted(get("missing")?.as_list().into_iter().flatten().filter_map(Value::as_str)),
        })
    }
}
