//! What happens while a line is typed: completion, colour and hints.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::line_buffer::LineBuffer;
use rustyline::validate::Validator;
use rustyline::{Changeset, Context, Helper};

use crate::commands;
use crate::runtime::Environment;
use crate::session::completion::Draft;
use crate::syntax::{self, Highlight};

/// Longer input has been pasted, and analysing it at every key would slow the echo.
const LONGEST_ANALYSED: usize = 4000;

pub struct Assistant {
    pub environment: Environment,
    /// The earlier lines of the entry.
    pub pending: String,
    pub has_colour: bool,
}

/// A hint that only shows: the right arrow does not type it in.
pub struct Shape(String);

impl Hint for Shape {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

fn painted(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let text = format!("{}{}", self.pending, &line[..cursor]);
        // Some terminals paste a spreadsheet's rows as if they were typed, tabs and all.
        if text.contains('\n') && syntax::parse(Default::default(), &text).awaits_rows {
            return Ok((cursor, vec![Pair { display: "\t".into(), replacement: "\t".into() }]));
        }
        let draft = Draft::new(&self.environment, &text);
        let pair = |replacement: String| Pair { display: replacement.trim_end().into(), replacement };
        Ok((cursor - draft.word().len(), draft.completions().into_iter().map(pair).collect()))
    }

    /// In the middle of a word, what the completion repeats of it is not left behind.
    fn update(&self, line: &mut LineBuffer, start: usize, elected: &str, changes: &mut Changeset) {
        let after = &line[line.pos()..];
        let word = after.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(after.len());
        let lengths = [word + usize::from(after[word..].starts_with(syntax::QUOTES)), word];
        let repeated = lengths.into_iter().find(|&length| elected.trim_end().ends_with(&after[..length])).unwrap_or(0);
        line.replace(start..line.pos() + repeated, elected, changes);
    }
}

impl Hinter for Assistant {
    type Hint = Shape;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Shape> {
        // Without colour, a hint could not be told from what was typed.
        let is_wanted = self.has_colour && cursor == line.len() && self.pending.len() + cursor < LONGEST_ANALYSED;
        if is_wanted && line.is_empty() && !self.pending.is_empty() {
            return Some(Shape("more, or end for a table or a block; Ctrl-C starts again".into()));
        }
        is_wanted.then(|| Draft::new(&self.environment, &format!("{}{line}", self.pending)).hint()).flatten().map(Shape)
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if !self.has_colour || line.len() > LONGEST_ANALYSED {
            return line.into();
        }
        let style = |highlight| match highlight {
            Highlight::Command => AnsiColor::Cyan.on_default().bold(),
            Highlight::Keyword => AnsiColor::Magenta.on_default(),
            Highlight::Number => AnsiColor::Yellow.on_default(),
            Highlight::Text => AnsiColor::Green.on_default(),
            Highlight::Comment => Style::new().dimmed(),
        };
        let pieces = syntax::highlight(line, commands::is_verb).into_iter();
        pieces
            .map(|(place, highlight)| painted(highlight.map_or(Style::new(), style), &line[place]))
            .collect::<String>()
            .into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        if self.has_colour { painted(Style::new().bold(), prompt).into() } else { prompt.into() }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        painted(Style::new().dimmed(), hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.has_colour && kind != CmdKind::MoveCursor
    }
}

impl Validator for Assistant {}

impl Helper for Assistant {}
