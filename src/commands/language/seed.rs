//! `seed`

use crate::diagnostic::Result;
use crate::runtime::{Call, Change, Command, Outcome, Parameter, Topic};

const SEED: Parameter<usize> = Parameter::whole("number", 0, u32::MAX as usize, "Any whole number").required();

pub static COMMAND: Command = Command {
    name: "seed",
    synonyms: &["set.seed"],
    topic: Topic::Language,
    summary: "Starts the random numbers again from a number of your choice",
    usage: "NUMBER",
    arguments: &[SEED.spec],
    reads_only_named: true,
    method: "Every session starts from seed 1, so a script always gives the same results, on any number of threads. The generator is PCG64 (MCG).",
    examples: &["seed 42\nprint random_integer(1, 6)"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    Ok(Outcome::default().changing(Change::Seed(call.get(&SEED)? as u64)))
}
