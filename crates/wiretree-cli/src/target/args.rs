//! The flags that say how messages are written, and the layout that follows from them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use wiretree_tensorflow::tfrecord::Compression;

use crate::format::{FileName, Format, Framing, Layout};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Output")]
pub struct TargetArgs {
    /// Write to this file; - is standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,

    /// Format of the output [default: by the extension of OUT, else that of the input]
    #[arg(long, value_name = "FORMAT")]
    pub to: Option<Format>,

    /// Framing of the output [default: by the extension of OUT, else that of the input]
    #[arg(long, value_name = "FRAMING")]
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

    /// In JSON, write enums as numbers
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
        let name = FileName::of(path);
        if let (None, Some(extension)) = (self.to, name.foreign_extension()) {
            let insist = format_flag.map(|flag| format!(", or choose a format with {flag}")).unwrap_or_default();
            bail!(
                "{}: wiretree does not write .{extension}; end the name in .binpb, .json or .txtpb{insist}",
                path.display()
            );
        }
        self.applied_to(Layout { compression: name.compression(), ..name.applied_to(default) })
    }

    /// `layout`, with what the flags say instead.
    pub(super) fn applied_to(&self, layout: Layout) -> Result<Layout> {
        let (format, framing) = (self.to.unwrap_or(layout.format), self.to_framing.unwrap_or(layout.framing));
        let layout = Layout { format, framing, ..layout };
        ensure!(!self.canonical || format == Format::Binary, "--canonical is for binary output");
        ensure!(
            layout.compression == Compression::None || layout.is_tfrecord(),
            "only TFRecord is written compressed; pipe other output through gzip"
        );
        Ok(layout)
    }
}
