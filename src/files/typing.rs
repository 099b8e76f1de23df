//! Gives a column of text its type, by looking at every distinct cell.

use super::cells::{self, is_gap};
use super::date_spellings::{self, DateOrder};
use super::{Account, Request};
use crate::data::{Cell, Column, Doubt, NO_CODE, NumberFormat, Texts, Values};
use crate::diagnostic::{count, some_of, thousands};
use crate::syntax::spell_name;

/// A column with more distinct values than this is free text, which is not searched for slips.
const MOST_LEVELS: usize = 1000;

/// A cell that two readings take differently, with its row.
type Disputed<'a> = (usize, &'a str);

/// What is known about a file's columns before any one is looked at.
pub(super) struct Typing<'a> {
    pub request: &'a Request<'a>,
    /// The decimal mark that the rest of the file uses.
    pub decimal: Option<NumberFormat>,
    /// Whether `1.234` may be a thousand and more, as it may between semicolons.
    pub points_may_group: bool,
    /// Whether some cell shows beyond doubt that a point starts its decimals.
    has_points: bool,
    /// Whether `1,3` may be ticked boxes even without such a cell, as it may where commas also part the values.
    commas_may_list: bool,
}

/// One way to read a column's words.
struct Reading {
    /// NaN for a gap, and for a word that cannot be read.
    values: Vec<f64>,
    /// The rows that were read, and those that could not be.
    read: usize,
    strays: usize,
}

struct Tally<'a> {
    name: &'a str,
    texts: &'a Texts,
    /// How many rows hold each word, or 0 for a word that marks a gap.
    rows: Vec<usize>,
}

impl Tally<'_> {
    /// `None` once it is clear that most of the column is something else.
    fn read(&self, read: impl Fn(&str) -> Option<f64>) -> Option<Reading> {
        let total: usize = self.rows.iter().sum();
        let mut reading = Reading { values: Vec::new(), read: 0, strays: 0 };
        for (word, &rows) in self.texts.words.iter().zip(&self.rows) {
            let value = if rows == 0 { None } else { read(word) };
            *if value.is_some() { &mut reading.read } else { &mut reading.strays } += rows;
            reading.values.push(value.unwrap_or(f64::NAN));
            if reading.strays * 2 > total {
                return None;
            }
        }
        Some(reading)
    }

    fn numbers(&self, reading: &Reading) -> crate::data::Numbers {
        self.texts.spread(&reading.values, f64::NAN).into()
    }

    /// The first row whose word passes `test`, and that word.
    fn first(&self, test: impl Fn(usize) -> bool) -> (usize, &str) {
        let passes = |&code: &u32| code != NO_CODE && self.rows[code as usize] > 0 && test(code as usize);
        let row = self.texts.codes.iter().position(passes).unwrap_or_default();
        (row + 1, self.texts.get(row).unwrap_or_default())
    }

    /// The better of two readings, or the first word on which equally good ones differ.
    fn choose<T>(
        &self,
        first: (T, Option<Reading>),
        second: (T, Option<Reading>),
    ) -> Option<(T, Reading, Option<Disputed<'_>>)> {
        match (first, second) {
            ((_, Some(a)), (way, Some(b))) if b.read > a.read => Some((way, b, None)),
            ((way, Some(a)), (_, Some(b))) if b.read == a.read => {
                let differs =
                    |at: usize| a.values[at] != b.values[at] && !a.values[at].is_nan() && !b.values[at].is_nan();
                let conflict = (0..a.values.len()).any(differs).then(|| self.first(differs));
                Some((way, a, conflict))
            }
            ((way, Some(reading)), _) | (_, (way, Some(reading))) => Some((way, reading, None)),
            _ => None,
        }
    }

    fn mixed(&self, reading: &Reading, kind: &str, numbers: Option<NumberFormat>) -> Doubt {
        let (row, word) = self.first(|at| reading.values[at].is_nan());
        let others = if reading.strays > 1 {
            format!(
                ", and {} not {kind} either",
                count(reading.strays - 1, "other row") + if reading.strays > 2 { " are" } else { " is" }
            )
        } else {
            String::new()
        };
        let convert = if numbers.is_some() {
            "use number({}) to treat such cells as missing".into()
        } else {
            format!("add missing=\"{word}\" to `load`")
        };
        Doubt {
            code: "mixed_column",
            cause: format!("is mostly {kind}, but row {} holds \"{word}\"{others}", thousands(row)),
            fix: format!("Correct the cell, or {convert}. If the values are groups, type: category {{}}"),
            numbers,
        }
    }
}

type Typed = Option<Result<Column, Doubt>>;

impl<'a> Typing<'a> {
    /// The decimal mark is the one that the `sample` of cells shows beyond doubt, if they all agree.
    /// A spreadsheet has no `separator`.
    pub fn new<'c>(request: &'a Request, sample: impl IntoIterator<Item = &'c str>, separator: Option<u8>) -> Self {
        let (points_may_group, commas_may_list) = (separator == Some(b';'), separator.is_none_or(|byte| byte == b','));
        let (mut has_points, mut has_commas) = (false, false);
        for cell in sample.into_iter().filter(|cell| cell.contains(['.', ','])) {
            let [by_point, by_comma] =
                [NumberFormat::Point, NumberFormat::Comma].map(|format| format.read(cell).is_some());
            has_points |= by_point && !by_comma;
            has_commas |= by_comma && !by_point && !(commas_may_list && is_list_of_choices(cell));
        }
        let clue =
            (has_points != has_commas).then_some(if has_points { NumberFormat::Point } else { NumberFormat::Comma });
        Typing { request, decimal: request.decimal.or(clue), points_may_group, has_points, commas_may_list }
    }

    pub fn announce(&self, account: &mut Account) {
        if self.decimal == Some(NumberFormat::Comma) && self.request.decimal.is_none() {
            account.decide("with decimal commas");
        }
    }

    pub fn column(&self, name: &str, texts: &Texts, account: &mut Account) -> Column {
        let is_missing = |word: &str| cells::is_blank(word) || self.request.missing.iter().any(|listed| listed == word);
        let mut rows = vec![0; texts.words.len()];
        texts.codes.iter().filter(|&&code| code != NO_CODE).for_each(|&code| rows[code as usize] += 1);
        texts
            .words
            .iter()
            .zip(&mut rows)
            .filter(|(word, _)| is_gap(word) || is_missing(word))
            .for_each(|(_, rows)| *rows = 0);
        let tally = Tally { name, texts, rows };
        let typed = if self.request.keeps_as_text(name) {
            None
        } else {
            self.as_numbers(&tally, account)
                .or_else(|| Self::as_truths(&tally))
                .or_else(|| self.as_dates(&tally, account))
        };
        let doubt = match typed {
            Some(Ok(column)) => return column,
            other => other.and_then(Result::err),
        };
        let is_clean = |word: &str| !is_missing(word) && !word.starts_with('\'') && word.is_ascii();
        let clean = |word: &str| (!is_missing(word)).then(|| cells::compose(cells::unguard(word)).into_owned());
        let texts = if texts.words.iter().all(|word| is_clean(word)) { texts.clone() } else { texts.map_words(clean) };
        let Some(doubt) = doubt else {
            if texts.words.len() <= MOST_LEVELS {
                warn_of_case_variants(name, &texts, account);
                warn_of_subtotals(name, &texts, account);
            }
            return texts.into();
        };
        let starts_with_words =
            doubt.code == "mixed_column" && texts.get(0).is_some_and(|first| !cells::is_typed(first));
        let aside = if starts_with_words && self.request.header.is_none() {
            " If row 1 belongs to the header, add header=2 to `load`."
        } else {
            ""
        };
        account.warn(
            doubt.code,
            format!("`{name}` {}.{aside} {}", doubt.cause, doubt.fix.replace("{}", &spell_name(name))),
        );
        Column::from(texts).with_meta(|meta| meta.doubt = Some(doubt))
    }

    fn as_numbers(&self, tally: &Tally, account: &mut Account) -> Typed {
        use NumberFormat::{Comma, Point};
        let words = || tally.texts.words.iter();
        let read = |format: NumberFormat| (format, tally.read(|word| format.read(word)));
        let preferred = self.decimal.unwrap_or_default();
        let other = if preferred == Point { Comma } else { Point };
        let has_marks = self.request.decimal.is_none() && words().any(|word| word.contains(['.', ',']));
        let (format, reading, conflict) =
            tally.choose(read(preferred), if has_marks { read(other) } else { (other, None) })?;
        let doubt =
            |code, cause: String, fix: &str, numbers| Some(Err(Doubt { code, cause, fix: fix.into(), numbers }));
        let open = |word: &str| self.decimal.is_none() && (word.contains(',') || self.points_may_group);
        if let Some((row, word)) = conflict.filter(|(_, word)| open(word)) {
            let [a, b] = [Point, Comma].map(|format| format.read(word).unwrap_or_default());
            let cause = format!("has \"{word}\" in row {}, which could be {a} or {b}", thousands(row));
            return doubt(
                "ambiguous_number",
                cause,
                "Say which mark starts the decimals: add decimal=\".\" or decimal=\",\" to `load`.",
                None,
            );
        }
        let with_commas = || words().filter(|word| word.contains(','));
        let has_single_choices = || words().any(|word| word.parse::<f64>().is_ok_and(|value| value.fract() == 0.0));
        let may_be_lists =
            || self.has_points || (self.commas_may_list && self.decimal.is_none() && has_single_choices());
        if format == Comma && has_marks && may_be_lists() && with_commas().all(|word| is_list_of_choices(word)) {
            let cause =
                format!("has \"{}\", which could be a decimal or a list of chosen answers", with_commas().next()?);
            return doubt(
                "ambiguous_number",
                cause,
                "For decimals, use number({}). For answers, add text={} to `load`.",
                Some(format),
            );
        }
        if reading.strays > 0 {
            return Some(Err(tally.mixed(&reading, "numbers", Some(format))));
        }
        let present = || words().zip(&reading.values).filter(|(_, value)| !value.is_nan());
        if let Some((word, _)) = present().find(|(word, value)| cells::loses_digits(word, **value)) {
            let cause =
                format!("has whole numbers such as {word}, with more digits than a number can hold, so it stays text");
            return doubt(
                "long_number",
                cause,
                "Use number({}) to round them. If they are identifiers, type: category {}",
                Some(format),
            );
        }
        if present().any(|(word, _)| cells::is_zero_padded(word)) {
            let mut seen = foldhash::HashMap::default();
            let mut whole = present().filter(|(word, _)| word.bytes().all(|letter| letter.is_ascii_digit()));
            if let Some((a, b)) = whole.find_map(|(word, value)| Some((seen.insert(value.to_bits(), word)?, word))) {
                return doubt(
                    "mixed_column",
                    format!("has both {a} and {b}, which would be the same number, so it stays text"),
                    "Use number({}) to merge them. If they are identifiers, type: category {}",
                    Some(format),
                );
            }
            account.decide(format!(
                "{} as numbers, without the leading zeros (text={} keeps them)",
                tally.name,
                spell_name(tally.name)
            ));
        }
        let units: indexmap::IndexSet<Option<char>> = present().map(|(word, _)| NumberFormat::unit(word)).collect();
        let signs: Vec<char> = units.iter().copied().flatten().collect();
        match signs[..] {
            [] => {}
            [sign] if sign != '%' || units.len() == 1 => {
                account.decide(format!("{} without its {sign} sign", tally.name))
            }
            _ => {
                return doubt(
                    "mixed_column",
                    format!("mixes units: only some of its numbers have {}", some_of(signs)),
                    "Put them in one unit, or use number({}) to ignore the signs.",
                    Some(format),
                );
            }
        }
        if format == Comma && self.decimal != Some(Comma) {
            account.decide(format!("decimal commas in {}", tally.name));
        }
        Some(Ok(tally.numbers(&reading).into()))
    }

    fn as_truths(tally: &Tally) -> Typed {
        tally.read(cells::truth).filter(|reading| reading.strays == 0).map(|reading| Ok(tally.numbers(&reading).into()))
    }

    fn as_dates(&self, tally: &Tally, account: &mut Account) -> Typed {
        use DateOrder::{Dmy, Mdy};
        let first_year = self.request.first_year.unwrap_or(date_spellings::FIRST_YEAR);
        let read = |order| (order, tally.read(|word| date_spellings::read(word, order, first_year)));
        let year_leads = |word: &str| word.bytes().take(4).all(|letter| letter.is_ascii_digit());
        let is_open = self.request.dates.is_none() && !tally.texts.words.iter().all(|word| year_leads(word));
        let (order, reading, conflict) =
            tally.choose(read(self.request.dates.unwrap_or(Dmy)), if is_open { read(Mdy) } else { (Mdy, None) })?;
        if let Some((row, word)) = conflict {
            let cause = format!(
                "has dates such as \"{word}\" in row {}, where either the day or the month could come first",
                thousands(row)
            );
            return Some(Err(Doubt {
                code: "ambiguous_date",
                cause,
                fix: "Add dates=dmy or dates=mdy to `load`.".into(),
                numbers: None,
            }));
        }
        if reading.strays > 0 {
            return Some(Err(tally.mixed(&reading, "dates", None)));
        }
        if is_open && tally.texts.words.iter().any(|word| word.contains('/') && !year_leads(word) && !is_gap(word)) {
            account.decide(format!("{} with the {} first", tally.name, if order == Dmy { "day" } else { "month" }));
        }
        let spellings =
            || tally.texts.words.iter().zip(&reading.values).filter(|(_, day)| !day.is_nan()).map(|(word, _)| word);
        if spellings().any(|word| !word.as_bytes().windows(4).any(|run| run.iter().all(u8::is_ascii_digit))) {
            account.decide(format!("the two-digit years in {} as {first_year} to {}", tally.name, first_year + 99));
        }
        if spellings().any(|word| word.split_once(':').is_some_and(|(_, clock)| clock.contains(['+', '-']))) {
            account.decide(format!("the times in {} moved to UTC", tally.name));
        }
        Some(Ok(Values::Date(tally.numbers(&reading)).into()))
    }
}

/// Such as `1,3`: a survey lists the ticked boxes in ascending order.
fn is_list_of_choices(word: &str) -> bool {
    let choices: Option<Vec<u8>> = word.split(',').map(|choice| choice.parse().ok()).collect();
    choices.is_some_and(|choices| choices[0] > 0 && choices.is_sorted_by(|a, b| a < b && *b <= 20))
}

fn warn_of_case_variants(name: &str, texts: &Texts, account: &mut Account) {
    let mut seen = foldhash::HashMap::default();
    let pairs: Vec<String> = texts
        .words
        .iter()
        .filter_map(|word| Some(format!("\"{}\" and \"{word}\"", seen.insert(word.to_lowercase(), word)?)))
        .collect();
    if !pairs.is_empty() {
        let (shown, spelt) = (pairs[..pairs.len().min(3)].join("; "), spell_name(name));
        account.warn("case_variants", format!("`{name}` has values that differ only in letter case, and count as different: {shown}. To merge them: compute {spelt} = lower({spelt})"));
    }
}

/// A single total at the end is the footer's concern.
fn warn_of_subtotals(name: &str, texts: &Texts, account: &mut Account) {
    // Excel writes `North Total`.
    let is_sum = |word: &str| {
        word.ends_with(" Total") || ["total", "subtotal", "sub-total"].iter().any(|sum| word.eq_ignore_ascii_case(sum))
    };
    let above_last = &texts.codes[..texts.codes.len().saturating_sub(1)];
    let sums = (0..).zip(texts.words.iter()).filter(|(code, word)| is_sum(word) && above_last.contains(code));
    let listed: Vec<String> = sums.map(|(_, word)| Cell::Text(word).quoted()).collect();
    if !listed.is_empty() {
        account.warn("possible_total", format!("`{name}` has rows that look like totals, and they are kept as data. If they add up other rows: filter {} not in [{}]", spell_name(name), listed.join(", ")));
    }
}
