//! A fitted linear model: its coefficients, their covariance and its sums of squares.

use super::{CONSTANT, CrossProducts, Sweep};
use crate::stats::distributions::{Estimate, FTest};
use crate::stats::{Extended, Real, Symmetric};

/// Indices are those of the design's columns. Coefficients and covariances are those of the shifted
/// columns, which differ from the user's only in the intercept.
#[derive(Debug, Clone)]
pub struct Fit {
    pub products: CrossProducts,
    /// Zero for a column that is not in the model.
    pub(super) coefficients: Vec<Extended>,
    /// The inverse of the cross-products, with zeros for a column that is not in the model.
    pub(super) inverse: Symmetric,
    pub(super) held: Vec<bool>,
    /// Each column that was dropped, with its coefficients on the columns that it repeats.
    pub(super) aliases: Vec<(usize, Vec<Extended>)>,
    pub n: f64,
    pub ss_model: f64,
    /// Exactly 0 for a perfect fit.
    pub ss_error: f64,
    pub ss_total: f64,
}

impl Fit {
    /// Fits the last column on all the others. `n` is the number of observations.
    pub fn new(products: CrossProducts, n: f64) -> Fit {
        let sweep = Sweep::full(&products);
        let (outcome, size) = (products.outcome(), products.sums.size());
        let held: Vec<bool> = (0..size).map(|column| sweep.holds(column)).collect();
        let on_model =
            |of: usize| (0..size).map(|at| if held[at] { sweep.get(at, of) } else { Extended::ZERO }).collect();
        let (total, ss_error) = (products.variation(outcome), sweep.ss_error());
        let explained = if ss_error == 0.0 { total } else { total - sweep.get(outcome, outcome) };
        let has_slopes = held[1..].contains(&true);
        Fit {
            coefficients: on_model(outcome),
            inverse: Symmetric::from_fn(
                size,
                |i, j| if held[i] && held[j] { -sweep.get(i, j) } else { Extended::ZERO },
            ),
            aliases: (1..outcome).filter(|&column| !held[column]).map(|column| (column, on_model(column))).collect(),
            held,
            n,
            ss_model: if has_slopes { explained.value().max(0.0) } else { 0.0 },
            ss_error,
            ss_total: total.value(),
            products,
        }
    }

    /// The same fit over fewer columns, which include all that it holds.
    pub fn select(&self, kept: &[usize]) -> Fit {
        Fit::new(self.products.select(kept), self.n)
    }

    pub fn holds(&self, column: usize) -> bool {
        self.held[column]
    }

    /// The number of coefficients.
    pub fn rank(&self) -> f64 {
        self.held.iter().filter(|&&held| held).count() as f64
    }

    pub fn df_model(&self) -> f64 {
        self.rank() - f64::from(self.products.intercept)
    }

    pub fn df_error(&self) -> f64 {
        self.n - self.rank()
    }

    pub fn is_perfect(&self) -> bool {
        self.ss_error == 0.0
    }

    /// Undefined for a perfect fit, and so is everything that is tested against it.
    pub fn ms_error(&self) -> f64 {
        if self.is_perfect() || self.df_error() <= 0.0 { f64::NAN } else { self.ss_error / self.df_error() }
    }

    /// The standard error of estimate.
    pub fn see(&self) -> f64 {
        if self.is_perfect() && self.df_error() > 0.0 { 0.0 } else { self.ms_error().sqrt() }
    }

    pub fn r2(&self) -> f64 {
        self.ss_model / self.ss_total
    }

    pub fn adjusted_r2(&self) -> f64 {
        self.r2() - self.ss_error / self.ss_total * self.df_model() / self.df_error()
    }

    pub fn f_test(&self) -> FTest {
        FTest::of(self.ss_model, self.df_model(), self.ss_error, self.df_error())
    }

    /// −2 log likelihood, plus `penalty` for each coefficient and for the error variance.
    pub fn criterion(&self, penalty: f64) -> f64 {
        information_criterion(self.ss_error, self.n, self.rank(), penalty)
    }

    /// The weights on the shifted coefficients that give `Σ weight × coefficient` in the user's terms.
    fn shifted(&self, weights: &[(usize, f64)]) -> Vec<(usize, Extended)> {
        let mut shifted: Vec<(usize, Extended)> = weights.iter().map(|&(at, weight)| (at, weight.into())).collect();
        for &(_, weight) in weights.iter().filter(|(at, _)| *at == CONSTANT) {
            let moved = self.products.shifts.iter().enumerate().filter(|(at, shift)| self.held[*at] && **shift != 0.0);
            shifted.extend(moved.map(|(at, &shift)| (at, Extended::from(-shift) * weight.into())));
        }
        shifted
    }

    /// A weighted sum of coefficients, with its standard error.
    pub fn contrast(&self, weights: &[(usize, f64)]) -> Estimate {
        let df = self.df_error();
        if weights.iter().any(|&(at, weight)| weight != 0.0 && !self.held[at]) {
            return Estimate { value: f64::NAN, se: f64::NAN, df };
        }
        let shifted = self.shifted(weights);
        let on_constant: f64 = weights.iter().filter(|(at, _)| *at == CONSTANT).map(|(_, weight)| weight).sum();
        let offset = Extended::from(self.products.shifts[self.products.outcome()]) * on_constant.into();
        let value: Extended = shifted.iter().map(|&(at, weight)| weight * self.coefficients[at]).sum();
        let row = |i: usize| shifted.iter().map(|&(j, weight)| weight * self.inverse[(i, j)]).sum::<Extended>();
        let variance: Extended = shifted.iter().map(|&(i, weight)| weight * row(i)).sum();
        Estimate { value: (value + offset).value(), se: (variance.value() * self.ms_error()).sqrt(), df }
    }

    pub fn estimate(&self, column: usize) -> Estimate {
        let estimate = self.contrast(&[(column, 1.0)]);
        // A term this small beside the outcome is rounding: the input's in a perfect fit, else ours.
        let noise = if self.is_perfect() { 1e-30 } else { 1e-56 };
        let size = |column| self.products.uncentred(column);
        let is_noise = estimate.value.powi(2) * size(column) <= noise * size(self.products.outcome());
        Estimate { value: if is_noise { 0.0 } else { estimate.value }, ..estimate }
    }

    /// A column's standard deviation over the outcome's, which turns b into β.
    pub fn standardizer(&self, column: usize) -> f64 {
        let outcome = self.products.outcome();
        let ratio = self.products.centred(column, column) / self.products.centred(outcome, outcome);
        if column == CONSTANT { f64::NAN } else { ratio.value().sqrt() }
    }

    pub fn vif(&self, column: usize) -> f64 {
        let defined = column != CONSTANT && self.held[column];
        if defined { (self.inverse[(column, column)] * self.products.variation(column)).value() } else { f64::NAN }
    }

    /// Each dropped column, with the columns other than the constant that it repeats.
    pub fn aliased(&self) -> impl Iterator<Item = (usize, Vec<usize>)> + '_ {
        let spread = |column: usize| self.products.variation(column).value();
        self.aliases.iter().map(move |(column, on_others)| {
            let matters = |&other: &usize| on_others[other].value().powi(2) * spread(other) > 1e-16 * spread(*column);
            (*column, (1..on_others.len()).filter(|_| spread(*column) > 0.0).filter(matters).collect())
        })
    }
}

/// −2 log likelihood of a normal model, plus `penalty` for each coefficient and for the variance.
pub(super) fn information_criterion(ss_error: f64, n: f64, rank: f64, penalty: f64) -> f64 {
    n * ((std::f64::consts::TAU * ss_error / n).ln() + 1.0) + penalty * (rank + 1.0)
}
