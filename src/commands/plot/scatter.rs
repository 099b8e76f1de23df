//! Scatterplots, with the lines of models over them.

use std::sync::Arc;

use super::{axis_label, is_result, models};
use crate::commands::options::LEVEL;
use crate::commands::regression::evaluate::outcome_in;
use crate::commands::regression::predict::Predicted;
use crate::commands::regression::regress::tables::raw_equation;
use crate::data::{Column, Dataset, Frame, Groups, Numbers, Rows, readable};
use crate::diagnostic::{Diagnostic, Result, fail, mistake};
use crate::model::{Formula, Linear, Method, Model, Sample};
use crate::report::figure::{Figure, Ink, Key, Mark, Panel, Point, Stroke};
use crate::report::{Prose, Style, prose};
use crate::runtime::{Call, Effects, Parameter, Scope, Variable, choice};
use crate::stats::descriptives::mean;
use crate::syntax::{Expr, ExprKind};

choice!(
    pub enum Bands {
        None = "none",
        Confidence = "confidence",
        Prediction = "prediction",
        Both = "both",
    }
);

pub const LINE: Parameter<bool> = Parameter::flag("line", "Adds the least-squares line, with its equation").or("false");
pub const DEGREE: Parameter<usize> = Parameter::whole("degree", 1, 10, "Adds a polynomial of this degree");
pub const BANDS: Parameter<Bands> = Parameter::choice("bands", "Adds intervals about the line").or("none");
pub const RESIDUALS: Parameter<bool> = Parameter::flag("residuals", "Joins each point to the line").or("false");
pub const MEANS: Parameter<bool> = Parameter::flag("means", "Adds lines at the two means").or("false");
pub const RANGE: Parameter<Expr> = Parameter::expression("range", "Where lines start and end, as in [20, 80]");

const MOST_GROUPS: usize = 7;
const MOST_SEGMENTS: usize = 2000;
const CURVE_STEPS: usize = 160;

/// Points of one colour.
struct Cloud {
    name: String,
    x: Numbers,
    y: Numbers,
}

/// A model of one column, and the cloud that it belongs to.
struct Curve {
    name: String,
    model: Arc<Model>,
    cloud: usize,
}

struct Scene {
    x_label: String,
    y_label: String,
    clouds: Vec<Cloud>,
    curves: Vec<Curve>,
}

pub(super) fn draw(call: &Call, subjects: &[Expr]) -> Result<Figure> {
    let scene = match subjects {
        [formula @ Expr { kind: ExprKind::Formula(..), .. }] => of_formula(call, formula)?,
        [] if call.environment.latest_model.is_none() => {
            fail!("missing_argument", "`plot` needs something to draw"; "For example: plot y ~ x, or plot histogram x. `help plot` lists the kinds.")
        }
        _ if subjects.iter().all(|subject| is_result(call, subject)) => {
            call.refuse(&DEGREE, "when models are drawn")?;
            let models = models::named(call, subjects)?;
            match &models[..] {
                [(_, only)]
                    if only.inputs().len() > 1
                        || only
                            .sample()
                            .is_some_and(|sample| sample.predictors.iter().any(|input| input.factor().is_some())) =>
                {
                    return models::observed_and_predicted(call, only);
                }
                _ => of_models(call, models)?,
            }
        }
        [first, .., last] => {
            call.scope().variables(subjects)?;
            let unclear = mistake!("not_a_formula", "A scatterplot is written y ~ x, with the vertical axis first"; "For more than two columns, use: plot matrix");
            return Err(unclear.correct(first.span.to(last.span), format!("{last} ~ {first}")));
        }
        _ => fail!("not_a_formula", "A scatterplot needs a formula"; "For example: plot y ~ x"),
    };
    paint(call, &scene)
}

/// The complete rows, as one cloud or as one for each `by` group.
fn clouds(call: &Call, frame: &Frame, x: &Variable, y: &Variable) -> Result<Vec<Cloud>> {
    let scope = call.scope().on(frame);
    let keys = scope.variables(call.clause(crate::syntax::ClauseKind::By).unwrap_or_default())?;
    keys.iter().try_for_each(Variable::check_type)?;
    if x.column.as_texts().is_some() && x.check_type().is_ok() {
        fail!(x.span, "wrong_type", "`{}` is text, so it has no place on a number axis", x.label; "To compare its groups: plot box {} by {}", y.spelling, x.spelling);
    }
    let complete = scope.complete_rows(keys.iter().chain([x, y]))?;
    let cloud = |name: String, rows: &Rows| Ok(Cloud { name, x: x.take(rows).numbers()?, y: y.take(rows).numbers()? });
    if complete.is_empty() {
        fail!("no_rows", "There are no rows to plot"; "`columns` shows how many values each column has.");
    }
    if keys.is_empty() {
        return Ok(vec![cloud(String::new(), &complete)?]);
    }
    let groups = Groups::of(&keys.iter().map(|key| key.column.take(&complete)).collect::<Vec<_>>());
    if groups.count() > MOST_GROUPS {
        fail!(keys[0].span, "too_large", "{} groups are too many to tell apart by colour", groups.count(); "Keep to {MOST_GROUPS}, with `where`.");
    }
    let name = |at: usize| {
        if groups.keys[0].shown(at).to_string().parse::<f64>().is_ok() {
            format!("{} = {}", keys[0].label, groups.label(at))
        } else {
            groups.label(at)
        }
    };
    groups.members().iter().enumerate().map(|(at, rows)| cloud(name(at), &complete.narrow(rows))).collect()
}

fn of_formula(call: &Call, expr: &Expr) -> Result<Scene> {
    let scope = call.scope();
    let formula = Formula::expand(scope, expr, Vec::new())?;
    let (1, Some((_, predictor))) = (formula.predictors.len(), formula.predictors.first()) else {
        fail!(expr.span, "bad_model", "A scatterplot has one predictor"; "For more, use `plot matrix`, or colour the points with `by`.");
    };
    let (x, y) = (scope.variable(predictor)?, scope.variable(&formula.outcome)?);
    let clouds: Vec<Cloud> = clouds(call, call.frame()?, &x, &y)?;
    let mut powers: Vec<u32> = formula.terms.iter().map(|(factors, _)| factors[0].1).collect();
    let asked = call.get(&LINE)?
        || call.has(&DEGREE)
        || call.get(&RESIDUALS)?
        || call.get(&BANDS)? != Bands::None
        || powers != [1];
    call.given(&DEGREE)?.into_iter().for_each(|degree| powers = (1..=degree as u32).collect());
    let mut curves = Vec::new();
    for (at, cloud) in clouds.iter().enumerate().filter(|_| asked) {
        match fit(call, cloud, (&x, &y), &powers, &formula) {
            Ok(linear) => curves.push(Curve {
                name: cloud.name.clone(),
                model: Arc::new(Model::Linear(Box::new(linear))),
                cloud: at,
            }),
            Err(mistake) if clouds.len() > 1 => {
                call.warn("group_skipped", format!("No line for {}. {}.", cloud.name, mistake.message))
            }
            Err(mistake) => return Err(mistake),
        }
    }
    Ok(Scene { x_label: axis_label(&x), y_label: axis_label(&y), clouds, curves })
}

fn frame_of(columns: impl IntoIterator<Item = (String, Numbers)>) -> Frame {
    let columns: Vec<(String, Column)> = columns.into_iter().map(|(name, values)| (name, values.into())).collect();
    Frame::new("the plot", Arc::new(Dataset::new(columns[0].1.len(), columns)))
}

/// Fits powers of the plotted x, whatever expression it came from.
fn fit(call: &Call, cloud: &Cloud, (x, y): (&Variable, &Variable), powers: &[u32], like: &Formula) -> Result<Linear> {
    let frame = frame_of([(x.label.clone(), cloud.x.clone()), (y.label.clone(), cloud.y.clone())]);
    let column = |variable: &Variable| Expr { kind: ExprKind::Name(variable.label.clone()), span: variable.span };
    let terms = powers.iter().map(|&power| (vec![(0, power)], 0)).collect();
    let formula =
        Formula { outcome: column(y), predictors: [(x.label.clone(), column(x))].into(), terms, ..like.clone() };
    let linear = Linear::fit(Sample::new(call.scope().on(&frame), &formula, &[], Linear::outcome)?, Method::Enter)?;
    linear.sample.aliasing(&linear.fit).into_iter().for_each(|note| call.effects.note(note));
    Ok(linear)
}

fn of_models(call: &Call, models: Vec<(String, Arc<Model>)>) -> Result<Scene> {
    let inputs: indexmap::IndexSet<&str> = models.iter().flat_map(|(_, model)| model.inputs()).collect();
    let outcomes: indexmap::IndexSet<&str> = models.iter().map(|(_, model)| model.outcome_label()).collect();
    if inputs.len() != 1 || outcomes.len() != 1 || models.len() > MOST_GROUPS {
        fail!("bad_model", "Lines can share a plot only if they predict one outcome from one column, and up to {MOST_GROUPS} of them"; "Plot the models one at a time.");
    }
    let (input, first) = (inputs[0], &models[0].1);
    let home = models
        .iter()
        .find(|(_, model)| model.sample().is_some())
        .and_then(|(_, model)| crate::commands::regression::home_of(call, model));
    let chooses_rows = call
        .bound
        .sentence
        .clauses
        .iter()
        .any(|clause| matches!(clause.kind, crate::syntax::ClauseKind::On | crate::syntax::ClauseKind::Where));
    let frame =
        first.fitted_rows().filter(|_| models.len() == 1 && !chooses_rows).map(Ok).or_else(|| {
            (home.is_some() || call.frame.is_some()).then(|| call.rows_for_model(home.or(call.frame.clone())))
        });
    let mut scene =
        Scene { x_label: input.into(), y_label: outcomes[0].into(), clouds: Vec::new(), curves: Vec::new() };
    if let Some(frame) = frame.transpose()? {
        let scope = call.scope().on(&frame);
        match (
            scope.variable(&Expr { kind: ExprKind::Name(input.into()), span: call.bound.sentence.span }),
            outcome_in(first, scope),
        ) {
            (Ok(x), Ok(y)) => {
                (scene.x_label, scene.y_label) = (axis_label(&x), axis_label(&y));
                scene.clouds = clouds(call, &frame, &x, &y)?;
            }
            (Err(mistake), _) | (_, Err(mistake)) if first.sample().is_some() || chooses_rows => return Err(mistake),
            _ => {}
        }
    }
    scene.curves = models.into_iter().map(|(name, model)| Curve { name, model, cloud: 0 }).collect();
    Ok(scene)
}

impl Curve {
    fn at(&self, call: &Call, x: &Numbers) -> Result<Predicted> {
        let rows = frame_of([(self.model.inputs().first().map_or(String::new(), |name| name.to_string()), x.clone())]);
        // Where a curve is undefined it is simply not drawn.
        let predictions = self
            .model
            .predict(Scope::new(call.environment, &Effects::default(), Some(&rows)), true)
            .map_err(Diagnostic::unplaced)?;
        Ok(Predicted { model: self.model.clone(), rows, predictions, level: call.get(&LEVEL)? })
    }

    fn equation(&self) -> Prose {
        let equation = match &*self.model {
            Model::Linear(linear) => prose!("{},  *R*² = {}", raw_equation(linear), Style::Ratio.of(linear.fit.r2())),
            Model::Logistic(_) => self.model.prediction_label().into(),
            Model::Typed(equation) => prose!("{} = {}", &equation.outcome.text, equation.text.replace('*', "×")),
        };
        if self.name.is_empty() { equation } else { prose!("{}: {}", &self.name, equation) }
    }
}

fn range(call: &Call) -> Result<Option<(f64, f64)>> {
    let Some(expr) = call.given(&RANGE)? else { return Ok(None) };
    match call.scope().numbers_of(&call.scope().vector(&expr)?, &expr)?[..] {
        [low, high] if low < high => Ok(Some((low, high))),
        _ => fail!(expr.span, "bad_value", "`range` is two numbers, the lower first"; "For example: range=[20, 80]"),
    }
}

fn paint(call: &Call, scene: &Scene) -> Result<Figure> {
    let Scene { x_label, y_label, clouds, curves } = scene;
    let mut figure = Figure::new(format!("{y_label} and {x_label}"), Panel::new(x_label, y_label));
    let (range, bands) = (range(call)?, call.get(&BANDS)?);
    if curves.is_empty() {
        call.refuse(&RANGE, "without a line")?;
    }
    let mut lines = Vec::new();
    for (at, curve) in curves.iter().enumerate() {
        let ink = Ink::Series(
            if clouds.len() > 1 && curves.len() <= clouds.len() && curve.name == clouds[curve.cloud].name {
                curve.cloud
            } else {
                at + 1
            },
        );
        let cloud = clouds.get(curve.cloud);
        let Some((low, high)) = range.or(cloud.map(|cloud| (cloud.x.extent().min, cloud.x.extent().max))) else {
            fail!("missing_argument", "There is no data to say where the line starts and ends"; "Add a range of {x_label}, as in range=[20, 80].");
        };
        let x: Numbers = (0..=CURVE_STEPS).map(|step| low + (high - low) * step as f64 / CURVE_STEPS as f64).collect();
        let predicted = curve.at(call, &x)?;
        add_bands(call, &mut figure, &x, &predicted, bands, ink)?;
        if let Some(cloud) = cloud.filter(|_| call.get(&RESIDUALS).unwrap_or(false)) {
            if cloud.x.len() > MOST_SEGMENTS {
                fail!(call.span_of(&RESIDUALS), "too_large", "There are too many points to join each to the line"; "Use `plot residuals`, or choose up to {MOST_SEGMENTS} rows with `where`.");
            }
            let fitted = curve.at(call, &cloud.x)?.predictions.predicted;
            let segments = (0..fitted.len())
                .flat_map(|row| [(cloud.x[row], cloud.y[row]), (cloud.x[row], fitted[row]), (f64::NAN, f64::NAN)]);
            figure.panels[0].marks.push(Mark::Line(
                segments.collect(),
                if curves.len() > 1 { ink } else { Ink::Grey },
                Stroke::Thin,
            ));
        }
        let is_rival = curves.len() > 1 && clouds.len() <= 1;
        let stroke = if is_rival && bands == Bands::None {
            [Stroke::Solid, Stroke::Dashed, Stroke::Dotted][at % 3]
        } else {
            Stroke::Solid
        };
        lines.push(Mark::Line(
            x.iter().copied().zip(predicted.predictions.predicted.iter().copied()).collect(),
            ink,
            stroke,
        ));
        figure.legend.extend(is_rival.then(|| (curve.name.clone(), Key::Line(ink, stroke))));
        figure.captions.push(curve.equation());
    }
    for (at, cloud) in clouds.iter().enumerate() {
        figure.panels[0].marks.push(Mark::Points(cloud.x.clone(), cloud.y.clone(), Ink::Series(at)));
        figure.legend.extend((!cloud.name.is_empty()).then(|| (cloud.name.clone(), Key::Points(Ink::Series(at)))));
    }
    figure.panels[0].marks.extend(lines);
    if call.get(&MEANS)? {
        add_means(&mut figure, clouds)?;
    }
    Ok(figure)
}

fn add_bands(call: &Call, figure: &mut Figure, x: &[f64], predicted: &Predicted, bands: Bands, ink: Ink) -> Result<()> {
    let kinds = [(Bands::Prediction, "prediction", Stroke::Dotted), (Bands::Confidence, "confidence", Stroke::Dashed)];
    for (kind, name, stroke) in kinds.into_iter().filter(|(kind, ..)| bands == *kind || bands == Bands::Both) {
        let bounds = predicted.intervals(kind == Bands::Prediction);
        if bounds.iter().all(|(low, _)| low.is_nan()) {
            call.warn("undefined", "A typed equation or a perfect fit has no standard errors, so it has no bands.");
            continue;
        }
        let edge = |pick: fn(&(f64, f64)) -> f64| {
            x.iter().copied().zip(bounds.iter().map(pick)).filter(|(_, y)| y.is_finite()).collect::<Vec<Point>>()
        };
        let (lower, upper) = (edge(|bounds| bounds.0), edge(|bounds| bounds.1));
        let marks = &mut figure.panels[0].marks;
        marks.extend(
            (kind == Bands::Confidence)
                .then(|| Mark::Shade(lower.iter().chain(upper.iter().rev()).copied().collect(), ink)),
        );
        marks.extend([Mark::Line(lower, ink, stroke), Mark::Line(upper, ink, stroke)]);
        let label = format!("{}% {name} band", readable(100.0 * predicted.level, 6));
        if figure.legend.iter().all(|(known, _)| *known != label) {
            figure.legend.push((label, Key::Line(ink, stroke)));
        }
    }
    Ok(())
}

fn add_means(figure: &mut Figure, clouds: &[Cloud]) -> Result<()> {
    if clouds.is_empty() {
        fail!("no_data", "There are no points to take the means of"; "Remove means=true.");
    }
    let overall = |of: fn(&Cloud) -> &Numbers| {
        mean(&clouds.iter().flat_map(|cloud| of(cloud).iter().copied()).collect::<Vec<_>>())
    };
    let ((x, y), (across, up)) = ((overall(|cloud| &cloud.x), overall(|cloud| &cloud.y)), figure.panels[0].extents());
    let cross = vec![(across.min, y), (across.max, y), (f64::NAN, f64::NAN), (x, up.min), (x, up.max)];
    figure.panels[0].marks.insert(0, Mark::Line(cross, Ink::Grey, Stroke::Dashed));
    figure
        .legend
        .push((format!("means ({}, {})", readable(x, 5), readable(y, 5)), Key::Line(Ink::Grey, Stroke::Dashed)));
    Ok(())
}
