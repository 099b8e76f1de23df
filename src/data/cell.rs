//! One value of a column.

use std::fmt;

use super::dates;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cell<'a> {
    Missing,
    Number(f64),
    /// Days since 1970-01-01.
    Date(f64),
    Text(&'a str),
}

impl Cell<'_> {
    /// The value as it would be typed in a script.
    pub fn quoted(self) -> String {
        match self {
            Cell::Text(text) => format!("\"{}\"", text.replace('"', "\"\"").replace('{', "{{").replace('}', "}}")),
            Cell::Date(_) => format!("\"{self}\""),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cell::Missing => out.write_str("missing"),
            Cell::Number(value) => out.write_str(&readable(value, 15)),
            Cell::Date(days) => out.write_str(&dates::format(days)),
            Cell::Text(text) => out.write_str(text),
        }
    }
}

/// The shortest spelling of `value` rounded to `significant` digits. Whole digits are all kept.
pub fn readable(value: f64, significant: usize) -> String {
    if !value.is_finite() {
        return "missing".into();
    }
    let size = value.abs();
    if size < 1e16 && (value.fract() == 0.0 || size >= 10f64.powi(significant as i32)) {
        return (value.round() as i64).to_string();
    }
    let rounded: f64 = format!("{value:.*e}", significant - 1).parse().unwrap_or(value);
    if (1e-5..1e16).contains(&size) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// Writes the shortest text that reads back as exactly this finite number.
pub fn write_exact(out: &mut Vec<u8>, value: f64) {
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(value);
    out.extend(text.strip_suffix(".0").unwrap_or(text).as_bytes());
}

/// The number that a 32-bit one is shown as, so that a stored 0.1 still equals 0.1.
pub fn widened(value: f32) -> f64 {
    let has_fraction = value.is_finite() && value.fract() != 0.0;
    has_fraction
        .then(|| fast_float2::parse(zmij::Buffer::new().format_finite(value)).ok())
        .flatten()
        .unwrap_or(value.into())
}
