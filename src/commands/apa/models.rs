//! Regressions in APA style, alone or side by side.

use indexmap::IndexSet;

use super::cells::{House, Row, rows, star_note, stars};
use crate::commands::regression::regress::tables::references;
use crate::data::{Column, Texts};
use crate::diagnostic::{Result, fail};
use crate::model::{Linear, Method, Model, Sample};
use crate::report::{Block, Field, Prose, Report, Style, Table, group_label, prose};
use crate::runtime::Call;
use crate::stats::correlation::r_from_sums;
use crate::stats::distributions::Tail;
use crate::stats::least_squares::Fit;
use crate::syntax::Expr;

/// With more predictors than this, only the table gives them.
const MOST_SENTENCES: usize = 6;

pub fn one(model: &Model, result: &Report, style: House) -> Vec<Block> {
    let (outcome, terms) = (style.labels.term(model.outcome_label()), rows(result, "coefficients"));
    let (Some(Row(table, _)), Some(summary)) = (terms.first().copied(), rows(result, "summary").pop()) else {
        return result.blocks.clone();
    };
    let tested: Vec<Row> =
        terms.into_iter().filter(|term| term.text("term") != "(intercept)" && !term.number("p").is_nan()).collect();
    let mut table = style.restyle(table, &Prose::default());
    table.footnotes.insert(0, prose!("*N* = {}. CI = confidence interval.", summary.shown("n")));
    let (mut text, mut blocks) = (Vec::new(), Vec::new());
    let start = |term: &Row| {
        prose!(
            "{} {} a significant {}predictor,",
            style.labels.term(&term.text("term")),
            if term.number("p") < style.alpha { "was" } else { "was not" },
            match term.tail() {
                Tail::Two => "",
                Tail::Greater => "positive ",
                Tail::Less => "negative ",
            }
        )
    };
    let later_blocks = rows(result, "blocks").into_iter().skip(1);
    let described = tested.iter().filter(|_| tested.len() <= MOST_SENTENCES);
    match model {
        Model::Logistic(logistic) => {
            table.title = prose!("Logistic regression of {}", &outcome);
            text.push(prose!(
                "A logistic regression of whether {} was {} gave {}, Nagelkerke *R*² = {}.",
                &outcome,
                &logistic.outcomes.labels()[1],
                Prose::test(&logistic.test()),
                summary.shown("nagelkerke")
            ));
            text.extend(
                later_blocks.map(|block| {
                    prose!("Adding block {} gave {}.", block.shown("block"), Prose::test(&block.change()))
                }),
            );
            text.extend(described.map(|term| {
                prose!(
                    "{} *OR* = {}, {}, *z* = {}, {}.",
                    start(term),
                    term.shown("odds_ratio"),
                    term.interval("odds_low", "odds_high"),
                    term.shown("z"),
                    term.p()
                )
            }));
        }
        Model::Linear(linear) => {
            let (fit, df) = (&linear.fit, Style::Count.of(linear.fit.estimate(0).df));
            let weighted = if linear.sample.precisions().is_some() { "weighted " } else { "" };
            table.title = prose!("Regression of {} on its predictors", &outcome);
            table.fields.insert(
                table.fields.iter().position(|field| field.key == "beta").unwrap_or(1),
                plain_correlations(linear),
            );
            table.footnotes.insert(
                1,
                prose!(
                    "*r* is each predictor's own {}correlation with the outcome. *R*² = {}, adjusted *R*² = {}.",
                    weighted,
                    summary.shown("r2"),
                    summary.shown("adj_r2")
                ),
            );
            let test = Some(fit.f_test())
                .filter(|test| !test.f.is_nan())
                .map_or(Prose::default(), |test| prose!(", {}", Prose::test(&test)));
            let chosen =
                if matches!(linear.method, Method::Enter) { "The" } else { "After selection from the same data, the" };
            text.push(prose!(
                "{} {}model explained {}% of the variance in {}, *R*² = {}{}.",
                chosen,
                weighted,
                Style::Percent.of(100.0 * fit.r2()),
                &outcome,
                summary.shown("r2"),
                test
            ));
            text.extend(later_blocks.map(|block| {
                prose!(
                    "Block {} added Δ*R*² = {}, {}.",
                    block.shown("block"),
                    block.shown("r2_change"),
                    Prose::test(&block.change())
                )
            }));
            text.extend(described.map(|term| {
                prose!(
                    "{} *b* = {}, {}, β = {}, *t*({}) = {}, {}.",
                    start(term),
                    term.shown("b"),
                    term.interval("ci_low", "ci_high"),
                    term.shown("beta"),
                    df.clone(),
                    term.shown("t"),
                    term.tailed_p()
                )
            }));
            if !linear.earlier_blocks.is_empty() {
                let stages =
                    linear.earlier_blocks.iter().map(|(sample, fit)| (sample, fit)).chain([(&linear.sample, fit)]);
                let stages: Vec<_> = stages
                    .zip(1..)
                    .map(|((sample, fit), number): (_, usize)| (format!("Block {number}"), sample, fit))
                    .collect();
                blocks.push(
                    Table { title: prose!("Hierarchical regression of {}", &outcome), ..columns(&stages, true, style) }
                        .footnote(linear.errors.description())
                        .footnote(star_note())
                        .into(),
                );
            }
        }
        Model::Typed(_) => {}
    }
    [Block::Paragraph(Prose::join(text, " "))].into_iter().chain(blocks).chain([table.into()]).collect()
}

fn plain_correlations(Linear { sample, fit, .. }: &Linear) -> Field {
    let (products, outcome) = (&fit.products, fit.products.outcome());
    let r = |column: usize| {
        if column == 0 {
            f64::NAN
        } else {
            r_from_sums(
                products.centred(column, outcome).high,
                products.centred(column, column).high,
                products.centred(outcome, outcome).high,
            )
        }
    };
    Field {
        heading: prose!("*r*"),
        ..Field::named(
            "r",
            Style::Ratio,
            Column::numbers(sample.coefficients().iter().map(|coefficient| r(coefficient.column))),
        )
    }
}

pub fn side_by_side(call: &Call, named: &[Expr], style: House) -> Result<Vec<Block>> {
    let mut models = Vec::new();
    for (expr, number) in named.iter().zip(1usize..) {
        for (group, model) in call.each_group::<Model>(Some(expr))? {
            let within = if group.is_empty() { String::new() } else { format!(" ({})", group_label(&group)) };
            models.push((expr, format!("Model {number}{within}"), model));
        }
    }
    let (mut stages, mut text, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (expr, name, model) in &models {
        let Some((sample, fit)) = model.sample().zip(model.fit()) else {
            fail!(expr.span, "wrong_model", "`{expr}` has no estimates to set beside the others"; "Report it by itself.")
        };
        let outcome = style.labels.term(model.outcome_label());
        text.push(match &**model {
            Model::Logistic(logistic) => {
                prose!("{}, of the log odds of {}, gave {}.", name, logistic.event(), Prose::test(&logistic.test()))
            }
            _ => prose!(
                "{} explained {}% of the variance in {}, {}.",
                name,
                Style::Percent.of(100.0 * fit.r2()),
                outcome,
                Prose::test(&fit.f_test())
            ),
        });
        notes.extend(if let Model::Linear(linear) = &**model {
            linear.errors.description().map(|errors| prose!("{}: {}", name, errors))
        } else {
            None
        });
        notes.extend(sample.precisions().map(|_| prose!("{} is weighted.", name)));
        stages.push((name.clone(), sample, fit));
    }
    let table = notes.into_iter().chain([star_note()]).fold(columns(&stages, false, style), Table::footnote);
    Ok(vec![Block::Paragraph(Prose::join(text, " ")), table.into()])
}

/// A column of b (SE) and one of β for each model, and below them the fit.
fn columns(models: &[(String, &Sample, &Fit)], are_blocks: bool, style: House) -> Table {
    let names: IndexSet<String> =
        models.iter().flat_map(|(_, sample, _)| sample.coefficients()).map(|coefficient| coefficient.label).collect();
    let is_linear = |fit: &Fit| fit.estimate(0).df.is_finite();
    let unused = if models.iter().any(|(.., fit)| is_linear(fit)) { 0 } else { 2 };
    let footer = &["R²", if are_blocks { "ΔR²" } else { "Adjusted R²" }, "N"][unused..];
    let mut table = Table::new("models", "Regression models").labels(
        "term",
        "Predictor",
        names.iter().map(|name| style.labels.term(name)).chain(footer.iter().map(ToString::to_string)),
    );
    let (estimate, ratio) = (
        |value: f64| Style::Estimate.format(value, style.digits),
        |value: f64| Style::Ratio.format(value, style.digits),
    );
    for (at, (name, sample, fit)) in models.iter().enumerate() {
        let (coefficients, is_linear) = (sample.coefficients(), is_linear(fit));
        let found = || {
            names.iter().map(|name| {
                coefficients
                    .iter()
                    .find(|coefficient| coefficient.label == *name && fit.holds(coefficient.column))
                    .map(|found| (found.column, fit.estimate(found.column)))
            })
        };
        let second = if are_blocks {
            fit.r2() - at.checked_sub(1).map_or(0.0, |before| models[before].2.r2())
        } else {
            fit.adjusted_r2()
        };
        let fitting =
            [is_linear.then(|| ratio(fit.r2())), is_linear.then(|| ratio(second)), Some(Style::Count.format(fit.n, 0))];
        let cells: Texts = found()
            .map(|found| {
                found.map(|(_, b)| format!("{}{} ({})", estimate(b.value), stars(b.p(Tail::Two)), estimate(b.se)))
            })
            .chain(fitting.into_iter().skip(unused))
            .collect();
        table = table.field(Field {
            heading: prose!("{} *b* (*SE*)", name),
            ..Field::named(&format!("b{}", at + 1), Style::Estimate, cells.into())
        });
        let betas = found()
            .map(|found| found.map_or(f64::NAN, |(column, b)| b.value * fit.standardizer(column)))
            .chain([f64::NAN; 3]);
        table.fields.extend(is_linear.then(|| Field {
            heading: "β".into(),
            ..Field::named(&format!("beta{}", at + 1), Style::Ratio, Column::numbers(betas))
        }));
    }
    Table { total_rows: footer.len(), ..table }.footnote(models.last().and_then(|(_, sample, _)| references(sample)))
}
