//! Cells that are merged down over several rows, such as a group's name. Only the first row stores the value.

use std::io::{BufReader, Cursor};

use calamine::{Data, Dimensions, Range, Sheets};
use quick_xml::events::{BytesStart, Event};

use super::sheet::Book;
use crate::files::{Account, Failed};

/// calamine does not report an OpenDocument file's merges.
fn in_open_document(file: &[u8], sheet: usize) -> Result<Vec<Dimensions>, Failed> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file))?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let number = |tag: &BytesStart, name: &str| {
        tag.try_get_attribute(name).ok().flatten().and_then(|given| given.value.parse::<u32>().ok()).unwrap_or(1)
    };
    let (mut merges, mut buffer, mut sheets) = (Vec::new(), Vec::new(), 0);
    let (mut row, mut next_row, mut column) = (0u32, 0u32, 0u32);
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(merges),
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => sheets += 1,
            _ if sheets != sheet + 1 => {}
            "table:table-row" => {
                (row, column) = (next_row, 0);
                next_row = row.saturating_add(number(&tag, "table:number-rows-repeated"));
            }
            "table:table-cell" | "table:covered-table-cell" => {
                if let (rows @ 2.., 1) =
                    (number(&tag, "table:number-rows-spanned"), number(&tag, "table:number-columns-spanned"))
                {
                    merges.push(Dimensions::new((row, column), (row.saturating_add(rows - 1), column)));
                }
                column = column.saturating_add(number(&tag, "table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

pub(super) fn fill(
    book: &mut Book,
    sheet: usize,
    range: &mut Range<Data>,
    account: &mut Account,
) -> Result<(), Failed> {
    let (Some((top, _)), Some((bottom, _))) = (range.start(), range.end()) else { return Ok(()) };
    // Finding the merges means reading the sheet again.
    if !range.cells().any(|(.., cell)| *cell == Data::Empty) {
        return Ok(());
    }
    let merges = match &mut book.sheets {
        Sheets::Xlsx(sheets) => sheets.merge_cells_by_sheet_name(&book.names[sheet]).unwrap_or_default(),
        Sheets::Xls(sheets) => sheets.merge_cells_by_sheet_name(&book.names[sheet]).unwrap_or_default(),
        Sheets::Ods(_) => in_open_document(&book.file, sheet)?,
        Sheets::Xlsb(_) => Vec::new(),
    };
    for merge in merges.iter().filter(|merge| merge.start.0 > top && merge.start.1 == merge.end.1) {
        let Some(value) = range.get_value(merge.start).cloned() else { continue };
        for row in merge.start.0 + 1..=merge.end.0.min(bottom) {
            range.set_value((row, merge.start.1), value.clone());
            account.decide("each merged cell repeated in the rows that it spans");
        }
    }
    Ok(())
}
