//! The working behind `predict` and `evaluate`.

use super::worksheet::{self, got, put};
use super::{Explain, Lesson, words};
use crate::commands::regression::evaluate::Evaluation;
use crate::commands::regression::predict::Predicted;
use crate::commands::regression::regress::tables::{raw_equation, weighted_sum};
use crate::data::{Cell, Rows, readable};
use crate::model::{Linear, Model};
use crate::report::{Note, Prose, Report, Style, prose};
use crate::runtime::{Effects, Environment, Scope};
use crate::stats::distributions::interval_reach;

const MOST_PREDICTIONS: usize = 4;

fn equation(model: &Model) -> Prose {
    match model {
        Model::Linear(linear) => raw_equation(linear),
        Model::Logistic(logistic) => super::logistic::equation(logistic),
        Model::Typed(equation) => prose!("predicted {} = {}", &equation.outcome.text, equation.text.replace('*', "×")),
    }
}

impl Explain for Predicted {
    fn explain(&self, _: Lesson) -> Report {
        let mut report = Report::titled(prose!("Predicting {}, by hand", self.model.outcome_label()));
        report.work([equation(&self.model)]);
        let predicted = &self.predictions.predicted;
        for row in (0..predicted.len()).filter(|&row| !predicted[row].is_nan()).take(MOST_PREDICTIONS) {
            let given = |name: &str| {
                Some(self.rows.data.columns[*self.rows.data.names_like(name).first()?].shown(self.rows.rows.get(row)))
            };
            let values = self.model.inputs().into_iter().filter_map(|name| Some(format!("{name} = {}", given(name)?)));
            report.heading(
                Some(crate::diagnostic::some_of(values))
                    .filter(|values| !values.is_empty())
                    .map_or(prose!("For any row"), |values| prose!("For {}", values)),
            );
            match &*self.model {
                Model::Linear(linear) => self.add_fitted(&mut report, linear, row),
                Model::Logistic(logistic) => {
                    let log_odds = self.predictions.log_odds.as_ref().zip(self.model.fit());
                    report.work(log_odds.into_iter().flat_map(|(odds, fit)| {
                        [
                            prose!(
                                "log odds = {} = {}",
                                self.substitution(&logistic.sample, fit, row),
                                got(odds.predicted[row])
                            ),
                            prose!(
                                "*P* = 1 / (1 + e^−{}) = {}",
                                put(odds.predicted[row]),
                                Style::Ratio.of(predicted[row])
                            ),
                        ]
                    }));
                    report.say(prose!(
                        "Of cases like this, about {} have {}.",
                        words::percent(predicted[row]),
                        logistic.event()
                    ));
                }
                Model::Typed(equation) => {
                    let filled = equation.recipe.expr.spell(&|name| match given(name) {
                        Some(Cell::Number(value)) if value < 0.0 => format!("({})", readable(value, 7)),
                        other => other.map_or(name.into(), Cell::quoted),
                    });
                    report.work([prose!("Ŷ = {} = {}", filled.replace('*', "×"), got(predicted[row]))]);
                }
            }
        }
        if predicted.len() > MOST_PREDICTIONS {
            report
                .notes
                .push(Note::new("not_shown", format!("Only the first {MOST_PREDICTIONS} predictions are worked out.")));
        }
        report
    }
}

impl Predicted {
    /// The linear part with a row's values put in.
    pub fn substitution(
        &self,
        sample: &crate::model::Sample,
        fit: &crate::stats::least_squares::Fit,
        row: usize,
    ) -> Prose {
        let (environment, effects, one) =
            (Environment::default(), Effects::default(), self.rows.narrow(&Rows::from(vec![row as u32])));
        let Ok(design) = sample.design_for(Scope::new(&environment, &effects, Some(&one))) else {
            return Prose::default();
        };
        let terms = sample.coefficients().into_iter().map(|coefficient| {
            (fit.estimate(coefficient.column).value, coefficient.term.map(|_| design.column(coefficient.column)[0]))
        });
        let is_short = sample.design.width() <= 10;
        weighted_sum(
            terms.filter(|(_, value)| is_short || *value != Some(0.0)).map(|(b, value)| (b, value.map(put))),
            Style::Working,
        )
    }

    fn add_fitted(&self, report: &mut Report, linear: &Linear, row: usize) {
        let (fit, (kept, columns)) = (&linear.fit, linear.sample.keep(&linear.retained()));
        let value = self.predictions.predicted[row];
        report.work([prose!("Ŷ = {} = {}", self.substitution(&kept, &fit.select(&columns), row), got(value))]);
        let Some(se) = self.predictions.se_mean.as_ref().map(|errors| errors[row]).filter(|se| !se.is_nan()) else {
            return;
        };
        let (t, level) =
            (Style::Statistic.of(interval_reach(self.level, fit.estimate(0).df)), readable(100.0 * self.level, 6));
        let (mean, one) = (self.intervals(false)[row], self.intervals(true)[row]);
        report.work([
            prose!(
                "{}% CI = Ŷ ± *t* × *SE* = {} ± {} × {} = {} to {}",
                &level,
                got(value),
                t.clone(),
                put(se),
                got(mean.0),
                got(mean.1)
            ),
            prose!(
                "{}% PI = Ŷ ± *t* × √(*SE*² + SEE²) = {} ± {} × √({}² + {}²) = {} to {}",
                &level,
                got(value),
                t,
                put(se),
                put(self.scatter(fit).sqrt()),
                got(one.0),
                got(one.1)
            ),
        ]);
        report.say(prose!("The best guess is {}. The mean of all such cases is plausibly {} to {}. One case scatters about that mean too, so expect {} to {}.", got(value), got(mean.0), got(mean.1), got(one.0), got(one.1)));
    }
}

impl Explain for Evaluation {
    fn explain(&self, _: Lesson) -> Report {
        let (accuracy, outcome) = (self.accuracy, self.model.outcome_label());
        let mut report = Report::titled(prose!("The proportionate reduction in error, by hand"));
        report.work([
            equation(&self.model),
            prose!("Y is {}, Ŷ is its prediction, and its mean is *M*y = {}", outcome, got(accuracy.mean)),
        ]);
        if accuracy.weight == self.observed.len() as f64 {
            report.add(worksheet::errors(&self.observed, &self.predicted, accuracy.mean, &self.rows));
        }
        report.work([
            prose!("*SS* total = Σ(Y − *M*y)² = {}", got(accuracy.ss_total)),
            prose!("*SS* error = Σ(Y − Ŷ)² = {}", got(accuracy.ss_error)),
            prose!(
                "PRE = (*SS* total − *SS* error) / *SS* total = ({} − {}) / {} = {}",
                got(accuracy.ss_total),
                put(accuracy.ss_error),
                put(accuracy.ss_total),
                Style::Ratio.of(accuracy.pre())
            ),
            prose!(
                "RMSE = √(*SS* error / *N*) = √({} / {}) = {}",
                got(accuracy.ss_error),
                put(accuracy.weight),
                got(accuracy.rmse())
            ),
        ]);
        report.heading(prose!("What it means"));
        let verdict = match accuracy.pre() {
            pre if pre.is_nan() => prose!("{} does not vary here, so the mean makes no error to reduce.", outcome),
            pre if pre < 0.0 => prose!(
                "The model's squared error is {} more than that of always guessing the mean of these rows.",
                words::percent(-pre)
            ),
            pre => prose!(
                "The model's squared error is {} less than that of always guessing the mean.",
                words::percent(pre)
            ),
        };
        let context = if self.is_own_sample {
            prose!(
                " These are the rows that it was fitted to, so this is the best it will do: expect less on new ones."
            )
        } else {
            Prose::default()
        };
        report.say(prose!("{} On average it misses by {}.{}", verdict, got(accuracy.mae), context));
        report
    }
}
