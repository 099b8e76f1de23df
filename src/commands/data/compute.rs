//! `compute`

use std::sync::Arc;

use crate::data::{Column, Frame};
use crate::diagnostic::{Result, count, fail, thousands};
use crate::report::{Prose, prose};
use crate::runtime::{As, By, Call, Clauses, Command, Effect, Outcome, Topic, Value};
use crate::syntax::Name;

pub static COMMAND: Command = Command {
    name: "compute",
    synonyms: &["generate", "gen", "egen", "mutate", "replace", "transform", "recode"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Makes a new column, or replaces one",
    usage: "NAME = EXPRESSION",
    assignments: Some("A column and its values. Later ones can use earlier ones"),
    clauses: Clauses { by: By::Own, name: As::Dataset, ..Clauses::ROWS },
    reads_only_named: true,
    method: "With `by`, summaries such as `mean` are taken within each group. With `where`, they are taken over the chosen rows, and \
        the other rows keep their value, or are missing in a new column. In a loop, the name left of `=` can go in backticks and hold the loop's own in braces, to make a column each turn.",
    examples: &[
        "example mtcars\ncompute tonnes = wt * 0.4536\ncompute above_peers = mpg - mean(mpg) by cyl\nshow cyl mpg tonnes above_peers n=5",
        "example mtcars\nfor v in [wt, hp]\n  compute `{v}_z` = z(v)\nend\nshow wt_z hp_z n=3",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let mut frame = call.frame()?.clone();
    let groups = call.groups()?;
    let mut said = Vec::new();
    for (name, expr) in call.assignments()? {
        let scope = call.scope().on(&frame).within(groups.as_ref().map(|(_, groups)| groups));
        let values = scope.for_each_row(&scope.vector(expr)?, expr)?;
        let name = target(call, &frame, name)?;
        let length = frame.data.len();
        let old = frame.data.columns.get(&name);
        let column = match (old, frame.rows.picks()) {
            (Some(old), Some(_)) if !old.fits(&values) => {
                fail!(expr.span, "wrong_type", "`{name}` is {}, so some of its rows cannot become {}", old.type_name(), values.type_name(); "Compute a new column, or use `when` to give every row a value.")
            }
            (Some(old), Some(_)) => {
                if let Some(source) = expr.name() {
                    super::warn_of_label_conflict(call, [(&name, old), (source, &values)]);
                }
                frame.rows.overwrite(old, &values)
            }
            _ => frame.rows.scatter(&values, length),
        };
        let has_labels = |column: &Column| column.meta().label.is_some() || column.meta().has_labelled_codes();
        if old.is_some_and(has_labels) && !has_labels(&column) && column.as_texts().is_none() {
            call.note("labels_dropped", format!("`{name}` has new values, so its labels are gone. `label` gives new ones. To make codes missing and keep the labels, use `missing`."));
        }
        said.push(describe(&name, old.is_some(), &values, &frame));
        let column = if expr.name().is_some() || frame.rows.picks().is_some() {
            column.with_meta(|meta| meta.saved_from_model = false)
        } else {
            column
        };
        Arc::make_mut(&mut frame.data).columns.insert(name, column);
    }
    super::changed(call, Arc::unwrap_or_clone(frame.data), Prose::join(said, " "))
}

/// The column that `name` means on the left of `=`.
fn target(call: &Call, frame: &Frame, name: &Name) -> Result<String> {
    let text = &filled_in(call, &name.text);
    if text.contains('{') && !frame.data.columns.contains_key(text) {
        call.warn("unfilled_name", format!("The column is called `{text}`, braces and all. They are filled in only around the name of a loop or of a value."));
    }
    match (call.environment.names.get(text), &frame.data.names_like(text)[..]) {
        (Some(Value::Column(column)), _) => Ok(column.clone()),
        (Some(Value::Vector(_)), _) => {
            fail!(name.span, "ambiguous_name", "`{text}` is already a value of your own"; "Give the column another name, such as {text}_column.")
        }
        (_, [similar]) if similar != text => {
            call.warn(
                "case_variants",
                format!("`{text}` is a new column, beside `{similar}`. To replace that one, spell it the same."),
            );
            Ok(text.clone())
        }
        _ => Ok(text.clone()),
    }
}

/// A name such as `{v}_z`, with what each name in braces stands for.
fn filled_in(call: &Call, name: &str) -> String {
    let spelling = |word: &str| match call.environment.names.get(word.trim())? {
        Value::Column(column) => Some(column.clone()),
        Value::Vector(vector) => vector.single().map(|cell| cell.to_string()),
        _ => None,
    };
    let mut parts = name.split('{');
    let start = parts.next().unwrap_or_default().to_string();
    parts.fold(start, |filled, part| match part.split_once('}').and_then(|(word, rest)| Some(spelling(word)? + rest)) {
        Some(part) => filled + &part,
        None => filled + "{" + part,
    })
}

fn describe(name: &str, replaced: bool, values: &Column, frame: &Frame) -> Prose {
    let missing = values.missing();
    let rows = if frame.rows.picks().is_some() {
        format!("{} of {}", thousands(values.len()), count(frame.data.len(), "row"))
    } else {
        count(values.len(), "row")
    };
    let gaps = if missing > 0 { format!(" ({} missing)", thousands(missing)) } else { String::new() };
    prose!("{} {} in {}{}.", if replaced { "Replaced" } else { "Added" }, name, rows, gaps)
}
