//! Dates are days since 1970-01-01, with the time of day as the fraction, to the millisecond.

use jiff::SignedDuration;
use jiff::civil::DateTime;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

pub fn from_milliseconds(milliseconds: f64) -> f64 {
    milliseconds.round() / MILLISECONDS_A_DAY
}

pub fn to_milliseconds(days: f64) -> i64 {
    (days * MILLISECONDS_A_DAY).round() as i64
}

pub fn from_civil(moment: DateTime) -> f64 {
    from_milliseconds(moment.duration_since(EPOCH).as_millis() as f64)
}

/// `None` outside the years -9999 to 9999.
pub fn to_civil(days: f64) -> Option<DateTime> {
    let since = days.is_finite().then(|| SignedDuration::from_millis(to_milliseconds(days)))?;
    EPOCH.checked_add(since).ok()
}

/// Reads `2025-04-03`, with or without a time.
pub fn parse_iso(text: &str) -> Option<f64> {
    text.parse().ok().map(from_civil)
}

pub fn format(days: f64) -> String {
    match to_civil(days) {
        Some(moment) if days.fract() == 0.0 => moment.date().to_string(),
        Some(moment) => format!("{} {}", moment.date(), moment.time()),
        None => days.to_string(),
    }
}
