//! Figures as data: marks in the coordinates of their axes. Each format draws them its own way.

use std::path::PathBuf;

use super::Prose;
use crate::data::{Extent, Numbers};

#[derive(Debug, Clone)]
pub struct Figure {
    pub title: String,
    /// Lines under the figure, such as the equation of its line.
    pub captions: Vec<Prose>,
    /// A square number of them, row by row.
    pub panels: Vec<Panel>,
    pub legend: Vec<(String, Key)>,
    /// Where it is to be saved too.
    pub file: Option<PathBuf>,
}

/// What a legend entry stands for.
#[derive(Debug, Clone, Copy)]
pub enum Key {
    Points(Ink),
    Line(Ink, Stroke),
}

#[derive(Debug, Clone)]
pub struct Panel {
    pub x: Axis,
    pub y: Axis,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Clone)]
pub struct Axis {
    pub label: String,
    pub ticks: Ticks,
}

#[derive(Debug, Clone)]
pub enum Ticks {
    /// Round numbers that take in all the marks.
    Round,
    /// The same, but whole.
    Counts,
    /// Names at 0, 1, 2 and so on.
    Names(Vec<String>),
    /// No axis is drawn. It runs between these bounds, in the same unit as the other.
    Hidden(f64, f64),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ink {
    /// A colour of the palette.
    Series(usize),
    Black,
    Grey,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stroke {
    Solid,
    Thin,
    Dashed,
    Dotted,
}

pub type Point = (f64, f64);

#[derive(Debug, Clone)]
pub enum Mark {
    /// There may be millions. A point with a missing coordinate is not drawn.
    Points(Numbers, Numbers, Ink),
    /// A missing coordinate lifts the pen.
    Line(Vec<Point>, Ink, Stroke),
    /// A tint, for formats that have them. Its edges are lines of their own.
    Shade(Vec<Point>, Ink),
    /// From zero up to a height, between two x.
    Bar(f64, f64, f64),
    /// A cell of a heat map, with a value from −1 to 1.
    Tile(Point, f64),
    /// A sign such as `o`, and a label that is left out if there is no room for it.
    Flag(Point, char, String),
    /// Centred on its point.
    Text(Point, String),
}

impl Mark {
    /// A number that tells marks apart by where they are, also from their mirror images.
    pub fn total(&self) -> f64 {
        let place = |(x, y): Point| Some(x + std::f64::consts::E * y).filter(|place| place.is_finite()).unwrap_or(0.0);
        match self {
            Mark::Points(x, y, _) => x.iter().copied().zip(y.iter().copied()).map(place).sum(),
            Mark::Line(points, ..) | Mark::Shade(points, _) => points.iter().copied().map(place).sum(),
            Mark::Bar(left, _, height) => place((*left, *height)),
            Mark::Tile(at, _) | Mark::Flag(at, ..) | Mark::Text(at, _) => place(*at),
        }
    }
}

impl Axis {
    pub fn new(label: impl Into<String>, ticks: Ticks) -> Axis {
        Axis { label: label.into(), ticks }
    }
}

impl Panel {
    /// A panel with numbers on both axes.
    pub fn new(x: impl Into<String>, y: impl Into<String>) -> Panel {
        Panel { x: Axis::new(x, Ticks::Round), y: Axis::new(y, Ticks::Round), marks: Vec::new() }
    }

    pub fn with(mut self, mark: Mark) -> Panel {
        self.marks.push(mark);
        self
    }

    /// The range of the marks along x and y.
    pub fn extents(&self) -> (Extent, Extent) {
        let point = |(x, y): Point| (Extent::single(x), Extent::single(y));
        let merge = |a: (Extent, Extent), b: (Extent, Extent)| (a.0.merge(b.0), a.1.merge(b.1));
        let none = (Extent::EMPTY, Extent::EMPTY);
        let of_mark = |mark: &Mark| match mark {
            Mark::Points(x, y, _) => (x.extent(), y.extent()),
            Mark::Line(points, ..) | Mark::Shade(points, _) => points.iter().copied().map(point).fold(none, merge),
            Mark::Bar(left, right, height) => merge(point((*left, 0.0)), point((*right, *height))),
            Mark::Tile(at, _) | Mark::Flag(at, ..) | Mark::Text(at, _) => point(*at),
        };
        self.marks.iter().map(of_mark).fold(none, merge)
    }

    /// Adds a line across the marks so far, at this y.
    pub fn level_line(self, y: f64) -> Panel {
        let (x, _) = self.extents();
        self.with(Mark::Line(vec![(x.min, y), (x.max, y)], Ink::Grey, Stroke::Dashed))
    }
}

impl Figure {
    pub fn new(title: impl Into<String>, panel: Panel) -> Figure {
        Figure { title: title.into(), captions: Vec::new(), panels: vec![panel], legend: Vec::new(), file: None }
    }

    pub fn caption(mut self, caption: Prose) -> Figure {
        self.captions.push(caption);
        self
    }

    /// Its title, labels and names.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        let axes = self.panels.iter().flat_map(|panel| [&panel.x, &panel.y]);
        let names = axes.clone().flat_map(|axis| if let Ticks::Names(names) = &axis.ticks { &names[..] } else { &[] });
        axes.map(|axis| &axis.label).chain(names).chain(self.legend.iter().map(|(name, _)| name)).chain([&self.title])
    }

    /// Panels along each side.
    pub fn side(&self) -> usize {
        self.panels.len().isqrt()
    }
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|&step| step >= least * (1.0 - 1e-9))
        .unwrap_or(10.0 * power)
}
