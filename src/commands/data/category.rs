//! `category`

use crate::data::{Factor, Role};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::report::{Prose, prose};
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};

const COLUMNS: Parameter<Vec<String>> =
    Parameter::column_names("columns", "The columns whose values are groups").required();
const REFERENCE: Parameter<String> =
    Parameter::value("reference", "The level that a model compares the others with. Without it, the first");

pub static COMMAND: Command = Command {
    name: "category",
    synonyms: &["factor", "as.factor", "relevel", "encode"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Marks columns as groups, not amounts",
    usage: "COLUMNS reference=LEVEL",
    arguments: &[COLUMNS.spec],
    options: &[REFERENCE.spec],
    clauses: Clauses { on: true, ..Clauses::NONE },
    reads_only_named: true,
    method: "A model gives each level but the reference a coefficient of its own. Levels are in ascending order. Text is treated so \
        already. The values do not change, so `where cyl == 4` still works.",
    examples: &["example mtcars\ncategory cyl reference=8\nregress mpg ~ cyl"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let mut data = (*call.frame()?.data).clone();
    let wanted = call.given(&REFERENCE)?;
    let mut said = Vec::new();
    for name in call.get(&COLUMNS)? {
        let column = &mut data.columns[&name];
        let factor = Factor::of(column);
        if factor.level_count() == 0 {
            fail!(call.span_of(&COLUMNS), "no_rows", "`{name}` has no values, so it has no levels"; "Choose another column.");
        }
        let Some(reference) = wanted.as_ref().map_or(Some(0), |wanted| factor.find(wanted)) else {
            fail!(call.span_of(&REFERENCE), "unknown_level", "`{name}` has no level {}", wanted.unwrap_or_default(); "Its levels are {}.", some_of(factor.levels.cells().map(|cell| cell.quoted())));
        };
        *column = column
            .clone()
            .with_meta(|meta| (meta.role, meta.doubt) = (Role::Category { reference: wanted.clone() }, None));
        said.push(prose!(
            "{} is a category with {}; the reference is {}.",
            &name,
            count(factor.level_count(), "level"),
            factor.label(reference)
        ));
    }
    super::changed(call, data, Prose::join(said, " "))
}
