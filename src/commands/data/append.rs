//! `append`

use crate::data::Frame;
use crate::diagnostic::{At, Result, count, some_of};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

const OTHER: Parameter<Frame> = Parameter::dataset("other", "The dataset to take rows from").required();

pub static COMMAND: Command = Command {
    name: "append",
    synonyms: &["rbind", "bind_rows", "add"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Puts another dataset's rows below the current ones",
    usage: "OTHER",
    arguments: &[OTHER.spec],
    clauses: Clauses::CHANGE,
    method: "Columns are matched by name. One that only one of the two has is missing in the rows of the other. The new rows are numbered on from the last.",
    examples: &["example mtcars\nfilter am == 1 as manual\nfilter am == 0 on mtcars as automatic\nappend manual"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, other) = (call.frame()?, call.get(&OTHER)?);
    let own_spelling = |name: &String| match frame.data.names_like(name)[..] {
        [only] if !other.data.columns.contains_key(only) => only.into(),
        _ => name.clone(),
    };
    let more =
        other.data.with_columns(other.data.columns.iter().map(|(name, column)| (own_spelling(name), column.clone())));
    super::check_stackable(&frame.data, &more).at(call.span_of(&OTHER))?;
    let mut data = (*frame.data).clone();
    data.append(&more);
    let unshared = some_of(
        data.names().filter(|name| !frame.data.columns.contains_key(*name) || !more.columns.contains_key(*name)),
    );
    if !unshared.is_empty() {
        call.warn("unmatched", format!("Only one of the two has {unshared}, so the other's rows are missing there."));
    }
    let said = prose!("Added {} of {}, making {}.", count(other.len(), "row"), &other.name, data.len());
    super::changed(call, data, said)
}
