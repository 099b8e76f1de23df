//! The prompt. Each entry goes through the same session code as a script.

use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::Exit;
use super::printer::Printer;
use crate::diagnostic::Source;
use crate::session::Session;

const GREETING: &str =
    concat!("statscript ", env!("CARGO_PKG_VERSION"), ". Type help for the commands, and quit to leave.\n");

/// Where the platform keeps a program's own files, unless `STATSCRIPT_HOME` says otherwise.
fn history_file() -> Option<PathBuf> {
    let folder = std::env::var_os("STATSCRIPT_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("statscript")))?;
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("history"))
}

pub fn run(session: &mut Session, printer: &mut Printer) -> Result<(), Exit> {
    let editor = Config::builder().max_history_size(5000).and_then(|config| DefaultEditor::with_config(config.build()));
    let mut editor = editor.map_err(|error| printer.wrong_call(&format!("The prompt cannot start: {error}")))?;
    // History is a convenience, so the prompt works without it.
    let history = history_file();
    let _ = history.as_ref().map(|file| editor.load_history(file));
    let activity = session.activity();
    // Without the handler, Ctrl-C during a statement would end the session.
    let _ = ctrlc::set_handler(move || activity.interrupt());
    printer.say(GREETING);
    let (mut entry, mut entries) = (String::new(), 0);
    loop {
        printer.end_entry();
        let name =
            session.current_dataset().map_or("stat".into(), |(name, _)| crate::render::visible(&name).into_owned());
        let prompt =
            if entry.is_empty() { format!("{name}> ") } else { format!("{:>1$} ", "...", name.chars().count() + 1) };
        match editor.readline(&prompt) {
            Ok(line)
                if entry.is_empty()
                    && ["quit", "exit", "q()", "quit()"].contains(&line.trim().to_lowercase().as_str()) =>
            {
                return Ok(());
            }
            Ok(line) if !entry.is_empty() && line.trim().is_empty() && entry.ends_with("\n\n") => {
                printer
                    .say("This statement is not finished. A table or a block needs `end`, and Ctrl-C starts again.\n");
            }
            Ok(line) => entry.push_str(&line),
            Err(ReadlineError::Interrupted) => entry.clear(),
            Err(ReadlineError::Eof) if entry.is_empty() => return Ok(()),
            Err(ReadlineError::Eof) => entry.clear(),
            Err(error) => return Err(printer.wrong_call(&format!("The prompt cannot be read: {error}"))),
        }
        if Session::is_unfinished(&entry) {
            entry.push('\n');
            continue;
        }
        let entry = std::mem::take(&mut entry);
        if entry.trim().is_empty() {
            continue;
        }
        let _ = editor.add_history_entry(&entry);
        let _ = history.as_ref().map(|file| editor.append_history(file));
        entries += 1;
        if let Err(failure) =
            session.run(Source::new(format!("entry {entries}"), entry), |output| printer.output(&output))
        {
            printer.failure(&failure);
        }
    }
}
