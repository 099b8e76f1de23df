//! `run`

use std::path::PathBuf;

use crate::diagnostic::{At, Result};
use crate::files;
use crate::runtime::{Call, Change, Command, Effect, Outcome, Parameter, Topic};

const FILE: Parameter<PathBuf> = Parameter::path("file", "The script's name in quotes").required();

pub static COMMAND: Command = Command {
    name: "run",
    synonyms: &["source", "do", "include", "insert"],
    topic: Topic::Language,
    effect: Effect::Opens,
    summary: "Runs another script in this session",
    usage: "\"other.stat\"",
    arguments: &[FILE.spec],
    method: "It shares this script's data and names, and its paths start at its own folder. It is checked as a whole before it runs, and if it fails it changes nothing.",
    examples: &[],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    Ok(Outcome::default().changing(Change::Run(files::read_script(&call.get(&FILE)?).at(call.span_of(&FILE))?)))
}
