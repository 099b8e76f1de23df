//! `drop`

use crate::diagnostic::{Result, some_of};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

const COLUMNS: Parameter<Vec<String>> = Parameter::column_names("columns", "The columns to remove").required();

pub static COMMAND: Command = Command {
    name: "drop",
    synonyms: &["delete", "remove"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Removes columns",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "To remove rows, use `filter` with the condition for those that stay.",
    examples: &["example mtcars\ndrop vs..carb"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (mut data, names) =
        ((*call.frame()?.data).clone(), indexmap::IndexSet::<String>::from_iter(call.get(&COLUMNS)?));
    data.columns.retain(|name, _| !names.contains(name));
    super::changed(call, data, prose!("Dropped {}.", some_of(names)))
}
