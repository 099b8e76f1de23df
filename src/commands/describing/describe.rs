//! `describe`

use crate::data::Numbers;
use crate::diagnostic::{Result, count};
use crate::parallel;
use crate::report::{Report, Style, Table};
use crate::runtime::{Call, Clauses, Command, Finding, Outcome, Parameter, Topic, Variable};
use crate::stats::descriptives::Descriptives;

pub const COLUMNS: Parameter<Vec<Variable>> =
    Parameter::columns("columns", "The columns to look at. Without any, all that hold numbers");

pub static COMMAND: Command = Command {
    name: "describe",
    synonyms: &["summary", "descriptives", "desc", "sum", "means", "tabstat"],
    topic: Topic::Describing,
    summary: "Gives the mean, spread, quartiles and shape of columns",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Each column uses all its own values. The *SD* divides by *N* − 1. Quartiles interpolate at (*n* + 1)*p*, as in SPSS \
        (R's type 6). Skewness and kurtosis are the bias-adjusted G1 and G2, so a normal distribution has kurtosis 0.",
    examples: &["example penguins\ndescribe body_mass flipper_len by species"],
    run,
    ..Command::BASE
};

#[derive(Debug)]
pub struct Described {
    pub variable: Variable,
    /// The values that are not missing.
    pub values: Numbers,
    pub summary: Descriptives,
}

#[derive(Debug)]
pub struct Description(pub Vec<Described>);

impl Finding for Description {}

impl Description {
    pub fn of(call: &Call, variables: Vec<Variable>) -> Result<Description> {
        let columns = variables.iter().map(Variable::squarable).collect::<Result<Vec<_>>>()?;
        let large = columns.iter().map(|column| column.len()).sum::<usize>() > parallel::LIGHT_ROWS;
        let described = parallel::map(large, variables.into_iter().zip(columns), |(variable, numbers)| {
            let values = numbers.present();
            Described { variable, summary: Descriptives::of(&values), values }
        });
        for Described { variable: Variable { label, .. }, values, summary } in &described {
            match values.len() {
                0 => call.warn("no_values", format!("`{label}` has no values.")),
                length @ 1..4 => call.note(
                    "too_few_rows",
                    format!("`{label}` has only {}, too few for some statistics.", count(length, "value")),
                ),
                _ if summary.min == summary.max => {
                    call.note("constant", format!("`{label}` does not vary, so it has no skewness or kurtosis."))
                }
                _ => {}
            }
        }
        Ok(Description(described))
    }

    pub fn table(&self) -> Table {
        let each = |value: fn(&Descriptives) -> f64| self.0.iter().map(move |described| value(&described.summary));
        Table::new("descriptives", "Descriptive statistics")
            .labels("column", "", self.0.iter().map(|described| &described.variable.label))
            .numbers("n", "*N*", Style::Count, each(|summary| summary.moments.n))
            .numbers(
                "missing",
                "Missing",
                Style::Count,
                self.0.iter().map(|described| described.variable.column.missing() as f64),
            )
            .numbers("mean", "Mean", Style::Estimate, each(|summary| summary.moments.mean))
            .numbers("sd", "*SD*", Style::Estimate, each(|summary| summary.moments.sd()))
            .numbers("se", "*SE*", Style::Estimate, each(|summary| summary.moments.se()))
            .numbers("min", "Min", Style::Data, each(|summary| summary.min))
            .numbers("q1", "Q1", Style::Data, each(|summary| summary.q1))
            .numbers("median", "Median", Style::Data, each(|summary| summary.median))
            .numbers("q3", "Q3", Style::Data, each(|summary| summary.q3))
            .numbers("max", "Max", Style::Data, each(|summary| summary.max))
            .numbers("skewness", "Skewness", Style::Statistic, each(|summary| summary.skewness))
            .numbers("kurtosis", "Kurtosis", Style::Statistic, each(|summary| summary.kurtosis))
    }
}

fn run(call: &Call) -> Result<Outcome> {
    let description = Description::of(call, call.columns_or_numbers(&COLUMNS)?)?;
    Ok(Outcome::from(Report::default().with(description.table())).with_finding(description))
}
