//! Flags and the REPL: the only code that prints.

mod arguments;
mod printer;
mod progress;
mod repl;

use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;

use arguments::{Action, Arguments};
use clap::Parser;
use printer::Printer;

use crate::diagnostic::Source;
use crate::files;
use crate::session::Session;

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
        let mut printer = Printer::new(&arguments);
        let ran = run(&arguments, &mut printer);
        printer.finish().and(ran)
    });
    match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Ok(Err(exit))) => ExitCode::from(exit as u8),
        _ => ExitCode::from(101),
    }
}

fn run(arguments: &Arguments, printer: &mut Printer) -> Result<(), Exit> {
    let mut session = Session::new();
    arguments.set.iter().for_each(|(name, value)| session.set(name, value));
    printer.progress.watch(session.activity());
    let file = match &arguments.action {
        Some(Action::Run { script }) => Some(script),
        None => arguments.script.as_ref(),
    };
    let source = match (file, &arguments.evaluate) {
        (Some(_), Some(_)) => return Err(printer.wrong_call("Give either a script or -e, not both.")),
        (Some(file), _) => Some(read_script(file, printer)?),
        (_, Some(code)) => Some(Source::new("-e", code)),
        _ if std::io::stdin().is_terminal() => None,
        _ => Some(read_script(Path::new("-"), printer)?),
    };
    match source {
        Some(source) if !arguments.interactive => {
            session.finish(source, |output| printer.output(&output)).map_err(|failure| printer.failure(&failure))
        }
        source => {
            if let Some(Err(failure)) = source.map(|source| session.run(source, |output| printer.output(&output))) {
                printer.failure(&failure);
            }
            repl::run(&mut session, printer)
        }
    }
}

fn read_script(path: &Path, printer: &mut Printer) -> Result<Source, Exit> {
    files::read_script(path).map_err(|mistake| {
        printer.wrong_call(&format!("{}. {}", mistake.message, mistake.help.as_deref().unwrap_or_default()))
    })
}

/// A library's panic over a damaged file is caught and explained, so only our own are reported.
fn quieten_foreign_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !files::is_reading_foreign_format() {
            report(panic);
        }
    }));
}
