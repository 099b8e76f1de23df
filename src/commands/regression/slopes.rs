//! `slopes`

use crate::commands::explain::{Narrative, words};
use crate::commands::options::LEVEL;
use crate::data::{Column, Numbers, readable};
use crate::diagnostic::{Result, fail, some_of};
use crate::model::{Coding, Input, Model, Sample};
use crate::report::{Audience, Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Subject, Topic};
use crate::stats::descriptives::{Accuracy, has_two_values};
use crate::stats::distributions::{Estimate, Tail, interval_reach};
use crate::syntax::Expr;

const FOCUS: Parameter<Expr> = Parameter::expression("predictor", "The predictor whose slope is wanted").required();
const AT: Parameter<Expr> = Parameter::expression("at", "The moderator").required();
const VALUES: Parameter<Expr> = Parameter::expression("values", "The moderator's values to use, as it is in the model");

pub static COMMAND: Command = Command {
    name: "slopes",
    synonyms: &["sim_slopes", "emtrends", "moderate", "johnson_neyman"],
    topic: Topic::Regression,
    summary: "Gives a predictor's slope at several values of the one that it interacts with",
    usage: "x at=w",
    subject: Subject::Model,
    arguments: &[FOCUS.spec],
    options: &[AT.spec, VALUES.spec, LEVEL.spec],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "The slope is taken at the moderator's mean and one *SD* to each side (Aiken and West 1991), or at each of its levels, or at both its values if it has only two, with the model's own standard errors. The Johnson-Neyman (1936) region is where the slope is significant at `alpha`. `plot interaction x w` draws the lines.",
    examples: &["example mtcars\nquietly regress mpg ~ hp * wt\nslopes hp at=wt\nplot interaction hp wt"],
    run,
    ..Command::BASE
};

/// The predictor that is written this way, or that is made from this one column.
pub fn predictor(call: &Call, sample: &Sample, expr: &Expr) -> Result<usize> {
    let (typed, used) = (call.scope().on(&sample.frame).label(expr), sample.used());
    let is_named =
        |at: &usize| [&sample.predictors[*at].label, &sample.predictors[*at].variable.label].contains(&&typed);
    let is_made_from = |at: &usize| sample.predictors[*at].recipe.inputs().eq([typed.as_str()]);
    match used.iter().copied().find(is_named).or_else(|| used.iter().copied().find(is_made_from)) {
        Some(at) => Ok(at),
        None => {
            fail!(expr.span, "unknown_predictor", "The model has no predictor `{typed}`"; "It has {}.", some_of(used.iter().map(|&at| &sample.predictors[at].label)))
        }
    }
}

/// The mean of some fitted values, and one SD below and above it.
pub fn typical_values(sample: &Sample, values: &Numbers) -> [f64; 3] {
    let (Accuracy { mean, ss_total, weight, .. }, n) =
        (Accuracy::of(values, values, sample.weights().as_deref()), sample.observations());
    [-1.0, 0.0, 1.0].map(|steps| mean + steps * (ss_total / weight * n / (n - 1.0)).sqrt())
}

/// The coefficients that make up the slope of `x`: each with the power of `w`, or its level, that it goes with.
fn parts(sample: &Sample, x: usize, w: usize) -> Result<Vec<(usize, i32, Option<usize>)>> {
    let (x_name, w_name) = (&sample.predictors[x].label, &sample.predictors[w].label);
    let mut parts = Vec::new();
    let shares_a_column = |at: &usize| {
        sample.predictors[*at].recipe.inputs().any(|input| sample.predictors[x].recipe.inputs().any(|own| own == input))
    };
    if let Some(other) = sample.used().iter().copied().filter(|&at| at != x).find(shares_a_column) {
        fail!("bad_model", "{x_name} cannot change while `{}` stays fixed, so {w_name} alone does not settle its slope", sample.predictors[other].label; "Fit a model where {x_name} is only in {x_name} * {w_name}, or use `predict`.");
    }
    for ((term, coded), span) in sample
        .terms
        .iter()
        .zip(&sample.design.terms)
        .zip(sample.design.spans())
        .filter(|((term, _), _)| term.factors.iter().any(|(at, _)| *at == x))
    {
        if term.factors.iter().any(|&(at, power)| (at != x && at != w) || (at == x && power > 1)) {
            fail!("bad_model", "The slope of {x_name} also changes through `{}`, so {w_name} alone does not settle it", term.label; "Fit a model where {x_name} is only in {x_name} * {w_name}, or use `predict`.");
        }
        let categories = term.factors.iter().filter(|(at, _)| sample.predictors[*at].factor().is_some());
        let (power, place) = (
            term.factors.iter().filter(|(at, _)| *at == w).map(|(_, power)| *power as i32).sum(),
            categories.map(|(at, _)| *at).position(|at| at == w),
        );
        parts.extend(
            span.enumerate()
                .map(|(within, column)| (column, power, place.and_then(|place| coded.levels(within).nth(place)))),
        );
    }
    if x == w || parts.iter().all(|(_, power, _)| *power == 0) {
        fail!("bad_model", "{x_name} and {w_name} do not interact in this model, so the slope is the same everywhere"; "Fit them with {x_name} * {w_name}.");
    }
    Ok(parts)
}

/// Where the slope is taken.
struct Places {
    at: Column,
    /// The moderator's values there, or the positions of its levels.
    points: Vec<f64>,
    /// All its fitted values, if those between them mean something.
    scale: Option<Numbers>,
}

fn places(call: &Call, sample: &Sample, moderator: &Input) -> Result<Places> {
    if let Some(factor) = moderator.factor() {
        call.refuse(&VALUES, "on a category")?;
        let points = (0..factor.level_count()).map(|level| level as f64).collect();
        return Ok(Places { at: Column::texts(factor.labels()), points, scale: None });
    }
    let (scope, name) = (call.scope(), &moderator.label);
    if call.has(&VALUES) && moderator.recipe.has_constants() && scope.on(&sample.frame).label(&call.get(&AT)?) != *name
    {
        fail!(call.span_of(&VALUES), "bad_model", "The model has `{name}`, so these values could be on either scale"; "Write at={name}, and give the values of {name}.");
    }
    let values = sample.values(moderator).as_numbers().cloned().unwrap_or_default();
    let (min, max) = (values.extent().min, values.extent().max);
    let has_two_values = has_two_values(&values);
    let points = match call.given(&VALUES)? {
        Some(expr) => scope.numbers_of(&scope.vector(&expr)?, &expr)?.to_vec(),
        None if has_two_values => vec![min, max],
        None => typical_values(sample, &values)
            .map(|value| if value.abs() < 1e-13 * (max - min) { 0.0 } else { value })
            .to_vec(),
    };
    if let Some(&outside) = points.iter().find(|point| **point < min || **point > max) {
        let [outside, min, max] = [outside, min, max].map(|value| readable(value, 4));
        call.warn("extrapolation", format!("{name} = {outside} is outside the data ({min} to {max}), so the slope there may not hold. Choose other places with values=."));
    }
    Ok(Places { at: points.clone().into(), points, scale: (!has_two_values).then_some(values) })
}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let Some((sample, fit)) = model.sample().zip(model.fit()) else {
        fail!("wrong_model", "`slopes` needs a fitted model with finite coefficients"; "For example: regress y ~ x * w")
    };
    let (x, w) = (predictor(call, sample, &call.get(&FOCUS)?)?, predictor(call, sample, &call.get(&AT)?)?);
    let (focus, moderator, level, alpha) =
        (&sample.predictors[x], &sample.predictors[w], call.get(&LEVEL)?, call.settings().alpha);
    if focus.factor().is_some_and(|factor| factor.level_count() > 2) {
        fail!(call.span_of(&FOCUS), "wrong_type", "`{}` has more than two levels, so it has no one slope", focus.label; "Ask the other way round: slopes {} at={}", moderator.label, focus.label);
    }
    let parts = parts(sample, x, w)?;
    let weights = |value: f64| -> Vec<(usize, f64)> {
        let weight =
            |power, level: Option<usize>| level.map_or(value.powi(power), |level| f64::from(level as f64 == value));
        parts.iter().map(|&(column, power, level)| (column, weight(power, level))).collect()
    };
    let slope = |value: f64| fit.contrast(&weights(value));
    let Places { at, points, scale } = places(call, sample, moderator)?;
    let slopes: Vec<Estimate> = points.iter().map(|&value| slope(value)).collect();
    let linear = if let Model::Linear(linear) = &*model { Some(linear) } else { None };
    let reach = interval_reach(level, fit.estimate(0).df);
    let interval = |&value: &f64| {
        linear
            .and_then(|linear| linear.bootstrap_interval(&weights(value), level))
            .unwrap_or_else(|| slope(value).interval(reach))
    };
    let outcome = match &*model {
        Model::Logistic(logistic) => format!("the log odds of {}", logistic.event()),
        _ => sample.outcome.label.clone(),
    };
    let step = match &focus.coding {
        Coding::Levels(factor, from) if factor.level_count() == 2 => {
            format!("a change in {} from {} to {}", focus.label, factor.label(*from), factor.label(1 - from))
        }
        _ => format!("each 1 more in {}", focus.label),
    };
    let table = Table::new("slopes", prose!("The slope of {} on {}", &outcome, &focus.label))
        .column("at", "", Style::Estimate, at.clone())
        .headed(prose!("At {}", &moderator.label))
        .labelled()
        .estimates(&slopes, Tail::Two)
        .interval(level, Style::Estimate, points.iter().map(interval))
        .footnote(
            (scale.is_some() && !call.has(&VALUES))
                .then(|| prose!("These are the mean − *SD*, the mean, and the mean + *SD*.")),
        )
        .footnote(focus.factor().map(|_| prose!("The slope is for {}.", &step)))
        .footnote(linear.and_then(|linear| linear.errors.description()));
    let mut report = Report::default().with(table);
    let place =
        |row: usize| at.as_numbers().map_or_else(|| at.cell(row).to_string().into(), |at| Style::Working.of(at[row]));
    let reading = |(row, slope): (usize, &Estimate)| {
        prose!(
            "At {} = {}, {} goes with a change of {} in {} ({}).",
            &moderator.label,
            place(row),
            &step,
            slope.value,
            &outcome,
            Prose::p(slope.p(Tail::Two))
        )
    };
    let mut meaning: Vec<Prose> = slopes.iter().enumerate().map(reading).collect();
    if let Some(values) = scale.filter(|_| parts.iter().all(|(_, power, _)| *power <= 1) && !slope(0.0).se.is_nan()) {
        let (bounds, region) = johnson_neyman(&slope, &values, &moderator.label, alpha);
        report.add(
            Table::new("johnson_neyman", "")
                .numbers("boundary", "", Style::Estimate, bounds)
                .only_for(Audience::Programs),
        );
        report.say(region.clone());
        meaning.push(region);
    }
    meaning.push(words::NO_CAUSE.into());
    let term = |&(column, power, level): &(usize, i32, Option<usize>)| {
        let factor = match (power, level) {
            (0, _) => None,
            (_, Some(level)) => {
                moderator.factor().map(|factor| format!("{}[{}]", moderator.label, factor.label(level)))
            }
            (1, _) => Some(moderator.label.clone()),
            _ => Some(format!("{}^{power}", moderator.label)),
        };
        (fit.estimate(column).value, factor.map(Prose::from))
    };
    let sum = super::regress::tables::weighted_sum(parts.iter().map(term), Style::Working);
    Ok(Outcome::from(report).with_finding(Narrative {
        title: prose!("Simple slopes"),
        working: vec![prose!("slope of {} = {}", &focus.label, sum)],
        meaning,
    }))
}

/// Where the slope's t crosses its critical value. Both its square and its variance are quadratic in the moderator.
fn johnson_neyman(slope: &dyn Fn(f64) -> Estimate, values: &Numbers, name: &str, alpha: f64) -> (Vec<f64>, Prose) {
    let (extent, critical) = (values.extent(), interval_reach(1.0 - alpha, slope(0.0).df));
    let (middle, half) = (extent.min.midpoint(extent.max), (extent.max - extent.min) / 2.0);
    let excess = |at: f64| slope(at).value.powi(2) - (critical * slope(at).se).powi(2);
    let [low, c, high] = [-1.0, 0.0, 1.0].map(|step| excess(middle + step * half));
    let (a, b) = (low.midpoint(high) - c, (high - low) / 2.0);
    let bounds = crate::stats::sorted(
        &[-1.0, 1.0].map(|side| middle + half * (-b + side * (b * b - 4.0 * a * c).sqrt()) / (2.0 * a)),
    );
    let edges: Vec<f64> = [extent.min]
        .into_iter()
        .chain(bounds.iter().copied().filter(|bound| (extent.min..extent.max).contains(bound)))
        .chain([extent.max])
        .collect();
    let stretches = edges.windows(2).filter(|edge| excess(edge[0].midpoint(edge[1])) > 0.0).map(|edge| {
        let share =
            values.iter().filter(|value| (edge[0]..=edge[1]).contains(value)).count() as f64 / values.len() as f64;
        prose!(
            "{} from {} to {} ({} of the rows)",
            if slope(edge[0].midpoint(edge[1])).value > 0.0 { "positive" } else { "negative" },
            edge[0],
            edge[1],
            words::percent(share)
        )
    });
    let region = match Prose::join(stretches, ", and ") {
        none if none.0.is_empty() => {
            prose!("Johnson-Neyman: the slope is not significant at any value of {} in the data.", name)
        }
        some => prose!("Johnson-Neyman: within the data's range of {}, the slope is significantly {}.", name, some),
    };
    (bounds, region)
}
