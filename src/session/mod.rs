//! Parse, check, run, commit: the one way in, for scripts and the REPL alike.

mod check;
mod commit;
pub(crate) mod completion;
mod dispatch;
mod files_used;
mod journal;
mod output;
mod reach;
mod rehearsal;
mod run;

pub use output::Output;

use crate::Activity;
use crate::diagnostic::{Failure, Result, Source, Sources};
use crate::runtime::{Entry, Environment, Reach, Vector};
use crate::syntax::{self, Statement};

/// Data, results and settings that last from one script to the next.
#[derive(Debug, Default)]
pub struct Session {
    environment: Environment,
    sources: Sources,
    activity: std::sync::Arc<Activity>,
    files: files_used::FilesUsed,
    journal: Vec<Entry>,
}

pub(crate) struct Milestone(Environment, usize);

impl Session {
    /// A session with no data in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks a script, then runs it and hands each result to `receive` as it is made.
    ///
    /// # Errors
    /// The first mistake. The statements before it have taken effect, and the failed one has not.
    pub fn run(&mut self, source: Source, mut receive: impl FnMut(Output)) -> std::result::Result<(), Box<Failure>> {
        self.run_script(source, false, &mut receive)
    }

    /// Like [`Session::run`], for the last script of a session. It is faster on wide files, because
    /// columns that the script cannot reach are not parsed.
    pub fn finish(mut self, source: Source, mut receive: impl FnMut(Output)) -> std::result::Result<(), Box<Failure>> {
        self.run_last(source, &mut receive)
    }

    pub(crate) fn run_last(
        &mut self,
        source: Source,
        mut receive: impl FnMut(Output),
    ) -> std::result::Result<(), Box<Failure>> {
        self.run_script(source, true, &mut receive)
    }

    /// Every mistake that can be found without running an analysis or writing a file, in order.
    pub fn check(self, source: Source) -> Vec<Failure> {
        let mut rehearsal = rehearsal::Rehearsal::new(self);
        rehearsal.script(source);
        let mut found: Vec<Failure> =
            rehearsal.found.iter().map(|mistake| *rehearsal.session.sources.locate(mistake)).collect();
        found.sort_by(|a, b| (&a.source, a.line, a.column).cmp(&(&b.source, b.line, b.column)));
        found.dedup_by(|a, b| (&a.source, a.line, a.column) == (&b.source, b.line, b.column));
        found
    }

    /// Whether `text` stops in the middle of a statement or a block, so that a prompt should wait for more.
    pub fn is_unfinished(text: &str) -> bool {
        let script = syntax::parse(Default::default(), text);
        script.awaits_rows
            || text.trim_end_matches([' ', '\t']).ends_with('\\')
            || script.unparsed.first().is_some_and(|unparsed| unparsed.unfinished)
    }

    /// Gives a name a value, as `let` would: a number if it reads as one, and otherwise text, without any quotes around it.
    pub fn set(&mut self, name: &str, value: &str) {
        let truth = value.parse::<bool>().ok().map(|truth| Vector::number(truth.into()).into_truth());
        let number = value.parse::<f64>().ok().filter(|number| number.is_finite()).map(Vector::number);
        let bare = truth.or(number);
        let value = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
        let typed = if bare.is_some() { value.into() } else { crate::data::Cell::Text(value).quoted() };
        self.journal.push(Entry { text: format!("let {} = {typed}", syntax::spell_name(name)), ..Entry::default() });
        self.environment.names.insert(name.into(), bare.unwrap_or_else(|| Vector::text(value)).into());
    }

    /// A handle for following, and stopping, the session's work from another thread.
    pub fn activity(&self) -> std::sync::Arc<Activity> {
        self.activity.clone()
    }

    /// The name and number of rows of the current dataset.
    pub fn current_dataset(&self) -> Option<(String, usize)> {
        self.environment.current_frame().map(|frame| (frame.name.clone(), frame.len()))
    }

    /// A session with the same data and results, whose work leaves this one and all files alone.
    pub(crate) fn scratch_copy(&self) -> std::result::Result<Session, String> {
        let mut copy =
            Session { environment: self.environment.clone(), sources: self.sources.clone(), ..Session::default() };
        copy.leave_files_alone().map(|()| copy)
    }

    /// Fixes the present state, so that `undo` goes no further back and [`Session::go_back_to`] can restore it.
    pub(crate) fn milestone(&mut self) -> Milestone {
        self.environment.undo = Default::default();
        Milestone(self.environment.clone(), self.journal.len())
    }

    pub(crate) fn go_back_to(&mut self, Milestone(environment, entries): &Milestone) {
        self.environment.clone_from(environment);
        self.journal.truncate(*entries);
    }

    pub(crate) fn environment(&self) -> &Environment {
        &self.environment
    }

    fn run_script(
        &mut self,
        source: Source,
        is_last: bool,
        receive: &mut dyn FnMut(Output),
    ) -> std::result::Result<(), Box<Failure>> {
        self.activity.resume();
        let outcome = self.parse_and_check(source).and_then(|statements| {
            let reach = if is_last { reach::of(&statements) } else { Reach::Everything };
            self.environment.undo.is_kept |= !is_last;
            let is_journalled = !is_last || check::uses(&statements, "history");
            run::Run::new(self, reach, receive).script(&statements, is_journalled)
        });
        outcome.map_err(|mistake| self.sources.locate(&mistake))
    }

    fn parse_and_check(&mut self, source: Source) -> Result<Vec<Statement>> {
        self.files.note_script(&source);
        let id = self.sources.add(source);
        let text = &self.sources.get(id).text;
        let script = syntax::parse(id, text);
        self.environment.undo.is_kept |= check::uses(&script.statements, "undo");
        check::mistakes(&script, text, &self.environment).into_iter().next().map_or(Ok(script.statements), Err)
    }
}
