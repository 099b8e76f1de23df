//! A table as readers get it, in any format: the rows that are shown, with their cells rounded.

use crate::data::{Cell, readable};
use crate::diagnostic::count;
use crate::report::{Audience, Field, Printed, Prose, Style, Table};

/// Columns past this many are left to JSON and files.
const MOST_COLUMNS: usize = 60;

pub struct Grid<'a> {
    pub columns: Vec<GridColumn<'a>>,
    pub rows: usize,
    /// The totals start at this row.
    pub body_rows: usize,
    /// Whether rows were cut before the totals.
    pub is_cut: bool,
    pub footnotes: Vec<Prose>,
}

pub struct GridColumn<'a> {
    pub heading: &'a Prose,
    pub is_numeric: bool,
    pub cells: Vec<String>,
}

impl<'a> Grid<'a> {
    pub fn of(table: &'a Table, digits: usize) -> Grid<'a> {
        let body = table.len() - table.total_rows;
        let body_rows = body.min(table.limit);
        let rows: Vec<usize> = (0..body_rows).chain(body..table.len()).collect();
        let fields: Vec<&Field> = table.fields.iter().filter(|field| field.audience != Audience::Programs).collect();
        let columns = fields.iter().take(MOST_COLUMNS).map(|field| GridColumn::of(field, &rows, digits)).collect();
        let cut = body - body_rows + table.omitted_rows;
        let mut footnotes = Vec::new();
        let left_out = [(cut, "more row"), (fields.len().saturating_sub(MOST_COLUMNS), "more column")];
        let left_out: Vec<String> =
            left_out.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
        if !left_out.is_empty() {
            footnotes.push(format!("Not shown: {}.", left_out.join(" and ")).into());
        }
        footnotes.extend(table.footnotes.iter().cloned());
        Grid { columns, rows: rows.len(), body_rows, is_cut: cut > 0, footnotes }
    }
}

impl Grid<'_> {
    /// Puts a row of dots where rows were cut before the totals.
    pub fn mark_cut(&mut self) {
        if self.is_cut && self.body_rows < self.rows {
            self.columns.iter_mut().for_each(|column| column.cells.insert(self.body_rows, "…".into()));
            (self.rows, self.body_rows) = (self.rows + 1, self.body_rows + 1);
        }
    }
}

impl<'a> GridColumn<'a> {
    /// The cells, padded on the right so that numbers set flush right line up at their decimal
    /// points. `blanks` are as wide as a digit and as a point.
    pub fn aligned(&self, [digit, point]: [char; 2]) -> Vec<String> {
        let tail = |cell: &str| cell.find(['.', 'e', '*']).map_or(0, |at| cell[at..].chars().count());
        let is_aligned = self.is_numeric && !self.cells.iter().any(|cell| cell.ends_with(']'));
        let longest = self.cells.iter().filter(|_| is_aligned).map(|cell| tail(cell)).max().unwrap_or(0);
        let padding = |cell: &str| (tail(cell)..longest).map(|place| if place == 0 { point } else { digit });
        self.cells.iter().map(|cell| cell.chars().chain(padding(cell)).collect()).collect()
    }

    /// The same, for type that is not fixed in width.
    pub fn padded(&self) -> Vec<String> {
        self.aligned(['\u{2007}', '\u{2008}'])
    }

    pub fn longest(&self) -> usize {
        self.padded().iter().map(|cell| cell.chars().count()).max().unwrap_or(0)
    }

    fn of(field: &'a Field, rows: &[usize], digits: usize) -> Self {
        let cell = |&row: &usize| {
            let text = match field.cells.shown(row) {
                Cell::Missing => String::new(),
                Cell::Number(value) => field.style.format(value, digits),
                other => other.to_string(),
            };
            text + field.marks.get(row).unwrap_or(&"")
        };
        let mut cells: Vec<String> = rows.iter().map(cell).collect();
        let holds_numbers = field.cells.as_numbers().is_some() && field.cells.meta().value_labels.is_empty();
        // Text in a number's style, such as an interval, is set as numbers are.
        let is_numeric =
            holds_numbers || (field.style != Style::Data && cells.iter().any(|cell| cell.ends_with([']', ')'])));
        if holds_numbers && matches!(field.style, Style::Data | Style::Working) {
            even_out_decimals(&mut cells);
        }
        GridColumn { heading: &field.heading, is_numeric, cells }
    }
}

/// Writes 21 as 21.0 when it stands above 22.8.
fn even_out_decimals(cells: &mut [String]) {
    let decimals = |cell: &str| cell.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let is_plain = |cell: &str| !cell.is_empty() && !cell.contains('e');
    let most = cells.iter().filter(|cell| is_plain(cell)).map(|cell| decimals(cell)).max().unwrap_or(0);
    for cell in cells.iter_mut().filter(|cell| is_plain(cell) && most > 0) {
        let zeros = "0".repeat(most - decimals(cell));
        *cell += &if cell.contains('.') { zeros } else { format!(".{zeros}") };
    }
}

/// The arguments of `print` as one line.
pub fn printed_line(values: &[Printed], digits: usize) -> String {
    const MOST_ITEMS: usize = 50;
    let item = |printed: &Printed, row: usize| match printed.values.shown(row) {
        Cell::Number(value) if printed.is_truth => (value != 0.0).to_string(),
        Cell::Number(value) => readable(value, digits + 4),
        text @ Cell::Text(_) if printed.is_list => text.quoted(),
        other => other.to_string(),
    };
    let whole = |printed: &Printed| {
        let length = printed.values.len();
        let mut items: Vec<String> = (0..length.min(MOST_ITEMS)).map(|row| item(printed, row)).collect();
        items.extend((length > MOST_ITEMS).then(|| format!("… {}", count(length - MOST_ITEMS, "more value"))));
        if printed.is_list { format!("[{}]", items.join(", ")) } else { items.concat() }
    };
    values.iter().map(whole).collect::<Vec<_>>().join(" ")
}
