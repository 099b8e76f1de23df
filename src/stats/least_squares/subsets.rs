//! Work over all the subsets of a model's terms.

use super::sweep::pivot_on;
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
                pivot_on(&mut self.matrix, last, false);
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
