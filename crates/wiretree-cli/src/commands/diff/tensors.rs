//! Comparing tensors by their elements.
//!
//! Tensors are paired as the diff of the messages pairs them. One line on the elements then takes the place of the
//! changes to the fields that hold them. So moving weights to another file, or into the model, changes the fields that
//! say where they are and nothing else.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use wiretree::diff::{self, Change, Counterparts, Summary};
use wiretree::prelude::*;
use wiretree::reflect::DynamicMessage;
use wiretree::{FieldPath, PathStep};
use wiretree_onnx::{NodeProto, TensorProto};
use wiretree_tensor::Tolerance;
use wiretree_tensorflow::{NodeDef, summary};

use super::tensor_line::{Difference, TensorLine};
use crate::model;
use crate::tensor::{self, DataFiles, TensorMessage};
use crate::terminal::count;

pub enum Line {
    Field(Change),
    Tensor(TensorLine),
}

/// The comparison of all the tensors in two files.
pub struct Tensors<'a> {
    args: &'a super::Args,
    data_files: [DataFiles; 2],
    not_compared: u64,
    first_obstacle: Option<anyhow::Error>,
}

/// What comparing the data of two tensors came to.
#[derive(Default)]
struct Verdict {
    difference: Option<Difference>,
    /// Whether that says all that the changes to their data fields do.
    covers_fields: bool,
}

impl<'a> Tensors<'a> {
    pub fn new(args: &'a super::Args) -> Self {
        Self { args, data_files: Default::default(), not_compared: 0, first_obstacle: None }
    }

    /// The lines for two messages, between whose fields there are these `changes`.
    pub fn lines(&mut self, messages: [&DynamicMessage; 2], changes: Vec<Change>) -> Result<Vec<Line>> {
        // For each tensor that has been compared, by its path: `Verdict::covers_fields`.
        let mut covered = HashMap::new();
        let external = self.compare_external(messages, &mut covered)?;
        let mut lines = Vec::new();
        for change in changes {
            let is_covered = self.changed_tensor(&change).is_some_and(|(path, [before, after])| {
                *covered.entry(path.to_string()).or_insert_with_key(|path| {
                    let tensors = TensorMessage::of(before).zip(TensorMessage::of(after));
                    let verdict = tensors.map(|tensors| compare(&tensors.into(), self.args.tolerance()));
                    let Verdict { difference, covers_fields } = verdict.unwrap_or_default();
                    lines.extend(difference.map(|difference| {
                        Line::Tensor(TensorLine {
                            path: path.clone(),
                            name: self.name(&change),
                            location: None,
                            difference,
                        })
                    }));
                    covers_fields
                })
            });
            if !is_covered {
                lines.push(Line::Field(change));
            }
        }
        lines.extend(external.into_iter().map(Line::Tensor));
        Ok(lines)
    }

    /// Fails if some external data could not be compared.
    pub fn finish(self) -> Result<()> {
        let Some(obstacle) = self.first_obstacle else { return Ok(()) };
        let tensors = count(self.not_compared, "tensor");
        Err(anyhow!(
            "the data of {tensors} was not compared: {obstacle:#}; --no-external-data compares the models alone"
        ))
    }

    /// The path and the two versions of the tensor in whose numbers `change` is, if any.
    fn changed_tensor<'c>(&self, change: &'c Change) -> Option<(FieldPath, &'c [DynamicMessage; 2])> {
        let (tensors, field) = (change.holders().next()?, change.field()?);
        if !tensor::data_fields(&tensors[1].descriptor()).contains(&field.number()) || self.is_secret(&tensors[1]) {
            return None;
        }
        let path = change.field_path();
        let field_path = if let Some(PathStep::Index(_)) = path.last() { path.parent()? } else { &path };
        Some((field_path.parent()?.clone(), tensors))
    }

    /// The name of the tensor that `change` is in. Where it has none, its node or its summary has.
    fn name(&self, change: &Change) -> Option<String> {
        change.holders().filter(|[_, holder]| !self.is_secret(holder)).find_map(|[_, holder]| {
            let name = match holder.descriptor().full_name() {
                "onnx.TensorProto" => holder.to_message::<TensorProto>().ok()?.name().to_owned(),
                "onnx.NodeProto" => holder.to_message::<NodeProto>().ok()?.constant_name()?.to_owned(),
                "tensorflow.NodeDef" => holder.to_message::<NodeDef>().ok()?.name().to_owned(),
                "tensorflow.Summary.Value" => holder.to_message::<summary::Value>().ok()?.tag().to_owned(),
                _ => return None,
            };
            Some(name).filter(|name| !name.is_empty())
        })
    }

    /// A user's copy of a built-in schema may redact some of its fields.
    fn is_secret(&self, message: &DynamicMessage) -> bool {
        !self.args.reveal && message.descriptor().fields().any(|field| field.is_redacted())
    }

    /// If the messages are ONNX models, compares the tensors that are external in either. No change leads to those.
    fn compare_external(
        &mut self,
        messages: [&DynamicMessage; 2],
        covered: &mut HashMap<String, bool>,
    ) -> Result<Vec<TensorLine>> {
        let [Some(before), Some(after)] = messages.map(model::of) else { return Ok(Vec::new()) };
        if self.args.no_external_data || before.external_tensors().chain(after.external_tensors()).next().is_none() {
            return Ok(Vec::new());
        }
        let mut lines = Vec::new();
        for Counterparts { path, messages, .. } in
            diff::counterparts(&before, &after, &TensorProto::descriptor(), &diff::Options::new())?
        {
            let tensors: [TensorProto; 2] = [messages[0].to_message()?, messages[1].to_message()?];
            let Some(external) = tensors.iter().rev().find_map(TensorProto::external) else { continue };
            if self.share_their_data(&tensors) {
                continue;
            }
            let Verdict { difference, covers_fields } = match [0, 1].map(|side| self.load(&tensors[side], &path, side))
            {
                [Ok(before), Ok(after)] => compare(&[before, after], self.args.tolerance()),
                [Err(obstacle), _] | [_, Err(obstacle)] => {
                    self.not_compared += 1;
                    self.first_obstacle.get_or_insert(obstacle);
                    continue;
                }
            };
            covered.insert(path.clone(), covers_fields);
            let name = Some(tensors[1].name().to_owned()).filter(|name| !name.is_empty());
            let location = Some(external.location().to_owned());
            lines.extend(difference.map(|difference| TensorLine { path, name, location, difference }));
        }
        Ok(lines)
    }

    /// An edited model usually lies beside its original and shares its data, which then need not be read.
    fn share_their_data(&self, tensors: &[TensorProto; 2]) -> bool {
        let locate = |side: usize| tensors[side].external()?.locate(model::folder(self.model_file(side).ok()?)).ok();
        locate(0).zip(locate(1)).is_some_and(|(a, b)| {
            (a.offset, a.length) == (b.offset, b.length) && same_file::is_same_file(&a.path, &b.path).unwrap_or(false)
        })
    }

    fn load(&self, tensor: &TensorProto, path: &str, side: usize) -> Result<TensorMessage> {
        let tensor = TensorMessage::from(tensor.clone());
        if tensor.external().is_none() {
            return Ok(tensor);
        }
        let file = self.model_file(side)?;
        self.data_files[side].load(tensor, file).with_context(|| format!("{}: in {path}", file.display()))
    }

    fn model_file(&self, side: usize) -> Result<&'a Path> {
        let file = [&self.args.before, &self.args.after][side];
        // The current folder is likely to be the other model's, whose weights would then be compared with themselves.
        ensure!(file != Path::new("-"), "a model on standard input has no folder");
        Ok(file)
    }
}

fn compare(tensors: &[TensorMessage; 2], tolerance: Option<Tolerance>) -> Verdict {
    let covers_fields = !tensors.iter().any(TensorMessage::has_surplus_data);
    let bytes = tensors[0].bytes().zip(tensors[1].bytes());
    let (Ok(before), Ok(after)) = (tensors[0].numbers(), tensors[1].numbers()) else {
        // What cannot be decoded is compared as bytes, and the diff of the messages has done that for those in them.
        let external = bytes.filter(|_| tensors.iter().any(|tensor| tensor.external().is_some()));
        let Some(Ok(summary)) = external.map(|(before, after)| Summary::of_streams(before, after)) else {
            return Verdict::default();
        };
        return Verdict { difference: (summary.differing > 0).then_some(Difference::Bytes(summary)), covers_fields };
    };
    let difference = match before.compare(&after, tolerance.unwrap_or_default()) {
        None => Some(Difference::Count([before.len(), after.len()])),
        Some(found) if found.differing > 0 => Some(Difference::Elements { found, count: after.len() }),
        Some(_) if tolerance.is_some() || bytes.is_some_and(tensor::are_equal) => None,
        Some(_) => Some(Difference::Storage),
    };
    Verdict { difference, covers_fields }
}
