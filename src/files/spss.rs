//! SPSS's .sav and .zsav files.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use ambers::{Compression, Measure, MissingSpec, SpssMetadata, Value};
use arrow_array::RecordBatch;

use super::arrow::{Gatherer, to_array};
use super::{Account, Failed, Request, assemble};
use crate::activity::Job;
use crate::data::{Column, Dataset, Role, Values};
use crate::diagnostic::{count, some_of};

pub(super) fn read(path: &Path, request: &Request, account: &mut Account) -> Result<Dataset, Failed> {
    let mut header = [0; 68];
    File::open(path)?.read_exact(&mut header)?;
    // The library reads such a file without complaint, as nonsense.
    if matches!(header[64..], [0, 0, 0, 2 | 3]) {
        return Err(io::Error::other(
            "it is from an old big-endian computer, and must first be saved again by SPSS or PSPP",
        )
        .into());
    }
    let mut scanner = ambers::scan_sav(path)?;
    let metadata = scanner.metadata().clone();
    let names = &metadata.variable_names;
    // One column is always read, to count the rows by.
    let wanted: Vec<&str> = names
        .iter()
        .enumerate()
        .filter(|(at, name)| *at == 0 || request.wants(name))
        .map(|(_, name)| name.as_str())
        .collect();
    scanner.select(&wanted)?;
    let promised = metadata.number_rows.and_then(|rows| usize::try_from(rows).ok());
    let job = Job::start(promised.unwrap_or(0) as u64);
    let mut gatherers: indexmap::IndexMap<&str, Gatherer> =
        wanted.iter().map(|name| (*name, Gatherer::default())).collect();
    let mut length = 0;
    while let Some(batch) = scanner.next_batch()? {
        gatherers.values_mut().zip(batch.columns()).try_for_each(|(gatherer, array)| gatherer.add(array))?;
        length += batch.num_rows();
        job.advance(batch.num_rows() as u64);
    }
    if let Some(promised) = promised.filter(|&promised| promised != length) {
        return Err(io::Error::other(format!(
            "it should have {}, but is cut short after {length}",
            count(promised, "row")
        ))
        .into());
    }
    if promised.is_none() {
        account.decide("to its end, since it does not say how many rows it should have");
    }
    if let Some(weight) = &metadata.weight_variable {
        account.warn(
            "file_weights",
            format!(
                "In SPSS this file is weighted by `{weight}`. Here it is not, unless a model says counts={weight}."
            ),
        );
    }
    if !metadata.variable_missing_values.is_empty() {
        account.decide(format!(
            "with the user-missing codes of {} as missing",
            some_of(metadata.variable_missing_values.keys())
        ));
    }
    let column = |name: &String| {
        (
            name.clone(),
            gatherers
                .swap_remove(name.as_str())
                .map(|gathered| describe(gathered.finish(name, account), name, &metadata)),
        )
    };
    Ok(assemble(length, names.iter().map(column).collect::<Vec<_>>()))
}

/// Applies the missing codes, and attaches the labels.
fn describe(column: Column, name: &str, metadata: &SpssMetadata) -> Column {
    let codes = metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
    let is_code = |value: f64| {
        codes.iter().any(|code| match *code {
            MissingSpec::Value(code) => value == code,
            MissingSpec::Range { lo, hi } => (lo..=hi).contains(&value),
            MissingSpec::StringValue(_) => false,
        })
    };
    let is_text_code =
        |word: &str| codes.iter().any(|code| matches!(code, MissingSpec::StringValue(code) if code.trim() == word));
    /// SPSS counts seconds from 14 October 1582.
    const SECONDS_TO_1970: f64 = 12_219_379_200.0;
    let column = match &column.values {
        _ if codes.is_empty() => column,
        Values::Number(numbers) => {
            Column::numbers(numbers.iter().map(|&value| if is_code(value) { f64::NAN } else { value }))
        }
        Values::Date(days) => Values::Date(
            days.iter()
                .map(|&day| if is_code((day * 86_400.0).round() + SECONDS_TO_1970) { f64::NAN } else { day })
                .collect(),
        )
        .into(),
        Values::Text(texts) => texts.map_words(|word| (!is_text_code(word)).then(|| word.to_string())).into(),
    };
    let (mut labels, mut text_labels) = (Vec::new(), Vec::new());
    for (value, label) in metadata.value_labels(name).into_iter().flatten() {
        match value {
            Value::Numeric(code) => labels.extend((!is_code(*code)).then(|| (*code, label.clone()))),
            Value::String(code) => text_labels.push((code.trim().into(), label.clone())),
        }
    }
    column.with_value_labels(labels).with_meta(|meta| {
        meta.text_labels = text_labels;
        meta.label = metadata.label(name).filter(|label| !label.is_empty()).map(String::from);
        meta.role = if metadata.measure(name) == Some(Measure::Scale) { Role::Scale } else { Role::Unstated };
    })
}

/// The nearest names that SPSS allows, no two alike in any letter case.
fn legal_names(data: &Dataset) -> Vec<String> {
    const RESERVED: [&str; 13] = ["all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"];
    let mut taken: foldhash::HashSet<String> = RESERVED.map(String::from).into_iter().collect();
    let legal = |name: &String| {
        let words: Vec<&str> = name
            .split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter))
            .filter(|word| !word.is_empty())
            .collect();
        let stem = format!(
            "{}{}",
            if words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) { "" } else { "v" },
            words.join("_")
        );
        let stem = stem[..stem.floor_char_boundary(if stem.len() > 64 { 58 } else { 64 })].trim_end_matches('.');
        let mut candidates = std::iter::once(stem.to_string())
            .chain((2..).map(|copy| format!("{}_{copy}", &stem[..stem.floor_char_boundary(58)])));
        candidates.find(|candidate| taken.insert(candidate.to_lowercase())).unwrap_or_default()
    };
    data.columns.keys().map(legal).collect()
}

pub(super) fn write(data: &Dataset, out: impl Write + Seek, account: &mut Account) -> io::Result<()> {
    let names = legal_names(data);
    let renamed = some_of(
        names
            .iter()
            .zip(data.columns.keys())
            .filter(|(new, old)| new != old)
            .map(|(new, old)| format!("`{old}` as {new}")),
    );
    if !renamed.is_empty() {
        account.warn("renamed", format!("SPSS does not allow some names, so the file has {renamed}."));
    }
    let batch =
        RecordBatch::try_from_iter(names.iter().zip(data.columns.values().map(to_array))).map_err(io::Error::other)?;
    let mut metadata = SpssMetadata::from_arrow_schema(&batch.schema());
    // The library stamps the present time, and saving the same data again should give the same file.
    metadata.creation_time = "2000-01-01 00:00:00".into();
    for (name, (original, column)) in names.iter().zip(&data.columns) {
        let meta = column.meta();
        metadata.variable_labels.extend(
            meta.label.clone().or((name != original).then(|| original.clone())).map(|label| (name.clone(), label)),
        );
        let of_numbers = meta.value_labels.iter().map(|(code, label)| (Value::Numeric(*code), label.clone()));
        let of_text = meta.text_labels.iter().map(|(code, label)| (Value::String(code.clone()), label.clone()));
        if meta.has_labelled_codes() {
            metadata.variable_value_labels.insert(name.clone(), of_numbers.chain(of_text).collect());
        }
        let is_nominal = column.is_categorical() || (!meta.value_labels.is_empty() && meta.role != Role::Scale);
        metadata.variable_measures.insert(name.clone(), if is_nominal { Measure::Nominal } else { Measure::Scale });
        // The library cuts text to the declared width, which counts bytes.
        if let Some(texts) = column.as_texts() {
            let lengths =
                texts.words.iter().map(|word| word.len()).chain(meta.text_labels.iter().map(|(code, _)| code.len()));
            let width = lengths.fold(1, usize::max);
            if width > 32_767 {
                return Err(io::Error::other(format!(
                    "`{original}` has text longer than the 32,767 bytes that SPSS holds"
                )));
            }
            metadata.variable_formats.insert(name.clone(), format!("A{width}"));
            metadata.variable_storage_widths.insert(name.clone(), width);
        }
    }
    ambers::write_sav_to_writer(out, &batch, &metadata, Compression::Bytecode, None).map_err(io::Error::other)
}
