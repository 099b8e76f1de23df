//! `normality`

use super::describe::COLUMNS;
use crate::diagnostic::{Result, count, thousands};
use crate::parallel;
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Topic, Variable};
use crate::stats::normality::{SHAPIRO_LIMIT, lilliefors, shapiro_wilk};
use crate::stats::sorted;

pub static COMMAND: Command = Command {
    name: "normality",
    synonyms: &["shapiro.test", "shapiro", "swilk", "ks.test", "lillie.test", "sktest"],
    topic: Topic::Describing,
    summary: "Tests whether columns could come from a normal distribution",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Kolmogorov-Smirnov has Lilliefors' correction (Dallal and Wilkinson 1986). That only gives small p-values, so any above \
        .2 is shown as > .200 and stored as .2. Shapiro-Wilk follows Royston (1995), for 3 to 5,000 values.",
    examples: &["example sets\nnormality set1 set3"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let variables = call.columns_or_numbers(&COLUMNS)?;
    let values = variables.iter().map(|variable| Ok(sorted(&variable.squarable()?))).collect::<Result<Vec<_>>>()?;
    Ok(Report::default()
        .with(table(call, &variables.iter().collect::<Vec<_>>(), &values.iter().map(Vec::as_slice).collect::<Vec<_>>()))
        .into())
}

pub fn table(call: &Call, variables: &[&Variable], sorted: &[&[f64]]) -> Table {
    for (Variable { label, .. }, values) in variables.iter().zip(sorted) {
        match values.len() {
            length @ 0..4 => call.warn("too_few_rows", format!("`{label}` has {}. Shapiro-Wilk needs 3, and Kolmogorov-Smirnov 4.", count(length, "value"))),
            _ if values.first() == values.last() => call.warn("constant", format!("`{label}` does not vary, so it cannot be tested.")),
            length if length > SHAPIRO_LIMIT => call.note("too_many_rows", format!(
                "Shapiro-Wilk is only defined up to {} values. With so many, a test flags departures too small to matter, so judge by the Q-Q plot.", thousands(SHAPIRO_LIMIT))),
            _ => {}
        }
    }
    let tests = parallel::map(sorted.len() > 50, sorted, |values| (lilliefors(values), shapiro_wilk(values)));
    Table::new("normality", "Tests of normality")
        .labels("column", "", variables.iter().map(|variable| &variable.label))
        .numbers("n", "*N*", Style::Count, sorted.iter().map(|values| values.len() as f64))
        .numbers("ks", "Kolmogorov-Smirnov *D*", Style::Ratio, tests.iter().map(|(ks, _)| ks.statistic))
        .numbers("ks_p", "*p*", Style::CappedP, tests.iter().map(|(ks, _)| ks.p))
        .numbers("shapiro", "Shapiro-Wilk *W*", Style::Ratio, tests.iter().map(|(_, shapiro)| shapiro.statistic))
        .numbers("shapiro_p", "*p*", Style::P, tests.iter().map(|(_, shapiro)| shapiro.p))
        .footnote(prose!(
            "*D* has Lilliefors' correction. A small *p* is evidence against normality; a large one does not prove it."
        ))
}
