//! Tells a table's first rows apart: titles, names, units and data.

use super::cells::{self, is_gap, is_typed};
use super::layout::{Record, filled};

/// How far down the header may be.
const LOWEST_HEADER: usize = 40;

/// What the lower rows show about the columns.
pub(super) struct Head<'a> {
    rows: &'a [Record],
    /// The columns that are mostly numbers or dates.
    typed: Vec<usize>,
    /// How many columns hold anything.
    used: usize,
}

impl<'a> Head<'a> {
    pub fn new(rows: &'a [Record]) -> Self {
        let occupied: Vec<&Record> = rows.iter().filter(|row| filled(row) > 0).collect();
        let lower = &occupied[(occupied.len() / 2).max(occupied.len().saturating_sub(12))..];
        let values = |at: usize| lower.iter().filter_map(move |row| row.get(at)).filter(|cell| !is_gap(cell));
        let columns = 0..lower.iter().map(|row| row.len()).max().unwrap_or(0);
        let typed =
            columns.clone().filter(|&at| 2 * values(at).filter(|cell| is_typed(cell)).count() > values(at).count());
        let holds_any = |&at: &usize| lower.iter().any(|row| row.get(at).is_some_and(|cell| !cell.is_empty()));
        Head { rows, typed: typed.collect(), used: columns.filter(holds_any).count() }
    }

    fn typed_cells(&self, row: &'a Record) -> impl Iterator<Item = &'a String> {
        self.typed.iter().filter_map(|&at| row.get(at)).filter(|cell| !is_gap(cell))
    }

    fn is_wide(&self, row: &Record) -> bool {
        filled(row) * 2 > self.used || (filled(row) == 1 && self.used == 2 && row.len() > 1 && row[0].is_empty())
    }

    pub fn is_data(&self, row: &'a Record) -> bool {
        let typed = self.typed_cells(row).filter(|cell| is_typed(cell)).count();
        self.is_wide(row) && typed > 0 && 2 * typed >= self.typed_cells(row).count()
    }

    /// Whether the row has words above the numbers.
    pub fn is_names(&self, row: &'a Record) -> bool {
        self.is_wide(row) && !self.is_data(row) && (self.typed.is_empty() || self.typed_cells(row).next().is_some())
    }

    pub fn is_units(&self, row: &'a Record) -> bool {
        const UNITS: [&str; 30] = [
            "mm", "cm", "m", "km", "g", "kg", "mg", "ml", "l", "s", "ms", "sec", "min", "h", "days", "months", "years",
            "%", "°c", "°f", "usd", "eur", "$", "€", "lb", "lbs", "in", "units", "points", "count",
        ];
        let is_unit = |cell: &String| {
            let bracketed = cell.starts_with(['(', '[']) && cell.ends_with([')', ']']) && !is_typed(cell);
            cell.is_empty()
                || bracketed
                || cell.trim_matches(':').bytes().all(|letter| letter == b'-')
                || UNITS.contains(&cell.to_lowercase().as_str())
        };
        let words: Vec<&String> = self.typed_cells(row).collect();
        let distinct = words.iter().collect::<foldhash::HashSet<_>>().len();
        let all_words =
            words.iter().all(|word| !is_typed(word) && !word.starts_with(|first: char| first.is_ascii_digit()));
        !words.is_empty()
            && (row.iter().all(is_unit)
                || (all_words && distinct >= 2 && words.len() == self.typed.len() && !self.is_odd_case(row)))
    }

    /// Whether a row with words in place of its numbers is still a case, such as `P01, <5, refused`.
    fn is_odd_case(&self, row: &'a Record) -> bool {
        const NO_ANSWERS: [&str; 8] = ["refused", "missing", "unknown", "none", "absent", "n.a.", "n.d.", "dk"];
        let is_answer = |cell: &String| {
            cell.starts_with(['<', '>', '≤', '≥']) || NO_ANSWERS.contains(&cell.to_lowercase().as_str())
        };
        let has_answers = 2 * self.typed_cells(row).filter(|cell| is_answer(cell)).count() >= self.typed.len();
        (has_answers && !row[0].is_empty()) || self.resembles_cases(row)
    }

    /// Whether it has a text that the rows below have too, or an identifier like theirs.
    fn resembles_cases(&self, row: &'a Record) -> bool {
        let stem = |cell: &'a String| cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_like_those_below = |(at, cell): (usize, &'a String)| {
            let mut below =
                self.rows.iter().rev().take_while(|other| !std::ptr::eq(*other, row)).filter_map(|other| other.get(at));
            let is_alike = |other: &'a String| other == cell || (stem(other) == stem(cell) && stem(cell) != cell);
            !is_gap(cell) && !self.typed.contains(&at) && below.any(is_alike)
        };
        !row[0].is_empty() && row.iter().enumerate().any(is_like_those_below)
    }

    /// Whether `row` names the columns under a heading that spans several, such as a question's options.
    pub fn continues(&self, names: &Record, row: &'a Record) -> bool {
        // A case would start with its name or number.
        let starts_unlike_a_case = row.first().is_some_and(|first| first.is_empty() || names.first() == Some(first))
            || (self.typed.contains(&0) && is_spanned(names, row, 1));
        starts_unlike_a_case
            && !row.iter().any(|cell| is_typed(cell))
            && self.typed_cells(row).next().is_some()
            && (0..names.len()).any(|at| is_spanned(names, row, at))
    }

    /// Whether the header starts one row above the names at `at`. `height` is what the user gave.
    pub fn starts_above(&self, at: usize, height: Option<usize>) -> bool {
        let Some(above) = self.rows[..at].last().filter(|above| filled(above) > 0) else { return false };
        let row = &self.rows[at];
        match height {
            Some(height) => self.rows[at + 1..].iter().take(height.saturating_sub(1)).any(|row| self.is_data(row)),
            None => {
                let has_headings =
                    filled(above) > 1 && !above[0].is_empty() && !above.iter().any(|cell| is_typed(cell));
                has_headings && row[0].is_empty() && self.continues(above, row)
            }
        }
    }

    /// The row that holds the names, or else the first row of data.
    pub fn header(&self) -> usize {
        let rows = &self.rows[..self.rows.len().min(LOWEST_HEADER)];
        let first_wide =
            rows.iter().position(|row| self.is_wide(row)).or(rows.iter().position(|row| filled(row) > 0)).unwrap_or(0);
        if self.typed.is_empty() {
            return first_wide;
        }
        // Export details can look like data, but an empty row parts them from the real header.
        let restarts = |&at: &usize| {
            filled(&rows[at - 1]) == 0
                && self.is_names(&rows[at])
                && filled(&rows[at]) >= filled(&rows[first_wide])
                && !self.is_units_of(at, first_wide)
        };
        let start = (first_wide + 1..rows.len().min(first_wide + 12)).find(restarts).unwrap_or(first_wide);
        let data = (start..rows.len()).find(|&at| self.is_data(&rows[at])).unwrap_or(start);
        let distinct = |at: usize| rows[at].iter().filter(|cell| !is_gap(cell)).collect::<foldhash::HashSet<_>>().len();
        let is_fuller = |at: usize, best: usize| {
            distinct(at) > distinct(best)
                && !rows[at].iter().any(|cell| is_typed(cell) || is_import_id(cell))
                && !self.resembles_cases(&rows[at])
        };
        let could_be_above = |best: usize| {
            rows[best].iter().skip(1).take(self.used.saturating_sub(1)).any(String::is_empty)
                || rows[best].len() < self.used
                || 2 * distinct(best) <= self.used
        };
        (start..data).fold(start, |best, at| if is_fuller(at, best) && could_be_above(best) { at } else { best })
    }

    /// Whether the row at `at` repeats the header, or is its units after an empty row.
    fn is_units_of(&self, at: usize, header: usize) -> bool {
        self.rows[at] == self.rows[header]
            || self.rows[at].iter().all(|cell| cell.is_empty() || cell.starts_with(['(', '[']))
    }

    /// Whether a first row of numbers is more likely years or item numbers than data.
    pub fn is_numbered_header(&self, at: usize) -> bool {
        let numbers =
            |row: &'a Record| self.typed_cells(row).map(|cell| cell.parse::<i32>().ok()).collect::<Option<Vec<i32>>>();
        let are_years = |numbers: &[i32]| numbers.iter().all(|year| (1800..2200).contains(year));
        let Some(first) = numbers(&self.rows[at]) else {
            return self.typed_cells(&self.rows[at]).any(|cell| {
                !is_typed(cell) || cells::number(cell).is_none() && self.typed.len() > 1 && self.all_dates(at)
            });
        };
        let years_below = self.rows.get(at + 1).and_then(numbers).is_some_and(|next| are_years(&next));
        (are_years(&first) && !years_below) || (first.len() > 3 && first.iter().copied().eq(1..=first.len() as i32))
    }

    fn all_dates(&self, at: usize) -> bool {
        let is_date = |cell: &String| is_typed(cell) && cells::number(cell).is_none() && cells::truth(cell).is_none();
        self.typed_cells(&self.rows[at]).all(is_date)
            && !self.rows.get(at + 1).is_some_and(|next| self.typed_cells(next).all(is_date))
    }
}

/// Whether only the second row of a header names this column, under a heading further left.
pub(super) fn is_spanned(names: &Record, below: &Record, at: usize) -> bool {
    names.get(at).is_some_and(String::is_empty)
        && below.get(at).is_some_and(|cell| !cell.is_empty())
        && names[..at].iter().any(|name| !name.is_empty())
}

/// The third row of a Qualtrics export.
pub(super) fn is_import_id(cell: &str) -> bool {
    cell.starts_with('{') && cell.contains("ImportId")
}
