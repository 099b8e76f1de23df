//! Writes .xlsx files that load back exactly.

use std::io::{self, Seek, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::{DATES_AS_TEXT, EXACT};
use crate::data::{Cell, Column, Dataset, Values};

/// Excel's number for 1970-01-01.
const SERIAL_OF_1970: f64 = 25_569.0;

pub(in crate::files) fn write(data: &Dataset, out: impl Write + Seek + Send) -> io::Result<()> {
    if data.len() >= 1 << 20 || data.width() > 1 << 14 {
        return Err(io::Error::other("a sheet holds 1,048,575 rows and 16,384 columns; use .csv or .parquet"));
    }
    workbook(data).and_then(|mut book| book.save_to_writer(out)).map_err(io::Error::other)
}

/// Excel has no dates before March 1900, so a column with any is written as text.
fn has_early_dates(column: &Column) -> bool {
    matches!(&column.values, Values::Date(days) if days.extent().min + SERIAL_OF_1970 < 61.0)
}

fn workbook(data: &Dataset) -> Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    // With a fixed date, saving the same data again gives the same file.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    book.define_name(EXACT, "=data!$A$1")?;
    for (at, _) in data.columns.values().enumerate().filter(|(_, column)| has_early_dates(column)) {
        book.define_name(format!("{DATES_AS_TEXT}{at}"), "=data!$A$1")?;
    }
    // The rows go through a scratch file, which takes a fraction of the memory.
    let sheet = book.add_worksheet_with_constant_memory()?;
    sheet.set_name("data")?.set_freeze_panes(1, 0)?;
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|shape| Format::new().set_num_format(shape));
    for (across, (name, column)) in (0..).zip(&data.columns) {
        let widths = column.cells().take(100).map(|cell| cell.to_string().chars().count());
        let width = widths.fold(name.chars().count(), usize::max).clamp(8, 40);
        sheet
            .write_string_with_format(0, across, name, &Format::new().set_bold())?
            .set_column_width(across, width as f64 + 2.0)?;
    }
    for (down, row) in (1..).zip(0..data.len()) {
        crate::activity::checkpoint();
        for (across, column) in (0..).zip(data.columns.values()) {
            match column.cell(row) {
                Cell::Number(value) => sheet.write_number(down, across, value)?,
                Cell::Date(days) if !has_early_dates(column) => sheet.write_number_with_format(
                    down,
                    across,
                    days + SERIAL_OF_1970,
                    if days.fract() == 0.0 { &day } else { &moment },
                )?,
                // An empty row would be taken for a gap in the table.
                Cell::Missing if across == 0 && data.columns.values().all(|column| column.is_missing(row)) => {
                    sheet.write_formula(down, across, rust_xlsxwriter::Formula::new("=NA()").set_result("#N/A"))?
                }
                Cell::Missing => sheet,
                text => sheet.write_string(down, across, text.to_string())?,
            };
        }
    }
    Ok(book)
}
