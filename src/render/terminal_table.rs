//! Tables for a terminal: decimals line up, and a table too wide for the screen is split between
//! columns, so that no digit is ever cut.

use unicode_width::UnicodeWidthStr;

use super::grid::{Grid, GridColumn};
use super::terminal::{FAINT, HEADING, INDENT, Page, wrap};
use super::visible;
use crate::report::Table;

const GAP: usize = 2;
/// Text columns are wrapped, but not to less than this.
const NARROWEST_TEXT: usize = 24;

struct LaidOut {
    heading: String,
    /// The lines of each cell.
    cells: Vec<Vec<String>>,
    width: usize,
    is_numeric: bool,
}

impl LaidOut {
    fn new(page: &Page, column: &GridColumn, room: usize) -> LaidOut {
        let cells: Vec<Vec<String>> = match column.is_numeric {
            true => column.aligned([' '; 2]).into_iter().map(|cell| vec![cell]).collect(),
            false => column.cells.iter().map(|cell| wrap(&visible(cell), room.max(NARROWEST_TEXT))).collect(),
        };
        let heading = page.words(column.heading);
        let width = cells.iter().flatten().chain([&heading]).map(|line| line.width()).max().unwrap_or(0);
        LaidOut { heading, cells, width, is_numeric: column.is_numeric }
    }

    fn pad(&self, text: &str) -> String {
        let padding = " ".repeat(self.width.saturating_sub(text.width()));
        if self.is_numeric { padding + text } else { format!("{text}{padding}") }
    }
}

fn total_width<'a>(columns: impl IntoIterator<Item = &'a LaidOut>) -> usize {
    columns.into_iter().map(|column| column.width + GAP).sum::<usize>().saturating_sub(GAP)
}

/// Lays the columns out, and wraps the widest text if that makes the table fit.
fn lay_out(page: &Page, grid: &Grid, room: usize) -> Vec<LaidOut> {
    let mut columns: Vec<LaidOut> =
        grid.columns.iter().map(|column| LaidOut::new(page, column, room * 2 / 3)).collect();
    let widest = (0..columns.len()).filter(|&at| !columns[at].is_numeric).max_by_key(|&at| columns[at].width);
    if let Some(at) = widest
        && let Some(left) = (room + columns[at].width).checked_sub(total_width(&columns))
        && left >= NARROWEST_TEXT
    {
        columns[at] = LaidOut::new(page, &grid.columns[at], left);
    }
    columns
}

/// Shares the columns out into as few panels as fit, and as evenly as it can.
fn panels(columns: &[LaidOut], labels: usize, room: usize) -> Vec<Vec<&LaidOut>> {
    let (labels, rest) = columns.split_at(labels.min(columns.len()));
    let split = |room: usize| {
        let mut panels: Vec<Vec<&LaidOut>> = vec![labels.iter().collect()];
        // The two ends of an interval stay together.
        for unit in rest.chunk_by(|_, next| next.heading == "high") {
            let last = &panels[panels.len() - 1];
            if last.len() > labels.len() && total_width(last.iter().copied().chain(unit)) > room {
                panels.push(labels.iter().collect());
            }
            panels.last_mut().expect("there is a first panel").extend(unit);
        }
        panels
    };
    let fewest = split(room);
    if fewest.len() == 1 {
        return fewest;
    }
    (room / 2..room).map(split).find(|panels| panels.len() == fewest.len()).unwrap_or(fewest)
}

pub(super) fn write(page: &mut Page, table: &Table) {
    let grid = Grid::of(table, page.digits);
    let room = page.screen.width.saturating_sub(INDENT.len());
    let columns = lay_out(page, &grid, room);
    if !table.title.0.is_empty() {
        page.wrapped(&page.words(&table.title), "", "", HEADING);
    }
    for (at, panel) in panels(&columns, table.label_fields, room).iter().enumerate() {
        if at > 0 {
            page.gap();
        }
        write_panel(page, &grid, panel);
    }
    for footnote in &grid.footnotes {
        page.wrapped(&page.words(footnote), INDENT, INDENT, FAINT);
    }
}

fn write_panel(page: &mut Page, grid: &Grid, panel: &[&LaidOut]) {
    let line = |text: &dyn Fn(&LaidOut) -> &str| {
        let cells: Vec<String> = panel.iter().map(|column| column.pad(text(column))).collect();
        format!("{INDENT}{}", cells.join(&" ".repeat(GAP)))
    };
    let rule = if page.screen.ascii { "-" } else { "─" }.repeat(total_width(panel.iter().copied()));
    let rule = format!("{INDENT}{}", page.paint(FAINT, &rule));
    if panel.iter().any(|column| !column.heading.is_empty()) {
        page.line(&line(&|column| &column.heading));
        page.line(&rule);
    }
    for row in 0..grid.rows {
        if row == grid.body_rows {
            if grid.is_cut {
                page.line(&format!("{INDENT}..."));
            }
            page.line(&rule);
        }
        for part in 0..panel.iter().map(|column| column.cells[row].len()).max().unwrap_or(0) {
            page.line(&line(&|column| column.cells[row].get(part).map_or("", String::as_str)));
        }
    }
}
