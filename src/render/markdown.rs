//! Results as Markdown, with GitHub's tables.

use super::grid::{Grid, printed_line};
use super::terminal::{Page, Screen};
use super::visible;
use crate::report::{Audience, Block, Inline, Prose, Section, Table};

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let text = visible(text);
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_inside_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let stands_alone = after.starts_with([' ', '=']) && (before.is_empty() || before.ends_with(' '));
        let is_markup = match letter {
            '_' => !is_inside_word,
            '<' | '&' | '~' => !stands_alone,
            '#' | '>' | '+' | '=' => at == 0 && letter != '=' && !after.starts_with(" ."),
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

fn prose(prose: &Prose, digits: usize) -> String {
    let piece = |piece: &Inline| match piece {
        Inline::Symbol(symbol) => format!("*{symbol}*"),
        Inline::Code(code) if code.contains('`') => format!("{0} {1} {0}", fence(code, 1), visible(code)),
        Inline::Code(code) => format!("`{}`", visible(code)),
        other => escape(&other.plain(digits)),
    };
    prose.0.iter().map(piece).collect()
}

fn table(table: &Table, digits: usize) -> Vec<String> {
    let grid = Grid::of(table, digits);
    let line = |cell: &dyn Fn(&super::grid::GridColumn) -> String| {
        format!("| {} |", grid.columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut lines = vec![
        line(&|column| prose(column.heading, digits)),
        line(&|column| if column.is_numeric { "--:" } else { ":--" }.into()),
    ];
    for row in 0..grid.rows {
        lines.extend((grid.is_cut && row == grid.body_rows).then(|| line(&|_| "…".into())));
        lines.push(line(&|column| escape(&column.cells[row])));
    }
    let title = (!table.title.0.is_empty()).then(|| format!("**{}**", prose(&table.title, digits)));
    title
        .into_iter()
        .chain([lines.join("\n")])
        .chain(grid.footnotes.iter().map(|footnote| prose(footnote, digits)))
        .collect()
}

pub fn section(section: &Section, digits: usize) -> String {
    let report = &section.report;
    let title = report
        .title
        .iter()
        .map(|title| prose(title, digits))
        .chain((!section.group.is_empty()).then(|| format!("({})", escape(&section.group_label()))));
    let title = title.collect::<Vec<_>>().join(" ");
    let mut parts = Vec::from_iter((!title.is_empty()).then(|| format!("## {title}")));
    for block in &report.blocks {
        match block {
            Block::Heading(heading) => parts.push(format!("### {}", prose(heading, digits))),
            Block::Paragraph(paragraph) => parts.push(prose(paragraph, digits)),
            Block::Working(lines) => parts
                .push(lines.iter().map(|line| format!("> {}", prose(line, digits))).collect::<Vec<_>>().join("\\\n")),
            Block::Verbatim(text) => parts.push(format!(
                "{0}\n{1}\n{0}",
                fence(text, 3),
                text.lines().map(visible).collect::<Vec<_>>().join("\n")
            )),
            Block::Table(shown) if shown.audience != Audience::Programs => parts.extend(table(shown, digits)),
            Block::Table(_) => {}
            Block::Figure(figure) => {
                let mut page = Page { screen: Screen::default(), digits, text: String::new() };
                super::figure::terminal::write(&mut page, figure);
                parts.push(format!("{0}\n{1}{0}", fence(&page.text, 3), page.text));
            }
            Block::Values(values) => parts.push(escape(&printed_line(values, digits))),
        }
    }
    parts.extend(
        report
            .notes
            .iter()
            .map(|note| format!("**{}:** {}", if note.is_warning { "Warning" } else { "Note" }, escape(&note.text))),
    );
    parts.iter().map(|part| format!("{part}\n\n")).collect()
}
