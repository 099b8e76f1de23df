//! Branch and bound over the terms to drop (Furnival and Wilson 1974; Hofmann, Gatu and
//! Kontoghiorghes 2007). Dropping a term never lowers the error, which rules whole branches out.
//!
//! A matrix here is of the outcome and then the terms that may still be dropped, which are swept in.

use crate::stats::{Real, Symmetric};

/// The best model of one size.
#[derive(Debug, Clone, Copy)]
pub struct Subset {
    /// A bit for each term that it has.
    pub terms: u64,
    ss_error: f64,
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
    size: u16,
}

impl Free {
    fn rows(self) -> std::ops::Range<usize> {
        usize::from(self.first_row)..usize::from(self.first_row + self.width)
    }
}

#[derive(Clone, Copy)]
struct Chosen {
    terms: u64,
    size: usize,
}

impl Chosen {
    fn without(self, free: Free) -> Chosen {
        Chosen { terms: self.terms & !(1 << free.term), size: self.size - usize::from(free.size) }
    }
}

/// Puts the terms' rows one after another, below the outcome's.
fn laid_out(terms: &[Free]) -> Vec<Free> {
    let mut end = 1;
    terms
        .iter()
        .map(|&free| Free {
            first_row: {
                end += free.width;
                end - free.width
            },
            ..free
        })
        .collect()
}

/// The matrix of the outcome and `others`, after `dropped` has left the model.
fn without<R: Real>(matrix: &Symmetric<R>, dropped: Free, others: &[Free]) -> Symmetric<R> {
    let mut rows = Vec::with_capacity(matrix.size());
    rows.push(0);
    others.iter().chain([&dropped]).for_each(|free| rows.extend(free.rows()));
    let mut smaller = matrix.select(&rows);
    dropped.rows().for_each(|_| smaller.eliminate_last());
    smaller
}

#[inline(always)]
fn error_without<R: Real>(matrix: &Symmetric<R>, dropped: Free) -> f64 {
    let row = dropped.rows().start;
    match dropped.width {
        1 => matrix[(0, 0)] - matrix[(row, 0)] * matrix[(row, 0)] / matrix[(row, row)],
        _ => without(matrix, dropped, &[])[(0, 0)],
    }
    .value()
}

/// How much cheaper two terms can be to drop together than apart: the largest correlation of their
/// estimates, each signed as its coefficient. By Cauchy and Schwarz, dropping k terms then costs at
/// least the sum of their own costs over 1 + (k − 1) times this.
fn overlap<R: Real>(matrix: &Symmetric<R>, free: &[Free]) -> f64 {
    if free.iter().any(|free| free.width != 1) {
        return f64::INFINITY;
    }
    let scale = |row: usize| (-matrix[(row, row)].value()).sqrt().recip().copysign(matrix[(row, 0)].value());
    let scales: Vec<f64> = (0..matrix.size()).map(scale).collect();
    let pairs = (2..matrix.size()).flat_map(|i| (1..i).map(move |j| (i, j)));
    pairs.map(|(i, j)| -matrix[(i, j)].value() * scales[i] * scales[j]).fold(0.0, f64::max)
}

struct Search<'a> {
    is_allowed: &'a dyn Fn(u64) -> bool,
    size: Size,
    best: Vec<Subset>,
}

impl Search<'_> {
    #[inline(always)]
    fn record(&mut self, Chosen { terms, size }: Chosen, ss_error: f64) {
        if ss_error < self.best[size].ss_error && (self.is_allowed)(terms) {
            let rivals = self.best[size..].iter_mut().take(if self.size == Size::Terms { 1 } else { usize::MAX });
            rivals.filter(|best| ss_error < best.ss_error).for_each(|best| *best = Subset { terms, ss_error });
        }
    }

    fn shrink<R: Real>(&mut self, matrix: &Symmetric<R>, free: &[Free], chosen: Chosen) {
        let mut ranked: Vec<(f64, Free)> = free.iter().map(|&free| (error_without(matrix, free), free)).collect();
        // The largest branches then lack the most useful terms, and are soonest ruled out.
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let free: Vec<Free> = ranked.iter().map(|(_, free)| *free).collect();
        let (own_error, overlap, mut droppable) = (matrix[(0, 0)].value(), overlap(matrix, &free), 0);
        for (at, &(error, dropped)) in ranked.iter().enumerate().rev() {
            let (smaller, later) = (chosen.without(dropped), &free[at + 1..]);
            self.record(smaller, error);
            let (mut cheapest, mut costs) = (ranked.iter().rev(), error - own_error);
            let could_win = |more: usize| {
                costs += cheapest.next().map_or(0.0, |(error, _)| error - own_error);
                // The margin keeps rounding from ruling a tie out.
                let least = (own_error + costs / (1.0 + more as f64 * overlap)) * (1.0 - 1e-9);
                least.max(error) < self.best[smaller.size - more].ss_error
            };
            if (1..=droppable).any(could_win) {
                self.shrink(&without(matrix, dropped, later), &laid_out(later), smaller);
            }
            droppable += usize::from(dropped.size);
        }
    }
}

/// `matrix` has every term swept in.
pub fn search<R: Real>(
    matrix: &Symmetric<R>,
    widths: &[usize],
    size: Size,
    is_allowed: &dyn Fn(u64) -> bool,
) -> Vec<Subset> {
    let term = |(term, &width): (u8, &usize)| Free {
        term,
        first_row: 0,
        width: width as u16,
        size: if size == Size::Terms { 1 } else { width as u16 },
    };
    let free = laid_out(&(0..).zip(widths).map(term).collect::<Vec<_>>());
    let all = Chosen { terms: (1 << free.len()) - 1, size: free.iter().map(|free| usize::from(free.size)).sum() };
    let mut search =
        Search { is_allowed, size, best: vec![Subset { terms: 0, ss_error: f64::INFINITY }; all.size + 1] };
    search.record(all, matrix[(0, 0)].value());
    search.shrink(matrix, &free, all);
    search.best
}
