//! Markdown, with GitHub's tables.

use std::io;

use super::{Caption, Code, FigureFiles, Rendered, Writer, visible_lines};
use crate::render::grid::{Grid, GridColumn};
use crate::render::visible;
use crate::report::figure::Figure;
use crate::report::{Inline, Prose};

pub(super) struct Markdown {
    pub parts: Vec<String>,
    pub files: FigureFiles,
}

/// Escapes only what could be read as markup, so that the Markdown stays readable.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let text = visible(text);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_markup = match letter {
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '<' | '&' | '~' => !after.starts_with([' ', '=']),
            '#' | '>' | '+' => at == 0,
            '-' => at == 0 && !after.starts_with(|next: char| next.is_ascii_digit() || next == '.'),
            _ => "\\`*[]|$".contains(letter),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(letter);
    }
    escaped
}

/// A run of backticks longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn spell(prose: &Prose) -> String {
    let piece = |piece: &Inline| match piece {
        Inline::Symbol(symbol) => format!("*{}*", escape(symbol)),
        Inline::Strong(words) => format!("**{}**", escape(words)),
        Inline::Code(code) if code.contains('`') => format!("{0} {1} {0}", fence(code, 1), visible(code)),
        Inline::Code(code) => format!("`{}`", visible(code)),
        other => escape(&other.plain(0)),
    };
    prose.0.iter().map(piece).collect()
}

impl Markdown {
    fn fenced(&mut self, language: &str, text: &str) {
        self.parts.push(format!("{0}{language}\n{1}\n{0}", fence(text, 3), visible_lines(text)));
    }
}

impl Writer for Markdown {
    fn heading(&mut self, level: usize, text: &Prose) {
        self.parts.push(format!("{} {}", "#".repeat(level), spell(text)));
    }

    fn paragraph(&mut self, text: &Prose) {
        self.parts.push(spell(text));
    }

    fn indented(&mut self, depth: usize, lines: &[Prose]) {
        self.parts.push(lines.iter().map(|line| "> ".repeat(depth) + &spell(line)).collect::<Vec<_>>().join("\\\n"));
    }

    fn verbatim(&mut self, text: &str) {
        self.fenced("", text);
    }

    fn code(&mut self, code: &Code) {
        self.fenced("statscript", &code.text);
    }

    fn markdown(&mut self, text: &str) {
        self.parts.push(text.trim_matches('\n').into());
    }

    fn slide_break(&mut self) {
        self.parts.push("---".into());
    }

    fn table(&mut self, caption: &Caption, grid: &Grid) {
        let line = |cell: &dyn Fn(&GridColumn) -> String| {
            format!("| {} |", grid.columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        let head = [
            line(&|column| spell(column.heading)),
            line(&|column| if column.is_numeric { "--:" } else { ":--" }.into()),
        ];
        let rows = (0..grid.rows).map(|row| line(&|column| escape(&column.cells[row])));
        match caption.number {
            Some(number) => {
                self.parts.extend([format!("**Table {number}**"), format!("*{}*", escape(&caption.title.plain(0)))])
            }
            None => self.parts.extend((!caption.title.0.is_empty()).then(|| format!("**{}**", spell(&caption.title)))),
        }
        self.parts.push(head.into_iter().chain(rows).collect::<Vec<_>>().join("\n"));
        self.parts.extend(caption.notes.iter().map(spell));
    }

    fn figure(&mut self, figure: &Figure, digits: usize) -> io::Result<()> {
        match self.files.add(figure, digits, "svg")? {
            Ok(file) => self.parts.push(format!("![{}]({file})", escape(&figure.title))),
            Err(drawing) => self.verbatim(&drawing),
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Rendered> {
        Ok(Rendered { bytes: (self.parts.join("\n\n") + "\n").into_bytes(), beside: self.files.files })
    }
}
