//! The parts of results and datasets: `m.coefficients`, `m.r2`, `m.b["height"]`, `x[3]`.

use std::sync::Arc;

use super::{Analysis, Shape, Value, Vector};
use crate::data::{Cell, Dataset};
use crate::diagnostic::{Result, Span, count, did_you_mean, fail, mistake, nearest, some_of};

/// Follows the dotted fields of `name` that come after `name[..from]`, which stands for `value`.
pub(super) fn follow(mut value: Value, name: &str, mut from: usize, span: Span, row: Option<&str>) -> Result<Value> {
    while from < name.len() {
        let rest = &name[from + 1..];
        // A column's own name may hold dots.
        let whole = matches!(value, Value::Data(_)) || field(&value, "", rest, span, row).is_ok();
        let next = if whole { rest } else { rest.split('.').next().unwrap_or(rest) };
        let start = span.start + from + 1;
        let place =
            if span.end - span.start == name.len() { Span { start, end: start + next.len(), ..span } } else { span };
        value = field(&value, &name[..from], next, place, row)?;
        from += 1 + next.len();
    }
    Ok(value)
}

fn column_of(table: &Arc<Dataset>, key: &str, shape: Shape) -> Option<Value> {
    let column = table.columns.get(key).or_else(|| table.columns.get(*table.names_like(key).first()?))?;
    Some(Vector { table: Some(table.clone()), ..Vector::new(column.clone(), shape) }.into())
}

/// `owner` is how the user wrote `value`.
pub(super) fn field(value: &Value, owner: &str, key: &str, span: Span, row: Option<&str>) -> Result<Value> {
    let (found, mut known): (_, Vec<&str>) = match value {
        Value::Unknown => return Ok(Value::Unknown),
        Value::Data(data) => (column_of(data, key, Shape::List), data.names().collect()),
        Value::Result(result) => {
            let tables = result.tables().iter().map(|(key, _)| *key);
            (
                result_field(result, key, row),
                tables.chain(result.tables().iter().flat_map(|(_, table)| table.names())).collect(),
            )
        }
        other => {
            fail!(span, "unknown_field", "`{owner}` is {}, which has no fields", other.description(); "Remove `.{key}`.")
        }
    };
    found.ok_or_else(|| {
        let mut seen = std::collections::HashSet::new();
        known.retain(|key| seen.insert(*key));
        let listed = format!("It has {}.", if known.len() > 40 { some_of(&known) } else { known.join(", ") });
        mistake!("unknown_field", "`{owner}` has no `{key}`").suggest(span, key, known, listed)
    })
}

fn result_field(result: &Analysis, key: &str, row: Option<&str>) -> Option<Value> {
    if let Some((_, table)) = result.tables().iter().find(|(name, _)| *name == key) {
        return Some(Value::Data(table.clone()));
    }
    let mut tables: Vec<_> = result.tables().iter().filter(|(_, table)| !table.names_like(key).is_empty()).collect();
    if row.is_none() {
        // With `by`, a one-row table has a row for each group.
        let groups = result.sections.iter().filter(|section| !section.group.is_empty()).count();
        if let Some((_, table)) = tables.iter().find(|(_, table)| table.len() == groups.max(1)) {
            return column_of(table, key, if groups == 0 { Shape::One } else { Shape::List });
        }
    }
    tables.sort_by_key(|(name, _)| *name != "coefficients");
    let with_row = row.and_then(|label| tables.iter().find(|(_, table)| !rows_labelled(table, label).is_empty()));
    column_of(&with_row.or(tables.first())?.1, key, Shape::List)
}

/// The columns that can label a table's rows: the first, and any of text.
fn label_columns(table: &Dataset) -> impl Iterator<Item = &crate::data::Column> {
    table
        .columns
        .values()
        .enumerate()
        .filter(|(at, column)| *at == 0 || column.as_texts().is_some())
        .map(|(_, column)| column)
}

fn rows_labelled(table: &Dataset, label: &str) -> Vec<u32> {
    let search = |same: &dyn Fn(&str) -> bool| {
        let matches = |cell: Cell| if let Cell::Text(text) = cell { same(text) } else { same(&cell.to_string()) };
        let rows = |column: &crate::data::Column| {
            (0..table.len() as u32).filter(|&row| matches(column.shown(row as usize))).collect::<Vec<_>>()
        };
        label_columns(table).map(rows).find(|rows| !rows.is_empty())
    };
    search(&|text| text == label).or_else(|| search(&|text| text.eq_ignore_ascii_case(label))).unwrap_or_default()
}

pub(super) fn has_row(value: &Value, label: &str) -> bool {
    matches!(value, Value::Vector(Vector { table: Some(table), .. }) if !rows_labelled(table, label).is_empty())
}

/// Picks from `base` by positions from 1, by a row's label, or by a condition.
pub(super) fn index(base: &Vector, owner: &str, picks: &Vector, span: Span) -> Result<Vector> {
    let length = base.column.len();
    let mut positions: Vec<u32> = Vec::new();
    if picks.is_truth && picks.column.len() == length {
        positions.extend((0..length as u32).filter(|&row| picks.column.cell(row as usize) == Cell::Number(1.0)));
    } else {
        for pick in picks.column.cells() {
            match (pick, &base.table) {
                (Cell::Number(at), _) if at.fract() == 0.0 && (1.0..=length as f64).contains(&at) => {
                    positions.push(at as u32 - 1)
                }
                (Cell::Text(label), Some(table)) => positions.extend(labelled(table, owner, label, span)?),
                (Cell::Text(_), None) => {
                    fail!(span, "bad_index", "The values of `{owner}` have no labels"; "Pick one by its position, as in {owner}[1].")
                }
                _ => {
                    fail!(span, "bad_index", "`{owner}` has {}, and none at position {pick}", count(length, "value"); "Positions are whole numbers from 1 to {length}.")
                }
            }
        }
    }
    let shape = if picks.shape == Shape::One && positions.len() == 1 { Shape::One } else { Shape::List };
    Ok(Vector { is_truth: base.is_truth, ..Vector::new(base.column.gather(&positions), shape) })
}

fn labelled(table: &Dataset, owner: &str, label: &str, span: Span) -> Result<Vec<u32>> {
    let rows = rows_labelled(table, label);
    if !rows.is_empty() {
        return Ok(rows);
    }
    let column = label_columns(table).find(|column| column.as_texts().is_some()).or(table.columns.values().next());
    let labels: Vec<String> = column.iter().flat_map(|column| column.cells()).map(|cell| cell.to_string()).collect();
    let unknown = mistake!("bad_index", "`{owner}` has no row \"{label}\"").at(span);
    Err(match nearest(label, labels.iter().map(String::as_str)).map(|near| format!("\"{near}\"")) {
        Some(near) => unknown.help(did_you_mean(&near)).correct(span, near),
        None => unknown.help(format!("Its rows are {}.", some_of(labels.iter().map(|label| format!("\"{label}\""))))),
    })
}
