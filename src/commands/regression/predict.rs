//! `predict`

use std::sync::Arc;

use crate::commands::options::LEVEL;
use crate::data::{Column, Dataset, Frame, Values, dates};
use crate::diagnostic::{At, Result, and_list, count, fail, mistake, some_of};
use crate::model::{Model, Predictions};
use crate::report::{Audience, Field, Report, Style, Table, prose};
use crate::runtime::{By, Call, Clauses, Command, Finding, Outcome, Parameter, Scope, Subject, Topic, Vector, foreign};
use crate::stats::distributions::interval_reach;
use crate::syntax::{ClauseKind, Expr, Name, spell_name};

const INTO: Parameter<Name> = Parameter::name("into", "Saves the predictions as a column of the data");

pub static COMMAND: Command = Command {
    name: "predict",
    synonyms: &["fitted", "margins", "forecast"],
    topic: Topic::Regression,
    summary: "Predicts from a model, for typed values or for the rows of a dataset",
    usage: "PREDICTOR=VALUE",
    subject: Subject::Model,
    options: &[INTO.spec, LEVEL.spec],
    assignments: Some(
        "A predictor and its value, or a list of values. Without any, the rows of the data are predicted",
    ),
    clauses: Clauses { by: By::No, ..Clauses::ANALYSIS },
    reads_only_named: true,
    method: "The confidence interval (CI) is for the mean of all cases with these values. The prediction interval (PI) is for one new \
        case, and so is wider. Lists are paired in order. A value outside those that the model was fitted to gets a warning.",
    examples: &[
        "example voice\nregress deepness ~ height\npredict height=[66, 72]",
        "example mtcars\nregress mpg ~ wt\npredict into=expected\nshow mpg expected n=5",
    ],
    run,
    ..Command::BASE
};

#[derive(Debug)]
pub struct Predicted {
    pub model: Arc<Model>,
    pub rows: Frame,
    pub predictions: Predictions,
    pub level: f64,
}

impl Finding for Predicted {}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let inputs = model.inputs();
    // A predictor's name wins over an option's.
    let is_input = |name: &str| inputs.iter().any(|input| input.eq_ignore_ascii_case(name));
    let named =
        call.bound.sentence.arguments.iter().filter_map(|argument| Some((argument.name.as_ref()?, &argument.value)));
    let is_option = |name: &str| COMMAND.options.iter().any(|option| option.name.eq_ignore_ascii_case(name));
    let typed: Vec<(&Name, &Expr)> = named.filter(|(name, _)| is_input(&name.text) || !is_option(&name.text)).collect();
    let level = if is_input(LEVEL.spec.name) { call.default(&LEVEL)? } else { call.get(&LEVEL)? };
    let into = if is_input(INTO.spec.name) { None } else { call.given(&INTO)? };

    if model.sample().is_none() && !is_input(LEVEL.spec.name) {
        call.refuse(&LEVEL, "on a typed equation, which has no intervals")?;
    }
    let rows = if typed.is_empty() { data_rows(call, &model)? } else { typed_rows(call, &model, &typed)? };
    let scope = call.scope().on(&rows);
    let blamed = |mistake: crate::diagnostic::Diagnostic| match typed
        .iter()
        .find(|(name, _)| mistake.message.contains(&name.text))
    {
        Some((_, value)) => mistake.at(value.span),
        None => mistake,
    };
    let predictions = model.predict(scope, true).map_err(blamed)?;
    model.warn_of_extrapolation(scope)?;
    let gaps = predictions.predicted.extent().missing;
    if gaps > 0 && model.is_separated() {
        call.warn("separation", format!("There is no probability for {}. The model's outcomes are separated, so a row that needs an infinite coefficient gets none, and nor does an incomplete one.", count(gaps, "row")));
    } else if gaps > 0 {
        call.note(
            "rows_dropped",
            format!(
                "There is no prediction for {}, where a predictor is missing or out of the model's reach.",
                count(gaps, "row")
            ),
        );
    }
    let predicted = Predicted { model: model.clone(), rows, predictions, level };
    let table = predicted.table(typed.is_empty());
    let outcome = match into {
        None => Report::default().with(table).into(),
        Some(name) if !typed.is_empty() => {
            fail!(name.span, "unused_option", "Predictions for typed values have no rows to be saved in"; "Leave the values out to predict every row of the data.")
        }
        Some(name) => {
            let said = prose!(
                "Saved the predictions of {} as {} in {}.",
                model.outcome_label(),
                &name.text,
                &predicted.rows.name
            );
            let saved = super::save_column(
                call,
                &name,
                predicted.rows.clone(),
                predicted.predictions.predicted.clone().into(),
            )?;
            Outcome::from(Report::saying(said).with(table.only_for(Audience::Programs))).changing(saved)
        }
    };
    Ok(outcome.with_finding(predicted))
}

fn data_rows(call: &Call, model: &Model) -> Result<Frame> {
    let home = call
        .environment
        .current_frame()
        .filter(|current| model.check_inputs(current).is_ok())
        .or_else(|| super::home_of(call, model));
    if home.is_none() && call.clause(ClauseKind::On).is_none() {
        return typed_rows(call, model, &[]);
    }
    call.rows_for_model(home)
}

fn typed_rows(call: &Call, model: &Model, typed: &[(&Name, &Expr)]) -> Result<Frame> {
    if let Some(clause) =
        [ClauseKind::On, ClauseKind::Where].into_iter().find_map(|kind| call.bound.sentence.clause(kind))
    {
        fail!(clause.span, "unused_option", "`{}` chooses rows of data, but values are typed too", clause.kind.word(); "Give either values or rows.");
    }
    let (inputs, fitted, home) = (model.inputs(), model.fitted_rows(), super::home_of(call, model));
    // In `predict x=mean(x)` the mean is that of the rows that were fitted.
    let scope = Scope::new(call.environment, call.effects, fitted.as_ref().or(home.as_ref()));
    let mut given: Vec<(Option<&str>, Vector)> = Vec::new();
    for (name, expr) in typed {
        let wanted = match call.environment.names.get(&name.text) {
            Some(crate::runtime::Value::Column(column)) => column,
            _ => &name.text,
        };
        let input = inputs
            .iter()
            .find(|input| *input == wanted)
            .or_else(|| inputs.iter().find(|input| input.to_lowercase() == wanted.to_lowercase()))
            .copied();
        if input.is_none() {
            excuse_unused(call, model, name)?;
        }
        let mut vector = scope.vector(expr)?;
        if let Some(like) = input.and_then(|input| fitted.as_ref()?.data.columns.get(input)) {
            vector.column = read_like(like, vector.column, name).at(expr.span)?;
        }
        given.push((input, vector));
    }
    let lacking: Vec<&str> =
        inputs.iter().copied().filter(|input| given.iter().all(|(name, _)| *name != Some(input))).collect();
    if !lacking.is_empty() {
        let typical = |name: &&str| {
            let column = fitted.as_ref().and_then(|rows| rows.column(name));
            let middle =
                column.as_ref().and_then(|column| Some(crate::stats::sorted(column.as_numbers()?)[column.len() / 2]));
            let value =
                middle.map(|middle| crate::data::readable(middle, 7)).or(column.map(|column| column.cell(0).quoted()));
            format!(" {}={}", spell_name(name), value.unwrap_or("1".into()))
        };
        let (span, more) = (call.bound.sentence.span, lacking.iter().map(typical).collect::<String>());
        let lacks = mistake!("missing_predictor", "The model needs a value for {} too", some_of(&lacking); "Give every predictor a value.");
        return Err(lacks.at(span).correct(crate::diagnostic::Span { start: span.end, ..span }, more));
    }
    let (_, length) = scope
        .align(&mut given.iter_mut().map(|(_, vector)| vector).collect::<Vec<_>>(), call.bound.sentence.span)
        .map_err(|mistake| mistake.help("Lists are paired in order, so give them the same length."))?;
    let columns = given.iter().filter_map(|(name, vector)| Some(((*name)?.to_string(), vector.stretched(length))));
    Ok(Frame::new("the values given", Arc::new(Dataset::new(length, columns))))
}

/// Notes a value for a predictor that selection left out, and refuses any other unknown name.
fn excuse_unused(call: &Call, model: &Model, name: &Name) -> Result<()> {
    if call.group.iter().any(|(group, _)| *group == name.text) {
        fail!(name.span, "unknown_predictor", "`{}` is what the model was split by, not a predictor", name.text; "Leave it out: there is a prediction for each group.");
    }
    let candidates = model.offered().map(crate::model::Sample::inputs);
    if candidates.is_some_and(|offered| offered.iter().any(|input| input.eq_ignore_ascii_case(&name.text))) {
        call.note(
            "predictor_unused",
            format!("`{}` was left out of the final model, so its value makes no difference.", name.text),
        );
        return Ok(());
    }
    let inputs = model.inputs();
    let listed = if inputs.is_empty() {
        "It has no predictors.".into()
    } else {
        format!("It predicts {} from {}.", model.outcome_label(), and_list(&inputs))
    };
    let known = inputs.into_iter().chain(COMMAND.options.iter().map(|option| option.name));
    let advice = foreign::option(&name.text).map_or(listed, String::from);
    Err(mistake!("unknown_predictor", "The model has no predictor `{}`", name.text)
        .suggest(name.span, &name.text, known, advice))
}

/// Reads typed text as the dates or the labelled codes of the column that it stands for.
fn read_like(like: &Column, typed: Column, name: &Name) -> Result<Column> {
    let (Some(texts), None) = (typed.as_texts(), like.as_texts()) else { return Ok(like.with_values(typed.values)) };
    let labels = &like.meta().value_labels;
    let read = |word: &str| match &like.values {
        Values::Date(_) => dates::parse_iso(word),
        _ => labels.iter().find(|(_, label)| label == word).map(|(code, _)| *code).or_else(|| word.parse().ok()),
    };
    let values = texts.words.iter().map(|word| {
        read(word).ok_or_else(|| {
            let advice = if labels.is_empty() {
                format!("It is a {}.", like.type_name())
            } else {
                format!("Its labels are {}.", some_of(labels.iter().map(|(_, label)| label)))
            };
            mistake!("unknown_level", "`{}` cannot be \"{word}\"", name.text; "{advice}")
        })
    });
    let values = texts.spread(&values.collect::<Result<Vec<f64>>>()?, f64::NAN).into();
    Ok(like.with_values(if matches!(like.values, Values::Date(_)) {
        Values::Date(values)
    } else {
        Values::Number(values)
    }))
}

impl Predicted {
    /// Each row's interval for the mean, or with `for_one` for a single new case.
    pub fn intervals(&self, for_one: bool) -> Vec<(f64, f64)> {
        let Predictions { predicted, se_mean, .. } = self.predictions.log_odds.as_deref().unwrap_or(&self.predictions);
        let is_probability = self.predictions.log_odds.is_some();
        let (reach, scatter) = match (self.model.fit(), for_one) {
            (_, false) if is_probability => (interval_reach(self.level, f64::INFINITY), 0.0),
            (Some(fit), _) if !is_probability => {
                (interval_reach(self.level, fit.estimate(0).df), if for_one { self.scatter(fit) } else { 0.0 })
            }
            _ => (f64::NAN, f64::NAN),
        };
        let Some(se_mean) = se_mean else { return vec![(f64::NAN, f64::NAN); predicted.len()] };
        let interval = |(value, se): (&f64, &f64)| {
            let ends = [-reach, reach].map(|reach| value + reach * (se * se + scatter).sqrt());
            if is_probability { ends.map(crate::stats::logistic::probability) } else { ends }.into()
        };
        predicted.iter().zip(se_mean.iter()).map(interval).collect()
    }

    /// The variance of one new case about its mean. With weights, the case is taken to have the average one.
    pub fn scatter(&self, fit: &crate::stats::least_squares::Fit) -> f64 {
        fit.ms_error() * fit.n / fit.products.total_weight()
    }

    fn table(&self, numbered: bool) -> Table {
        const KEYS: [&str; 6] = ["predicted", "se_mean", "ci_low", "ci_high", "pi_low", "pi_high"];
        let mut table = Table::new(
            "predictions",
            prose!(
                "{}{}",
                self.model.prediction_label(),
                if numbered { format!(" in {}", self.rows.name) } else { String::new() }
            ),
        );
        if numbered {
            table = table.field(Field {
                audience: Audience::Readers,
                ..Field::named("", Style::Count, self.rows.row_numbers())
            });
        }
        for name in self.model.inputs() {
            let column = self.rows.data.names_like(name).first().and_then(|name| self.rows.column(name));
            let key = if KEYS.contains(&name) { format!("{name}_given") } else { name.into() };
            table.fields.extend(column.map(|column| Field::named(&key, Style::Data, column)));
        }
        let Predictions { predicted, se_mean, log_odds } = &self.predictions;
        let has_errors = se_mean.as_ref().is_some_and(|errors| errors.extent().missing < errors.len());
        table = if table.fields.len() <= 3 {
            table.labelled()
        } else {
            Table { label_fields: usize::from(numbered), ..table }
        };
        let first_error = table.fields.len() + 1;
        table = table
            .column("predicted", "Predicted", Style::Estimate, predicted.clone())
            .column(
                "se_mean",
                "*SE*",
                Style::Estimate,
                se_mean.clone().unwrap_or_else(|| vec![f64::NAN; predicted.len()].into()),
            )
            .interval(self.level, Style::Estimate, self.intervals(false))
            .bounds(["pi_low", "pi_high"], "PI", self.level, Style::Estimate, self.intervals(true));
        let shown = if !has_errors {
            0
        } else if log_odds.is_some() {
            3
        } else {
            5
        };
        table.fields[first_error + shown..].iter_mut().for_each(|field| field.audience = Audience::Programs);
        let is_weighted =
            self.model.sample().is_some_and(|sample| sample.design.weights.is_some() && !sample.weights_are_counts);
        let footnote = prose!(
            "CI: where the mean of such cases lies. PI: where one new case{} is likely to fall.",
            if is_weighted { " of average weight" } else { "" }
        );
        table.limited_to(if numbered { 20 } else { 60 }).footnote((shown == 5).then_some(footnote))
    }
}
