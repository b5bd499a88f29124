//! One number of the tables, while it is being measured.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::results::Measurement;

/// A cell that has run this long sits out the remaining rounds, once it has a spread.
const BUDGET: Duration = Duration::from_secs(15);

/// How many of the best trials are to agree.
const BEST: usize = 3;

/// The spread up to which they do.
const STEADY: f64 = 0.02;

/// A piece of work whose result has been checked, and the costs seen for it.
pub struct Cell {
    labels: Measurement,
    trial: Box<dyn FnMut() -> Result<f64>>,
    /// Ascending.
    costs: Vec<f64>,
    spent: Duration,
}

impl Cell {
    /// `trial` does the work once and returns its cost.
    pub fn new(labels: Measurement, trial: impl FnMut() -> Result<f64> + 'static) -> Self {
        Self { labels, trial: Box::new(trial), costs: Vec::new(), spent: Duration::ZERO }
    }

    pub fn sample(&mut self) -> Result<()> {
        if self.spent < BUDGET || self.costs.len() < BEST {
            let start = Instant::now();
            self.costs.push((self.trial)().with_context(|| self.labels.to_string())?);
            self.costs.sort_by(f64::total_cmp);
            self.spent += start.elapsed();
        }
        Ok(())
    }

    /// By what fraction the last of the best trials costs more than the first.
    fn spread(&self) -> Option<f64> {
        Some(self.costs.get(BEST - 1)? / self.costs[0] - 1.0)
    }

    pub fn is_steady(&self) -> bool {
        self.spread().is_some_and(|spread| spread <= STEADY)
    }

    /// The best trial, if there was one.
    pub fn finish(self) -> Option<Measurement> {
        Some(Measurement { cost: *self.costs.first()?, spread: self.spread(), ..self.labels })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_steady_once_its_best_trials_agree() {
        let mut costs = [130.0, 100.0, 101.0, 150.0, 101.5].into_iter();
        let mut cell = Cell::new(Measurement::new("row", "name", "workload"), move || Ok(costs.next().unwrap()));
        let steadiness = [(); 5].map(|()| cell.sample().map(|()| cell.is_steady()).unwrap());
        assert_eq!(steadiness, [false, false, false, false, true]);
        assert_eq!(cell.finish().map(|best| (best.cost, best.spread)), Some((100.0, Some(101.5 / 100.0 - 1.0))));
    }
}
