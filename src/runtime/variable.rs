//! The columns, or expressions over them, that a command analyses.

use super::evaluate::{numbers_in, refuse_doubt};
use super::{Scope, Shape};
use crate::data::{Column, Factor, Numbers, Rows};
use crate::diagnostic::{At, Result, Span, count, fail, some_of, thousands};
use crate::report::Note;
use crate::syntax::{Expr, ExprKind, Operator, spell_name};

#[derive(Debug, Clone)]
pub struct Variable {
    /// As results show it.
    pub label: String,
    /// As it can be typed.
    pub spelling: String,
    /// A value for each row of the frame.
    pub column: Column,
    pub span: Span,
}

/// Refuses values whose squares would overflow or vanish. `size` is the largest of them.
pub fn check_squarable(label: impl std::fmt::Display, size: f64) -> Result<()> {
    if !(1e-120..1e120).contains(&size) {
        fail!("bad_value", "The values of `{label}` are too {} to square", if size > 1.0 { "large" } else { "small" }; "Put it in other units with `compute`.");
    }
    Ok(())
}

pub(super) fn check_spread(label: impl std::fmt::Display, numbers: &Numbers) -> Result<()> {
    match numbers.extent().largest() {
        0.0 => Ok(()),
        size => check_squarable(label, size),
    }
}

impl Variable {
    pub fn numbers(&self) -> Result<Numbers> {
        numbers_in(&self.column, &self.spelling).at(self.span)
    }

    /// Its numbers, for work that takes their variance.
    pub fn squarable(&self) -> Result<Numbers> {
        let numbers = self.numbers()?;
        check_spread(&self.label, &numbers).at(self.span).map(|()| numbers)
    }

    pub fn check_type(&self) -> Result<()> {
        refuse_doubt(&self.column, &self.spelling).at(self.span)
    }

    pub fn factor(&self) -> Result<Factor> {
        self.check_type().map(|()| Factor::of(&self.column))
    }

    pub fn take(&self, rows: &Rows) -> Variable {
        Variable { column: self.column.take(rows), ..self.clone() }
    }
}

impl Scope<'_> {
    pub fn variable(self, expr: &Expr) -> Result<Variable> {
        self.frame().at(expr.span)?;
        let vector = self.vector(expr)?;
        if vector.shape == Shape::One {
            match expr.word().filter(|_| expr.name().is_none()) {
                Some(word) => return Err(crate::diagnostic::mistake!("not_a_column", "{expr} is text, not a column"; "A column's name goes without quotes, or in backticks if it has spaces.").correct(expr.span, spell_name(word))),
                None => fail!(expr.span, "not_a_column", "`{expr}` is one value, not a column"; "Name a column. `columns` lists them."),
            }
        }
        self.stretched(&vector, expr)
    }

    /// The value of `expr` as a variable, repeated for each row if need be.
    pub(super) fn stretched(self, vector: &super::Vector, expr: &Expr) -> Result<Variable> {
        let label = self.label(expr);
        let spelling = if expr.name().is_some() { spell_name(&label) } else { expr.to_string() };
        Ok(Variable { label, spelling, column: self.for_each_row(vector, expr)?, span: expr.span })
    }

    /// The columns from `first` to `last` in file order, as names.
    pub fn column_range(self, first: &Expr, last: &Expr) -> Result<Vec<Expr>> {
        let span = first.span.to(last.span);
        let columns = &self.frame().at(span)?.data.columns;
        let position = |end: &Expr| match end.name() {
            Some(name) => Ok(columns.get_index_of(&self.column_name(name, end.span)?).unwrap_or_default()),
            None => {
                fail!(end.span, "not_a_column", "A range of columns needs a column's name at each end"; "For example: q1..q5")
            }
        };
        let (from, to) = (position(first)?, position(last)?);
        if from > to {
            return Err(crate::diagnostic::mistake!("bad_range", "`{last}` comes before `{first}` in the data"; "A range runs in the order of the file.").correct(span, format!("{last}..{first}")));
        }
        Ok(columns
            .keys()
            .take(to + 1)
            .skip(from)
            .map(|name| Expr { kind: ExprKind::Name(name.clone()), span })
            .collect())
    }

    /// Opens lists, ranges of columns and `.`, so that each expression is one column.
    pub fn spread_columns<'e>(self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Expr>> {
        let mut spread = Vec::new();
        for expr in exprs {
            match (&expr.kind, expr.sides(Operator::Range)) {
                (_, Some((first, last))) => spread.extend(self.column_range(first, last)?),
                (ExprKind::List(items), _) => spread.extend(self.spread_columns(items)?),
                (ExprKind::Everything, _) => {
                    let names = self.frame().at(expr.span)?.data.columns.keys();
                    spread.extend(names.map(|name| Expr { kind: ExprKind::Name(name.clone()), span: expr.span }));
                }
                _ => spread.push(expr.clone()),
            }
        }
        Ok(spread)
    }

    pub fn variables<'e>(self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Variable>> {
        self.spread_columns(exprs)?.iter().map(|expr| self.variable(expr)).collect()
    }

    /// The columns that an expression mentions.
    pub fn columns_in(self, expr: &Expr) -> Vec<String> {
        let mut found = Vec::new();
        expr.walk(&mut |part| found.extend(part.name().and_then(|name| self.column_name(name, part.span).ok())));
        found
    }

    /// The names of whole columns, for commands that cannot use an expression.
    pub fn column_names<'e>(self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<String>> {
        let name = |expr: &Expr| match expr.name() {
            Some(name) => self.column_name(name, expr.span),
            None => {
                fail!(expr.span, "not_a_column", "`{expr}` is not the name of a column"; "Name a column without quotes, or make one first with `compute`.")
            }
        };
        self.spread_columns(exprs)?.iter().map(name).collect()
    }

    /// The rows that have all of `variables`. A note says which variable cost how many.
    pub fn complete_rows<'v>(self, variables: impl IntoIterator<Item = &'v Variable> + Clone) -> Result<Rows> {
        let length = self.frame()?.len();
        let rows = Rows::complete(length, variables.clone().into_iter().map(|variable| &variable.column));
        if rows.len() < length {
            let gappy = variables
                .into_iter()
                .map(|variable| (variable, variable.column.missing()))
                .filter(|(_, missing)| *missing > 0);
            let costs = some_of(
                gappy.map(|(variable, missing)| format!("{} is missing in {}", variable.label, thousands(missing))),
            );
            if rows.is_empty() {
                fail!("too_few_rows", "No rows have a value on every variable: of {}, {costs}", count(length, "row"); "Leave out the variable with the most missing values.");
            }
            let text = format!("Left out {} of {}: {costs}.", thousands(length - rows.len()), count(length, "row"));
            self.effects.note(Note::new("rows_dropped", text));
        }
        Ok(rows)
    }
}
