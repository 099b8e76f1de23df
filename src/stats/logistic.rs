//! Logistic regression by Newton's method, each step of which is a weighted least-squares fit.

use super::descriptives::sum;
use super::least_squares::{Design, Fit, Term, solve};
use crate::parallel;

/// Estimates that are still moving after this many steps are on their way to infinity.
const MOST_STEPS: usize = 30;

#[derive(Debug, Clone)]
pub struct LogisticFit {
    /// On the scale of log odds.
    pub fit: Fit,
    pub deviance: f64,
    /// The columns whose estimates have no finite value, because the outcomes are separated.
    pub diverging: Vec<usize>,
    pub log_odds: Vec<f64>,
}

pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The deviance at some log odds, and the weighted regression that improves on them.
fn linearise(design: &Design, events: &[f64], log_odds: &[f64]) -> (f64, Design) {
    let (mut weights, mut working) = (vec![0.0; events.len()], vec![0.0; events.len()]);
    let pieces =
        parallel::ranges(0..events.len(), 1 << 14).zip(weights.chunks_mut(1 << 14).zip(working.chunks_mut(1 << 14)));
    let parts = parallel::map(events.len() > parallel::LIGHT_ROWS, pieces, |(rows, (weights, working))| {
        // Logarithms cost more than all the rest, so one is taken of a product of many terms.
        let (mut half_deviance, mut product) = (0.0, 1.0f64);
        for (row, (weight, working)) in rows.zip(weights.iter_mut().zip(working)) {
            // In terms of the odds against what was observed, so that neither tail loses digits.
            let (sign, times) = (2.0 * events[row] - 1.0, design.weights.as_ref().map_or(1.0, |counts| counts[row]));
            let against = (-sign * log_odds[row]).clamp(-60.0, 60.0).exp();
            *weight = times * against / (1.0 + against).powi(2);
            *working = log_odds[row] + sign * (1.0 + against);
            if times == 1.0 && against > 1e-4 && product < 1e250 {
                product *= 1.0 + against;
            } else {
                half_deviance += times * against.ln_1p();
                if product >= 1e250 {
                    half_deviance += std::mem::replace(&mut product, 1.0).ln();
                }
            }
        }
        2.0 * (half_deviance + product.ln())
    });
    let mut terms = design.terms.clone();
    *terms.last_mut().expect("a design has an outcome") = Term::of(working.into());
    (sum(&parts), Design { terms, rows: design.rows.clone(), weights: Some(weights.into()) })
}

impl LogisticFit {
    /// `design` is compact, and its outcome is 0 or 1. Its weights are counts.
    pub fn new(design: &Design, intercept: bool, n: f64) -> LogisticFit {
        let events = design.column(design.width() - 1);
        let mut log_odds = vec![0.0; events.len()];
        let (mut deviance, mut weighted) = linearise(design, &events, &log_odds);
        let (mut earlier, mut step): (Option<Fit>, _) = (None, 0);
        loop {
            let fit = solve(&weighted, intercept, |products| Fit::new(products.clone(), n));
            let mut next = fit.predict(&weighted);
            let moved = largest_move(&log_odds, &next);
            step += 1;
            if moved < 1e-8 || step == MOST_STEPS {
                let diverging =
                    earlier.filter(|_| moved > 1e-3).map_or(Vec::new(), |earlier| diverging(design, &earlier, &fit));
                return LogisticFit { fit: fit.with_unit_variance(), deviance, diverging, log_odds: next };
            }
            // A step that overshoots is halved until it helps.
            for _ in 0..20 {
                let (new_deviance, new_design) = linearise(design, &events, &next);
                let helps = new_deviance <= deviance * (1.0 + 1e-10);
                weighted = new_design;
                if helps {
                    deviance = new_deviance;
                    break;
                }
                next.iter_mut().zip(&log_odds).for_each(|(new, old)| *new = new.midpoint(*old));
            }
            (log_odds, earlier) = (next, Some(fit));
        }
    }
}

fn largest_move(old: &[f64], new: &[f64]) -> f64 {
    let moves = |rows: std::ops::Range<usize>| {
        rows.map(|row| (new[row] - old[row]).abs() / (1.0 + 1e-3 * old[row].abs())).fold(0.0, f64::max)
    };
    parallel::map_ranges(old.len(), parallel::LIGHT_ROWS, moves).into_iter().fold(0.0, f64::max)
}

/// The columns whose coefficients moved the log odds noticeably in the last step.
fn diverging(design: &Design, earlier: &Fit, later: &Fit) -> Vec<usize> {
    let reach = |column: usize| {
        let extent = crate::data::Extent::of(&design.column(column));
        if column == 0 { 1.0 } else { extent.max - extent.min }
    };
    let moves = |&column: &usize| {
        ((later.estimate(column).value - earlier.estimate(column).value) * reach(column)).abs() > 1e-2
    };
    (0..design.width() - 1).filter(moves).collect()
}
