//! Predicts each case from a model that was fitted without it.

use super::{Influence, Linear, Logistic, Measure, Method, Model, Sample};
use crate::activity::Job;
use crate::data::{Factor, Numbers, Rows};
use crate::diagnostic::{Diagnostic, Result, fail, thousands};
use crate::parallel;
use crate::stats::least_squares::{Design, Fit};
use crate::stats::logistic::probability;
use crate::stats::random::Stream;

/// The most cases that counted rows are spelt out into.
const MOST_CASES: usize = 50_000_000;

/// Each of `rows`, as many times as its count says.
pub(super) fn cases(rows: &Rows, counts: &[f64]) -> Result<Rows> {
    if rows.iter().map(|row| counts[row]).sum::<f64>() > MOST_CASES as f64 {
        fail!("too_large", "The counts add up to more than {} cases", thousands(MOST_CASES); "Fit a sample of them.");
    }
    Ok(rows.iter().flat_map(|row| std::iter::repeat_n(row as u32, counts[row] as usize)).collect::<Vec<_>>().into())
}

/// The prediction of some fitted row, and how much of that row's weight it is for.
#[derive(Clone, Copy)]
pub struct Unseen {
    pub row: usize,
    pub weight: f64,
    pub predicted: f64,
}

/// A model's cases, ready to be dealt into folds. The cases of a cluster stay together.
pub struct Folds<'a> {
    model: &'a Model,
    offered: &'a Sample,
    clusters: Option<&'a Factor>,
    weights: Numbers,
}

impl<'a> Folds<'a> {
    pub fn of(model: &'a Model) -> Option<Folds<'a>> {
        let offered = model.offered()?;
        let clusters = if let Model::Linear(linear) = model { linear.clusters.as_ref() } else { None };
        let weights = offered.weights().unwrap_or_else(|| vec![1.0; offered.len()].into());
        Some(Folds { model, offered, clusters, weights })
    }

    /// How many things there are to deal, and what they are.
    pub fn units(&self) -> (usize, &'static str) {
        self.clusters
            .map_or((self.offered.observations() as usize, "case"), |clusters| (clusters.level_count(), "cluster"))
    }

    /// Leaves out one case at a time, where leverage spares the refitting.
    pub fn by_leverage(&self) -> Option<Vec<Unseen>> {
        let (Model::Linear(linear), Method::Enter, None) = (self.model, self.model.method(), self.clusters) else {
            return None;
        };
        let (influence, observed) = (Influence::of(linear), linear.sample.observed());
        let (errors, slack) = (influence.measure(Measure::Residual), influence.slack());
        Some(parallel::tabulate(errors.len(), |row| {
            let predicted = if slack[row] > 0.0 { observed[row] - errors[row] / slack[row] } else { f64::NAN };
            Unseen { row, weight: self.weights[row], predicted }
        }))
    }

    /// Each fold's rows, in order, with no predictions yet.
    fn deal(&self, folds: usize, stream: Stream) -> Result<Vec<Vec<Unseen>>> {
        let (all, is_split) =
            (Rows::All(self.offered.len()), self.offered.weights_are_counts && self.clusters.is_none());
        let cases = if is_split { cases(&all, &self.weights)? } else { all };
        let (places, mut hands) = (stream.shuffled(self.units().0), vec![Vec::<Unseen>::new(); folds]);
        for (case, row) in cases.iter().enumerate() {
            let unit = self.clusters.map_or(case, |clusters| clusters.codes[row] as usize);
            let (hand, weight) =
                (&mut hands[places[unit] as usize % folds], if is_split { 1.0 } else { self.weights[row] });
            match hand.last_mut().filter(|last| last.row == row) {
                Some(last) => last.weight += weight,
                None => hand.push(Unseen { row, weight, predicted: f64::NAN }),
            }
        }
        Ok(hands)
    }

    fn sample_without(&self, fold: &[Unseen]) -> Sample {
        let (offered, mut left) = (self.offered, self.weights.to_vec());
        fold.iter().for_each(|held| left[held.row] -= held.weight);
        let rows = offered.design.rows.narrow(&Rows::matching(left.len(), |row| left[row] > 0.0));
        let weights = offered.design.weights.as_ref().map(|_| offered.for_all_rows(&left.into()));
        Sample { design: Design { rows, weights, terms: offered.design.terms.clone() }, ..offered.clone() }
    }

    /// Fills in the fold's predictions, and says which terms its model kept.
    fn predict(&self, fold: &mut [Unseen]) -> Result<Vec<bool>> {
        let others = self.sample_without(fold);
        let method = self.model.method().for_cases(others.observations());
        let rows = self.offered.design.rows.narrow(&fold.iter().map(|held| held.row as u32).collect::<Vec<_>>().into());
        let mut fill = |sample: &Sample, fit: &Fit, link: fn(f64) -> f64| {
            let design = Design { rows: rows.clone(), ..sample.design.clone() };
            fold.iter_mut().zip(fit.predict(&design)).for_each(|(held, value)| held.predicted = link(value));
            fit.beyond_reach(&design).into_iter().for_each(|at| fold[at].predicted = f64::NAN);
        };
        if let Model::Logistic(logistic) = self.model {
            let trained = Logistic::fit(others, logistic.outcomes.clone(), method)?;
            fill(&trained.sample, &trained.fitted.fit, probability);
            return Ok(trained.kept);
        }
        let trained = Linear::fit(others, method)?;
        fill(&trained.sample, &trained.fit, |value| value);
        Ok(trained.kept)
    }

    /// The predictions, and how many of the folds kept each term.
    pub fn by_refitting(&self, folds: usize, stream: Stream) -> Result<(Vec<Unseen>, Vec<f64>)> {
        let (mut hands, job) = (self.deal(folds, stream)?, Job::start(folds as u64));
        let kept = parallel::map(self.offered.len() * folds > 20_000, &mut hands, |fold| {
            job.advance(1);
            self.predict(fold).map_err(Diagnostic::unplaced)
        });
        let mut times_kept = vec![0.0; self.offered.terms.len()];
        for kept in kept {
            times_kept.iter_mut().zip(kept?).for_each(|(times, kept)| *times += f64::from(kept));
        }
        let mut unseen = hands.concat();
        unseen.sort_by_key(|held| held.row);
        Ok((unseen, times_kept))
    }
}
