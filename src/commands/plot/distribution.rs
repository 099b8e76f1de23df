//! Plots of how one variable is spread: histogram, box, Q-Q and P-P.

use super::{Kind, axis_label};
use crate::commands::regression::residuals::largest_first;
use crate::data::{Frame, Groups, Numbers};
use crate::diagnostic::{Result, count, fail};
use crate::report::figure::{Axis, Figure, Ink, Mark, Panel, Stroke, Ticks, round_step};
use crate::report::{Prose, prose};
use crate::runtime::{Call, Choice, Parameter, Variable};
use crate::stats::descriptives::Moments;
use crate::stats::distributions::{normal_cdf, normal_quantile};
use crate::stats::exploration::BoxSummary;
use crate::stats::normality::{blom, ranked_for_plotting};
use crate::syntax::{Expr, ExprKind};

pub const BINS: Parameter<usize> = Parameter::whole("bins", 1, 200, "About how many bars a histogram has");

const MOST_BOXES: usize = 30;

/// Values to look at, at least one of which is not missing.
pub struct Batch {
    pub label: String,
    pub values: Numbers,
    rows: Frame,
    pub sorted: Vec<f64>,
    pub summary: BoxSummary,
}

impl Batch {
    pub fn new(label: String, values: Numbers, rows: Frame) -> Option<Batch> {
        let sorted = Some(crate::stats::sorted(&values)).filter(|sorted| !sorted.is_empty())?;
        Some(Batch { label, values, rows, summary: BoxSummary::of(&sorted), sorted })
    }

    /// In row order.
    pub fn outliers(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&at| self.summary.is_outside(self.values[at])).collect()
    }

    /// The mean and the SD, if the values vary.
    fn normal(&self) -> Option<(f64, f64)> {
        Some(Moments::of(&self.sorted)).filter(|moments| moments.ss > 0.0).map(|moments| (moments.mean, moments.sd()))
    }
}

pub(super) fn draw(call: &Call, kind: Kind, subjects: &[Expr]) -> Result<Figure> {
    let (scope, frame) = (call.scope(), call.frame()?);
    let (variables, keys) = match subjects {
        [Expr { kind: ExprKind::Formula(outcome, groups), .. }] if kind == Kind::Box => {
            (vec![scope.variable(outcome)?], scope.variables(groups)?)
        }
        _ => (scope.variables(subjects)?, call.groups()?.map_or(Vec::new(), |(keys, _)| keys)),
    };
    if variables.is_empty() || (variables.len() > 1 && (kind != Kind::Box || !keys.is_empty())) {
        fail!("missing_argument", "This plot is of one column"; "For example: plot {} age", kind.word());
    }
    let mut batches = Vec::new();
    for variable in &variables {
        variable.squarable()?;
        let complete = scope.complete_rows(keys.iter().chain([variable]))?;
        let (values, rows) = (variable.take(&complete), frame.narrow(&complete));
        match keys.is_empty() {
            true => batches.extend(Batch::new(axis_label(variable), values.numbers()?, rows)),
            false => batches.extend(in_groups(
                &values,
                &keys.iter().map(|key| key.take(&complete)).collect::<Vec<_>>(),
                &rows,
            )?),
        }
    }
    let Some(first) = batches.first() else {
        fail!("no_rows", "There are no values to plot"; "`columns` shows how many values each column has.")
    };
    let figure = match kind {
        Kind::Box if batches.len() > MOST_BOXES => {
            fail!("too_large", "{} boxes are too many to read", batches.len(); "Keep to {MOST_BOXES}, with `where`.")
        }
        Kind::Box => {
            let measured = if variables.len() == 1 { axis_label(&variables[0]) } else { "Value".into() };
            Some(boxplot(&batches, &measured, &keys.iter().map(axis_label).collect::<Vec<_>>().join(", ")))
        }
        Kind::Histogram => Some(histogram(first, call.given(&BINS)?)),
        Kind::Pp => pp(first),
        _ => qq(first, kind == Kind::Detrended),
    };
    figure.map_or_else(|| fail!(variables[0].span, "constant", "`{}` does not vary, so it cannot be set against a normal curve", variables[0].label; "Choose a column with different values."), Ok)
}

fn in_groups(values: &Variable, keys: &[Variable], rows: &Frame) -> Result<Vec<Batch>> {
    keys.iter().try_for_each(Variable::check_type)?;
    let groups = Groups::of(&keys.iter().map(|key| key.column.clone()).collect::<Vec<_>>());
    let batch = |(at, members): (usize, crate::data::Rows)| {
        Ok(Batch::new(groups.label(at), values.take(&members).numbers()?, rows.narrow(&members)))
    };
    groups.members().into_iter().enumerate().map(batch).filter_map(Result::transpose).collect()
}

fn histogram(batch: &Batch, bins: Option<usize>) -> Figure {
    let (sorted, n) = (&batch.sorted, batch.sorted.len() as f64);
    let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
    let wanted = bins.map_or((2.6 * n.cbrt()).clamp(5.0, 50.0), |bins| bins as f64);
    let is_whole = sorted.iter().all(|value| value.fract() == 0.0);
    let step =
        round_step(((high - low) / wanted).max(1e-12 * low.abs().max(high.abs())).max(if is_whole || high == low {
            1.0
        } else {
            0.0
        }));
    // Whole numbers sit in the middle of their bars.
    let offset = if is_whole && step == 1.0 { 0.5 } else { 0.0 };
    let bin = |value: f64| ((value + offset) / step + 1e-9).floor();
    let mut panel = Panel { y: Axis::new("Frequency", Ticks::Counts), ..Panel::new(&batch.label, "") };
    for at in (0..=(bin(high) - bin(low)) as usize).map(|at| bin(low) + at as f64) {
        let members =
            sorted.partition_point(|&value| bin(value) <= at) - sorted.partition_point(|&value| bin(value) < at);
        panel.marks.push(Mark::Bar(at * step - offset, (at + 1.0) * step - offset, members as f64));
    }
    let spread = batch.normal().map_or(Prose::default(), |(mean, sd)| prose!(", mean = {}, *SD* = {}", mean, sd));
    Figure::new(format!("Histogram of {}", batch.label), panel).caption(prose!("*N* = {}{}", sorted.len(), spread))
}

pub fn boxplot(batches: &[Batch], measured: &str, grouping: &str) -> Figure {
    const MOST_NUMBERED: usize = 16;
    const GAP: (f64, f64) = (f64::NAN, f64::NAN);
    let names = batches.iter().map(|batch| if batch.label == measured { String::new() } else { batch.label.clone() });
    let mut panel = Panel { x: Axis::new(grouping, Ticks::Names(names.collect())), ..Panel::new("", measured) };
    let (half, ink, mut flagged) = (if batches.len() == 1 { 0.14 } else { 0.26 }, Ink::Series(0), 0);
    for (x, batch) in (0..).map(f64::from).zip(batches) {
        let BoxSummary { lower_hinge, median, upper_hinge, whisker_low, whisker_high } = batch.summary;
        let outline = vec![
            (x - half, lower_hinge),
            (x + half, lower_hinge),
            (x + half, upper_hinge),
            (x - half, upper_hinge),
            (x - half, lower_hinge),
        ];
        let whisker =
            |hinge: f64, end: f64| [(x, hinge), (x, end), GAP, (x - half / 2.0, end), (x + half / 2.0, end), GAP];
        panel.marks.extend([
            Mark::Shade(outline.clone(), ink),
            Mark::Line(
                [whisker(lower_hinge, whisker_low), whisker(upper_hinge, whisker_high)].concat(),
                ink,
                Stroke::Thin,
            ),
            Mark::Line(outline, ink, Stroke::Thin),
            Mark::Line(vec![(x - half, median), (x + half, median)], Ink::Black, Stroke::Solid),
        ]);
        let outliers = batch.outliers();
        let distances: Vec<f64> = outliers.iter().map(|&at| batch.values[at] - median).collect();
        // Signs that would fall on top of each other are drawn once.
        let (grain, mut drawn) =
            ((batch.sorted[batch.sorted.len() - 1] - batch.sorted[0]) / 300.0, foldhash::HashSet::default());
        for (rank, at) in
            largest_first(&distances, distances.len()).into_iter().map(|at| outliers[at as usize]).enumerate()
        {
            let value = batch.values[at];
            if drawn.insert(((value - median) / grain) as i64) || rank < MOST_NUMBERED {
                let number = if rank < MOST_NUMBERED { batch.rows.row_number(at).to_string() } else { String::new() };
                panel.marks.push(Mark::Flag(
                    (x, value),
                    if batch.summary.is_extreme(value) { '*' } else { 'o' },
                    number,
                ));
            }
        }
        flagged += outliers.len();
    }
    let figure = Figure::new(
        if batches.len() > 1 && grouping.is_empty() { "Boxplots".into() } else { format!("Boxplot of {measured}") },
        panel,
    );
    if flagged == 0 {
        figure
    } else {
        figure.caption(prose!(
            "{} outside the whiskers: o past 1.5 box lengths, {} past 3. Rows are numbered if there is room.",
            count(flagged, "value"),
            "*"
        ))
    }
}

fn points(points: impl Iterator<Item = (f64, f64)>) -> Mark {
    let (x, y): (Vec<f64>, Vec<f64>) = points.unzip();
    Mark::Points(x.into(), y.into(), Ink::Series(0))
}

/// None for values that do not vary.
pub fn qq(batch: &Batch, detrended: bool) -> Option<Figure> {
    let ((mean, sd), n) = (batch.normal()?, batch.sorted.len() as f64);
    let z = |value: f64| (value - mean) / sd;
    let expected =
        ranked_for_plotting(&batch.sorted).into_iter().map(|(value, rank)| (value, normal_quantile(rank / (n + 1.0))));
    Some(if detrended {
        let panel = Panel::new(&batch.label, "Deviation from normal")
            .with(points(expected.map(|(value, normal)| (value, z(value) - normal))));
        Figure::new(format!("Detrended normal Q-Q plot of {}", batch.label), panel.level_line(0.0))
            .caption(prose!("Normal values scatter about 0 with no pattern."))
    } else {
        let line = [batch.sorted[0], batch.sorted[batch.sorted.len() - 1]].map(|value| (value, z(value)));
        let panel = Panel::new(&batch.label, "Expected normal")
            .with(Mark::Line(line.into(), Ink::Grey, Stroke::Thin))
            .with(points(expected));
        Figure::new(format!("Normal Q-Q plot of {}", batch.label), panel)
            .caption(prose!("Normal values lie near the line."))
    })
}

pub fn pp(batch: &Batch) -> Option<Figure> {
    let (mean, sd) = batch.normal()?;
    Some(pp_against(&batch.label, &batch.sorted, mean, sd))
}

pub fn pp_against(label: &str, sorted: &[f64], mean: f64, sd: f64) -> Figure {
    let shares = ranked_for_plotting(sorted)
        .into_iter()
        .map(|(value, rank)| (blom(rank, sorted.len() as f64), normal_cdf((value - mean) / sd)));
    let diagonal = Mark::Line(vec![(0.0, 0.0), (1.0, 1.0)], Ink::Grey, Stroke::Thin);
    let panel = Panel::new("Observed cumulative probability", "Expected cumulative probability")
        .with(diagonal)
        .with(points(shares));
    Figure::new(format!("Normal P-P plot of {label}"), panel).caption(prose!("Normal values lie near the diagonal."))
}
