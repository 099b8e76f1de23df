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
    /// Adding this and taking it away rounds to a whole number.
    const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
    const TENS: [f64; 13] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
    let exact = f64::from(value);
    if value == 0.0 || value.abs() >= (1 << 23) as f32 || value.is_nan() {
        return exact;
    }
    // With this many places, at most one decimal lies between its neighbours, and with one more, at least one.
    let fraction_bits = 150 - (value.abs().to_bits() >> 23);
    let places = (f64::from(fraction_bits) * std::f64::consts::LOG10_2) as usize;
    let Some(&[fewer, more]) = TENS.get(places..places + 2) else {
        return fast_float2::parse(zmij::Buffer::new().format_finite(value)).unwrap_or(exact);
    };
    let [short, long] = [fewer, more].map(|scale| ((exact * scale + ROUNDER) - ROUNDER) / scale);
    std::hint::select_unpredictable(short as f32 == value, short, long)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_widened_number_is_a_shortest_decimal_of_the_narrow_one() {
        for narrow in (0..0x4b00_0000).step_by(9973).map(f32::from_bits).flat_map(|value| [value, -value]) {
            let wide = super::widened(narrow);
            assert_eq!((wide as f32, wide.to_string().len()), (narrow, narrow.to_string().len()), "{narrow} {wide}");
        }
        assert_eq!([0.1, -2.675, 1e-20, 16_777_216.0].map(super::widened), [0.1, -2.675, 1e-20, 16_777_216.0]);
    }
}
