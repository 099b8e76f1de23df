//! One call of a built-in function, and the ways that functions apply themselves to their arguments.

use super::Function;
use crate::data::Numbers;
use crate::diagnostic::{Result, Span, fail, mistake};
use crate::parallel;
use crate::runtime::{Scope, Shape, Value, Vector, foreign};
use crate::syntax::{Argument, Expr};

pub(super) struct Invocation<'a> {
    pub scope: Scope<'a>,
    pub function: &'static Function,
    /// The expressions given for each parameter.
    pub arguments: Vec<Vec<&'a Expr>>,
    pub span: Span,
}

pub(super) fn match_arguments<'a>(
    function: &Function,
    given: &'a [Argument],
    span: Span,
) -> Result<Vec<Vec<&'a Expr>>> {
    let Function { name, parameters, .. } = function;
    let bare = || parameters.iter().map(|parameter| parameter.trim_end_matches(['?', '.']));
    let usage = || format!("It is written {}. {}.", function.usage(), function.summary);
    let mut matched: Vec<Vec<&Expr>> = vec![Vec::new(); parameters.len()];
    for argument in given {
        let open = |at: &usize| matched[*at].is_empty() || parameters[*at].ends_with("...");
        let slot = match &argument.name {
            Some(option) => {
                Some(bare().position(|known| known.eq_ignore_ascii_case(&option.text)).ok_or_else(|| {
                    let advice = foreign::option(&option.text).map_or_else(usage, String::from);
                    mistake!("unknown_option", "`{name}` has no option `{}`", option.text).suggest(
                        option.span,
                        &option.text,
                        bare(),
                        advice,
                    )
                })?)
            }
            None => (0..parameters.len()).find(open),
        };
        match slot.filter(open) {
            Some(at) => matched[at].push(&argument.value),
            None => fail!(argument.span(), "wrong_arguments", "This is one value too many for `{name}`"; "{}", usage()),
        }
    }
    if let Some((_, lacking)) =
        (0..).zip(bare()).find(|(at, _)| matched[*at].is_empty() && !parameters[*at].ends_with('?'))
    {
        fail!(span, "wrong_arguments", "`{name}` needs a value for `{lacking}`"; "{}", usage());
    }
    Ok(matched)
}

impl<'a> Invocation<'a> {
    pub fn optional(&self, at: usize) -> Option<&'a Expr> {
        self.arguments[at].first().copied()
    }

    /// A parameter that is not optional.
    pub fn expr(&self, at: usize) -> &'a Expr {
        self.arguments[at][0]
    }

    pub fn vector(&self, at: usize) -> Result<Vector> {
        self.scope.vector(self.expr(at))
    }

    pub fn flag(&self, at: usize) -> Result<bool> {
        let Some(expr) = self.optional(at) else { return Ok(false) };
        match self.scope.vector(expr)? {
            truth if truth.is_truth => Ok(self.scope.number(expr)? == 1.0),
            _ => {
                fail!(expr.span, "wrong_type", "`{}` is true or false", self.function.parameters[at].trim_end_matches('?');
                "It is written {}. To combine several columns in each row, use row_mean or row_sum.", self.function.usage())
            }
        }
    }

    /// The numbers of some expressions, brought to one shape. A single value stays single.
    pub fn aligned(&self, scope: Scope, exprs: &[&Expr]) -> Result<(Vec<Numbers>, Shape, usize)> {
        let mut vectors = exprs.iter().map(|expr| scope.vector(expr)).collect::<Result<Vec<_>>>()?;
        let (shape, length) = scope.align(&mut vectors.iter_mut().collect::<Vec<_>>(), self.span)?;
        let numbers = vectors.iter().zip(exprs).map(|(vector, expr)| scope.numbers_of(vector, expr));
        Ok((numbers.collect::<Result<_>>()?, shape, length))
    }

    /// Applies `apply` row by row to the `N` arguments. `defaults` stand in for the last ones.
    pub fn each<const N: usize>(&self, defaults: &[f64], apply: impl Fn([f64; N]) -> f64 + Sync) -> Result<Vector> {
        let given: Vec<&Expr> = (0..N).filter_map(|at| self.optional(at)).collect();
        let (given, shape, length) = self.aligned(self.scope, &given)?;
        let mut next = given.iter();
        let inputs: [Numbers; N] = std::array::from_fn(|at| {
            let typed = self.optional(at).and_then(|_| next.next().cloned());
            typed.unwrap_or_else(|| vec![defaults[at + defaults.len() - N]].into())
        });
        let inputs = inputs.each_ref().map(|input| &input[..]);
        let result = Numbers::from(parallel::tabulate(length, |row| {
            let values = inputs.map(|input| input[row.min(input.len() - 1)]);
            let value = if values.iter().any(|value| value.is_nan()) { f64::NAN } else { apply(values) };
            if value.is_finite() { value } else { f64::NAN }
        }));
        let spell = |cells: &[crate::data::Cell]| {
            format!("{}({})", self.function.name, cells.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
        };
        self.scope.warn_of_undefined(&result, &given.iter().collect::<Vec<_>>(), spell);
        Ok(Vector::new(result, shape))
    }

    /// Summarises columns of one shape: within each group if there are groups, and otherwise over
    /// the sample. `summary` gets the rows where none of them is missing.
    pub fn summarize<const N: usize>(
        scope: Scope,
        columns: [&Numbers; N],
        shape: Shape,
        summary: impl Fn([&[f64]; N]) -> f64 + Sync,
    ) -> Vector {
        let complete = |columns: [&[f64]; N]| {
            let value = if columns.iter().all(|column| crate::data::Extent::of(column).missing == 0) {
                summary(columns)
            } else {
                let rows = || (0..columns[0].len()).filter(|&row| columns.iter().all(|column| !column[row].is_nan()));
                summary(
                    columns
                        .map(|column| rows().map(|row| column[row]).collect::<Vec<_>>())
                        .each_ref()
                        .map(Vec::as_slice),
                )
            };
            if value.is_finite() { value } else { f64::NAN }
        };
        match (shape, scope.groups, scope.sample) {
            (Shape::PerRow, Some(groups), _) => {
                Vector::new(groups.summarize(columns.map(|column| &column[..]), complete), Shape::PerGroup)
            }
            (Shape::PerRow, _, Some(sample)) => {
                let picked = columns.map(|column| sample.iter().map(|row| column[row]).collect::<Vec<_>>());
                Vector::number(complete(picked.each_ref().map(Vec::as_slice)))
            }
            _ => Vector::number(complete(columns.map(|column| &column[..]))),
        }
    }

    /// A value that does not belong to a row, and so stays the same for a model's new rows.
    pub fn constant(&self, compute: impl FnOnce(Scope) -> Result<Vector>) -> Result<Vector> {
        match self.scope.remembered(|scope| compute(scope).map(Value::from))? {
            Value::Vector(vector) => Ok(vector),
            _ => Ok(Vector::number(f64::NAN)),
        }
    }
}
