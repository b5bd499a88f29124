//! The cells of one row on one set of workloads.

use harness::Row;

use crate::figure::Figure;
use crate::results::{Measurement, Unit};
use crate::{upb, updates};

pub struct Table<'a> {
    pub row: &'a str,
    unit: Unit,
    cells: Vec<&'a Measurement>,
}

/// Makes the figure that is shown of a cost and the size of the workload.
type Conversion = fn(f64, f64) -> f64;

impl<'a> Table<'a> {
    pub fn new(unit: Unit, cells: Vec<&'a Measurement>) -> Option<Self> {
        Some(Self { row: &cells.first()?.row, unit, cells })
    }

    /// In the order they ran.
    pub fn implementations(&self) -> Vec<&'a str> {
        self.distinct(|cell| &cell.implementation)
    }

    pub fn workloads(&self) -> Vec<&'a str> {
        self.distinct(|cell| &cell.workload)
    }

    fn distinct(&self, label: fn(&Measurement) -> &str) -> Vec<&'a str> {
        let mut labels = Vec::new();
        for label in self.cells.iter().map(|cell| label(cell)) {
            if !labels.contains(&label) {
                labels.push(label);
            }
        }
        labels
    }

    pub fn cell(&self, implementation: &str, workload: &str) -> Option<&'a Measurement> {
        if implementation == upb::BEST {
            let (packaged, fast) = (self.cell(upb::PACKAGED, workload)?, self.cell(upb::FAST_TABLE, workload)?);
            return Some(if packaged.cost < fast.cost { packaged } else { fast });
        }
        self.cells.iter().copied().find(|cell| cell.implementation == implementation && cell.workload == workload)
    }

    pub fn cost(&self, implementation: &str, workload: &str) -> Option<Figure> {
        self.cell(implementation, workload).map(|cell| Figure { value: cell.cost, spread: cell.spread.unwrap_or(0.0) })
    }

    /// How many times as fast as `rival` the `subject` is.
    pub fn speedup(&self, subject: &str, rival: &str, workload: &str) -> Option<Figure> {
        Some(self.cost(rival, workload)? / self.cost(subject, workload)?)
    }

    fn presentation(&self) -> (&'static str, Conversion) {
        match (self.cells[0].bytes, self.unit) {
            _ if self.row == Row::Memory.name() => ("bytes/byte", |held, bytes| held / bytes),
            (Some(_), Unit::Seconds) => ("MB/s", |seconds, bytes| bytes / 1e6 / seconds),
            (Some(_), Unit::Instructions) => ("instructions/byte", |count, bytes| count / bytes),
            (None, _) if self.row == updates::ROW => ("ns", |seconds, _| seconds * 1e9),
            (None, _) => ("ms", |seconds, _| seconds * 1e3),
        }
    }

    /// That of [`figure`](Self::figure).
    pub fn unit(&self) -> &'static str {
        self.presentation().0
    }

    pub fn figure(&self, implementation: &str, workload: &str) -> Option<Figure> {
        let bytes = self.cell(implementation, workload)?.bytes.unwrap_or(0) as f64;
        Some(self.cost(implementation, workload)?.map(|cost| self.presentation().1(cost, bytes)))
    }

    /// The geometric mean over all workloads.
    pub fn mean(&self, implementation: &str) -> Option<Figure> {
        let figures = self.workloads().into_iter().map(|workload| self.figure(implementation, workload));
        Figure::geometric_mean(&figures.collect::<Option<Vec<_>>>()?)
    }

    /// The widest spread of a line's cells, if they have any.
    pub fn spread(&self, implementation: &str) -> Option<f64> {
        self.workloads().into_iter().filter_map(|workload| self.cell(implementation, workload)?.spread).reduce(f64::max)
    }
}
