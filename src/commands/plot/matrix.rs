//! Plots of many columns at once: a scatterplot for each pair, or their correlations as colours.

use super::axis_label;
use crate::diagnostic::{Result, fail};
use crate::report::figure::{Axis, Figure, Ink, Mark, Panel, Ticks};
use crate::report::prose;
use crate::runtime::{Call, Variable};
use crate::stats::pairwise::pearson_matrix;
use crate::syntax::Expr;

pub(super) fn draw(call: &Call, as_colours: bool, subjects: &[Expr]) -> Result<Figure> {
    let variables = if subjects.is_empty() { call.number_columns()? } else { call.scope().variables(subjects)? };
    let most = if as_colours { 32 } else { 6 };
    if !(2..=most).contains(&variables.len()) {
        fail!("bad_value", "This plot takes 2 to {most} columns, not {}", variables.len(); "Name them, as in: plot {} a b c", if as_colours { "heatmap" } else { "matrix" });
    }
    let columns = variables.iter().map(Variable::squarable).collect::<Result<Vec<_>>>()?;
    let missing: Vec<usize> = columns.iter().map(|column| column.extent().missing).collect();
    if missing.iter().any(|&missing| missing > 0) {
        call.note("rows_dropped", "Some values are missing, so each pair uses the rows that have both.");
    }
    let r = pearson_matrix(&columns.iter().map(|column| &column[..]).collect::<Vec<_>>(), &missing);
    let (labels, size): (Vec<String>, _) = (variables.iter().map(axis_label).collect(), variables.len());
    let cells = (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
    if !as_colours {
        let panel = |(row, column): (usize, usize)| {
            let panel = Panel::new(&labels[column], &labels[row]);
            let extent = columns[row].extent();
            if row == column {
                let middle = extent.min.midpoint(extent.max);
                panel.with(Mark::Text((middle, middle), labels[row].chars().take(60 / size).collect()))
            } else {
                panel.with(Mark::Points(columns[column].clone(), columns[row].clone(), Ink::Series(0)))
            }
        };
        return Ok(Figure {
            panels: cells.map(panel).collect(),
            ..Figure::new("Scatterplot matrix", Panel::new("", ""))
        });
    }
    let tiles = cells
        .filter(|&cell| !r[cell].r.is_nan())
        .map(|(row, column)| Mark::Tile((column as f64, (size - 1 - row) as f64), r[(row, column)].r));
    let marks: Vec<Mark> = tiles.collect();
    if marks.len() < size * size {
        call.warn("constant", "An empty cell is a pair with too few rows, or with a column that does not vary.");
    }
    let axis = |names: Vec<String>| Axis::new("", Ticks::Names(names));
    let panel = Panel { y: axis(labels.iter().rev().cloned().collect()), x: axis(labels), marks };
    Ok(Figure::new("Pearson correlations", panel)
        .caption(prose!("Blue is positive and orange negative; the deeper the shade, the stronger.")))
}
