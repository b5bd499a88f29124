use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use wiretree_jq::Value;
use wiretree_onnx::{TensorProto, element_type_name};
use wiretree_tensor::{Element, Stats, TensorError};

use super::{ModelArgs, npy_files};
use crate::commands::Answer;
use crate::output::Output;
use crate::table::Align::{Left, Right};
use crate::table::Table;
use crate::tensor::{DataFiles, rounded, shape_text, values};
use crate::terminal::{self, count, note, paint, safe};
use crate::{model, protected};

#[derive(clap::Args)]
pub struct Args {
    /// Also write each tensor of numbers to DIR/NAME.npy, for NumPy
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,
}

struct Row {
    name: String,
    path: String,
    tensor: TensorProto,
    /// `None` for strings, and where there is a `problem`.
    stats: Option<Stats>,
    problem: Option<String>,
    extracted: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Answer> {
    let (model, file) = (args.model.read_with_weights()?, &args.model.file);
    let stored = model.placed_tensors().map(|placed| Row::new(placed.name(), placed.path, placed.tensor));
    let plain = model.plain_tensors().into_iter().map(|(path, tensor)| Row::new(Some(tensor.name()), path, &tensor));
    let mut rows = Vec::from_iter(stored.chain(plain));

    let mut targets = Vec::new().into_iter();
    if let Some(folder) = &args.extract {
        model.data_locations().iter().try_for_each(|location| protected::add(&model::folder(file).join(location)))?;
        targets = npy_files::prepare(folder, &Vec::from_iter(rows.iter().map(|row| row.name.as_str())))?.into_iter();
    }
    let data_files = DataFiles::default();
    for row in &mut rows {
        let target = targets.next();
        let tensor = data_files.load(row.tensor.clone().into(), file);
        match tensor.as_ref().map(|tensor| tensor.numbers()) {
            Ok(Ok(numbers)) => {
                row.stats = Some(numbers.stats());
                target.iter().try_for_each(|target| npy_files::write(&numbers, target))?;
                row.extracted = target;
            }
            Ok(Err(TensorError::NotNumeric(_))) if target.is_none() => {}
            Ok(Err(error @ TensorError::NotNumeric(_))) => {
                note(format_args!("{:?} is not extracted: {error}", row.name))
            }
            Ok(Err(error)) => row.problem = Some(error.to_string()),
            Err(error) => row.problem = Some(format!("{error:#}")),
        }
    }

    let mut out = Output::stdout();
    if args.model.json {
        values::json_line(&mut out, &rows.iter().map(Row::to_json).collect())?;
    } else {
        print_table(&rows, &mut out)?;
    }
    out.finish()?;

    let mut answer = Answer::Yes;
    for (row, problem) in rows.iter().filter_map(|row| Some((row, row.problem.as_ref()?))) {
        terminal::report(&anyhow!("{}: in {}: {problem}", file.display(), row.path));
        answer = Answer::Trouble;
    }
    // One NaN settles the answer, whatever the unread tensors hold.
    Ok(if rows.iter().any(Row::has_nan) { Answer::No } else { answer })
}

fn print_table(rows: &[Row], out: &mut Output) -> Result<()> {
    let palette = out.palette();
    let mut table = Table::new([Left, Left, Left, Right, Right, Right, Right, Right, Right, Right, Right]);
    let headings = ["name", "type", "shape", "count", "min", "max", "mean", "std", "zeros", "nan", "inf"];
    table.row(headings.map(|heading| paint(palette.heading, heading)));
    for row in rows {
        let style = if row.has_nan() { palette.bad } else { anstyle::Style::new() };
        table.row(row.cells().map(|cell| paint(style, cell.unwrap_or_else(|| "-".to_owned()))));
    }
    table.write(out)?;
    let with_nan = Vec::from_iter(rows.iter().filter(|row| row.has_nan()));
    if let Some(first) = with_nan.first() {
        let (found, all) = (with_nan.len(), count(rows.len() as u64, "tensor"));
        writeln!(out, "\nNaN is in {found} of {all}, first in {}", safe(&first.name))?;
    }
    Ok(())
}

impl Row {
    fn new(name: Option<&str>, path: String, tensor: &TensorProto) -> Self {
        let name = name.unwrap_or(&path).to_owned();
        Self { name, path, tensor: tensor.clone(), stats: None, problem: None, extracted: None }
    }

    fn has_nan(&self) -> bool {
        self.stats.is_some_and(|stats| stats.nan > 0)
    }

    fn cells(&self) -> [Option<String>; 11] {
        let (tensor, stats) = (&self.tensor, self.stats);
        let extreme = |element| match element {
            Element::Integer(integer) => integer.to_string(),
            float => rounded(float.to_f64()),
        };
        [
            Some(safe(&self.name)),
            Some(element_type_name(tensor.data_type())),
            Some(shape_text(tensor.dims())),
            stats.map(|stats| stats.count.to_string()),
            stats.and_then(|stats| stats.min).map(extreme),
            stats.and_then(|stats| stats.max).map(extreme),
            stats.and_then(|stats| stats.mean).map(rounded),
            stats.and_then(|stats| stats.std).map(rounded),
            stats.map(|stats| stats.zeros.to_string()),
            stats.map(|stats| stats.nan.to_string()),
            stats.map(|stats| stats.inf.to_string()),
        ]
    }

    fn to_json(&self) -> Value {
        let tensor = &self.tensor;
        let mut entries = vec![
            ("name", self.name.clone().into()),
            ("path", self.path.clone().into()),
            ("type", element_type_name(tensor.data_type()).into()),
            ("shape", tensor.dims().iter().map(|extent| Value::from(i128::from(*extent))).collect()),
        ];
        entries.extend(values::stats_entries(self.stats.as_ref()));
        entries.extend(self.extracted.as_ref().map(|path| ("extracted", path.display().to_string().into())));
        entries.extend(self.problem.clone().map(|problem| ("problem", problem.into())));
        Value::object(entries)
    }
}
