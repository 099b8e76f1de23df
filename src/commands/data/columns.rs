//! `columns`

use crate::data::{Cell, Column, Factor, Values};
use crate::diagnostic::{Result, count};
use crate::parallel;
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic};
use crate::stats::descriptives::mean;

const COLUMNS: Parameter<Vec<String>> =
    Parameter::column_names("columns", "The columns to list. Without any, all of them");

pub static COMMAND: Command = Command {
    name: "columns",
    synonyms: &["str", "names", "colnames", "glimpse", "codebook", "variables"],
    topic: Topic::Data,
    summary: "Lists the columns, with their types, ranges and missing values",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses { by: crate::runtime::By::No, ..Clauses::ANALYSIS },
    method: "A column is a number, text, a category or a date.",
    examples: &["example penguins\ncolumns"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let frame = call.frame()?;
    let names = call.given(&COLUMNS)?.unwrap_or_else(|| frame.data.columns.keys().cloned().collect());
    let columns: Vec<Column> = names.iter().filter_map(|name| frame.column(name)).collect();
    let large = frame.len() * columns.len() > parallel::LIGHT_ROWS;
    let of_numbers = |summary: fn(&crate::data::Numbers) -> f64| {
        parallel::map(large, &columns, |column| column.as_numbers().map_or(f64::NAN, summary))
    };
    let values = parallel::map(large, &columns, values_in_words);
    let labels: crate::data::Texts = columns.iter().map(|column| column.meta().label.as_ref()).collect();
    let table = Table::new("columns", prose!("{}: {}", &frame.name, count(frame.len(), "row")))
        .labels("column", "Column", &names)
        .texts("type", "Type", columns.iter().map(Column::type_name))
        .numbers("n", "*N*", Style::Count, columns.iter().map(|column| (column.len() - column.missing()) as f64))
        .numbers("missing", "Missing", Style::Count, columns.iter().map(|column| column.missing() as f64))
        .numbers("mean", "Mean", Style::Estimate, of_numbers(|numbers| mean(&numbers.present())))
        .numbers("min", "Min", Style::Data, of_numbers(|numbers| numbers.extent().min))
        .numbers("max", "Max", Style::Data, of_numbers(|numbers| numbers.extent().max))
        .texts("values", "Values", &values)
        .shown_if(values.iter().any(|values| !values.is_empty()))
        .column("label", "Label", Style::Data, labels.clone())
        .shown_if(!labels.words.is_empty());
    Ok(Report::default().with(table.limited_to(300)).into())
}

/// The levels, labels or span of dates, in brief.
fn values_in_words(column: &Column) -> String {
    const MOST_LEVELS: usize = 5;
    if let Values::Date(days) = &column.values {
        let extent = days.extent();
        return if extent.missing == days.len() {
            String::new()
        } else {
            format!("{} to {}", Cell::Date(extent.min), Cell::Date(extent.max))
        };
    }
    if !column.is_categorical() && column.meta().value_labels.is_empty() {
        return String::new();
    }
    let factor = Factor::of(column);
    let level = |level: usize| match (factor.levels.cell(level), factor.levels.shown(level)) {
        (code, label) if code != label => format!("{code} = {label}"),
        (value, _) => value.to_string().chars().take(30).collect(),
    };
    match factor.level_count() {
        levels if levels <= MOST_LEVELS => (0..levels).map(level).collect::<Vec<_>>().join(", "),
        levels => format!("{}, {}, … ({})", level(0), level(1), count(levels, "value")),
    }
}
