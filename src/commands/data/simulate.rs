//! `simulate`

use crate::data::Dataset;
use crate::diagnostic::{Result, count};
use crate::report::{Report, prose};
use crate::runtime::{As, Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

/// The most rows that a statement may make out of nothing, or out of fewer.
pub const MOST_ROWS: usize = 50_000_000;

const SIZE: Parameter<usize> = Parameter::whole("n", 1, MOST_ROWS, "How many rows").required();

pub static COMMAND: Command = Command {
    name: "simulate",
    synonyms: &["obs"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Makes a dataset of empty rows, to compute into",
    usage: "n=100",
    options: &[SIZE.spec],
    clauses: Clauses { name: As::Dataset, ..Clauses::NONE },
    reads_only_named: true,
    method: "It is called `simulated` unless `as` names it. Fill it with `compute` and the random functions.",
    examples: &["simulate n=200\ncompute x = random_normal(0, 1), y = 3 + 2 * x + random_normal(0, 4)\nregress y ~ x"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (size, name) = (call.get(&SIZE)?, call.new_name().unwrap_or("simulated"));
    Ok(Outcome::from(Report::saying(prose!("Made {}: {}.", name, count(size, "empty row"))))
        .opening(name, Dataset::new(size, [])))
}
