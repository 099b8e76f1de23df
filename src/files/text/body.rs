//! Parses the rows of a text table in parallel, straight into typed columns.

use std::io;

use super::blocks::{Blocks, Input};
use super::decimals::{BATCH, Batch};
use super::records::{Records, unquote};
use crate::data::{Column, Extent, NO_CODE, NumberFormat, Numbers, Texts, WordSet};
use crate::diagnostic::{Diagnostic, count};
use crate::files::footer::{TAIL_ROWS, Tail};
use crate::files::typing::Typing;
use crate::files::{Account, cells};
use crate::parallel;
use crate::stats::vectorized;

/// Why reading stopped.
pub(super) enum Stop {
    Empty,
    NotUtf8,
    Io(io::Error),
    /// `cause` follows "Line 4".
    Damage {
        place: Place,
        cause: String,
        fix: &'static str,
    },
    Mistake(Diagnostic),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Offset(u64),
    Line(usize),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}

impl From<Diagnostic> for Stop {
    fn from(mistake: Diagnostic) -> Stop {
        Stop::Mistake(mistake)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plan {
    Skip,
    /// If a cell turns out not to be a plain number, the column is read again as text.
    Number,
    Text,
}

/// One column's values so far, in a block or in the whole file.
enum Values {
    None,
    Numbers(Vec<f64>, Extent),
    Texts(Column),
}

/// A block and what was parsed from it. Its memory is used again for later blocks.
#[derive(Default)]
struct Parsed {
    records: Records,
    /// The first edge of each row of data.
    rows: Vec<u32>,
    columns: Vec<Values>,
    account: Account,
}

pub(super) struct Body<'a> {
    pub input: &'a Input<'a>,
    pub start: u64,
    pub separator: u8,
    pub typing: &'a Typing<'a>,
    pub plans: Vec<Plan>,
}

impl Body<'_> {
    /// The mark that plain numbers may have. While it is in doubt, only whole numbers are plain.
    fn decimal_mark(&self) -> u8 {
        let usual = (!self.typing.points_may_group).then_some(NumberFormat::Point);
        self.typing.decimal.or(usual).map_or(b'0', NumberFormat::decimal_mark)
    }

    /// A plain number, or NaN for a gap.
    pub fn number(&self, cell: &str) -> Option<f64> {
        if self.typing.request.missing.iter().any(|listed| listed == cell) {
            return Some(f64::NAN);
        }
        let parsed = match self.decimal_mark() {
            b'.' => fast_float2::parse::<f64, _>(cell).ok(),
            _ if cell.contains('.') => None,
            b',' => fast_float2::parse(cell.replacen(',', ".", 1)).ok(),
            _ => fast_float2::parse(cell).ok(),
        };
        parsed
            .filter(|value| value.is_finite() && !cells::loses_digits(cell, *value) && !cells::is_zero_padded(cell))
            .or_else(|| cells::is_gap(cell).then_some(f64::NAN))
    }

    /// The number of rows, and each column that is not skipped.
    pub fn read(mut self, account: &mut Account) -> Result<(usize, Vec<Option<Column>>), Stop> {
        let (length, mut columns) = self.pass(account)?;
        let late_text = |(plan, column): (&Plan, &Option<Column>)| {
            if *plan == Plan::Number && column.is_none() { Plan::Text } else { Plan::Skip }
        };
        self.plans = self.plans.iter().zip(&columns).map(late_text).collect();
        if self.plans.contains(&Plan::Text) {
            let (again, texts) = self.pass(&mut Account::default())?;
            if again != length {
                return Err(io::Error::from(io::ErrorKind::ResourceBusy).into());
            }
            columns.iter_mut().zip(texts).for_each(|(column, texts)| *column = column.take().or(texts));
        }
        Ok((length, columns))
    }

    /// Works in waves of blocks. While one wave is parsed, the next is read and the last is stored.
    fn pass(&self, account: &mut Account) -> Result<(usize, Vec<Option<Column>>), Stop> {
        let block_size = (self.plans.len() << 11).clamp(1 << 18, 1 << 23);
        let large = self.input.size() > 2 * block_size as u64;
        let wave_size = if large { 3 * rayon::current_num_threads() } else { 1 };
        let mut blocks = Blocks::new(self.input, self.start, self.separator, block_size)?;
        let mut read = |wave: &mut Vec<Parsed>| {
            wave.resize_with(wave_size, Parsed::default);
            for at in 0..wave_size {
                if !blocks.next(&mut wave[at].records.block).inspect_err(|_| wave.truncate(at))? {
                    wave.truncate(at);
                    break;
                }
            }
            Ok::<(), Stop>(())
        };
        let mut columns: Vec<Values> = self.plans.iter().map(|&plan| Values::empty(plan)).collect();
        let (mut reading, mut parsing, mut storing) = (Vec::new(), Vec::<Parsed>::new(), Vec::<Parsed>::new());
        let (mut length, mut read_failure) = (0, None);
        let job = crate::activity::Job::start(self.input.size());
        loop {
            length += storing.iter().map(|parsed| parsed.rows.len()).sum::<usize>();
            let expected = storing.last().map_or(0, |last| self.expected_rows(length, last));
            let read_next =
                || if read_failure.is_none() { read_failure = read(&mut reading).err() } else { reading.clear() };
            let parse = || parallel::map(large, &mut parsing, |parsed| self.parse(parsed));
            let store = || {
                let shares = columns.chunks_mut(self.plans.len().div_ceil(32)).enumerate();
                parallel::map(large, shares, |(share, columns)| {
                    for (at, column) in (share * self.plans.len().div_ceil(32)..).zip(columns) {
                        storing.iter().for_each(|parsed| column.append(&parsed.columns[at], expected));
                    }
                })
            };
            let (_, (parsed, _)) = parallel::join(large, read_next, || parallel::join(large, parse, store));
            parsed.into_iter().collect::<Result<(), Stop>>()?;
            for parsed in &mut parsing {
                job.advance(parsed.records.block.end as u64);
                parsed.account.decisions.drain(..).for_each(|decision| account.decide(decision));
                account.notes.append(&mut parsed.account.notes);
            }
            if reading.is_empty() && parsing.is_empty() {
                return read_failure
                    .map_or_else(|| Ok((length, columns.into_iter().map(Values::finish).collect())), Err);
            }
            (reading, parsing, storing) = (storing, reading, parsing);
        }
    }

    /// A little over the rows that the file will have, if it goes on as it has up to `last`.
    fn expected_rows(&self, so_far: usize, last: &Parsed) -> usize {
        let block = &last.records.block;
        let share =
            (block.offset + block.end as u64 - self.start) as f64 / (self.input.size() - self.start).max(1) as f64;
        if block.is_last { so_far } else { (so_far as f64 / share * 1.03) as usize }
    }

    fn parse(&self, parsed: &mut Parsed) -> Result<(), Stop> {
        parsed.records.split(self.separator);
        let Parsed { records, rows, columns, account } = parsed;
        let text = records.text()?;
        let data_rows =
            if records.block.is_last { self.rows_above_footer(records, text, account) } else { records.len() };
        self.find_rows(records, data_rows, rows)?;
        if self.plans.len() == 1
            && (0..data_rows)
                .find(|&row| Some(&records.first_edge(row)) == rows.last())
                .is_some_and(|last| last >= rows.len())
        {
            account.decide("without its empty lines, which need NA to count as missing");
        }
        columns.resize_with(self.plans.len(), || Values::None);
        for (at, (column, plan)) in columns.iter_mut().zip(&self.plans).enumerate() {
            match (plan, &mut *column) {
                (Plan::Number, Values::Numbers(numbers, _)) => numbers.clear(),
                (Plan::Text, _) => *column = Values::Texts(texts(records, text, rows, at).into()),
                (plan, _) => *column = Values::empty(*plan),
            }
        }
        self.parse_numbers(records, text, rows, columns);
        Ok(())
    }

    fn rows_above_footer(&self, records: &Records, text: &str, account: &mut Account) -> usize {
        let request = self.typing.request;
        let first = records.len().saturating_sub(TAIL_ROWS + request.footer.unwrap_or(0));
        let rows: Vec<_> = (first..records.len()).map(|row| records.record(text, row)).collect();
        let decimal = self.typing.decimal.unwrap_or_default();
        let numbers_above = |column: usize, above: usize| {
            let cell = |row| unquote(&text[records.span(records.first_edge(row) as usize + column)]);
            (0..first + above)
                .filter(|&row| records.width(row) > column)
                .filter_map(|row| decimal.read(&cell(row)))
                .collect()
        };
        let is_whole = records.block.offset == self.start;
        first
            + Tail { rows: &rows, width: self.plans.len(), decimal, numbers_above: is_whole.then_some(&numbers_above) }
                .data_rows(request, account)
    }

    /// Keeps the rows that are not empty, each of which must have a cell for every column.
    fn find_rows(&self, records: &Records, data_rows: usize, rows: &mut Vec<u32>) -> Result<(), Stop> {
        let width = self.plans.len();
        let is_empty =
            |bytes: &[u8]| bytes.iter().all(|&byte| byte == self.separator || b" \t\"\0\x1a".contains(&byte));
        rows.clear();
        // In a table of one column, this is how pandas writes a missing value.
        let is_row = |bytes: &[u8]| !is_empty(bytes) || (width == 1 && bytes == b"\"\"");
        for row in (0..data_rows).filter(|&row| is_row(records.rest_of_row(row, 0))) {
            let found = records.width(row);
            if found < width || (found > width && !is_empty(records.rest_of_row(row, width))) {
                let fix = match found > width {
                    true => "Put a value that holds the separator in \"quotes\", or remove the extra value.",
                    false
                        if records.block.is_last
                            && row + 2 >= records.len()
                            && self.typing.request.footer.is_none() =>
                    {
                        "The file may be cut short. If the line is a note, add footer=1 to leave it out."
                    }
                    false => "Give every column a value, and write NA where one is missing.",
                };
                let cause = format!("has {}, but the header names {}", count(found, "value"), count(width, "column"));
                return Err(Stop::Damage { place: Place::Offset(records.offset(row)), cause, fix });
            }
            rows.push(records.first_edge(row));
        }
        Ok(())
    }

    /// Goes across a batch of rows at a time, so that their text stays in the nearest cache.
    fn parse_numbers(&self, records: &Records, text: &str, rows: &[u32], columns: &mut [Values]) {
        let (mut batch, mut values) = (Batch::new(), [0.0; BATCH]);
        let (mark, bytes) = (self.decimal_mark(), text.as_bytes());
        let codes: Vec<f64> = self.typing.request.missing.iter().filter_map(|code| cells::number(code)).collect();
        for rows in rows.chunks(BATCH) {
            for (at, column) in columns.iter_mut().enumerate() {
                let Values::Numbers(numbers, _) = column else { continue };
                let mut unread = vectorized(
                    #[inline(always)]
                    || {
                        (0..BATCH)
                            .zip(rows)
                            .for_each(|(slot, &first)| batch.set(slot, bytes, records.span(first as usize + at)));
                        batch.convert(mark, &mut values);
                        (0..BATCH).fold(0u64, |unread, slot| unread | u64::from(values[slot].is_nan()) << slot)
                    },
                ) & u64::MAX >> (BATCH - rows.len());
                while unread != 0 {
                    let slot = unread.trailing_zeros() as usize;
                    let cell = records.span(rows[slot] as usize + at);
                    match if cell.is_empty() { Some(f64::NAN) } else { self.number(&unquote(&text[cell])) } {
                        Some(value) => values[slot] = value,
                        None => break,
                    }
                    unread &= unread - 1;
                }
                if !codes.is_empty() {
                    values.iter_mut().filter(|value| codes.contains(value)).for_each(|value| *value = f64::NAN);
                }
                numbers.extend_from_slice(&values[..rows.len()]);
                if unread != 0 {
                    *column = Values::None;
                }
            }
        }
        for column in columns {
            if let Values::Numbers(numbers, extent) = column {
                *extent = Extent::of(numbers);
            }
        }
    }
}

fn texts(records: &Records, text: &str, rows: &[u32], column: usize) -> Texts {
    /// In free text the cells hardly repeat, and remembering more of them would only double the work.
    const MOST_REMEMBERED: usize = 1700;
    let room = rows.len().min(MOST_REMEMBERED);
    let mut words = WordSet::with_capacity_and_hasher(room, Default::default());
    // A short cell's own bytes are its key, so a repeated one is not compared, trimmed or unquoted again.
    let mut seen = foldhash::HashMap::<u128, u32>::with_capacity_and_hasher(room, Default::default());
    let code = |&first: &u32| {
        let cell = records.span(first as usize + column);
        let mut intern = || {
            let word = unquote(&text[cell.clone()]);
            if word.is_empty() { NO_CODE } else { Texts::intern(&mut words, &word) }
        };
        match text.as_bytes()[..cell.end].last_chunk() {
            Some(&last) if (1..16).contains(&cell.len()) && seen.len() < MOST_REMEMBERED => {
                let key = u128::from_le_bytes(last) >> (8 * (16 - cell.len())) << 8 | cell.len() as u128;
                *seen.entry(key).or_insert_with(intern)
            }
            _ => intern(),
        }
    };
    let codes = rows.iter().map(code).collect();
    Texts::new(codes, words)
}

impl Values {
    fn empty(plan: Plan) -> Values {
        match plan {
            Plan::Skip => Values::None,
            Plan::Number => Values::Numbers(Vec::new(), Extent::EMPTY),
            Plan::Text => Values::Texts(Texts::default().into()),
        }
    }

    fn append(&mut self, more: &Values, expected: usize) {
        match (&mut *self, more) {
            (Values::Numbers(numbers, extent), Values::Numbers(more, measured)) => {
                if numbers.len() + more.len() > numbers.capacity() {
                    crate::activity::require_room::<f64>(expected);
                    numbers.reserve(expected.saturating_sub(numbers.len()));
                }
                numbers.extend_from_slice(more);
                *extent = extent.merge(*measured);
            }
            (Values::Texts(texts), Values::Texts(more)) => texts.extend(more),
            _ => *self = Values::None,
        }
    }

    fn finish(self) -> Option<Column> {
        match self {
            Values::None => None,
            Values::Numbers(numbers, extent) => Some(Numbers::measured(numbers, extent).into()),
            Values::Texts(texts) => Some(texts),
        }
    }
}
