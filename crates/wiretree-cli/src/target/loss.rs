//! The one place that decides whether an output may hold less than its input.

use std::fmt;
use std::mem::{self, Discriminant};

use anyhow::{Result, bail};

use crate::format::Format;
use crate::output::Output;
use crate::terminal::{note, warn};

/// Something that the input holds and the output would not.
pub enum Loss {
    /// Unknown fields, which only binary can hold.
    Unprintable { format: Format, example: String },
    /// The unknown fields of the message at `path` of the record at `place`, which a filter rebuilt.
    Rebuilt { place: String, path: String },
    /// Records for which a filter gave nothing.
    Records { kept: u64, read: u64 },
    /// A model's external data, which cannot go along to the output's folder.
    DataFile { location: String, cause: String },
    /// Anything else that the file holds, such as "gRPC-Web trailers".
    Other(&'static str),
}

impl Loss {
    pub const UNSELECTED: Self = Self::Other("the records that --skip, --sample or --limit leave out");
}

/// What an output is to its user, from the least to the most that a loss would cost.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    Pipe,
    /// A file that the shell opened. What is written to it cannot be taken back.
    Redirection,
    /// A file of its own, which may be kept instead of the input.
    Copy,
    /// The input itself.
    Original,
}

impl Stake {
    pub fn of(out: &Output) -> Self {
        match out {
            _ if out.replaces_input() => Self::Original,
            _ if out.is_staged() => Self::Copy,
            _ if out.is_file() => Self::Redirection,
            _ => Self::Pipe,
        }
    }
}

pub struct Losses {
    stake: Stake,
    are_allowed: bool,
    warned_of: Vec<Discriminant<Loss>>,
}

impl Losses {
    pub fn new(stake: Stake, are_allowed: bool) -> Self {
        Self { stake, are_allowed, warned_of: Vec::new() }
    }

    pub fn stake(&self) -> Stake {
        self.stake
    }

    /// Refuses the loss, or tells the user of it, or lets it pass. The caller adds the place to an error.
    pub fn admit(&mut self, loss: Loss) -> Result<()> {
        let refused_from = match loss {
            Loss::Unprintable { .. } | Loss::Rebuilt { .. } | Loss::DataFile { .. } => Stake::Copy,
            // To pick records out of a file is a common wish, and the input still has them all.
            Loss::Records { .. } | Loss::Other(_) => Stake::Original,
        };
        if self.stake >= refused_from && !self.are_allowed {
            bail!("{loss}; nothing was written, and --allow-loss accepts the loss");
        }
        match &loss {
            Loss::Records { kept, read } if self.stake > Stake::Pipe => {
                note(format_args!("kept {kept} of {read} records"));
            }
            _ if self.are_allowed || self.warned_of.contains(&mem::discriminant(&loss)) => return Ok(()),
            Loss::Unprintable { format, .. } => warn(format_args!(
                "{format} cannot hold unknown fields, so they are left out; `wiretree show` prints them"
            )),
            Loss::Rebuilt { place, .. } => warn(format_args!("{place}: {loss}")),
            // Whoever reads the input has warned of what it passed over.
            Loss::Records { .. } | Loss::DataFile { .. } | Loss::Other(_) => {}
        }
        self.warned_of.push(mem::discriminant(&loss));
        Ok(())
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unprintable { format, example } => {
                write!(f, "{format} cannot hold unknown fields, such as {example}")
            }
            Self::Rebuilt { path, .. } => {
                let message = if path == "." { "the message" } else { path };
                write!(f, "the filter rebuilt {message} from its known parts, which loses its unknown fields")
            }
            Self::Records { kept, read } => write!(f, "the filter kept {kept} of {read} records"),
            Self::DataFile { location, cause } => {
                write!(f, "the external data {location:?} cannot go along to the output's folder: {cause}")
            }
            Self::Other(what) => write!(f, "replacing the file would lose {what}"),
        }
    }
}
