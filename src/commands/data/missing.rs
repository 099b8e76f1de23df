//! `missing`

use crate::data::{Column, Values};
use crate::diagnostic::{Result, count, some_of};
use crate::files;
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Expr;

const COLUMNS: Parameter<Vec<String>> = Parameter::column_names("columns", "The columns that use the codes").required();
const CODES: Parameter<Expr> = Parameter::expression("codes", "The values that mean missing").required();

pub static COMMAND: Command = Command {
    name: "missing",
    synonyms: &["mvdecode", "na_if"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Makes codes such as 99 missing",
    usage: "COLUMNS codes=[99, -9]",
    arguments: &[COLUMNS.spec],
    options: &[CODES.spec],
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "A text column whose other values are all numbers then becomes numbers.",
    examples: &["data d\nage\n20\n99\n30\nend\nmissing age codes=[99, -9]\nprint mean(age)"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (mut data, codes) = ((*call.frame()?.data).clone(), super::load::spellings(call, &call.get(&CODES)?)?);
    let mut changes = Vec::new();
    for name in call.get(&COLUMNS)? {
        let old = &data.columns[&name];
        let labelled = old.meta().value_labels.iter().filter(|(_, label)| codes.contains(label)).map(|(code, _)| *code);
        let is_date = matches!(old.values, Values::Date(_));
        let numbers: Vec<f64> = codes
            .iter()
            .filter_map(|code| if is_date { crate::data::dates::parse_iso(code) } else { code.parse().ok() })
            .chain(labelled)
            .collect();
        let without = |values: &[f64]| {
            values.iter().map(|&value| if numbers.contains(&value) { f64::NAN } else { value }).collect()
        };
        let new: Column = match &old.values {
            Values::Number(values) => old.with_values(Values::Number(without(values))),
            Values::Date(values) => old.with_values(Values::Date(without(values))),
            Values::Text(texts) => {
                let rest = texts.map_words(|word| (!codes.iter().any(|code| code == word)).then(|| word.to_string()));
                let format = old.meta().doubt.as_ref().and_then(|doubt| doubt.numbers);
                let retyped = format.map(|format| {
                    files::retype(&name, &rest, format).with_meta(|meta| meta.label = old.meta().label.clone())
                });
                retyped.unwrap_or_else(|| old.with_values(Values::Text(rest)))
            }
        };
        changes.push(format!("{} of {name}", count(new.missing() - old.missing(), "value")));
        data.columns.insert(name, new);
    }
    super::changed(call, data, prose!("Now missing: {}.", some_of(changes)))
}
