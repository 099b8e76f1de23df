//! A model that is typed in, not fitted.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::data::{Column, Dataset, Frame, Numbers};
use crate::diagnostic::{Result, fail};
use crate::runtime::{Effects, Recipe, Scope, functions};
use crate::syntax::{Expr, Name};

#[derive(Debug)]
pub struct Equation {
    pub outcome: Name,
    pub recipe: Recipe,
    /// The right-hand side as results show it.
    pub text: String,
}

impl Equation {
    /// Every name that is not already a value is an input, whether or not any data has it.
    pub fn new(scope: Scope, outcome: &Name, formula: &Expr) -> Result<Equation> {
        let mut unknown = IndexSet::new();
        let mut inputs = IndexSet::new();
        formula.walk(&mut |part| match part.name().map(|name| (name, scope.resolve(name, part.span, None))) {
            Some((_, Ok(crate::runtime::Value::Column(column)))) => _ = inputs.insert(column),
            Some((name, Err(mistake))) if ["unknown_column", "unknown_name"].contains(&mistake.code) => {
                _ = unknown.insert(name.to_string())
            }
            _ => {}
        });
        let stand_in = |name: String| (name, Column::numbers([]));
        let frame = match scope.frame {
            Some(frame) if unknown.is_empty() => frame.clone(),
            _ => Frame::new("the equation", Arc::new(Dataset::new(0, inputs.into_iter().chain(unknown).map(stand_in)))),
        };
        // Whatever is undefined in today's data has no bearing on the equation.
        let unheard = Effects::default();
        let (variable, recipe) = Scope::new(scope.environment, &unheard, Some(&frame)).record_any(formula)?;
        let mut summary = None;
        formula.walk(&mut |part| summary = summary.or(functions::is_summary(part).then_some(part.span)));
        if let Some(span) = summary {
            fail!(span, "bad_model", "An equation has no data of its own to summarise"; "Type the number, or work it out first: let m = mean(x)");
        }
        if !variable.column.is_empty() {
            variable.numbers()?;
        }
        Ok(Equation { outcome: outcome.clone(), recipe, text: variable.label })
    }

    pub fn inputs(&self) -> Vec<&str> {
        self.recipe.inputs().collect::<IndexSet<_>>().into_iter().collect()
    }

    pub fn predict(&self, scope: Scope) -> Result<Numbers> {
        self.recipe.replay(scope)?.numbers()
    }
}
