//! What a spreadsheet's cell holds.

use calamine::Data;

use crate::data::dates;
use crate::files::cells;

pub(super) fn date_of(cell: &Data) -> Option<f64> {
    match cell {
        // Less than a day is a time of day.
        Data::DateTime(moment) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let date = jiff::civil::Date::new(year as i16, month as i8, day as i8).ok()?;
            let time =
                ((f64::from(hour) * 60.0 + f64::from(minute)) * 60.0 + f64::from(second)) * 1e3 + f64::from(milli);
            Some(dates::from_milliseconds(dates::to_milliseconds(dates::from_civil(date.into())) as f64 + time))
        }
        Data::DateTimeIso(text) => dates::parse_iso(text),
        _ => None,
    }
}

/// A time or a duration is in seconds.
pub(super) fn number_of(cell: &Data) -> Option<f64> {
    match cell {
        Data::Int(whole) => Some(*whole as f64),
        Data::Float(value) => Some(*value).filter(|value| value.is_finite()),
        Data::Bool(truth) => Some(f64::from(*truth)),
        Data::DateTime(time) if date_of(cell).is_none() => Some((time.as_f64() * 86_400_000.0).round() / 1e3),
        Data::DurationIso(text) => text.parse::<jiff::SignedDuration>().ok().map(|time| time.as_secs_f64()),
        _ => None,
    }
}

pub(super) fn text_of(cell: &Data) -> String {
    match (cell, date_of(cell), number_of(cell)) {
        (Data::Bool(truth), ..) => truth.to_string(),
        (_, Some(days), _) => dates::format(days),
        (_, _, Some(value)) => value.to_string(),
        (other, ..) => cells::trim(&other.to_string()).into(),
    }
}

pub(super) fn is_empty(row: &[Data]) -> bool {
    row.iter()
        .all(|cell| matches!(cell, Data::Empty) || matches!(cell, Data::String(text) if cells::trim(text).is_empty()))
}
