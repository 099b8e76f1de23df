//! Excel and OpenDocument spreadsheets.

mod merges;
mod sheet;
mod survey;
mod values;
mod write;

use std::path::Path;

use calamine::Data;
use sheet::Book;
use values::{date_of, is_empty, number_of, text_of};
pub(super) use write::write;

use super::footer::{TAIL_ROWS, Tail};
use super::layout::{HEAD_ROWS, Layout, Record};
use super::typing::Typing;
use super::{Account, Failed, Request, assemble, cells};
use crate::data::{Column, Dataset, NumberFormat, Texts, Values};
use crate::diagnostic::mistake;

/// A defined name that marks a workbook as one of ours, whose cells mean just what they are.
const EXACT: &str = "statscript_table";
/// With a column's position after it, one that marks that column's text as dates.
const DATES_AS_TEXT: &str = "statscript_dates_";

pub(super) fn read(path: &Path, request: &Request, account: &mut Account) -> Result<Dataset, Failed> {
    let mut book = Book::open(path)?;
    let mut sheet = book.sheet(request.sheet.as_deref(), account)?;
    merges::fill(&mut book, sheet.number, &mut sheet.cells, account);
    let skipped = request.skip.unwrap_or(0).saturating_sub(sheet.cells.start().map_or(0, |(row, _)| row as usize));
    let rows: Vec<&[Data]> = sheet.cells.rows().skip(skipped).collect();
    if rows.iter().all(|row| is_empty(row)) {
        let name = &book.names[sheet.number];
        return Err(
            mistake!("empty_file", "There is nothing in the sheet \"{name}\""; "Choose another with sheet=.").into()
        );
    }
    let mut request = request.clone();
    if book.defines(EXACT) && !is_empty(rows[0]) && rows[0].iter().all(|cell| matches!(cell, Data::String(_))) {
        (request.skip, request.header) = (request.skip.or(Some(0)), request.header.or(Some(1)));
    }
    let is_exact = |column: usize| book.defines(EXACT) && !book.defines(&format!("{DATES_AS_TEXT}{column}"));
    Ok(table(&rows, &request, &is_exact, account))
}

fn table(rows: &[&[Data]], request: &Request, is_exact: &dyn Fn(usize) -> bool, account: &mut Account) -> Dataset {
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
    let typing = Typing::new(request, typed_in, None);
    if !is_exact(0) {
        typing.announce(account);
    }
    let column = |(at, name): (usize, &String)| {
        if !request.wants(name) && !layout.unnamed[at] {
            return Some((name.clone(), None));
        }
        let column = typed(&body.iter().map(|row| &row[at]).collect::<Vec<_>>(), name, &typing, is_exact(at), account);
        Some((name.clone(), Some(layout.finish(at, column, account)?)))
    };
    assemble(body.len(), layout.names.iter().enumerate().filter_map(column))
}

fn typed(column: &[&Data], name: &str, typing: &Typing, is_exact: bool, account: &mut Account) -> Column {
    let all = |read: fn(&Data) -> Option<f64>| {
        let value = |cell: &&Data| read(cell).or(matches!(cell, Data::Empty | Data::Error(_)).then_some(f64::NAN));
        column
            .iter()
            .map(value)
            .collect::<Option<crate::data::Numbers>>()
            .filter(|_| typing.request.missing.is_empty() && !typing.request.keeps_as_text(name))
    };
    if let Some(values) = all(number_of).map(Values::Number).or_else(|| all(date_of).map(Values::Date)) {
        let is_time = |cell: &&Data| matches!(cell, Data::DateTime(_) | Data::DurationIso(_));
        if matches!(values, Values::Number(_)) && column.iter().any(is_time) {
            account.decide(format!("the times in {name} in seconds"));
        }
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
