//! `explain`: a result worked by hand, and then in plain words.

mod correlation;
mod description;
mod logistic;
mod narrative;
mod prediction;
mod regression;
mod selection;
pub mod words;
pub mod worksheet;

pub use narrative::Narrative;

use crate::commands::describing::correlate::Correlations;
use crate::commands::describing::describe::Description;
use crate::commands::regression::evaluate::Evaluation;
use crate::commands::regression::predict::Predicted;
use crate::diagnostic::{Result, mistake};
use crate::model::Model;
use crate::report::Report;
use crate::runtime::{Call, Clauses, Command, Finding, Outcome, Parameter, Subject, Topic};

const POPULATION: Parameter<bool> =
    Parameter::flag("population", "Divides by N, not N − 1, in standard deviations and z-scores, as some textbooks do")
        .or("false");

pub static COMMAND: Command = Command {
    name: "explain",
    synonyms: &["interpret", "why", "working"],
    topic: Topic::Checking,
    summary: "Works the latest result out by hand, and says what it means",
    usage: "RESULT",
    subject: Subject::Result,
    options: &[POPULATION.spec],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "Each step gives the formula, then the same with the numbers put in. They are the result's own numbers, rounded only for \
        showing, so working from the rounded ones can change a last digit. `set digits=` shows more.",
    examples: &[
        "example bones\nquietly correlate femur humerus\nexplain",
        "example empathy\nquietly regress satisfaction ~ empathy\nexplain population=true",
    ],
    run,
    ..Command::BASE
};

/// The conventions that the working follows.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub population: bool,
    pub alpha: f64,
}

pub trait Explain: Finding {
    fn explain(&self, lesson: Lesson) -> Report;
}

fn attempt<T: Explain>(call: &Call, lesson: Lesson) -> Option<Report> {
    call.finding_as::<T>().map(|finding| finding.explain(lesson))
}

const EXPLAINERS: &[fn(&Call, Lesson) -> Option<Report>] = &[
    attempt::<Description>,
    attempt::<Correlations>,
    attempt::<Model>,
    attempt::<Predicted>,
    attempt::<Evaluation>,
    attempt::<Narrative>,
];

fn run(call: &Call) -> Result<Outcome> {
    let lesson = Lesson { population: call.get(&POPULATION)?, alpha: call.settings().alpha };
    let unexplained = || mistake!("wrong_result", "That result has no working to show"; "`explain` follows an analysis, such as describe, correlate, regress, predict or evaluate.");
    EXPLAINERS.iter().find_map(|explain| explain(call, lesson)).map(Outcome::from).ok_or_else(unexplained)
}
