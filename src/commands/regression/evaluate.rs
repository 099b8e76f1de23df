//! `evaluate`

use std::sync::Arc;

use crate::data::{Frame, Numbers};
use crate::diagnostic::{Diagnostic, Result, fail};
use crate::model::Model;
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{By, Call, Clauses, Command, Finding, Outcome, Scope, Subject, Topic, Variable};
use crate::stats::descriptives::Accuracy;
use crate::syntax::{ClauseKind, Expr, ExprKind};

pub static COMMAND: Command = Command {
    name: "evaluate",
    synonyms: &["score", "rmse", "pre", "validate"],
    topic: Topic::Regression,
    summary: "Measures how well a model or an equation predicts, on the same rows or on new ones",
    usage: "on DATASET",
    subject: Subject::Model,
    clauses: Clauses { by: By::No, ..Clauses::ANALYSIS },
    reads_only_named: true,
    method: "It uses the fitted rows, unless `on` or `where` picks others. *SS* total is about the mean of the rows evaluated. The \
        proportionate reduction in error (PRE) is 1 − *SS* error / *SS* total: *R*² on the fitted rows, and negative when a model \
        does worse than the mean. RMSE divides by *N*.",
    examples: &[
        "example empathy\nequation satisfaction = .05 * empathy\nevaluate",
        "example mtcars\nquietly regress mpg ~ wt where am == 0\nevaluate where am == 1",
    ],
    run,
    ..Command::BASE
};

#[derive(Debug)]
pub struct Evaluation {
    pub model: Arc<Model>,
    pub rows: Frame,
    pub observed: Numbers,
    pub predicted: Numbers,
    pub accuracy: Accuracy,
    /// Whether these are the rows that the model was fitted to.
    pub is_own_sample: bool,
}

impl Finding for Evaluation {}

/// The model's outcome in the rows of `scope`.
pub fn outcome_in(model: &Model, scope: Scope) -> Result<Variable> {
    let variable = match model {
        Model::Typed(equation) => {
            scope.variable(&Expr { kind: ExprKind::Name(equation.outcome.text.clone()), span: equation.outcome.span })
        }
        Model::Linear(linear) => linear.sample.outcome.recipe.replay(scope),
        Model::Logistic(logistic) => logistic
            .sample
            .outcome
            .recipe
            .replay(scope)
            .map(|outcome| Variable { column: logistic.outcomes.code(&outcome.column).into(), ..outcome }),
    };
    variable.and_then(|variable| variable.numbers().map(|_| variable)).map_err(Diagnostic::unplaced)
}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let picks_rows = call.clause(ClauseKind::On).or(call.clause(ClauseKind::Where)).is_some();
    let (rows, observed, predicted, weights) = match &*model {
        Model::Linear(linear) if !picks_rows => {
            let (sample, observed) = (&linear.sample, linear.sample.observed());
            let predicted =
                if linear.fit.is_perfect() { observed.clone() } else { linear.fit.predict(&sample.design).into() };
            (sample.fitted_rows(), observed, predicted, sample.weights())
        }
        _ => {
            let frame = model
                .fitted_rows()
                .filter(|_| !picks_rows)
                .map_or_else(|| call.rows_for_model(super::home_of(call, &model)), Ok)?;
            let scope = call.scope().on(&frame);
            let observed = outcome_in(&model, scope)?;
            let predicted = Variable {
                label: "the prediction".into(),
                column: model.predict(scope, false)?.predicted.into(),
                ..observed.clone()
            };
            model.warn_of_extrapolation(scope)?;
            let complete = scope.complete_rows([&observed, &predicted])?;
            (
                frame.narrow(&complete),
                observed.take(&complete).numbers()?,
                predicted.take(&complete).numbers()?,
                model.sample().filter(|_| !picks_rows).and_then(|sample| sample.weights()),
            )
        }
    };
    if rows.is_empty() {
        fail!("no_rows", "{} has no rows to evaluate", rows.name; "Name a dataset that has some, with `on`.");
    }
    let mut accuracy = Accuracy::of(&observed, &predicted, weights.as_deref());
    if weights.is_some() && model.sample().is_some_and(|sample| sample.weights_are_counts) {
        accuracy.n = accuracy.weight;
    }
    if accuracy.pre().is_nan() {
        call.warn(
            "constant",
            format!(
                "{} does not vary in these rows, so there is no error to reduce and no PRE.",
                model.outcome_label()
            ),
        );
    }
    let table = Table::new("accuracy", prose!("How well {} is predicted in {}", model.outcome_label(), &rows.name))
        .numbers("n", "*N*", Style::Count, [accuracy.n])
        .numbers("ss_total", "*SS* total", Style::Estimate, [accuracy.ss_total])
        .numbers("ss_error", "*SS* error", Style::Estimate, [accuracy.ss_error])
        .numbers("pre", "PRE", Style::Ratio, [accuracy.pre()])
        .numbers("rmse", "RMSE", Style::Estimate, [accuracy.rmse()])
        .numbers("mae", "MAE", Style::Estimate, [accuracy.mae])
        .footnote(prose!("PRE is the share of the mean's squared error that the model removes."));
    let is_own_sample = !picks_rows && model.sample().is_some();
    Ok(Outcome::from(Report::default().with(table)).with_finding(Evaluation {
        model,
        rows,
        observed,
        predicted,
        accuracy,
        is_own_sample,
    }))
}
