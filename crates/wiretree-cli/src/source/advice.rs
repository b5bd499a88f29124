//! The library's remedies, in the words of the command line.

use std::io;

use wiretree_records::{Error, Remedy};

use crate::format::flags;

pub fn in_flags(error: Error) -> Error {
    let advice = error.remedy().map(|remedy| Remedy::Advice(words(remedy)));
    error.with_remedy(advice)
}

pub fn words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::ReadAs(choice) => return format!("it reads with {}", flags(*choice)),
        Remedy::ChooseFraming => "say --framing delimited for a stream, or --framing none for one message",
        Remedy::MarkRecords => {
            "begin each record with a line that is just `# record N`, or say --framing none for one message"
        }
        Remedy::FrameOutput => "give it a framing with --to-framing",
        Remedy::RaiseMaxSize => "raise the limit with --max-size",
        Remedy::RaiseMaxDepth => "raise the limit with --max-depth",
        Remedy::AddType => "give its schema too, with --proto or --descriptor-set",
        Remedy::SalvageBeginning => "--salvage reads what comes before that",
        Remedy::SalvageOthers => "--salvage skips such records",
        other => return other.to_string(),
    }
    .to_owned()
}

/// For an error in printing or writing. It keeps a closed pipe recognisable.
pub fn printing_error(error: impl Into<Error>) -> anyhow::Error {
    match error.into() {
        error if error.is_io() => io::Error::from(error).into(),
        error => in_flags(error).into(),
    }
}
