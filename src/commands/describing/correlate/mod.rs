//! `correlate`

mod pairs;
mod tables;

pub use pairs::{Correlations, Method, Pair};

use super::describe::COLUMNS;
use crate::commands::options::{LEVEL, TAIL};
use crate::diagnostic::{Result, count, fail, thousands};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, Variable, choice};

choice!(
    enum Missing {
        Pairwise = "pairwise",
        Listwise = "listwise",
    }
);
choice!(
    enum Adjust {
        None = "none",
        Holm = "holm",
    }
);

const METHOD: Parameter<Method> = Parameter::choice("method", "Which coefficient").or("pearson");
const CONTROL: Parameter<Vec<Variable>> =
    Parameter::columns("control", "Columns to hold constant, for a partial correlation");
const MISSING: Parameter<Missing> =
    Parameter::choice("missing", "Whether each pair uses its own complete rows, or all use the same").or("pairwise");
const ADJUST: Parameter<Adjust> = Parameter::choice("adjust", "Corrects p for the number of pairs").or("none");
const R: Parameter<f64> = Parameter::number("r", "A correlation from a paper, to test without its data");
const N: Parameter<usize> = Parameter::whole("n", 3, 1_000_000_000_000, "The sample size that goes with r");

/// That many make 8 million pairs.
const MOST_COLUMNS: usize = 4000;

pub static COMMAND: Command = Command {
    name: "correlate",
    synonyms: &[
        "cor",
        "cor.test",
        "corr",
        "correlation",
        "correlations",
        "pwcorr",
        "pcorr",
        "nonpar",
        "partial",
        "spearman",
    ],
    topic: Topic::Describing,
    summary: "Measures and tests how closely columns go together",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    options: &[METHOD.spec, CONTROL.spec, MISSING.spec, ADJUST.spec, TAIL.spec, LEVEL.spec, R.spec, N.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Pearson's *r* is tested by *t* with *n* − 2 degrees of freedom, less one for each column controlled, and its interval \
        comes from Fisher's *z*. Spearman's rho is Pearson's *r* on mid-ranks, with the same *t*. Kendall's tau-b uses the \
        tie-corrected normal approximation. Intervals of the rank coefficients use the variances of Fieller, Hartley and Pearson \
        (1957). The critical *r* is the smallest that is significant at `alpha`.",
    examples: &[
        "example mtcars\ncorrelate mpg wt hp",
        "example mtcars\ncorrelate mpg hp control=[wt]",
        "correlate r=.205 n=90",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (method, tail, level) = (call.get(&METHOD)?, call.get(&TAIL)?, call.get(&LEVEL)?);
    let test =
        pairs::Test { method, tail, level, alpha: call.settings().alpha, holm: call.get(&ADJUST)? == Adjust::Holm };
    let correlations = if call.has(&R) || call.has(&N) { from_summary(call, test)? } else { from_data(call, test)? };
    Ok(Outcome::from(tables::report(&correlations)).with_finding(correlations))
}

fn from_summary(call: &Call, test: pairs::Test) -> Result<Correlations> {
    const BECAUSE: &str = "when r and n are given";
    call.refuse(&COLUMNS, BECAUSE).and(call.refuse(&CONTROL, BECAUSE)).and(call.refuse(&MISSING, BECAUSE))?;
    if let Some(clause) = call.bound.sentence.clauses.iter().find(|clause| clause.kind != crate::syntax::ClauseKind::As)
    {
        fail!(clause.span, "unknown_clause", "`{}` has no effect {BECAUSE}", clause.kind.word(); "Remove it.");
    }
    let (r, n) = (call.get(&R)?, call.get(&N)?);
    if r.abs() > 1.0 {
        fail!(call.span_of(&R), "bad_value", "A correlation is between -1 and 1, not {r}"; "For example: correlate r=.35 n=40");
    }
    Ok(Correlations::of_summary(r, n as f64, test))
}

fn from_data(call: &Call, test: pairs::Test) -> Result<Correlations> {
    let mut controls = call.given(&CONTROL)?.unwrap_or_default();
    let mut variables = call.columns_or_numbers(&COLUMNS)?;
    if !call.has(&COLUMNS) {
        variables.retain(|variable| controls.iter().all(|control| control.label != variable.label));
    }
    if variables.len() > MOST_COLUMNS {
        fail!("too_large", "At most {} columns can be correlated at once, not {}", thousands(MOST_COLUMNS), thousands(variables.len()); "Name fewer, as in: correlate q1..q50");
    }
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = variables.iter().chain(&controls).find(|variable| !seen.insert(&variable.label)) {
        fail!(twice.span, "repeated", "`{}` is named twice", twice.label; "Name each column once.");
    }
    if variables.len() < 2 {
        fail!(call.span_of(&COLUMNS), "missing_argument", "A correlation needs two columns"; "For example: correlate height weight");
    }
    if test.method == Method::Kendall && !controls.is_empty() {
        fail!(call.span_of(&CONTROL), "bad_value", "Kendall's tau has no partial form with a sound test"; "For a partial rank correlation, use method=spearman.");
    }
    let listwise = call.get(&MISSING)? == Missing::Listwise;
    if listwise || variables.len() == 2 {
        let rows = call.scope().complete_rows(variables.iter().chain(&controls))?;
        variables.iter_mut().chain(&mut controls).for_each(|variable| *variable = variable.take(&rows));
    } else if variables.iter().chain(&controls).any(|variable| variable.column.missing() > 0) {
        call.note("rows_dropped", "Some values are missing, so each pair uses the rows that have both. Add missing=listwise to use the same rows for all.");
    }
    let correlations = Correlations::of(variables, controls, test)?;
    if correlations.pairs.iter().all(|pair| pair.df < 1.0) {
        let most = correlations.pairs.iter().map(|pair| pair.n as usize).max().unwrap_or(0);
        fail!(call.span_of(&COLUMNS), "too_few_rows", "There are too few rows to test a correlation: {}", count(most, "complete row"); "It needs 3 rows, and one more for each column controlled.");
    }
    correlations.warnings().into_iter().for_each(|note| call.effects.note(note));
    Ok(correlations)
}
