//! Expressions that can be worked out again on new rows.
//!
//! While an expression is first evaluated, a tape records everything that does not come from the
//! row itself: `let` values, result fields, and the means and SDs inside `center` and `z`. Playing
//! the tape back gives new rows the same constants.

use std::cell::{Cell, RefCell};

use super::{Scope, Value, Variable};
use crate::diagnostic::Result;
use crate::syntax::Expr;

pub(super) enum Tape<'a> {
    Recording(RefCell<Vec<Value>>),
    Playing(&'a [Value], Cell<usize>),
}

#[derive(Debug, Clone)]
pub struct Recipe {
    pub expr: Expr,
    constants: Vec<Value>,
}

impl Recipe {
    /// The columns that new rows must have.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.constants
            .iter()
            .filter_map(|entry| if let Value::Column(name) = entry { Some(name.as_str()) } else { None })
    }

    /// Whether the values may depend on which rows are in the sample.
    pub fn has_constants(&self) -> bool {
        self.inputs().count() < self.constants.len()
    }

    pub fn replay(&self, scope: Scope) -> Result<Variable> {
        let tape = Tape::Playing(&self.constants, Cell::new(0));
        let scope = Scope { tape: Some(&tape), ..scope };
        scope.stretched(&scope.vector(&self.expr)?, &self.expr)
    }
}

impl Scope<'_> {
    pub fn record(self, expr: &Expr) -> Result<(Variable, Recipe)> {
        self.record_with(expr, |scope| scope.variable(expr))
    }

    /// Like [`Scope::record`], but a single value will do.
    pub fn record_any(self, expr: &Expr) -> Result<(Variable, Recipe)> {
        self.record_with(expr, |scope| scope.stretched(&scope.vector(expr)?, expr))
    }

    fn record_with(self, expr: &Expr, read: impl FnOnce(Scope) -> Result<Variable>) -> Result<(Variable, Recipe)> {
        let tape = Tape::Recording(RefCell::default());
        let variable = read(Scope { tape: Some(&tape), ..self })?;
        let constants = if let Tape::Recording(entries) = tape { entries.into_inner() } else { Vec::new() };
        Ok((variable, Recipe { expr: expr.clone(), constants }))
    }

    /// Gives what `compute` gave when the tape was recorded.
    pub(super) fn remembered(self, compute: impl FnOnce(Scope) -> Result<Value>) -> Result<Value> {
        if let Some(Tape::Playing(entries, next)) = self.tape
            && let Some(entry) = entries.get(next.replace(next.get() + 1))
        {
            return Ok(entry.clone());
        }
        let value = compute(Scope { tape: None, ..self })?;
        if let Some(Tape::Recording(entries)) = self.tape {
            entries.borrow_mut().push(value.clone());
        }
        Ok(value)
    }

    pub(super) fn is_replaying(self) -> bool {
        matches!(self.tape, Some(Tape::Playing(..)))
    }
}
