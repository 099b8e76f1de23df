//! Where an axis starts and ends, and its ticks.

use crate::data::{Extent, readable};
use crate::report::figure::{Axis, Figure, Ticks, round_step};

#[derive(Clone)]
pub(super) struct Scale {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// `room` is how many intervals between ticks would fit, given the length of a tick's label.
    fn new(axis: &Axis, extent: Extent, room: &dyn Fn(usize) -> usize) -> Scale {
        match &axis.ticks {
            Ticks::Hidden(low, high) => Scale { low: *low, high: *high, ticks: Vec::new() },
            Ticks::Names(names) => Scale {
                low: -0.5,
                high: names.len() as f64 - 0.5,
                ticks: (0..).map(f64::from).zip(names.iter().cloned()).collect(),
            },
            ticks => {
                let least_step = if matches!(ticks, Ticks::Counts) { 1.0 } else { 0.0 };
                let fits = |scale: &Scale| scale.ticks.len() - 1 <= room(scale.longest_label());
                (3..=8)
                    .rev()
                    .map(|intervals| Scale::round(extent, intervals, least_step))
                    .find(fits)
                    .unwrap_or_else(|| Scale::round(extent, 2, least_step))
            }
        }
    }

    fn round(extent: Extent, intervals: usize, least_step: f64) -> Scale {
        let (min, max) = if extent.min <= extent.max { (extent.min, extent.max) } else { (0.0, 1.0) };
        let size = min.abs().max(max.abs());
        let (min, max) = if max - min > 1e-13 * size && size > 1e-290 {
            (min, max)
        } else {
            (min - (0.1 * size).max(1.0), max + (0.1 * size).max(1.0))
        };
        let step = round_step((max / intervals as f64 - min / intervals as f64).max(least_step));
        let (first, last) = ((min / step + 1e-9).floor(), (max / step - 1e-9).ceil());
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let label = |value: f64| match step {
            _ if value == 0.0 && !(1e-6..1e7).contains(&step) => "0".into(),
            _ if step >= 1e7 && size < 1e4 * step => format!("{:e}", readable(value, 6).parse().unwrap_or(value)),
            _ if !(1e-6..1e15).contains(&step) => readable(value, 14),
            _ => format!("{value:.decimals$}"),
        };
        let ticks = (0..=(last - first).clamp(1.0, 20.0) as usize)
            .map(|at| (first + at as f64) * step + 0.0)
            .map(|value| (value, label(value)));
        Scale { low: first * step, high: last * step, ticks: ticks.collect() }
    }

    pub fn longest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }

    /// How far along the axis a value is, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

/// One scale for each column of panels, and one for each row.
pub(super) fn scales(figure: &Figure, across: &dyn Fn(usize) -> usize, down: usize) -> (Vec<Scale>, Vec<Scale>) {
    let (side, extents): (_, Vec<_>) = (figure.side(), figure.panels.iter().map(|panel| panel.extents()).collect());
    let column = |at: usize| {
        Scale::new(
            &figure.panels[at].x,
            (0..side).map(|row| extents[row * side + at].0).fold(Extent::EMPTY, Extent::merge),
            across,
        )
    };
    let row = |at: usize| {
        Scale::new(
            &figure.panels[at * side].y,
            (0..side).map(|column| extents[at * side + column].1).fold(Extent::EMPTY, Extent::merge),
            &|_| down,
        )
    };
    ((0..side).map(column).collect(), (0..side).map(row).collect())
}

/// How many points fall in each cell of a grid, row by row. `cell` places a point.
pub(super) fn tally(x: &[f64], y: &[f64], size: (usize, usize), cell: impl Fn(f64, f64) -> (f64, f64)) -> Vec<u32> {
    let mut counts = vec![0; size.0 * size.1];
    for (&x, &y) in x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()) {
        let (column, row) = cell(x, y);
        counts[(row as usize).min(size.1 - 1) * size.0 + (column as usize).min(size.0 - 1)] += 1;
    }
    counts
}
