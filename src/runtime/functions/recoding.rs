//! Functions that turn answers into scores: choosing, recoding, reversing and combining.

use super::{Function, Invocation};
use crate::data::{Cell, Column, Factor, NO_CODE, Numbers, Role, readable};
use crate::diagnostic::{Result, count, fail};
use crate::parallel;
use crate::report::Note;
use crate::runtime::{Shape, Vector};

pub(super) const ALL: &[Function] = &[
    Function::new(
        "when",
        &["cases..."],
        "when(condition, value, ..., otherwise): the value after the first condition that holds",
        when,
    )
    .elsewhere(&["ifelse", "if_else", "case_when", "cond", "if"]),
    Function::new(
        "recode",
        &["x", "from", "to"],
        "Replaces each value in the list `from` by its partner in `to`, and keeps the others",
        recode,
    )
    .elsewhere(&["replace", "case_match"]),
    Function::new(
        "cut",
        &["x", "breaks", "labels?"],
        "Groups numbers at the breaks. A value on a break goes to the group above",
        cut,
    )
    .elsewhere(&["bin"]),
    Function::new("reverse", &["x", "low", "high"], "Reverse-scores answers on a scale from low to high", reverse),
    Function::new(
        "row_mean",
        &["columns...", "min?"],
        "The mean of each row's answers, if it has at least min of them (1 unless given)",
        |call| across(call, true),
    )
    .elsewhere(&["rowmeans", "rowmean"]),
    Function::new(
        "row_sum",
        &["columns...", "min?"],
        "The sum of each row's answers, if it has at least min of them (all unless given)",
        |call| across(call, false),
    )
    .elsewhere(&["rowsums", "rowtotal"]),
    Function::new(
        "lag",
        &["x", "steps?"],
        "The value one row earlier, or that many; under `by`, within the group",
        lag,
    )
    .elsewhere(&["shift", "lead"]),
];

fn when(call: &Invocation) -> Result<Vector> {
    let (scope, cases) = (call.scope, &call.arguments[0]);
    if cases.len() < 2 {
        fail!("wrong_arguments", "`when` needs a condition and a value"; "For example: when(age < 18, \"child\", \"adult\")");
    }
    let earlier = scope.effects.take_notes();
    let (mut conditions, mut values) = (Vec::new(), Vec::new());
    for case in cases.chunks(2) {
        let condition = if let [test, _] = case {
            scope.vector(test).and_then(|vector| Ok(Vector::new(scope.truths_of(&vector, test)?, vector.shape)))?
        } else {
            Vector::number(1.0)
        };
        // With a single answer the other branches are never evaluated, so a function can call itself.
        let settled = condition.single().filter(|_| condition.shape == Shape::One);
        if settled != Some(Cell::Number(0.0)) {
            let is_last = settled.is_some();
            values.push(scope.vector(case[case.len() - 1])?);
            conditions.push(condition);
            if is_last {
                break;
            }
        }
    }
    let (shape, length) = scope.align(&mut conditions.iter_mut().chain(&mut values).collect::<Vec<_>>(), call.span)?;
    let (mut pool, mut starts) = (Column::numbers([]), Vec::new());
    for value in &values {
        if !pool.fits(&value.column) {
            fail!("wrong_type", "The values of `when` mix {} with {}", pool.type_name(), value.column.type_name(); "Give values of one kind, with any text in quotes.");
        }
        starts.push((pool.len(), value.column.len().saturating_sub(1)));
        pool.extend(&value.column);
    }
    let tests: Vec<&[f64]> =
        conditions.iter().filter_map(|condition| Some(&condition.column.as_numbers()?[..])).collect();
    let position = |row: usize| {
        let decided =
            tests.iter().map(|test| test[row.min(test.len() - 1)]).zip(&starts).find(|(truth, _)| *truth != 0.0);
        decided.filter(|(truth, _)| *truth == 1.0).map_or(NO_CODE, |(_, (start, last))| (start + row.min(*last)) as u32)
    };
    let chosen = pool.gather(&parallel::tabulate(length, position));
    // when(x > 0, log(x), 0) should not warn of the logarithms that it does not use.
    let own = scope.effects.take_notes().into_iter().filter(|note| note.code != "undefined" || chosen.missing() > 0);
    earlier.into_iter().chain(own).for_each(|note| scope.effects.note(note));
    Ok(Vector { is_truth: values.iter().all(|value| value.is_truth), ..Vector::new(chosen, shape) })
}

fn recode(call: &Invocation) -> Result<Vector> {
    let (x, from, to) = (call.vector(0)?, call.vector(1)?.column, call.vector(2)?.column);
    if to.len() != from.len() && to.len() != 1 {
        fail!(call.expr(2).span, "wrong_length", "There are {} to replace, but {}", count(from.len(), "value"), count(to.len(), "replacement"); "Give one for each, or one for all.");
    }
    let factor = Factor::of(&x.column);
    let levels = &factor.levels;
    if !levels.fits(&from) && levels.meta().value_labels.is_empty() {
        fail!(call.expr(1).span, "wrong_type", "`{}` is {}, but the values to replace are {}", call.expr(0), levels.type_name(), from.type_name(); "Text goes in quotes, and numbers go without.");
    }
    let listed: foldhash::HashMap<String, usize> =
        (0..from.len()).rev().map(|at| (from.cell(at).quoted(), at)).collect();
    let partner = |cell: Cell| listed.get(&cell.quoted()).map(|&at| to.cell(at.min(to.len() - 1)));
    let replaced = |level: usize| partner(levels.cell(level)).or_else(|| partner(levels.shown(level)));
    let kept: Vec<Cell> =
        (0..levels.len()).filter(|&level| replaced(level).is_none()).map(|level| levels.cell(level)).collect();
    let mut new = Column::from_cells(
        (0..levels.len())
            .map(|level| replaced(level).unwrap_or(levels.cell(level)))
            .chain([partner(Cell::Missing).unwrap_or(Cell::Missing)]),
    );
    if !kept.is_empty() && !levels.fits(&to) {
        let listed = crate::diagnostic::some_of(kept.iter().map(|cell| cell.quoted()));
        call.scope.effects.note(Note::warning(
            "values_kept",
            format!("recode kept {listed}, which it was not told to replace, so the result is text."),
        ));
        let is_meant_as_numbers = to.as_numbers().is_some();
        let doubt = || crate::data::Doubt {
            code: "mixed_column",
            cause: format!("was recoded to numbers, but still holds {listed}"),
            fix: "Recode those too, or use number({}) to treat them as missing.".into(),
            numbers: Some(Default::default()),
        };
        new = new.with_meta(|meta| meta.doubt = is_meant_as_numbers.then(doubt));
    }
    Ok(Vector::new(
        new.gather(&factor.codes.iter().map(|&code| code.min(levels.len() as u32)).collect::<Vec<_>>()),
        x.shape,
    ))
}

fn cut(call: &Invocation) -> Result<Vector> {
    let x = call.vector(0)?;
    let (values, breaks) =
        (call.scope.numbers_of(&x, call.expr(0))?, call.scope.numbers_of(&call.vector(1)?, call.expr(1))?);
    if breaks.is_empty() || breaks.extent().missing > 0 || breaks.windows(2).any(|pair| pair[0] >= pair[1]) {
        fail!(call.expr(1).span, "bad_value", "The breaks must be numbers in rising order"; "For example: cut(age, [18, 65])");
    }
    let bound = |at: usize| readable(breaks[at], 7);
    let labels: Vec<String> = match call.optional(2) {
        Some(labels) => call.scope.vector(labels)?.column.cells().map(|cell| cell.to_string()).collect(),
        None => std::iter::once(format!("under {}", bound(0)))
            .chain((1..breaks.len()).map(|at| format!("{} to under {}", bound(at - 1), bound(at))))
            .chain([format!("{} and over", bound(breaks.len() - 1))])
            .collect(),
    };
    // With one label fewer than breaks, the outer breaks are the ends of the scale.
    let is_bounded = labels.len() + 1 == breaks.len();
    if labels.len() != breaks.len() + 1 && !is_bounded {
        fail!(call.expr(2).span, "wrong_length", "{} make {} groups, but there are {}", count(breaks.len(), "break"), breaks.len() + 1, count(labels.len(), "label"); "Give a label for each group.");
    }
    let group = |value: f64| match breaks.partition_point(|&bound| bound <= value) {
        _ if value.is_nan() || (is_bounded && !(breaks[0]..=breaks[breaks.len() - 1]).contains(&value)) => f64::NAN,
        passed if is_bounded => passed.min(labels.len()) as f64,
        passed => (passed + 1) as f64,
    };
    let groups = Numbers::from(parallel::tabulate(values.len(), |row| group(values[row])));
    call.scope.warn_of_undefined(&groups, &[&values], |cells| format!("The group of {}", cells[0]));
    let column = Column::from(groups).with_value_labels((1..).map(f64::from).zip(labels));
    Ok(Vector::new(column.with_meta(|meta| meta.role = Role::Category { reference: None }), x.shape))
}

fn reverse(call: &Invocation) -> Result<Vector> {
    let (x, scope) = (call.vector(0)?, call.scope);
    let (values, low, high) =
        (scope.numbers_of(&x, call.expr(0))?, scope.number(call.expr(1))?, scope.number(call.expr(2))?);
    if low >= high {
        fail!("bad_value", "A scale runs from its lowest answer to its highest"; "For example: reverse({}, 1, 7)", call.expr(0));
    }
    if let Some(row) = values.iter().position(|&value| value < low || value > high) {
        let place = scope
            .frame
            .filter(|_| x.shape == Shape::PerRow)
            .map_or(String::new(), |frame| format!(" in row {}", frame.row_number(row)));
        let (name, value) = (call.expr(0), Cell::Number(values[row]));
        fail!(name.span, "bad_value", "`{name}` is {value}{place}, outside the scale from {low} to {high}"; "Correct it, or if it stands for no answer, first type: missing {name} codes=[{value}]");
    }
    let labels = x.column.meta().value_labels.iter().map(|(code, label)| (low + high - code, label.clone()));
    let reversed = Column::numbers(values.iter().map(|value| low + high - value)).with_value_labels(labels);
    Ok(Vector::new(
        reversed.with_meta(|meta| {
            meta.label = x.column.meta().label.as_ref().map(|label| format!("{label} (reversed)"));
            meta.role = if x.column.meta().role == Role::Scale { Role::Scale } else { Role::Unstated };
        }),
        x.shape,
    ))
}

fn across(call: &Invocation, averages: bool) -> Result<Vector> {
    let exprs = call.scope.spread_columns(call.arguments[0].iter().copied())?;
    let (columns, shape, length) = call.aligned(call.scope, &exprs.iter().collect::<Vec<_>>())?;
    let least = call
        .optional(1)
        .map_or(Ok(if averages { 1.0 } else { columns.len() as f64 }), |least| call.scope.number(least))?;
    if !(1.0..=columns.len() as f64).contains(&least) {
        fail!("bad_value", "`min` must be from 1 to the number of columns, which is {}", columns.len(); "It says how many answers a row needs.");
    }
    let score = |row: usize| {
        let answers = columns.iter().map(|column| column[row.min(column.len() - 1)]).filter(|value| !value.is_nan());
        let (sum, count) = answers.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        let score = if averages { sum / count } else { sum };
        if count >= least && score.is_finite() { score } else { f64::NAN }
    };
    Ok(Vector::new(parallel::tabulate(length, score), shape))
}

fn lag(call: &Invocation) -> Result<Vector> {
    let x = call.vector(0)?;
    let steps = call.optional(1).map_or(Ok(1.0), |steps| call.scope.number(steps))?;
    if steps.fract() != 0.0 {
        fail!(call.expr(1).span, "bad_value", "`steps` is a whole number"; "A negative one looks ahead.");
    }
    let sets = call
        .scope
        .groups
        .filter(|_| x.shape == Shape::PerRow)
        .map_or_else(|| vec![crate::data::Rows::All(x.column.len())], crate::data::Groups::members);
    let mut positions = vec![NO_CODE; x.column.len()];
    for rows in sets {
        for (at, row) in rows.iter().enumerate() {
            positions[row] = Some(at as f64 - steps)
                .filter(|from| (0.0..rows.len() as f64).contains(from))
                .map_or(NO_CODE, |from| rows.get(from as usize) as u32);
        }
    }
    Ok(Vector { column: x.column.gather(&positions), ..x })
}
