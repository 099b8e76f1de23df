//! What a fit says about each row: predictions, residuals and leverage.

use std::ops::Range;

use super::design::Place;
use super::{CONSTANT, Design, Fit, Precision};
use crate::parallel;
use crate::stats::simd::{self, BLOCK};
use crate::stats::{Extended, Real, Symmetric};

/// Rows that one thread takes at a time.
const CHUNK: usize = 64 * BLOCK;

impl Design {
    /// For each row, the sum of `weights` times the columns less their `shifts`.
    pub(super) fn combine(&self, weights: &[Extended], shifts: &[f64], precision: Precision) -> Vec<f64> {
        parallel::fill(self.len(), CHUNK, |rows, out| self.combine_rows(weights, shifts, precision, rows, out))
    }

    fn combine_rows(
        &self,
        weights: &[Extended],
        shifts: &[f64],
        precision: Precision,
        rows: Range<usize>,
        out: &mut [f64],
    ) {
        match precision {
            Precision::Double => self.combine_in::<f64>(weights, shifts, rows, out),
            Precision::Extended => self.combine_in::<Extended>(weights, shifts, rows, out),
        }
    }

    fn combine_in<R: Real>(&self, weights: &[Extended], shifts: &[f64], rows: Range<usize>, out: &mut [f64]) {
        let (dense, sparse) = self.places();
        let (mut values, mut columns) = ([R::default(); BLOCK], [0; BLOCK]);
        for (rows, out) in Design::blocks(rows).zip(out.chunks_mut(BLOCK)) {
            simd::vectorized(
                #[inline(always)]
                || {
                    let (values, columns) = (&mut values[..rows.len()], &mut columns[..rows.len()]);
                    let mut sums = [R::default(); BLOCK];
                    for place in dense.iter().filter(|place| weights[place.index] != Extended::ZERO) {
                        self.write_dense(*place, shifts[place.index], &rows, values);
                        let weight = R::rounded(weights[place.index]);
                        sums.iter_mut().zip(&*values).for_each(|(sum, &value)| *sum = *sum + weight * value);
                    }
                    for place in &sparse {
                        self.write_sparse(place.term, &rows, values, columns);
                        for ((sum, &value), &column) in sums.iter_mut().zip(&*values).zip(&*columns) {
                            *sum = *sum + R::rounded(weights[place.index + column as usize]) * value;
                        }
                    }
                    out.iter_mut().zip(sums).for_each(|(slot, sum)| *slot = sum.value());
                },
            );
        }
    }

    /// x′Ax for each row x of the shifted columns.
    fn quadratic_form(&self, matrix: &Symmetric, shifts: &[f64], precision: Precision) -> Vec<f64> {
        parallel::fill(self.len(), CHUNK, |rows, out| match precision {
            Precision::Double => self.quadratic_form_in::<f64>(matrix, shifts, rows, out),
            Precision::Extended => self.quadratic_form_in::<Extended>(matrix, shifts, rows, out),
        })
    }

    fn quadratic_form_in<R: Real>(&self, matrix: &Symmetric, shifts: &[f64], rows: Range<usize>, out: &mut [f64]) {
        let (mut dense, sparse) = self.places();
        dense.retain(|place| matrix[(place.index, place.index)] != Extended::ZERO);
        let places: Vec<Place> = dense.iter().chain(&sparse).copied().collect();
        let mut values = vec![[R::default(); BLOCK]; places.len()];
        let mut offsets = vec![[0; BLOCK]; places.len()];
        for (rows, out) in Design::blocks(rows).zip(out.chunks_mut(BLOCK)) {
            simd::vectorized(
                #[inline(always)]
                || {
                    let length = rows.len();
                    let mut total = [R::default(); BLOCK];
                    for (i, place) in places.iter().enumerate() {
                        if i < dense.len() {
                            self.write_dense(*place, shifts[place.index], &rows, &mut values[i][..length]);
                        } else {
                            self.write_sparse(place.term, &rows, &mut values[i][..length], &mut offsets[i][..length]);
                        }
                        let mut inner = [R::default(); BLOCK];
                        for (j, other) in places[..=i].iter().enumerate() {
                            let times = R::from(if i == j { 1.0 } else { 2.0 });
                            let pairs = inner[..length].iter_mut().zip(&values[j]);
                            if i < dense.len() {
                                let cell = R::rounded(matrix[(place.index, other.index)]) * times;
                                pairs.for_each(|(sum, &value)| *sum = *sum + cell * value);
                            } else {
                                for (row, (sum, &value)) in pairs.enumerate() {
                                    let at = (
                                        place.index + offsets[i][row] as usize,
                                        other.index + offsets[j][row] as usize,
                                    );
                                    *sum = *sum + R::rounded(matrix[at]) * times * value;
                                }
                            }
                        }
                        (0..length).for_each(|row| total[row] = total[row] + inner[row] * values[i][row]);
                    }
                    out.iter_mut().zip(total).for_each(|(slot, total)| *slot = total.value());
                },
            );
        }
    }
}

/// The methods take any design with the fit's terms: the fitted rows, or new ones.
impl Fit {
    pub fn predict(&self, design: &Design) -> Vec<f64> {
        let mut weights = self.coefficients.clone();
        weights[CONSTANT] = weights[CONSTANT].plus(self.products.shifts[self.products.outcome()]);
        design.combine(&weights, &self.products.shifts, self.products.precision)
    }

    /// Weights that give what `coefficients` leave of `column`.
    fn remainder(column: usize, coefficients: &[Extended]) -> Vec<Extended> {
        let mut weights: Vec<Extended> = coefficients.iter().map(|&coefficient| -coefficient).collect();
        weights[column] = Extended::ONE;
        weights
    }

    pub fn residuals(&self, design: &Design) -> Vec<f64> {
        let weights = Self::remainder(self.products.outcome(), &self.coefficients);
        design.combine(&weights, &self.products.shifts, self.products.precision)
    }

    /// x′(X′X)⁻¹x for each row x: its leverage, before any weight.
    pub fn spread(&self, design: &Design) -> Vec<f64> {
        design.quadratic_form(&self.inverse, &self.products.shifts, self.products.precision)
    }

    /// 1 − h for one row of this `weight`, with the digits that subtracting a leverage near 1 would lose.
    pub fn slack(&self, design: &Design, row: usize, weight: f64) -> f64 {
        let mut matrix = Symmetric::from_fn(self.inverse.size(), |i, j| -self.inverse[(i, j)] * weight.into());
        matrix[(CONSTANT, CONSTANT)] += Extended::ONE;
        let alone = Design { rows: design.rows.narrow(&vec![row as u32].into()), ..design.clone() };
        alone.quadratic_form(&matrix, &self.products.shifts, Precision::Extended)[0]
    }

    /// The variance of each row's predicted mean.
    pub fn prediction_variance(&self, design: &Design) -> Vec<f64> {
        let (matrix, scale, _) = self.uncertainty();
        design
            .quadratic_form(matrix, &self.products.shifts, self.products.precision)
            .into_iter()
            .map(|spread| spread * scale)
            .collect()
    }

    /// The rows that break the relation which made a column aliased. The data say nothing about them.
    pub fn beyond_reach(&self, design: &Design) -> Vec<usize> {
        let mut rows = Vec::new();
        for (column, on_others) in &self.aliases {
            let size = (self.products.uncentred(*column) / self.products.total_weight()).sqrt();
            let gaps = design.combine(&Self::remainder(*column, on_others), &self.products.shifts, Precision::Extended);
            rows.extend((0..gaps.len()).filter(|&row| gaps[row].abs() > 1e-9 * size));
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// The Durbin-Watson statistic of the fitted rows, in their order, without storing a residual.
    pub fn durbin_watson(&self, design: &Design) -> f64 {
        if self.is_perfect() {
            return f64::NAN;
        }
        let weights = Self::remainder(self.products.outcome(), &self.coefficients);
        let parts = parallel::map_ranges(design.len(), CHUNK, |rows| {
            let rows = rows.start.saturating_sub(1)..rows.end;
            let mut errors = vec![0.0; rows.len()];
            design.combine_rows(&weights, &self.products.shifts, self.products.precision, rows.clone(), &mut errors);
            design.weigh(&rows, &mut errors, true);
            squared_steps(&errors)
        });
        parts.iter().sum::<f64>() / self.ss_error
    }
}

/// The sum of squared differences between neighbours.
pub fn squared_steps(values: &[f64]) -> f64 {
    let steps: Vec<f64> = values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    crate::stats::descriptives::sum_of(&steps, |step| step * step)
}
