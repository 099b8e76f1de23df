//! Typed parameters. One constant both declares a parameter and reads its value.

use std::path::PathBuf;

use super::{Call, Value, Variable};
use crate::data::{Frame, readable};
use crate::diagnostic::{At, Result, fail, mistake, or_list, some_of, thousands};
use crate::syntax::{Expr, ExprKind, Name};

#[derive(Debug, Clone, Copy)]
pub struct Spec {
    pub name: &'static str,
    pub about: &'static str,
    pub kind: Kind,
    /// A number or a word, as it would be typed.
    pub default: Option<&'static str>,
    pub required: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// Strictly between the two bounds.
    Number(f64, f64),
    /// From the first bound to the second.
    Whole(usize, usize),
    /// A share, or a percentage.
    Level,
    Flag,
    Choice(&'static [&'static str]),
    Text,
    Path,
    Name,
    Expression,
    Expressions,
    Column,
    Columns,
    Formula,
    Dataset,
    /// One value of the statement's first column.
    Value,
    /// The names of models or other results.
    Results,
    /// Free words, which are not evaluated.
    Words,
}

impl Kind {
    /// Whether it takes all of a statement's remaining arguments.
    pub fn is_plural(self) -> bool {
        matches!(self, Kind::Columns | Kind::Expressions | Kind::Results | Kind::Words)
    }
}

/// An option with a few named values. Declare one with [`choice!`].
pub trait Choice: Copy + PartialEq + 'static {
    const WORDS: &'static [&'static str];
    const VALUES: &'static [Self];

    fn word(self) -> &'static str {
        Self::WORDS[Self::VALUES.iter().position(|value| *value == self).unwrap_or_default()]
    }
}

/// Declares an enum whose variants are typed as words, or gives words to one that exists.
macro_rules! choice {
    ($visibility:vis enum $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        $visibility enum $name { $($variant),+ }
        $crate::runtime::choice!(for $name { $($variant = $word),+ });
    };
    (for $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        impl $crate::runtime::Choice for $name {
            const WORDS: &'static [&'static str] = &[$($word),+];
            const VALUES: &'static [Self] = &[$(Self::$variant),+];
        }
    };
}
pub(crate) use choice;

/// Reads the expressions given for a parameter. There is at least one.
type Reader<T> = fn(&Call, &Spec, &[&Expr]) -> Result<T>;

pub struct Parameter<T> {
    pub spec: Spec,
    pub(super) read: Reader<T>,
}

type Words = &'static str;

impl<T> Parameter<T> {
    const fn new(name: Words, about: Words, kind: Kind, read: Reader<T>) -> Self {
        Self { spec: Spec { name, about, kind, default: None, required: false }, read }
    }

    pub const fn or(mut self, default: Words) -> Self {
        self.spec.default = Some(default);
        self
    }

    pub const fn required(mut self) -> Self {
        self.spec.required = true;
        self
    }
}

fn read_number(call: &Call, spec: &Spec, given: &[&Expr]) -> Result<f64> {
    spec.check_number(call.scope().number(given[0])?).at(given[0].span)
}

fn read_choice(call: &Call, spec: &Spec, given: &[&Expr]) -> Result<usize> {
    let expr = given[0];
    match expr.word() {
        Some(word) if spec.position(word).is_some() || !call.environment.names.contains_key(word) => {
            spec.check_word(word, expr)
        }
        _ => match call.scope().vector(expr)? {
            truth if truth.is_truth => {
                spec.check_word(if call.scope().number(expr)? == 1.0 { "true" } else { "false" }, expr)
            }
            other => spec.check_word(&other.single().map(|cell| cell.to_string()).unwrap_or_default(), expr),
        },
    }
}

impl Parameter<f64> {
    pub const fn number(name: Words, about: Words) -> Self {
        Self::between(name, f64::NEG_INFINITY, f64::INFINITY, about)
    }

    pub const fn between(name: Words, low: f64, high: f64, about: Words) -> Self {
        Self::new(name, about, Kind::Number(low, high), read_number)
    }

    pub const fn level(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Level, read_number)
    }
}

impl Parameter<usize> {
    pub const fn whole(name: Words, least: usize, most: usize, about: Words) -> Self {
        Self::new(name, about, Kind::Whole(least, most), |call, spec, given| {
            Ok(read_number(call, spec, given)? as usize)
        })
    }
}

impl Parameter<bool> {
    pub const fn flag(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Flag, |call, spec, given| Ok(read_choice(call, spec, given)? == 0))
    }
}

impl<T: Choice> Parameter<T> {
    pub const fn choice(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Choice(T::WORDS), |call, spec, given| {
            Ok(T::VALUES[read_choice(call, spec, given)?])
        })
    }
}

impl Parameter<String> {
    /// The value as it is spelt.
    pub const fn value(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Value, |call, _, given| {
            Ok(call.scope().vector(given[0])?.single().map(|cell| cell.to_string()).unwrap_or_default())
        })
    }

    pub const fn text(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Text, |call, _, given| call.scope().text(given[0]))
    }
}

impl Parameter<PathBuf> {
    pub const fn path(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Path, |call, _, given| {
            Ok(crate::files::locate(call.host.folder, &call.scope().text(given[0])?))
        })
    }
}

fn read_name(call: &Call, given: &Expr) -> Result<Name> {
    let text = given.word().map_or_else(|| call.scope().text(given), |word| Ok(word.into()))?;
    Ok(Name { text, span: given.span })
}

impl Parameter<Name> {
    /// A name that the command will make or look up itself.
    pub const fn name(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Name, |call, _, given| read_name(call, given[0]))
    }
}

impl Parameter<Vec<Name>> {
    /// One such name, or a list of them.
    pub const fn names(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Name, |call, _, given| {
            given[0].items().iter().map(|item| read_name(call, item)).collect()
        })
    }
}

impl Parameter<Expr> {
    pub const fn expression(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Expression, |_, _, given| Ok(given[0].clone()))
    }

    pub const fn formula(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Formula, |_, _, given| Ok(given[0].clone()))
    }
}

impl Parameter<Vec<Expr>> {
    /// Arguments of a plural kind, left for the command to evaluate.
    pub const fn unread(name: Words, kind: Kind, about: Words) -> Self {
        Self::new(name, about, kind, |_, _, given| Ok(given.iter().copied().cloned().collect()))
    }
}

impl Parameter<Variable> {
    pub const fn column(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Column, |call, _, given| call.scope().variable(given[0]))
    }
}

impl Parameter<Vec<Variable>> {
    pub const fn columns(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Columns, |call, _, given| call.scope().variables(given.iter().copied()))
    }
}

impl Parameter<Vec<String>> {
    pub const fn column_names(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Columns, |call, _, given| call.scope().column_names(given.iter().copied()))
    }
}

impl Parameter<Frame> {
    pub const fn dataset(name: Words, about: Words) -> Self {
        Self::new(name, about, Kind::Dataset, |call, _, given| dataset_named(call.scope(), given[0]))
    }
}

/// The dataset, or the table of a result, that `expr` names.
pub(super) fn dataset_named(scope: super::Scope, expr: &Expr) -> Result<Frame> {
    let environment = scope.environment;
    let name = expr.word().map_or_else(|| expr.to_string(), String::from);
    let known = environment.names_where(|value| matches!(value, Value::Data(_)));
    let value = super::Scope { frame: None, ..scope }.evaluate(expr);
    match value {
        _ if known.contains(&name.as_str()) => environment.dataset(&name).ok_or_else(super::Environment::no_data),
        Ok(Value::Unknown) => fail!("unknown_yet", "`{name}` is not known until the script runs"; "Run it."),
        Ok(Value::Data(data)) => Ok(Frame::new(name, data)),
        Ok(Value::Result(result)) => fail!(expr.span, "unknown_dataset", "`{name}` is a result, not a dataset";
            "Name one of its tables: {}.", or_list(result.tables().iter().map(|(key, _)| format!("{name}.{key}")))),
        Err(mistake) if mistake.code == "unknown_field" => Err(mistake),
        _ if name.contains('.') && expr.name().is_none() => {
            fail!(expr.span, "unknown_dataset", "There is no dataset `{name}`"; "To read a file, type load \"{name}\".")
        }
        _ if known.is_empty() => Err(super::Environment::no_data().at(expr.span)),
        _ => {
            let listed = format!("The datasets are {}.", some_of(&known));
            Err(mistake!("unknown_dataset", "There is no dataset `{name}`").suggest(expr.span, &name, known, listed))
        }
    }
}

impl Spec {
    pub fn words(&self) -> &'static [&'static str] {
        match self.kind {
            Kind::Choice(words) => words,
            Kind::Flag => &["true", "false"],
            _ => &[],
        }
    }

    fn position(&self, word: &str) -> Option<usize> {
        self.words().iter().position(|known| known.eq_ignore_ascii_case(word))
    }

    fn check_word(&self, word: &str, expr: &Expr) -> Result<usize> {
        self.position(word).ok_or_else(|| {
            let choices = or_list(self.words());
            let unknown = mistake!("unknown_choice", "`{}` is {choices}, not `{word}`", self.name);
            unknown.suggest(
                expr.span,
                word,
                self.words().iter().copied(),
                format!("For example: {}={}", self.name, self.words()[0]),
            )
        })
    }

    fn check_number(&self, value: f64) -> Result<f64> {
        let fits = match self.kind {
            Kind::Number(low, high) => low < value && value < high,
            Kind::Whole(least, most) => value.fract() == 0.0 && (least as f64..=most as f64).contains(&value),
            Kind::Level if (50.0..100.0).contains(&value) => return Ok(value / 100.0),
            Kind::Level => (0.5..1.0).contains(&value),
            _ => true,
        };
        if !fits {
            let example = self.default.map_or(String::new(), |default| format!(" The default is {default}."));
            fail!("bad_value", "`{}` must be {}, not {}", self.name, self.accepts(), readable(value, 15); "{}.{example}", self.about);
        }
        Ok(value)
    }

    /// Finds what can be found wrong with a value without evaluating it.
    pub(super) fn check_literal(&self, expr: &Expr, is_bound: &dyn Fn(&str) -> bool) -> Result<()> {
        let is_number = matches!(self.kind, Kind::Number(..) | Kind::Whole(..) | Kind::Level);
        match (&expr.kind, expr.literal_number(), expr.word()) {
            (_, Some(value), _) if is_number => self.check_number(value).map(drop).at(expr.span),
            (ExprKind::Text(_), ..) if is_number => {
                fail!(expr.span, "wrong_type", "`{}` takes a number, without quotes", self.name; "{}.", self.about)
            }
            (.., Some(word)) if !self.words().is_empty() && !is_bound(word) => self.check_word(word, expr).map(drop),
            (_, Some(_), _) if !self.words().is_empty() => self.check_word(&expr.to_string(), expr).map(drop),
            _ => Ok(()),
        }
    }

    /// What it takes, in words.
    pub fn accepts(&self) -> String {
        match self.kind {
            Kind::Number(low, _) if low.is_infinite() => "a number".into(),
            Kind::Number(low, high) if high.is_infinite() => format!("a number above {low}"),
            Kind::Number(low, high) => format!("a number between {low} and {high}"),
            Kind::Whole(least, most) => format!("a whole number from {} to {}", thousands(least), thousands(most)),
            Kind::Level => "a level such as 90 or .9".into(),
            Kind::Flag | Kind::Choice(_) => or_list(self.words()),
            Kind::Text => "text".into(),
            Kind::Path => "a file".into(),
            Kind::Name => "a name".into(),
            Kind::Expression => "an expression".into(),
            Kind::Expressions => "expressions".into(),
            Kind::Column => "a column".into(),
            Kind::Columns => "columns".into(),
            Kind::Formula => "a formula".into(),
            Kind::Dataset => "a dataset".into(),
            Kind::Value => "a level".into(),
            Kind::Results => "names of results".into(),
            Kind::Words => "a word or two".into(),
        }
    }
}
