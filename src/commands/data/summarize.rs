//! `summarize`

use crate::data::Dataset;
use crate::diagnostic::{Result, fail, mistake};
use crate::report::{Report, Style, Table};
use crate::runtime::{As, By, Call, Clauses, Command, Effect, Outcome, Shape, Topic, Value};

pub static COMMAND: Command = Command {
    name: "summarize",
    synonyms: &["summarise", "aggregate", "collapse", "tapply", "group_by"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Gives one row of summaries for each group",
    usage: "NAME = SUMMARY by COLUMNS",
    assignments: Some("A column of the table, and the summary that fills it"),
    clauses: Clauses { by: By::Own, name: As::Dataset, ..Clauses::ROWS },
    reads_only_named: true,
    method: "The groups are in ascending order, and the data is left as it is. With `as`, the table becomes the current dataset.",
    examples: &["example penguins\nsummarize n = count(), mass = mean(body_mass), spread = sd(body_mass) by species"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    call.check_rows(call.frame()?)?;
    let grouping = call.groups()?;
    let groups = grouping.as_ref().map(|(_, groups)| groups);
    let keys = grouping
        .iter()
        .flat_map(|(keys, groups)| keys.iter().map(|key| key.label.clone()).zip(groups.keys.iter().cloned()));
    let mut summary = Dataset::new(groups.map_or(1, |groups| groups.count()), keys);
    let label_fields = summary.width();
    // A later summary can use an earlier one, unless a column of the data has its name.
    let mut earlier: Vec<(&str, Value)> = Vec::new();
    for (name, expr) in call.assignments()? {
        let value = call.scope().within(groups).knowing(&earlier).vector(expr)?;
        if value.shape > Shape::PerGroup {
            let unsummarised = mistake!("wrong_length", "`{expr}` has a value for each row, not one for each group"; "Summarise it, or use `compute`.");
            return Err(unsummarised.correct(expr.span, format!("mean({expr})")));
        }
        if summary.columns.insert(name.text.clone(), value.stretched(summary.len())).is_some() {
            fail!(name.span, "name_taken", "`{}` is already a column of this table", name.text; "Give the summary another name.");
        }
        earlier
            .extend((!call.frame()?.data.columns.contains_key(&name.text)).then(|| (name.text.as_str(), value.into())));
    }
    let mut table = Table { label_fields, ..Table::of_dataset("rows", "", &summary) };
    for field in &mut table.fields[label_fields..] {
        field.style = Style::Working;
    }
    let outcome = Outcome::from(Report::default().with(table));
    Ok(match call.new_name() {
        Some(name) => outcome.opening(name, summary),
        None => outcome,
    })
}
