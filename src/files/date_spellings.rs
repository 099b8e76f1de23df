//! Dates as people write them.

use jiff::civil::{Date, Time};

use crate::data::dates;

/// How to read `03/04/2025`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

/// Unless the user says otherwise, two-digit years run from here, as in POSIX.
pub(super) const FIRST_YEAR: i16 = 1969;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

fn month_named(word: &str) -> Option<i8> {
    let word = (word.len() >= 3 && word.starts_with(char::is_alphabetic)).then(|| word.to_lowercase())?;
    MONTHS.iter().position(|month| month.starts_with(&word)).map(|at| at as i8 + 1)
}

/// Days since 1970. `order` is used only where the spelling leaves it open.
pub(super) fn read(text: &str, order: DateOrder, first_year: i16) -> Option<f64> {
    if !(6..48).contains(&text.len()) {
        return None;
    }
    let clock = text.find(':').map_or(Some(text.len()), |colon| {
        // SAS puts a colon between the date and the time.
        text[..colon].rfind([' ', 'T']).filter(|&at| at > 5).or((colon > 6).then_some(colon))
    })?;
    let date = read_date(text[..clock].trim_end_matches(','), order, first_year)?;
    let (time, offset) = if clock < text.len() { read_time(&text[clock + 1..])? } else { (Time::midnight(), 0) };
    Some(dates::from_civil(date.to_datetime(time).checked_sub(jiff::SignedDuration::from_mins(offset)).ok()?))
}

fn read_date(text: &str, order: DateOrder, first_year: i16) -> Option<Date> {
    // Stata and SAS write 31jan2024.
    let (day, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(0));
    if let Some((month, year)) = rest.split_at_checked(3)
        && (1..=2).contains(&day.len())
        && month_named(month).is_some()
        && year.parse::<u16>().is_ok()
    {
        return read_date(&format!("{day} {month} {year}"), DateOrder::Dmy, first_year);
    }
    let mut parts = text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (a, b, c, None) = (parts.next()?, parts.next()?, parts.next()?, parts.next()) else { return None };
    let named = month_named(a).or(month_named(b));
    let dotted = text.contains('.');
    // Without a month's name, `1 2 2000` is three numbers and `1.2.10` is a version.
    if named.is_none() && (text.contains([' ', ',']) || (dotted && a.len() < 4 && c.len() < 4 && text.len() < 8)) {
        return None;
    }
    let (year, month, day) = match order {
        _ if month_named(a).is_some() => (c, a, b),
        _ if a.len() == 4 => (a, b, c),
        DateOrder::Ymd if c.len() == 2 => (a, b, c),
        DateOrder::Mdy if named.is_none() && !dotted => (c, a, b),
        _ => (c, b, a),
    };
    let year = match (year.parse::<i16>().ok()?, year.len()) {
        (year, 4) => year,
        (year, 2) => first_year + (year - first_year).rem_euclid(100),
        _ => return None,
    };
    Date::new(year, named.or_else(|| month.parse().ok())?, day.parse().ok()?).ok()
}

/// The time of day, and its offset from UTC in minutes.
fn read_time(text: &str) -> Option<(Time, i64)> {
    let (clock, suffix) = text
        .split_at(text.find(|letter: char| !letter.is_ascii_digit() && !":.".contains(letter)).unwrap_or(text.len()));
    let time: Time = if clock.find(':') == Some(1) { format!("0{clock}").parse() } else { clock.parse() }.ok()?;
    let at_hour = |hour| (1..=12).contains(&time.hour()).then(|| time.with().hour(hour).build().ok()).flatten();
    let suffix = suffix.trim().to_uppercase();
    let (time, zone) = match suffix.split_at_checked(2) {
        Some(("AM", zone)) => (at_hour(time.hour() % 12)?, zone),
        Some(("PM", zone)) => (at_hour(time.hour() % 12 + 12)?, zone),
        _ => (time, suffix.as_str()),
    };
    Some((time, read_offset(zone.trim_start())?))
}

/// Such as `Z`, `+02:00` or `GMT-5`, in minutes.
fn read_offset(zone: &str) -> Option<i64> {
    let named = ["GMT", "UTC", "Z"].iter().find_map(|name| zone.strip_prefix(name));
    let offset = named.unwrap_or(zone);
    if offset.is_empty() {
        return Some(0);
    }
    let digits = offset.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok()?);
    let minutes = match (digits.len(), named) {
        (1, Some(_)) | (2, _) => number * 60,
        (3, Some(_)) | (4, _) => number / 100 * 60 + number % 100,
        _ => return None,
    };
    Some(if offset.starts_with('-') { -minutes } else { minutes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        for text in [
            "2024-01-31",
            "31/01/2024",
            "31.01.2024",
            "2024/01/31",
            "31 Jan 2024",
            "January 31, 2024",
            "31-Jan-24",
            "31jan2024",
        ] {
            assert_eq!(read(text, DateOrder::Dmy, FIRST_YEAR), Some(19753.0), "{text}");
        }
        for text in [
            "1/31/2024 6:00 PM",
            "2024-01-31T18:00:00Z",
            "31JAN2024:18:00:00",
            "2024-01-31 18:00:00+00",
            "2024-01-31 20:00:00+02:00",
            "2024/01/31 7:00:00 PM GMT+1",
            "2024/01/31 11:30:00 PM GMT+5:30",
        ] {
            assert_eq!(read(text, DateOrder::Mdy, FIRST_YEAR), Some(19753.75), "{text}");
        }
        assert_eq!(["1.2.10", "31/02/2024", "12:30:00"].map(|text| read(text, DateOrder::Dmy, FIRST_YEAR)), [None; 3]);
    }
}
