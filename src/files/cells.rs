//! What one cell of a text table or a spreadsheet looks like.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::date_spellings::{self, DateOrder};
use crate::data::NumberFormat;

/// A cell without the padding around it.
pub(super) fn trim(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || letter == '\0' || letter == '\u{feff}')
}

/// One spelling for text that looks the same: macOS stores é as two characters.
pub(super) fn compose(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() { cell.into() } else { cell.nfc().collect::<String>().into() }
}

/// Missing in any column.
pub(super) fn is_blank(cell: &str) -> bool {
    cell.is_empty() || cell == "NA"
}

/// Missing in a column of numbers or dates.
pub(super) fn is_gap(cell: &str) -> bool {
    const ERRORS: [&str; 9] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"];
    is_blank(cell)
        || cell == "."
        || cell.eq_ignore_ascii_case("N/A")
        || cell.eq_ignore_ascii_case("NaN")
        || ERRORS.contains(&cell)
}

pub(super) fn truth(cell: &str) -> Option<f64> {
    [("true", 1.0), ("false", 0.0)].iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|(_, value)| *value)
}

pub(super) fn number(cell: &str) -> Option<f64> {
    NumberFormat::Point.read(cell).or_else(|| NumberFormat::Comma.read(cell))
}

/// Whether a cell is a number, a date or a truth value, and so is unlikely to be a name.
pub(super) fn is_typed(cell: &str) -> bool {
    let is_date = |order| date_spellings::read(cell, order, date_spellings::FIRST_YEAR).is_some();
    number(cell).is_some() || truth(cell).is_some() || is_date(DateOrder::Dmy) || is_date(DateOrder::Mdy)
}

/// Whether a whole number has more digits than a number can hold, as long identifiers do.
pub(super) fn loses_digits(cell: &str, value: f64) -> bool {
    value.abs() >= 9e15 && cell.parse::<i128>().is_ok_and(|whole| whole != value as i128)
}

/// Whether a whole number is written like 007.
pub(super) fn is_zero_padded(cell: &str) -> bool {
    cell.len() > 2 && cell.starts_with('0') && cell.bytes().all(|letter| letter.is_ascii_digit())
}

pub(super) fn is_total(cell: &str) -> bool {
    const WORDS: [&str; 13] = [
        "total",
        "totals",
        "grand total",
        "sum",
        "mean",
        "average",
        "summe",
        "gesamt",
        "totale",
        "totaal",
        "suma",
        "итого",
        "合计",
    ];
    cell.len() < 16 && WORDS.contains(&cell.trim_end_matches(':').to_lowercase().as_str())
}

/// Whether text must be saved behind an apostrophe, lest a spreadsheet run it as a formula or
/// loading take it for something else.
pub(super) fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['=', '+', '-', '@']) || text.starts_with(char::is_whitespace) || is_gap(text) || is_typed(text)
}

pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell)
}
