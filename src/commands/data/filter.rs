//! `filter`

use crate::diagnostic::{Result, count};
use crate::report::prose;
use crate::runtime::{By, Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Expr;

const CONDITION: Parameter<Expr> = Parameter::expression("condition", "What a row must meet to stay").required();

pub static COMMAND: Command = Command {
    name: "filter",
    synonyms: &["subset", "keep"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Keeps the rows that meet a condition",
    usage: "CONDITION",
    arguments: &[CONDITION.spec],
    clauses: Clauses { by: By::Own, ..Clauses::CHANGE },
    reads_only_named: true,
    method: "A row whose condition is missing is left out. Rows keep their numbers. With `by`, summaries in the condition are taken within each group. To choose rows for one command only, use `where`.",
    examples: &["example mtcars\nfilter mpg == max(mpg) by cyl as thriftiest\nshow"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, groups) = (call.frame()?, call.groups()?);
    let kept = call.scope().within(groups.as_ref().map(|(_, groups)| groups)).rows_where(&call.get(&CONDITION)?)?;
    if kept.is_empty() {
        call.warn("no_rows", "No rows meet the condition, so the dataset is now empty.");
    }
    super::changed(call, frame.data.take(&kept), prose!("Kept {} of {}.", kept.len(), count(frame.len(), "row")))
}
