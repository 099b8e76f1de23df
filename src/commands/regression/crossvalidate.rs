//! `crossvalidate`

use crate::commands::explain::{Narrative, words};
use crate::diagnostic::{Result, count, fail, thousands};
use crate::model::{Folds, Method, Model, Sample, Unseen};
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Subject, Topic};
use crate::stats::descriptives::Accuracy;
use crate::syntax::Expr;

const FOLDS: Parameter<Expr> =
    Parameter::expression("folds", "How many parts, or all to leave out one row at a time").or("10");

/// The most models that are fitted.
const MOST_FOLDS: usize = 5000;

pub static COMMAND: Command = Command {
    name: "crossvalidate",
    synonyms: &["cv", "cv.glm", "loocv", "crossfold"],
    topic: Topic::Regression,
    summary: "Estimates how well a model would predict rows that it has not seen",
    usage: "folds=10",
    subject: Subject::Model,
    options: &[FOLDS.spec],
    words: || vec!["all"],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "The rows are dealt at random into folds, and each fold is predicted by a model of the others. With `cluster=`, whole clusters are dealt. Any selection is repeated inside each fold, so its cost is counted too. A logistic model's errors are those of its probabilities. *R*² is 1 − *SS* error / *SS* total, and can be negative.",
    examples: &["example mtcars\nquietly regress mpg ~ . method=stepwise\ncrossvalidate folds=all"],
    run,
    ..Command::BASE
};

/// The number of folds, their predictions, and how many of them kept each term.
fn predictions(call: &Call, cases: &Folds) -> Result<(usize, Vec<Unseen>, Vec<f64>)> {
    let ((units, unit), given) = (cases.units(), call.get(&FOLDS)?);
    let folds = if given.word() == Some("all") { units as f64 } else { call.scope().number(&given)? };
    let folds = if call.has(&FOLDS) { folds } else { folds.min(units as f64) };
    if let Some(unseen) = (folds == units as f64).then(|| cases.by_leverage()).flatten() {
        return Ok((units, unseen, Vec::new()));
    }
    if folds.fract() != 0.0 || !(2.0..=units.min(MOST_FOLDS) as f64).contains(&folds) {
        fail!(given.span, "bad_value", "`folds` must be from 2 to {} here", thousands(units.min(MOST_FOLDS)); "There are {} to deal, and 10 folds is usual.", count(units, unit));
    }
    if unit == "cluster" {
        call.note("folds_by_cluster", format!("Each of the {} stays whole, in one fold.", count(units, unit)));
    }
    let (unseen, times_kept) = cases.by_refitting(folds as usize, call.scope().stream())?;
    Ok((folds as usize, unseen, times_kept))
}

/// Keeps the cases that could be predicted, and says how many there are.
fn keep_predicted(call: &Call, sample: &Sample, cases: &mut Vec<Unseen>) -> Result<f64> {
    cases.retain(|case| !case.predicted.is_nan());
    let n = if sample.weights_are_counts { cases.iter().map(|case| case.weight).sum() } else { cases.len() as f64 };
    match (sample.observations() - n) as usize {
        _ if cases.is_empty() => {
            fail!("too_few_rows", "No row can be predicted from the others"; "Use more rows, or fewer terms.")
        }
        0 => {}
        lost => call.warn(
            "rows_dropped",
            format!(
                "{} could not be predicted, because the other folds had nothing like them, such as the same level.",
                count(lost, "row")
            ),
        ),
    }
    Ok(n)
}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let (Some(dealt), Some(offered)) = (Folds::of(&model), model.offered()) else {
        fail!("wrong_model", "A typed equation has no rows to be fitted to again"; "Use `evaluate` on it.")
    };
    let (folds, mut cases, times_kept) = predictions(call, &dealt)?;
    let n = keep_predicted(call, offered, &mut cases)?;
    let of_cases = |values: &[f64]| cases.iter().map(|case| values[case.row]).collect::<Vec<_>>();
    let (predicted, weights): (Vec<f64>, Vec<f64>) = cases.iter().map(|case| (case.predicted, case.weight)).unzip();
    let (observed, own) = (of_cases(&offered.observed()), of_cases(&model.fitted_values()));
    let [unseen, fitted] = [&predicted, &own].map(|predicted| Accuracy::of(&observed, predicted, Some(&weights)));
    let percent_correct = |predicted: &[f64]| {
        let classes: Vec<f64> = predicted.iter().map(|&chance| f64::from(chance >= 0.5)).collect();
        100.0 * (1.0 - Accuracy::of(&observed, &classes, Some(&weights)).mae)
    };
    let table = Table::new("accuracy", prose!("Cross-validation of {}, in {} folds", offered.formula(), folds))
        .numbers("n", "*N*", Style::Count, [n])
        .numbers("rmse", "RMSE", Style::Estimate, [unseen.rmse()])
        .numbers("mae", "MAE", Style::Estimate, [unseen.mae])
        .numbers("r2", "*R*²", Style::Ratio, [unseen.pre()])
        .numbers("fitted_rmse", "Own rows: RMSE", Style::Estimate, [fitted.rmse()])
        .numbers("fitted_r2", "*R*²", Style::Ratio, [fitted.pre()]);
    let mut report = Report::default().with(table);
    if let Model::Logistic(_) = *model {
        let table = Table::new("classification", "Classified correctly, at a probability of .5")
            .numbers("percent_correct", "Unseen rows: %", Style::Percent, [percent_correct(&predicted)])
            .numbers("fitted_percent_correct", "Own rows: %", Style::Percent, [percent_correct(&own)]);
        report.add(table);
    }
    if !matches!(model.method(), Method::Enter) {
        let table = Table::new("selected", "How often each term was chosen").labels(
            "term",
            "Term",
            offered.terms.iter().map(|term| &term.label),
        );
        report.add(table.numbers(
            "percent",
            "% of folds",
            Style::Percent,
            times_kept.iter().map(|times| 100.0 * times / folds as f64),
        ));
    }
    let narrative = Narrative {
        title: prose!("Cross-validation"),
        working: vec![
            prose!(
                "RMSE = √(Σ(Y − Ŷ)² / *N*) = √({} / {}) = {}, where each Ŷ comes from a model without that row's fold",
                unseen.ss_error,
                Style::Working.of(unseen.weight),
                unseen.rmse()
            ),
            prose!(
                "*R*² = 1 − *SS* error / *SS* total = 1 − {} / {} = {}",
                unseen.ss_error,
                unseen.ss_total,
                Style::Ratio.of(unseen.pre())
            ),
        ],
        meaning: vec![prose!(
            "On its own rows the model explains {} of the variance, and on rows that it has not seen {}. The gap is what it learnt from chance; the wider it is, the more the model overfits.",
            words::percent(fitted.pre()),
            if unseen.pre() < 0.0 { prose!("it does worse than the mean") } else { words::percent(unseen.pre()) }
        )],
    };
    Ok(Outcome::from(report).with_finding(narrative))
}
