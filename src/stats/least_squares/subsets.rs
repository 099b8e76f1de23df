//! Work over all the subsets of a model's terms.

pub use super::subset_search::Size;
use super::subset_search::{Subset, search};
use super::{CrossProducts, Sweep};
use crate::stats::{Real, Symmetric};

/// The cross-products of what a model leaves of some terms' columns and of the outcome, which is first.
#[derive(Clone)]
struct Remainder {
    matrix: Symmetric,
    /// What each column had to begin with, to tell when nothing is left of it.
    scales: Vec<f64>,
}

impl Remainder {
    fn of(sweep: &Sweep, columns: impl Iterator<Item = usize>) -> Remainder {
        let kept: Vec<usize> = std::iter::once(sweep.products.outcome()).chain(columns).collect();
        let matrix = Symmetric::from_fn(kept.len(), |i, j| sweep.get(kept[i], kept[j]));
        Remainder { matrix, scales: kept.iter().map(|&column| sweep.products.variation(column).value()).collect() }
    }

    fn ss_error(&self) -> f64 {
        self.matrix[(0, 0)].value().max(0.0)
    }

    /// Puts the last `width` columns into the model.
    fn absorb(&mut self, width: usize) {
        for last in (self.matrix.size() - width..self.matrix.size()).rev() {
            if self.matrix[(last, last)].value() > 1e-24 * self.scales[last] {
                self.matrix.eliminate_last();
            }
            self.matrix.truncate(last);
        }
    }

    fn discard(&mut self, width: usize) {
        self.matrix.truncate(self.matrix.size() - width);
    }
}

/// The most terms whose orders are averaged over. The work doubles with each.
pub const MOST_AVERAGED_TERMS: usize = 20;

/// Each term's gain in R², averaged over every order of entry (Lindeman, Merenda and Gold 1980).
pub fn average_shares(products: &CrossProducts, terms: &[Vec<usize>]) -> Vec<f64> {
    fn visit(mut left: Remainder, widths: &[usize], chosen: u32, found: &mut impl FnMut(u32, f64)) {
        let Some((&width, earlier)) = widths.split_last() else { return found(chosen, left.ss_error()) };
        let mut with = left.clone();
        with.absorb(width);
        visit(with, earlier, chosen | 1 << earlier.len(), found);
        left.discard(width);
        visit(left, earlier, chosen, found);
    }
    let count = terms.len();
    // The share of the orders in which a term comes after exactly these `before` others.
    let weights: Vec<f64> = (0..count)
        .map(|before| 1.0 / (count as f64 * statrs::function::factorial::binomial(count as u64 - 1, before as u64)))
        .collect();
    let start = Remainder::of(&Sweep::new(products), terms.iter().flatten().copied());
    let (total, mut shares) = (start.ss_error(), vec![0.0; count]);
    visit(start, &terms.iter().map(Vec::len).collect::<Vec<_>>(), 0, &mut |chosen, ss_error| {
        let (size, r2) = (chosen.count_ones() as usize, 1.0 - ss_error / total);
        for (term, share) in shares.iter_mut().enumerate() {
            *share += if chosen >> term & 1 == 1 { weights[size - 1] * r2 } else { -weights[size] * r2 };
        }
    });
    shares
}

/// The most terms that best subsets will search among.
pub const MOST_SEARCHED_TERMS: usize = 40;

/// For each size from 0, the allowed subset of `terms` with the least error. `full` holds them all.
pub fn best_subsets(full: &Sweep, terms: &[Vec<usize>], size: Size, is_allowed: &dyn Fn(u64) -> bool) -> Vec<Subset> {
    /// Up to this variance inflation, `f64` tells apart any two errors that differ in their tenth digit.
    const MILD_INFLATION: f64 = 1e4;
    let Remainder { matrix, scales } = Remainder::of(full, terms.iter().flatten().copied());
    let widths: Vec<usize> = terms.iter().map(Vec::len).collect();
    let is_mild = |row: usize| -matrix[(row, row)].value() * scales[row] < MILD_INFLATION;
    if (1..matrix.size()).all(is_mild) && scales[0] < MILD_INFLATION * matrix[(0, 0)].value() {
        search(&Symmetric::from_fn(matrix.size(), |i, j| matrix[(i, j)].value()), &widths, size, is_allowed)
    } else {
        search(&matrix, &widths, size, is_allowed)
    }
}
