//! Finds the header among a table's first rows: below titles and export details, above units.

use super::cells::{self, is_gap, is_typed};
use super::{Account, Request};
use crate::data::Column;
use crate::diagnostic::{count, some_of};

/// The trimmed cells of one row.
pub(super) type Record = Vec<String>;

/// How many rows are looked at, and how far down among them the header may be.
pub(super) const HEAD_ROWS: usize = 200;
const LOWEST_HEADER: usize = 40;

pub(super) struct Layout {
    /// Distinct names, one for each column.
    pub names: Vec<String>,
    /// Whether the file gave the column no name, so that it can be dropped if it is empty too.
    pub unnamed: Vec<bool>,
    /// The second row of a header that has one.
    labels: Record,
    /// The first row of data.
    pub body: usize,
}

pub(super) fn filled(row: &Record) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

/// The number of cells in each row that has any.
pub(super) fn widths(rows: &[Record]) -> impl Iterator<Item = usize> {
    rows.iter().filter(|row| filled(row) > 0).map(Vec::len)
}

/// The most common, and the larger of two as common.
pub(super) fn usual_width(widths: impl Iterator<Item = usize>) -> usize {
    let mut widths: Vec<usize> = widths.collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|alike| alike.len()).map_or(0, |alike| alike[0])
}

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

    fn is_data(&self, row: &'a Record) -> bool {
        let typed = self.typed_cells(row).filter(|cell| is_typed(cell)).count();
        self.is_wide(row) && typed > 0 && 2 * typed >= self.typed_cells(row).count()
    }

    /// Whether the row has words above the numbers.
    pub fn is_names(&self, row: &'a Record) -> bool {
        self.is_wide(row) && !self.is_data(row) && (self.typed.is_empty() || self.typed_cells(row).next().is_some())
    }

    fn is_units(&self, row: &'a Record) -> bool {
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
        let stem = |cell: &'a String| cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_like_those_below = |(at, cell): (usize, &'a String)| {
            let mut below =
                self.rows.iter().rev().take_while(|other| !std::ptr::eq(*other, row)).filter_map(|other| other.get(at));
            !is_gap(cell) && !self.typed.contains(&at) && below.any(|other| stem(other) == stem(cell))
        };
        self.typed_cells(row).any(is_answer) || row.iter().enumerate().any(is_like_those_below)
    }

    /// Whether `row` names the columns under a heading that spans several, such as a question's options.
    fn continues(&self, names: &Record, row: &'a Record) -> bool {
        !row.iter().any(|cell| is_typed(cell))
            && self.typed_cells(row).next().is_some()
            && (0..names.len()).any(|at| is_spanned(names, row, at))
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
            distinct(at) > distinct(best) && !rows[at].iter().any(|cell| is_typed(cell) || is_import_id(cell))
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
    fn is_numbered_header(&self, at: usize) -> bool {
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
fn is_spanned(names: &Record, below: &Record, at: usize) -> bool {
    names.get(at).is_some_and(String::is_empty)
        && below.get(at).is_some_and(|cell| !cell.is_empty())
        && names[..at].iter().any(|name| !name.is_empty())
}

/// Gives `Pre_a` and `Pre_b` for `a` and `b` under one `Pre`.
fn joined_names(names: &Record, below: &Record) -> Record {
    let mut heading = "";
    let join = |(at, name): (usize, &'_ String)| {
        heading = if name.is_empty() { heading } else { &names[at] };
        let is_grouped = is_spanned(names, below, at) || (!name.is_empty() && is_spanned(names, below, at + 1));
        match below.get(at).filter(|own| is_grouped && !own.is_empty()) {
            Some(own) if heading.chars().chain(own.chars()).all(char::is_alphanumeric) => format!("{heading}_{own}"),
            Some(own) => format!("{heading} {own}"),
            None => name.clone(),
        }
    };
    names.iter().enumerate().map(join).collect()
}

/// The third row of a Qualtrics export.
fn is_import_id(cell: &str) -> bool {
    cell.starts_with('{') && cell.contains("ImportId")
}

pub(super) fn quote(row: &Record) -> String {
    let text = row.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(", ");
    if text.chars().count() > 40 {
        format!("\"{}…\"", text.chars().take(40).collect::<String>())
    } else {
        format!("\"{text}\"")
    }
}

impl Layout {
    /// `rows` must hold a row that is not empty.
    pub fn find(rows: &[Record], request: &Request, account: &mut Account) -> Layout {
        let head = Head::new(rows);
        let occupied = |from: usize| (from..rows.len()).find(|&at| filled(&rows[at]) > 0).unwrap_or(rows.len());
        let top = if request.skip.is_some() { occupied(0) } else { head.header() };
        let above: Vec<&Record> = rows[..top].iter().filter(|row| filled(row) > 0).collect();
        if let Some(first) = above.first() {
            account.decide(format!("without {} above the header ({})", count(above.len(), "row"), quote(first)));
        }
        let height = request.header.unwrap_or_else(|| {
            if head.is_data(&rows[top]) && !head.is_numbered_header(top) {
                account.warn("no_header", format!("The first row ({}) looks like data, so the columns are named x1, x2 and so on. If it holds their names, add header=true.", quote(&rows[top])));
                return 0;
            }
            let next = occupied(top + 1);
            let is_qualtrics = rows.get(top + 2).is_some_and(|row| row.iter().any(|cell| is_import_id(cell)));
            let is_header = next + 1 < rows.len() && (head.is_units(&rows[next]) || head.continues(&rows[top], &rows[next]));
            let height = if is_qualtrics { 3 } else if is_header { next - top + 1 } else { 1 };
            if height > 1 {
                account.decide(format!("with the row below the header as labels, not data ({}; header=1 keeps it)", quote(&rows[next])));
            }
            height
        });
        let body = (top + height).min(rows.len());
        let width = usual_width(widths(&rows[body..]));
        let mut given = if height == 0 { vec![String::new(); width] } else { rows[top].clone() };
        let mut labels =
            rows[(top + 1).min(body)..body].iter().find(|row| filled(row) > 0).cloned().unwrap_or_default();
        given = joined_names(&given, &labels);
        let lower = || rows[body..].iter().filter(|row| filled(row) > 0);
        if width == given.len() + 1
            && lower().all(|row| row.len() == width)
            && lower().any(|row| !row[width - 1].is_empty())
        {
            account.decide("with the first value of each row as row_name");
            given.insert(0, "row_name".into());
            labels.insert(0, String::new());
        }
        while given.len() > width.max(1) && given.last().is_some_and(String::is_empty) {
            given.pop();
        }
        if let Some(groups) = rows[..top].last().filter(|_| height == 1).and_then(|above| group_labels(above, &given)) {
            account.decide("with the groups above the header in the columns' labels");
            labels = groups;
        }
        let unnamed = given.iter().map(String::is_empty).collect();
        Layout { names: distinct_names(&given, height > 0, account), unnamed, labels, body }
    }

    /// Adds a column's label, and drops one that has neither a name nor a value.
    pub fn finish(&self, at: usize, column: Column, account: &mut Account) -> Option<Column> {
        if self.unnamed[at] && column.missing() == column.len() {
            return None;
        }
        if self.unnamed[at] && self.names[at].starts_with("column") {
            account.decide(format!("with a column that has no name as {}", self.names[at]));
        }
        let label = self
            .labels
            .get(at)
            .filter(|label| !label.starts_with(['-', ':']) && !label.is_empty() && **label != self.names[at]);
        let label = label.map(|label| {
            if label.starts_with(['(', '[']) { format!("{} {label}", self.names[at]) } else { label.clone() }
        });
        Some(if label.is_some() { column.with_meta(|meta| meta.label = label) } else { column })
    }
}

/// Such as `Before mean` and `After mean`, where only the row above tells repeated names apart.
fn group_labels(above: &Record, names: &Record) -> Option<Record> {
    let mut group = "";
    let label = |(at, name): (usize, &String)| {
        group = above.get(at).filter(|cell| !cell.is_empty()).map_or(group, String::as_str);
        format!("{group} {name}").trim().to_string()
    };
    let labels: Record = names.iter().enumerate().map(label).collect();
    let distinct = |row: &Record| row.iter().collect::<foldhash::HashSet<_>>().len();
    (distinct(&labels) > distinct(names)).then_some(labels)
}

/// Names every column, and no two alike.
pub(super) fn distinct_names(given: &[String], has_header: bool, account: &mut Account) -> Vec<String> {
    let tidy = |name: &String| {
        cells::compose(cells::unguard(name))
            .split(['\r', '\n'])
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let given: Vec<String> = given.iter().map(tidy).collect();
    let reserved: foldhash::HashSet<&String> = given.iter().collect();
    let mut names = indexmap::IndexSet::new();
    let mut copies: foldhash::HashMap<&String, usize> = Default::default();
    let mut renamed = Vec::new();
    for (at, name) in given.iter().enumerate() {
        let stem = if name.is_empty() {
            format!("{}{}", if has_header { "column" } else { "x" }, at + 1)
        } else {
            name.clone()
        };
        let mut candidate = stem.clone();
        while names.contains(&candidate) || (candidate != *name && reserved.contains(&candidate)) {
            let copy = copies.entry(name).or_insert(1);
            *copy += 1;
            candidate = format!("{stem}_{copy}");
        }
        if !name.is_empty() && candidate != *name {
            renamed.push(candidate.clone());
        }
        names.insert(candidate);
    }
    if !renamed.is_empty() {
        account.warn(
            "repeated_name",
            format!("Some columns share a name, so the later ones are called {}.", some_of(renamed)),
        );
    }
    names.into_iter().collect()
}
