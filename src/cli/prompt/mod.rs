//! The prompt. Each entry goes through the same session code as a script.

mod assistant;

use std::path::PathBuf;

use assistant::Assistant;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};
use unicode_width::UnicodeWidthStr;

use super::Exit;
use super::printer::Printer;
use crate::diagnostic::{Source, thousands};
use crate::session::{Output, Session};

const GREETING: &str = concat!(
    "statscript ",
    env!("CARGO_PKG_VERSION"),
    ". Type help for the commands and quit to leave. Tab completes.\n",
    "New to it? Leave, and start the lessons with: statscript learn\n"
);

/// A file where the platform keeps a program's own, unless `STATSCRIPT_HOME` says otherwise.
pub fn own_file(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("STATSCRIPT_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("statscript")))?;
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join(name))
}

pub struct Prompt<'a> {
    pub session: &'a mut Session,
    pub printer: &'a mut Printer,
    editor: Editor<Assistant, FileHistory>,
    /// History is a convenience, so the prompt works without it.
    history: Option<PathBuf>,
    entries: usize,
}

pub fn run(session: &mut Session, printer: &mut Printer) -> Result<(), Exit> {
    let mut prompt = Prompt::open(session, printer)?;
    prompt.printer.say(GREETING);
    prompt.run_until_quit()
}

impl<'a> Prompt<'a> {
    pub fn open(session: &'a mut Session, printer: &'a mut Printer) -> Result<Self, Exit> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .max_history_size(5000);
        let editor = config.and_then(|config| Editor::with_config(config.build()));
        let mut editor = editor.map_err(|error| printer.wrong_call(&format!("The prompt cannot start: {error}")))?;
        let history = own_file("history");
        let _ = history.as_ref().map(|file| editor.load_history(file));
        let activity = session.activity();
        // Without the handler, Ctrl-C during a statement would end the session.
        let _ = ctrlc::set_handler(move || activity.interrupt());
        Ok(Prompt { session, printer, editor, history, entries: 0 })
    }

    pub fn run_until_quit(&mut self) -> Result<(), Exit> {
        while let Some(entry) = self.read()? {
            self.run(&entry, drop);
        }
        Ok(())
    }

    /// Such as `mtcars [32×11]> `.
    fn label(&self) -> String {
        let Some(frame) = self.session.environment().current_frame() else { return "stat> ".into() };
        let times = if self.printer.output_screen().ascii { " by " } else { "×" };
        format!(
            "{} [{}{times}{}]> ",
            crate::render::visible(&frame.name),
            thousands(frame.len()),
            thousands(frame.data.width())
        )
    }

    fn read_line(&mut self, pending: &str) -> rustyline::Result<String> {
        self.printer.end_entry();
        let label = self.label();
        let label = if pending.is_empty() { label } else { format!("{:>1$}", "... ", label.width()) };
        let (environment, has_colour) = (self.session.environment().clone(), self.printer.output_screen().colour);
        self.editor.set_helper(Some(Assistant { environment, pending: pending.into(), has_colour }));
        let line = self.editor.readline(&label);
        // Its copy of the environment would keep replaced data in memory.
        self.editor.set_helper(None);
        line
    }

    /// The next whole entry, or None when the user leaves.
    pub fn read(&mut self) -> Result<Option<String>, Exit> {
        const LEAVING: [&str; 5] = ["quit", "exit", "q", "q()", "quit()"];
        let mut entry = String::new();
        loop {
            match self.read_line(&entry) {
                Ok(line) if entry.is_empty() && LEAVING.contains(&line.trim().to_lowercase().as_str()) => {
                    return Ok(None);
                }
                Err(ReadlineError::Eof) if entry.is_empty() => return Ok(None),
                Ok(line) => {
                    let seems_lost = (line.trim().is_empty() && entry.ends_with("\n\n"))
                        || (!entry.is_empty() && ["quit", "exit", "help"].contains(&line.trim()));
                    if seems_lost {
                        self.printer.say("This statement is not finished. A table or a block needs `end`, and Ctrl-C starts again.\n");
                    }
                    // Such a word may be a row of a table.
                    entry.push_str(&line);
                }
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => entry.clear(),
                Err(error) => return Err(self.printer.wrong_call(&format!("The prompt cannot be read: {error}"))),
            }
            if entry.trim().is_empty() {
                entry.clear();
            } else if Session::is_unfinished(&entry) {
                entry.push('\n');
            } else {
                let _ = self.editor.add_history_entry(&entry);
                let _ = self.history.as_ref().map(|file| self.editor.append_history(file));
                return Ok(Some(entry));
            }
        }
    }

    /// Prints an entry's results, hands each to `receive` too, and says whether it worked.
    pub fn run(&mut self, entry: &str, receive: impl FnMut(Output)) -> bool {
        self.entries += 1;
        self.run_source(Source::new(format!("entry {}", self.entries), entry), receive)
    }

    pub fn run_source(&mut self, source: Source, mut receive: impl FnMut(Output)) -> bool {
        let ran = self.session.run(source, |output| {
            self.printer.output(&output);
            receive(output);
        });
        ran.map_err(|failure| self.printer.failure(&failure)).is_ok()
    }
}
