//! `power`

use crate::commands::explain::{Narrative, words};
use crate::commands::options::{TAIL, tail_words};
use crate::diagnostic::{Result, count, fail};
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic};
use crate::stats::distributions::{Tail, bisect};
use crate::stats::power::{of_r, of_r2, smallest};

const R: Parameter<f64> = Parameter::between("r", -0.9999, 0.9999, "The correlation in the population");
const R2: Parameter<f64> = Parameter::between("r2", 0.0, 0.9999, "A model's R² in the population");
const PREDICTORS: Parameter<usize> = Parameter::whole("predictors", 1, 4000, "How many predictors the model has");
const N: Parameter<usize> = Parameter::whole("n", 3, 1_000_000_000, "The sample size");
const POWER: Parameter<f64> = Parameter::between("power", 0.0, 1.0, "The chance of a significant result");
const ALPHA: Parameter<f64> =
    Parameter::between("alpha", 0.0, 0.5, "The significance level, if not the one that is set");

pub static COMMAND: Command = Command {
    name: "power",
    synonyms: &["pwr", "pwr.r.test", "pwr.f2.test", "sampsi", "gpower"],
    topic: Topic::Regression,
    summary: "Finds the sample size, the power, or the effect that a study can detect",
    usage: "r=.3 power=.8, or power r2=.13 predictors=3 n=80",
    options: &[R.spec, R2.spec, PREDICTORS.spec, N.spec, POWER.spec, ALPHA.spec, TAIL.spec],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "Give two of the effect, `n` and `power`, and it solves for the third. For *r* both variables are random, and the distribution is exact (Fisher 1915). For *R*² the noncentrality is *n* × *R*² / (1 − *R*²) (Cohen 1988). A solved *n* is the smallest whole number that reaches the power.",
    examples: &["power r=.3 power=.8", "power r2=.13 predictors=3 n=80"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (alpha, tail, is_model) = (
        call.given(&ALPHA)?.unwrap_or(call.settings().alpha),
        call.get(&TAIL)?,
        call.has(&R2) || call.has(&PREDICTORS),
    );
    if is_model {
        call.refuse(&R, "on a model, whose effect is r2=").and(call.refuse(&TAIL, "on the F test of a model"))?;
    }
    let predictors = if is_model { call.get(&PREDICTORS)? } else { 1 };
    let power_of = |effect: f64, n: usize| {
        if is_model { of_r2(effect, predictors as f64, n as f64, alpha) } else { of_r(effect, n as f64, alpha, tail) }
    };
    let (effect, n, wanted) = (call.given(if is_model { &R2 } else { &R })?, call.given(&N)?, call.given(&POWER)?);
    if effect == Some(0.0) {
        fail!(call.span_of(&R), "bad_value", "An effect of 0 cannot be detected"; "Give the smallest effect that would matter, such as r=.2.");
    }
    if n.is_some_and(|n| n < predictors + 2) {
        fail!(call.span_of(&N), "bad_value", "A model of {} needs at least {} cases to be tested", count(predictors, "predictor"), predictors + 2; "Raise n, or leave it out and give power=.8 to find it.");
    }
    if wanted.is_some_and(|wanted| wanted <= alpha) {
        fail!(call.span_of(&POWER), "bad_value", "Any study has a power of at least alpha, which is {alpha}"; "The usual aim is power=.8.");
    }
    let sign = if tail == Tail::Less { -1.0 } else { 1.0 };
    let (effect, n) = match (effect, n, wanted) {
        (Some(effect), Some(n), None) => (effect, n),
        (Some(effect), None, Some(wanted)) => match smallest(predictors + 2, |n| power_of(effect, n) >= wanted) {
            Some(n) => (effect, n),
            None => {
                fail!("bad_value", "No sample of up to a billion reaches that power"; "Check the size of the effect, and that it is in the direction of the tail.")
            }
        },
        (None, Some(n), Some(wanted)) if power_of(sign * 0.9999, n) < wanted => {
            fail!(call.span_of(&N), "bad_value", "With {}, not even a nearly perfect relation reaches that power", count(n, "case"); "Raise n.")
        }
        (None, Some(n), Some(wanted)) => (sign * bisect(1e-9, 0.9999, |size| power_of(sign * size, n) >= wanted), n),
        _ => {
            fail!("missing_argument", "`power` takes two of the effect, n and power, and finds the third"; "For example: power r=.3 power=.8")
        }
    };
    let (power, symbol) = (power_of(effect, n), if is_model { prose!("*R*²") } else { prose!("*r*") });
    let test = if is_model {
        prose!("the *F* test of {}", count(predictors, "predictor"))
    } else {
        prose!("a {} test of *r*", tail_words(tail))
    };
    let table = Table::new("power", prose!("Power of {}", test.clone()))
        .numbers(if is_model { "r2" } else { "r" }, "", Style::Ratio, [effect])
        .headed(symbol.clone())
        .numbers("n", "*N*", Style::Count, [n as f64])
        .numbers("power", "Power", Style::Ratio, [power])
        .numbers("alpha", "α", Style::Ratio, [alpha]);
    let working = match is_model {
        true => prose!(
            "noncentrality = *n* × *R*² / (1 − *R*²) = {} × {} / {} = {}",
            n,
            effect,
            1.0 - effect,
            n as f64 * effect / (1.0 - effect)
        ),
        false => prose!(
            "With {} cases, *r* is significant beyond {}.",
            n,
            Style::Ratio.of(crate::stats::correlation::critical_r(alpha, n as f64 - 2.0, tail))
        ),
    };
    let meaning = prose!(
        "If {} is truly {}, {} with {} cases is significant in {} of studies, and misses the effect in the other {}.",
        symbol,
        Style::Ratio.of(effect),
        test,
        n,
        words::percent(power),
        words::percent(1.0 - power)
    );
    Ok(Outcome::from(Report::default().with(table)).with_finding(Narrative {
        title: prose!("Power"),
        working: vec![working],
        meaning: vec![meaning],
    }))
}
