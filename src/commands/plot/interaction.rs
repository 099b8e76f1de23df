//! The lines of one predictor at several values of another.

use std::sync::Arc;

use super::{Drawn, models};
use crate::commands::regression::slopes::{predictor, typical_values};
use crate::data::{Column, Dataset, Factor, Frame, readable};
use crate::diagnostic::{Diagnostic, Result, fail};
use crate::model::{Formula, Input, Linear, Method, Model, Sample};
use crate::report::figure::{Axis, Figure, Ink, Key, Mark, Panel, Stroke, Ticks};
use crate::report::prose;
use crate::runtime::Call;
use crate::syntax::{Expr, ExprKind};

const STEPS: usize = 80;
const MOST_LINES: usize = 7;

pub(super) fn draw(call: &Call, subjects: &[Expr]) -> Result<Vec<Drawn>> {
    let (named, columns) =
        subjects.split_at(subjects.iter().take_while(|subject| super::is_result(call, subject)).count());
    let [formula @ Expr { kind: ExprKind::Formula(..), .. }] = columns else {
        return models::each(call, named, |model| of_model(call, model, columns));
    };
    let sample = Sample::new(call.scope(), &Formula::expand(call.scope(), formula, Vec::new())?, &[], Linear::outcome)?;
    Ok(vec![(String::new(), of_model(call, &Model::Linear(Box::new(Linear::fit(sample, Method::Enter)?)), &[])?)])
}

fn of_model(call: &Call, model: &Model, columns: &[Expr]) -> Result<Figure> {
    let pairs = || {
        model
            .sample()
            .into_iter()
            .flat_map(|sample| &sample.terms)
            .filter(|term| term.factors.len() == 2 && term.factors[0].0 != term.factors[1].0)
    };
    let (sample, mut x, mut w) = match (model.sample(), columns, pairs().next()) {
        (Some(sample), [x, w], _) => (sample, predictor(call, sample, x)?, predictor(call, sample, w)?),
        (Some(sample), [], Some(pair)) => (sample, pair.factors[0].0, pair.factors[1].0),
        (Some(sample), [x], Some(pair)) => {
            let x = predictor(call, sample, x)?;
            let pair = pairs().find(|term| term.factors.iter().any(|(own, _)| *own == x)).unwrap_or(pair);
            (sample, x, pair.factors[usize::from(pair.factors[0].0 == x)].0)
        }
        (_, [_, _, extra, ..], _) => {
            fail!(extra.span, "wrong_arguments", "An interaction plot shows two predictors"; "Name the one for the axis, then the one for the lines.")
        }
        _ => {
            fail!("bad_model", "There is no interaction to draw"; "Fit one, as in regress y ~ x * w, or name two predictors: plot interaction x w")
        }
    };
    if columns.is_empty() && sample.predictors[x].factor().is_some() && sample.predictors[w].factor().is_none() {
        std::mem::swap(&mut x, &mut w);
    }
    lines(call, model, sample, &sample.predictors[x], &sample.predictors[w])
}

/// The column behind a predictor, in the fitted rows.
fn source(sample: &Sample, input: &Input) -> Result<(String, Column)> {
    let names: indexmap::IndexSet<&str> = input.recipe.inputs().collect();
    match names
        .first()
        .filter(|_| names.len() == 1)
        .and_then(|name| Some((name.to_string(), sample.fitted_rows().column(name)?)))
    {
        Some(found) => Ok(found),
        None => {
            fail!("bad_model", "`{}` is not made from one column, so it has no axis", input.label; "Compute it as a column, and fit the model on that.")
        }
    }
}

fn lines(call: &Call, model: &Model, sample: &Sample, x: &Input, w: &Input) -> Result<Figure> {
    let ((x_name, x_values), (w_name, w_values), fitted) =
        (source(sample, x)?, source(sample, w)?, sample.fitted_rows());
    let numbers = |input: &Input, column: &Column| column.as_numbers().cloned().filter(|_| input.factor().is_none());
    let along = numbers(x, &x_values).map(|values| values.extent());
    let grid = along.map_or_else(
        || Factor::of(&x_values).levels,
        |range| {
            Column::numbers((0..=STEPS).map(|step| range.min + (range.max - range.min) * step as f64 / STEPS as f64))
        },
    );
    let levels = Factor::of(&w_values).levels;
    let typical = numbers(w, &w_values).filter(|_| levels.len() > 3).map(|values| typical_values(sample, &values));
    let at = typical.map_or(levels, Column::numbers);
    if at.len() > MOST_LINES || x_name == w_name {
        fail!("too_large", "`{w_name}` cannot be drawn as up to {MOST_LINES} lines"; "Name the predictors the other way round.");
    }
    let is_category = |name: &str| {
        sample.predictors.iter().any(|input| input.factor().is_some() && input.recipe.inputs().any(|own| own == name))
    };
    let others: Vec<(String, Column)> = model
        .inputs()
        .into_iter()
        .filter(|name| *name != x_name && *name != w_name)
        .filter_map(|name| {
            let column = fitted.column(name)?;
            let mean = column
                .as_numbers()
                .filter(|_| !is_category(name))
                .map(|values| Column::numbers([typical_values(sample, values)[1]]));
            Some((name.to_string(), mean.unwrap_or_else(|| Factor::of(&column).levels.gather(&[0]))))
        })
        .collect();
    let mut panel = Panel::new(&x_name, model.prediction_label());
    if along.is_none() {
        panel.x =
            Axis::new(&x_name, Ticks::Names((0..grid.len()).map(|level| grid.shown(level).to_string()).collect()));
    }
    let positions = grid
        .as_numbers()
        .cloned()
        .filter(|_| along.is_some())
        .unwrap_or_else(|| (0..grid.len()).map(|level| level as f64).collect());
    let shown = |column: &Column, row: usize| {
        if let crate::data::Cell::Number(value) = column.shown(row) {
            readable(value, 4)
        } else {
            column.shown(row).to_string()
        }
    };
    let mut legend = Vec::new();
    for line in 0..at.len() {
        let fixed = others.iter().map(|(name, value)| (name.clone(), value.gather(&vec![0; grid.len()])));
        let columns =
            fixed.chain([(x_name.clone(), grid.clone()), (w_name.clone(), at.gather(&vec![line as u32; grid.len()]))]);
        let rows = Frame::new("the plot", Arc::new(Dataset::new(grid.len(), columns)));
        let predicted = model.predict(call.scope().on(&rows), false).map_err(Diagnostic::unplaced)?.predicted;
        let (ink, stroke) = (Ink::Series(line), [Stroke::Solid, Stroke::Dashed, Stroke::Dotted][line % 3]);
        panel.marks.push(Mark::Line(positions.iter().copied().zip(predicted.iter().copied()).collect(), ink, stroke));
        panel.marks.extend(along.is_none().then(|| Mark::Points(positions.clone(), predicted, ink)));
        let meaning = if typical.is_some() { [" (mean − SD)", " (mean)", " (mean + SD)"][line] } else { "" };
        legend.push((format!("{w_name} = {}{meaning}", shown(&at, line)), Key::Line(ink, stroke)));
    }
    let figure = Figure { legend, ..Figure::new(format!("{} by {x_name} and {w_name}", sample.outcome.label), panel) };
    let held = crate::diagnostic::some_of(others.iter().map(|(name, value)| format!("{name} = {}", shown(value, 0))));
    Ok(if others.is_empty() { figure } else { figure.caption(prose!("With {}.", held)) })
}
