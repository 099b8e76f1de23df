//! `residuals`

use crate::data::{Column, Frame, Rows};
use crate::diagnostic::{Result, count, fail};
use crate::model::{Influence, Linear, Measure};
use crate::report::{Audience, Report, Style, Table, prose};
use crate::runtime::{Call, Choice, Clauses, Command, Outcome, Parameter, Subject, Topic};
use crate::syntax::Name;

const INTO: Parameter<Name> =
    Parameter::name("into", "Saves one measure as a column of the data, each value in its own row");
const KIND: Parameter<Measure> = Parameter::choice("kind", "Which measure to save").or("residual");

pub static COMMAND: Command = Command {
    name: "residuals",
    synonyms: &["resid", "rstandard", "rstudent", "hatvalues", "cooks.distance", "influence", "augment", "casewise"],
    topic: Topic::Checking,
    summary: "Lists or saves each row's residual, leverage and influence",
    usage: "into=NAME kind=standardized",
    subject: Subject::Model,
    options: &[INTO.spec, KIND.spec],
    clauses: Clauses { filter: true, ..Clauses::RESULT },
    reads_only_named: true,
    method: "With *e* the residual and *h* the leverage: standardized is *e* / SEE; studentized is *e* / (SEE √(1 − *h*)); \
        studentized_deleted is the same with the SEE of a fit without the row. centered_leverage is *h* − 1/*n*, which SPSS calls \
        leverage, and mahalanobis is *n* − 1 times that. dffits is standardized, as in R.",
    examples: &[
        "example voice\nregress deepness ~ height\nresiduals",
        "example mtcars\nregress mpg ~ wt\nresiduals into=z kind=standardized\nnormality z",
    ],
    run,
    ..Command::BASE
};

/// With more rows than this, readers get the largest residuals.
const LONGEST_LIST: usize = 50;

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let linear = super::linear(call, &model)?;
    let (influence, fitted) = (Influence::of(linear), linear.sample.fitted_rows());
    let chosen = match call.clause(crate::syntax::ClauseKind::Where) {
        Some([condition]) => call.scope().on(&fitted).rows_where(condition)?,
        _ => Rows::All(fitted.len()),
    };
    let rows = fitted.narrow(&chosen);
    call.check_rows(&rows)?;
    if linear.fit.is_perfect() {
        call.warn("perfect_fit", "The fit is perfect, so every residual is 0 and none can be standardized.");
    }
    let measure = |measure| Column::from(influence.measure(measure)).take(&chosen);
    if let Some(name) = call.given(&INTO)? {
        let kind = call.get(&KIND)?;
        let Some((found, which)) = super::home_of(call, &model).and_then(|home| rows.find_in(&home)) else {
            fail!(name.span, "data_replaced", "{} has been replaced since the model was fitted", rows.name; "Fit the model again, and then save its residuals.");
        };
        let said =
            prose!("Saved {} as {} in {} of {}.", kind.word(), &name.text, count(found.len(), "row"), &found.name);
        return Ok(Outcome::from(Report::saying(said)).changing(super::save_column(
            call,
            &name,
            found,
            measure(kind).take(&which),
        )?));
    }
    call.refuse(&KIND, "without into=, since the list has every kind")?;
    let table = table(linear, &rows, Column::from(linear.sample.observed()).take(&chosen), measure);
    if linear.fit.df_error() > 1.0
        && !linear.fit.is_perfect()
        && table.get("studentized_deleted").is_some_and(|column| column.missing() > 0)
    {
        call.note(
            "undefined",
            "An empty cell is a row that alone determines a coefficient, or without which the fit is perfect.",
        );
    }
    if rows.len() <= LONGEST_LIST {
        return Ok(Report::default().with(table).into());
    }
    let standardized = table.get("standardized").and_then(Column::as_numbers).cloned().unwrap_or_default();
    let mut largest = table.rows_at(&largest_first(&standardized, 20)).only_for(Audience::Readers);
    largest.title = prose!("The 20 largest of {} residuals of {}", rows.len(), linear.sample.formula());
    let largest = largest.footnote(prose!("`residuals as r` keeps them all, as `r.residuals`."));
    Ok(Report::default().with(largest).with(table.only_for(Audience::Programs)).into())
}

/// The positions of the `most` values that are furthest from zero, the furthest first.
pub fn largest_first(values: &[f64], most: usize) -> Vec<u32> {
    let mut kept = std::collections::BinaryHeap::new();
    for (at, value) in (0u32..).zip(values) {
        let entry = (std::cmp::Reverse(value.abs().max(0.0).to_bits()), at);
        if kept.len() < most || kept.peek().is_some_and(|least| entry < *least) {
            kept.push(entry);
            (kept.len() > most).then(|| kept.pop());
        }
    }
    kept.into_sorted_vec().into_iter().map(|(_, at)| at).collect()
}

fn table(linear: &Linear, rows: &Frame, observed: Column, measure: impl Fn(Measure) -> Column) -> Table {
    let table = Table::new("residuals", prose!("Residuals of {}", linear.sample.formula()))
        .column("row", "Row", Style::Count, rows.row_numbers())
        .labelled()
        .column("observed", "Observed", Style::Data, observed);
    let headings = [
        "Predicted",
        "Residual",
        "Standardized",
        "Studentized",
        "Deleted",
        "Leverage",
        "Centered",
        "Cook",
        "Mahalanobis",
        "DFFITS",
    ];
    let styled = Measure::VALUES.iter().zip(headings).enumerate();
    styled
        .fold(table, |table, (at, (&kind, heading))| {
            table.column(kind.word(), heading, if at < 2 { Style::Estimate } else { Style::Statistic }, measure(kind))
        })
        .footnote(prose!(
            "Deleted is studentized without the row's own pull. Centered is the leverage that SPSS shows."
        ))
}
