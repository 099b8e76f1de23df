//! Whole documents. One walk over the results drives a [`Writer`] for each format.

mod from_markdown;
mod html;
mod latex;
mod markdown;
mod word;

use std::io;
use std::ops::Range;

pub use markdown::escape as escape_markdown;

use super::grid::{Grid, printed_line};
use super::terminal::{self, Page, Screen};
use super::visible;
use crate::report::figure::Figure;
use crate::report::{Audience, Block, Inline, Prose, Report, Section, prose};
use crate::syntax::Highlight;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Markdown,
    Html,
    Slides,
    Latex,
    Word,
}

/// Statements, cut into pieces with their colours.
pub struct Code {
    pub text: String,
    pub pieces: Vec<(Range<usize>, Option<Highlight>)>,
}

pub enum Item {
    /// With the number of decimals.
    Result(Section, usize),
    /// An author's own text.
    Markdown(String),
    Code(Code),
    /// Text that keeps its layout, such as an error as the terminal shows it.
    Verbatim(String),
    /// The end of a slide.
    Break,
}

/// A document, and the files that go beside it.
#[derive(Default)]
pub struct Rendered {
    pub bytes: Vec<u8>,
    pub beside: Vec<(String, Vec<u8>)>,
}

/// What stands above and below a table.
struct Caption {
    /// For a table in APA style.
    number: Option<usize>,
    title: Prose,
    notes: Vec<Prose>,
}

/// Numbers have been rounded by the time that prose gets here.
trait Writer {
    fn heading(&mut self, level: usize, text: &Prose);
    fn paragraph(&mut self, text: &Prose);
    /// Lines that are set in from the margin by `depth` steps.
    fn indented(&mut self, depth: usize, lines: &[Prose]);
    fn verbatim(&mut self, text: &str);
    fn table(&mut self, caption: &Caption, grid: &Grid);
    fn figure(&mut self, figure: &Figure, digits: usize) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<Rendered>;

    fn code(&mut self, code: &Code) {
        self.verbatim(&code.text);
    }

    fn markdown(&mut self, text: &str) {
        from_markdown::write(text, self);
    }

    fn slide_break(&mut self) {}
}

/// `name` titles the document. `figure_stem` starts the names of figures' files, if there is a
/// folder to put them in.
pub fn render(items: &[Item], kind: Kind, name: &str, figure_stem: Option<&str>) -> io::Result<Rendered> {
    let files = FigureFiles {
        stem: figure_stem.map(|stem| stem.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")),
        files: Vec::new(),
    };
    let mut writer: Box<dyn Writer> = match kind {
        Kind::Text => return Ok(Rendered { bytes: as_text(items).into_bytes(), beside: Vec::new() }),
        Kind::Markdown => Box::new(markdown::Markdown { parts: Vec::new(), files }),
        Kind::Html | Kind::Slides => {
            Box::new(html::Html { name: name.into(), is_deck: kind == Kind::Slides, body: String::new() })
        }
        Kind::Latex => Box::new(latex::Latex { body: String::new(), files }),
        Kind::Word => Box::new(word::Word::new()),
    };
    let (mut tables, mut level) = (0, 2);
    for item in items {
        match item {
            Item::Result(section, digits) => {
                write_section(&mut *writer, section, section.report.apa_digits.unwrap_or(*digits), level, &mut tables)?
            }
            Item::Markdown(text) => {
                // Results then sit below the author's own headings.
                level = 3;
                writer.markdown(text);
            }
            Item::Code(code) => writer.code(code),
            Item::Verbatim(text) => writer.verbatim(text),
            Item::Break => writer.slide_break(),
        }
    }
    writer.finish()
}

fn as_text(items: &[Item]) -> String {
    let screen = Screen::default();
    let text = |item: &Item| match item {
        Item::Result(section, digits) => {
            let warnings =
                section.report.notes.iter().filter(|note| note.is_warning).map(|note| terminal::warning(note, screen));
            terminal::report(&section.report, &section.group_label(), *digits, screen) + &warnings.collect::<String>()
        }
        Item::Markdown(text) | Item::Verbatim(text) => format!("{}\n", visible_lines(text.trim())),
        Item::Code(code) => visible_lines(&code.text).lines().map(|line| format!("> {line}\n")).collect(),
        Item::Break => "---\n".into(),
    };
    items.iter().map(text).collect::<Vec<_>>().join("\n")
}

fn visible_lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// Prose with its numbers rounded, and with real minus signs.
fn rounded(prose: &Prose, digits: usize) -> Prose {
    let round = |piece: &Inline| match piece {
        Inline::Number(..) | Inline::Relation(..) => Inline::Text(piece.plain(digits).replace('-', "−")),
        other => other.clone(),
    };
    Prose(prose.0.iter().map(round).collect())
}

fn write_section(
    writer: &mut dyn Writer,
    section: &Section,
    digits: usize,
    level: usize,
    tables: &mut usize,
) -> io::Result<()> {
    let Report { title, blocks, notes, apa_digits } = &section.report;
    let round = |prose: &Prose| rounded(prose, digits);
    let group = (!section.group.is_empty()).then(|| prose!("({})", section.group_label()));
    let title = Prose::join(title.iter().map(round).chain(group), " ");
    if !title.0.is_empty() {
        writer.heading(level, &title);
    }
    for block in blocks {
        match block {
            Block::Heading(heading) => writer.heading(level + 1, &round(heading)),
            Block::Paragraph(paragraph) => writer.paragraph(&round(paragraph)),
            Block::Working(lines) if lines.is_empty() => {}
            Block::Working(lines) => writer.indented(1, &lines.iter().map(round).collect::<Vec<_>>()),
            Block::Verbatim(text) => writer.verbatim(text),
            Block::Values(values) => writer.paragraph(&printed_line(values, digits).into()),
            Block::Figure(figure) => writer.figure(figure, digits)?,
            Block::Table(table) if table.audience == Audience::Programs => {}
            Block::Table(table) => {
                let mut grid = Grid::of(table, digits);
                let numbers =
                    grid.columns.iter_mut().filter(|column| column.is_numeric).flat_map(|column| &mut column.cells);
                numbers.for_each(|cell| *cell = cell.replace('-', "−"));
                grid.mark_cut();
                *tables += usize::from(apa_digits.is_some());
                let notes = grid.footnotes.iter().map(round).collect();
                writer
                    .table(&Caption { number: apa_digits.map(|_| *tables), title: round(&table.title), notes }, &grid);
            }
        }
    }
    for note in notes {
        writer.paragraph(&prose!(
            "{} {}",
            Inline::Strong(if note.is_warning { "Warning:" } else { "Note:" }.into()),
            &note.text
        ));
    }
    Ok(())
}

/// The figures of a format that keeps them in files of their own.
struct FigureFiles {
    stem: Option<String>,
    files: Vec<(String, Vec<u8>)>,
}

impl FigureFiles {
    /// The new file's name; or where there is no folder for one, the figure drawn in ASCII.
    fn add(&mut self, figure: &Figure, digits: usize, ending: &str) -> io::Result<Result<String, String>> {
        let Some(stem) = &self.stem else {
            let mut page =
                Page { screen: Screen { width: 78, ascii: true, colour: false }, digits, text: String::new() };
            super::figure::terminal::write(&mut page, figure);
            return Ok(Err(page.text));
        };
        let name = format!("{stem}-figure-{}.{ending}", self.files.len() + 1);
        self.files.push((name.clone(), super::figure::file(figure, digits, ending)?));
        Ok(Ok(name))
    }
}
