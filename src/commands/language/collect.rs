//! `collect`

use crate::data::{Column, Dataset};
use crate::diagnostic::{At, Result, count, fail};
use crate::runtime::{Call, Change, Clauses, Command, Effect, Outcome, Parameter, Topic, Value};
use crate::syntax::Name;

const INTO: Parameter<Name> = Parameter::name("into", "The dataset to add to").required();

pub static COMMAND: Command = Command {
    name: "collect",
    synonyms: &["post", "push"],
    topic: Topic::Language,
    effect: Effect::Shapes,
    summary: "Adds one row to a dataset, to gather results in a loop",
    usage: "NAME = VALUE into=DATASET",
    options: &[INTO.spec],
    assignments: Some("A column, and its value in the new row"),
    clauses: Clauses::ROWS,
    reads_only_named: true,
    method: "The dataset is made by the first `collect`, and does not become current. A loop's variable that stands for a column gives the column's name.",
    examples: &[
        "example mtcars\nfor x in [wt, hp, qsec]\n  collect predictor = x, r = cor(mpg, x) into=found\nend\nshow found",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (into, mut row) = (call.get(&INTO)?, Dataset::new(1, []));
    for (name, expr) in call.assignments()? {
        let value = match expr.name().and_then(|name| call.environment.names.get(name)) {
            Some(Value::Column(column)) => Column::texts([column]),
            _ => call.scope().vector(expr)?.column,
        };
        if value.len() != 1 {
            fail!(expr.span, "wrong_length", "`{expr}` has {}, but a row holds one", count(value.len(), "value"); "Pick one, as in {expr}[1], or summarise them.");
        }
        row.columns.insert(name.text.clone(), value);
    }
    match call.environment.names.get(&into.text) {
        Some(Value::Data(so_far)) => crate::commands::data::check_stackable(so_far, &row).at(into.span)?,
        Some(other) => {
            fail!(into.span, "name_taken", "`{}` is {}, not a dataset", into.text, other.description(); "Choose another name.")
        }
        None => {}
    }
    Ok(Outcome::default().changing(Change::Append(into.text, row)))
}
