//! Results as text for a terminal or a log.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::grid::printed_line;
use super::{terminal_table, visible};
use crate::report::{Audience, Block, Inline, Note, Prose, Report};

/// What the screen can show.
#[derive(Debug, Clone, Copy)]
pub struct Screen {
    /// In characters.
    pub width: usize,
    /// Whether to use colour and bold type.
    pub colour: bool,
    /// Whether to draw rules and figures with ASCII characters only.
    pub ascii: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Screen { width: 100, colour: false, ascii: false }
    }
}

/// Prose is wrapped here even on a wide screen, because long lines are hard to read.
const READING_WIDTH: usize = 100;
pub(super) const INDENT: &str = "  ";

pub(super) const TITLE: Style = AnsiColor::Cyan.on_default().bold();
pub(super) const HEADING: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// Text being laid out for a screen.
pub(super) struct Page {
    pub screen: Screen,
    pub digits: usize,
    pub text: String,
}

impl Page {
    pub fn paint(&self, style: Style, text: &str) -> String {
        if self.screen.colour && !text.is_empty() { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn words(&self, prose: &Prose) -> String {
        let piece = |piece: &Inline| match piece {
            Inline::Code(code) => format!("`{code}`"),
            other => other.plain(self.digits),
        };
        visible(&prose.0.iter().map(piece).collect::<String>()).into_owned()
    }

    pub fn line(&mut self, line: &str) {
        self.text.push_str(line.trim_end());
        self.text.push('\n');
    }

    /// Leaves one empty line, unless nothing has been written yet.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Writes wrapped text, with `first` before its first line and `later` before the others.
    pub fn wrapped(&mut self, text: &str, first: &str, later: &str, style: Style) {
        let room = self.screen.width.min(READING_WIDTH).saturating_sub(later.width());
        for (at, line) in wrap(text, room).iter().enumerate() {
            self.line(&format!("{}{}", if at == 0 { first } else { later }, self.paint(style, line)));
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Table(table) if table.audience == Audience::Programs => {}
            Block::Table(table) => terminal_table::write(self, table),
            Block::Figure(figure) => super::figure::terminal::write(self, figure),
            Block::Heading(heading) => {
                self.gap();
                self.wrapped(&self.words(heading), "", "", HEADING);
            }
            Block::Paragraph(paragraph) => self.wrapped(&self.words(paragraph), "", "", Style::new()),
            Block::Working(lines) => {
                lines.iter().for_each(|line| self.wrapped(&self.words(line), INDENT, "      ", Style::new()))
            }
            Block::Verbatim(text) => text.lines().for_each(|line| self.line(&format!("{INDENT}{}", visible(line)))),
            Block::Values(values) => self.line(&visible(&printed_line(values, self.digits))),
        }
    }

    fn note(&mut self, note: &Note) {
        let (word, style) = if note.is_warning { ("Warning:", WARNING) } else { ("Note:", HEADING) };
        let first = format!("{} ", self.paint(style, word));
        self.wrapped(&visible(&note.text), &first, &" ".repeat(word.len() + 1), Style::new());
    }
}

/// Breaks at spaces, but never inside a word or next to a relation, so `p < .001` stays whole.
pub(super) fn wrap(text: &str, room: usize) -> Vec<String> {
    if text.width() <= room {
        return vec![text.into()];
    }
    let mut units: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match units.last_mut() {
            Some(unit) if ["=", "<", ">", "×"].contains(&word) || unit.ends_with(['=', '<', '>', '×', '+', '−']) => {
                *unit += &format!(" {word}")
            }
            _ => units.push(word.into()),
        }
    }
    let mut lines: Vec<String> = Vec::new();
    for unit in units {
        match lines.last_mut() {
            Some(line) if line.width() + 1 + unit.width() <= room => *line += &format!(" {unit}"),
            _ => lines.push(unit),
        }
    }
    lines
}

/// A report without its warnings. `group` is the label of its `by` group, or empty.
pub fn report(report: &Report, group: &str, digits: usize, screen: Screen) -> String {
    let mut page = Page { screen, digits: report.apa_digits.unwrap_or(digits), text: String::new() };
    let title = report.title.iter().map(|title| page.words(title));
    let title: Vec<String> = title.chain((!group.is_empty()).then(|| format!("[{}]", visible(group)))).collect();
    if !title.is_empty() {
        page.wrapped(&title.join(" "), "", INDENT, TITLE);
        page.gap();
    }
    let mut after_heading = false;
    for block in &report.blocks {
        if !after_heading && !matches!(block, Block::Table(table) if table.audience == Audience::Programs) {
            page.gap();
        }
        page.block(block);
        after_heading = matches!(block, Block::Heading(_));
    }
    for (at, note) in report.notes.iter().filter(|note| !note.is_warning).enumerate() {
        if at == 0 && !title.is_empty() {
            page.gap();
        }
        page.note(note);
    }
    page.text
}

pub fn warning(note: &Note, screen: Screen) -> String {
    let mut page = Page { screen, digits: 0, text: String::new() };
    page.note(note);
    page.text
}
