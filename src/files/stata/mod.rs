//! Stata's .dta files.

mod lengths;

use std::fs::File;
use std::path::Path;

use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::long_string_table::LongStringTable;
use dta::stata::dta::value::Value;
use dta::stata::dta::variable_type::VariableType;
use dta::stata::temporal::TemporalKind;
use lengths::{Counted, Section};

use super::{Account, Failed, Request, assemble, cells};
use crate::activity::Job;
use crate::data::{Column, Dataset, Texts, Values, WordSet, dates, widened};

const DAYS_FROM_1960_TO_1970: f64 = 3653.0;

/// Older files do not say how their text is encoded. The library is told windows-1252, which keeps
/// every byte, so that text which is really UTF-8 can be recovered.
fn mended(text: &str) -> String {
    let (bytes, _, lossy) = encoding_rs::WINDOWS_1252.encode(text);
    cells::trim(std::str::from_utf8(&bytes).ok().filter(|_| !lossy).unwrap_or(text)).into()
}

#[derive(Default)]
struct Gathered {
    numbers: Vec<f64>,
    codes: Vec<u32>,
    words: WordSet,
    references: Vec<dta::stata::dta::long_string_ref::LongStringRef>,
}

pub(super) fn read(path: &Path, request: &Request, _: &mut Account) -> Result<Dataset, Failed> {
    let reader = request.encoding.into_iter().fold(DtaReader::new(), DtaReader::encoding);
    let position = Default::default();
    let mut sections = reader
        .from_reader(Counted(std::io::BufReader::new(File::open(path)?), &position))
        .read_header()?
        .read_schema()?;
    let header = sections.header().clone();
    let check = |section| lengths::check(File::open(path)?, &header, section, position.get());
    check(Section::Characteristics)?;
    sections.skip_to_end()?;
    let mut records = sections.into_record_reader()?;
    let (variables, encoding) = (records.schema().variables().to_vec(), records.encoding());
    let mend = |text: &str| if encoding == encoding_rs::WINDOWS_1252 { mended(text) } else { cells::trim(text).into() };
    let mut gathered: Vec<Option<Gathered>> =
        variables.iter().map(|variable| request.wants(&mend(variable.name())).then(Gathered::default)).collect();
    let (job, mut length) = (Job::start(records.header().observation_count()), 0);
    while let Some(record) = records.read_record()? {
        for (column, value) in
            gathered.iter_mut().zip(record.values()).filter_map(|(column, value)| Some((column.as_mut()?, value)))
        {
            match value {
                Value::Byte(value) => column.numbers.push(value.present().map_or(f64::NAN, f64::from)),
                Value::Int(value) => column.numbers.push(value.present().map_or(f64::NAN, f64::from)),
                Value::Long(value) => column.numbers.push(value.present().map_or(f64::NAN, f64::from)),
                Value::Float(value) => {
                    column.numbers.push(value.present().filter(|value| value.is_finite()).map_or(f64::NAN, widened))
                }
                Value::Double(value) => {
                    column.numbers.push(value.present().filter(|value| value.is_finite()).unwrap_or(f64::NAN))
                }
                Value::String(text) => column.codes.push(Texts::intern(&mut column.words, text)),
                Value::LongStringRef(reference) => column.references.push(*reference),
            }
        }
        length += 1;
        job.advance(1);
    }
    let (mut long_strings, mut table) = (records.into_long_string_reader()?, LongStringTable::for_reading());
    check(Section::LongStrings)?;
    long_strings.read_remaining_into(&mut table)?;
    let (mut label_reader, mut label_sets) = (long_strings.into_value_label_reader()?, Vec::new());
    check(Section::ValueLabels)?;
    while let Some(set) = label_reader.read_value_label_set()? {
        label_sets.push(set);
    }
    let present = |text: &str| Some(mend(text)).filter(|text| !text.is_empty());
    let columns = variables.iter().zip(gathered).map(|(variable, gathered)| {
        let column = gathered.map(|Gathered { numbers, codes, words, references }| {
            let column: Column = match variable.variable_type() {
                VariableType::LongString => references
                    .iter()
                    .map(|reference| present(&encoding.decode(table.get(reference)?.data()).0))
                    .collect::<Texts>()
                    .into(),
                VariableType::FixedString(_) => Texts::new(codes, words).map_words(present).into(),
                _ => with_dates(numbers, variable.format()),
            };
            let entries =
                label_sets.iter().filter(|set| set.name() == variable.value_label_name()).flat_map(|set| set.entries());
            column
                .with_value_labels(entries.map(|entry| (f64::from(entry.value()), mend(entry.label()))))
                .with_meta(|meta| meta.label = present(variable.label()))
        });
        (mend(variable.name()), column)
    });
    Ok(assemble(length, columns))
}

/// A week, month, quarter or half becomes its first day. A year stays a number.
fn with_dates(numbers: Vec<f64>, format: &str) -> Column {
    let first_day = |period: f64, a_year: f64, months_each: f64, days_each: f64| {
        let (year, part) = (1960.0 + period.div_euclid(a_year), period.rem_euclid(a_year).floor());
        let start =
            jiff::civil::Date::new(year as i16, (1.0 + part * months_each) as i8, 1).ok().filter(|_| !period.is_nan());
        start.map_or(f64::NAN, |start| dates::from_civil(start.into()) + part * days_each)
    };
    let days: &dyn Fn(f64) -> f64 = match TemporalKind::from_format(format) {
        Some(TemporalKind::Date) => &|days| days - DAYS_FROM_1960_TO_1970,
        Some(TemporalKind::DateTime | TemporalKind::DateTimeLeap) => {
            &|time| dates::from_milliseconds(time - DAYS_FROM_1960_TO_1970 * 86_400_000.0)
        }
        Some(TemporalKind::Week) => &|week| first_day(week, 52.0, 0.0, 7.0),
        Some(TemporalKind::Month) => &|month| first_day(month, 12.0, 1.0, 0.0),
        Some(TemporalKind::Quarter) => &|quarter| first_day(quarter, 4.0, 3.0, 0.0),
        Some(TemporalKind::HalfYear) => &|half| first_day(half, 2.0, 6.0, 0.0),
        _ => return numbers.into(),
    };
    Values::Date(numbers.into_iter().map(days).collect()).into()
}
