//! Writes text tables that load back exactly.

use std::io::{self, Write};

use crate::data::{Cell, Dataset, write_exact};
use crate::files::cells;
use crate::parallel;

fn spell(text: &str) -> String {
    let text = if cells::needs_guard(text) { format!("'{text}") } else { text.into() };
    // Any likely separator is quoted, so that the file cannot be read with the wrong one.
    if text.contains([',', ';', '\t', '|', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

pub(in crate::files) fn write(data: &Dataset, separator: u8, out: &mut dyn Write) -> io::Result<()> {
    let words: Vec<Vec<String>> = data
        .columns
        .values()
        .map(|column| column.as_texts().iter().flat_map(|texts| texts.words.iter()).map(|word| spell(word)).collect())
        .collect();
    let name = |name: &String| {
        if data.width() == 1 && name.contains(' ') && !spell(name).starts_with('"') {
            format!("\"{name}\"")
        } else {
            spell(name)
        }
    };
    let header = data.columns.keys().map(name).collect::<Vec<_>>().join(&char::from(separator).to_string());
    // Without the mark, Excel would not read the text as UTF-8.
    let is_ascii = header.is_ascii() && words.iter().flatten().all(|word| word.is_ascii());
    writeln!(out, "{}{header}", if is_ascii { "" } else { "\u{feff}" })?;
    parallel::stream(out, data.len(), |line, row| {
        for (column, words) in data.columns.values().zip(&words) {
            match (column.cell(row), column.as_texts()) {
                // NA and not an empty cell, since a row of empty cells would be skipped.
                (Cell::Missing, _) if data.columns.values().all(|column| column.is_missing(row)) => line.extend(b"NA"),
                (Cell::Missing, _) => {}
                (Cell::Number(value), _) => write_exact(line, value),
                (_, Some(texts)) => line.extend(words[texts.codes[row] as usize].as_bytes()),
                (date, _) => line.extend(date.to_string().as_bytes()),
            }
            line.push(separator);
        }
        line.pop();
        line.push(b'\n');
    })
}
