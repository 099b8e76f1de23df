//! `split`

use crate::diagnostic::{Result, count, fail};
use crate::report::{Report, prose};
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Name;

const FIRST: Parameter<Name> = Parameter::name("first", "The name of the part to fit on").required();
const SECOND: Parameter<Name> = Parameter::name("second", "The name of the part to test on").required();
const FRACTION: Parameter<f64> =
    Parameter::between("fraction", 0.0, 1.0, "The first part's share of the rows").or("0.8");

pub static COMMAND: Command = Command {
    name: "split",
    synonyms: &["initial_split", "splitsample"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Deals the rows at random into two datasets",
    usage: "train test fraction=0.8",
    arguments: &[FIRST.spec, SECOND.spec],
    options: &[FRACTION.spec],
    clauses: Clauses { on: true, ..Clauses::NONE },
    reads_only_named: true,
    method: "The first becomes the current dataset, and the original stays as it is. The same `seed` gives the same split.",
    examples: &["example penguins\nsplit train test\nquietly regress body_mass ~ flipper_len\nevaluate on test"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, first, second) = (call.frame()?, call.get(&FIRST)?, call.get(&SECOND)?);
    if first.text == second.text || [&first.text, &second.text].contains(&&frame.name) {
        fail!(first.span.to(second.span), "name_taken", "The two parts need new names of their own"; "For example: split train test");
    }
    let size = (call.get(&FRACTION)? * frame.len() as f64).round() as usize;
    if size == 0 || size == frame.len() {
        fail!("too_few_rows", "With {}, one part would be empty", count(frame.len(), "row"); "Change fraction=, or use more rows.");
    }
    let mut rows = call.scope().stream().shuffled(frame.len());
    let [rest, drawn] = [rows.split_off(size), rows].map(|mut rows| {
        rows.sort_unstable();
        frame.data.take(&rows.into())
    });
    let said = prose!(
        "Dealt {} to {}, now the current dataset, and {} to {}.",
        count(size, "row"),
        &first.text,
        rest.len(),
        &second.text
    );
    Ok(Outcome::from(Report::saying(said)).storing(&second.text, rest).opening(&first.text, drawn))
}
