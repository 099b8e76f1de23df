//! Text tables: CSV and its relatives.

mod aligned;
mod blocks;
mod body;
mod decimals;
mod records;
mod separator;
mod write;

use std::path::Path;

use blocks::{Blocks, Input};
use body::{Body, Plan, Stop};
use records::Records;
pub use separator::Separator;
pub(super) use write::write;

use super::layout::{HEAD_ROWS, Layout, Record, filled};
use super::typing::Typing;
use super::{Account, Request, assemble, cells, decode, unreadable};
use crate::data::{Column, Dataset};
use crate::diagnostic::{Result, Span, fail, mistake, thousands};

/// A larger file is streamed in blocks, if it is UTF-8, and is never held whole.
const LARGE_FILE: u64 = 1 << 20;

pub(super) fn read_file(path: &Path, request: &Request, account: &mut Account) -> Result<Dataset> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if let Some(size) =
        path.metadata().ok().map(|file| file.len()).filter(|&size| size > LARGE_FILE && request.encoding.is_none())
    {
        let mut streamed = Account::default();
        match read(&Input::File(path, size), request, &mut streamed) {
            Err(Stop::NotUtf8) => {}
            finished => {
                *account = streamed;
                return finished.map_err(|stop| explain(stop, &name, &Input::File(path, size), None));
            }
        }
    }
    let bytes = super::read_bytes(path)?;
    let (text, encoding) = decode(&bytes, request.encoding);
    drop(bytes);
    if encoding != encoding_rs::UTF_8 && request.encoding.is_none() {
        account.decide(format!("as {} text", encoding.name()));
    }
    let input = Input::Memory(text.as_bytes());
    read(&input, request, account)
        .map_err(|stop| explain(stop, if name == "-" { "the input" } else { &name }, &input, None))
}

/// Reads a table that is typed in a script, at `span`. It has one header row and nothing else.
pub fn read_typed(text: &str, span: Span, account: &mut Account) -> Result<Dataset> {
    let is_rule = |line: &str| line.contains("--") && line.chars().all(|letter| "-:| \t".contains(letter));
    let bare = |line: &str| {
        if is_rule(line) {
            String::new()
        } else {
            without_comment(line).replace(['“', '”'], "\"").replace('\u{a0}', " ")
        }
    };
    let rows: String = text.lines().map(|line| bare(line) + "\n").collect();
    let request = Request {
        skip: Some(0),
        header: Some(1),
        footer: Some(0),
        separator: Some(Separator::of_typed(&rows)),
        ..Request::default()
    };
    let input = Input::Memory(rows.as_bytes());
    read(&input, &request, account).map_err(|stop| explain(stop, "the table", &input, Some((text, span))))
}

fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| {
        line[..at].matches('"').count().is_multiple_of(2)
            && (at == 0 || line[..at].ends_with(char::is_whitespace))
            && !line[at..].starts_with("#N/A")
    };
    line.match_indices('#').find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

fn explain(stop: Stop, name: &str, input: &Input, typed: Option<(&str, Span)>) -> crate::diagnostic::Diagnostic {
    match stop {
        Stop::Mistake(mistake) => mistake,
        Stop::Io(error) => unreadable(Path::new(name), &error),
        Stop::Empty => {
            mistake!("empty_file", "There is nothing in {name}"; "A table starts with a row of column names.")
        }
        Stop::NotUtf8 => {
            mistake!("bad_file", "{name} is not text"; "Save it as CSV, or name its encoding with encoding=.")
        }
        Stop::Damage { place, cause, fix } => {
            let line = input.line_of(place);
            let Some((text, span)) = typed else {
                return mistake!("bad_file", "Line {} of {name} {cause}", thousands(line); "{fix}");
            };
            let start = span.start + text.split_inclusive('\n').take(line - 1).map(str::len).sum::<usize>();
            let row = Span { start, end: start + text.lines().nth(line - 1).map_or(0, str::len), ..span };
            mistake!("bad_file", "This row {cause}"; "{fix}").at(row)
        }
    }
}

/// The first rows after `start`, with the offset of each, and of the row after the last.
fn head(input: &Input, start: u64, separator: u8) -> std::result::Result<(Vec<Record>, Vec<u64>), Stop> {
    /// Enough cells to judge a wide table by.
    const MOST_CELLS: usize = 20_000;
    let (mut rows, mut offsets, mut cells) = (Vec::new(), Vec::new(), 0);
    let mut blocks = Blocks::new(input, start, separator, 1 << 14)?;
    let mut records = Records::default();
    loop {
        match blocks.next(&mut records.block) {
            Ok(true) => {}
            // Damage further down is reported when the body is read.
            Ok(false) | Err(Stop::Damage { .. }) if !rows.is_empty() => break,
            Ok(false) => return Err(Stop::Empty),
            Err(stop) => return Err(stop),
        }
        records.split(separator);
        let text = records.text()?;
        for row in 0..records.len() {
            offsets.push(records.offset(row));
            if rows.len() == HEAD_ROWS || (cells > MOST_CELLS && rows.len() > 16) {
                return Ok((rows, offsets));
            }
            rows.push(records.record(text, row));
            cells += records.width(row);
        }
    }
    offsets.push(blocks.offset());
    Ok((rows, offsets))
}

fn read(input: &Input, request: &Request, account: &mut Account) -> std::result::Result<Dataset, Stop> {
    let (start, announced) = input.start(request.skip.unwrap_or(0))?;
    let separator = match request.separator.or(announced) {
        Some(separator) => separator,
        None => Separator::detect(input, start, request)?,
    };
    if request.separator.is_none() {
        account.decisions.extend(separator.decision());
    }
    let Separator::Byte(byte) = separator else {
        let lines = input.text(start, u64::MAX)?;
        let mut text = separator.as_tabs(&lines);
        if let Some(mended) = request.separator.is_none().then(|| aligned::with_blank_cells(&lines, &text)).flatten() {
            account.decide("with gaps in the lined-up columns as missing");
            text = mended;
        }
        let request =
            Request { separator: Some(Separator::Byte(b'\t')), skip: request.skip.map(|_| 0), ..request.clone() };
        let tabs = Input::Memory(text.as_bytes());
        let lines_before = input.line_of(body::Place::Offset(start)) - 1;
        return read(&tabs, &request, account).map_err(|stop| match stop {
            Stop::Damage { place, cause, fix } => {
                Stop::Damage { place: body::Place::Line(tabs.line_of(place) + lines_before), cause, fix }
            }
            other => other,
        });
    };
    read_delimited(input, start, byte, request, account)
}

fn read_delimited(
    input: &Input,
    start: u64,
    separator: u8,
    request: &Request,
    account: &mut Account,
) -> std::result::Result<Dataset, Stop> {
    let (rows, offsets) = head(input, start, separator)?;
    if rows.iter().all(|row| filled(row) == 0) {
        return Err(Stop::Empty);
    }
    refuse_binary(&rows)?;
    let layout = Layout::find(&rows, request, account);
    let sample = &rows[layout.body..];
    let typing = Typing::new(request, sample.iter().flatten().map(String::as_str), Some(separator));
    typing.announce(account);
    let mut body = Body { input, start: offsets[layout.body], separator, typing: &typing, plans: Vec::new() };
    body.plans = (0..layout.names.len())
        .map(|at| {
            let looks_numeric =
                || sample.iter().take(8).filter_map(|row| row.get(at)).all(|cell| body.number(cell).is_some());
            match request.wants(&layout.names[at]) || layout.unnamed[at] {
                false => Plan::Skip,
                true if looks_numeric() && !request.keeps_as_text(&layout.names[at]) => Plan::Number,
                true => Plan::Text,
            }
        })
        .collect();
    let (length, columns) = body.read(account)?;
    let finish = |(at, column): (usize, Option<Column>)| {
        let name = layout.names[at].clone();
        let Some(column) = column else { return Some((name, None)) };
        let column = column.as_texts().map(|texts| typing.column(&name, texts, account)).unwrap_or(column);
        Some((name, Some(layout.finish(at, column, account)?)))
    };
    Ok(assemble(length, columns.into_iter().enumerate().filter_map(finish)))
}

fn refuse_binary(rows: &[Record]) -> Result<()> {
    let letters = || rows.iter().take(4).flatten().flat_map(|cell| cells::trim(cell).chars());
    let controls =
        letters().filter(|letter| letter.is_control() && !letter.is_whitespace() && *letter != '\x1b').count();
    if controls > 2 && controls * 20 > letters().count() {
        fail!("bad_file", "This file is not a text table"; "If it is a spreadsheet or another program's data, give it its usual ending, such as .xlsx or .sav. If it is text, name its encoding, as in encoding=\"utf-16le\".");
    }
    Ok(())
}
