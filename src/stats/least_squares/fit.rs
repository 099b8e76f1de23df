//! A fitted linear model: its coefficients, their covariance and its sums of squares.

use super::{CONSTANT, CrossProducts, Precision, Sweep};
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
    /// The coefficients' covariance and its degrees of freedom, where they are not the classical ones.
    pub(super) covariance: Option<(Symmetric, f64)>,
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
            covariance: None,
            n,
            ss_model: if has_slopes { explained.value().max(0.0) } else { 0.0 },
            ss_error,
            ss_total: total.value(),
            products,
        }
    }

    /// The fit of fewer columns. A covariance that was set only carries over if none that it holds is left out.
    pub fn select(&self, kept: &[usize]) -> Fit {
        let covariance = self.covariance.as_ref().map(|(matrix, df)| (matrix.select(kept), *df));
        Fit { covariance, ..Fit::new(self.products.select(kept), self.n) }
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

    /// The test of the whole model.
    pub fn f_test(&self) -> FTest {
        match self.covariance {
            Some(_) => self.joint_test(1..self.products.outcome()),
            None => FTest::of(self.ss_model, self.df_model(), self.ss_error, self.df_error()),
        }
    }

    pub fn set_covariance(&mut self, covariance: Symmetric, df: f64) {
        self.covariance = Some((covariance, df));
    }

    /// For a likelihood whose weights already are the inverse variances.
    pub fn with_unit_variance(self) -> Fit {
        Fit { covariance: Some((self.inverse.clone(), f64::INFINITY)), ..self }
    }

    /// A matrix, and the factor that makes it the coefficients' covariance, with the degrees of freedom.
    pub(super) fn uncertainty(&self) -> (&Symmetric, f64, f64) {
        self.covariance
            .as_ref()
            .map_or((&self.inverse, self.ms_error(), self.df_error()), |(matrix, df)| (matrix, 1.0, *df))
    }

    /// The Wald test that some coefficients are all 0, which with classical errors is the F test.
    pub fn joint_test(&self, columns: std::ops::Range<usize>) -> FTest {
        let tested: Vec<usize> = columns.clone().filter(|&column| self.held[column]).collect();
        let ((matrix, scale, df2), size) = (self.uncertainty(), tested.len());
        if self.covariance.is_none() && (2 * size > self.held.len() || !self.aliases.is_empty()) {
            // Fitting the few other columns is cheaper than inverting a wide category's block.
            let rest =
                self.select(&(0..self.held.len()).filter(|column| !columns.contains(column)).collect::<Vec<_>>());
            return FTest::of(self.ss_model - rest.ss_model, self.rank() - rest.rank(), self.ss_error, df2);
        }
        // The coefficients are the first row, so that eliminating the others leaves their quadratic form.
        let bordered = |matrix: &Symmetric| {
            Symmetric::from_fn(size + 1, |i, j| match (i, j) {
                (0, _) => Extended::ZERO,
                (_, 0) => self.coefficients[tested[i - 1]],
                _ => matrix[(tested[i - 1], tested[j - 1])],
            })
        };
        let (mut own, mut classical) = (bordered(matrix), self.is_robust().then(|| bordered(&self.inverse)));
        let (has_few_clusters, df1) = (df2 < self.df_error() && size as f64 > df2, size as f64);
        for last in (1..=size).rev() {
            let left = own[(last, last)].high;
            if has_few_clusters
                || left <= 0.0
                || classical.as_ref().is_some_and(|classical| self.is_only_rounding(left, classical[(last, last)].high))
            {
                return FTest { f: f64::NAN, df1, df2 };
            }
            std::iter::once(&mut own).chain(&mut classical).for_each(Symmetric::eliminate_last);
        }
        FTest { f: -own[(0, 0)].high / scale / df1, df1, df2 }
    }

    fn is_robust(&self) -> bool {
        self.covariance.as_ref().is_some_and(|(_, df)| df.is_finite())
    }

    /// Whether a robust variance is truly 0, as it is for a level with one row. `spread` is what the
    /// classical one multiplies the mean square by.
    fn is_only_rounding(&self, variance: f64, spread: f64) -> bool {
        let share = if self.products.precision == Precision::Double { 1e-13 } else { 1e-22 };
        variance <= share * spread * self.ms_error()
    }

    /// The shifted coefficients of the same model on other rows, if they can all be estimated there.
    pub fn refitted(&self, products: &CrossProducts) -> Option<Vec<f64>> {
        let sweep = Sweep::full(products);
        let coefficient = |(column, &held): (usize, &bool)| {
            (sweep.holds(column) == held).then(|| if held { sweep.get(column, products.outcome()).high } else { 0.0 })
        };
        self.held.iter().enumerate().map(coefficient).collect()
    }

    /// One of [`Fit::refitted`]'s coefficients in the user's terms.
    pub fn unshifted(&self, coefficients: &[f64], column: usize) -> f64 {
        let shifts = &self.products.shifts;
        let moved = || {
            shifts[self.products.outcome()] - shifts.iter().zip(coefficients).map(|(shift, b)| shift * b).sum::<f64>()
        };
        coefficients[column] + if column == CONSTANT { moved() } else { 0.0 }
    }

    /// −2 log likelihood, plus `penalty` for each coefficient and for the error variance.
    pub fn criterion(&self, penalty: f64) -> f64 {
        self.n * ((std::f64::consts::TAU * self.ss_error / self.n).ln() + 1.0) + penalty * (self.rank() + 1.0)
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
        let (covariance, scale, df) = self.uncertainty();
        if weights.iter().any(|&(at, weight)| weight != 0.0 && !self.held[at]) {
            return Estimate { value: f64::NAN, se: f64::NAN, df };
        }
        let shifted = self.shifted(weights);
        let on_constant: f64 = weights.iter().filter(|(at, _)| *at == CONSTANT).map(|(_, weight)| weight).sum();
        let offset = Extended::from(self.products.shifts[self.products.outcome()]) * on_constant.into();
        let value: Extended = shifted.iter().map(|&(at, weight)| weight * self.coefficients[at]).sum();
        let quadratic = |matrix: &Symmetric| {
            let row = |i: usize| shifted.iter().map(|&(j, weight)| weight * matrix[(i, j)]).sum::<Extended>();
            shifted.iter().map(|&(i, weight)| weight * row(i)).sum::<Extended>().value()
        };
        let variance = quadratic(covariance);
        let is_unknown = self.is_robust() && self.is_only_rounding(variance, quadratic(&self.inverse));
        Estimate {
            value: (value + offset).value(),
            se: if is_unknown { f64::NAN } else { (variance * scale).sqrt() },
            df,
        }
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
