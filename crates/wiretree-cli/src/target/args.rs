//! The flags that say how messages are written, and the layout that follows from them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use wiretree_records::{Choice, Compression, FileName};

use crate::format::{self, FileFormat, Framing, Layout};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct TargetArgs {
    /// Write to this file, compressed if its name ends in .gz, .zz, .zst or .sz; - is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Format of the output [default: by the extension of OUT, else that of the input]
    #[arg(long, value_name = "FORMAT", value_parser = format::output_formats())]
    pub to: Option<FileFormat>,

    /// Framing of the output [default: by the extension of OUT, else that of the input]
    #[arg(long, value_name = "FRAMING", value_parser = format::framings())]
    pub to_framing: Option<Framing>,

    /// Write binary afresh: fields by number, shortest varints, map entries by key
    #[arg(long)]
    pub canonical: bool,

    /// Write a message even if it lacks required fields
    #[arg(long)]
    pub allow_partial: bool,

    /// Write the file even if it then holds less than the input: fewer unknown fields or, in place, fewer records
    #[arg(long)]
    pub allow_loss: bool,

    /// Write JSON on one line
    #[arg(short, long)]
    pub compact: bool,

    /// In JSON, name fields as the schema does and not in lowerCamelCase
    #[arg(long)]
    pub schema_names: bool,

    /// In JSON and tables, write enums as numbers
    #[arg(long)]
    pub enums_as_numbers: bool,

    /// In JSON, also write unset fields that have no presence
    #[arg(long)]
    pub emit_defaults: bool,
}

impl TargetArgs {
    /// What the flags say, or else the name of `path`, or else `default`. `format_flag` is how the command's user can
    /// choose a format, if they can.
    pub(super) fn layout(&self, path: Option<&Path>, default: Layout, format_flag: Option<&str>) -> Result<Layout> {
        let path = path.unwrap_or(Path::new(""));
        if let (None, Some(extension)) = (self.to, format::foreign_extension(path)) {
            let insist = format_flag.map(|flag| format!(", or choose a format with {flag}")).unwrap_or_default();
            let writer = if format::is_table_extension(extension) { "this command" } else { "wiretree" };
            bail!(
                "{}: {writer} does not write .{extension}; end the name in .binpb, .json or .txtpb{insist}",
                path.display()
            );
        }
        self.applied_to(default.compressed(Compression::None), FileName::of(path).choice())
    }

    /// `layout`, with what the flags say instead, or else a file's name.
    pub(super) fn applied_to(&self, layout: Layout, named: Choice) -> Result<Layout> {
        let format = self.to.and_then(FileFormat::of_records);
        let layout = layout.with(Choice { format, framing: self.to_framing, compression: None }.or(named));
        ensure!(!self.canonical || !layout.format.names_fields(), "--canonical is for binary output");
        Ok(layout)
    }
}
