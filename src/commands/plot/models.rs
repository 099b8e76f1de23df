//! Plots of a fitted model: its residuals and its coefficients.

use std::sync::Arc;

use super::{Drawn, Kind, distribution, venn};
use crate::commands::options::LEVEL;
use crate::commands::regression::importance::Overlap;
use crate::commands::regression::residuals::largest_first;
use crate::commands::regression::{self, evaluate};
use crate::data::readable;
use crate::diagnostic::{Result, fail};
use crate::model::{Influence, Linear, Measure, Model};
use crate::report::figure::{Axis, Figure, Ink, Mark, Panel, Stroke, Ticks};
use crate::report::{group_label, prose};
use crate::runtime::{Call, Choice};
use crate::syntax::{ClauseKind, Expr};

/// The models that are named, or else the latest. One that was fitted with `by` gives one for each group.
pub fn named(call: &Call, subjects: &[Expr]) -> Result<Vec<(String, Arc<Model>)>> {
    let mut models = Vec::new();
    for subject in subjects.iter().map(Some).chain(subjects.is_empty().then_some(None)) {
        let name = subject.filter(|_| subjects.len() > 1).map_or(String::new(), ToString::to_string);
        for (group, model) in call.each_group(subject)? {
            models.push((format!("{name} {}", group_label(&group)).trim().into(), model));
        }
    }
    Ok(models)
}

/// A figure for each of the models.
pub(super) fn each(call: &Call, subjects: &[Expr], draw: impl Fn(&Model) -> Result<Figure>) -> Result<Vec<Drawn>> {
    const MOST_FIGURES: usize = 30;
    let models = named(call, subjects)?;
    if models.len() > MOST_FIGURES {
        fail!("too_large", "{} figures are too many to read", models.len(); "Keep to {MOST_FIGURES} groups, with `where`.");
    }
    models.into_iter().map(|(name, model)| Ok((name, draw(&model)?))).collect()
}

pub(super) fn draw(call: &Call, kind: Kind, model: &Model) -> Result<Figure> {
    if let Some(clause) = call.bound.sentence.clauses.iter().find(|clause| clause.kind != ClauseKind::As) {
        fail!(clause.span, "unknown_clause", "A {} plot shows the rows that the model was fitted to", kind.word(); "Put `{}` on `regress`.", clause.kind.word());
    }
    let linear = regression::linear(call, model)?;
    let figure = match kind {
        Kind::Venn => return venn::draw(&Overlap::of(call, linear)?, model.outcome_label()),
        Kind::Coefficients => return coefficients(linear, call.get(&LEVEL)?),
        Kind::Pp => residual_pp(linear, &Influence::of(linear)),
        _ => residual_scatter(linear, &Influence::of(linear)),
    };
    figure.map_or_else(|| fail!("perfect_fit", "The fit is perfect, so there are no residuals to plot"; "`plot` alone draws the line through the data."), Ok)
}

pub fn residual_pp(linear: &Linear, influence: &Influence) -> Option<Figure> {
    let sorted = (!linear.fit.is_perfect()).then(|| crate::stats::sorted(&influence.measure(Measure::Standardized)))?;
    Some(distribution::pp_against("the standardized residuals", &sorted, 0.0, 1.0))
}

pub fn residual_scatter(linear: &Linear, influence: &Influence) -> Option<Figure> {
    let standardized = (!linear.fit.is_perfect()).then(|| influence.measure(Measure::Standardized))?;
    let (predicted, rows) = (influence.measure(Measure::Predicted), linear.sample.fitted_rows());
    let points = Mark::Points(predicted.clone(), standardized.clone(), Ink::Series(0));
    let mut panel = Panel::new(format!("Predicted {}", linear.sample.outcome.label), "Standardized residual")
        .with(points)
        .level_line(0.0);
    let outliers =
        largest_first(&standardized, 8).into_iter().map(|at| at as usize).filter(|&at| standardized[at].abs() > 3.3);
    panel
        .marks
        .extend(outliers.map(|at| Mark::Flag((predicted[at], standardized[at]), ' ', rows.row_number(at).to_string())));
    Some(Figure::new("Residuals and predictions", panel).caption(prose!(
        "Look for an even band about 0: a bend or a funnel is a concern. Rows beyond ±3.3 are numbered."
    )))
}

fn coefficients(linear: &Linear, level: f64) -> Result<Figure> {
    let Linear { sample, fit, .. } = linear;
    const MOST_TERMS: usize = 40;
    let mut terms = sample.coefficients();
    terms.retain(|term| term.term.is_some() && fit.holds(term.column));
    if !(1..=MOST_TERMS).contains(&terms.len()) {
        fail!("wrong_model", "This plot shows 1 to {MOST_TERMS} coefficients besides the intercept, and the model has {}", terms.len(); "Read them in the model's table.");
    }
    terms.reverse();
    let names = Ticks::Names(terms.iter().map(|term| term.label.clone()).collect());
    let zero = Mark::Line(vec![(0.0, -0.5), (0.0, terms.len() as f64 - 0.5)], Ink::Grey, Stroke::Dashed);
    let mut panel = Panel { y: Axis::new("", names), ..Panel::new("Standardized coefficient β", "") }.with(zero);
    let mut betas = Vec::new();
    for (y, term) in (0..).map(f64::from).zip(&terms) {
        let (estimate, scale) = (fit.estimate(term.column), fit.standardizer(term.column));
        let (low, high) = linear.intervals([term.column].into_iter(), level)[0];
        panel.marks.push(Mark::Line(vec![(low * scale, y), (high * scale, y)], Ink::Series(0), Stroke::Solid));
        betas.push(estimate.value * scale);
    }
    let points = Mark::Points(betas.into(), (0..terms.len()).map(|y| y as f64).collect(), Ink::Series(0));
    Ok(Figure::new(format!("Predictors of {}", sample.outcome.label), panel.with(points))
        .caption(prose!("Lines are {}% confidence intervals.", readable(100.0 * level, 6))))
}

/// What stands in for a line when a model has several predictors.
pub(super) fn observed_and_predicted(call: &Call, model: &Model) -> Result<Figure> {
    if let Some(value) = super::scatter_options().find_map(|spec| call.bound.values_of(spec).first()) {
        fail!(value.span, "unused_option", "This model has no single line to draw that on"; "Remove the option, or plot a model with one number as its predictor.");
    }
    let frame = call.rows_for_model(model.fitted_rows().or(call.frame.clone()))?;
    let (scope, label) = (call.scope().on(&frame), model.outcome_label());
    let points = Mark::Points(
        model.predict(scope, false)?.predicted,
        evaluate::outcome_in(model, scope)?.numbers()?,
        Ink::Series(0),
    );
    let panel = Panel::new(format!("Predicted {label}"), format!("Observed {label}")).with(points);
    let (x, _) = panel.extents();
    let panel = panel.with(Mark::Line(vec![(x.min, x.min), (x.max, x.max)], Ink::Series(1), Stroke::Solid));
    Ok(Figure::new(format!("Observed and predicted {label}"), panel)
        .caption(prose!("A perfect prediction would lie on the line.")))
}
