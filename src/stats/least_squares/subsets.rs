//! Work over all the subsets of a model's terms.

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

/// The best model of one size.
#[derive(Debug, Clone, Copy)]
pub struct Subset {
    /// A bit for each term that it has.
    pub terms: u64,
    pub ss_error: f64,
}

/// Branch and bound over the terms to drop (Furnival and Wilson 1974; Hofmann, Gatu and
/// Kontoghiorghes 2007). Dropping a term never lowers the error, which rules whole branches out.
struct BestSubsets<'a> {
    is_allowed: &'a dyn Fn(u64) -> bool,
    size: Size,
    best: Vec<Subset>,
}

/// What makes subsets rivals.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// Having the same number of terms.
    Terms,
    /// Having no more than some number of columns.
    Columns,
}

/// A term that may still be dropped, and its rows in the matrix.
#[derive(Clone, Copy)]
struct Free {
    term: u8,
    first_row: u16,
    width: u16,
}

impl Free {
    fn rows(self) -> std::ops::Range<usize> {
        usize::from(self.first_row)..usize::from(self.first_row + self.width)
    }
}

/// Puts the terms' rows one after another, below the outcome's.
fn laid_out(terms: impl Iterator<Item = Free>) -> impl Iterator<Item = Free> {
    terms.scan(1, |end, free| Some(Free { first_row: std::mem::replace(end, *end + free.width), ..free }))
}

/// The matrix of the outcome and `kept`, after `dropped` has left the model.
fn without<R: Real>(matrix: &Symmetric<R>, dropped: Free, kept: impl Iterator<Item = Free>) -> Symmetric<R> {
    let mut rows = Vec::with_capacity(matrix.size());
    rows.extend(std::iter::once(0).chain(kept.chain([dropped]).flat_map(Free::rows)));
    let mut smaller = matrix.select(&rows);
    dropped.rows().for_each(|_| smaller.eliminate_last());
    smaller
}

fn error_without<R: Real>(matrix: &Symmetric<R>, dropped: Free) -> f64 {
    let row = dropped.rows().start;
    match dropped.width {
        1 => matrix[(0, 0)] - matrix[(row, 0)] * matrix[(row, 0)] / matrix[(row, row)],
        _ => without(matrix, dropped, std::iter::empty())[(0, 0)],
    }
    .value()
}

impl BestSubsets<'_> {
    fn size_of(&self, free: Free) -> usize {
        if self.size == Size::Terms { 1 } else { free.width.into() }
    }

    fn record(&mut self, terms: u64, size: usize, ss_error: f64) {
        if ss_error < self.best[size].ss_error && (self.is_allowed)(terms) {
            let rivals = self.best[size..].iter_mut().take(if self.size == Size::Terms { 1 } else { usize::MAX });
            rivals.filter(|best| ss_error < best.ss_error).for_each(|best| *best = Subset { terms, ss_error });
        }
    }

    fn explore<R: Real>(
        &mut self,
        matrix: &Symmetric<R>,
        free: &mut dyn Iterator<Item = Free>,
        terms: u64,
        size: usize,
    ) {
        let mut errors = Vec::with_capacity(matrix.size());
        errors.extend(free.map(|free| (error_without(matrix, free), free)));
        // The largest branches then lack the most useful terms, and are soonest ruled out.
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut droppable = 0;
        for (at, &(error, dropped)) in errors.iter().enumerate().rev() {
            let (terms, size) = (terms & !(1 << dropped.term), size - self.size_of(dropped));
            self.record(terms, size, error);
            if self.best[size - droppable..size].iter().any(|best| error < best.ss_error) {
                let later = errors[at + 1..].iter().map(|(_, free)| *free);
                self.explore(&without(matrix, dropped, later.clone()), &mut laid_out(later), terms, size);
            }
            droppable += self.size_of(dropped);
        }
    }
}

/// For each size from 0, the allowed subset with the least error. `full` holds them all.
pub fn best_subsets(full: &Sweep, terms: &[Vec<usize>], size: Size, is_allowed: &dyn Fn(u64) -> bool) -> Vec<Subset> {
    /// Up to this variance inflation, `f64` tells apart any two errors that differ in their tenth digit.
    const MILD_INFLATION: f64 = 1e4;
    let (start, all) = (Remainder::of(full, terms.iter().flatten().copied()), (1 << terms.len()) - 1);
    let largest = if size == Size::Terms { terms.len() } else { start.matrix.size() - 1 };
    let mut search =
        BestSubsets { is_allowed, size, best: vec![Subset { terms: 0, ss_error: f64::INFINITY }; largest + 1] };
    search.record(all, largest, start.ss_error());
    let (matrix, free) = (&start.matrix, (0..).zip(terms));
    let mut free = laid_out(free.map(|(term, columns)| Free { term, first_row: 0, width: columns.len() as u16 }));
    if (1..matrix.size()).all(|row| -matrix[(row, row)].value() * start.scales[row] < MILD_INFLATION) {
        search.explore(&Symmetric::from_fn(matrix.size(), |i, j| matrix[(i, j)].value()), &mut free, all, largest);
    } else {
        search.explore(matrix, &mut free, all, largest);
    }
    search.best
}
