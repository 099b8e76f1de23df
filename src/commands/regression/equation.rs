//! `equation`

use crate::diagnostic::{Result, and_list, fail};
use crate::model::{Equation, Model};
use crate::report::{Report, prose};
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Topic};

pub static COMMAND: Command = Command {
    name: "equation",
    topic: Topic::Regression,
    effect: Effect::Fits,
    summary: "Makes a model from an equation on a slide or in a paper",
    usage: "OUTCOME = EXPRESSION",
    assignments: Some("The outcome, and how to work it out"),
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "It needs no data. Every name that is not already a value is a predictor. It has no standard errors, so its predictions \
        have no intervals.",
    examples: &["equation deepness = 8.211 - .123 * height + 7 * sex\npredict height=60 sex=[0, 1]"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let [(outcome, formula)] = call.assignments()? else {
        fail!("stray_text", "`equation` takes one equation"; "Give each a statement of its own, and name them with `as`.");
    };
    let equation = Equation::new(call.scope(), outcome, formula)?;
    let inputs = equation.inputs();
    let needs = if inputs.is_empty() { String::new() } else { format!(" It predicts from {}.", and_list(inputs)) };
    let report = Report::saying(prose!("Equation: {} = {}.{}", &outcome.text, equation.text.replace('*', "×"), needs));
    Ok(Outcome::from(report).with_finding(Model::Typed(equation)))
}
