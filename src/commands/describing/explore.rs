//! `explore`

use super::describe::{COLUMNS, Described, Description};
use crate::commands::plot::distribution::{self, Batch};
use crate::data::{Frame, readable};
use crate::diagnostic::{Result, count, fail};
use crate::report::{Audience, Block, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Topic};
use crate::stats::exploration::{BoxSummary, StemAndLeaf, StemLine};

pub static COMMAND: Command = Command {
    name: "explore",
    synonyms: &["examine", "stem", "fivenum"],
    topic: Topic::Describing,
    summary: "Looks at a column from every side: statistics, outliers, stem-and-leaf and plots",
    usage: "COLUMNS",
    arguments: &[COLUMNS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "The box runs between Tukey's hinges, which can differ a little from the quartiles. An outlier (o) lies more than 1.5 box \
        lengths from the box, and an extreme more than 3. Leaves are truncated, not rounded, and outliers are counted apart. The Q-Q \
        plots place a value at rank / (*n* + 1), with mean ranks for ties.",
    examples: &["example sets\nexplore set3"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (frame, description) = (call.frame()?, Description::of(call, call.columns_or_numbers(&COLUMNS)?)?);
    let mut batches = Vec::new();
    for Described { variable, .. } in &description.0 {
        batches.extend(Batch::new(variable.label.clone(), variable.numbers()?, frame.clone()));
    }
    if batches.is_empty() {
        fail!(call.span_of(&COLUMNS), "no_rows", "There are no values to explore"; "`columns` shows how many values each column has.");
    }
    let variables: Vec<_> = description
        .0
        .iter()
        .filter(|described| !described.values.is_empty())
        .map(|described| &described.variable)
        .collect();
    let mut report =
        Report::titled(prose!("Exploring {}", crate::diagnostic::some_of(batches.iter().map(|batch| &batch.label))))
            .with(description.table())
            .with(super::normality::table(
                call,
                &variables,
                &batches.iter().map(|batch| &batch.sorted[..]).collect::<Vec<_>>(),
            ))
            .with(boxes(&batches));
    for batch in &batches {
        let outliers = outliers(batch, frame);
        if outliers.is_empty() {
            report.say(prose!("{} has no outliers.", &batch.label));
        }
        report.add(outliers);
        report.add(extremes(batch, frame));
        add_stem_and_leaf(&mut report, batch);
        report.add(distribution::boxplot(std::slice::from_ref(batch), &batch.label, ""));
        report.blocks.extend(
            [distribution::qq(batch, false), distribution::qq(batch, true)].into_iter().flatten().map(Block::Figure),
        );
    }
    Ok(Outcome::from(report).with_finding(description))
}

fn boxes(batches: &[Batch]) -> Table {
    let each = |value: fn(&BoxSummary) -> f64| batches.iter().map(move |batch| value(&batch.summary));
    Table::new("box", "Box and whiskers")
        .labels("column", "", batches.iter().map(|batch| &batch.label))
        .numbers("whisker_low", "Low whisker", Style::Data, each(|summary| summary.whisker_low))
        .numbers("lower_hinge", "Lower hinge", Style::Data, each(|summary| summary.lower_hinge))
        .numbers("median", "Median", Style::Data, each(|summary| summary.median))
        .numbers("upper_hinge", "Upper hinge", Style::Data, each(|summary| summary.upper_hinge))
        .numbers("whisker_high", "High whisker", Style::Data, each(|summary| summary.whisker_high))
}

/// Starts a table about one column. Readers have its name in the title.
fn about(key: &'static str, title: &str, batch: &Batch, rows: usize) -> Table {
    Table::new(key, prose!("{} of {}", title, &batch.label))
        .texts("column", "", std::iter::repeat_n(&batch.label, rows))
        .shown_if(false)
}

fn outliers(batch: &Batch, frame: &Frame) -> Table {
    let rows = batch.outliers();
    about("outliers", "Outliers", batch, rows.len())
        .numbers("row", "Row", Style::Count, rows.iter().map(|&at| frame.row_number(at) as f64))
        .numbers("value", "Value", Style::Data, rows.iter().map(|&at| batch.values[at]))
        .texts(
            "kind",
            "Kind",
            rows.iter().map(|&at| if batch.summary.is_extreme(batch.values[at]) { "extreme" } else { "outlier" }),
        )
        .limited_to(20)
        .only_for(if rows.is_empty() { Audience::Programs } else { Audience::Everyone })
}

fn extremes(batch: &Batch, frame: &Frame) -> Table {
    let (sorted, values) = (&batch.sorted, &batch.values);
    let listed = sorted.len().min(5);
    let furthest = |sign: f64, cut: f64| {
        let mut rows: Vec<usize> = (0..values.len()).filter(|&at| sign * values[at] >= sign * cut).collect();
        rows.sort_by(|&a, &b| (sign * values[b]).total_cmp(&(sign * values[a])));
        rows
    };
    let (highest, lowest) = (furthest(1.0, sorted[sorted.len() - listed]), furthest(-1.0, sorted[listed - 1]));
    let rows = || highest[..listed].iter().chain(&lowest[..listed]);
    about("extremes", "Highest and lowest values", batch, 2 * listed)
        .texts("side", "", ["highest", "lowest"].into_iter().flat_map(|side| std::iter::repeat_n(side, listed)))
        .numbers("rank", "", Style::Count, (0..2 * listed).map(|at| (at % listed + 1) as f64))
        .numbers("row", "Row", Style::Count, rows().map(|&at| frame.row_number(at) as f64))
        .numbers("value", "Value", Style::Data, rows().map(|&at| values[at]))
        .footnote(
            (highest.len().max(lowest.len()) > listed)
                .then(|| prose!("More rows tie with a fifth value; the earliest are listed.")),
        )
}

fn add_stem_and_leaf(report: &mut Report, batch: &Batch) {
    let (sorted, summary) = (&batch.sorted, batch.summary);
    let (from, to) = (
        sorted.partition_point(|&value| value < summary.whisker_low),
        sorted.partition_point(|&value| value <= summary.whisker_high),
    );
    let StemAndLeaf { mut lines, stem_width, cases_per_leaf } = StemAndLeaf::of(&sorted[from..to]);
    let apart = |frequency, relation: &str, bound: f64| StemLine {
        frequency,
        stem: "outliers".into(),
        leaves: format!("{relation} {}", readable(bound, 6)),
    };
    lines.splice(..0, (from > 0).then(|| apart(from, "<=", sorted[from - 1])));
    lines.extend(sorted.get(to).map(|&bound| apart(sorted.len() - to, ">=", bound)));
    let table = about("stem", "Stem-and-leaf", batch, lines.len())
        .numbers("frequency", "", Style::Count, lines.iter().map(|line| line.frequency as f64))
        .texts("stem", "", lines.iter().map(|line| &line.stem))
        .texts("leaves", "", lines.iter().map(|line| &line.leaves));
    let drawn = lines.iter().map(|line| format!("{:>9}  {:>8} | {}\n", line.frequency, line.stem, line.leaves));
    let key = format!("Stem width {}; each leaf is {}.", readable(stem_width, 6), count(cases_per_leaf, "case"));
    report.heading(table.title.clone());
    report.add(Block::Verbatim(format!("Frequency      Stem | Leaves\n{}{key}", drawn.collect::<String>())));
    report.add(table.only_for(Audience::Programs));
}
