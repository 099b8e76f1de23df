//! `list`

use crate::diagnostic::{Result, count};
use crate::report::{Report, Table, prose};
use crate::runtime::{Call, Command, Outcome, Topic, Value};

pub static COMMAND: Command = Command {
    name: "list",
    synonyms: &["ls", "objects", "who", "dir"],
    topic: Topic::Language,
    summary: "Lists the datasets, results, values and functions that have names",
    reads_only_named: true,
    method: "For the rows of the data, use `show`. For its columns, use `columns`.",
    examples: &["example voice\nquietly regress deepness ~ height as m\nlet k = 3\nlist"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let environment = call.environment;
    if environment.names.is_empty() {
        return Ok(Report::saying(prose!("Nothing has a name yet. Start with `load` or `example`.")).into());
    }
    let details = environment.names.iter().map(|(name, value)| match value {
        Value::Data(data) => {
            let current = if environment.current.as_ref() == Some(name) { " (current)" } else { "" };
            format!("{}, {}{current}", count(data.len(), "row"), count(data.width(), "column"))
        }
        Value::Result(result) => result.tables().iter().map(|(key, _)| *key).collect::<Vec<_>>().join(", "),
        Value::Vector(vector) => {
            vector.single().map_or_else(|| count(vector.column.len(), "value"), |cell| cell.quoted())
        }
        Value::Unknown => String::new(),
        Value::Column(column) => column.clone(),
        Value::Function(definition) => definition.body.to_string(),
    });
    let table = Table::new("names", "")
        .labels("name", "Name", environment.names.keys())
        .texts("kind", "Is", environment.names.values().map(Value::description))
        .texts("details", "Holds", details);
    Ok(Report::default().with(table.limited_to(500)).into())
}
