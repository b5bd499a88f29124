//! One number of the tables, while it is being measured.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::results::Measurement;

/// A cell that has run this long sits out the remaining rounds, once it has a spread.
const BUDGET: Duration = Duration::from_secs(15);

/// The same for the cells of the library rows, which are hundreds.
const SLICED_BUDGET: Duration = Duration::from_secs(6);

/// How many of the best trials are to agree.
const BEST: usize = 3;

/// The spread up to which they do.
const STEADY: f64 = 0.02;

/// A piece of work whose result has been checked, and the costs seen for it.
pub struct Cell {
    labels: Measurement,
    trial: Box<dyn FnMut() -> Result<Vec<f64>>>,
    /// For each slice of the work its costs, ascending.
    costs: Vec<Vec<f64>>,
    /// The time left for trials, or `None` if the first says all.
    budget: Option<Duration>,
}

impl Cell {
    /// `trial` does the work once and returns its cost.
    pub fn new(labels: Measurement, mut trial: impl FnMut() -> Result<f64> + 'static) -> Self {
        Self { budget: Some(BUDGET), ..Self::sliced(labels, move || Ok(vec![trial()?])) }
    }

    /// `trial` returns the cost of each slice of the work. The cell's cost is the sum of each one's best.
    pub fn sliced(labels: Measurement, trial: impl FnMut() -> Result<Vec<f64>> + 'static) -> Self {
        Self { labels, trial: Box::new(trial), costs: Vec::new(), budget: Some(SLICED_BUDGET) }
    }

    /// For a cost that is counted, and so the same each time.
    pub fn exact(labels: Measurement, trial: impl FnMut() -> Result<f64> + 'static) -> Self {
        Self { budget: None, ..Self::new(labels, trial) }
    }

    pub fn sample(&mut self) -> Result<()> {
        if !self.is_spent() {
            let start = Instant::now();
            let trial = (self.trial)().with_context(|| self.labels.to_string())?;
            self.costs.resize(trial.len(), Vec::new());
            for (costs, cost) in self.costs.iter_mut().zip(trial) {
                costs.insert(costs.partition_point(|&other| other < cost), cost);
            }
            self.budget = self.budget.map(|left| left.saturating_sub(start.elapsed()));
        }
        Ok(())
    }

    fn is_spent(&self) -> bool {
        self.budget.map_or(!self.costs.is_empty(), |left| left.is_zero() && self.spread().is_some())
    }

    /// The cost if each slice takes its best time (rank 0), its second best, and so on.
    fn cost(&self, rank: usize) -> Option<f64> {
        self.costs.first()?.get(rank).map(|_| self.costs.iter().map(|costs| costs[rank]).sum())
    }

    /// By what fraction the last of the best trials costs more than the first.
    fn spread(&self) -> Option<f64> {
        Some(self.cost(BEST - 1)? / self.cost(0)? - 1.0)
    }

    pub fn wants_more(&self) -> bool {
        !self.is_spent() && self.spread().is_none_or(|spread| spread > STEADY)
    }

    /// The best trial, if there was one.
    pub fn finish(self) -> Option<Measurement> {
        Some(Measurement { cost: self.cost(0)?, spread: self.spread(), ..self.labels })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_steady_once_its_best_trials_agree() {
        let mut costs = [130.0, 100.0, 101.0, 150.0, 101.5].into_iter();
        let mut cell = Cell::new(Measurement::new("row", "name", "workload"), move || Ok(costs.next().unwrap()));
        let steadiness = [(); 5].map(|()| cell.sample().map(|()| !cell.wants_more()).unwrap());
        assert_eq!(steadiness, [false, false, false, false, true]);
        assert_eq!(cell.finish().map(|best| (best.cost, best.spread)), Some((100.0, Some(101.5 / 100.0 - 1.0))));
    }

    #[test]
    fn a_disturbance_spoils_only_its_slice() {
        let mut trials = [[9.0, 2.0], [1.0, 9.0], [1.0, 2.0], [1.0, 2.0]].into_iter();
        let mut cell =
            Cell::sliced(Measurement::new("row", "name", "workload"), move || Ok(trials.next().unwrap().into()));
        let costs = [(); 4].map(|()| cell.sample().map(|()| (cell.cost(0), cell.wants_more())).unwrap());
        assert_eq!(costs, [(Some(11.0), true), (Some(3.0), true), (Some(3.0), true), (Some(3.0), false)]);
    }
}
