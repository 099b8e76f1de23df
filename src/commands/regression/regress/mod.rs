//! `regress`

mod comparison_tables;
pub mod selection_tables;
pub mod tables;

use super::choosing::{self, COUNTS, CRITERION, ENTER, FORMULA, METHOD, REMOVE};
use crate::commands::options::{LEVEL, REPS, TAIL};
use crate::diagnostic::{At, Result, fail};
use crate::model::{ErrorRequest, Linear, Method, Model};
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic, Variable, choice};

choice!(
    enum Se {
        Classical = "classical",
        Hc0 = "hc0",
        Hc1 = "hc1",
        Hc2 = "hc2",
        Hc3 = "hc3",
        Bootstrap = "bootstrap",
    }
);

const WEIGHTS: Parameter<Variable> = Parameter::column("weights", "How precise each row is: 1 over its error variance");
const SE: Parameter<Se> = Parameter::choice("se", "How standard errors are estimated").or("classical");
const CLUSTER: Parameter<Variable> =
    Parameter::column("cluster", "Groups of rows, such as classes, whose errors may be related");

pub static COMMAND: Command = Command {
    name: "regress",
    synonyms: &["lm", "reg", "regression", "ols", "step", "stepwise", "fit", "regsubsets"],
    topic: Topic::Regression,
    effect: Effect::Fits,
    summary: "Fits a linear regression",
    usage: "y ~ x1 + x2",
    arguments: &[FORMULA.spec],
    options: &[
        METHOD.spec,
        CRITERION.spec,
        ENTER.spec,
        REMOVE.spec,
        WEIGHTS.spec,
        COUNTS.spec,
        SE.spec,
        REPS.spec,
        CLUSTER.spec,
        TAIL.spec,
        LEVEL.spec,
    ],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Least squares, on the rows that have every variable named. β is *b* × *SD*(column) / *SD*(outcome). AIC and BIC count the error variance, as R's do. Selection follows SPSS: at each step removal is examined first, a candidate needs a tolerance of .0001, a category moves as a whole, and an interaction only with its parts. With `then`, earlier blocks are forced and the method applies to the last. Best subsets is exact. HC0 to HC3 follow MacKinnon and White (1985), and `cluster` is CR1 with *G* − 1 degrees of freedom; with these and the bootstrap, each *F* is a Wald test. `help formulas` shows what a formula can hold.",
    examples: &[
        "example voice\nregress deepness ~ height",
        "example mtcars\nregress mpg ~ . method=stepwise as m\nprint m.r2, m.b[\"wt\"]",
        "example penguins\nregress body_mass ~ sex + species then flipper_len se=hc3",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    if call.has(&COUNTS) {
        call.refuse(&WEIGHTS, "beside counts=")?;
    }
    let weights =
        call.given(&WEIGHTS)?.map(|weights| (weights, false)).or(call.given(&COUNTS)?.map(|counts| (counts, true)));
    let cluster = call.given(&CLUSTER)?;
    let request = error_request(call, cluster.as_ref())?;
    let sample = choosing::sample(call, weights, cluster.as_ref(), Linear::outcome)?;
    let method = choosing::method(call, sample.observations())?;
    let mut linear = Linear::fit(sample, method)?;
    linear.estimate_errors(call.scope(), &request).at(call.span_of(&SE))?;
    if !matches!(method, Method::Enter) && linear.errors.description().is_some() {
        call.note(
            "selection",
            "Selection used the classical tests. Only the final model has the standard errors that were asked for.",
        );
    }
    linear.degeneracies().into_iter().for_each(|note| call.effects.note(note));
    let report = tables::report(&linear, call.get(&LEVEL)?, call.get(&TAIL)?);
    Ok(Outcome::from(report).with_finding(Model::Linear(Box::new(linear))))
}

fn error_request<'a>(call: &Call, cluster: Option<&'a Variable>) -> Result<ErrorRequest<'a>> {
    let se = call.get(&SE)?;
    if se != Se::Bootstrap {
        call.refuse(&REPS, "without se=bootstrap")?;
    }
    if cluster.is_some() && call.has(&SE) && !matches!(se, Se::Hc1 | Se::Bootstrap) {
        fail!(call.span_of(&SE), "unused_option", "With cluster=, the standard errors are CR1 or from the bootstrap"; "Remove se=, or use se=bootstrap.");
    }
    let hc_number = [Se::Hc0, Se::Hc1, Se::Hc2, Se::Hc3].iter().position(|kind| *kind == se).map(|kind| kind as u8);
    Ok(ErrorRequest { hc_number, reps: (se == Se::Bootstrap).then(|| call.get(&REPS)).transpose()?, cluster })
}
