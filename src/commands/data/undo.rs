//! `undo`

use crate::diagnostic::{Result, fail};
use crate::report::{Report, prose};
use crate::runtime::{Call, Change, Command, Effect, Outcome, Topic};

pub static COMMAND: Command = Command {
    name: "undo",
    synonyms: &["restore", "revert", "rollback"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Takes back the last change to the data",
    reads_only_named: true,
    method: "Each `undo` goes one statement further back, up to 50, or fewer when the old data would take more than about 800 MB. A block is one change, and has no `undo` inside it. Results, values and saved files stay as they are.",
    examples: &["example mtcars\nfilter mpg > 30\nundo"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let Some(step) = call.environment.undo.latest() else {
        fail!("nothing_to_undo", "There is no change to take back"; "`undo` follows a statement that changes the data, such as filter or compute.")
    };
    let now = match step.current.as_ref().and_then(|name| step.datasets.get_key_value(name)) {
        Some((name, data)) => prose!("The current dataset is {}, with {}.", name, super::size(data)),
        None => prose!("There is no data now."),
    };
    Ok(Outcome::from(Report::saying(prose!("Took back `{}`. {}", &step.statement, now))).changing(Change::Undo))
}
