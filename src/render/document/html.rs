//! One HTML file that needs no other: a page, or a deck of slides.

use std::io;

use super::{Caption, Code, Rendered, Writer, from_markdown};
use crate::render::escape_markup;
use crate::render::figure::svg;
use crate::render::grid::Grid;
use crate::report::figure::Figure;
use crate::report::{Inline, Prose};

pub(super) struct Html {
    pub name: String,
    pub is_deck: bool,
    pub body: String,
}

fn spell(prose: &Prose) -> String {
    let piece = |piece: &Inline| {
        let text = escape_markup(&piece.plain(0));
        match piece {
            Inline::Symbol(_) => format!("<i>{text}</i>"),
            Inline::Strong(_) => format!("<b>{text}</b>"),
            Inline::Code(_) => format!("<code>{text}</code>"),
            _ => text,
        }
    };
    prose.0.iter().map(piece).collect()
}

fn lines(text: &str) -> String {
    text.split('\n').map(escape_markup).collect::<Vec<_>>().join("\n")
}

impl Writer for Html {
    fn heading(&mut self, level: usize, text: &Prose) {
        self.body += &format!("<h{level}>{}</h{level}>\n", spell(text));
    }

    fn paragraph(&mut self, text: &Prose) {
        self.body += &format!("<p>{}</p>\n", spell(text));
    }

    fn indented(&mut self, _: usize, lines: &[Prose]) {
        self.body +=
            &format!("<p class=\"working\">{}</p>\n", lines.iter().map(spell).collect::<Vec<_>>().join("<br/>"));
    }

    fn verbatim(&mut self, text: &str) {
        self.body += &format!("<pre>{}</pre>\n", lines(text.trim_end()));
    }

    fn code(&mut self, code: &Code) {
        let pieces = code.pieces.iter().map(|(range, colour)| match (colour, lines(&code.text[range.clone()])) {
            (Some(colour), text) => format!("<span class=\"{}\">{text}</span>", format!("{colour:?}").to_lowercase()),
            (None, text) => text,
        });
        self.body += &format!("<pre class=\"code\">{}</pre>\n", pieces.collect::<String>().trim_end());
    }

    fn markdown(&mut self, text: &str) {
        pulldown_cmark::html::push_html(&mut self.body, pulldown_cmark::Parser::new_ext(text, from_markdown::OPTIONS));
    }

    fn slide_break(&mut self) {
        self.body += if self.is_deck { "</div></section>\n<section><div>\n" } else { "<hr/>\n" };
    }

    fn table(&mut self, caption: &Caption, grid: &Grid) {
        let title = match caption.number {
            Some(number) => format!("<b>Table {number}</b><br/><i>{}</i>", spell(&caption.title)),
            None => format!("<b>{}</b>", spell(&caption.title)),
        };
        let class = |is_numeric: bool| if is_numeric { " class=\"n\"" } else { "" };
        let head: String = grid
            .columns
            .iter()
            .map(|column| format!("<th{}>{}</th>", class(column.is_numeric), spell(column.heading)))
            .collect();
        self.body += &format!(
            "<div class=\"table\"><div class=\"title\">{title}</div><table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n"
        );
        let columns: Vec<Vec<String>> = grid.columns.iter().map(|column| column.padded()).collect();
        for row in 0..grid.rows {
            let cells =
                grid.columns.iter().zip(&columns).map(|(column, cells)| {
                    format!("<td{}>{}</td>", class(column.is_numeric), escape_markup(&cells[row]))
                });
            self.body += &format!(
                "<tr{}>{}</tr>\n",
                if row == grid.body_rows { " class=\"total\"" } else { "" },
                cells.collect::<String>()
            );
        }
        let notes: String = caption.notes.iter().map(|note| format!("<p class=\"note\">{}</p>", spell(note))).collect();
        self.body += &format!("</tbody></table>{notes}</div>\n");
    }

    fn figure(&mut self, figure: &Figure, digits: usize) -> io::Result<()> {
        self.body += &format!("<figure>{}</figure>\n", svg::draw(figure, digits));
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Rendered> {
        let (style, script) = if self.is_deck {
            (include_str!("deck.css"), concat!("<script>\n", include_str!("deck.js"), "</script>\n"))
        } else {
            ("", "")
        };
        let page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <title>{}</title>\n<style>\n{}{style}</style>\n</head>\n<body>\n<section><div>\n{}</div></section>\n{script}</body>\n</html>\n",
            escape_markup(&self.name),
            include_str!("page.css"),
            self.body
        );
        Ok(Rendered { bytes: page.into_bytes(), beside: Vec::new() })
    }
}
