//! A grid of characters to draw on. Each has two by four braille dots, or else one sign.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use crate::render::terminal::{FAINT, Page};
use crate::report::figure::{Ink, Point, Stroke};

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u8,
    /// It covers the dots.
    sign: Option<char>,
    ink: Option<Ink>,
}

/// Follows a character that is two cells wide.
const COVERED: char = '\0';

pub(super) struct Canvas {
    width: usize,
    cells: Vec<Cell>,
    pub ascii: bool,
}

pub(super) fn style(ink: Option<Ink>) -> Style {
    const COLOURS: [AnsiColor; 6] = [
        AnsiColor::BrightBlue,
        AnsiColor::Yellow,
        AnsiColor::Cyan,
        AnsiColor::Magenta,
        AnsiColor::Green,
        AnsiColor::Red,
    ];
    match ink {
        Some(Ink::Series(at)) => COLOURS[at % COLOURS.len()].on_default(),
        Some(Ink::Grey) => FAINT,
        _ => Style::new(),
    }
}

impl Canvas {
    pub fn new(width: usize, height: usize, ascii: bool) -> Canvas {
        Canvas { width, cells: vec![Cell::default(); width * height], ascii }
    }

    fn cell(&mut self, column: usize, row: usize) -> Option<&mut Cell> {
        self.cells.get_mut(row * self.width + column).filter(|_| column < self.width)
    }

    pub fn sign(&mut self, column: usize, row: usize, sign: char, ink: Option<Ink>) {
        if let Some(cell) = self.cell(column, row) {
            (cell.sign, cell.ink) = (Some(sign), ink);
        }
    }

    pub fn text(&mut self, mut column: usize, row: usize, text: &str, ink: Option<Ink>) {
        for (letter, width) in
            text.chars().filter_map(|letter| Some((letter, letter.width().filter(|&width| width > 0)?)))
        {
            (0..width).for_each(|part| self.sign(column + part, row, if part == 0 { letter } else { COVERED }, ink));
            column += width;
        }
    }

    pub fn is_free(&mut self, columns: std::ops::Range<usize>, row: usize) -> bool {
        columns.into_iter().all(|column| self.cell(column, row).is_some_and(|cell| cell.sign.is_none()))
    }

    /// Sets the dot at a position measured in characters.
    pub fn dot(&mut self, (x, y): Point, ink: Ink) {
        const BITS: [[u8; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];
        if let Some(cell) = self.cell(x as usize, y as usize).filter(|cell| cell.sign.is_none()) {
            cell.dots |= BITS[(x * 2.0) as usize % 2][(y * 4.0) as usize % 4];
            cell.ink = Some(ink);
        }
    }

    pub fn line(&mut self, points: &[Point], ink: Ink, stroke: Stroke) {
        let mut travelled = 0.0;
        for pair in points.windows(2).filter(|pair| pair.iter().all(|(x, y)| x.is_finite() && y.is_finite())) {
            let (across, down) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
            let length = (2.0 * across).abs().max((4.0 * down).abs()).min(4000.0);
            let steps = length.ceil().max(1.0);
            for share in (0..=steps as usize).map(|step| step as f64 / steps) {
                let along = (travelled + share * length) as usize;
                let at = (pair[0].0 + share * across, pair[0].1 + share * down);
                match stroke {
                    Stroke::Dashed if along % 6 >= 3 => {}
                    Stroke::Dotted if !along.is_multiple_of(4) => {}
                    _ if self.ascii && across == 0.0 && down != 0.0 => {
                        self.sign(at.0 as usize, at.1 as usize, '|', Some(ink))
                    }
                    _ if self.ascii && stroke == Stroke::Solid && down == 0.0 => {
                        self.sign(at.0 as usize, at.1 as usize, '=', Some(ink))
                    }
                    _ => self.dot(at, ink),
                }
            }
            travelled += length;
        }
    }

    fn letter(&self, cell: &Cell) -> char {
        match (cell.sign, cell.dots) {
            (Some(sign), _) => sign,
            (_, 0) => ' ',
            (_, dots) if !self.ascii => char::from_u32(0x2800 + u32::from(dots)).unwrap_or(' '),
            (_, dots) if dots & 0x36 != 0 => '-',
            (_, dots) if dots & 0x09 != 0 => '\'',
            _ => '.',
        }
    }

    pub fn write(&self, page: &mut Page, indent: &str) {
        for row in self.cells.chunks(self.width) {
            let runs = row.chunk_by(|a, b| a.ink == b.ink).map(|run| {
                let text: String =
                    run.iter().map(|cell| self.letter(cell)).filter(|&letter| letter != COVERED).collect();
                if run[0].ink.is_some() { page.paint(style(run[0].ink), &text) } else { text }
            });
            page.line(&format!("{indent}{}", runs.collect::<String>()));
        }
    }
}
