//! The sums of products of a design's columns: all that a fit needs to know about the rows.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::design::Place;
use super::{CONSTANT, Design};
use crate::parallel;
use crate::stats::simd::{self, BLOCK, Pairs};
use crate::stats::{Extended, Real, Symmetric};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Precision {
    Double,
    Extended,
}

/// A sweep may magnify the rounding of `f64` sums this many times, which leaves 13 digits.
const TOLERATED_LOSS: f64 = 500.0;

#[derive(Debug, Clone)]
pub struct CrossProducts {
    /// Of the columns less their `shifts`.
    pub sums: Symmetric,
    /// Values near each column's mean, which keep a large offset from swamping its spread.
    pub shifts: Vec<f64>,
    pub intercept: bool,
    pub precision: Precision,
    /// Columns that are best swept first, because they are zero against each other.
    pub(super) orthogonal: Range<usize>,
    too_rough: Arc<AtomicBool>,
}

/// The mean of some rows spread over the data, or one of those values if they are all alike.
pub fn rough_centre(length: usize, value: impl Fn(usize) -> f64) -> f64 {
    let rows = (0..length).step_by((length / 61) | 1);
    let mut sample = rows.map(&value).filter(|value| !value.is_nan());
    let Some(first) = sample.next().or_else(|| (0..length).map(&value).find(|value| !value.is_nan())) else {
        return 0.0;
    };
    let (sum, count) = sample.fold((0.0, 1.0), |(sum, count), value| (sum + (value - first), count + 1.0));
    first + sum / count
}

/// Rows to give each thread at a time: enough to be worth it, and few enough pieces that their
/// matrices take little memory.
pub fn chunk_rows(length: usize, width: usize) -> usize {
    let cells = width * (width + 16);
    let pieces = ((4 << 20) / cells).clamp(2, 64);
    length.div_ceil(pieces).max((8 << 20) / cells).next_multiple_of(BLOCK)
}

/// A number type whose blocks of columns can be multiplied out.
trait Multiply: Real {
    fn add_products(block: &[Self], rows: usize, scratch: &mut Vec<f64>, sums: &mut Symmetric);
}

impl Multiply for f64 {
    fn add_products(block: &[f64], rows: usize, _: &mut Vec<f64>, sums: &mut Symmetric) {
        simd::products(block, block, rows, Pairs::Lower, |i, j, sum| sums[(i, j)] = sums[(i, j)].plus(sum));
    }
}

impl Multiply for Extended {
    fn add_products(block: &[Extended], rows: usize, scratch: &mut Vec<f64>, sums: &mut Symmetric) {
        scratch.clear();
        scratch.extend(block.iter().map(|value| value.high).chain(block.iter().map(|value| value.low)));
        let (high, low) = scratch.split_at(block.len());
        simd::extended_products(high, low, rows, |i, j, sum| sums[(i, j)] += sum);
    }
}

fn dense_sums<R: Multiply>(design: &Design, dense: &[Place], shifts: &[f64]) -> Symmetric {
    let parts = parallel::map_ranges(design.len(), chunk_rows(design.len(), dense.len()), |rows| {
        let mut sums = Symmetric::zeros(dense.len());
        let (mut block, mut scratch) = (vec![R::default(); dense.len() * BLOCK], Vec::new());
        for rows in Design::blocks(rows) {
            crate::activity::checkpoint();
            simd::vectorized(
                #[inline(always)]
                || {
                    let (constant, others) = block.split_at_mut(BLOCK);
                    constant.fill(R::default());
                    constant[..rows.len()].fill(R::from(1.0));
                    design.weigh(&rows, constant, true);
                    for (place, column) in dense[1..].iter().zip(others.chunks_mut(BLOCK)) {
                        let (used, padding) = column.split_at_mut(rows.len());
                        design.write_dense(*place, shifts[place.index], &rows, used);
                        if design.weights.is_some() {
                            used.iter_mut().zip(&*constant).for_each(|(value, &root)| *value = *value * root);
                        }
                        padding.fill(R::default());
                    }
                },
            );
            R::add_products(&block, rows.len(), &mut scratch, &mut sums);
        }
        sums
    });
    sum_in_pairs(parts).unwrap_or_else(|| Symmetric::zeros(dense.len()))
}

/// Adds matrices up as a tree, so that rounding grows with the logarithm of their number.
fn sum_in_pairs(mut parts: Vec<Symmetric>) -> Option<Symmetric> {
    if parts.len() < 2 {
        return parts.pop();
    }
    let second = sum_in_pairs(parts.split_off(parts.len() / 2))?;
    let mut first = sum_in_pairs(parts)?;
    first.add(&second);
    Some(first)
}

/// The products of each column of the sparse term at `wide` with the column or sparse term at
/// `other`, as (row, column, sum). Each row of the data adds to one sum.
fn sparse_sums<R: Real>(design: &Design, wide: Place, other: Place, shift: f64) -> Vec<(usize, usize, Extended)> {
    let itself = wide.index == other.index;
    let across = if other.term.is_sparse() && !itself { other.term.width() } else { 1 };
    let mut sums = vec![Extended::ZERO; wide.term.width() * across];
    let (mut left, mut right) = ([R::default(); BLOCK], [R::default(); BLOCK]);
    let (mut downs, mut alongs) = ([0; BLOCK], [0; BLOCK]);
    for rows in Design::blocks(0..design.len()) {
        simd::vectorized(
            #[inline(always)]
            || {
                let length = rows.len();
                design.write_sparse(wide.term, &rows, &mut left[..length], &mut downs[..length]);
                if itself {
                    right = left;
                } else if other.term.is_sparse() {
                    design.write_sparse(other.term, &rows, &mut right[..length], &mut alongs[..length]);
                } else {
                    design.write_dense(other, shift, &rows, &mut right[..length]);
                }
                design.weigh(&rows, &mut right[..length], false);
                for row in 0..length {
                    let sum = &mut sums[downs[row] as usize * across + alongs[row] as usize];
                    *sum = (left[row] * right[row]).added_to(*sum);
                }
            },
        );
    }
    let placed = sums.into_iter().enumerate().map(|(at, sum)| {
        let row = wide.index + at / across;
        (row, if itself { row } else { other.index + at % across }, sum)
    });
    placed.filter(|(_, _, sum)| sum.high != 0.0).collect()
}

fn all_sums<R: Multiply>(design: &Design, shifts: &[f64]) -> Symmetric {
    let (dense, sparse) = design.places();
    let of_dense = dense_sums::<R>(design, &dense, shifts);
    if sparse.is_empty() {
        return of_dense;
    }
    let mut sums = Symmetric::zeros(design.width());
    for (i, row) in dense.iter().enumerate() {
        dense[..=i].iter().enumerate().for_each(|(j, column)| sums[(row.index, column.index)] = of_dense[(i, j)]);
    }
    let partners = |at: usize| dense.iter().chain(&sparse[..=at]).map(move |other| (at, *other));
    let pairs = (0..sparse.len()).flat_map(partners);
    let work = |(at, other): (usize, Place)| sparse_sums::<R>(design, sparse[at], other, shifts[other.index]);
    for (row, column, sum) in parallel::map(design.len() > parallel::LIGHT_ROWS, pairs, work).into_iter().flatten() {
        sums[(row, column)] = sum;
    }
    sums
}

impl Precision {
    fn sums(self, design: &Design, shifts: &[f64]) -> Symmetric {
        match self {
            Precision::Double => all_sums::<f64>(design, shifts),
            Precision::Extended => all_sums::<Extended>(design, shifts),
        }
    }
}

impl CrossProducts {
    /// The products of the same columns under other weights, with the same shifts.
    pub(super) fn of_rows(&self, design: &Design, precision: Precision) -> CrossProducts {
        let (shifts, orthogonal) = (self.shifts.clone(), self.orthogonal.clone());
        CrossProducts {
            sums: precision.sums(design, &shifts),
            shifts,
            intercept: self.intercept,
            precision,
            orthogonal,
            too_rough: Arc::default(),
        }
    }

    /// Like [`solve`](super::solve), for a resample of the rows that these products came from.
    pub(super) fn solve_again<T>(&self, design: &Design, work: impl Fn(&CrossProducts) -> T) -> T {
        let rough = (!self.too_rough.load(Ordering::Relaxed)).then(|| self.of_rows(design, Precision::Double));
        let result = rough.and_then(|products| Some(work(&products)).filter(|_| products.were_enough()));
        result.unwrap_or_else(|| work(&self.of_rows(design, Precision::Extended)))
    }

    pub fn of(design: &Design, intercept: bool, precision: Precision) -> CrossProducts {
        let (dense, sparse) = design.places();
        let mut shifts = vec![0.0; design.width()];
        // Dummies stay as they are, so that their sums are exact counts.
        for place in dense.iter().filter(|place| intercept && !place.term.powers.is_empty()) {
            shifts[place.index] = rough_centre(design.len(), |row| {
                let mut value = [0.0];
                design.write_dense(*place, 0.0, &(row..row + 1), &mut value);
                value[0]
            });
        }
        let sums = precision.sums(design, &shifts);
        let widest = sparse.iter().max_by_key(|place| place.term.width());
        let orthogonal = widest.map_or(0..0, |place| place.index..place.index + place.term.width());
        CrossProducts { sums, shifts, intercept, precision, orthogonal, too_rough: Arc::default() }
    }

    /// The products of the columns at `kept`, which starts with the constant and ends with the
    /// outcome.
    pub fn select(&self, kept: &[usize]) -> CrossProducts {
        let start = kept.iter().position(|index| self.orthogonal.contains(index)).unwrap_or(0);
        let length = kept[start..].iter().take_while(|index| self.orthogonal.contains(index)).count();
        CrossProducts {
            sums: self.sums.select(kept),
            shifts: kept.iter().map(|&index| self.shifts[index]).collect(),
            orthogonal: start..start + length,
            too_rough: self.too_rough.clone(),
            ..*self
        }
    }

    pub fn outcome(&self) -> usize {
        self.sums.size() - 1
    }

    /// The number of rows, or the sum of their weights.
    pub fn total_weight(&self) -> f64 {
        self.sums[(CONSTANT, CONSTANT)].value()
    }

    pub fn mean(&self, column: usize) -> f64 {
        (self.sums[(CONSTANT, column)] / self.sums[(CONSTANT, CONSTANT)]).plus(self.shifts[column]).value()
    }

    /// The sum of products of two columns' deviations from their means.
    pub fn centred(&self, a: usize, b: usize) -> Extended {
        self.sums[(a, b)] - self.sums[(CONSTANT, a)] * self.sums[(CONSTANT, b)] / self.sums[(CONSTANT, CONSTANT)]
    }

    /// What a model has to explain of a column: its sum of squares about the mean, or about zero
    /// when there is no intercept.
    pub fn variation(&self, column: usize) -> Extended {
        if self.intercept { self.centred(column, column) } else { self.sums[(column, column)] }
    }

    /// The sum of squares of a column's own values.
    pub(super) fn uncentred(&self, column: usize) -> f64 {
        let shift = self.shifts[column];
        let crossed = 2.0 * self.sums[(CONSTANT, column)].value() + shift * self.total_weight();
        self.sums[(column, column)].value() + shift * crossed
    }

    /// Notes that a result of size `left` came from cancelling sums of size `from`.
    pub(super) fn record_loss(&self, from: f64, left: f64) {
        if from > TOLERATED_LOSS * left {
            self.too_rough.store(true, Ordering::Relaxed);
        }
    }

    /// Whether every sweep so far has kept its digits.
    pub fn were_enough(&self) -> bool {
        self.precision == Precision::Extended || !self.too_rough.load(Ordering::Relaxed)
    }
}
