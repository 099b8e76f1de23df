//! `let`

use crate::diagnostic::{Result, fail};
use crate::runtime::{Call, Change, Clauses, Command, Effect, Outcome, Shape, Topic, Value};

pub static COMMAND: Command = Command {
    name: "let",
    synonyms: &["local", "global", "scalar", "var", "assign"],
    topic: Topic::Language,
    effect: Effect::Shapes,
    summary: "Gives a value a name",
    usage: "NAME = EXPRESSION",
    assignments: Some("A name and its value"),
    clauses: Clauses::ROWS,
    reads_only_named: true,
    method: "The value is worked out once, now. For a value in each row of the data, use `compute`.",
    examples: &["example mtcars\nlet typical = median(wt)\nprint typical, sum(wt > typical)"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let [(name, expr)] = call.assignments()? else {
        fail!("stray_text", "`let` names one value"; "Give each name a `let` of its own.");
    };
    let mut value = call.scope().evaluate(expr)?;
    if let Value::Vector(vector) = &mut value {
        vector.shape = vector.shape.min(Shape::List);
    }
    Ok(Outcome::default().changing(Change::Bind(name.text.clone(), value)))
}
