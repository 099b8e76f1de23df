//! Works out what stands between a table's values.

use super::blocks::Input;
use super::body::Stop;
use super::head;
use crate::data::NumberFormat;
use crate::diagnostic::mistake;
use crate::files::head::Head;
use crate::files::layout::{Record, filled, usual_width, widths};
use crate::files::{Request, cells};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Separator {
    Byte(u8),
    /// Runs of at least this many spaces, or any tab.
    Spaces(usize),
}

/// A byte that never occurs in UTF-8, for a table of one column.
const NONE: Separator = Separator::Byte(0xff);

/// How well a separator explains the first rows.
struct Fit {
    separator: Separator,
    width: usize,
    header_width: usize,
    /// The share of the rows from the header on that have the usual width.
    agreement: f64,
    has_names: bool,
    has_numbers: bool,
}

impl Fit {
    fn of(separator: Separator, rows: &[Record]) -> Option<Fit> {
        let width = Some(usual_width(widths(rows))).filter(|&width| width > 1)?;
        let head = Head::new(rows);
        let table: Vec<&Record> = rows[head.header()..].iter().filter(|row| filled(row) > 0).collect();
        let header = table.first()?;
        Some(Fit {
            separator,
            width,
            header_width: header.len(),
            agreement: table.iter().filter(|row| row.len() == width).count() as f64 / table.len() as f64,
            has_names: header.len() > 1 && head.is_names(header),
            has_numbers: table.last()?.iter().any(|cell| cells::is_typed(cell)),
        })
    }

    fn score(&self) -> f64 {
        self.agreement + f64::from(self.has_names)
    }
}

/// The first of the best.
fn best(fits: impl IntoIterator<Item = Fit>) -> Option<Fit> {
    fits.into_iter().reduce(|best, fit| if fit.score() > best.score() { fit } else { best })
}

impl Separator {
    /// What to tell the user, unless it is the usual thing.
    pub(super) fn decision(self) -> Option<String> {
        let name = match self {
            Separator::Byte(b';') => "semicolons",
            Separator::Byte(b'\t') => "tabs",
            Separator::Byte(b'|') => "bars",
            Separator::Spaces(_) => "spaces",
            Separator::Byte(_) => return None,
        };
        Some(format!("with {name} between values"))
    }

    /// A typed table's separator is the one in its header.
    pub(super) fn of_typed(rows: &str) -> Separator {
        let header = rows.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let outside_quotes: String = header.split('"').step_by(2).collect();
        let is_pasted = header.contains('\t')
            && rows
                .lines()
                .filter(|line| !line.trim().is_empty())
                .all(|line| line.matches('\t').count() == header.matches('\t').count());
        b"\t|;,"[usize::from(!is_pasted || header.contains("\t\t"))..]
            .iter()
            .find(|&&byte| outside_quotes.contains(byte as char))
            .map_or(Separator::Spaces(1), |&byte| Separator::Byte(byte))
    }

    pub(super) fn detect(input: &Input, start: u64, request: &Request) -> Result<Separator, Stop> {
        let sample = input.text(start, 1 << 16)?;
        let mut fits = Vec::new();
        for byte in
            [b'\t', b';', b'|', b','].into_iter().filter(|&byte| sample.is_empty() || sample.contains(byte as char))
        {
            match head(input, start, byte) {
                Ok((rows, _)) => fits.extend(Fit::of(Separator::Byte(byte), &rows)),
                Err(Stop::Damage { .. }) => {}
                Err(stop) => return Err(stop),
            }
        }
        let delimited = best(fits);
        // Tabs may be there only to line the values up.
        let is_sure = |fit: &&Fit| {
            fit.has_names
                && (fit.separator != Separator::Byte(b'\t') || (fit.header_width == fit.width && fit.agreement > 0.7))
        };
        if let Some(fit) = delimited.as_ref().filter(is_sure) {
            return Ok(fit.separator);
        }
        if let Some(single) = one_column(&sample, request)? {
            return Ok(single);
        }
        let spaced = [Separator::Spaces(1), Separator::Spaces(2)].into_iter().filter_map(|spaces| {
            let (rows, _) = head(&Input::Memory(spaces.as_tabs(&sample).as_bytes()), 0, b'\t').ok()?;
            Fit::of(spaces, &rows)
                .filter(|fit| fit.has_numbers && fit.agreement >= 0.5 && (fit.has_names || rows[0].len() > 1))
        });
        let with_header = |byte: u8| {
            sample.lines().find(|line| !line.trim().is_empty()).is_some_and(|line| line.contains(byte as char))
        };
        // When no separator fits, the header's own gives the most useful error.
        let fallback = || b"\t;,".iter().find(|&&byte| with_header(byte)).map_or(NONE, |&byte| Separator::Byte(byte));
        Ok(best(delimited.into_iter().chain(spaced)).map_or_else(fallback, |fit| fit.separator))
    }

    /// Rewrites lines that are lined up with spaces as lines with tabs.
    pub(super) fn as_tabs(self, text: &str) -> String {
        let Separator::Spaces(least) = self else { return text.into() };
        let mut out = String::with_capacity(text.len());
        let (mut gap, mut quoted, mut at_line_start, mut closed) = (0, false, true, false);
        for letter in text.chars() {
            if !quoted && (letter == ' ' || letter == '\t') {
                gap += if letter == '\t' { least } else { 1 };
                continue;
            }
            let is_break = !quoted && (letter == '\n' || letter == '\r');
            if gap > 0 && !is_break && !at_line_start {
                out.push(if gap >= least { '\t' } else { ' ' });
            }
            let is_quote = letter == '"' && (quoted || at_line_start || gap >= least || closed);
            (closed, quoted) = (is_quote && quoted, quoted != is_quote);
            (gap, at_line_start) = (0, is_break);
            out.push(letter);
        }
        out
    }
}

/// One name over rows like `1,5`: a single column with decimal commas, unless the parts before the
/// comma could be row names.
fn one_column(sample: &str, request: &Request) -> Result<Option<Separator>, Stop> {
    let mut lines = sample.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let has_one_name =
        lines.next().is_some_and(|header| !header.contains([',', ';', '\t']) && !cells::is_typed(header));
    let rows: Vec<&str> = lines.filter(|line| !cells::is_gap(line)).collect();
    if !has_one_name
        || rows.is_empty()
        || !rows.iter().all(|row| !row.contains(' ') && NumberFormat::Comma.read(row).is_some())
    {
        return Ok(None);
    }
    let firsts: foldhash::HashSet<&str> = rows.iter().filter_map(|row| Some(row.split_once(',')?.0)).collect();
    if firsts.len() == rows.len() && request.decimal.is_none() {
        let question = mistake!("ambiguous_file", "The file has one column name over rows like {}, which could be a decimal comma or a row name and a value", rows[0];
            "Add decimal=\",\" for one column of decimals, or sep=\",\" for row names.");
        return Err(question.into());
    }
    Ok((request.decimal != Some(NumberFormat::Point)).then_some(NONE))
}
