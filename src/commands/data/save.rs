//! `save`

use std::path::PathBuf;

use crate::commands::options::REPLACE;
use crate::diagnostic::{At, Result, fail};
use crate::files::{self, Account};
use crate::report::{Report, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic};

const FILE: Parameter<PathBuf> = Parameter::path("file", "The file's name in quotes").required();

pub static COMMAND: Command = Command {
    name: "save",
    synonyms: &["write.csv", "write_csv", "export", "write", "write_sav", "outsheet"],
    topic: Topic::Data,
    summary: "Writes a dataset, or a table of a result, to a file",
    usage: "\"file.csv\"",
    arguments: &[FILE.spec],
    options: &[REPLACE.spec],
    clauses: Clauses::ROWS,
    method: "The ending chooses the format: .csv, .tsv, .xlsx, .sav or .parquet. The file is written whole or not at all. Loading it gives the same values, and from .sav and .parquet the same labels. A last row of totals needs `footer=0` to load from a text table or a spreadsheet. In .csv and .tsv, text that a spreadsheet would run as a formula, or that would load as a number, gets an apostrophe in front, which `load` takes off.",
    examples: &[
        "example mtcars\nquietly regress mpg ~ wt as m\nsave \"coefficients.xlsx\" on m.coefficients\nsave \"light.sav\" where wt < 3",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, path) = (call.frame()?, call.get(&FILE)?);
    call.check_rows(frame)?;
    let data = frame.data.take(&frame.rows);
    if data.width() == 0 {
        fail!("no_data", "{} has no columns to save", frame.name; "Make some with `compute`.");
    }
    let mut account = Account::default();
    files::save(&call.host.path_to_write(&path), &data, call.get(&REPLACE)?.into(), &mut account)
        .at(call.span_of(&FILE))?;
    let report = Report {
        notes: account.notes,
        ..Report::saying(prose!("Saved {} to {}.", super::size(&data), path.display().to_string()))
    };
    Ok(Outcome::from(report).changing(crate::runtime::Change::Wrote(path)))
}
