//! Finds the blank cells of a table that is lined up with spaces, by where its values stand.

use std::ops::Range;

use crate::files::layout::usual_width;

/// Where each of a line's cells stands, in characters.
fn places(line: &str, cells: &str) -> Option<Vec<Range<usize>>> {
    let (mut rest, mut end) = (line, 0);
    let place = |cell: &str| {
        let (before, after) = rest.split_once(cell)?;
        let start = end + before.chars().count();
        (rest, end) = (after, start + cell.chars().count());
        Some(start..end)
    };
    cells.split('\t').map(place).collect()
}

/// `tabbed` is `text` with tabs between its values. This adds a tab for each blank cell, if some rows
/// are short and the full ones show beyond doubt which columns their values are in.
pub(super) fn with_blank_cells(text: &str, tabbed: &str) -> Option<String> {
    let widths = || tabbed.lines().filter(|line| !line.is_empty()).map(|line| line.split('\t').count());
    let width = usual_width(widths()).max(widths().next()?);
    // A last line without its break may have been cut short.
    if widths().all(|found| found == width) || text.contains('\t') || !text.ends_with('\n') {
        return None;
    }
    let rows = || text.lines().zip(tabbed.lines()).map(|(line, cells)| (places(line, cells), cells));
    let full = rows().filter_map(|(places, _)| places.filter(|places| places.len() == width));
    let columns = full.reduce(|columns, row| {
        columns.iter().zip(row).map(|(column, cell)| column.start.min(cell.start)..column.end.max(cell.end)).collect()
    })?;
    if columns.windows(2).any(|pair| pair[0].end >= pair[1].start) {
        return None;
    }
    let column_of = |cell: &Range<usize>| {
        let at = columns.iter().position(|column| column.start == cell.start || column.end == cell.end)?;
        let is_clear =
            |(other, column): (usize, &Range<usize>)| other == at || column.end < cell.start || cell.end < column.start;
        columns.iter().enumerate().all(is_clear).then_some(at)
    };
    let mut mended = String::with_capacity(tabbed.len());
    for (places, cells) in rows() {
        let found: Option<Vec<usize>> = places.and_then(|places| places.iter().map(column_of).collect());
        match found.filter(|found| found.len() < width && !cells.is_empty() && found.is_sorted_by(|a, b| a < b)) {
            Some(found) => {
                let mut row = vec![""; width];
                found.into_iter().zip(cells.split('\t')).for_each(|(at, cell)| row[at] = cell);
                mended += &row.join("\t");
            }
            None => mended += cells,
        }
        mended.push('\n');
    }
    (!mended.lines().eq(tabbed.lines())).then_some(mended)
}
