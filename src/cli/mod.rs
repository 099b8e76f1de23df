//! Flags and the REPL: the only code that prints.

mod arguments;
mod destination;
mod learn;
mod lecture;
mod markdown;
mod printer;
mod progress;
mod prompt;
mod record;
mod textmate;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Action, Arguments, Format};
use clap::{CommandFactory, Parser};
use destination::Document;
use printer::Printer;
use record::Record;

use crate::diagnostic::{Source, count};
use crate::files::{self, atomic};
use crate::render::document::Item;
use crate::session::{Output, Session};

/// Why the program stops early. The cause has been printed.
enum Exit {
    Mistake = 1,
    WrongCall = 2,
}

/// Enough for the deepest nesting that scripts are allowed, on every platform.
const STACK_SIZE: usize = 256 << 20;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    quieten_foreign_panics();
    let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        let mut program = Program { printer: Printer::new(&arguments), session: Session::new(), arguments };
        let ran = program.run();
        program.printer.finish().and(ran)
    });
    match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Ok(Err(exit))) => ExitCode::from(exit as u8),
        _ => ExitCode::from(101),
    }
}

/// A library's panic over a damaged file is caught and explained, so only our own are reported.
fn quieten_foreign_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !files::is_catching_panics() {
            report(panic);
        }
    }));
}

struct Program {
    arguments: Arguments,
    printer: Printer,
    session: Session,
}

impl Program {
    fn run(&mut self) -> Result<(), Exit> {
        let Arguments { action, script, evaluate, set, output, .. } = self.arguments.clone();
        set.iter().for_each(|(name, value)| self.session.set(name, value));
        self.printer.progress.watch(self.session.activity());
        if evaluate.is_some() && (action.is_some() || script.is_some()) {
            return Err(self.printer.wrong_call("Give either a script or -e, not both."));
        }
        if output.is_some() && !matches!(action, None | Some(Action::Run { .. } | Action::Render { .. })) {
            return Err(self.printer.wrong_call("-o is for running a script, or for render."));
        }
        let source = match (action, script, evaluate) {
            (Some(Action::Check { script }), ..) => return self.check(&script),
            (Some(Action::Record { script }), ..) => return self.record(&script),
            (Some(Action::Verify { script }), ..) => return self.verify(&script),
            (Some(Action::Render { lecture, slides }), ..) => return self.render(&lecture, slides),
            (Some(Action::Learn { lesson, check }), ..) => return self.learn(lesson.as_deref(), check),
            (Some(Action::Completions { shell }), ..) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "statscript", &mut script);
                self.printer.write(|out| out.write_all(&script));
                return Ok(());
            }
            (Some(Action::Grammar), ..) => {
                self.printer.write(|out| writeln!(out, "{:#}", textmate::grammar()));
                return Ok(());
            }
            (Some(Action::Run { script }), ..) | (None, Some(script), _) => Some(self.read(&script)?),
            (None, None, Some(code)) => Some(Source::new("-e", code)),
            _ if std::io::stdin().is_terminal() => None,
            _ => Some(self.read(Path::new("-"))?),
        };
        self.run_script(source)
    }

    fn read(&mut self, path: &Path) -> Result<Source, Exit> {
        files::read_script(path).map_err(|mistake| self.printer.refusal(&mistake, Exit::WrongCall))
    }

    fn format(&mut self) -> Result<Format, Exit> {
        destination::format_of(self.arguments.format, self.arguments.output.as_deref())
            .map_err(|mistake| self.printer.refusal(&mistake, Exit::WrongCall))
    }

    fn run_script(&mut self, source: Option<Source>) -> Result<(), Exit> {
        let is_streamed = self.arguments.output.is_none() && matches!(self.format()?, Format::Text | Format::Json);
        let (format, Program { session, printer, arguments }) = (self.format()?, &mut *self);
        match source {
            Some(source) if !arguments.interactive => {
                let (name, mut outputs) = (source.name.clone(), Vec::new());
                let ran =
                    session.run_last(
                        source,
                        |output| if is_streamed { printer.output(&output) } else { outputs.push(output) },
                    );
                outputs.iter().for_each(|output| printer.warnings(output));
                ran.map_err(|failure| printer.failure(&failure))?;
                let items = outputs
                    .iter()
                    .filter(|output| format == Format::Text || !output.is_about_data())
                    .flat_map(Output::items)
                    .collect();
                if is_streamed { Ok(()) } else { self.deliver(items, &outputs, &name, false) }
            }
            _ if !is_streamed => {
                Err(printer.wrong_call("The prompt shows text or JSON. For a document, give a script."))
            }
            source => {
                if let Some(Err(failure)) = source.map(|source| session.run(source, |output| printer.output(&output))) {
                    printer.failure(&failure);
                }
                prompt::run(session, printer)
            }
        }
    }

    fn deliver(&mut self, items: Vec<Item>, outputs: &[Output], name: &str, as_slides: bool) -> Result<(), Exit> {
        let name = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
        let document = Document { items, outputs, name: &name, format: self.format()?, as_slides };
        match &self.arguments.output {
            Some(file) => {
                document.save(file, &self.session).map_err(|mistake| self.printer.refusal(&mistake, Exit::Mistake))
            }
            None => {
                self.printer.write(|out| out.write_all(&document.render(None)?.bytes));
                Ok(())
            }
        }
    }

    fn render(&mut self, path: &Path, as_slides: bool) -> Result<(), Exit> {
        if self.format()? != Format::Html
            && as_slides
            && (self.arguments.output.is_some() || self.arguments.format.is_some())
        {
            return Err(self.printer.wrong_call("Slides are HTML. Name a file that ends in .html."));
        }
        let source = self.read(path)?;
        self.session.note_input(path);
        let (items, outputs) =
            lecture::run(&mut self.session, &source).map_err(|failure| self.printer.failure(&failure))?;
        outputs.iter().for_each(|output| self.printer.warnings(output));
        self.deliver(items, &outputs, &source.name, as_slides)
    }

    fn check(&mut self, path: &Path) -> Result<(), Exit> {
        let mistakes = std::mem::take(&mut self.session).check(self.read(path)?);
        mistakes.iter().for_each(|mistake| _ = self.printer.failure(mistake));
        self.printer.status(&format!(
            "{}: {}.",
            path.display(),
            if mistakes.is_empty() { "no mistakes found".into() } else { count(mistakes.len(), "mistake") }
        ));
        if mistakes.is_empty() { Ok(()) } else { Err(Exit::Mistake) }
    }

    /// Runs a script for its record, and says whether it got to the end.
    fn results(&mut self, path: &Path) -> Result<(Record, Result<(), Exit>), Exit> {
        let (source, mut outputs) = (self.read(path)?, Vec::new());
        let folder = source.folder.clone();
        self.session.hash_inputs();
        let ran = self
            .session
            .run_last(source, |output| outputs.push(output))
            .map_err(|failure| self.printer.failure(&failure));
        Ok((Record::of(&self.session, &folder, &outputs), ran))
    }

    fn record(&mut self, path: &Path) -> Result<(), Exit> {
        let ((record, ran), file) = (self.results(path)?, record::path_for(path));
        ran?;
        atomic::write(&file, atomic::Existing::Replace, |out| record.write(out))
            .map_err(|mistake| self.printer.refusal(&mistake, Exit::Mistake))?;
        self.printer.status(&format!("Recorded {} in {}.", record.size(), file.display()));
        Ok(())
    }

    fn verify(&mut self, path: &Path) -> Result<(), Exit> {
        let file = record::path_for(path);
        let text = std::fs::read_to_string(&file).map_err(|error| {
            format!("cannot be read: {}. Make it with: statscript record {}", error.kind(), path.display())
        });
        let stored = text
            .and_then(|text| Record::read(&text))
            .map_err(|why| self.printer.wrong_call(&format!("The record {} {why}.", file.display())))?;
        self.session.leave_files_alone().map_err(|why| self.printer.wrong_call(&why))?;
        let (now, ran) = self.results(path)?;
        let (inputs, results) = (
            stored.input_changes(&now, ran.is_ok()),
            if ran.is_ok() { stored.result_changes(&now) } else { Vec::new() },
        );
        inputs.iter().chain(&results).for_each(|change| self.printer.status(change));
        ran?;
        let versions = if stored.version == now.version {
            String::new()
        } else {
            format!(" It was recorded with version {}, and this is {}.", stored.version, now.version)
        };
        self.printer.status(&match (inputs.is_empty(), results.is_empty()) {
            (true, true) => format!("Verified: {} are as recorded.{versions}", now.size()),
            (false, true) => format!("No number has moved. To accept the change, record the script again.{versions}"),
            _ => format!("The results differ from the record.{versions}"),
        });
        if inputs.is_empty() && results.is_empty() { Ok(()) } else { Err(Exit::Mistake) }
    }
}
