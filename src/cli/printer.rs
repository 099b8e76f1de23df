//! Writes results to standard output, and warnings and mistakes to standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use clap::ColorChoice;

use super::Exit;
use super::arguments::{Arguments, Format};
use crate::diagnostic::Failure;
use crate::render::terminal::Screen;
use crate::render::{failure, json, terminal, visible};
use crate::session::Output;

/// The width of text that goes to a file or a pipe.
const UNSEEN_WIDTH: usize = 120;

pub struct Printer {
    pub progress: super::progress::Progress,
    format: Format,
    colour: ColorChoice,
    plain: bool,
    out: BufWriter<Stdout>,
    is_terminal: bool,
    /// Whether the last text took several lines, if there has been any.
    last_was_tall: Option<bool>,
    /// The first failure to write. The script still runs on, so that it saves what it should.
    broken: Option<io::Error>,
}

impl Printer {
    pub fn new(arguments: &Arguments) -> Printer {
        Printer {
            progress: Default::default(),
            format: arguments.format.unwrap_or(Format::Text),
            colour: arguments.color,
            plain: arguments.plain || std::env::var_os("TERM").is_some_and(|name| name == "dumb"),
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            last_was_tall: None,
            broken: None,
        }
    }

    /// The screen as it is now, since a window can be resized.
    fn screen(&self, is_terminal: bool) -> Screen {
        let measured = is_terminal.then(terminal_size::terminal_size).flatten().map(|(width, _)| usize::from(width.0));
        let width = measured.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok()).unwrap_or(UNSEEN_WIDTH);
        let colour = match self.colour {
            ColorChoice::Auto => {
                is_terminal
                    && !self.plain
                    && !anstyle_query::no_color()
                    && anstyle_query::windows::enable_ansi_colors() != Some(false)
            }
            choice => choice == ColorChoice::Always,
        };
        Screen { width: width.max(20), colour, ascii: self.plain }
    }

    pub fn output_screen(&self) -> Screen {
        self.screen(self.is_terminal)
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        self.progress.clear();
        if self.broken.is_none() {
            self.broken =
                write(&mut self.out).and_then(|()| if self.is_terminal { self.out.flush() } else { Ok(()) }).err();
        }
    }

    /// Writes to standard error, after whatever is waiting for standard output.
    fn complain(&mut self, text: impl FnOnce(Screen) -> String) {
        self.write(|out| out.flush());
        let text = text(self.screen(io::stderr().is_terminal()));
        // With standard error gone there is nowhere left to say so.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    pub fn output(&mut self, output: &Output) {
        if self.format == Format::Json {
            return self.write(|out| output.write_json(out));
        }
        self.say(&output.text(self.output_screen()));
        self.warnings(output);
    }

    pub fn warnings(&mut self, output: &Output) {
        output.warnings().iter().for_each(|note| self.complain(|screen| terminal::warning(note, screen)));
    }

    /// One line about the program's own work. It keeps out of the way of JSON.
    pub fn status(&mut self, line: &str) {
        let line = format!("{}\n", visible(line));
        if self.format == Format::Json {
            self.complain(|_| line)
        } else {
            self.write(|out| out.write_all(line.as_bytes()))
        }
    }

    /// Reports a mistake that has no place in a script.
    pub fn refusal(&mut self, mistake: &crate::diagnostic::Diagnostic, exit: Exit) -> Exit {
        self.wrong_call(&format!("{}. {}", mistake.message, mistake.help.as_deref().unwrap_or_default()));
        exit
    }

    /// Writes text, with an empty line between it and its neighbour if either is tall.
    pub fn say(&mut self, text: &str) {
        self.write_spaced(text, text.lines().count() > 2);
    }

    /// Writes text with an empty line on each side.
    pub fn say_apart(&mut self, text: &str) {
        self.write_spaced(text, true);
    }

    fn write_spaced(&mut self, text: &str, is_tall: bool) {
        if !text.is_empty() {
            let has_gap = self.last_was_tall.replace(is_tall).is_some_and(|was_tall| was_tall || is_tall);
            self.write(|out| write!(out, "{}{text}", if has_gap { "\n" } else { "" }));
        }
    }

    /// Ends one entry's output at the prompt.
    pub fn end_entry(&mut self) {
        if self.last_was_tall.take() == Some(true) {
            self.write(|out| writeln!(out));
        }
        self.write(|out| out.flush());
    }

    pub fn failure(&mut self, failure: &Failure) -> Exit {
        if self.format == Format::Json {
            self.write(|out| json::failure(out, failure));
        } else {
            self.complain(|screen| failure::draw(failure, screen));
        }
        Exit::Mistake
    }

    pub fn wrong_call(&mut self, message: &str) -> Exit {
        self.complain(|_| format!("Error: {}\n", visible(message)));
        Exit::WrongCall
    }

    /// A closed pipe is not an error: the reader has had enough.
    pub fn finish(&mut self) -> Result<(), Exit> {
        self.write(|out| out.flush());
        match self.broken.as_ref().map(io::Error::kind) {
            None | Some(io::ErrorKind::BrokenPipe) => Ok(()),
            Some(kind) => {
                self.complain(|_| format!("Error: The results could not be written: {kind}.\n"));
                Err(Exit::Mistake)
            }
        }
    }
}
