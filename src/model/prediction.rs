//! Applies a model to new rows.

use std::sync::Arc;

use super::input::{Coding, Input};
use super::{Linear, Model, Sample};
use crate::data::{Cell, Column, Factor, Frame, NO_CODE, Numbers, Rows};
use crate::diagnostic::{Result, and_list, count, fail, nearest, some_of};
use crate::report::Note;
use crate::runtime::{Scope, Variable};
use crate::stats::least_squares::{Design, Fit, Term};

/// A value for each row, missing where the row is incomplete or the model cannot say.
#[derive(Debug)]
pub struct Predictions {
    pub predicted: Numbers,
    /// The standard error of the predicted mean.
    pub se_mean: Option<Numbers>,
    /// For probabilities, the log odds that they came from, with their errors.
    pub log_odds: Option<Box<Predictions>>,
}

impl Predictions {
    /// Under separation, log odds that rest on a diverging coefficient only show where the fitting
    /// stopped. Their errors have grown with each step, to thousands at least.
    fn without_unsettled(self) -> Predictions {
        const UNSETTLED: f64 = 300.0;
        let Some(errors) = &self.se_mean else { return self };
        let settled = |values: &Numbers| {
            values
                .iter()
                .zip(errors.iter())
                .map(|(&value, &se)| if se < UNSETTLED { value } else { f64::NAN })
                .collect()
        };
        Predictions { predicted: settled(&self.predicted), se_mean: Some(settled(errors)), log_odds: None }
    }

    fn into_probabilities(self) -> Predictions {
        let predicted: Numbers =
            self.predicted.iter().map(|&log_odds| crate::stats::logistic::probability(log_odds)).collect();
        let se_mean = self
            .se_mean
            .as_ref()
            .map(|errors| errors.iter().zip(predicted.iter()).map(|(se, p)| se * p * (1.0 - p)).collect());
        Predictions { predicted, se_mean, log_odds: Some(Box::new(self)) }
    }
}

impl Model {
    /// Refuses rows that lack one of the model's columns.
    pub fn check_inputs(&self, frame: &Frame) -> Result<()> {
        let lacking: Vec<&str> =
            self.inputs().into_iter().filter(|name| frame.data.names_like(name).is_empty()).collect();
        if !lacking.is_empty() {
            fail!("missing_predictor", "The model needs {}, which {} does not have", and_list(&lacking), frame.name; "Its columns are {}. `rename` or `compute` can supply the rest.", some_of(frame.data.names()));
        }
        Ok(())
    }

    /// Predicts the rows of `scope`. Mistakes point at no place, since the formula is not at fault.
    pub fn predict(&self, scope: Scope, with_errors: bool) -> Result<Predictions> {
        self.check_inputs(scope.frame()?)?;
        let predictions = match self {
            Model::Linear(linear) => linear.predict(scope, with_errors),
            Model::Logistic(logistic) => {
                let log_odds = logistic.sample.predict_with(&logistic.fitted.fit, scope, with_errors);
                log_odds.map(|log_odds| {
                    if self.is_separated() { log_odds.without_unsettled() } else { log_odds }.into_probabilities()
                })
            }
            Model::Typed(equation) => {
                equation.predict(scope).map(|predicted| Predictions { predicted, se_mean: None, log_odds: None })
            }
        };
        predictions.map_err(crate::diagnostic::Diagnostic::unplaced)
    }

    /// What it predicts for the rows that it was fitted to.
    pub fn fitted_values(&self) -> Vec<f64> {
        match self {
            Model::Linear(linear) => linear.fit.predict(&linear.sample.design),
            Model::Logistic(logistic) => {
                logistic.fitted.log_odds.iter().copied().map(crate::stats::logistic::probability).collect()
            }
            Model::Typed(_) => Vec::new(),
        }
    }

    /// Warns of values outside those that the model was fitted to.
    pub fn warn_of_extrapolation(&self, scope: Scope) -> Result<()> {
        let (Some(fitted), frame) = (self.fitted_rows(), scope.frame()?) else { return Ok(()) };
        for name in self.inputs() {
            let new = frame.data.names_like(name).first().and_then(|name| frame.column(name));
            let (Some(old), Some(new)) = (fitted.column(name), new) else { continue };
            let (Some(seen), Some(values)) = (old.as_numbers().map(Numbers::extent), new.as_numbers()) else {
                continue;
            };
            let mut outside = values.iter().filter(|&&value| value < seen.min || value > seen.max);
            let Some(&first) = outside.next() else { continue };
            let subject = match outside.count() {
                0 => format!("{name} = {} is", Cell::Number(first)),
                more => format!("{} of {name}, such as {}, are", count(more + 1, "value"), Cell::Number(first)),
            };
            let range = format!("{} to {}", crate::data::readable(seen.min, 7), crate::data::readable(seen.max, 7));
            scope.effects.note(Note::warning(
                "extrapolation",
                format!(
                    "{subject} outside the data that the model was fitted to ({range}). The pattern may not hold there."
                ),
            ));
        }
        Ok(())
    }
}

impl Linear {
    fn predict(&self, scope: Scope, with_errors: bool) -> Result<Predictions> {
        let retained = self.retained();
        if !retained.contains(&false) {
            return self.sample.predict_with(&self.fit, scope, with_errors);
        }
        scope.effects.note(Note::new("aliased", "The model dropped terms that only repeated others, so these predictions are for cases where they still do."));
        let (sample, columns) = self.sample.keep(&retained);
        sample.predict_with(&self.fit.select(&columns), scope, with_errors)
    }
}

impl Sample {
    pub(super) fn predict_with(&self, fit: &Fit, scope: Scope, with_errors: bool) -> Result<Predictions> {
        let design = self.design_for(scope)?;
        let beyond = fit.beyond_reach(&design);
        if !beyond.is_empty() {
            let text = format!(
                "No prediction for {}: the data had no such combination of values, so a term that it needs was dropped.",
                count(beyond.len(), "row")
            );
            scope.effects.note(Note::warning("aliased", text));
        }
        let length = scope.frame()?.len();
        let spread = |mut values: Vec<f64>| {
            beyond.iter().for_each(|&row| values[row] = f64::NAN);
            values.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
            design.rows.scatter_numbers(values.into(), length)
        };
        let se_mean =
            with_errors.then(|| spread(fit.prediction_variance(&design).into_iter().map(f64::sqrt).collect()));
        Ok(Predictions { predicted: spread(fit.predict(&design)), se_mean, log_odds: None })
    }

    /// The model's design for the complete rows of `scope`, with zeros for the outcome.
    pub fn design_for(&self, scope: Scope) -> Result<Design> {
        let mut codings: Vec<Option<Coding>> = vec![None; self.predictors.len()];
        let mut columns = Vec::new();
        for at in self.used() {
            let variable = self.predictors[at].recipe.replay(scope)?;
            codings[at] = Some(self.predictors[at].code_like(&variable)?);
            columns.push(variable.column);
        }
        let length = scope.frame()?.len();
        let mut terms = self.design.terms.clone();
        for (term, coded) in self.terms.iter().zip(&mut terms) {
            let (mut powers, mut contrasts) = (coded.powers.iter_mut(), coded.contrasts.iter_mut());
            for coding in term.factors.iter().filter_map(|(at, _)| codings[*at].as_ref()) {
                match coding {
                    Coding::Number(numbers) => powers.next().into_iter().for_each(|power| power.0 = numbers.clone()),
                    Coding::Levels(factor, _) => {
                        contrasts.next().into_iter().for_each(|contrast| contrast.codes = factor.codes.clone())
                    }
                }
            }
        }
        terms[self.terms.len()] = Term::of(vec![0.0; length].into());
        Ok(Design { terms, rows: Rows::complete(length, &columns), weights: None })
    }
}

impl Input {
    /// Codes new values as the fitted ones were.
    fn code_like(&self, new: &Variable) -> Result<Coding> {
        let Coding::Levels(known, reference) = &self.coding else {
            let is_blank = new.column.missing() == new.column.len();
            return if is_blank { Ok(vec![f64::NAN; new.column.len()].into()) } else { new.numbers() }
                .map(Coding::Number);
        };
        let spelling = |levels: &Column, level| levels.cell(level).to_string();
        let mut positions: foldhash::HashMap<String, u32> = known.labels().into_iter().zip(0..).collect();
        positions.extend((0..known.level_count()).map(|level| spelling(&known.levels, level)).zip(0..));
        let found = Factor::of(&new.column);
        let mut recoded = Vec::new();
        for level in 0..found.level_count() {
            let value = spelling(&found.levels, level);
            let Some(&position) = positions.get(&value) else {
                let labels = known.labels();
                let hint = nearest(&value, labels.iter().map(String::as_str))
                    .map_or(String::new(), |near| format!("Did you mean \"{near}\"? "));
                fail!("unknown_level", "The model has not seen {} = {}", self.label, found.levels.cell(level).quoted();
                    "{hint}Its levels are {}.", some_of((0..known.level_count()).map(|level| known.levels.shown(level).quoted())));
            };
            recoded.push(position);
        }
        let codes = found.codes.iter().map(|&code| recoded.get(code as usize).copied().unwrap_or(NO_CODE)).collect();
        Ok(Coding::Levels(Factor { codes: Arc::new(codes), levels: known.levels.clone() }, *reference))
    }
}
