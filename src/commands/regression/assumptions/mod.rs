//! `assumptions`

mod checks;

use checks::{Checks, Verdict};

use crate::commands::plot::models;
use crate::diagnostic::{Result, fail};
use crate::model::Influence;
use crate::report::{Block, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Subject, Topic};
use crate::syntax::Expr;

const ORDER: Parameter<Expr> =
    Parameter::expression("order", "The column that gives the rows' order in time, to check their independence");

pub static COMMAND: Command = Command {
    name: "assumptions",
    synonyms: &["diagnostics", "check_model", "estat", "hettest", "bptest", "vif", "dwtest", "ovtest"],
    topic: Topic::Checking,
    summary: "Checks a regression's assumptions, and says what to do about each concern",
    usage: "MODEL",
    subject: Subject::Model,
    options: &[ORDER.spec],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "Linearity is Ramsey's RESET *F*, with the squares and cubes of the fit. Normality is Shapiro-Wilk's *W* of the \
        residuals. Equal variance is Koenker's Breusch-Pagan test. Independence is Durbin-Watson, judged only with `order=`, by its \
        normal approximation. Outliers are standardized residuals beyond 3.3, or deleted ones with a Bonferroni *p* below .05. \
        Influence is Cook's distance above 1, and collinearity a VIF above 10. For *m* predictors, Green (1991) asks for 50 + 8*m* \
        rows to test the model and 104 + *m* to test the predictors.",
    examples: &["example mtcars\nquietly regress mpg ~ wt + hp\nassumptions"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let linear = super::linear(call, &model)?;
    let (influence, rows) = (Influence::of(linear), linear.sample.fitted_rows());
    let order = match call.given(&ORDER)?.map(|expr| call.scope().on(&rows).variable(&expr)).transpose()? {
        Some(time) if time.column.missing() > 0 || time.column.as_texts().is_some() => {
            fail!(time.span, "wrong_type", "`{}` cannot order the rows", time.label; "It needs a number or a date in every fitted row. For the order of the file, write order=row().")
        }
        time => time.map(|time| crate::data::Factor::of(&time.column).codes),
    };
    let checks =
        Checks::new(linear, &influence, &rows, call.settings().alpha).all(order.as_ref().map(|codes| &codes[..]));
    let table = Table::new("checks", "")
        .labels("check", "Check", checks.iter().map(|(name, _)| name))
        .numbers("statistic", "Statistic", Style::Data, checks.iter().map(|(_, check)| check.statistic))
        .shown_if(false)
        .numbers("p", "*p*", Style::P, checks.iter().map(|(_, check)| check.p))
        .shown_if(false)
        .texts("verdict", "Verdict", checks.iter().map(|(_, check)| crate::runtime::Choice::word(check.verdict)))
        .texts("advice", "Evidence, and what to do", checks.iter().map(|(_, check)| &check.advice));
    let mut report = Report::titled(prose!("Assumptions: {}", linear.sample.formula())).with(table);
    report.say(match checks.iter().filter(|(_, check)| check.verdict == Verdict::Concern).count() {
        0 => prose!(
            "No check found evidence of a problem. That does not prove the assumptions, so look at the plots too."
        ),
        concerns => prose!(
            "{} of {} checks raised a concern. An ok means no evidence of a problem, not proof that there is none.",
            concerns,
            checks.len()
        ),
    });
    report.blocks.extend(
        [models::residual_pp(linear, &influence), models::residual_scatter(linear, &influence)]
            .into_iter()
            .flatten()
            .map(Block::Figure),
    );
    Ok(report.into())
}
