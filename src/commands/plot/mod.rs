//! `plot`

pub mod distribution;
mod interaction;
mod matrix;
pub mod models;
mod scatter;
mod venn;

use std::path::PathBuf;

use unicode_width::UnicodeWidthChar;

use crate::commands::options::LEVEL;
use crate::diagnostic::{Result, fail, mistake, nearest, or_list};
use crate::report::figure::Figure;
use crate::report::{Report, prose};
use crate::runtime::{self, By, Call, Choice, Clauses, Command, Outcome, Parameter, Spec, Topic, Value, choice};
use crate::syntax::{ClauseKind, Expr, ExprKind};

choice!(
    enum Kind {
        Scatter = "scatter",
        Histogram = "histogram",
        Box = "box",
        Qq = "qq",
        Detrended = "detrended",
        Pp = "pp",
        Residuals = "residuals",
        Matrix = "matrix",
        Heatmap = "heatmap",
        Venn = "venn",
        Coefficients = "coefficients",
        Interaction = "interaction",
    }
);

/// A figure, after the name of its model or group if there are several.
type Drawn = (String, Figure);

const WHAT: Parameter<Vec<Expr>> =
    Parameter::unread("what", runtime::Kind::Columns, "A kind of plot, then its formula, columns or models");
const FILE: Parameter<PathBuf> = Parameter::path("file", "Saves the figure, as .svg or .png");
const TITLE: Parameter<String> = Parameter::text("title", "The title");
const X_LABEL: Parameter<String> = Parameter::text("xlabel", "The label of the horizontal axis");
const Y_LABEL: Parameter<String> = Parameter::text("ylabel", "The label of the vertical axis");

const OPTIONS: &[Spec] = &[
    scatter::LINE.spec,
    scatter::DEGREE.spec,
    scatter::BANDS.spec,
    scatter::RESIDUALS.spec,
    scatter::MEANS.spec,
    scatter::RANGE.spec,
    LEVEL.spec,
    distribution::BINS.spec,
    FILE.spec,
    TITLE.spec,
    X_LABEL.spec,
    Y_LABEL.spec,
];

fn scatter_options() -> impl Iterator<Item = &'static Spec> {
    let others = [distribution::BINS.spec, FILE.spec, TITLE.spec, X_LABEL.spec, Y_LABEL.spec].map(|spec| spec.name);
    OPTIONS.iter().filter(move |spec| !others.contains(&spec.name))
}

pub static COMMAND: Command = Command {
    name: "plot",
    synonyms: &[
        "graph",
        "ggplot",
        "scatter",
        "scatterplot",
        "hist",
        "histogram",
        "boxplot",
        "qqnorm",
        "qqplot",
        "pairs",
        "twoway",
        "pplot",
        "abline",
    ],
    topic: Topic::Checking,
    summary: "Draws a figure in the terminal, and saves it as SVG or PNG",
    usage: "y ~ x, or plot KIND COLUMNS, or plot MODELS",
    arguments: &[WHAT.spec],
    words: || Kind::WORDS.into(),
    options: OPTIONS,
    clauses: Clauses { by: By::Own, ..Clauses::ANALYSIS },
    method: "Of columns there are `scatter`, `histogram`, `box`, `qq`, `detrended`, `pp`, `matrix` (up to 6 columns) and `heatmap` (up to 32). Of a model there are \
        `residuals`, `pp`, `venn`, `coefficients` and `interaction`. A model that was fitted with `by` gets one for each group, in numbered files. Naming models draws their lines over the data. `by` colours a scatterplot's \
        points and gives each group a box. Q-Q plots use rank / (*n* + 1), and P-P plots Blom's positions. Many thousands of points \
        are drawn as a density. The colours are Okabe and Ito's, which are safe for colour-blind readers.",
    examples: &[
        "example voice\nplot deepness ~ height line=true residuals=true",
        "example penguins\nplot body_mass ~ flipper_len by species line=true file=\"penguins.svg\"",
        "example mtcars\nplot box mpg by cyl\nplot histogram hp",
        "example mtcars\nquietly regress mpg ~ wt + hp\nplot venn\nplot coefficients",
        "equation f = 32 + 1.8 * c\nplot range=[0, 100]",
    ],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let given = call.given(&WHAT)?.unwrap_or_default();
    let (kind, subjects) = kind_of(call, &given)?;
    refuse_unused(call, kind)?;
    let only = |figure: Figure| vec![(String::new(), figure)];
    let figures = match kind {
        Kind::Scatter => only(scatter::draw(call, subjects)?),
        Kind::Histogram | Kind::Box | Kind::Qq | Kind::Detrended => only(distribution::draw(call, kind, subjects)?),
        Kind::Pp if subjects.iter().any(|subject| !is_result(call, subject)) => {
            only(distribution::draw(call, kind, subjects)?)
        }
        Kind::Interaction => interaction::draw(call, subjects)?,
        Kind::Matrix | Kind::Heatmap => only(matrix::draw(call, kind == Kind::Heatmap, subjects)?),
        Kind::Pp | Kind::Residuals | Kind::Venn | Kind::Coefficients => {
            models::each(call, subjects, |model| models::draw(call, kind, model))?
        }
    };
    let (mut report, is_series) = (Report::default(), figures.len() > 1);
    for (number, (name, mut figure)) in (1..).zip(figures) {
        relabel(call, &mut figure)?;
        if !name.is_empty() {
            figure.title += &format!(" ({name})");
        }
        figure.file = file(call, is_series.then_some(number))?;
        let is_png = figure
            .file
            .as_ref()
            .and_then(|path| path.extension())
            .is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        if is_png && figure.words().flat_map(|words| words.chars()).any(|letter| letter.width() == Some(2)) {
            call.warn("missing_glyphs", "A PNG's font has no Chinese, Japanese or Korean characters, so they are drawn as boxes. Save it as .svg.");
        }
        let saved = figure.file.as_ref().map(|path| prose!("Saved {}.", path.display().to_string()));
        report.add(figure);
        saved.into_iter().for_each(|saved| report.say(saved));
    }
    Ok(report.into())
}

/// Where a figure is saved. Those of a series get their `number` after the name.
fn file(call: &Call, number: Option<usize>) -> Result<Option<PathBuf>> {
    let Some(path) = call.given(&FILE)? else { return Ok(None) };
    let [stem, ending] = [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    if !["svg", "png"].contains(&ending.to_lowercase().as_str()) {
        fail!(call.span_of(&FILE), "bad_value", "A figure is saved as .svg or .png"; "For example: file=\"figure.svg\"");
    }
    Ok(Some(number.map_or(path.clone(), |number| path.with_file_name(format!("{stem}-{number}.{ending}")))))
}

fn is_result(call: &Call, expr: &Expr) -> bool {
    expr.name().is_some_and(|name| matches!(call.scope().resolve(name, expr.span, None), Ok(Value::Result(_))))
}

/// The kind that is named first, or else the one that suits what is given.
fn kind_of<'a>(call: &Call, given: &'a [Expr]) -> Result<(Kind, &'a [Expr])> {
    let Some((first, rest)) = given.split_first() else { return Ok((Kind::Scatter, given)) };
    let word = first.name().unwrap_or_default();
    let is_known = first.name().is_none() || call.scope().resolve(word, first.span, None).is_ok();
    match Kind::WORDS.iter().position(|kind| kind.eq_ignore_ascii_case(word)) {
        Some(at) => Ok((Kind::VALUES[at], rest)),
        None if matches!(first.kind, ExprKind::Formula(..)) || is_result(call, first) => Ok((Kind::Scatter, given)),
        None if !is_known && (nearest(word, Kind::WORDS.iter().copied()).is_some() || word.ends_with("plot")) => {
            let kinds = format!("The kinds are {}.", or_list(Kind::WORDS));
            Err(mistake!("unknown_choice", "There is no plot called `{word}`").suggest(
                first.span,
                word.trim_end_matches("plot"),
                Kind::WORDS.iter().copied(),
                kinds,
            ))
        }
        None if rest.is_empty() => Ok((Kind::Histogram, given)),
        None => Ok((Kind::Scatter, given)),
    }
}

/// An option or a clause that this kind of plot would ignore is a mistake.
fn refuse_unused(call: &Call, kind: Kind) -> Result<()> {
    let scatter_only = scatter_options()
        .filter(|spec| kind != Kind::Scatter && !(kind == Kind::Coefficients && spec.name == LEVEL.spec.name));
    for spec in scatter_only.chain((kind != Kind::Histogram).then_some(&distribution::BINS.spec)) {
        if let Some(value) = call.bound.values_of(spec).first() {
            fail!(value.span, "unused_option", "`{}` has no effect on a {} plot", spec.name, kind.word(); "Remove it.");
        }
    }
    match call.bound.sentence.clause(ClauseKind::By) {
        Some(clause) if !matches!(kind, Kind::Scatter | Kind::Box) => {
            fail!(clause.span, "unknown_clause", "A {} plot shows one group at a time", kind.word(); "Choose one with `where`, or compare the groups with: plot box y by group")
        }
        _ => Ok(()),
    }
}

fn relabel(call: &Call, figure: &mut Figure) -> Result<()> {
    if figure.side() > 1 {
        call.refuse(&X_LABEL, "on a matrix").and(call.refuse(&Y_LABEL, "on a matrix"))?;
    }
    let panel = &mut figure.panels[0];
    for (option, text) in [(&TITLE, &mut figure.title), (&X_LABEL, &mut panel.x.label), (&Y_LABEL, &mut panel.y.label)]
    {
        call.given(option)?.into_iter().for_each(|given| *text = given);
    }
    Ok(())
}

/// What an axis calls a variable: its label, if it has one.
fn axis_label(variable: &crate::runtime::Variable) -> String {
    variable.column.meta().label.clone().unwrap_or_else(|| variable.label.clone())
}
