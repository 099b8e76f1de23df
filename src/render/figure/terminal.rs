//! Figures in a terminal.

use unicode_width::UnicodeWidthStr;

use super::canvas::{self, Canvas};
use super::scale::{Scale, scales, tally};
use super::shortened;
use crate::render::terminal::{HEADING, INDENT, Page};
use crate::render::visible;
use crate::report::Style;
use crate::report::figure::{Figure, Ink, Key, Mark, Panel, Point, Stroke, Ticks};

const WIDEST: usize = 84;
const LONGEST_NAME: usize = 20;
/// More points than this are drawn as fine dots.
const MOST_SIGNS: usize = 150;

/// A panel's cells on the canvas.
struct Frame<'a> {
    left: usize,
    top: usize,
    columns: usize,
    rows: usize,
    x: &'a Scale,
    y: &'a Scale,
    /// Whether an axis runs from edge to edge, not from the middle of its first cell.
    is_banded: (bool, bool),
}

impl Frame<'_> {
    fn place(&self, (x, y): Point) -> Point {
        let along = |share: f64, cells: usize, is_banded: bool| {
            if is_banded { share * (cells as f64 - 1e-9) } else { 0.5 + share * (cells - 1) as f64 }
        };
        (
            self.left as f64 + along(self.x.share(x), self.columns, self.is_banded.0),
            self.top as f64 + along(1.0 - self.y.share(y), self.rows, self.is_banded.1),
        )
    }

    fn cell(&self, point: Point) -> (usize, usize) {
        let (x, y) = self.place(point);
        (x as usize, y as usize)
    }
}

fn point_sign(ink: Ink, ascii: bool) -> char {
    let signs =
        if ascii { ['o', 'x', '+', '#', '@', '%', '&'] } else { ['●', '▲', '■', '◆', '○', '△', '□'] };
    if let Ink::Series(at) = ink { signs[at % signs.len()] } else { signs[0] }
}

fn centre(canvas: &mut Canvas, (column, row): (usize, usize), text: &str, ink: Option<Ink>) {
    canvas.text(column.saturating_sub(text.width() / 2), row, text, ink);
}

fn draw_points(canvas: &mut Canvas, frame: &Frame, (x, y): (&[f64], &[f64]), ink: Ink, as_signs: bool) {
    let across = 2 * frame.columns;
    let counts = tally(x, y, (across, 4 * frame.rows), |x, y| {
        let (x, y) = frame.place((x, y));
        (2.0 * (x - frame.left as f64), 4.0 * (y - frame.top as f64))
    });
    for at in (0..counts.len()).filter(|&at| counts[at] > 0) {
        let (x, y) = (frame.left as f64 + (at % across) as f64 / 2.0, frame.top as f64 + (at / across) as f64 / 4.0);
        if as_signs {
            canvas.sign(x as usize, y as usize, point_sign(ink, canvas.ascii), Some(ink))
        } else {
            canvas.dot((x, y), ink)
        }
    }
}

fn draw_bar(canvas: &mut Canvas, frame: &Frame, left: f64, right: f64, height: f64) {
    let ((from, top), (to, _)) = (frame.place((left, height)), frame.place((right, 0.0)));
    let (from, to) = (from as usize, to as usize);
    let eighths = (((frame.top + frame.rows) as f64 - top) * 8.0).round() as usize;
    for (up, row) in (frame.top..frame.top + frame.rows).rev().enumerate().take(eighths.div_ceil(8)) {
        let filled = (eighths - 8 * up).min(8);
        let sign = if canvas.ascii { '#' } else { char::from_u32(0x2580 + filled as u32).unwrap_or('#') };
        (from + usize::from(to - from > 2)..to.max(from + 1))
            .for_each(|column| canvas.sign(column, row, sign, Some(Ink::Series(0))));
    }
}

fn draw_marks(canvas: &mut Canvas, frame: &Frame, panel: &Panel, has_colour: bool) {
    let clouds: Vec<usize> = panel
        .marks
        .iter()
        .filter_map(|mark| if let Mark::Points(x, ..) = mark { Some(x.len()) } else { None })
        .collect();
    let as_signs = canvas.ascii
        || clouds.iter().sum::<usize>() * 60 <= MOST_SIGNS * frame.columns
        || (clouds.len() > 1 && !has_colour);
    // Lines go under everything else.
    for mark in &panel.marks {
        if let Mark::Line(points, ink, stroke) = mark {
            canvas.line(&points.iter().map(|&point| frame.place(point)).collect::<Vec<_>>(), *ink, *stroke);
        }
    }
    for mark in &panel.marks {
        match mark {
            Mark::Points(x, y, ink) => draw_points(canvas, frame, (x, y), *ink, as_signs),
            Mark::Bar(left, right, height) if *height > 0.0 => draw_bar(canvas, frame, *left, *right, *height),
            Mark::Tile(at, value) => {
                let shades = if canvas.ascii { [' ', '.', '+', '*', '#'] } else { ['·', '░', '▒', '▓', '█'] };
                let (room, shade) =
                    (frame.columns / frame.x.ticks.len(), shades[((value.abs() * 5.0) as usize).min(4)]);
                let text = if room >= 6 {
                    format!("{:>4}{shade}", Style::Ratio.format(*value, 2))
                } else {
                    format!("{}{shade}", if *value < 0.0 { '-' } else { ' ' })
                };
                centre(canvas, frame.cell(*at), &text, Some(Ink::Series(usize::from(*value < 0.0))));
            }
            Mark::Flag(at, sign, _) if *sign != ' ' => centre(canvas, frame.cell(*at), &sign.to_string(), None),
            Mark::Text(at, text) => centre(canvas, frame.cell(*at), &visible(text), None),
            _ => {}
        }
    }
    for mark in &panel.marks {
        let Mark::Flag(at, _, label) = mark else { continue };
        let ((column, row), length) = (frame.cell(*at), label.width());
        let starts = [column + 1, column.saturating_sub(length + 2).max(frame.left)];
        if let Some(start) =
            starts.into_iter().find(|&start| length > 0 && canvas.is_free(start..start + length + 2, row))
        {
            canvas.text(start + 1, row, label, None);
        }
    }
}

fn draw_axes(canvas: &mut Canvas, frame: &Frame, panel: &Panel, labelled: (bool, bool)) {
    let [upright, level, corner, side_tick, foot_tick] =
        if canvas.ascii { ['|', '-', '+', '+', '+'] } else { ['│', '─', '└', '┤', '┬'] };
    let (edge, foot, grey) = (frame.left - 1, frame.top + frame.rows, Some(Ink::Grey));
    (frame.top..foot).for_each(|row| canvas.sign(edge, row, upright, grey));
    (edge..frame.left + frame.columns)
        .for_each(|column| canvas.sign(column, foot, if column == edge { corner } else { level }, grey));
    for (value, label) in &frame.y.ticks {
        let (row, label) = (frame.cell((frame.x.low, *value)).1.min(foot - 1), shortened(label, LONGEST_NAME));
        // A count of zero is on the axis itself.
        let row =
            if matches!(panel.y.ticks, Ticks::Counts) { frame.place((0.0, *value)).1.round() as usize } else { row };
        canvas.sign(edge, row, if row == foot { corner } else { side_tick }, grey);
        if labelled.1 {
            canvas.text(edge.saturating_sub(label.width() + 1), row, &label, None);
        }
    }
    let room =
        if frame.is_banded.0 { (frame.columns / frame.x.ticks.len()).saturating_sub(1).max(2) } else { LONGEST_NAME };
    for (value, label) in &frame.x.ticks {
        let (column, label) = (frame.cell((*value, frame.y.high)).0, shortened(label, room));
        canvas.sign(column, foot, foot_tick, grey);
        let start = column.saturating_sub(label.width() / 2);
        if labelled.0 && canvas.is_free(start.saturating_sub(1)..start + label.width(), foot + 1) {
            canvas.text(start, foot + 1, &label, None);
        }
    }
    if labelled.0 {
        centre(canvas, (frame.left + frame.columns / 2, foot + 2), &shortened(&panel.x.label, frame.columns), None);
    }
}

/// About `wanted` cells, so that every tick falls on a cell of its own.
fn cells_for(scale: &Scale, ticks: &Ticks, wanted: usize) -> usize {
    let intervals = scale.ticks.len().saturating_sub(1).max(1);
    match ticks {
        Ticks::Round => (wanted.saturating_sub(1) / intervals).max(1) * intervals + 1,
        Ticks::Counts => (wanted / intervals).max(1) * intervals,
        Ticks::Names(names) => (wanted / names.len()).max(1) * names.len(),
        Ticks::Hidden(..) => wanted,
    }
}

pub(in crate::render) fn write(page: &mut Page, figure: &Figure) {
    let (side, first, ascii) = (figure.side(), &figure.panels[0], page.screen.ascii);
    let width = page.screen.width.clamp(20 + 8 * side, WIDEST.max(20 + 8 * side)) - INDENT.len();
    let (xs, ys) = scales(figure, &|letters| (width - 12) / side / (letters + 3), if side > 1 { 3 } else { 6 });
    let has_axes = !matches!(first.x.ticks, Ticks::Hidden(..));
    let left = ys.iter().map(|scale| scale.longest_label().min(LONGEST_NAME)).max().unwrap_or(0) + 2;
    let pitch = (width.saturating_sub(left + xs[side - 1].longest_label().min(10) / 2 + 1) / side).max(6);
    let wanted_rows = match &first.y.ticks {
        Ticks::Hidden(low, high) => (pitch.min(60) as f64 * (high - low) / (xs[0].high - xs[0].low) / 2.0) as usize,
        Ticks::Names(names) => names.len(),
        _ => {
            if side > 1 {
                7
            } else {
                19
            }
        }
    };
    let heights: Vec<usize> = ys.iter().map(|scale| cells_for(scale, &first.y.ticks, wanted_rows.max(1))).collect();
    let heading = usize::from(!first.y.label.is_empty());
    let foot = usize::from(has_axes) + usize::from(!first.x.label.is_empty());
    let mut canvas = Canvas::new(
        width,
        heights.iter().map(|rows| heading + rows + usize::from(has_axes)).sum::<usize>() + foot,
        ascii,
    );
    for (at, panel) in figure.panels.iter().enumerate() {
        let (row, column) = (at / side, at % side);
        let top = heights[..row].iter().map(|rows| heading + rows + 1).sum::<usize>() + heading;
        let columns = cells_for(
            &xs[column],
            &panel.x.ticks,
            if has_axes { pitch - 2 * usize::from(side > 1) } else { pitch.min(60) },
        );
        let is_banded = (!matches!(panel.x.ticks, Ticks::Round), !matches!(panel.y.ticks, Ticks::Round));
        let frame = Frame {
            left: left + column * pitch,
            top,
            columns,
            rows: heights[row],
            x: &xs[column],
            y: &ys[row],
            is_banded,
        };
        draw_marks(&mut canvas, &frame, panel, page.screen.colour);
        if has_axes {
            draw_axes(&mut canvas, &frame, panel, (row == side - 1, column == 0));
        }
        if column == 0 && heading > 0 {
            canvas.text(0, top - 1, &shortened(&panel.y.label, width), None);
        }
    }
    page.wrapped(&visible(&figure.title), "", "", HEADING);
    canvas.write(page, INDENT);
    write_legend(page, figure);
    figure
        .captions
        .iter()
        .for_each(|caption| page.wrapped(&page.words(caption), INDENT, INDENT, anstyle::Style::new()));
}

fn write_legend(page: &mut Page, figure: &Figure) {
    let (mut line, mut used) = (String::new(), 0);
    for (label, key) in &figure.legend {
        let (ink, sample) = match (*key, page.screen.ascii) {
            (Key::Points(ink), ascii) => (ink, point_sign(ink, ascii).to_string()),
            (Key::Line(ink, Stroke::Dashed), ascii) => (ink, if ascii { "-- -" } else { "⠒⠂ ⠒" }.into()),
            (Key::Line(ink, Stroke::Dotted), ascii) => (ink, if ascii { "- - " } else { "⠂ ⠂ " }.into()),
            (Key::Line(ink, _), ascii) => (ink, if ascii { "----" } else { "⠒⠒⠒⠒" }.into()),
        };
        let label = shortened(label, page.screen.width.saturating_sub(10));
        let length = sample.width() + label.width() + 4;
        if used > 0 && used + length > page.screen.width.min(WIDEST) {
            page.line(&std::mem::take(&mut line));
            used = 0;
        }
        line += &format!("{INDENT}{} {label} ", page.paint(canvas::style(Some(ink)), &sample));
        used += length;
    }
    if used > 0 {
        page.line(&line);
    }
}
