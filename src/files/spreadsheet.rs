//! Excel and OpenDocument spreadsheets.

use std::io::{self, Seek, Write};
use std::path::Path;

use calamine::{Data, Reader};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::footer::{TAIL_ROWS, Tail};
use super::layout::{HEAD_ROWS, Layout, Record};
use super::typing::{Typing, decimal_clue};
use super::{Account, Failed, Request, assemble, cells};
use crate::data::{Cell, Column, Dataset, NumberFormat, Texts, Values, dates};
use crate::diagnostic::{mistake, nearest, some_of};

/// A defined name that marks a workbook as one of ours, whose cells mean just what they are.
const EXACT: &str = "statscript_table";
/// Excel's number for 1970-01-01.
const SERIAL_OF_1970: f64 = 25_569.0;

fn date_of(cell: &Data) -> Option<f64> {
    match cell {
        // Less than a day is a time of day.
        Data::DateTime(moment) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let date = jiff::civil::Date::new(year as i16, month as i8, day as i8).ok()?;
            let time =
                ((f64::from(hour) * 60.0 + f64::from(minute)) * 60.0 + f64::from(second)) * 1e3 + f64::from(milli);
            Some(dates::from_milliseconds(dates::to_milliseconds(dates::from_civil(date.into())) as f64 + time))
        }
        Data::DateTimeIso(text) => dates::parse_iso(text),
        _ => None,
    }
}

/// A time or a duration is in seconds.
fn number_of(cell: &Data) -> Option<f64> {
    match cell {
        Data::Int(whole) => Some(*whole as f64),
        Data::Float(value) => Some(*value).filter(|value| value.is_finite()),
        Data::Bool(truth) => Some(f64::from(*truth)),
        Data::DateTime(time) if date_of(cell).is_none() => Some((time.as_f64() * 86_400_000.0).round() / 1e3),
        Data::DurationIso(text) => text.parse::<jiff::SignedDuration>().ok().map(|time| time.as_secs_f64()),
        _ => None,
    }
}

fn text_of(cell: &Data) -> String {
    match (cell, date_of(cell), number_of(cell)) {
        (Data::Bool(truth), ..) => truth.to_string(),
        (_, Some(days), _) => dates::format(days),
        (_, _, Some(value)) => value.to_string(),
        (other, ..) => cells::trim(&other.to_string()).into(),
    }
}

fn choose_sheet(names: &[String], wanted: Option<&str>) -> Result<usize, Failed> {
    let Some(wanted) = wanted else { return Ok(0) };
    let by_number =
        wanted.parse::<usize>().ok().filter(|number| (1..=names.len()).contains(number)).map(|number| number - 1);
    names.iter().position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase()).or(by_number).ok_or_else(|| {
        let hint = nearest(wanted, names.iter().map(String::as_str)).map_or(String::new(), |near| format!("Did you mean \"{near}\"? "));
        mistake!("unknown_sheet", "There is no sheet \"{wanted}\""; "{hint}The sheets are {}.", some_of(names.iter().map(|name| format!("\"{name}\"")))).into()
    })
}

pub(super) fn read(path: &Path, request: &Request, account: &mut Account) -> Result<Dataset, Failed> {
    let mut book =
        calamine::open_workbook_auto_from_rs(io::Cursor::new(std::sync::Arc::<[u8]>::from(std::fs::read(path)?)))?;
    let names = book.sheet_names();
    let mut at = choose_sheet(&names, request.sheet.as_deref())?;
    let is_shown = |at: usize| {
        book.sheets_metadata().get(at).is_some_and(|sheet| sheet.visible == calamine::SheetVisible::Visible)
    };
    let later: Vec<usize> = (0..names.len()).filter(|&at| request.sheet.is_none() && is_shown(at)).collect();
    let (mut range, mut first_with_text) = (calamine::Range::empty(), None);
    for candidate in if later.is_empty() { vec![at] } else { later } {
        (at, range) = (candidate, book.worksheet_range(names.get(candidate).map_or("", String::as_str))?);
        // A cover sheet has a few lines of text and no table.
        if range
            .rows()
            .filter(|row| {
                row.iter().any(|cell| number_of(cell).is_some())
                    || row.iter().filter(|cell| **cell != Data::Empty).count() > 1
            })
            .count()
            > 1
            || range.height() > 12
        {
            break;
        }
        first_with_text = first_with_text.or((!range.is_empty()).then(|| (at, range.clone())));
        (at, range) = first_with_text.clone().unwrap_or((at, range));
    }
    if names.len() > 1 && request.sheet.is_none() {
        account.decide(format!(
            "from the sheet \"{}\", and not {}",
            names[at],
            some_of(names.iter().filter(|name| **name != names[at]).map(|name| format!("\"{name}\"")))
        ));
    }
    let merges = match &mut book {
        calamine::Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(&names[at]).unwrap_or_default(),
        calamine::Sheets::Xls(book) => book.merge_cells_by_sheet_name(&names[at]).unwrap_or_default(),
        _ => Vec::new(),
    };
    fill_merged_rows(&mut range, &merges, account);
    let skipped = request.skip.unwrap_or(0).saturating_sub(range.start().map_or(0, |(row, _)| row as usize));
    let rows: Vec<&[Data]> = range.rows().skip(skipped).collect();
    if rows.iter().all(|row| is_empty(row)) {
        return Err(
            mistake!("empty_file", "There is nothing in the sheet \"{}\"", names[at]; "Choose another with sheet=.")
                .into(),
        );
    }
    let is_exact = book.defined_names().iter().any(|(name, _)| name == EXACT);
    let exactly = Request { skip: request.skip.or(Some(0)), header: request.header.or(Some(1)), ..request.clone() };
    Ok(table(
        &rows,
        if is_exact && !is_empty(rows[0]) && rows[0].iter().all(|cell| matches!(cell, Data::String(_))) {
            &exactly
        } else {
            request
        },
        is_exact,
        account,
    ))
}

/// A cell merged down over several rows, such as a group's name, is stored only in the first.
fn fill_merged_rows(range: &mut calamine::Range<Data>, merges: &[calamine::Dimensions], account: &mut Account) {
    let (Some((top, _)), Some((bottom, _))) = (range.start(), range.end()) else { return };
    let mut has_filled = false;
    for merge in merges.iter().filter(|merge| merge.start.0 > top && merge.start.1 == merge.end.1) {
        let Some(value) = range.get_value(merge.start).cloned() else { continue };
        for row in merge.start.0 + 1..=merge.end.0.min(bottom) {
            range.set_value((row, merge.start.1), value.clone());
            has_filled = true;
        }
    }
    if has_filled {
        account.decide("each merged cell repeated in the rows that it spans".to_string());
    }
}

fn is_empty(row: &[Data]) -> bool {
    row.iter()
        .all(|cell| matches!(cell, Data::Empty) || matches!(cell, Data::String(text) if cells::trim(text).is_empty()))
}

fn table(rows: &[&[Data]], request: &Request, is_exact: bool, account: &mut Account) -> Dataset {
    let records = |rows: &[&[Data]]| rows.iter().map(|row| row.iter().map(text_of).collect()).collect::<Vec<Record>>();
    let rows = &rows[rows.iter().position(|row| !is_empty(row)).unwrap_or(0)..];
    let layout = Layout::find(&records(&rows[..rows.len().min(HEAD_ROWS)]), request, account);
    let mut body = rows[layout.body..].to_vec();
    body.truncate(body.iter().rposition(|row| !is_empty(row)).map_or(0, |last| last + 1));
    let first = body.len().saturating_sub(TAIL_ROWS + request.footer.unwrap_or(0));
    let numbers_above =
        |column: usize, above: usize| body[..first + above].iter().filter_map(|row| number_of(&row[column])).collect();
    let tail = Tail {
        rows: &records(&body[first..]),
        width: layout.names.len(),
        decimal: NumberFormat::Point,
        numbers_above: Some(&numbers_above),
    };
    body.truncate(first + tail.data_rows(request, account));
    body.retain(|row| !is_empty(row));
    let typed_in = body
        .iter()
        .take(HEAD_ROWS)
        .flat_map(|row| row.iter())
        .filter_map(|cell| if let Data::String(text) = cell { Some(text.as_str()) } else { None });
    let typing =
        Typing { request, decimal: request.decimal.or_else(|| decimal_clue(typed_in)), points_may_group: false };
    let column = |(at, name): (usize, &String)| {
        if !request.wants(name) && !layout.unnamed[at] {
            return Some((name.clone(), None));
        }
        let column = typed(&body.iter().map(|row| &row[at]).collect::<Vec<_>>(), name, &typing, is_exact, account);
        Some((name.clone(), Some(layout.finish(at, column, account)?)))
    };
    assemble(body.len(), layout.names.iter().enumerate().filter_map(column))
}

fn typed(column: &[&Data], name: &str, typing: &Typing, is_exact: bool, account: &mut Account) -> Column {
    let all = |read: fn(&Data) -> Option<f64>| {
        let value = |cell: &&Data| read(cell).or(matches!(cell, Data::Empty | Data::Error(_)).then_some(f64::NAN));
        column.iter().map(value).collect::<Option<crate::data::Numbers>>().filter(|_| typing.request.missing.is_empty())
    };
    if let Some(values) = all(number_of).map(Values::Number).or_else(|| all(date_of).map(Values::Date)) {
        return values.into();
    }
    // A real number among numbers typed as text is spelt so that it reads the same with either decimal mark.
    let has_marks = column
        .iter()
        .any(|cell| matches!(cell, Data::String(text) if text.contains(',') && cells::number(text).is_some()));
    let spell = |cell: &Data| match (cell, format!("{:e}", number_of(cell).unwrap_or(0.0)).split_once('e')) {
        (Data::Float(_), Some((digits, power))) if has_marks => {
            let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            format!("{}e{}", digits.replace('.', ""), power.parse::<i32>().unwrap_or(0) - decimals as i32)
        }
        _ => text_of(cell),
    };
    let texts: Texts = column.iter().map(|cell| Some(spell(cell)).filter(|text| !text.is_empty())).collect();
    // Text such as 007 was made text on purpose.
    let is_code =
        |word: &str| word.len() > 1 && word.starts_with('0') && word.bytes().all(|letter| letter.is_ascii_digit());
    let is_all_text = column.iter().all(|cell| matches!(cell, Data::String(_) | Data::Empty));
    if is_all_text && typing.request.missing.is_empty() && (is_exact || texts.words.iter().any(|word| is_code(word))) {
        return if is_exact {
            texts
        } else {
            texts.map_words(|word| (!cells::is_blank(word)).then(|| word.to_string()))
        }
        .into();
    }
    typing.column(name, &texts, account)
}

pub(super) fn write(data: &Dataset, out: impl Write + Seek + Send) -> io::Result<()> {
    if data.len() >= 1 << 20 || data.width() > 1 << 14 {
        return Err(io::Error::other("a sheet holds 1,048,575 rows and 16,384 columns; use .csv or .parquet"));
    }
    workbook(data).and_then(|mut book| book.save_to_writer(out)).map_err(io::Error::other)
}

fn workbook(data: &Dataset) -> Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    // With a fixed date, saving the same data again gives the same file.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    book.define_name(EXACT, "=data!$A$1")?;
    let sheet = book.add_worksheet().set_name("data")?.set_freeze_panes(1, 0)?;
    let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(|shape| Format::new().set_num_format(shape));
    for (across, (name, column)) in (0..).zip(&data.columns) {
        let width = column
            .cells()
            .take(100)
            .map(|cell| cell.to_string().chars().count())
            .chain([name.chars().count()])
            .max()
            .unwrap_or(0);
        sheet
            .write_string_with_format(0, across, name, &Format::new().set_bold())?
            .set_column_width(across, width.clamp(8, 40) as f64 + 2.0)?;
        // Excel has no dates before March 1900, so a column with any is written as text.
        let is_early = column.cells().any(|cell| matches!(cell, Cell::Date(days) if days + SERIAL_OF_1970 < 61.0));
        for (down, cell) in (1..).zip(column.cells()) {
            match cell {
                Cell::Number(value) => sheet.write_number(down, across, value)?,
                Cell::Date(days) if !is_early => sheet.write_number_with_format(
                    down,
                    across,
                    days + SERIAL_OF_1970,
                    if days.fract() == 0.0 { &day } else { &moment },
                )?,
                // An empty row would be taken for a gap in the table.
                Cell::Missing
                    if across == 0 && data.columns.values().all(|column| column.is_missing(down as usize - 1)) =>
                {
                    sheet.write_formula(down, across, rust_xlsxwriter::Formula::new("=NA()").set_result("#N/A"))?
                }
                Cell::Missing => sheet,
                text => sheet.write_string(down, across, text.to_string())?,
            };
        }
    }
    Ok(book)
}
