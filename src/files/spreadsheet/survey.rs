//! What calamine does not report of a workbook, or reports too late.

use std::io::{BufRead, BufReader, Cursor, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use rust_xlsxwriter::utility::row_col_to_cell;

use crate::diagnostic::{mistake, thousands};
use crate::files::Failed;

/// The most cells, empty ones too, in the rectangle that a sheet uses.
const MOST_CELLS: u64 = 50_000_000;

#[derive(Default)]
pub(super) struct Survey {
    /// Those of each sheet of an OpenDocument file.
    pub merges: Vec<Vec<Dimensions>>,
    /// Whether the program that wrote the file left its formulas for Excel to work out.
    pub awaits_calculation: bool,
}

pub(super) fn cell_name((row, column): (u32, u32)) -> String {
    row_col_to_cell(row, column as u16)
}

/// Takes a cell into the rectangle that ends at `corner`, all of which calamine will hold in memory.
pub(super) fn reach(corner: &mut (u32, u32), (row, column): (u32, u32)) -> Result<(), Failed> {
    *corner = (corner.0.max(row), corner.1.max(column));
    if (u64::from(corner.0) + 1).saturating_mul(u64::from(corner.1) + 1) > MOST_CELLS {
        let place = cell_name((corner.0.min(u32::MAX - 1), corner.1.min(16_383)));
        return Err(mistake!("too_large", "A sheet reaches cell {place}, which spans more than {} cells", thousands(MOST_CELLS as usize);
            "Delete any stray cell far from the table, or save the sheet as CSV.").into());
    }
    Ok(())
}

impl Survey {
    pub fn of(file: &[u8]) -> Result<Survey, Failed> {
        let mut survey = Survey::default();
        let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(file)) else { return Ok(survey) };
        if let Ok(mut part) = archive.by_name("xl/workbook.xml") {
            let mut settings = Vec::new();
            part.read_to_end(&mut settings)?;
            survey.awaits_calculation = memchr::memmem::find(&settings, b"fullCalcOnLoad=\"1\"").is_some();
        }
        if let Ok(content) = archive.by_name("content.xml") {
            survey.merges = open_document(BufReader::new(content))?;
        }
        Ok(survey)
    }
}

/// Checks each sheet's size, and gives its merges.
fn open_document(content: impl BufRead) -> Result<Vec<Vec<Dimensions>>, Failed> {
    let given = |tag: &BytesStart, name: &str| {
        tag.try_get_attribute(name).ok().flatten().map(|given| given.value.parse::<u32>())
    };
    let number = |tag: &BytesStart, name: &str| given(tag, name).and_then(Result::ok).unwrap_or(1).max(1);
    let (mut xml, mut buffer, mut sheets) =
        (quick_xml::Reader::from_reader(content), Vec::new(), Vec::<Vec<Dimensions>>::new());
    let (mut rows, mut column, mut corner) = (0u32..0, 0u32, (0, 0));
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(sheets),
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => {
                sheets.push(Vec::new());
                (rows, corner) = (0..0, (0, 0));
            }
            "table:table-row" => {
                (rows, column) = (rows.end..rows.end.saturating_add(number(&tag, "table:number-rows-repeated")), 0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                if let (spanned @ 2.., Some(merges)) = (number(&tag, "table:number-rows-spanned"), sheets.last_mut()) {
                    merges
                        .push(Dimensions::new((rows.start, column), (rows.start.saturating_add(spanned - 1), column)));
                }
                column = column.saturating_add(number(&tag, "table:number-columns-repeated"));
                if given(&tag, "office:value-type").is_some() {
                    reach(&mut corner, (rows.end.saturating_sub(1), column - 1))?;
                }
            }
            _ => {}
        }
    }
}
