//! Commands that bring data in, look at it and change it.

pub mod append;
pub mod category;
pub mod columns;
pub mod compute;
pub mod drop;
pub mod example;
pub mod filter;
pub mod join;
pub mod label;
pub mod load;
pub mod missing;
pub mod rename;
pub mod reshape;
pub mod sample;
pub mod save;
pub mod select;
pub mod show;
pub mod simulate;
pub mod sort;
pub mod split;
pub mod summarize;
pub mod switch;
pub mod typed;
pub mod undo;

use crate::data::{Column, Dataset};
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

/// Warns that codes were taken as the same although their labels differ. Each column comes with where it is.
fn warn_of_label_conflict(call: &Call, [(here, own), (there, other)]: [(&str, &Column); 2]) {
    if let Some((code, own, theirs)) = own.label_conflict(other) {
        call.warn("label_conflict", format!("{code} means \"{own}\" in {here}, but \"{theirs}\" in {there}. The codes were used, not the labels. To go by the labels, turn both into text() first."));
    }
}

/// Refuses to put rows below others when a column would change its type or its codes' meaning.
pub fn check_stackable(above: &Dataset, below: &Dataset) -> Result<()> {
    for (name, upper, lower) in
        above.columns.iter().filter_map(|(name, upper)| Some((name, upper, below.columns.get(name)?)))
    {
        if !upper.fits(lower) {
            fail!("wrong_type", "`{name}` is {} so far, but {} in the new rows", upper.type_name(), lower.type_name(); "Convert one with number() or text().");
        }
        if let Some((code, known, new)) = upper.label_conflict(lower) {
            fail!("wrong_type", "In `{name}`, {code} means \"{known}\" so far, but \"{new}\" in the new rows"; "Recode one, or turn both into text().");
        }
    }
    Ok(())
}
