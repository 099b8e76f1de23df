//! `history`

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::commands::options::REPLACE;
use crate::diagnostic::{At, Result, count, fail};
use crate::files::atomic;
use crate::report::{Block, Report, prose};
use crate::runtime::{Call, Command, Effect, Outcome, Parameter, Topic};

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
    let script = |folder: &Path| journal.iter().map(|entry| entry.text_in(folder) + "\n").collect::<String>();
    let Some(path) = call.given(&FILE)? else {
        call.refuse(&REPLACE, "without file=")?;
        return Ok(Report::default().with(Block::Verbatim(script(call.host.folder))).into());
    };
    let text = script(path.parent().unwrap_or(Path::new("")));
    atomic::write(&call.host.path_to_write(&path), call.get(&REPLACE)?.into(), |out| out.write_all(text.as_bytes()))
        .at(call.span_of(&FILE))?;
    let (size, shown) = (count(journal.len(), "statement"), path.display().to_string());
    Ok(Report::saying(prose!("Saved {} to {}.", size, shown)).into())
}
