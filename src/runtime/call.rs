//! One run of a command: its arguments, its rows, and the environment to read.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::parameter::dataset_named;
use super::{Analysis, Bound, Effects, Environment, Finding, Parameter, Scope, Settings, Subject, Value, Variable};
use crate::data::{Column, Frame, Groups, Rows};
use crate::diagnostic::{At, Result, Span, fail, mistake, some_of};
use crate::report::{Group, Note};
use crate::syntax::{ClauseKind, Expr, ExprKind, Name};

/// The columns that a script can reach.
#[derive(Debug, Clone)]
pub enum Reach {
    Everything,
    /// In lower case.
    Named(HashSet<String>),
}

impl Reach {
    pub fn includes(&self, column: &str) -> bool {
        match self {
            Reach::Everything => true,
            Reach::Named(names) => names.contains(&column.to_lowercase()),
        }
    }
}

/// What a command may know about the script that it is in.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    /// Where relative paths start.
    pub folder: &'a Path,
    pub reach: &'a Reach,

    pub journal: &'a [super::Entry],
    /// Where files go, if the real ones must be left alone.
    pub sandbox: Option<&'a crate::files::Sandbox>,
}

impl Host<'_> {
    pub fn path_to_write(&self, path: &Path) -> std::path::PathBuf {
        self.sandbox.map_or_else(|| path.into(), |sandbox| sandbox.divert(path))
    }
}

#[derive(Clone)]
pub struct Call<'a> {
    pub bound: &'a Bound<'a>,
    pub environment: &'a Environment,
    pub effects: &'a Effects,
    pub host: Host<'a>,
    /// The rows that `on`, `where` and `by` choose, for a command that works on data.
    pub frame: Option<Frame>,
    /// The `by` columns of this run, or of the model that it works on, with their values.
    pub group: &'a [(String, Column)],
    /// The model or result that the command works on.
    pub finding: Option<Arc<dyn Finding>>,
}

impl<'a> Call<'a> {
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(self.environment, self.effects, self.frame.as_ref())
    }

    pub fn frame(&self) -> Result<&Frame> {
        self.scope().frame()
    }

    pub fn settings(&self) -> Settings {
        self.environment.settings
    }

    pub fn note(&self, code: &'static str, text: impl Into<String>) {
        self.effects.note(Note::new(code, text));
    }

    pub fn warn(&self, code: &'static str, text: impl Into<String>) {
        self.effects.note(Note::warning(code, text));
    }

    pub fn has<T>(&self, parameter: &Parameter<T>) -> bool {
        !self.bound.values_of(&parameter.spec).is_empty()
    }

    /// The value, if the statement gives one.
    pub fn given<T>(&self, parameter: &Parameter<T>) -> Result<Option<T>> {
        match self.bound.values_of(&parameter.spec) {
            [] => Ok(None),
            values => (parameter.read)(self, &parameter.spec, values).map(Some).at(self.span_of(parameter)),
        }
    }

    /// The value that is given, or else the default.
    pub fn get<T>(&self, parameter: &Parameter<T>) -> Result<T> {
        self.given(parameter)?.map_or_else(|| self.default(parameter), Ok)
    }

    pub fn default<T>(&self, parameter: &Parameter<T>) -> Result<T> {
        let Some(default) = parameter.spec.default else { return Err(self.bound.command.lacks(&parameter.spec)) };
        let kind = default.parse().map_or_else(|_| ExprKind::Name(default.into()), ExprKind::Number);
        (parameter.read)(self, &parameter.spec, &[&Expr { kind, span: self.bound.sentence.span }])
    }

    /// Where a parameter is given, or else the whole statement.
    pub fn span_of<T>(&self, parameter: &Parameter<T>) -> Span {
        match self.bound.values_of(&parameter.spec) {
            [] => self.bound.sentence.span,
            [only] => only.span,
            [first, .., last] => first.span.to(last.span),
        }
    }

    /// Refuses an option that would have no effect, so that it is not ignored in silence.
    pub fn refuse<T>(&self, parameter: &Parameter<T>, because: &str) -> Result<()> {
        if self.has(parameter) {
            fail!(self.span_of(parameter), "unused_option", "`{}` has no effect {because}", parameter.spec.name; "Remove it.");
        }
        Ok(())
    }

    /// The columns that are given, or else all of numbers that are not grouped by.
    pub fn columns_or_numbers(&self, parameter: &Parameter<Vec<Variable>>) -> Result<Vec<Variable>> {
        let variables = self.given(parameter)?.map_or_else(|| self.number_columns(), Ok)?;
        for Variable { label, column, .. } in &variables {
            let Some(extent) = column.as_numbers().map(crate::data::Numbers::extent) else { continue };
            if column.is_categorical() {
                self.warn("category_as_number", format!("`{label}` is a category, but its codes are used as amounts here. `frequencies` counts its groups."));
            } else if extent.min < extent.max && extent.max - extent.min < 1e-14 * extent.max.abs() {
                self.warn(
                    "constant",
                    format!("`{label}` varies only in its last digit, which is rounding. Treat it as a constant."),
                );
            }
        }
        Ok(variables)
    }

    pub fn number_columns(&self) -> Result<Vec<Variable>> {
        let all = self.scope().variables([&Expr { kind: ExprKind::Everything, span: self.bound.sentence.span }])?;
        let free = all.into_iter().filter(|variable| self.group.iter().all(|(name, _)| *name != variable.label));
        let (numbers, others): (Vec<_>, Vec<_>) = free.partition(|variable| variable.column.type_name() == "number");
        if numbers.is_empty() {
            fail!("wrong_type", "{} has no column of numbers", self.frame()?.name; "`columns` shows the type of each.");
        }
        if !others.is_empty() {
            self.note(
                "columns_skipped",
                format!("Left out what is not a number: {}.", some_of(others.iter().map(|other| &other.label))),
            );
        }
        Ok(numbers)
    }

    /// The `name = value` pairs, of which there must be some.
    pub fn assignments(&self) -> Result<&[(&'a Name, &'a Expr)]> {
        let command = self.bound.command;
        if self.bound.assignments.is_empty() {
            fail!("missing_argument", "`{}` needs a name, `=` and a value", command.name; "It is written: {}", command.shape());
        }
        Ok(&self.bound.assignments)
    }

    pub fn clause(&self, kind: ClauseKind) -> Option<&'a [Expr]> {
        self.bound.sentence.clause(kind).map(|clause| &clause.values[..])
    }

    /// The `by` columns and their groups. A note says how many rows are in none.
    pub fn groups(&self) -> Result<Option<(Vec<Variable>, Groups)>> {
        let Some(exprs) = self.clause(ClauseKind::By) else { return Ok(None) };
        let keys = self.scope().variables(exprs)?;
        if keys.is_empty() {
            fail!(exprs[0].span, "missing_argument", "`by` needs a column"; "For example: by sex");
        }
        keys.iter().try_for_each(Variable::check_type)?;
        self.scope().complete_rows(&keys)?;
        let groups = Groups::of(&keys.iter().map(|key| key.column.clone()).collect::<Vec<_>>());
        Ok(Some((keys, groups)))
    }

    pub fn group_names(&self) -> Vec<String> {
        self.group.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The name after `as`.
    pub fn new_name(&self) -> Option<&'a str> {
        self.clause(ClauseKind::As)?[0].name()
    }

    /// The dataset after `on`, if there is one.
    pub fn named_dataset(&self) -> Result<Option<Frame>> {
        self.clause(ClauseKind::On).map(|named| dataset_named(self.scope(), &named[0])).transpose()
    }

    /// The rows of `frame` that `where` keeps.
    pub fn filtered(&self, frame: Frame) -> Result<Frame> {
        let Some([condition]) = self.clause(ClauseKind::Where) else { return Ok(frame) };
        Ok(frame.narrow(&self.scope().on(&frame).rows_where(condition)?))
    }

    /// Refuses a frame that `where` has left empty.
    pub fn check_rows(&self, frame: &Frame) -> Result<()> {
        match self.clause(ClauseKind::Where) {
            Some([condition]) if frame.is_empty() => {
                fail!(condition.span, "no_rows", "No rows of {} meet the condition `{condition}`", frame.name;
                "`columns` shows the range of each column, and `show` the values.")
            }
            _ => Ok(()),
        }
    }

    /// The rows that a model is applied to: those that `on` and `where` choose, of `usual` unless
    /// another dataset is named, and in the model's own group if it has one.
    pub fn rows_for_model(&self, usual: Option<Frame>) -> Result<Frame> {
        let frame = self.named_dataset()?.or(usual).ok_or_else(Environment::no_data)?;
        let mut frame = self.filtered(frame)?;
        self.check_rows(&frame)?;
        for (name, value) in self.group {
            if let Some(column) = frame.column(name) {
                frame = frame.narrow(&Rows::matching(frame.len(), |row| column.cell(row) == value.cell(0)));
            }
        }
        Ok(frame)
    }

    /// The model or result that is named first, or else the latest.
    pub fn subject(&self) -> Result<Arc<Analysis>> {
        let wants_model = self.bound.command.subject == Subject::Model;
        self.analysis(self.bound.subject, wants_model)
    }

    /// The result that `named` stands for, or the latest.
    pub fn analysis(&self, named: Option<&Expr>, wants_model: bool) -> Result<Arc<Analysis>> {
        let (environment, verb) = (self.environment, self.bound.command.name);
        let noun = if wants_model { "model" } else { "result" };
        let Some(expr) = named else {
            let latest = if wants_model { &environment.latest_model } else { &environment.latest_result };
            let follows_anova =
                wants_model && environment.latest_analysis.as_ref().is_some_and(|latest| latest.command == "anova");
            let advice = if follows_anova {
                "`anova` keeps no model. Fit the same one with: regress y ~ category(a) * category(b)"
            } else {
                "Fit one first, as in: regress y ~ x"
            };
            if follows_anova && latest.is_some() {
                self.note(
                    "earlier_model",
                    format!("This is of the model from before the analysis of variance. {advice}"),
                );
            }
            return latest
                .clone()
                .ok_or_else(|| mistake!("no_model", "`{verb}` needs a {noun}, and there is none yet"; "{advice}"));
        };
        let name = expr.word().unwrap_or_default();
        let suits = |value: &Value| matches!(value, Value::Result(result) if !wants_model || result.is_model());
        match environment.names.get(name) {
            Some(value @ Value::Result(result)) if suits(value) => Ok(result.clone()),
            Some(Value::Data(_)) if self.bound.command.clauses.on => {
                Err(mistake!("not_a_model", "`{name}` is a dataset, not a {noun}"; "A dataset comes after `on`.")
                    .correct(expr.span, format!("on {expr}")))
            }
            Some(other) => {
                fail!(expr.span, "not_a_model", "`{name}` is {}, not a {noun}", other.description(); "Name one when you fit it: regress y ~ x as m")
            }
            None => {
                let advice =
                    format!("Leave it out to use the latest {noun}, or name one when you fit it: regress y ~ x as m");
                Err(mistake!("unknown_name", "There is no {noun} called `{expr}`").suggest(
                    expr.span,
                    name,
                    environment.names_where(suits),
                    advice,
                ))
            }
        }
    }

    /// The finding that the command works on, if it is a `T`.
    pub fn finding_as<T: Finding>(&self) -> Option<Arc<T>> {
        <dyn Finding>::downcast(self.finding.as_ref()?)
    }

    /// The model that `named` stands for, or the latest: one for each of its groups.
    pub fn each_group<T: Finding>(&self, named: Option<&Expr>) -> Result<Vec<(Group, Arc<T>)>> {
        let analysis = self.analysis(named, true)?;
        let found = analysis.sections.iter().zip(&analysis.findings);
        Ok(found
            .filter_map(|(section, finding)| Some((section.group.clone(), <dyn Finding>::downcast(finding.as_ref()?)?)))
            .collect())
    }
}
