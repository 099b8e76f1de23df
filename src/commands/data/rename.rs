//! `rename`

use crate::diagnostic::{Result, and_list, fail, mistake};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Topic};

pub static COMMAND: Command = Command {
    name: "rename",
    synonyms: &["ren"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Gives columns new names",
    usage: "NEW = OLD",
    assignments: Some("The new name, and the column that gets it"),
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "The column keeps its place. Two columns can swap names in one statement.",
    examples: &["example mtcars\nrename weight = wt, power = hp"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let old = &call.frame()?.data;
    let mut new_names = indexmap::IndexMap::new();
    for (new, expr) in call.assignments()? {
        let reversed = || {
            mistake!("unknown_column", "The new name comes first"; "It is written: rename NEW = OLD")
                .correct(new.span.to(expr.span), format!("{expr} = {}", crate::syntax::spell_name(&new.text)))
        };
        let columns = call
            .scope()
            .column_names([*expr])
            .map_err(|mistake| if old.columns.contains_key(&new.text) { reversed() } else { mistake })?;
        if columns.len() != 1 || new_names.insert(columns[0].clone(), *new).is_some() {
            fail!(expr.span, "repeated", "Each new name is for one column, and each column gets one"; "For example: rename weight = wt");
        }
    }
    if let Some(taken) =
        new_names.values().find(|new| old.columns.contains_key(&new.text) && !new_names.contains_key(&new.text))
    {
        fail!(taken.span, "name_taken", "There is already a column `{}`", taken.text; "Choose another name, or drop that column first.");
    }
    let columns = old
        .columns
        .iter()
        .map(|(name, column)| (new_names.get(name).map_or(name, |new| &new.text).clone(), column.clone()));
    super::changed(
        call,
        old.with_columns(columns),
        prose!("Renamed {}.", and_list(new_names.iter().map(|(old, new)| format!("{old} to {}", new.text)))),
    )
}
