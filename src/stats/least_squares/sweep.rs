//! The sweep operator (Goodnight 1979), which moves one column into or out of a model.
//!
//! With a set of columns swept in, the matrix holds minus the inverse of their cross-products, the
//! coefficients of every other column on them, and the cross-products of those others' residuals.

use super::{CONSTANT, CrossProducts, Precision};
use crate::parallel;
use crate::stats::simd::{BLOCK, Pairs};
use crate::stats::{Extended, Real, Symmetric, simd};

/// A residual sum of squares below this share of the column's own is only the input's rounding.
const ROUNDING_OF_COLUMN: f64 = 1e-27;
/// The same for the columns that it was regressed on, which may be far larger than it is.
const ROUNDING_OF_OTHERS: f64 = 1e-31;
/// Matrices from this size on are swept by several threads.
const LARGE_MATRIX: usize = 400;

#[derive(Debug, Clone)]
pub struct Sweep<'a> {
    pub products: &'a CrossProducts,
    matrix: Symmetric,
    swept: Vec<bool>,
}

/// What moving a term into or out of the model would do.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    /// The size of the change in the error sum of squares.
    pub ss: f64,
    /// The error sum of squares of the larger of the two models.
    pub ss_error: f64,
    pub df: usize,
    /// The least share of an entering column's variation that the model does not already hold.
    pub tolerance: f64,
}

/// Sweeps `matrix` on `pivot`, or with `undo` sweeps it back.
fn pivot_on(matrix: &mut Symmetric, pivot: usize, undo: bool) {
    let inverse = Extended::ONE / matrix[(pivot, pivot)];
    let column: Vec<Extended> = (0..matrix.size()).map(|row| matrix[(row, pivot)]).collect();
    // A category's dummies are zero against each other, and skipping zeros makes them cheap.
    let touched: Vec<usize> = (0..column.len()).filter(|&row| column[row].high != 0.0).collect();
    let update = |row: &mut [Extended]| {
        let factor = -(column[row.len() - 1] * inverse);
        simd::vectorized(
            #[inline(always)]
            || row.iter_mut().zip(&column).for_each(|(cell, &other)| *cell += factor * other),
        );
    };
    if touched.len() * 8 < column.len() || column.len() < 8 {
        for (at, &row) in touched.iter().enumerate() {
            let factor = -(column[row] * inverse);
            touched[..=at].iter().for_each(|&other| matrix[(row, other)] += factor * column[other]);
        }
    } else {
        let mut rows: Vec<&mut [Extended]> = matrix.rows_mut().collect();
        let pieces = rows.chunks_mut(32);
        parallel::map(column.len() >= LARGE_MATRIX, pieces, |rows| rows.iter_mut().for_each(|row| update(row)));
    }
    let scale = if undo { -inverse } else { inverse };
    touched.iter().for_each(|&row| matrix[(row, pivot)] = column[row] * scale);
    matrix[(pivot, pivot)] = -inverse;
}

impl<'a> Sweep<'a> {
    /// The model with nothing in it but the intercept, if it has one.
    pub fn new(products: &'a CrossProducts) -> Self {
        let mut sweep = Self::bare(products);
        if products.intercept {
            sweep.enter(CONSTANT);
        }
        sweep
    }

    fn bare(products: &'a CrossProducts) -> Self {
        Self { products, matrix: products.sums.clone(), swept: vec![false; products.sums.size()] }
    }

    /// The model with every column that does not repeat earlier ones.
    pub fn full(products: &'a CrossProducts) -> Self {
        Self::full_up_to(products, products.outcome())
    }

    /// The same for the columns before `end`.
    pub fn full_up_to(products: &'a CrossProducts, end: usize) -> Self {
        let columns = usize::from(!products.intercept)..end;
        if !products.orthogonal.is_empty() {
            // The order only matters when a column has to be dropped.
            let mut sweep = Self::bare(products);
            let others = columns.clone().filter(|column| !products.orthogonal.contains(column));
            if products.orthogonal.clone().chain(others).all(|column| sweep.enter(column)) {
                return sweep;
            }
        }
        let mut sweep = Self::bare(products);
        sweep.enter_all(columns);
        sweep
    }

    /// Enters the columns in order. On a large matrix of `f64` sums, whose rounding this only matches,
    /// the pivots' updates are put off and then made together, as one matrix product.
    pub fn enter_all(&mut self, columns: impl Iterator<Item = usize>) {
        const PUT_OFF: usize = 96;
        let (size, products) = (self.swept.len(), self.products);
        if size < LARGE_MATRIX || products.precision == Precision::Extended || !products.orthogonal.is_empty() {
            return columns.for_each(|column| _ = self.enter(column));
        }
        // Each cell still lacks minus the product of two of these rows.
        let mut owed = vec![0.0; size * BLOCK];
        for batch in columns.collect::<Vec<_>>().chunks(PUT_OFF) {
            crate::activity::checkpoint();
            for (count, &pivot) in batch.iter().enumerate() {
                let (own, matrix) = (pivot * BLOCK..(pivot + 1) * BLOCK, &mut self.matrix);
                simd::products(&owed, &owed[own.clone()], count, Pairs::All, |row, _, sum| {
                    matrix[(row, pivot)] = matrix[(row, pivot)].plus(-sum)
                });
                owed[own].fill(0.0);
                if !self.exhausts(pivot) {
                    let inverse = Extended::ONE / self.matrix[(pivot, pivot)];
                    for row in (0..size).filter(|&row| row != pivot) {
                        owed[row * BLOCK + count] = self.matrix[(row, pivot)].high * inverse.high.sqrt();
                        self.matrix[(row, pivot)] *= inverse;
                    }
                    (self.matrix[(pivot, pivot)], self.swept[pivot]) = (-inverse, true);
                }
            }
            let matrix = &mut self.matrix;
            simd::products(&owed, &owed, batch.len(), Pairs::Lower, |i, j, sum| {
                matrix[(i, j)] = matrix[(i, j)].plus(-sum)
            });
            owed.fill(0.0);
        }
    }

    pub fn holds(&self, column: usize) -> bool {
        self.swept[column]
    }

    /// The columns in the model.
    pub fn held(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.swept.len()).filter(|&column| self.swept[column])
    }

    pub fn get(&self, row: usize, column: usize) -> Extended {
        self.matrix[(row, column)]
    }

    /// Whether the model holds all that there is in a column outside it. Asking also checks that the
    /// cross-products are precise enough to say how much is left.
    pub fn exhausts(&self, column: usize) -> bool {
        let products = self.products;
        let left = self.get(column, column).value();
        let (mut cancelled, mut inputs) = (products.sums[(column, column)].value(), 0.0);
        for other in self.held() {
            let weight = self.get(other, column).value().powi(2);
            cancelled += weight * products.sums[(other, other)].value();
            inputs += weight * products.uncentred(other);
        }
        products.record_loss(cancelled, left);
        left <= ROUNDING_OF_COLUMN * products.uncentred(column) + ROUNDING_OF_OTHERS * inputs
    }

    /// The sum of squares that the model leaves of a column, which is 0 if it is only rounding.
    pub fn left_of(&self, column: usize) -> f64 {
        if self.exhausts(column) { 0.0 } else { self.get(column, column).value() }
    }

    pub fn ss_error(&self) -> f64 {
        self.left_of(self.products.outcome())
    }

    /// Moves a column in, unless it only repeats the model's columns. Says whether it went in.
    pub fn enter(&mut self, column: usize) -> bool {
        let fresh = !self.exhausts(column);
        if fresh {
            pivot_on(&mut self.matrix, column, false);
            self.swept[column] = true;
        }
        fresh
    }

    pub fn remove(&mut self, column: usize) {
        if std::mem::take(&mut self.swept[column]) {
            pivot_on(&mut self.matrix, column, true);
        }
    }

    /// Tries `columns` on a copy of their corner of the matrix: out of the model if any is in it,
    /// and otherwise in.
    pub fn trial(&self, columns: impl Iterator<Item = usize> + Clone) -> Trial {
        /// Below this, a column of a category repeats the others, as an empty cell of a design does.
        const REPEATED: f64 = 1e-13;
        let leaving = columns.clone().any(|column| self.swept[column]);
        let mut moved: Vec<usize> = columns.filter(|&column| self.swept[column] == leaving).collect();
        let outcome = moved.len();
        moved.push(self.products.outcome());
        let mut corner = self.matrix.select(&moved);
        let before = corner[(outcome, outcome)];
        let (mut df, mut least) = (0, f64::INFINITY);
        for at in 0..outcome {
            let tolerance = corner[(at, at)].value() / self.products.variation(moved[at]).value();
            if leaving || (tolerance > REPEATED && tolerance.is_finite()) {
                pivot_on(&mut corner, at, leaving);
                df += 1;
                least = least.min(tolerance);
            }
        }
        let after = corner[(outcome, outcome)];
        Trial {
            ss: (after - before).value().abs(),
            ss_error: if leaving { before } else { after }.value().max(0.0),
            df,
            tolerance: if df == 0 { 0.0 } else { least },
        }
    }
}
