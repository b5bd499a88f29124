use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};
use wiretree_onnx::{Inventory, ModelProto, Totals, ValueInfoProto, element_type_name};

use super::{ModelArgs, external};
use crate::commands::Answer;
use crate::output::Output;
use crate::table::Align::{self, Left, Right};
use crate::table::Table;
use crate::terminal::{count, paint, safe, size, warn};

pub fn run(args: ModelArgs) -> Result<Answer> {
    let model = args.read()?;
    let external = external::check(&model, crate::model::folder(&args.file));
    let info = Info { model: &model, inventory: model.inventory(), external };

    let mut out = Output::stdout();
    if args.json {
        out.json_line(&info.to_json())?;
    } else {
        info.print(&mut out)?;
    }
    out.finish()?;
    if let [first, ..] = &info.inventory.unsized_tensors[..] {
        let tensors = count(info.inventory.unsized_tensors.len() as u64, "tensor");
        warn(format_args!(
            "the sizes leave out {tensors} with a bad shape or element type, such as {:?}",
            first.name()
        ));
    }
    Ok(info.external.values().all(|file| file.problems.is_empty()).into())
}

struct Info<'a> {
    model: &'a ModelProto,
    inventory: Inventory,
    external: BTreeMap<&'a str, external::File<'a>>,
}

impl Info<'_> {
    /// The inputs that a caller must give. Before IR version 4, every weight was listed as an input too.
    fn inputs(&self) -> Vec<&ValueInfoProto> {
        let graph = self.model.graph();
        let initialized: HashSet<_> = graph.initializer().iter().map(|tensor| tensor.name()).collect();
        graph.input().iter().filter(|input| !initialized.contains(input.name())).collect()
    }

    fn opsets(&self) -> impl Iterator<Item = (&str, i64)> {
        let opsets = self.model.opset_import().iter();
        opsets.map(|opset| (if opset.domain().is_empty() { "ai.onnx" } else { opset.domain() }, opset.version()))
    }

    fn subgraphs(&self) -> usize {
        self.model.scopes().count() - self.model.functions().len() - usize::from(self.model.has_graph())
    }

    fn to_json(&self) -> Value {
        let (model, inventory) = (self.model, &self.inventory);
        let value = |value: &ValueInfoProto| {
            let ty = value.r#type().resolve_domain(model.domain());
            json!({ "name": value.name(), "type": ty.to_type_string(), "text": ty.to_model_text() })
        };
        let totals = |sum: &Totals| json!({ "tensors": sum.tensors, "elements": sum.elements, "bytes": sum.bytes });
        let tensors = |by_type: &BTreeMap<i32, Totals>| {
            let mut all = totals(&by_type.values().sum());
            all["by_type"] = by_type.iter().map(|(element, sum)| (element_type_name(*element), totals(sum))).collect();
            all
        };
        let file = |(location, file): (&&str, &external::File)| {
            let problems =
                file.problems.iter().map(|(tensor, problem)| json!({ "tensor": tensor, "problem": problem }));
            let problems = Value::from_iter(problems);
            json!({ "location": location, "tensors": file.tensors, "bytes": file.bytes, "problems": problems })
        };
        let opaque = |(domain, name): &(String, String)| json!({ "domain": domain, "name": name });
        json!({
            "ir_version": model.ir_version(),
            "opsets": Value::from_iter(self.opsets()),
            "producer_name": model.producer_name(),
            "producer_version": model.producer_version(),
            "domain": model.domain(),
            "model_version": model.model_version(),
            "graph": model.graph().name(),
            "nodes": model.graph().node().len(),
            "initializers": model.graph().initializer().len(),
            "subgraphs": self.subgraphs(),
            "functions": model.functions().len(),
            "inputs": Value::from_iter(self.inputs().into_iter().map(value)),
            "outputs": Value::from_iter(model.graph().output().iter().map(value)),
            "operators": inventory.operators,
            "parameters": tensors(&inventory.parameters),
            "constants": tensors(&inventory.constants),
            "opaque_types": Value::from_iter(inventory.opaque_types.iter().map(opaque)),
            "external_data": Value::from_iter(self.external.iter().map(file)),
        })
    }

    fn print(&self, out: &mut Output) -> Result<()> {
        let (model, inventory) = (self.model, &self.inventory);
        writeln!(out, "{}", paint(out.palette().heading, "Model"))?;
        rows(out, [Left, Left], self.header())?;

        let value = |value: &ValueInfoProto| {
            [value.name().to_owned(), value.r#type().resolve_domain(model.domain()).to_model_text()]
        };
        section(out, "Inputs", [Left, Left], self.inputs().into_iter().map(value))?;
        section(out, "Outputs", [Left, Left], model.graph().output().iter().map(value))?;

        let mut operators = Vec::from_iter(&inventory.operators);
        operators.sort_by_key(|(_, nodes)| Reverse(**nodes));
        let operators = operators.into_iter().map(|(name, nodes)| [name.clone(), nodes.to_string()]);
        section(out, "Operators", [Left, Right], operators)?;

        section(out, "Parameters", [Left, Right, Right, Right], tensor_rows(&inventory.parameters))?;
        section(out, "Constants", [Left, Right, Right, Right], tensor_rows(&inventory.constants))?;

        let opaque = inventory.opaque_types.iter().map(|(domain, name)| match domain.as_str() {
            "" => [format!("opaque({name})")],
            _ => [format!("opaque({domain},{name})")],
        });
        section(out, "Opaque types", [Left], opaque)?;
        section(out, "External data", [Left, Right, Right, Left], self.external.iter().map(external_row))
    }

    fn header(&self) -> impl Iterator<Item = [String; 2]> {
        let (model, graph) = (self.model, self.model.graph());
        let opsets: Vec<_> = self.opsets().map(|(domain, version)| format!("{domain} {version}")).collect();
        let contents = [
            (graph.node().len(), "node"),
            (graph.initializer().len(), "initializer"),
            (graph.sparse_initializer().len(), "sparse initializer"),
            (self.subgraphs(), "subgraph"),
            (model.functions().len(), "function"),
        ];
        let contents: Vec<_> =
            contents.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n as u64, noun)).collect();
        let rows = [
            ("IR version", model.ir_version().to_string()),
            ("opsets", opsets.join(", ")),
            ("producer", format!("{} {}", model.producer_name(), model.producer_version()).trim().to_owned()),
            ("domain", model.domain().to_owned()),
            ("version", model.model_version_opt().map(|version| version.to_string()).unwrap_or_default()),
            ("graph", graph.name().to_owned()),
            ("contents", contents.join(", ")),
        ];
        rows.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| [label.to_owned(), value])
    }
}

fn tensor_rows(by_type: &BTreeMap<i32, Totals>) -> impl Iterator<Item = [String; 4]> {
    let total = (by_type.len() > 1).then(|| ("total".to_owned(), by_type.values().sum()));
    let parts = by_type.iter().map(|(element, totals)| (element_type_name(*element), *totals));
    parts
        .chain(total)
        .map(|(name, sum)| [name, count(sum.tensors, "tensor"), count(sum.elements, "element"), size(sum.bytes)])
}

fn external_row((location, file): (&&str, &external::File)) -> [String; 4] {
    let state = match &file.problems[..] {
        [] => "present".to_owned(),
        [(tensor, problem)] => format!("{problem} ({tensor})"),
        [(tensor, problem), others @ ..] => format!("{problem} ({tensor}, and {} more with problems)", others.len()),
    };
    [location.to_string(), count(file.tensors, "tensor"), size(file.bytes), state]
}

/// A heading and a table, or nothing if there are no rows.
fn section<const N: usize>(
    out: &mut Output,
    heading: &str,
    columns: [Align; N],
    cells: impl Iterator<Item = [String; N]>,
) -> Result<()> {
    let mut cells = cells.peekable();
    if cells.peek().is_some() {
        writeln!(out, "\n{}", paint(out.palette().heading, heading))?;
    }
    rows(out, columns, cells)
}

fn rows<const N: usize>(out: &mut Output, columns: [Align; N], cells: impl Iterator<Item = [String; N]>) -> Result<()> {
    let mut table = Table::new(columns);
    for row in cells {
        let mut row = row.map(safe);
        row[0].insert_str(0, "  ");
        table.row(row);
    }
    Ok(table.write(out)?)
}
