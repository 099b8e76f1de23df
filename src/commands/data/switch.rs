//! `use`

use crate::data::Frame;
use crate::diagnostic::Result;
use crate::report::{Report, prose};
use crate::runtime::{As, Call, Change, Clauses, Command, Effect, Outcome, Parameter, Topic, Value};

const DATASET: Parameter<Frame> = Parameter::dataset("dataset", "A dataset, or a table of a result").required();

pub static COMMAND: Command = Command {
    name: "use",
    synonyms: &["dataset", "activate"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Makes another dataset the current one",
    usage: "NAME",
    arguments: &[DATASET.spec],
    clauses: Clauses { name: As::Dataset, ..Clauses::NONE },
    reads_only_named: true,
    method: "Commands work on the current dataset unless `on` names another. With `as`, this makes a copy to change freely.",
    examples: &["example mtcars\nexample cement\nuse mtcars"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let frame = call.get(&DATASET)?;
    let own_name =
        if call.environment.dataset(&frame.name).is_some() { frame.name.clone() } else { frame.name.replace('.', "_") };
    let name = call.new_name().unwrap_or(&own_name);
    Ok(Outcome::from(Report::saying(prose!("Using {}: {}.", name, super::size(&frame.data))))
        .changing(Change::Bind(name.into(), Value::Data(frame.data)))
        .changing(Change::Use(name.into())))
}
