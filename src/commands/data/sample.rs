//! `sample`

use rand::RngExt;

use super::simulate::MOST_ROWS;
use crate::diagnostic::{Result, count, fail};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

const SIZE: Parameter<usize> = Parameter::whole("n", 1, MOST_ROWS, "How many rows");
const FRACTION: Parameter<f64> = Parameter::between("fraction", 0.0, 1.0, "What share of the rows, in place of n");
const REPLACE: Parameter<bool> =
    Parameter::flag("replace", "Whether a row can be drawn more than once, as in a bootstrap").or("false");

pub static COMMAND: Command = Command {
    name: "sample",
    synonyms: &["slice_sample", "sample_n", "bsample"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Keeps some rows at random",
    usage: "n=50",
    options: &[SIZE.spec, FRACTION.spec, REPLACE.spec],
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "The rows stay in their order, and keep their numbers. The same `seed` gives the same sample.",
    examples: &["example penguins\nseed 7\nsample n=50 as some"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, replace) = (call.frame()?, call.get(&REPLACE)?);
    let size = match call.given(&FRACTION)? {
        Some(fraction) => {
            call.refuse(&SIZE, "beside fraction=").map(|()| (fraction * frame.len() as f64).round() as usize)?
        }
        None if replace && !call.has(&SIZE) => frame.len(),
        None => call.get(&SIZE)?,
    };
    if frame.is_empty() || (size > frame.len() && !replace) {
        fail!(call.span_of(&SIZE), "too_few_rows", "{} cannot be drawn from {}", count(size, "row"), frame.len(); "Draw fewer, or add replace=true.");
    }
    let mut generator = call.scope().stream().generator(0);
    let mut rows: Vec<u32> = match replace {
        true => (0..size).map(|_| generator.random_range(0..frame.len() as u32)).collect(),
        false => {
            rand::seq::index::sample(&mut generator, frame.len(), size).into_iter().map(|row| row as u32).collect()
        }
    };
    rows.sort_unstable();
    super::changed(call, frame.data.take(&rows.into()), prose!("Drew {} of {}.", size, count(frame.len(), "row")))
}
