//! `label`

use crate::diagnostic::{Result, count, fail};
use crate::report::prose;
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Expr;

const COLUMN: Parameter<Expr> = Parameter::expression("column", "The column, or a range of columns").required();
const TEXT: Parameter<String> = Parameter::text("text", "What the column is");
const VALUES: Parameter<Expr> = Parameter::expression("values", "Codes to label");
const LABELS: Parameter<Expr> = Parameter::expression("labels", "A label for each code");

pub static COMMAND: Command = Command {
    name: "label",
    synonyms: &["variable", "value", "labels"],
    topic: Topic::Data,
    effect: Effect::Shapes,
    summary: "Says what a column, or each of its codes, stands for",
    usage: "COLUMN \"Text\"",
    arguments: &[COLUMN.spec, TEXT.spec],
    options: &[VALUES.spec, LABELS.spec],
    clauses: Clauses::CHANGE,
    reads_only_named: true,
    method: "A column's label names its axis in a plot, and is saved in .sav and .parquet files. Labelled codes stay numbers, and show their labels.",
    examples: &[
        "example mtcars\nlabel am \"Transmission\" values=[0, 1] labels=[\"automatic\", \"manual\"]\ndescribe mpg by am",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (scope, mut data) = (call.scope(), (*call.frame()?.data).clone());
    let has_codes = call.has(&VALUES) || call.has(&LABELS);
    let text = if has_codes { call.given(&TEXT)? } else { Some(call.get(&TEXT)?) };
    let mut pairs = Vec::new();
    if has_codes {
        let (values, labels) = (call.get(&VALUES)?, scope.vector(&call.get(&LABELS)?)?.column);
        let codes = scope.numbers_of(&scope.vector(&values)?, &values)?;
        if codes.len() != labels.len() {
            fail!(call.span_of(&LABELS), "wrong_length", "There are {} and {}", count(codes.len(), "code"), count(labels.len(), "label"); "Give a label for each code.");
        }
        pairs.extend(codes.iter().copied().zip(labels.cells().map(|label| label.to_string())));
    }
    let names = scope.column_names([&call.get(&COLUMN)?])?;
    for name in &names {
        let column = &mut data.columns[name];
        if has_codes && column.as_numbers().is_none() {
            fail!(call.span_of(&COLUMN), "wrong_type", "Only number codes take labels, and `{name}` is {}", column.type_name(); "To change its text, use recode().");
        }
        let labels = pairs.iter().chain(&column.meta().value_labels).cloned().collect::<Vec<_>>();
        *column =
            column.clone().with_value_labels(labels).with_meta(|meta| meta.label = text.clone().or(meta.label.take()));
    }
    super::changed(call, data, prose!("Labelled {}.", crate::diagnostic::some_of(names)))
}
