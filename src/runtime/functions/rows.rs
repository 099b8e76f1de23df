//! Functions about rows, missing values and types.

use super::{Function, Invocation};
use crate::data::{Column, Role, Values};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::parallel;
use crate::report::Note;
use crate::runtime::{Shape, Vector};

pub(super) const ALL: &[Function] = &[
    Function::new("row", &[], "Each row's number in the data as loaded, or under `by` its position in its group", row)
        .elsewhere(&["row_number", "casenum"]),
    Function::new("is_missing", &["x"], "Whether each value is missing", |call| {
        let Vector { column, shape, .. } = call.vector(0)?;
        Ok(Vector::new(parallel::tabulate(column.len(), |row| f64::from(column.is_missing(row))), shape).into_truth())
    })
    .elsewhere(&["is.na", "missing", "sysmis", "isna", "mi"]),
    Function::new(
        "number",
        &["x"],
        "Text, labelled codes or dates as plain numbers. Other text becomes missing",
        number,
    )
    .elsewhere(&["as.numeric", "real", "float"]),
    Function::new("category", &["x"], "Makes each value a level of its own in a model", |call| {
        let vector = call.vector(0)?;
        let column = vector.column.with_meta(|meta| {
            meta.doubt = None;
            if !matches!(meta.role, Role::Category { .. }) {
                meta.role = Role::Category { reference: None };
            }
        });
        Ok(Vector::new(column, vector.shape))
    })
    .elsewhere(&["factor", "as.factor"]),
    Function::new("I", &["x"], "In a formula, keeps arithmetic from being read as terms: I(a / b)", |call| {
        call.vector(0)
    }),
    Function::new(
        "poly",
        &["x", "degree"],
        "In a formula, x and its powers up to the degree",
        |_| fail!("wrong_type", "`poly` stands for several terms, so it only works directly in a formula"; "For example: regress y ~ poly(x, 3). For one power, write x^3."),
    ),
];

fn row(call: &Invocation) -> Result<Vector> {
    let Some(groups) = call.scope.groups else {
        return Ok(Vector::new(call.scope.frame()?.row_numbers(), Shape::PerRow));
    };
    let mut seen = vec![0.0; groups.count()];
    let positions = groups.ids.iter().map(|&id| {
        seen.get_mut(id as usize).map_or(f64::NAN, |seen| {
            *seen += 1.0;
            *seen
        })
    });
    Ok(Vector::new(Column::numbers(positions), Shape::PerRow))
}

fn number(call: &Invocation) -> Result<Vector> {
    let vector = call.vector(0)?;
    let numbers = match &vector.column.values {
        Values::Number(numbers) | Values::Date(numbers) => numbers.clone(),
        Values::Text(texts) => {
            let format = vector.column.meta().doubt.as_ref().map(|doubt| doubt.numbers);
            let format = match format {
                Some(None) => {
                    return call
                        .scope
                        .numbers_of(&vector, call.expr(0))
                        .map(|numbers| Vector::new(numbers, vector.shape));
                }
                other => other.flatten().unwrap_or_default(),
            };
            let read: Vec<f64> = texts.words.iter().map(|word| format.read(word).unwrap_or(f64::NAN)).collect();
            let numbers = crate::data::Numbers::from(texts.spread(&read, f64::NAN));
            let lost = numbers.extent().missing - vector.column.missing();
            if lost > 0 {
                let unread: indexmap::IndexSet<&str> =
                    (0..numbers.len()).filter(|&row| numbers[row].is_nan()).filter_map(|row| texts.get(row)).collect();
                let text = format!(
                    "number({}) made {} missing: {}.",
                    call.expr(0),
                    count(lost, "value"),
                    some_of(unread.iter().map(|word| format!("\"{word}\"")))
                );
                call.scope.effects.note(Note::warning("not_a_number", text));
            }
            numbers
        }
    };
    Ok(Vector::new(numbers, vector.shape))
}
