use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};
use wiretree::prelude::*;
use wiretree_tensorflow::{DebuggedSourceFiles, Error, ErrorKind, Extractor, Freshness, Source};

use crate::commands::Answer;
use crate::format::Framing;
use crate::output::Output;
use crate::source::{self, FormatArgs};
use crate::table::{Align, Table};
use crate::terminal::{count, report, safe};

/// List recorded source files, write them out, or compare them with the disk
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wiretree tfdbg sources /tmp/tfdbg2_logdir
  wiretree tfdbg sources /tmp/tfdbg2_logdir --extract as-it-ran
  wiretree tfdbg sources sources.binpb --stale")]
pub struct Args {
    /// A DebuggedSourceFiles message, a dump's folder, or one of a dump's files
    #[arg(value_name = "FILE|DUMP")]
    path: PathBuf,

    /// Write the files under DIR, which stands for the root; no file there is replaced
    #[arg(long, value_name = "DIR")]
    extract: Option<PathBuf>,

    /// Take only the files that have changed or gone since, and exit with 1 if there are any
    #[arg(long)]
    stale: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    format: FormatArgs,
}

/// A source, and what came of it.
struct Row {
    source: Source,
    state: Option<&'static str>,
    extracted: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Answer> {
    let (sources, mut troubles) = read(&args)?;
    let mut rows = Vec::new();
    let mut extractor = args.extract.as_ref().map(Extractor::new);
    for source in sources {
        match process(source, &args, extractor.as_mut()) {
            Ok(row) => rows.extend(row),
            Err(error) => troubles.push(error.into()),
        }
    }

    let mut out = Output::stdout();
    if args.json {
        out.json_line(&rows.iter().map(Row::to_json).collect())?;
    } else {
        let mut table = Table::new([Align::Right, Align::Left, Align::Left]);
        for row in &rows {
            table.row(row.to_cells().map(safe));
        }
        table.write(&mut out)?;
    }
    out.finish()?;

    // One bad file does not hold up the others, and all are named.
    if let Some(last) = troubles.pop() {
        troubles.iter().for_each(report);
        bail!(last);
    }
    Ok((!args.stale || rows.is_empty()).into())
}

/// The sources, and any damage that hid further ones.
fn read(args: &Args) -> Result<(Vec<Source>, Vec<anyhow::Error>)> {
    if args.path != Path::new("-") {
        match super::open_dump(&args.path) {
            Ok((dump, _watched)) => {
                let damage = dump.damage().iter().map(|error| anyhow::anyhow!("{error}"));
                return Ok((dump.sources().to_vec(), damage.collect()));
            }
            Err(error) if matches!(error.kind(), ErrorKind::NotADump) && !args.path.is_dir() => {}
            Err(error) => bail!(error),
        }
    }
    let mut sources = Vec::new();
    for message in source::Source::open_as(&args.path, &args.format, DebuggedSourceFiles::descriptor(), Framing::None)?
    {
        let message: DebuggedSourceFiles = match message {
            Ok(message) => message.to_message()?,
            Err(error) if sources.is_empty() => return Err(error),
            Err(error) => return Ok((sources, vec![error])),
        };
        let files = message.source_files();
        // Other messages parse too, but leave no file with a path.
        let is_plausible = files.iter().any(|file| !file.file_path().is_empty()) || message.serialized_size() == 0;
        ensure!(is_plausible, "{} is neither a dump nor a DebuggedSourceFiles message", args.path.display());
        sources.extend(files.iter().cloned().map(Source::from));
    }
    Ok((sources, Vec::new()))
}

fn process(source: Source, args: &Args, extractor: Option<&mut Extractor>) -> Result<Option<Row>, Error> {
    let state = match args.stale.then(|| source.freshness()).transpose()? {
        None => None,
        Some(Freshness::Changed) => Some("changed"),
        Some(Freshness::Missing) => Some("missing"),
        Some(_) => return Ok(None),
    };
    let extracted = extractor.map_or(Ok(None), |extractor| extractor.extract(&source))?;
    Ok(Some(Row { source, state, extracted }))
}

impl Row {
    fn to_cells(&self) -> [String; 3] {
        let source = &self.source;
        let first = match self.state {
            Some(state) => state.to_owned(),
            None if source.has_text() => count(source.line_count() as u64, "line"),
            None => "no text".to_owned(),
        };
        let path = match &self.extracted {
            Some(copy) => format!("{} -> {}", source.path(), copy.display()),
            None => source.path().to_owned(),
        };
        [first, source.host().to_owned(), path]
    }

    fn to_json(&self) -> Value {
        let source = &self.source;
        json!({
            "host": source.host(),
            "path": source.path(),
            "lines": source.has_text().then(|| source.line_count()),
            "state": self.state,
            "extracted": self.extracted.as_ref().map(|path| path.to_string_lossy()),
        })
    }
}
