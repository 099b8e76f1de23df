//! `crossvalidate`

use crate::Activity;
use crate::commands::explain::{Narrative, words};
use crate::data::Rows;
use crate::diagnostic::{Result, count, fail, thousands};
use crate::model::{Influence, Linear, Measure, Method, Sample};
use crate::parallel;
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
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "The rows are dealt at random into folds, and each fold is predicted by a model of the others. Any selection is repeated inside each fold, so its cost is counted too. *R*² is 1 − *SS* error / *SS* total, and can be negative.",
    examples: &["example mtcars\nquietly regress mpg ~ . method=stepwise\ncrossvalidate folds=all"],
    run,
    ..Command::BASE
};

/// The prediction of each fitted row, and how many folds kept each term.
fn refit(call: &Call, linear: &Linear, folds: usize) -> Result<(Vec<f64>, Vec<f64>)> {
    let (offered, length) = (&linear.offered, linear.offered.len());
    let places = call.scope().stream().shuffled(length);
    let job = Activity::start(Some(call.host.activity), folds as u64);
    let in_rows = |sample: &Sample, rows: &Rows| crate::stats::least_squares::Design {
        rows: offered.design.rows.narrow(rows),
        ..sample.design.clone()
    };
    let parts = parallel::map(length * folds > 20_000, 0..folds, |fold| {
        job.advance(1)?;
        let [test, train] = [true, false]
            .map(|is_test| Rows::matching(length, |row| (places[row] as usize % folds == fold) == is_test));
        let trained = Linear::fit(Sample { design: in_rows(offered, &train), ..offered.clone() }, linear.method)
            .map_err(crate::diagnostic::Diagnostic::unplaced)?;
        let unseen = in_rows(&trained.sample, &test);
        let mut predicted = trained.fit.predict(&unseen);
        trained.fit.beyond_reach(&unseen).into_iter().for_each(|row| predicted[row] = f64::NAN);
        Ok((test, predicted, trained.kept))
    });
    let (mut all, mut times_kept) = (vec![f64::NAN; length], vec![0.0; offered.terms.len()]);
    for (test, predicted, kept) in parts.into_iter().collect::<Result<Vec<_>>>()? {
        test.iter().zip(predicted).for_each(|(row, value)| all[row] = value);
        times_kept.iter_mut().zip(kept).for_each(|(times, kept)| *times += f64::from(kept));
    }
    Ok((all, times_kept))
}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let linear = super::linear(call, &model)?;
    let (sample, observed, given) = (&linear.sample, linear.sample.observed(), call.get(&FOLDS)?);
    if sample.weights_are_counts {
        fail!("wrong_model", "The cases that one row counts cannot be dealt into different folds"; "Fit the model to data with a row for each case.");
    }
    let folds = if given.word() == Some("all") { sample.len() as f64 } else { call.scope().number(&given)? };
    let folds = if call.has(&FOLDS) { folds } else { folds.min(sample.len() as f64) };
    let is_selected = !matches!(linear.method, Method::Enter);
    let by_leverage = folds == sample.len() as f64 && !is_selected;
    if folds.fract() != 0.0
        || !(2.0..=sample.len() as f64).contains(&folds)
        || (folds > MOST_FOLDS as f64 && !by_leverage)
    {
        fail!(given.span, "bad_value", "`folds` must be from 2 to {} here", thousands(sample.len().min(MOST_FOLDS)); "10 is usual.");
    }
    if linear.errors.description().is_some() {
        call.note(
            "folds_by_row",
            "Folds are dealt row by row. The model's standard errors, and any clusters, play no part.",
        );
    }
    let (predicted, times_kept) =
        if by_leverage {
            let influence = Influence::of(linear);
            let (errors, leverage) = (influence.measure(Measure::Residual), influence.measure(Measure::Leverage));
            (
                (0..errors.len())
                    .map(|row| {
                        if leverage[row] < 1.0 { observed[row] - errors[row] / (1.0 - leverage[row]) } else { f64::NAN }
                    })
                    .collect(),
                Vec::new(),
            )
        } else {
            refit(call, linear, folds as usize)?
        };
    let usable: Vec<usize> = (0..predicted.len()).filter(|&row| !predicted[row].is_nan()).collect();
    match predicted.len() - usable.len() {
        _ if usable.is_empty() => {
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
    let pick = |values: &[f64]| usable.iter().map(|&row| values[row]).collect::<Vec<_>>();
    let weights = sample.weights().map(|weights| pick(&weights));
    let [unseen, fitted] = [&predicted, &linear.fit.predict(&sample.design)]
        .map(|predicted| Accuracy::of(&pick(&observed), &pick(predicted), weights.as_deref()));
    let table =
        Table::new("accuracy", prose!("Cross-validation of {}, in {} folds", linear.offered.formula(), folds as usize))
            .numbers("n", "*N*", Style::Count, [unseen.n])
            .numbers("rmse", "RMSE", Style::Estimate, [unseen.rmse()])
            .numbers("mae", "MAE", Style::Estimate, [unseen.mae])
            .numbers("r2", "*R*²", Style::Ratio, [unseen.pre()])
            .numbers("fitted_rmse", "Own rows: RMSE", Style::Estimate, [fitted.rmse()])
            .numbers("fitted_r2", "*R*²", Style::Ratio, [fitted.pre()]);
    let mut report = Report::default().with(table);
    if is_selected {
        let table = Table::new("selected", "How often each term was chosen").labels(
            "term",
            "Term",
            linear.offered.terms.iter().map(|term| &term.label),
        );
        report.add(table.numbers(
            "percent",
            "% of folds",
            Style::Percent,
            times_kept.iter().map(|times| 100.0 * times / folds),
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
