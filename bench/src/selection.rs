//! Which cells to run.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;

use harness::Row;

use crate::report::ROWS;
use crate::upb;
use crate::workloads::Set;

#[derive(Args)]
pub struct Selection {
    /// Only these rows
    #[arg(short, long, value_delimiter = ',', value_parser = PossibleValuesParser::new(ROWS.iter().map(|row| row.0)))]
    row: Vec<String>,
    /// Only these workloads: the columns of the tables, such as mesos_usage,tf_example
    #[arg(short, long, value_delimiter = ',')]
    workload: Vec<String>,
    /// Only these implementations, such as wiretree,prost; upb is both of its builds. No other is built
    #[arg(short, long, value_delimiter = ',')]
    implementation: Vec<String>,
    /// Only the library rows, on these sets of workloads
    #[arg(short, long, value_delimiter = ',')]
    set: Vec<Set>,
    /// Measure on this folder of NAME.bin (length-delimited messages), NAME.desc (their descriptor set, with imports)
    /// and NAME.type (their type's full name). Without --set, on nothing else
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
}

impl Selection {
    /// The sets of workloads that the library rows run on.
    pub fn sets(&self) -> Vec<Set> {
        let is_chosen = |set: &Set| match set {
            Set::Data => self.data.is_some() || self.set.contains(set),
            _ if self.set.is_empty() => self.data.is_none(),
            _ => self.set.contains(set),
        };
        let has_rows = Row::ALL.iter().any(|row| allows(&self.row, row.name()));
        Set::ALL.into_iter().filter(|set| has_rows && is_chosen(set)).collect()
    }

    pub fn includes_workload(&self, workload: &str) -> bool {
        allows(&self.workload, workload)
    }

    pub fn includes_library(&self, row: Row, implementation: &str) -> bool {
        let is_named = |name| allows(&self.implementation, name);
        let is_upb = [upb::PACKAGED, upb::FAST_TABLE].contains(&implementation);
        allows(&self.row, row.name()) && (is_named(implementation) || (is_upb && is_named(upb::BEST)))
    }

    /// For the rows that belong to no set. Once sets are chosen, they run only if they are named.
    pub fn includes(&self, row: &str, implementation: &str, workload: &str) -> bool {
        let is_left_out = self.row.is_empty() && (self.data.is_some() || !self.set.is_empty());
        !is_left_out
            && allows(&self.row, row)
            && allows(&self.implementation, implementation)
            && self.includes_workload(workload)
    }
}

fn allows(filter: &[String], name: &str) -> bool {
    filter.is_empty() || filter.iter().any(|wanted| wanted == name)
}
