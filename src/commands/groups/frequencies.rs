//! `frequencies`

use crate::commands::explain::{Narrative, words};
use crate::data::Factor;
use crate::diagnostic::{Result, count, fail};
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, Variable};

const COLUMNS: Parameter<Vec<Variable>> = Parameter::columns("columns", "The columns to count").required();

pub static COMMAND: Command = Command {
    name: "frequencies",
    synonyms: &["table", "tab", "tabulate", "freq", "count", "value_counts"],
    topic: Topic::Groups,
    summary: "Counts the rows with each value",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Values are in ascending order. Percentages are of the rows that have a value, which SPSS calls valid percent.",
    examples: &["example penguins\nfrequencies species sex"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (mut report, mut narrative) =
        (Report::default(), Narrative { title: prose!("Frequencies"), ..Narrative::default() });
    for Variable { label, column, span, .. } in call.get(&COLUMNS)? {
        let factor = Factor::of(&column);
        let counts = factor.counts();
        let (valid, missing) = (counts.iter().sum::<usize>(), column.missing());
        let Some(commonest) = (0..counts.len()).rev().max_by_key(|&level| counts[level]) else {
            fail!(span, "no_rows", "`{label}` has no values to count"; "Choose another column, or check the `where`.");
        };
        let percent = |rows: usize| 100.0 * rows as f64 / valid as f64;
        let running = counts.iter().scan(0, |sum, rows| {
            *sum += rows;
            Some(percent(*sum))
        });
        let table = Table::new("frequencies", prose!("Frequencies of {}", &label))
            .texts("column", "", vec![&label; counts.len()])
            .shown_if(false)
            .column("value", "Value", Style::Data, factor.levels.clone())
            .labelled()
            .numbers("n", "*N*", Style::Count, counts.iter().map(|&rows| rows as f64))
            .numbers("percent", "Percent", Style::Percent, counts.iter().map(|&rows| percent(rows)))
            .numbers("cumulative", "Cumulative", Style::Percent, running);
        report.add(table.footnote(prose!(
            "Of {}{}.",
            count(valid, "value"),
            if missing > 0 { format!("; {missing} more missing") } else { String::new() }
        )));
        let share = words::percent(counts[commonest] as f64 / valid as f64);
        narrative.working.push(prose!(
            "{}: percent = 100 × count / rows with a value = 100 × {} / {} = {}",
            factor.label(commonest),
            counts[commonest],
            valid,
            share.clone()
        ));
        narrative.meaning.push(prose!(
            "{} has {}. None is more common than {}, with {} of the rows.",
            &label,
            count(counts.len(), "different value"),
            factor.label(commonest),
            share
        ));
    }
    Ok(Outcome::from(report).with_finding(narrative))
}
