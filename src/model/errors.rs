//! Weights, and the ways to estimate a model's standard errors.

use super::{Influence, Linear, Sample};

use crate::data::{Cell, Column, Factor};
use crate::diagnostic::{Result, count, fail};
use crate::report::{Note, Prose, prose};
use crate::runtime::{Scope, Variable};
use crate::stats::distributions::interval_reach;
use crate::stats::least_squares::Fit;
use crate::stats::least_squares::robust::{Units, bootstrap, covariance, percentile_interval};

/// What is asked for.
pub struct ErrorRequest<'a> {
    /// From 0 to 3.
    pub hc_number: Option<u8>,
    pub reps: Option<usize>,
    pub cluster: Option<&'a Variable>,
}

/// What was done.
#[derive(Debug)]
pub enum Errors {
    Classical,
    Sandwich(Prose),
    /// With each sample's coefficients.
    Bootstrap(Prose, Vec<Vec<f64>>),
}

impl Errors {
    pub fn description(&self) -> Option<Prose> {
        match self {
            Errors::Classical => None,
            Errors::Sandwich(words) | Errors::Bootstrap(words, _) => Some(words.clone()),
        }
    }
}

impl Sample {
    /// Checks weights or counts. A row with 0 is not in the sample, so it becomes missing.
    pub fn usable_weights(scope: Scope, given: Variable, are_counts: bool) -> Result<Variable> {
        let values = given.numbers()?;
        if let Some(row) = values.iter().position(|&weight| weight < 0.0 || (are_counts && weight.fract() > 0.0)) {
            let advice = if are_counts {
                "Counts are whole numbers from 0. Only `regress` takes other weights, as weights=."
            } else {
                "A weight cannot be negative."
            };
            fail!(given.span, "bad_value", "`{}` is {} in row {}", given.label, Cell::Number(values[row]), scope.frame()?.row_number(row); "{advice}");
        }
        let label =
            if values.contains(&0.0) { format!("a value of {} above 0", given.label) } else { given.label.clone() };
        Ok(Variable {
            column: Column::numbers(values.iter().map(|&weight| if weight == 0.0 { f64::NAN } else { weight })),
            label,
            ..given
        })
    }

    /// The number of cases that the rows stand for.
    pub fn observations(&self) -> f64 {
        self.weights()
            .filter(|_| self.weights_are_counts)
            .map_or(self.len() as f64, |counts| crate::stats::descriptives::sum(&counts))
    }

    /// What a bootstrap of these rows draws.
    pub fn units<'a>(&self, clusters: Option<&'a Factor>) -> Units<'a> {
        match clusters {
            Some(clusters) => Units::Clusters(&clusters.codes, clusters.level_count()),
            None if self.weights_are_counts => Units::Counted,
            None => Units::Rows,
        }
    }
}

/// Warns of bootstrap samples that gave no fit, and refuses when too few are left.
pub fn check_draws(scope: Scope, usable: usize, reps: usize) -> Result<()> {
    if usable * 2 < reps {
        fail!("too_few_rows", "Only {usable} of {} could be fitted", count(reps, "bootstrap sample"); "There are too few rows, or a level is too rare, for the bootstrap. Use fewer terms, or merge rare levels.");
    }
    if usable < reps {
        scope.effects.note(Note::warning(
            "samples_dropped",
            format!(
                "{} lacked the variety to fit every term, and are not used.",
                count(reps - usable, "bootstrap sample")
            ),
        ));
    }
    Ok(())
}

impl Linear {
    pub fn estimate_errors(&mut self, scope: Scope, request: &ErrorRequest) -> Result<()> {
        if self.fit.is_perfect() || (request.hc_number.is_none() && request.reps.is_none() && request.cluster.is_none())
        {
            return Ok(());
        }
        let clusters = request.cluster.map(|cluster| self.find_clusters(scope, cluster)).transpose()?;
        let mut blocks = std::mem::take(&mut self.earlier_blocks);
        for (sample, fit) in &mut blocks {
            adjust(sample, fit, request, clusters.as_ref(), scope)?;
        }
        let draws = adjust(&self.sample, &mut self.fit, request, clusters.as_ref(), scope)?;
        let by = request
            .cluster
            .zip(clusters.as_ref())
            .map(|(cluster, found)| format!("{} of {}", count(found.level_count(), "cluster"), cluster.label));
        self.errors = match (draws, by) {
            (Some(draws), by) => Errors::Bootstrap(
                prose!(
                    "Standard errors and percentile intervals are from {} bootstrap samples{}. *p* is from *b* / *SE*, so in a close case it can disagree with the interval.",
                    draws.len(),
                    by.map_or(String::new(), |by| format!(" of the {by}"))
                ),
                draws,
            ),
            (None, Some(by)) => Errors::Sandwich(prose!(
                "Standard errors allow for the {} (CR1), with {} *df*.",
                by,
                self.fit.estimate(0).df as usize
            )),
            _ => Errors::Sandwich(prose!(
                "Standard errors allow for unequal variances (HC{}).",
                usize::from(request.hc_number.unwrap_or(0))
            )),
        };
        (self.earlier_blocks, self.clusters) = (blocks, clusters);
        Ok(())
    }

    fn find_clusters(&self, scope: Scope, cluster: &Variable) -> Result<Factor> {
        let found = Factor::of(&cluster.column.take(&self.sample.design.rows));
        match found.level_count() {
            1 => {
                fail!(cluster.span, "bad_value", "Every row is in the same cluster of `{}`", cluster.label; "Clustered errors need several clusters, and ideally 30 or more.")
            }
            many if many * self.sample.design.width() > 100_000_000 => {
                fail!(cluster.span, "too_large", "{} are too many for a model this wide", count(many, "cluster"); "Use fewer terms or fewer clusters.")
            }
            few @ ..20 => scope.effects.note(Note::warning(
                "few_clusters",
                format!("With only {few} clusters the standard errors are rough, and usually too small."),
            )),
            _ => {}
        }
        Ok(found)
    }

    /// The interval of a weighted sum of coefficients, if it comes from the percentiles of a bootstrap.
    pub fn bootstrap_interval(&self, weights: &[(usize, f64)], level: f64) -> Option<(f64, f64)> {
        let Errors::Bootstrap(_, draws) = &self.errors else { return None };
        let value =
            |draw: &Vec<f64>| weights.iter().map(|&(column, weight)| weight * self.fit.unshifted(draw, column)).sum();
        let is_estimated = weights.iter().all(|&(column, weight)| weight == 0.0 || self.fit.holds(column));
        is_estimated.then(|| percentile_interval(draws.iter().map(value).collect(), level))
    }

    pub fn intervals(&self, columns: impl Iterator<Item = usize>, level: f64) -> Vec<(f64, f64)> {
        let reach = interval_reach(level, self.fit.estimate(0).df);
        let interval = |column: usize| {
            self.bootstrap_interval(&[(column, 1.0)], level)
                .unwrap_or_else(|| self.fit.estimate(column).interval(reach))
        };
        columns.map(interval).collect()
    }
}

/// Gives `fit` its covariance, and returns the bootstrap's coefficients if there are any.
fn adjust(
    sample: &Sample,
    fit: &mut Fit,
    request: &ErrorRequest,
    clusters: Option<&Factor>,
    scope: Scope,
) -> Result<Option<Vec<Vec<f64>>>> {
    let design = sample.design.compact();
    let df = clusters.map_or(fit.df_error(), |clusters| (clusters.level_count() - 1) as f64);
    let (matrix, draws) = match (request.reps, clusters) {
        (Some(reps), _) if reps * design.width() > 50_000_000 => {
            fail!("too_large", "{} are too many for a model this wide", count(reps, "bootstrap sample"); "Samples times columns can be at most 50 million. Use reps=5000.")
        }
        (Some(reps), _) => {
            let refit = |products: &_| fit.refitted(products);
            let draws = bootstrap((&design, &fit.products), sample.units(clusters), reps, scope.stream(), refit);
            check_draws(scope, draws.len(), reps)?;
            (covariance(&draws, fit.products.precision), Some(draws))
        }
        (None, Some(clusters)) => (fit.clustered(&design, &clusters.codes, clusters.level_count()), None),
        (None, None) => (fit.sandwich(&design, squared_scores(sample, fit, request.hc_number.unwrap_or(0))?), None),
    };
    fit.set_covariance(matrix, df);
    Ok(draws)
}

/// MacKinnon and White's (1985) weights on the rows.
fn squared_scores(sample: &Sample, fit: &Fit, kind: u8) -> Result<Vec<f64>> {
    let (influence, weights) = (Influence::new(sample, fit), sample.weights());
    let slack = if kind >= 2 { influence.slack() } else { &[] };
    if let Some(row) = slack.iter().position(|&slack| slack == 0.0) {
        fail!("bad_value", "HC{kind} is undefined, because row {} alone determines a coefficient", sample.fitted_rows().row_number(row); "Use se=hc1, or merge a level that has only one row.");
    }
    let inflation = |row: usize| match kind {
        0 => 1.0,
        1 => fit.n / fit.df_error(),
        _ => slack[row].powi(1 - i32::from(kind)),
    };
    Ok(crate::parallel::tabulate(sample.len(), |row| {
        influence.scaled[row].powi(2) * weights.as_ref().map_or(1.0, |weights| weights[row]) * inflation(row)
    }))
}
