//! Where a table's data starts, and its columns' names and labels.

use super::head::{Head, is_import_id, is_spanned};
use super::{Account, Request, cells};
use crate::data::Column;
use crate::diagnostic::{count, some_of};

/// The trimmed cells of one row.
pub(super) type Record = Vec<String>;

/// How many rows are looked at.
pub(super) const HEAD_ROWS: usize = 200;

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

/// Gives `Pre_a` and `Pre_b` for `a` and `b` under one `Pre`.
fn joined_names(names: &Record, below: &Record) -> Record {
    let mut heading = "";
    let join = |(at, name): (usize, &'_ String)| {
        heading = if name.is_empty() { heading } else { &names[at] };
        let is_grouped = name.is_empty() || is_spanned(names, below, at + 1);
        match below.get(at).filter(|own| is_grouped && !own.is_empty()) {
            Some(own) if heading.is_empty() => own.clone(),
            Some(own) if heading.chars().chain(own.chars()).all(char::is_alphanumeric) => format!("{heading}_{own}"),
            Some(own) => format!("{heading} {own}"),
            None => name.clone(),
        }
    };
    names.iter().enumerate().map(join).collect()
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
        let top = if request.skip.is_some() {
            occupied(0)
        } else {
            let names = head.header();
            names - usize::from(head.starts_above(names, request.header))
        };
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
