//! `select`

use crate::diagnostic::{Result, count};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

const COLUMNS: Parameter<Vec<String>> = Parameter::column_names("columns", "The columns to keep").required();

pub static COMMAND: Command = Command {
    name: "select",
    synonyms: &["order", "relocate"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Keeps some columns, in the order given",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::CHANGE,
    method: "To keep some rows, use `filter`.",
    examples: &["example mtcars\nselect mpg disp..wt"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let old = &call.frame()?.data;
    let data = old.with_columns(call.get(&COLUMNS)?.into_iter().map(|name| (name.clone(), old.columns[&name].clone())));
    let said = prose!("Kept {} of {}.", data.width(), count(old.width(), "column"));
    super::changed(call, data, said)
}
