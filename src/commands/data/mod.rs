//! Commands that bring data in, look at it and change it.

pub mod category;
pub mod columns;
pub mod compute;
pub mod example;
pub mod load;
pub mod show;
pub mod switch;
pub mod typed;

use crate::data::Dataset;
use crate::diagnostic::{Result, count, fail};
use crate::files::Account;
use crate::report::{Audience, Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Outcome, Value};

/// `32 rows and 11 columns`.
fn size(data: &Dataset) -> String {
    format!("{} and {}", count(data.len(), "row"), count(data.width(), "column"))
}

/// Makes new data current, and says so. `said` starts the sentence.
fn opened(call: &Call, said: &'static str, name: &str, data: Dataset, account: Account) -> Outcome {
    let table = Table::new("dataset", "")
        .texts("name", "", [name])
        .numbers("rows", "", Style::Count, [data.len() as f64])
        .numbers("columns", "", Style::Count, [data.width() as f64]);
    let replaced = if call.environment.dataset(name).is_some() { ", in place of the earlier one" } else { "" };
    let mut report = Report::saying(prose!("{} {}: {}{}.", Prose::from(said), name, size(&data), replaced))
        .with(table.only_for(Audience::Programs));
    if !account.decisions.is_empty() {
        report
            .notes
            .push(crate::report::Note::new("load_decisions", format!("Read {}.", account.decisions.join("; "))));
    }
    report.notes.extend(account.notes);
    Outcome::from(report).opening(name, data)
}

/// Stores a changed dataset: under the name after `as`, which makes it current, or else in place.
fn changed(call: &Call, data: Dataset, said: Prose) -> Result<Outcome> {
    let name = &call.frame()?.name;
    match call.new_name() {
        Some(new) => {
            Ok(Outcome::from(Report::saying(prose!("{} The result is {}, now the current dataset.", said, new)))
                .opening(new, data))
        }
        None if matches!(call.environment.names.get(name), Some(Value::Data(_))) => {
            Ok(Outcome::from(Report::saying(said)).storing(name, data))
        }
        None => {
            fail!("read_only", "{name} is part of a result, and cannot be changed"; "Make a dataset of it first: use {name} as table")
        }
    }
}
