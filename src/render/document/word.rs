//! Word documents, with real tables and pictures.

use std::io;

use docx_rs::{
    AlignmentType, BreakType, Docx, LineSpacing, PageMargin, Paragraph, Pic, Run, RunFonts, Style, StyleType, Table,
    TableCell, TableCellBorder, TableCellBorderPosition, TableCellBorders, TableCellMargins, TableLayoutType, TableRow,
    WidthType,
};

use super::{Caption, Rendered, Writer};
use crate::render::grid::{Grid, GridColumn};
use crate::render::{figure, visible};
use crate::report::figure::Figure;
use crate::report::{Inline, Prose};

/// The width of the text on an A4 page with margins of an inch, in twentieths of a point.
const TEXT_WIDTH: usize = 9026;
/// Sizes of type are in half points.
const BODY: usize = 24;

pub(super) struct Word(Docx);

fn font(name: &str) -> RunFonts {
    RunFonts::new().ascii(name).hi_ansi(name).cs(name)
}

/// The library lets control characters through, and Word then refuses the file.
fn run(text: &str, size: usize) -> Run {
    Run::new().add_text(visible(text)).size(size)
}

fn spell(prose: &Prose, size: usize, style: impl Fn(Run) -> Run) -> Paragraph {
    let piece = |piece: &Inline| match (piece, style(run(&piece.plain(0), size))) {
        (Inline::Symbol(_), run) => run.italic(),
        (Inline::Strong(_), run) => run.bold(),
        (Inline::Code(_), run) => run.fonts(font("Courier New")),
        (_, run) => run,
    };
    prose.0.iter().map(piece).fold(Paragraph::new(), Paragraph::add_run)
}

fn spaced(paragraph: Paragraph, before: u32, after: u32) -> Paragraph {
    paragraph.line_spacing(LineSpacing::new().before(before).after(after))
}

impl Word {
    pub fn new() -> Word {
        let heading = |level: usize| {
            Style::new(format!("Heading{level}"), StyleType::Paragraph)
                .name(format!("heading {level}"))
                .bold()
                .outline_lvl(level - 1)
        };
        let page = Docx::new()
            .default_fonts(font("Times New Roman"))
            .default_size(BODY)
            .page_margin(PageMargin::new().top(1440).bottom(1440).left(1440).right(1440));
        Word((1..=4).map(heading).fold(page, Docx::add_style))
    }

    fn add(&mut self, paragraph: Paragraph) {
        self.0 = std::mem::take(&mut self.0).add_paragraph(paragraph);
    }
}

/// The largest type in which the table fits the page, and the width of each column.
fn fit(grid: &Grid) -> (usize, Vec<usize>) {
    let longest_word =
        |column: &GridColumn| column.heading.plain(0).split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
    let widths = |size: usize| {
        grid.columns
            .iter()
            .map(move |column| column.longest().min(48).max(longest_word(column) + 1) * size * 25 / 4 + 180)
    };
    let size = (12..=22).rev().find(|&size| widths(size).sum::<usize>() <= TEXT_WIDTH).unwrap_or(12);
    let total = widths(size).sum::<usize>().max(1);
    (size, widths(size).map(|width| width * (total * 3 / 2).min(TEXT_WIDTH) / total).collect())
}

impl Writer for Word {
    fn heading(&mut self, level: usize, text: &Prose) {
        let heading =
            spell(text, [32, 28, BODY, BODY][level.min(4) - 1], Run::bold).style(&format!("Heading{}", level.min(4)));
        self.add(spaced(heading.keep_next(true), 280, 120));
    }

    fn paragraph(&mut self, text: &Prose) {
        self.add(spaced(spell(text, BODY, |run| run), 0, 160));
    }

    fn indented(&mut self, depth: usize, lines: &[Prose]) {
        lines.iter().for_each(|line| {
            self.add(spaced(spell(line, BODY, |run| run).indent(Some(480 * depth as i32), None, None, None), 0, 80))
        });
    }

    fn verbatim(&mut self, text: &str) {
        let line = |(at, line)| {
            if at == 0 {
                run(line, 18)
            } else {
                Run::new().add_break(BreakType::TextWrapping).add_text(visible(line)).size(18)
            }
            .fonts(font("Courier New"))
        };
        self.add(spaced(text.lines().enumerate().map(line).fold(Paragraph::new(), Paragraph::add_run), 0, 160));
    }

    fn table(&mut self, caption: &Caption, grid: &Grid) {
        if let Some(number) = caption.number {
            self.add(spaced(spell(&format!("Table {number}").into(), BODY, Run::bold).keep_next(true), 240, 80));
        }
        self.add(spaced(
            spell(&caption.title, BODY, if caption.number.is_some() { Run::italic } else { Run::bold }).keep_next(true),
            80,
            80,
        ));
        let ((size, widths), columns) = (fit(grid), grid.columns.iter().map(GridColumn::padded).collect::<Vec<_>>());
        // Line 0 is the heading. There are only horizontal rules: above it, below it, above totals and at the end.
        let line = |line: usize| {
            let rules = [
                (line <= 1 || line == grid.body_rows + 1, TableCellBorderPosition::Top),
                (line == grid.rows, TableCellBorderPosition::Bottom),
            ];
            let borders = rules
                .into_iter()
                .filter(|(wanted, _)| *wanted)
                .fold(TableCellBorders::with_empty(), |borders, (_, side)| {
                    borders.set(TableCellBorder::new(side).size(6))
                });
            let cells = grid.columns.iter().zip(&columns).zip(&widths).map(|((column, cells), &width)| {
                let text =
                    if line == 0 { column.heading.clone() } else { Inline::Text(cells[line - 1].clone()).into() };
                let text = spell(&text, size, |run| run)
                    .align(if column.is_numeric { AlignmentType::Right } else { AlignmentType::Left })
                    .keep_next(grid.rows < 30);
                TableCell::new().add_paragraph(text).width(width, WidthType::Dxa).set_borders(borders.clone())
            });
            TableRow::new(cells.collect()).cant_split()
        };
        let table = Table::without_borders((0..=grid.rows).map(line).collect())
            .layout(TableLayoutType::Fixed)
            .margins(TableCellMargins::new().margin(30, 70, 30, 70));
        self.0 =
            std::mem::take(&mut self.0).add_table(table.width(widths.iter().sum(), WidthType::Dxa).set_grid(widths));
        self.add(spaced(spell(&Prose::join(caption.notes.iter().cloned(), " "), 20, |run| run), 60, 200));
    }

    fn figure(&mut self, drawing: &Figure, digits: usize) -> io::Result<()> {
        /// Five and a half inches, in the 914,400ths that Word measures pictures in.
        const WIDTH: u64 = 5_029_200;
        let (bytes, (width, height)) = figure::png(drawing, digits)?;
        let picture = Pic::new_with_dimensions(bytes, width, height)
            .size(WIDTH as u32, (WIDTH * u64::from(height) / u64::from(width)) as u32);
        self.add(spaced(Paragraph::new().add_run(Run::new().add_image(picture)), 80, 160));
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Rendered> {
        let mut bytes = io::Cursor::new(Vec::new());
        self.0.build().pack(&mut bytes).map_err(io::Error::other)?;
        Ok(Rendered { bytes: bytes.into_inner(), beside: Vec::new() })
    }
}
