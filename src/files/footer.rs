//! Finds the rows below a table that are not data: notes and totals.

use super::cells::{self, is_gap, is_total, is_typed};
use super::layout::{Record, filled, quote};
use super::{Account, Request};
use crate::data::NumberFormat;

/// How many of a table's last rows are looked at.
pub(super) const TAIL_ROWS: usize = 60;

pub(super) struct Tail<'a> {
    /// The last rows of the table.
    pub rows: &'a [Record],
    pub width: usize,
    pub decimal: NumberFormat,
    /// The numbers of a column above a row of `rows`, if the whole table is at hand.
    pub numbers_above: Option<&'a dyn Fn(usize, usize) -> Vec<f64>>,
}

fn is_statistic(cell: &str) -> bool {
    const WORDS: [&str; 10] =
        ["sd", "std", "stdev", "standard deviation", "se", "variance", "median", "min", "max", "count"];
    is_total(cell) || WORDS.contains(&cell.trim_end_matches(':').to_lowercase().as_str())
}

impl Tail<'_> {
    /// How many of the rows are data.
    pub fn data_rows(&self, request: &Request, account: &mut Account) -> usize {
        let last_before = |end: usize| self.rows[..end].iter().rposition(|row| filled(row) > 0);
        if let Some(footer) = request.footer {
            return (0..footer).fold(self.rows.len(), |end, _| last_before(end).unwrap_or(0));
        }
        let mut end = self.rows.len();
        while let Some(at) = last_before(end).filter(|&at| at > 0) {
            // A Mean with an SD below it is judged by the Mean.
            let is_summary = |above: &usize| self.rows[*above].first().is_some_and(|cell| is_statistic(cell));
            let at = (1..=at).rev().take_while(is_summary).last().unwrap_or(at);
            let kind = match () {
                () if self.is_note(at) => "note",
                () if self.is_totals(at, account) => "totals row",
                () => break,
            };
            for row in self.rows[at..end].iter().filter(|row| filled(row) > 0) {
                account.decide(format!("without the {kind} at the end ({})", quote(row)));
            }
            end = at;
        }
        end
    }

    fn is_note(&self, at: usize) -> bool {
        let is_lone_text = |row: &Record| {
            filled(row) == 1 && row.iter().all(|cell| !is_typed(cell) && (cell.is_empty() || !is_gap(cell)))
        };
        let row = &self.rows[at];
        let text = row.iter().find(|cell| !cell.is_empty()).map(|cell| cell.to_lowercase()).unwrap_or_default();
        let announced = ["note:", "notes:", "note.", "source:", "sources:", "```", "* ", "# ", "©"]
            .iter()
            .any(|start| text.starts_with(start));
        let set_apart = self.rows[..at].iter().rev().find(|row| !is_lone_text(row)).is_some_and(|row| filled(row) == 0);
        let is_sentence = row.len() < self.width && text.split(' ').count() > 3;
        (announced && !row.iter().skip(1).any(|cell| is_typed(cell)) && (self.width > 1 || text == "```"))
            || (self.width > 1 && is_lone_text(row) && (set_apart || is_sentence))
    }

    fn is_totals(&self, at: usize, account: &mut Account) -> bool {
        let row = &self.rows[at];
        let label = row.iter().position(|cell| is_total(cell));
        let is_regular = |column: usize| self.rows[..at].iter().any(|above| above.get(column) == row.get(column));
        if label.is_some_and(is_regular) {
            return false;
        }
        let Some(numbers_above) = self.numbers_above else { return label.is_some() };
        let read = |cell: &str| self.decimal.read(cell).or_else(|| cells::number(cell));
        let numbers: Vec<(usize, f64)> =
            row.iter().enumerate().filter_map(|(column, cell)| Some((column, read(cell)?))).collect();
        let adds_up = |&(column, value): &(usize, f64)| {
            let above = numbers_above(column, at);
            let sum: f64 = above.iter().sum();
            let near = |target: f64, share: f64| (value - target).abs() <= share * target.abs();
            match label {
                Some(_) => near(sum, 0.01) || near(sum / above.len() as f64, 0.01),
                None => above.iter().filter(|&&value| value != 0.0).count() > 2 && near(sum, 1e-9),
            }
        };
        match label {
            // A label in a column of numbers cannot be data, whatever the row adds up to.
            Some(column)
                if numbers.is_empty() || !numbers_above(column, at).is_empty() || numbers.iter().any(adds_up) =>
            {
                true
            }
            Some(_) => {
                account.warn("possible_total", format!("The row at the end ({}) is kept as data, because its numbers are not the columns' totals. To leave it out, add footer={}.", quote(row), self.rows[at..].iter().filter(|row| filled(row) > 0).count()));
                false
            }
            None => numbers.len() >= 2 && read(&row[0]).is_none() && numbers.iter().all(adds_up),
        }
    }
}
