//! Cells that are merged down over several rows, such as a group's name. Only the first row stores the value.

use calamine::{Data, Range, Sheets};

use super::sheet::Book;
use crate::files::Account;

pub(super) fn fill(book: &mut Book, sheet: usize, range: &mut Range<Data>, account: &mut Account) {
    let (Some((top, _)), Some((bottom, _))) = (range.start(), range.end()) else { return };
    // Finding the merges means reading the sheet again.
    if !range.cells().any(|(.., cell)| *cell == Data::Empty) {
        return;
    }
    let merges = match &mut book.sheets {
        Sheets::Xlsx(sheets) => sheets.merge_cells_by_sheet_name(&book.names[sheet]).unwrap_or_default(),
        Sheets::Xls(sheets) => sheets.merge_cells_by_sheet_name(&book.names[sheet]).unwrap_or_default(),
        Sheets::Ods(_) => book.survey.merges.get(sheet).cloned().unwrap_or_default(),
        Sheets::Xlsb(_) => Vec::new(),
    };
    for merge in merges.iter().filter(|merge| merge.start.0 > top) {
        let Some(value) = range.get_value(merge.start).cloned() else { continue };
        for row in merge.start.0 + 1..=merge.end.0.min(bottom) {
            range.set_value((row, merge.start.1), value.clone());
            account.decide("each merged cell repeated in the rows that it spans");
        }
    }
}
