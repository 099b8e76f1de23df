//! `assert`

use crate::diagnostic::{Result, and_list, count, fail, thousands};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Shape, Topic};
use crate::syntax::{Expr, ExprKind};

const CONDITION: Parameter<Expr> = Parameter::expression("condition", "What must be true").required();

pub static COMMAND: Command = Command {
    name: "assert",
    synonyms: &["stopifnot", "confirm", "expect"],
    topic: Topic::Language,
    summary: "Stops the script unless a condition holds",
    usage: "CONDITION",
    arguments: &[CONDITION.spec],
    clauses: Clauses::ROWS,
    reads_only_named: true,
    method: "A condition on a column must hold in every row. One that is missing fails. To compare with a rounded figure, use `near`.",
    examples: &[
        "example voice\nquietly regress deepness ~ height as m\nassert near(m.b[\"height\"], .201, .0005)\nassert height > 0",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (scope, condition) = (call.scope(), call.get(&CONDITION)?);
    let vector = scope.vector(&condition)?;
    let truths = scope.truths_of(&vector, &condition)?;
    let mut failures = (0..truths.len()).filter(|&at| truths[at] != 1.0);
    let Some(first) = failures.next() else { return Ok(Outcome::default()) };
    let place = match (vector.shape, &call.frame) {
        (Shape::One, _) => String::new(),
        (Shape::PerRow, Some(frame)) => {
            format!(" in {}, first in row {}", count(failures.count() + 1, "row"), thousands(frame.row_number(first)))
        }
        _ => format!(" for {}, first for number {}", count(failures.count() + 1, "value"), first + 1),
    };
    let found = |part: &Expr| {
        let column = scope.vector(part).ok().filter(|vector| !vector.column.is_empty())?.column;
        Some(format!("{part} is {}", column.cell(first.min(column.len() - 1)).quoted()))
    };
    let values: indexmap::IndexSet<String> = operands(&condition).into_iter().filter_map(found).collect();
    let help = if values.is_empty() { "Check the condition.".into() } else { format!("Here {}.", and_list(values)) };
    fail!(condition.span, "assertion_failed", "`{condition}` is {}{place}", if truths[first].is_nan() { "missing" } else { "false" }; "{help}")
}

/// The things that a condition compares, other than those that are typed out.
fn operands(condition: &Expr) -> Vec<&Expr> {
    use crate::syntax::Operator::{And, Or};
    match &condition.kind {
        ExprKind::Chain(first, rest) if rest[0].0.is_comparison() || matches!(rest[0].0, And | Or) => {
            std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).flat_map(operands).collect()
        }
        ExprKind::Not(inner) | ExprKind::Group(inner) => operands(inner),
        ExprKind::Call(name, arguments) if ["near", "is_missing"].contains(&name.text.as_str()) => {
            arguments.iter().flat_map(|argument| operands(&argument.value)).collect()
        }
        ExprKind::Text(_) | ExprKind::List(_) => Vec::new(),
        _ if condition.literal_number().is_some() || matches!(condition.name(), Some("true" | "false")) => Vec::new(),
        _ => vec![condition],
    }
}
