//! Functions of text and of dates.

use super::{Function, Invocation};
use crate::data::{Cell, Factor, Texts, Values, dates};
use crate::diagnostic::{Result, fail};
use crate::runtime::Vector;

pub(super) const ALL: &[Function] = &[
    Function::new("text", &["x"], "Each value as text. A labelled code gives its label", |call| {
        let x = call.vector(0)?;
        Ok(Vector::new(as_texts(&x), x.shape))
    })
    .elsewhere(&["as.character", "string", "str", "paste", "paste0"]),
    Function::new("lower", &["x"], "Text in lower case", |call| changed(call, str::to_lowercase))
        .elsewhere(&["tolower"]),
    Function::new("upper", &["x"], "Text in upper case", |call| changed(call, str::to_uppercase))
        .elsewhere(&["toupper", "upcase"]),
    Function::new("contains", &["x", "part"], "Whether text has this part in it, in the same letter case", |call| {
        let (x, part) = (call.vector(0)?, call.scope.text(call.expr(1))?);
        let texts = as_texts(&x);
        let found: Vec<f64> = texts.words.iter().map(|word| f64::from(word.contains(&part))).collect();
        Ok(Vector::new(texts.spread(&found, f64::NAN), x.shape).into_truth())
    })
    .elsewhere(&["grepl", "str_detect"]),
    Function::new(
        "date",
        &["x", "month?", "day?"],
        "A date, from text such as \"2025-04-03\" or from a year, a month and a day",
        date,
    )
    .elsewhere(&["as.date", "ymd", "mdy"]),
    Function::new("year", &["date"], "A date's year", |call| part(call, |date| date.year())),
    Function::new("month", &["date"], "A date's month, from 1 to 12", |call| part(call, |date| date.month().into())),
    Function::new("day", &["date"], "A date's day of the month", |call| part(call, |date| date.day().into())),
];

fn as_texts(x: &Vector) -> Texts {
    if let Some(texts) = x.column.as_texts() {
        return texts.clone();
    }
    let factor = Factor::of(&x.column);
    let spell = |level: usize| {
        if x.is_truth { (factor.levels.cell(level) == Cell::Number(1.0)).to_string() } else { factor.label(level) }
    };
    let levels = crate::data::Column::texts((0..factor.level_count()).map(spell));
    levels.gather(&factor.codes).as_texts().cloned().unwrap_or_default()
}

fn changed(call: &Invocation, change: fn(&str) -> String) -> Result<Vector> {
    let x = call.vector(0)?;
    Ok(Vector::new(as_texts(&x).map_words(|word| Some(change(word))), x.shape))
}

fn date(call: &Invocation) -> Result<Vector> {
    if call.optional(1).and(call.optional(2)).is_some() {
        let made = |[year, month, day]: [f64; 3]| {
            jiff::civil::Date::new(year as i16, month as i8, day as i8)
                .map_or(f64::NAN, |date| dates::from_civil(date.into()))
        };
        let days = call.each(&[], made)?;
        return Ok(Vector::new(Values::Date(days.column.as_numbers().cloned().unwrap_or_default()), days.shape));
    }
    let x = call.vector(0)?;
    match (&x.column.values, call.optional(1).or(call.optional(2))) {
        (Values::Date(_), None) => Ok(x),
        (Values::Text(texts), None) => {
            let days: Vec<f64> = texts.words.iter().map(|word| dates::parse_iso(word).unwrap_or(f64::NAN)).collect();
            let days = texts.spread(&days, f64::NAN);
            if let Some(word) = (0..days.len()).filter(|&row| days[row].is_nan()).find_map(|row| texts.get(row)) {
                fail!(call.expr(0).span, "bad_value", "\"{word}\" is not a date written year-month-day"; "Write \"2025-04-03\". For other spellings in a file, add dates=dmy or dates=mdy to `load`.");
            }
            Ok(Vector::new(Values::Date(days.into()), x.shape))
        }
        _ => {
            fail!("wrong_arguments", "`date` takes text, or a year, a month and a day"; "For a spreadsheet's day numbers, write date(1899, 12, 30) + x.")
        }
    }
}

fn part(call: &Invocation, of: fn(jiff::civil::DateTime) -> i16) -> Result<Vector> {
    let x = call.vector(0)?;
    let Values::Date(days) = &x.column.values else {
        crate::runtime::evaluate::refuse_doubt(&x.column, &call.expr(0).to_string())?;
        fail!(call.expr(0).span, "wrong_type", "`{}` is {}, not a date", call.expr(0), x.column.type_name(); "Make it one with date().");
    };
    Ok(Vector::new(
        crate::parallel::tabulate(days.len(), |row| {
            dates::to_civil(days[row]).map_or(f64::NAN, |date| of(date).into())
        }),
        x.shape,
    ))
}
