//! Functions of a whole column. They skip missing values, and under `by` work within each group.

use super::{Function, Invocation};
use crate::data::{Numbers, Values};
use crate::diagnostic::{Result, fail};
use crate::parallel;
use crate::report::Note;
use crate::runtime::variable::check_spread;
use crate::runtime::{Shape, Vector};
use crate::stats::correlation::PairSums;
use crate::stats::descriptives::{self, Moments};
use crate::stats::mid_ranks;

pub(super) const ALL: &[Function] = &[
    Function::new("count", &["x?"], "How many values are not missing, or with no x how many rows there are", count).elsewhere(&["n", "length", "nrow", "len"]),
    Function::new("sum", &["x"], "The total. The sum of a condition counts the rows that meet it", |call| {
        summary(call, Measures::Total, |values| if values.is_empty() { f64::NAN } else { descriptives::sum(values) })
    })
    .elsewhere(&["total"]),
    Function::new("mean", &["x"], "The arithmetic mean", |call| summary(call, Measures::Location, descriptives::mean)).elsewhere(&["average", "avg"]),
    Function::new("median", &["x"], "The middle value", |call| quantile(call, 0.5)),
    Function::new("sd", &["x", "population?"], "The standard deviation, dividing by N − 1, or by N for a population", |call| {
        let population = call.flag(1)?;
        summary(call, Measures::Spread, |values| Moments::of(values).variance(population).sqrt())
    })
    .elsewhere(&["stdev", "std", "stddev"]),
    Function::new("variance", &["x", "population?"], "The variance, dividing by N − 1, or by N for a population", |call| {
        let population = call.flag(1)?;
        summary(call, Measures::Spread, |values| Moments::of(values).variance(population))
    })
    .elsewhere(&["var"]),
    Function::new("min", &["x"], "The smallest value", |call| summary(call, Measures::Location, |values| crate::data::Extent::of(values).min)),
    Function::new("max", &["x"], "The largest value", |call| summary(call, Measures::Location, |values| crate::data::Extent::of(values).max)),
    Function::new("quantile", &["x", "p"], "The value with a share p below it, interpolated at (n + 1)p", |call| match call.scope.number(call.expr(1))? {
        p if (0.0..=1.0).contains(&p) => quantile(call, p),
        p => fail!(call.expr(1).span, "bad_value", "`p` is a share from 0 to 1, not {p}"; "The 90th percentile is quantile(x, .9)."),
    })
    .elsewhere(&["percentile"]),
    Function::new("cor", &["x", "y"], "Pearson's r, over the rows that have both", cor).elsewhere(&["corr", "correl", "correlate"]),
    Function::new("z", &["x", "population?"], "Each value's distance from the mean, in standard deviations", |call| rescale(call, Some(call.flag(1)?))).elsewhere(&["scale", "zscore", "standardize"]),
    Function::new("center", &["x"], "Each value less the mean", |call| rescale(call, None)).elsewhere(&["centre"]),
    Function::new("rank", &["x"], "Each value's rank from the lowest; tied values share their mean rank", rank),
];

#[derive(PartialEq)]
enum Measures {
    Total,
    /// That of dates is a date.
    Location,
    Spread,
}

fn summary(call: &Invocation, measures: Measures, of: impl Fn(&[f64]) -> f64 + Sync) -> Result<Vector> {
    call.constant(|scope| {
        let vector = scope.vector(call.expr(0))?;
        let dates = if let Values::Date(days) = &vector.column.values {
            Some(days.clone()).filter(|_| measures == Measures::Location)
        } else {
            None
        };
        let numbers = dates.clone().map_or_else(|| scope.numbers_of(&vector, call.expr(0)), Ok)?;
        if measures == Measures::Spread {
            check_spread(call.expr(0), &numbers)?;
        }
        let mut result = Invocation::summarize(scope, [&numbers], vector.shape, |[values]| of(values));
        warn_of_too_few(call, &result);
        if let (Some(_), Some(days)) = (dates, result.column.as_numbers()) {
            result.column = Values::Date(days.clone()).into();
        }
        Ok(result)
    })
}

fn warn_of_too_few(call: &Invocation, result: &Vector) {
    let undefined = result.column.missing();
    if undefined > 0 {
        let place = if result.shape == Shape::PerGroup {
            format!(" in {}", crate::diagnostic::count(undefined, "group"))
        } else {
            String::new()
        };
        let text = format!(
            "{} of {} is missing{place}: there are too few values, or they do not vary.",
            call.function.name,
            call.expr(0)
        );
        call.scope.effects.note(Note::warning("undefined", text));
    }
}

fn quantile(call: &Invocation, p: f64) -> Result<Vector> {
    summary(call, Measures::Location, |values| descriptives::quantile(&mut values.to_vec(), p))
}

fn count(call: &Invocation) -> Result<Vector> {
    call.constant(|scope| {
        let counted = call.optional(0).map(|expr| scope.vector(expr)).transpose()?;
        if let (Some(truths), Some(expr)) = (&counted, call.optional(0))
            && truths.is_truth
        {
            let text = format!("count({expr}) counts every row where the condition can be told, true or false. sum({expr}) counts the true ones.");
            scope.effects.note(Note::warning("counted_condition", text));
        }
        let (length, shape) = match &counted {
            Some(vector) => (vector.column.len(), vector.shape),
            None => (scope.frame()?.len(), Shape::PerRow),
        };
        let gappy = counted.as_ref().map(|vector| &vector.column).filter(|column| column.missing() > 0);
        if let (None, Shape::PerRow, Some(groups)) = (gappy, shape, scope.groups) {
            return Ok(Vector::new(groups.sizes().iter().map(|&size| size as f64).collect::<Numbers>(), Shape::PerGroup));
        }
        let present = parallel::tabulate(length, |row| if gappy.is_some_and(|column| column.is_missing(row)) { f64::NAN } else { 1.0 });
        Ok(Invocation::summarize(scope, [&present.into()], shape, |[values]| values.len() as f64))
    })
}

fn cor(call: &Invocation) -> Result<Vector> {
    call.constant(|scope| {
        let (columns, shape, length) = call.aligned(scope, &[call.expr(0), call.expr(1)])?;
        if columns.iter().any(|column| column.len() != length) {
            fail!("wrong_length", "`cor` needs two columns, not a single value"; "For example: cor(height, weight)");
        }
        (0..2).try_for_each(|at| check_spread(call.expr(at), &columns[at]))?;
        let result = Invocation::summarize(scope, [&columns[0], &columns[1]], shape, |[x, y]| PairSums::of(x, y).r());
        warn_of_too_few(call, &result);
        Ok(result)
    })
}

/// Subtracts the mean. `divide` says to divide by the SD too, and whether by a population's.
fn rescale(call: &Invocation, divide: Option<bool>) -> Result<Vector> {
    let mut x = call.vector(0)?;
    let values = call.scope.numbers_of(&x, call.expr(0))?;
    let summary = |of: &(dyn Fn(&[f64]) -> f64 + Sync)| {
        call.constant(|scope| Ok(Invocation::summarize(scope, [&values], x.shape, |[values]| of(values))))
    };
    if divide.is_some() && !call.scope.is_replaying() {
        check_spread(call.expr(0), &values)?;
    }
    let mut mean = summary(&descriptives::mean)?;
    let positive = |sd: f64| if sd > 0.0 { sd } else { f64::NAN };
    let mut sd = divide.map_or(Ok(Vector::number(1.0)), |population| {
        summary(&|values| positive(Moments::of(values).variance(population).sqrt()))
    })?;
    warn_of_too_few(call, &sd);
    let (shape, length) = call.scope.align(&mut [&mut x, &mut mean, &mut sd], call.span)?;
    let (mean, sd) = (call.scope.numbers_of(&mean, call.expr(0))?, call.scope.numbers_of(&sd, call.expr(0))?);
    Ok(Vector::new(
        parallel::tabulate(length, |row| (values[row] - mean[row.min(mean.len() - 1)]) / sd[row.min(sd.len() - 1)]),
        shape,
    ))
}

fn rank(call: &Invocation) -> Result<Vector> {
    if call.scope.is_replaying() {
        fail!("bad_model", "A rank depends on the other rows, so the model cannot rank new ones"; "Make the ranks a column with `compute`, and fit the model on that.");
    }
    let x = call.vector(0)?;
    let values = call.scope.numbers_of(&x, call.expr(0))?;
    let sets = match (x.shape, call.scope.groups, call.scope.sample) {
        (Shape::PerRow, Some(groups), _) => groups.members(),
        (Shape::PerRow, _, Some(sample)) => vec![sample.clone()],
        _ => return Ok(Vector::new(mid_ranks(&values), x.shape)),
    };
    let mut ranks = vec![f64::NAN; values.len()];
    for rows in sets {
        let within = mid_ranks(&rows.iter().map(|row| values[row]).collect::<Vec<_>>());
        rows.iter().zip(within).for_each(|(row, rank)| ranks[row] = rank);
    }
    Ok(Vector::new(ranks, x.shape))
}
