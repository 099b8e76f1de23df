//! `history`

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::commands::options::REPLACE;
use crate::diagnostic::{At, Result, count, fail};
use crate::files::atomic;
use crate::report::{Block, Report, prose};
use crate::runtime::{Call, Command, Effect, Entry, Outcome, Parameter, Topic};

const FILE: Parameter<PathBuf> = Parameter::path("file", "Saves them as a script");

pub static COMMAND: Command = Command {
    name: "history",
    synonyms: &["savehistory", "cmdlog", "journal"],
    topic: Topic::Language,
    effect: Effect::Informs,
    summary: "Lists the statements that have worked, or saves them as a script",
    usage: "file=\"work.stat\"",
    options: &[FILE.spec, REPLACE.spec],
    reads_only_named: true,
    method: "Running the script gives this session's results again, random numbers included. Failed statements and `help` are left out. If the script is saved in another folder, its paths are changed to start there.",
    examples: &["example voice\nquietly regress deepness ~ height\nhistory\nhistory file=\"work.stat\""],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let journal = call.host.journal;
    if journal.is_empty() {
        fail!("no_history", "No statement has been run yet"; "Start with `load` or `example`.");
    }
    let Some(path) = call.given(&FILE)? else {
        call.refuse(&REPLACE, "without file=")?;
        let lines: Vec<&str> = journal.iter().map(|entry| entry.text.as_str()).collect();
        return Ok(Report::default().with(Block::Verbatim(lines.join("\n"))).into());
    };
    let line = |entry: &Entry| match entry.text_in(path.parent().unwrap_or(Path::new(""))) {
        Some(text) => Ok((text + "\n").replace('\n', if cfg!(windows) { "\r\n" } else { "\n" })),
        None => {
            fail!(call.span_of(&FILE), "bad_value", "From that folder, `{}` would look for another file", entry.text.lines().next().unwrap_or_default(); "Save the script in the folder where that statement was run.")
        }
    };
    let text = journal.iter().map(line).collect::<Result<String>>()?;
    atomic::write(&call.host.path_to_write(&path), call.get(&REPLACE)?.into(), |out| out.write_all(text.as_bytes()))
        .at(call.span_of(&FILE))?;
    let (size, shown) = (count(journal.len(), "statement"), path.display().to_string());
    Ok(Report::saying(prose!("Saved {} to {}.", size, shown)).into())
}
