//! How the difference between two tensors prints.

use std::fmt;

use wiretree::diff::Summary;
use wiretree_tensor::Comparison;

use crate::tensor::rounded;
use crate::terminal::{count, safe};

/// A tensor whose data differs.
pub struct TensorLine {
    pub path: String,
    pub name: Option<String>,
    /// The file of its external data.
    pub location: Option<String>,
    pub difference: Difference,
}

pub enum Difference {
    /// Among so many elements.
    Elements { found: Comparison, count: u64 },
    /// The number of elements, before and after.
    Count([u64; 2]),
    /// The elements are equal, but lie in another field or have other bits, as zero and negative zero do.
    Storage,
    /// Of external data that cannot be decoded.
    Bytes(Summary),
}

impl fmt::Display for TensorLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, name, location, difference } = self;
        let space = if path.is_empty() { "" } else { " " };
        let name = name.as_ref().map(|name| format!(" of {name:?}")).unwrap_or_default();
        let location = location.as_ref().map(|location| format!(" in {}", safe(location))).unwrap_or_default();
        write!(f, "~ {path}{space}(data{name}{location}): {difference}")
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Elements { found, count: all } => {
                let verb = if found.differing == 1 { "differs" } else { "differ" };
                let details = [
                    found.first.map(|first| format!("first at {first}")),
                    found.max_absolute.map(|largest| format!("max absolute {}", rounded(largest))),
                    found.max_relative.map(|largest| format!("max relative {}", rounded(largest))),
                    (found.new_nan > 0).then(|| format!("{} new NaN", found.new_nan)),
                    (found.new_inf > 0).then(|| format!("{} new inf", found.new_inf)),
                ];
                write!(f, "{} of {} {verb}", found.differing, count(*all, "element"))?;
                details.iter().flatten().try_for_each(|detail| write!(f, ", {detail}"))
            }
            Self::Count([before, after]) => write!(f, "{before} -> {}", count(*after, "element")),
            Self::Storage => f.write_str("equal elements, stored differently"),
            Self::Bytes(summary) => summary.fmt(f),
        }
    }
}
