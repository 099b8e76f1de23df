//! `data`

use crate::diagnostic::{At, Result};
use crate::files::{Account, text};
use crate::runtime::{Call, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Name;

const NAME: Parameter<Name> = Parameter::name("name", "What to call the dataset").required();

pub static COMMAND: Command = Command {
    name: "data",
    synonyms: &["data.frame", "tibble", "tribble", "input", "begin"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Makes a dataset from a table that you type",
    usage: "NAME, then a line of column names, the rows, and end",
    arguments: &[NAME.spec],
    reads_only_named: true,
    method: "Values are separated by spaces, commas or bars, whichever the header uses. Write NA for a missing value, and put text \
        with spaces in double quotes.",
    examples: &["data voice\nheight deepness\n48 1\n60 2\n72 5\n78 7\nend\nshow"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let name = call.get(&NAME)?;
    let (rows, span) = &call.bound.sentence.table.clone().unwrap_or_default();
    let mut account = Account::default();
    let data = text::read_typed(rows, *span, &mut account).at(name.span)?;
    if data.names().all(|name| name.parse::<f64>().is_ok()) {
        call.warn("no_header", "The first line is taken as the columns' names, but it looks like data. Start the table with a line of names.");
    }
    Ok(super::opened(call, "Made", &name.text, data, account))
}
