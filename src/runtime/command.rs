//! A command's one declaration. Checking, suggestions, help and the reference all derive from it.

use std::sync::Arc;

use super::{Call, Finding, Settings, Spec, Value};
use crate::data::{Column, Dataset, Frame};
use crate::diagnostic::{Result, Source};
use crate::report::Report;
use crate::syntax::ClauseKind;

pub struct Command {
    pub name: &'static str,
    /// What other tools call it. They are not accepted, but lead here.
    pub synonyms: &'static [&'static str],
    pub topic: Topic,
    pub summary: &'static str,
    /// What follows the name, in the shortest useful form.
    pub usage: &'static str,
    pub subject: Subject,
    pub effect: Effect,
    pub arguments: &'static [Spec],
    pub options: &'static [Spec],
    /// What `name = value` means, for a command that takes names of the user's own.
    pub assignments: Option<&'static str>,
    /// The bare words that it gives a meaning of its own, though no option lists them.
    pub words: fn() -> Vec<&'static str>,
    pub clauses: Clauses,
    /// Whether it reads no column but those that the script names, given its arguments. A file's
    /// other columns then need not be parsed.
    pub reads_only_named: bool,
    /// What it computes and how, as a [`Prose`](crate::report::Prose) template.
    pub method: &'static str,
    /// Whole scripts that run as they stand.
    pub examples: &'static [&'static str],
    pub run: fn(&Call) -> Result<Outcome>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    Data,
    Describing,
    Regression,
    Groups,
    Checking,
    Language,
}

impl Topic {
    pub const ALL: &[(Topic, &str)] = &[
        (Topic::Data, "Data"),
        (Topic::Describing, "Describing and correlating"),
        (Topic::Regression, "Regression"),
        (Topic::Groups, "Groups, counts and scales"),
        (Topic::Checking, "Checking, drawing and explaining"),
        (Topic::Language, "Values and scripts"),
    ];
}

/// What a command does to the session, for those that follow a script without running all of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// It tells of the program, and is no part of an analysis.
    Informs,
    Reports,
    /// It makes a model.
    Fits,
    /// It changes data or values in ways that its statement shows.
    Shapes,
    /// It brings in columns that only running it can name.
    Opens,
}

/// What a command works on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    /// A dataset, if it needs anything.
    Data,
    /// A model, which is named first or else is the latest. It runs once for each of the model's groups.
    Model,
    /// Likewise, any result.
    Result,
}

#[derive(Debug, Clone, Copy)]
pub struct Clauses {
    pub on: bool,
    pub filter: bool,
    pub by: By,
    pub name: As,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum By {
    No,
    /// The command is run once for each group.
    EachGroup,
    /// The command reads the columns itself.
    Own,
}

/// What `as` names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum As {
    No,
    Result,
    Dataset,
}

impl Clauses {
    pub const NONE: Clauses = Clauses { on: false, filter: false, by: By::No, name: As::No };
    pub const ROWS: Clauses = Clauses { on: true, filter: true, ..Clauses::NONE };
    pub const ANALYSIS: Clauses = Clauses { by: By::EachGroup, name: As::Result, ..Clauses::ROWS };
    pub const CHANGE: Clauses = Clauses { on: true, name: As::Dataset, ..Clauses::NONE };
    pub const RESULT: Clauses = Clauses { name: As::Result, ..Clauses::NONE };

    pub fn allow(self, kind: ClauseKind) -> bool {
        match kind {
            ClauseKind::On => self.on,
            ClauseKind::Where => self.filter,
            ClauseKind::By => self.by != By::No,
            ClauseKind::As => self.name != As::No,
        }
    }
}

impl Command {
    /// What a declaration leaves unsaid.
    pub const BASE: Command = Command {
        name: "",
        synonyms: &[],
        topic: Topic::Language,
        summary: "",
        usage: "",
        subject: Subject::Data,
        effect: Effect::Reports,
        arguments: &[],
        options: &[],
        assignments: None,
        words: Vec::new,
        clauses: Clauses::NONE,
        reads_only_named: false,
        method: "",
        examples: &[],
        run: |_| Ok(Outcome::default()),
    };

    pub fn shape(&self) -> String {
        format!("{} {}", self.name, self.usage).trim_end().into()
    }
}

/// What a command gives back. It changes nothing itself: the session commits the changes.
#[derive(Default)]
pub struct Outcome {
    pub report: Report,
    pub finding: Option<Arc<dyn Finding>>,
    pub changes: Vec<Change>,
}

pub enum Change {
    Bind(String, Value),
    /// Makes a dataset the current one.
    Use(String),
    /// Puts a model's values into some rows of a new column. Each group of a `by` adds its own rows.
    Save {
        rows: Frame,
        name: String,
        values: Column,
    },
    /// Adds rows to a dataset, or makes it of them.
    Append(String, Dataset),
    Settings(Settings),
    Seed(u64),
    /// Takes back the latest change to the data.
    Undo,
    /// Runs another script.
    Run(Source),
    /// Says that a data file was read, or written.
    Read(std::path::PathBuf),
    Wrote(std::path::PathBuf),
}

impl Outcome {
    pub fn with_finding(mut self, finding: impl Finding) -> Outcome {
        self.finding = Some(Arc::new(finding));
        self
    }

    pub fn changing(mut self, change: Change) -> Outcome {
        self.changes.push(change);
        self
    }

    /// Puts `data` under `name`.
    pub fn storing(self, name: &str, data: Dataset) -> Outcome {
        self.changing(Change::Bind(name.into(), Value::Data(Arc::new(data))))
    }

    /// Puts `data` under `name`, and makes it current.
    pub fn opening(self, name: &str, data: Dataset) -> Outcome {
        self.storing(name, data).changing(Change::Use(name.into()))
    }
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Outcome {
        Outcome { report, ..Outcome::default() }
    }
}
