//! One variable of a model, coded as numbers or as levels.

use std::sync::Arc;

use crate::data::{Factor, NO_CODE, Numbers, Role, Rows};
use crate::diagnostic::{Result, fail, some_of};
use crate::report::Note;
use crate::runtime::{Recipe, Scope, Variable};
use crate::syntax::ExprKind;

/// The outcome or a predictor. Its values are for all the rows of the sample's frame.
#[derive(Debug, Clone)]
pub struct Input {
    pub label: String,
    pub variable: Variable,
    pub recipe: Recipe,
    pub coding: Coding,
}

#[derive(Debug, Clone)]
pub enum Coding {
    Number(Numbers),
    /// With the reference level.
    Levels(Factor, usize),
}

impl Input {
    pub(super) fn new(scope: Scope, variable: Variable, recipe: Recipe, rows: &Rows) -> Result<Input> {
        let label = match &recipe.expr.kind {
            ExprKind::Call(name, arguments) if name.text.eq_ignore_ascii_case("category") => {
                scope.label(&arguments[0].value)
            }
            _ => variable.label.clone(),
        };
        let coding = if variable.column.is_categorical() {
            levels(scope, &variable, &label, rows)?
        } else {
            Coding::Number(numbers(&variable, rows)?)
        };
        Ok(Input { label, variable, recipe, coding })
    }

    pub fn factor(&self) -> Option<&Factor> {
        match &self.coding {
            Coding::Levels(factor, _) => Some(factor),
            Coding::Number(_) => None,
        }
    }

    pub(super) fn power_label(&self, power: u32) -> String {
        if power == 1 { self.label.clone() } else { format!("{}^{power}", self.label) }
    }
}

/// Refuses codes that may be either groups or amounts, since the two give different models.
fn numbers(variable: &Variable, rows: &Rows) -> Result<Numbers> {
    let (column, meta) = (&variable.column, variable.column.meta());
    if meta.value_labels.len() >= 3 && meta.role != Role::Scale {
        let factor = Factor::of(&column.take(rows));
        if factor.level_count() >= 3
            && (0..factor.level_count()).all(|level| factor.levels.shown(level) != factor.levels.cell(level))
        {
            let name = &variable.spelling;
            fail!(variable.span, "ambiguous_codes", "`{}` holds codes with labels ({}), which could be groups or amounts", variable.label, some_of(factor.labels());
                "Write category({name}) to compare the groups, or number({name}) to use the codes as a scale.");
        }
    }
    variable.numbers()
}

fn levels(scope: Scope, variable: &Variable, label: &str, rows: &Rows) -> Result<Coding> {
    let mut factor = Factor::of(&variable.column.take(rows));
    if rows.picks().is_some() {
        let mut codes = vec![NO_CODE; variable.column.len()];
        rows.iter().zip(factor.codes.iter()).for_each(|(row, &code)| codes[row] = code);
        factor.codes = Arc::new(codes);
    }
    let mut reference = 0;
    if let Role::Category { reference: Some(wanted) } = &variable.column.meta().role {
        match factor.find(wanted) {
            Some(found) => reference = found,

            None => scope.effects.note(Note::warning(
                "reference_absent",
                format!("No row used has {label} = {wanted}, so the reference is {}.", factor.label(0)),
            )),
        }
    }
    if factor.level_count() == 1 {
        scope.effects.note(Note::warning(
            "constant",
            format!("`{label}` is {} in every row used, so there is nothing to compare it with.", factor.label(0)),
        ));
    }
    Ok(Coding::Levels(factor, reference))
}
