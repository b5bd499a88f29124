//! The errors of the mapping between messages and tables, in the words of the command line.

use wiretree_arrow::{Error, Remedy, Time};

use crate::source::Damage;

/// It has no record's number, since the mapping knows only the row of a batch.
pub fn mapping_damage(error: Error) -> Damage {
    let advice = error.remedy().map(|remedy| wiretree_records::Remedy::Advice(words(remedy)));
    Damage::invalid(error.kind()).in_field(error.path().to_string()).with_remedy(advice)
}

fn words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::KeepUnknownFields => "--keep-unknown-fields adds columns for such fields, and --allow-loss drops them",
        Remedy::Time(Time::Nanos) => "--time ns holds it",
        Remedy::Time(Time::Micros) => "--time us holds it",
        Remedy::Time(_) => "--time struct holds it",
        Remedy::BinaryStrings => "--binary-strings holds it",
        Remedy::NestExamples => "--nested-examples holds it",
        Remedy::ChooseColumns => "choose fewer with --columns",
        Remedy::IgnoreUnknownColumns => "--ignore-unknown-fields skips such columns",
        Remedy::AllowPartial => "--allow-partial accepts that",
        Remedy::RaiseMaxDepth => "raise the limit with --max-depth",
        other => return other.to_string(),
    }
    .to_owned()
}
