//! `regress`

pub mod selection_tables;
pub mod tables;

use crate::commands::options::{LEVEL, TAIL};
use crate::diagnostic::{Result, fail};
use crate::model::{self, Formula, Linear, Model, Sample};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, choice};
use crate::stats::least_squares::selection::{Direction, Rule};
use crate::syntax::Expr;

choice!(
    enum Method {
        Enter = "enter",
        Forward = "forward",
        Backward = "backward",
        Stepwise = "stepwise",
    }
);

const FORMULA: Parameter<Expr> = Parameter::formula("formula", "The outcome, ~ and the predictors").required();
const METHOD: Parameter<Method> = Parameter::choice("method", "How the predictors are chosen").or("enter");
const ENTER: Parameter<f64> = Parameter::between("enter", 0.0, 1.0, "A term enters when its p is below this").or(".05");
const REMOVE: Parameter<f64> =
    Parameter::between("remove", 0.0, 1.0, "A term leaves when its p is above this").or(".10");

pub static COMMAND: Command = Command {
    name: "regress",
    synonyms: &["lm", "reg", "regression", "ols", "step", "stepwise", "fit"],
    topic: Topic::Regression,
    summary: "Fits a linear regression",
    usage: "y ~ x1 + x2",
    arguments: &[FORMULA.spec],
    options: &[METHOD.spec, ENTER.spec, REMOVE.spec, TAIL.spec, LEVEL.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Least squares, on the rows that have every variable named. β is *b* × *SD*(column) / *SD*(outcome). AIC and BIC count \
        the error variance, as R's do. Selection follows SPSS: at each step removal is examined first, a candidate needs a \
        tolerance of .0001, a category moves as a whole, and an interaction only with its parts. `help formulas` shows what a \
        formula can hold.",
    examples: &[
        "example voice\nregress deepness ~ height",
        "example mtcars\nregress mpg ~ . method=stepwise as m\nprint m.r2, m.b[\"wt\"]",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let method = method(call)?;
    let formula = Formula::expand(call.scope(), &call.get(&FORMULA)?, call.group_names())?;
    let linear = Linear::fit(Sample::new(call.scope(), &formula, &[], Linear::outcome)?, method)?;
    linear.degeneracies().into_iter().for_each(|note| call.effects.note(note));
    let report = tables::report(&linear, call.get(&LEVEL)?, call.get(&TAIL)?);
    Ok(Outcome::from(report).with_finding(Model::Linear(Box::new(linear))))
}

fn method(call: &Call) -> Result<model::Method> {
    let direction = match call.get(&METHOD)? {
        Method::Enter => {
            let because = "without a selection method, such as method=stepwise";
            return call.refuse(&ENTER, because).and(call.refuse(&REMOVE, because)).map(|()| model::Method::Enter);
        }
        Method::Forward => Direction::Forward,
        Method::Backward => Direction::Backward,
        Method::Stepwise => Direction::Both,
    };
    let (enter, remove) = (call.get(&ENTER)?, call.get(&REMOVE)?);
    match direction {
        Direction::Forward if call.has(&REMOVE) => {
            call.warn("unused_option", "Forward selection never removes a term, so `remove` has no effect.")
        }
        Direction::Backward if call.has(&ENTER) => {
            call.warn("unused_option", "Backward selection never enters a term, so `enter` has no effect.")
        }
        Direction::Both if enter > remove => {
            fail!(call.span_of(if call.has(&ENTER) { &ENTER } else { &REMOVE }), "bad_value",
            "With enter={enter} above remove={remove}, a term could go in and out for ever"; "Make `remove` the larger, as in enter=.05 remove=.10.")
        }
        _ => {}
    }
    Ok(model::Method::Search(direction, Rule::P { enter, remove }))
}
