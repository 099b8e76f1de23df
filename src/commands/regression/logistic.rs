//! `logistic`

use super::choosing::{self, COUNTS, CRITERION, ENTER, FORMULA, METHOD, REMOVE};
use super::regress::{selection_tables, tables};
use crate::commands::options::LEVEL;
use crate::diagnostic::{Result, fail};
use crate::model::{Logistic, Method, Model, Outcomes, nagelkerke};
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::stats::distributions::{Estimate, Tail, chi2_tail, interval_reach};

const EVENT: Parameter<String> = Parameter::value("event", "The value of the outcome whose odds are modelled");

pub static COMMAND: Command = Command {
    name: "logistic",
    synonyms: &["glm", "logit", "logreg"],
    topic: Topic::Regression,
    effect: Effect::Fits,
    summary: "Fits a logistic regression, for an outcome with two values",
    usage: "y ~ x1 + x2",
    arguments: &[FORMULA.spec],
    options: &[EVENT.spec, METHOD.spec, CRITERION.spec, ENTER.spec, REMOVE.spec, COUNTS.spec, LEVEL.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Maximum likelihood, by Newton's method. The event is the later of the two values, such as 1 or yes, unless `event` names it. Coefficients have Wald tests and intervals; the model, its blocks and selection steps have likelihood-ratio tests. *R*² is Nagelkerke's (1991). Cases are classified at a probability of .5, and `predict` gives probabilities.",
    examples: &["example mtcars\nlogistic am ~ wt\npredict wt=[2.5, 3.5]"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let wanted = call.given(&EVENT)?;
    let mut outcomes = None;
    let sample = choosing::sample(call, call.given(&COUNTS)?.map(|counts| (counts, true)), None, |variable, rows| {
        Ok(outcomes.insert(Outcomes::of(variable, rows, wanted.as_deref())?).code(&variable.column))
    })?;
    let (method @ (Method::Enter | Method::Search(..)), Some(outcomes)) =
        (choosing::method(call, sample.observations())?, outcomes)
    else {
        fail!(call.span_of(&METHOD), "bad_value", "Best subsets is only for `regress`"; "Use method=stepwise criterion=aic.");
    };
    let model = Logistic::fit(sample, outcomes, method)?;
    let mut report = Report::titled(prose!("Logistic regression: {}", model.sample.formula()));
    report.say(prose!("The event is {}, as against {}.", model.event(), &model.outcomes.labels()[0]));
    if let Some(selected) = &model.selected {
        report.add(selection_tables::steps(selected, &model.offered));
        report.notes.push(selection_tables::caution(&selected.selection.kept));
    }
    report.blocks.extend(blocks(&model).map(Into::into));
    report = report.with(summary(&model)).with(coefficients(&model, call.get(&LEVEL)?)).with(classification(&model));
    report.notes.extend(model.degeneracies());
    Ok(Outcome::from(report).with_finding(Model::Logistic(Box::new(model))))
}

fn summary(model: &Logistic) -> Table {
    let (fit, deviance, test) = (&model.fitted.fit, model.deviance(), model.test());
    Table::new("summary", "Model summary")
        .numbers("n", "*N*", Style::Count, [fit.n])
        .numbers("deviance", "Deviance", Style::Statistic, [deviance])
        .numbers("null_deviance", "Null deviance", Style::Statistic, [model.null_deviance])
        .numbers("chi2", "χ²", Style::Statistic, [(model.null_deviance - deviance).max(0.0)])
        .numbers("df", "*df*", Style::Count, [test.df1])
        .numbers("p", "*p*", Style::P, [test.p()])
        .numbers("nagelkerke", "Nagelkerke *R*²", Style::Ratio, [nagelkerke(deviance, model.null_deviance, fit.n)])
        .numbers("aic", "AIC", Style::Statistic, [deviance + 2.0 * fit.rank()])
}

fn blocks(model: &Logistic) -> Option<Table> {
    let fit = &model.fitted.fit;
    let start = (model.null_deviance, f64::from(model.sample.intercept));
    let stages: Vec<(f64, f64)> = [start]
        .into_iter()
        .chain(model.earlier_blocks.iter().copied())
        .chain([(model.deviance(), fit.rank())])
        .collect();
    let changes = || stages.windows(2).map(|pair| ((pair[0].0 - pair[1].0).max(0.0), pair[1].1 - pair[0].1));
    (stages.len() > 2).then(|| {
        Table::new("blocks", "Blocks")
            .numbers("block", "Block", Style::Count, (1..stages.len()).map(|block| block as f64))
            .numbers("deviance", "Deviance", Style::Statistic, stages[1..].iter().map(|stage| stage.0))
            .numbers(
                "nagelkerke",
                "Nagelkerke *R*²",
                Style::Ratio,
                stages[1..].iter().map(|stage| nagelkerke(stage.0, model.null_deviance, fit.n)),
            )
            .numbers("chi2", "χ² change", Style::Statistic, changes().map(|(chi2, _)| chi2))
            .numbers("df", "*df*", Style::Count, changes().map(|(_, df)| df))
            .numbers("p", "*p*", Style::P, changes().map(|(chi2, df)| chi2_tail(chi2, df)))
    })
}

fn coefficients(model: &Logistic, level: f64) -> Table {
    let terms = model.sample.coefficients();
    let unknown = Estimate { value: f64::NAN, se: f64::NAN, df: f64::INFINITY };
    let estimates: Vec<Estimate> = terms
        .iter()
        .map(|term| if model.is_estimable(term.column) { model.fitted.fit.estimate(term.column) } else { unknown })
        .collect();
    let odds = estimates
        .iter()
        .map(|estimate| estimate.interval(interval_reach(level, f64::INFINITY)))
        .map(|(low, high)| (low.exp(), high.exp()));
    Table::new("coefficients", "Coefficients")
        .labels("term", "Term", terms.iter().map(|term| &term.label))
        .estimates(&estimates, Tail::Two)
        .numbers("odds_ratio", "Odds ratio", Style::Factor, estimates.iter().map(|estimate| estimate.value.exp()))
        .bounds(["odds_low", "odds_high"], "CI", level, Style::Factor, odds)
        .footnote(prose!("The interval is for the odds ratio."))
        .footnote(tables::references(&model.sample))
}

fn classification(model: &Logistic) -> Table {
    let (counts, [other, event]) = (model.classification(), model.outcomes.labels());
    let (n, commoner) = (model.fitted.fit.n, counts.map(|row| row[0] + row[1]).into_iter().fold(0.0, f64::max));
    Table::new("classification", "Classification")
        .labels("observed", "Observed", [&other, &event])
        .numbers("predicted_other", "", Style::Count, counts.map(|row| row[0]))
        .headed(prose!("Predicted {}", &other))
        .numbers("predicted_event", "", Style::Count, counts.map(|row| row[1]))
        .headed(prose!("Predicted {}", &event))
        .numbers(
            "percent_correct",
            "% correct",
            Style::Percent,
            [0, 1].map(|at| 100.0 * counts[at][at] / (counts[at][0] + counts[at][1])),
        )
        .footnote(prose!(
            "{}% are correct overall. Always guessing the commoner outcome gives {}%.",
            Style::Percent.of(100.0 * (counts[0][0] + counts[1][1]) / n),
            Style::Percent.of(100.0 * commoner / n)
        ))
}
