//! An author's Markdown, for the formats that cannot take it as it is.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Caption, Writer};
use crate::data::Column;
use crate::render::grid::Grid;
use crate::report::{Field, Inline, Prose, Style, Table};

pub const OPTIONS: Options = Options::ENABLE_TABLES;

#[derive(Default)]
struct State {
    line: Prose,
    /// The next number of each open list, or none for bullets.
    lists: Vec<Option<u64>>,
    quotes: usize,
    strong: bool,
    italic: bool,
    links: Vec<String>,
    rows: Vec<Vec<Prose>>,
}

impl State {
    fn add(&mut self, text: &str) {
        self.line.0.push(if self.strong {
            Inline::Strong(text.into())
        } else if self.italic {
            Inline::Symbol(text.into())
        } else {
            Inline::Text(text.into())
        });
    }

    fn end_line(&mut self, writer: &mut (impl Writer + ?Sized)) {
        match (std::mem::take(&mut self.line), self.lists.len() + self.quotes) {
            (line, _) if line.0.is_empty() => {}
            (line, 0) => writer.paragraph(&line),
            (line, depth) => writer.indented(depth, &[line]),
        }
    }

    fn end_table(&mut self, writer: &mut (impl Writer + ?Sized)) {
        let rows = std::mem::take(&mut self.rows);
        let cells = |at: usize| {
            Column::texts(rows[1..].iter().map(|row| row.get(at).map_or(String::new(), |cell| cell.plain(0))))
        };
        let fields = rows[0]
            .iter()
            .enumerate()
            .map(|(at, heading)| Field { heading: heading.clone(), ..Field::named("", Style::Data, cells(at)) });
        let table = fields.fold(Table::for_readers("").limited_to(usize::MAX), Table::field);
        writer.table(&Caption { number: None, title: Prose::default(), notes: Vec::new() }, &Grid::of(&table, 0));
    }
}

/// The words of some HTML, which these formats have no other use for.
fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let first = parts.next().unwrap_or_default().to_string();
    let after_tag = |part: &str| {
        format!(
            "{}{}",
            if part.starts_with("br") { " " } else { "" },
            part.split_once('>').map_or("", |(_, words)| words)
        )
    };
    parts.map(after_tag).fold(first, |text, words| text + &words).replace('\n', " ")
}

pub(super) fn write(text: &str, writer: &mut (impl Writer + ?Sized)) {
    let mut state = State::default();
    for event in Parser::new_ext(text, OPTIONS) {
        match event {
            Event::Text(text) => state.add(&text),
            Event::Code(code) => state.line.0.push(Inline::Code(code.to_string())),
            Event::SoftBreak => state.add(" "),
            Event::Html(html) | Event::InlineHtml(html) => state.add(&without_tags(&html)),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => state.strong = !state.strong,
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => state.italic = !state.italic,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                state.links.push(format!(" ({dest_url})"))
            }
            Event::End(TagEnd::Link | TagEnd::Image) => state.links.pop().iter().for_each(|address| state.add(address)),
            Event::Start(Tag::List(first)) => {
                state.end_line(writer);
                state.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(state.lists.pop()),
            Event::Start(Tag::Item) => {
                let number =
                    state.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                state.add(&number.map_or("• ".into(), |number| format!("{number}. ")));
            }
            Event::Start(Tag::BlockQuote(_)) => state.quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => state.quotes -= 1,
            Event::Start(Tag::TableHead | Tag::TableRow) => state.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                state.rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut state.line)))
            }
            Event::End(TagEnd::Table) => state.end_table(writer),
            Event::End(TagEnd::Heading(level)) => writer.heading(level as usize, &std::mem::take(&mut state.line)),
            Event::End(TagEnd::CodeBlock) => writer.verbatim(&std::mem::take(&mut state.line).plain(0)),
            Event::Start(Tag::CodeBlock(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock)
            | Event::HardBreak => state.end_line(writer),
            _ => {}
        }
    }
}
