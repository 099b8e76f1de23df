//! Matrices of correlations, each over the rows where both of its columns are present.

use super::correlation::{Association, pearson, r_from_sums};
use super::least_squares::{chunk_rows, rough_centre};
use super::ranks::{ordered, ranks_in_order};
use super::simd::{self, BLOCK, Pairs};
use super::{Extended, Real, Symmetric};
use crate::parallel;

/// A sum of squares that has lost more than this factor to cancellation is worked out again.
const TOLERATED_LOSS: f64 = 1e3;

/// Sums over some rows of the columns less their centres, with zeros in the gaps.
struct Sums {
    products: Symmetric,
    totals: Vec<Extended>,
    /// For each column with gaps, and each column: the count, sum and sum of squares of the second
    /// over the gaps of the first. Gaps are usually few, so this costs little beside `products`.
    in_gaps: Vec<Vec<f64>>,
}

impl Sums {
    fn of(columns: &[&[f64]], centres: &[f64], rows: std::ops::Range<usize>) -> Sums {
        let width = columns.len();
        let mut sums = Sums {
            products: Symmetric::zeros(width),
            totals: vec![Extended::ZERO; width],
            in_gaps: vec![vec![]; width],
        };
        let mut block = vec![0.0; width * BLOCK];
        let mut by_row = Vec::new();
        let mut gaps: Vec<(usize, usize)> = Vec::new();
        for rows in parallel::ranges(rows, BLOCK) {
            gaps.clear();
            for (at, filled) in block.chunks_mut(BLOCK).enumerate() {
                let values = &columns[at][rows.clone()];
                if centre_into(values, centres[at], filled) {
                    find_gaps(values, |row| gaps.push((at, row)));
                }
                sums.totals[at] = sums.totals[at].plus(super::descriptives::sum(filled));
            }
            simd::products(&block, &block, rows.len(), Pairs::Lower, |i, j, sum| {
                sums.products[(i, j)] = sums.products[(i, j)].plus(sum);
            });
            if !gaps.is_empty() {
                by_row.resize(width * BLOCK, 0.0);
                for (at, column) in block.chunks(BLOCK).enumerate() {
                    by_row[at..].iter_mut().step_by(width).zip(column).for_each(|(cell, &value)| *cell = value);
                }
                gaps.iter().for_each(|&(at, row)| by_row[row * width + at] = f64::NAN);
                sums.add_gaps(&gaps, &by_row);
            }
        }
        sums
    }

    fn add_gaps(&mut self, gaps: &[(usize, usize)], by_row: &[f64]) {
        let width = self.totals.len();
        simd::vectorized(
            #[inline(always)]
            || {
                for &(at, row) in gaps {
                    self.in_gaps[at].resize(3 * width, 0.0);
                    let (counts, rest) = self.in_gaps[at].split_at_mut(width);
                    let (sums, squares) = rest.split_at_mut(width);
                    let cells = counts.iter_mut().zip(sums).zip(squares);
                    for (((count, sum), square), &value) in cells.zip(&by_row[row * width..][..width]) {
                        let (present, value) = if value.is_nan() { (0.0, 0.0) } else { (1.0, value) };
                        *count += present;
                        *sum += value;
                        *square += value * value;
                    }
                }
            },
        );
    }

    fn merge(mut self, other: Sums) -> Sums {
        self.products.add(&other.products);
        self.totals.iter_mut().zip(other.totals).for_each(|(mine, theirs)| *mine += theirs);
        for (mine, theirs) in self.in_gaps.iter_mut().zip(other.in_gaps) {
            mine.resize(mine.len().max(theirs.len()), 0.0);
            mine.iter_mut().zip(theirs).for_each(|(mine, theirs)| *mine += theirs);
        }
        self
    }

    /// The count, sum and sum of squares of column `of` where `beside` is present too.
    fn shared(&self, of: usize, present: f64, beside: usize) -> [f64; 3] {
        let lost = |part: usize| self.in_gaps[beside].get(part * self.totals.len() + of).copied().unwrap_or(0.0);
        [present - lost(0), self.totals[of].plus(-lost(1)).value(), self.products[(of, of)].plus(-lost(2)).value()]
    }
}

/// Writes `values` less `centre`, with zeros for gaps and for padding. Says whether there were gaps.
fn centre_into(values: &[f64], centre: f64, block: &mut [f64]) -> bool {
    block[values.len()..].fill(0.0);
    let mut any_gap = false;
    for (cell, &value) in block.iter_mut().zip(values) {
        any_gap |= value.is_nan();
        *cell = if value.is_nan() { 0.0 } else { value - centre };
    }
    any_gap
}

/// Finds gaps by bit mask, because a branch on each value would often be mispredicted.
fn find_gaps(values: &[f64], mut found: impl FnMut(usize)) {
    for (at, run) in values.chunks(64).enumerate() {
        let mut mask = run.iter().enumerate().fold(0u64, |mask, (bit, value)| mask | u64::from(value.is_nan()) << bit);
        while mask != 0 {
            found(at * 64 + mask.trailing_zeros() as usize);
            mask &= mask - 1;
        }
    }
}

/// Pearson's r for every pair. `missing` is each column's number of missing values.
pub fn pearson_matrix(columns: &[&[f64]], missing: &[usize]) -> Symmetric<Association> {
    let length = columns.first().map_or(0, |column| column.len());
    let centres: Vec<f64> = columns.iter().map(|column| rough_centre(length, |row| column[row])).collect();
    let parts =
        parallel::map_ranges(length, chunk_rows(length, 2 * columns.len()), |rows| Sums::of(columns, &centres, rows));
    let Some(sums) = parts.into_iter().reduce(Sums::merge) else {
        return Symmetric::from_fn(columns.len(), |_, _| Association { r: f64::NAN, n: 0.0 });
    };
    Symmetric::from_fn(columns.len(), |i, j| {
        let [n, sum_x, squares_x] = sums.shared(i, (length - missing[i]) as f64, j);
        let [_, sum_y, squares_y] = sums.shared(j, (length - missing[j]) as f64, i);
        let (ss_x, ss_y) = (squares_x - sum_x * sum_x / n, squares_y - sum_y * sum_y / n);
        let r = r_from_sums(sums.products[(i, j)].value() - sum_x * sum_y / n, ss_x, ss_y);
        let sound = |ss: f64, at: usize| ss * TOLERATED_LOSS > sums.products[(at, at)].value();
        let constant = |at: usize| sums.products[(at, at)].value() == 0.0;
        if n < 2.0 || constant(i) || constant(j) {
            Association { r: f64::NAN, n }
        } else if sound(ss_x, i) && sound(ss_y, j) && (i == j || r.abs() < 1.0 - 1e-9) {
            Association { r, n }
        } else {
            pearson(columns[i], columns[j])
        }
    })
}

/// Spearman's rho for every pair. Each column is sorted once, and a pair with gaps is ranked again
/// over its own rows.
pub fn spearman_matrix(columns: &[&[f64]], missing: &[usize]) -> Symmetric<Association> {
    let length = columns.first().map_or(0, |column| column.len());
    let large = length * columns.len() > parallel::LIGHT_ROWS;
    let any_gap = missing.iter().any(|&missing| missing > 0);
    let (ranks, orders): (Vec<_>, Vec<_>) = parallel::map(large, columns, |column| {
        let order = ordered(column);
        (ranks_in_order(&order, length), if any_gap { order } else { Vec::new() })
    })
    .into_iter()
    .unzip();
    let mut matrix = pearson_matrix(&ranks.iter().map(Vec::as_slice).collect::<Vec<_>>(), missing);
    let ranks_beside = |of: usize, beside: usize| {
        let shared = orders[of].iter().filter(|(_, row)| !columns[beside][*row as usize].is_nan());
        ranks_in_order(&shared.copied().collect::<Vec<_>>(), length)
    };
    parallel::map(large && any_gap, matrix.rows_mut().enumerate(), |(i, row)| {
        for (j, cell) in row.iter_mut().enumerate() {
            if cell.n < (length - missing[i].min(missing[j])) as f64 {
                *cell = pearson(&ranks_beside(i, j), &ranks_beside(j, i));
            }
        }
    });
    matrix
}
