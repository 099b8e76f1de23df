//! `load`

use std::path::{Path, PathBuf};

use crate::data::NumberFormat;
use crate::diagnostic::{At, Result, fail, mistake, some_of};
use crate::files::{self, Account, DateOrder, Request, Separator};
use crate::runtime::{As, Call, Clauses, Command, Effect, Outcome, Parameter, Topic, choice};
use crate::syntax::{Expr, Name};

choice!(for DateOrder { Dmy = "dmy", Mdy = "mdy", Ymd = "ymd" });
choice!(for NumberFormat { Point = ".", Comma = "," });

const FILE: Parameter<PathBuf> =
    Parameter::path("file", "The file's name in quotes, or \"-\" for standard input").required();
const SHEET: Parameter<Expr> = Parameter::expression("sheet", "A spreadsheet's sheet, by name in quotes or by number");
const SEP: Parameter<String> =
    Parameter::text("sep", "What stands between values: one character, \"tab\" or \"space\"");
const DECIMAL: Parameter<NumberFormat> = Parameter::choice("decimal", "The mark that starts the decimals, in quotes");
const ENCODING: Parameter<String> = Parameter::text("encoding", "The text's encoding, such as \"windows-1252\"");
const SKIP: Parameter<usize> = Parameter::whole("skip", 0, 1_000_000, "How many lines come before the header");
const HEADER: Parameter<Expr> = Parameter::expression(
    "header",
    "Whether the first row holds names (true or false), or how many rows the header has",
);
const FOOTER: Parameter<usize> = Parameter::whole("footer", 0, 100, "How many rows at the end are not data");
const MISSING: Parameter<Expr> =
    Parameter::expression("missing", "More values that mean missing, such as [-99, \"?\"]");
const DATES: Parameter<DateOrder> =
    Parameter::choice("dates", "The order of day, month and year in a date such as 03/04/2025");

const FIRST_YEAR: Parameter<usize> =
    Parameter::whole("first_year", 1000, 2900, "The earliest year that a two-digit year can mean, if not 1969");
const TEXT: Parameter<Vec<Name>> =
    Parameter::names("text", "Columns to keep as they are spelt, such as [id, postcode]");

pub static COMMAND: Command = Command {
    name: "load",
    synonyms: &[
        "read.csv",
        "read_csv",
        "read.table",
        "read.delim",
        "read.csv2",
        "read_excel",
        "read_sav",
        "read.spss",
        "fread",
        "pd.read_csv",
        "get",
        "read",
        "open",
        "import",
        "insheet",
    ],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Reads a data file, and makes it the current dataset",
    usage: "\"file.csv\"",
    arguments: &[FILE.spec],
    options: &[
        SHEET.spec,
        SEP.spec,
        DECIMAL.spec,
        ENCODING.spec,
        SKIP.spec,
        HEADER.spec,
        FOOTER.spec,
        MISSING.spec,
        DATES.spec,
        FIRST_YEAR.spec,
        TEXT.spec,
    ],
    clauses: Clauses { name: As::Dataset, ..Clauses::NONE },
    reads_only_named: true,
    method: "It reads text tables, .xlsx, .xls, .ods, .sav, .zsav, .dta and .parquet. The dataset is named after the file. `load` works out the layout and the types from the whole file, says what it \
        decided, and each option overrules one decision. Empty cells and NA are missing. So are N/A, NaN, a lone point and \
        spreadsheet errors among numbers. A column that could be read in two ways stays text, and only work that uses it is held up.",
    examples: &["example mtcars\nsave \"cars.xlsx\"\nload \"cars.xlsx\""],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let path = call.get(&FILE)?;
    let reach = call.host.reach;
    let wanted = |column: &str| reach.includes(column);
    let as_text = call.given(&TEXT)?.unwrap_or_default();
    let request = Request {
        sheet: call.given(&SHEET)?.map(|sheet| sheet_name(call, &sheet)).transpose()?,
        separator: call.given(&SEP)?.map(|typed| separator(&typed).at(call.span_of(&SEP))).transpose()?,
        decimal: call.given(&DECIMAL)?,
        encoding: call.given(&ENCODING)?.map(|label| encoding(&label).at(call.span_of(&ENCODING))).transpose()?,
        skip: call.given(&SKIP)?,
        header: call.given(&HEADER)?.map(|given| header_rows(call, &given)).transpose()?,
        footer: call.given(&FOOTER)?,
        missing: call.given(&MISSING)?.map_or(Ok(Vec::new()), |given| spellings(call, &given))?,
        dates: call.given(&DATES)?,
        first_year: call.given(&FIRST_YEAR)?.map(|year| year as i16),
        text: as_text.iter().map(|name| name.text.clone()).collect(),
        wanted: Some(&wanted),
    };
    let mut account = Account::default();
    let given: Vec<&str> = COMMAND
        .options
        .iter()
        .filter(|option| !call.bound.values_of(option).is_empty())
        .map(|option| option.name)
        .collect();
    let data = files::load(
        &call.host.sandbox.map_or_else(|| path.clone(), |sandbox| sandbox.find(&path)),
        &request,
        &given,
        &mut account,
    )
    .at(call.span_of(&FILE))?;
    if let Some(Name { text, span }) =
        as_text.iter().find(|name| data.names().all(|known| known.to_lowercase() != name.text.to_lowercase()))
    {
        let listed = format!("Its columns are {}.", some_of(data.names()));
        return Err(mistake!("unknown_column", "The file has no column `{text}`").suggest(
            *span,
            text,
            data.names(),
            listed,
        ));
    }
    if data.is_empty() {
        call.warn("no_rows", "The file has names for its columns, but no rows of data.");
    }
    Ok(super::opened(call, "Loaded", &call.new_name().map_or_else(|| name_for(&path), String::from), data, account)
        .changing(crate::runtime::Change::Read(path)))
}

/// The file's name as one word that can be typed.
fn name_for(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem
        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    match name {
        _ if name.is_empty() => "input".into(),
        _ if crate::syntax::spell_name(&name) != name => format!("data_{name}"),
        _ => name,
    }
}

fn sheet_name(call: &Call, given: &Expr) -> Result<String> {
    call.scope().number(given).map(|number| number.to_string()).or_else(|_| call.scope().text(given))
}

fn separator(typed: &str) -> Result<Separator> {
    Ok(match typed.as_bytes() {
        b"tab" | b"\\t" => Separator::Byte(b'\t'),
        b"space" | b" " => Separator::Spaces(1),
        &[byte] if byte != b'"' && !byte.is_ascii_alphanumeric() => Separator::Byte(byte),
        _ => {
            fail!("bad_value", "\"{typed}\" cannot be a separator"; "Give one sign, as in sep=\";\", or sep=\"tab\" or sep=\"space\".")
        }
    })
}

fn encoding(label: &str) -> Result<&'static encoding_rs::Encoding> {
    match encoding_rs::Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes()) {
        Some(encoding) => Ok(encoding),
        None => {
            fail!("bad_value", "There is no encoding \"{label}\""; "Common ones are \"utf-8\", \"windows-1252\", \"utf-16le\", \"shift_jis\" and \"gbk\".")
        }
    }
}

fn header_rows(call: &Call, given: &Expr) -> Result<usize> {
    match call.scope().number(given)? {
        rows if rows.fract() == 0.0 && (0.0..=10.0).contains(&rows) => Ok(rows as usize),
        _ => {
            fail!(given.span, "bad_value", "`header` is true, false or a number of rows up to 10"; "To pass over lines above the header, use skip=.")
        }
    }
}

/// A list that may mix numbers and text, as it would be spelt in the file.
pub(super) fn spellings(call: &Call, given: &Expr) -> Result<Vec<String>> {
    let vectors = given.items().iter().map(|item| call.scope().vector(item)).collect::<Result<Vec<_>>>()?;
    Ok(vectors.iter().flat_map(|vector| vector.column.cells()).map(|cell| cell.to_string()).collect())
}
