//! Mistakes for a terminal, drawn by miette.

use std::fmt;
use std::ops::Range;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents, ThemeCharacters, ThemeStyles,
};

use super::terminal::Screen;
use super::visible;
use crate::diagnostic::Failure;

/// A failure with a window onto its line: miette neither shortens lines nor hides control characters.
#[derive(Debug)]
struct Shown<'a> {
    failure: &'a Failure,
    window: String,
    underline: Range<usize>,
}

fn safe_lines(text: &str) -> String {
    text.split('\n').map(visible).collect::<Vec<_>>().join("\n")
}

impl<'a> Shown<'a> {
    fn new(failure: &'a Failure, room: usize) -> Self {
        let (text, Range { start, end }) = (&failure.excerpt, failure.underline.clone());
        // Of a mistake that spans lines, the first is enough to find it by.
        let line_end = text[start..].find('\n').map_or(text.len(), |found| start + found);
        let end = end.min(line_end);
        let [mut before, mut fault, mut after] = [&text[..start], &text[start..end], &text[end..line_end]]
            .map(|part| visible(part).chars().collect::<Vec<char>>());
        if before.len() + fault.len() + after.len() > room {
            if fault.len() > room / 2 {
                fault.truncate(room / 2);
                after = vec!['…'];
            }
            let lead = (room - fault.len()).saturating_sub(after.len().min(room / 4));
            if before.len() > lead {
                before.splice(..=before.len() - lead, ['…']);
            }
            let trail = room - before.len() - fault.len();
            if after.len() > trail {
                after.splice(trail.saturating_sub(1).., ['…']);
            }
        }
        let [before, fault, after] = [before, fault, after].map(String::from_iter);
        Shown { failure, underline: before.len()..before.len() + fault.len(), window: before + &fault + &after + " " }
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&visible(&self.failure.message))
    }
}

impl std::error::Error for Shown<'_> {}

impl SourceCode for Shown<'_> {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Failure { source, line, column, .. } = self.failure;
        let (name, whole) = (visible(source).into_owned(), (0, self.window.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(name, self.window.as_bytes(), whole, line - 1, column - 1, 1)))
    }
}

impl miette::Diagnostic for Shown<'_> {
    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        self.failure.help.as_deref().map(|help| Box::new(safe_lines(help)) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(LabeledSpan::underline(self.underline.clone()))))
    }
}

pub fn draw(failure: &Failure, screen: Screen) -> String {
    let mut characters = if screen.ascii { ThemeCharacters::ascii() } else { ThemeCharacters::unicode() };
    (characters.error, characters.underline) = ("Error:".into(), '^');
    let theme =
        GraphicalTheme { characters, styles: if screen.colour { ThemeStyles::ansi() } else { ThemeStyles::none() } };
    let width = screen.width.clamp(40, 120);
    let handler =
        GraphicalReportHandler::new_themed(theme).with_width(width - 6).with_links(false).with_break_words(false);
    let mut text = String::new();
    match handler.render_report(&mut text, &Shown::new(failure, width - 10)) {
        Ok(()) => text.trim_start_matches('\n').lines().map(|line| format!("{}\n", line.trim_end())).collect(),
        Err(_) => format!("{}\n", visible(&failure.to_string())),
    }
}
