//! Where an expression is evaluated, and what its names mean there.

use std::cell::RefCell;

use super::tape::Tape;
use super::{Environment, Value, Vector, fields, foreign, functions};
use crate::data::{Frame, Groups, Rows};
use crate::diagnostic::{Diagnostic, Result, Span, and_list, did_you_mean, fail, mistake, nearest, some_of};
use crate::report::Note;
use crate::stats::random::Stream;
use crate::syntax::{Expr, RESERVED_WORDS, spell_name};

/// What evaluating leaves behind, besides its value.
#[derive(Debug, Default)]
pub struct Effects {
    notes: RefCell<Vec<Note>>,
    pub streams_used: std::cell::Cell<u64>,
}

impl Effects {
    pub fn note(&self, note: Note) {
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take_notes(&self) -> Vec<Note> {
        self.notes.take()
    }
}

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub environment: &'a Environment,
    pub effects: &'a Effects,
    pub frame: Option<&'a Frame>,
    /// Summaries are taken within these.
    pub groups: Option<&'a Groups>,
    /// Summaries look only at these rows of the frame.
    pub sample: Option<&'a Rows>,
    /// The arguments of the user's function that is being evaluated.
    pub(super) locals: &'a [(&'a str, Value)],
    pub(super) depth: usize,
    pub(super) tape: Option<&'a Tape<'a>>,
}

const CONSTANTS: [(&str, f64); 4] =
    [("true", 1.0), ("false", 0.0), ("missing", f64::NAN), ("pi", std::f64::consts::PI)];

impl<'a> Scope<'a> {
    pub fn new(environment: &'a Environment, effects: &'a Effects, frame: Option<&'a Frame>) -> Self {
        Scope { environment, effects, frame, groups: None, sample: None, locals: &[], depth: 0, tape: None }
    }

    pub fn on<'b>(self, frame: &'b Frame) -> Scope<'b>
    where
        'a: 'b,
    {
        Scope { frame: Some(frame), groups: None, sample: None, ..self }
    }

    pub fn within<'b>(self, groups: Option<&'b Groups>) -> Scope<'b>
    where
        'a: 'b,
    {
        Scope { groups, ..self }
    }

    pub fn sampling<'b>(self, sample: &'b Rows) -> Scope<'b>
    where
        'a: 'b,
    {
        Scope { sample: Some(sample), ..self }
    }

    /// With some names of its own, which come before all others.
    pub fn knowing<'b>(self, locals: &'b [(&'b str, Value)]) -> Scope<'b>
    where
        'a: 'b,
    {
        Scope { locals, ..self }
    }

    /// Random numbers that nothing else has used.
    pub fn stream(self) -> Stream {
        let (next, used) = (self.environment.stream, &self.effects.streams_used);
        Stream { number: next.number + used.replace(used.get() + 1), ..next }
    }

    pub fn frame(self) -> Result<&'a Frame> {
        self.frame.ok_or_else(Environment::no_data)
    }

    /// What a name stands for. A column comes back as [`Value::Column`], not yet read.
    /// `row` is the label that the value is about to be indexed by.
    pub fn resolve(self, name: &str, span: Span, row: Option<&str>) -> Result<Value> {
        if let Some((_, value)) = self.locals.iter().find(|(local, _)| *local == name) {
            return Ok(value.clone());
        }
        self.remembered(|scope| scope.look_up(name, span, row))
    }

    fn look_up(self, name: &str, span: Span, row: Option<&str>) -> Result<Value> {
        let names = &self.environment.names;
        if self.frame.is_some_and(|frame| frame.data.columns.contains_key(name)) {
            return match names.get(name) {
                Some(Value::Column(other)) if other == name => Ok(Value::Column(name.into())),
                Some(Value::Vector(_) | Value::Column(_)) => {
                    fail!(span, "ambiguous_name", "`{name}` is both a column and a value of your own";
                    "Give the value another name where `let` or `for` makes it, such as {name}_value.")
                }
                _ => Ok(Value::Column(name.into())),
            };
        }
        let ends = std::iter::once(name.len()).chain(name.rmatch_indices('.').map(|(at, _)| at));
        for end in ends {
            let local = self.locals.iter().find(|(local, _)| *local == &name[..end]).map(|(_, value)| value);
            if let Some(value) = local.or_else(|| names.get(&name[..end])) {
                return fields::follow(value.clone(), name, end, span, row);
            }
        }
        match &self.frame.map(|frame| frame.data.names_like(name)).unwrap_or_default()[..] {
            [only] => return Ok(Value::Column(only.to_string())),
            [] => {}
            several => {
                fail!(span, "ambiguous_name", "`{name}` could mean {}", crate::diagnostic::or_list(several); "Type it in the letter case of the one you mean.")
            }
        }
        match CONSTANTS.iter().position(|(word, _)| word.eq_ignore_ascii_case(name)) {
            Some(at) => Ok(Vector { is_truth: at < 2, ..Vector::number(CONSTANTS[at].1) }.into()),
            None => Err(self.unknown_name(name, span)),
        }
    }

    /// The column that a name stands for, as the dataset spells it.
    pub fn column_name(self, name: &str, span: Span) -> Result<String> {
        let frame = self.frame()?;
        match self.resolve(name, span, None)? {
            Value::Column(column) if frame.data.columns.contains_key(&column) => Ok(column),
            Value::Column(column) => Err(self.unknown_name(&column, span)),
            other => {
                fail!(span, "not_a_column", "`{name}` is {}, not a column", other.description(); "The columns are {}.", some_of(frame.data.names()))
            }
        }
    }

    /// An expression as results label it, with columns as the dataset spells them.
    pub fn label(self, expr: &Expr) -> String {
        expr.spell(&|name| match (Scope { tape: None, ..self }).look_up(name, expr.span, None) {
            Ok(Value::Column(column)) => column,
            _ => name.into(),
        })
    }

    pub(super) fn unknown_name(self, name: &str, span: Span) -> Diagnostic {
        let environment = self.environment;
        let columns = || self.frame.into_iter().flat_map(|frame| frame.data.names());
        let unknown = match self.frame {
            Some(frame) => mistake!("unknown_column", "There is no column `{name}` in {}", frame.name),
            None => mistake!("unknown_name", "Nothing is called `{name}`"),
        }
        .at(span);
        let has_it = |value: &Value| matches!(value, Value::Data(data) if data.names().any(|known| known == name));
        let elsewhere = environment.names_where(has_it);
        let is_level = |column: &crate::data::Column| column.as_texts().is_some_and(|texts| texts.words.contains(name));
        let (head, fields) = name.split_at(name.find('.').unwrap_or(name.len()));
        let bound = || environment.names.keys().map(String::as_str);
        if RESERVED_WORDS.contains(&name.to_lowercase().as_str()) {
            unknown.help("The words of the language are typed in lower case.").correct(span, name.to_lowercase())
        } else if let Some(ours) = foreign::constant(name) {
            unknown.help(format!("statscript writes {name} as `{ours}`.")).correct(span, ours)
        } else if ["with", "vs", "against"].contains(&name.to_lowercase().as_str()) {
            unknown.help("Columns are listed with only spaces between them.").correct(span, "")
        } else if let Some(spaced) =
            columns().find(|known| known.strip_prefix(name).is_some_and(|rest| rest.starts_with(' ')))
        {
            unknown.help(format!("A name with spaces goes in backticks: {}", spell_name(spaced)))
        } else if let Some(other) = elsewhere.first() {
            unknown.help(format!("It is in {}. Add `on {other}`, or switch with `use {other}`.", and_list(&elsewhere)))
        } else if self.frame.is_some_and(|frame| frame.data.columns.values().any(is_level)) {
            unknown.help("It is a value in the data, and text goes in quotes.").correct(span, format!("\"{name}\""))
        } else if let Some(bare) = name.strip_prefix("i.").filter(|bare| columns().any(|known| known == *bare)) {
            unknown.help("`category` makes a predictor categorical.").correct(span, format!("category({bare})"))
        } else if let Some(near) = nearest(name, columns().chain(bound())) {
            let near = spell_name(near);
            unknown.help(did_you_mean(&near)).correct(span, near)
        } else if let Some(near) = nearest(head, bound()) {
            unknown.help(did_you_mean(near)).correct(span, format!("{near}{fields}"))
        } else if let Some(function) = functions::find(name) {
            unknown.help(format!(
                "`{name}` is a function, and needs brackets with no space before them: {}.",
                function.usage()
            ))
        } else if !fields.is_empty() && environment.latest_result.is_some() {
            unknown.help(format!("To name a result, end its command with `as {head}`."))
        } else if self.frame.is_some() && columns().next().is_none() {
            unknown.help("It has no columns yet. `compute` makes one.")
        } else if self.frame.is_some() {
            unknown.help(format!("Its columns are {}.", some_of(columns().map(spell_name))))
        } else {
            unknown.help(format!(
                "If it is a column, first load \"file.csv\". To make a value, type let {} = 1.",
                spell_name(name)
            ))
        }
    }
}
