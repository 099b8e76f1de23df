//! `report`

pub mod cells;
mod models;
mod sentences;
mod variables;

use std::sync::Arc;

use cells::Labels;

use super::describing::correlate::Correlations;
use crate::diagnostic::{Result, mistake};
use crate::model::Model;
use crate::report::{Audience, Block, Prose, Report, Section, Table, prose};
use crate::runtime::{Analysis, Call, Command, Finding, Kind, Outcome, Parameter, Topic};
use crate::syntax::Expr;

const RESULTS: Parameter<Vec<Expr>> = Parameter::unread(
    "results",
    Kind::Results,
    "A result's name, or several models'. Without any, the latest analysis",
);
const DIGITS: Parameter<usize> =
    Parameter::whole("digits", 1, 6, "How many decimals. A p always has at least 3").or("2");
const TITLE: Parameter<String> = Parameter::text("title", "The table's title");

pub static COMMAND: Command = Command {
    name: "report",
    synonyms: &["apa", "stargazer", "apa.reg.table", "outreg2", "modelsummary"],
    topic: Topic::Checking,
    summary: "Writes the latest result as an APA 7 sentence and table",
    usage: "RESULT, or report MODEL MODEL",
    arguments: &[RESULTS.spec],
    options: &[DIGITS.spec, TITLE.spec],
    reads_only_named: true,
    method: "Symbols are in italics, statistics that cannot pass 1 have no leading zero, and columns go by their labels. Several models, or the blocks of one, are set side by side. Run the script with `-o paper.docx` to get the tables in Word.",
    examples: &[
        "example mtcars\nquietly regress mpg ~ wt + hp as m\nreport",
        "example penguins\nquietly correlate bill_len bill_dep body_mass\nreport\nquietly ttest body_mass ~ sex\nreport",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let (named, digits) = (call.given(&RESULTS)?.unwrap_or_default(), call.get(&DIGITS)?);
    let style = cells::House { labels: Labels(call.environment), digits, alpha: call.settings().alpha };
    let mut report = Report { apa_digits: Some(digits), ..Report::default() };
    if named.len() > 1 {
        report.blocks = models::side_by_side(call, &named, style)?;
    } else {
        let nothing = || mistake!("no_model", "`report` needs a result, and there is none yet"; "Run an analysis first, as in: regress y ~ x");
        let analysis = named.first().map_or_else(
            || call.environment.latest_analysis.clone().ok_or_else(nothing),
            |name| call.analysis(Some(name), false),
        )?;
        for (section, finding) in
            analysis.sections.iter().zip(&analysis.findings).filter(|(section, _)| !section.report.blocks.is_empty())
        {
            report.blocks.extend((!section.group.is_empty()).then(|| Block::Heading(section.group_label().into())));
            report.blocks.extend(write_up(call, &analysis, section, finding, style));
            report.notes.extend(
                section.report.notes.iter().filter(|note| note.is_warning).map(|note| note.in_group(&section.group)),
            );
        }
    }
    let mut title = call.given(&TITLE)?;
    for block in &mut report.blocks {
        if let Block::Table(table) = block {
            table.title = title.take().map_or_else(|| cells::title_case(&table.title, style.labels), Prose::from);
            table.footnotes = Vec::from_iter(
                (!table.footnotes.is_empty()).then(|| prose!("*Note.* {}", Prose::join(table.footnotes.clone(), " "))),
            );
        }
    }
    Ok(report.into())
}

fn write_up(
    call: &Call,
    analysis: &Analysis,
    section: &Section,
    finding: &Option<Arc<dyn Finding>>,
    style: cells::House,
) -> Vec<Block> {
    let found = Call { finding: finding.clone(), ..call.clone() };
    if let Some(model) = found.finding_as::<Model>() {
        return models::one(&model, &section.report, style);
    }
    if let Some(correlations) = found.finding_as::<Correlations>() {
        return variables::correlations(&correlations, style);
    }
    let subject = section.report.title.clone().unwrap_or_default();
    let tables = section
        .report
        .blocks
        .iter()
        .filter_map(|block| if let Block::Table(table) = block { Some(table) } else { None });
    let for_paper = |table: &&Table| {
        table.audience != Audience::Programs
            && !["test", "box", "extremes", "outliers"].contains(&table.key)
            && (analysis.command, table.key) != ("reliability", "summary")
    };
    let tables = tables.filter(for_paper).map(|table| Block::Table(style.restyle(table, &subject)));
    sentences::of(analysis.command, &section.report, style).map(Block::Paragraph).into_iter().chain(tables).collect()
}
