//! A design matrix as a recipe over shared columns.

use std::ops::Range;
use std::sync::Arc;

use super::Precision;
use crate::data::{NO_CODE, Numbers, Rows};
use crate::stats::Real;
use crate::stats::simd::BLOCK;

/// A term with more columns than this is handled as counts and sums, not as dummies.
const WIDEST_DENSE_TERM: usize = 12;

/// How a category's levels become columns.
#[derive(Debug, Clone, PartialEq)]
pub struct Contrast {
    pub codes: Arc<Vec<u32>>,
    pub levels: usize,
    /// The level that has no column of its own, if there is one.
    pub reference: Option<usize>,
    /// Whether the reference counts as −1 in every column, not as 0.
    pub sum_to_zero: bool,
}

impl Contrast {
    pub fn width(&self) -> usize {
        self.levels - usize::from(self.reference.is_some())
    }

    /// The level that a column stands for.
    pub fn level(&self, column: usize) -> usize {
        column + usize::from(self.reference.is_some_and(|reference| column >= reference))
    }

    #[inline(always)]
    fn column(&self, level: usize) -> Option<usize> {
        match self.reference {
            Some(reference) if level == reference => None,
            Some(reference) => Some(level - usize::from(level > reference)),
            None => Some(level),
        }
    }
}

/// A product of powers of numbers, in one column for each combination of its categories' columns.
#[derive(Debug, Clone, Default)]
pub struct Term {
    pub powers: Vec<(Numbers, u32)>,
    /// The first category's columns vary fastest.
    pub contrasts: Vec<Contrast>,
}

impl Term {
    pub fn of(numbers: Numbers) -> Term {
        Term { powers: vec![(numbers, 1)], contrasts: Vec::new() }
    }

    pub fn has_columns_of(&self, other: &Term) -> bool {
        self.powers
            .iter()
            .map(|(numbers, power)| (&numbers[..], power))
            .eq(other.powers.iter().map(|(numbers, power)| (&numbers[..], power)))
            && self.contrasts == other.contrasts
    }

    pub fn width(&self) -> usize {
        self.contrasts.iter().map(Contrast::width).fold(1, usize::saturating_mul)
    }

    /// The level of each category in one of the term's columns.
    pub fn levels(&self, mut column: usize) -> impl Iterator<Item = usize> + '_ {
        self.contrasts.iter().map(move |contrast| {
            let own = column % contrast.width();
            column /= contrast.width();
            contrast.level(own)
        })
    }

    /// Whether the term is wide, with at most one value in each row that is not zero.
    pub(super) fn is_sparse(&self) -> bool {
        self.width() > WIDEST_DENSE_TERM && !self.contrasts.iter().any(|contrast| contrast.sum_to_zero)
    }
}

/// The columns are the constant, then each term's. The last term is the outcome.
#[derive(Debug, Clone)]
pub struct Design {
    pub terms: Vec<Term>,
    /// The rows of the terms' columns that are used. None of them has a missing value.
    pub rows: Rows,
    pub weights: Option<Numbers>,
}

/// Where one of a design's columns comes from.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub term: &'a Term,
    /// The column's position in the term, and in the design.
    pub within: usize,
    pub index: usize,
}

static CONSTANT_TERM: Term = Term { powers: Vec::new(), contrasts: Vec::new() };

impl Design {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.terms.iter().map(Term::width).fold(1, usize::saturating_add)
    }

    /// The columns of each term.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let mut end = 1;
        let span = |term: &Term| {
            end += term.width();
            end - term.width()..end
        };
        self.terms.iter().map(span).collect()
    }

    /// Every column that is written out in blocks, and the first column of each sparse term.
    pub(super) fn places(&self) -> (Vec<Place<'_>>, Vec<Place<'_>>) {
        let (mut dense, mut sparse) = (vec![Place { term: &CONSTANT_TERM, within: 0, index: 0 }], Vec::new());
        for (term, span) in self.terms.iter().zip(self.spans()) {
            let mut places = span.enumerate().map(|(within, index)| Place { term, within, index });
            if term.is_sparse() { sparse.extend(places.next()) } else { dense.extend(places) }
        }
        (dense, sparse)
    }

    /// Calls `visit` with each slot of `out` and the value of `source` in the matching row.
    #[inline(always)]
    pub(super) fn zip<S: Copy, T>(&self, source: &[S], rows: &Range<usize>, out: &mut [T], visit: impl Fn(&mut T, S)) {
        match self.rows.picks() {
            None => out.iter_mut().zip(&source[rows.clone()]).for_each(|(slot, &value)| visit(slot, value)),
            Some(picks) => {
                out.iter_mut().zip(&picks[rows.clone()]).for_each(|(slot, &row)| visit(slot, source[row as usize]));
            }
        }
    }

    /// Writes the product of a term's numbers. Powers are formed in `R`, since rounding them to
    /// `f64` would cost a high polynomial half its digits.
    #[inline(always)]
    fn write_product<R: Real>(&self, term: &Term, rows: &Range<usize>, out: &mut [R]) {
        out.fill(R::from(1.0));
        for (numbers, power) in &term.powers {
            for _ in 0..*power {
                self.zip(numbers, rows, out, |slot, value| *slot = *slot * R::from(value));
            }
        }
    }

    /// Writes some rows of a column, less `shift`.
    #[inline(always)]
    pub(super) fn write_dense<R: Real>(&self, place: Place, shift: f64, rows: &Range<usize>, out: &mut [R]) {
        let (term, shift) = (place.term, R::from(shift));
        if let ([(numbers, 1)], []) = (&term.powers[..], &term.contrasts[..]) {
            return self.zip(numbers, rows, out, |slot, value| *slot = R::from(value) - shift);
        }
        self.write_product(term, rows, out);
        for (contrast, level) in term.contrasts.iter().zip(term.levels(place.within)) {
            let opposite = contrast.reference.filter(|_| contrast.sum_to_zero).map_or(NO_CODE, |level| level as u32);
            self.zip(&contrast.codes, rows, out, |slot, code| {
                *slot = *slot * R::from(f64::from(i32::from(code == level as u32) - i32::from(code == opposite)));
            });
        }
        out.iter_mut().for_each(|slot| *slot = *slot - shift);
    }

    /// Writes each row's one value in a sparse term, and which of the term's columns holds it. A row
    /// at a reference level gets a zero in the first column.
    #[inline(always)]
    pub(super) fn write_sparse<R: Real>(
        &self,
        term: &Term,
        rows: &Range<usize>,
        values: &mut [R],
        columns: &mut [u32],
    ) {
        self.write_product(term, rows, values);
        columns.fill(0);
        let mut stride = 1;
        for contrast in &term.contrasts {
            let column = |code: u32| contrast.column(code as usize);
            self.zip(&contrast.codes, rows, columns, |slot, code| *slot += (column(code).unwrap_or(0) * stride) as u32);
            self.zip(&contrast.codes, rows, values, |slot, code| {
                if column(code).is_none() {
                    *slot = R::default();
                }
            });
            stride *= contrast.width();
        }
    }

    /// Multiplies each row by its weight, or by the root of it.
    #[inline(always)]
    pub(super) fn weigh<R: Real>(&self, rows: &Range<usize>, out: &mut [R], root: bool) {
        match &self.weights {
            Some(weights) if root => {
                self.zip(weights, rows, out, |slot, weight| *slot = *slot * R::from(weight).sqrt())
            }
            Some(weights) => self.zip(weights, rows, out, |slot, weight| *slot = *slot * R::from(weight)),
            None => {}
        }
    }

    /// The same design over copies of only the rows in use, so that positions and rows agree.
    pub fn compact(&self) -> Design {
        let Some(picks) = self.rows.picks() else { return self.clone() };
        let numbers = |values: &Numbers| picks.iter().map(|&row| values[row as usize]).collect::<Numbers>();
        let mut terms = self.terms.clone();
        for term in &mut terms {
            term.powers.iter_mut().for_each(|(values, _)| *values = numbers(values));
            term.contrasts.iter_mut().for_each(|contrast| {
                contrast.codes = Arc::new(picks.iter().map(|&row| contrast.codes[row as usize]).collect())
            });
        }
        Design { terms, rows: Rows::All(picks.len()), weights: self.weights.as_ref().map(numbers) }
    }

    /// The values of one column.
    pub fn column(&self, index: usize) -> Vec<f64> {
        let mut pick = vec![0.0.into(); self.width()];
        pick[index] = 1.0.into();
        self.combine(&pick, &vec![0.0; pick.len()], Precision::Double)
    }

    /// Consecutive blocks of `rows`.
    pub(super) fn blocks(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        crate::parallel::ranges(rows, BLOCK)
    }
}
