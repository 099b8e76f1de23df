//! The working behind `logistic`.

use super::regression::read_aloud;
use super::selection::add_selection;
use super::worksheet::{got, put};
use super::{Lesson, words};
use crate::commands::regression::regress::tables::weighted_sum;
use crate::model::{Logistic, nagelkerke};
use crate::report::{Prose, Report, Style, prose};

pub fn equation(model: &Logistic) -> Prose {
    if !model.fitted.diverging.is_empty() {
        return prose!("The equation has infinite coefficients, because the outcomes are separated.");
    }
    let terms = model.sample.coefficients().into_iter().map(|coefficient| {
        (model.fitted.fit.estimate(coefficient.column).value, coefficient.term.map(|_| coefficient.label.into()))
    });
    prose!("log odds of {} = {}", model.event(), weighted_sum(terms, Style::Estimate))
}

pub fn explain(model: &Logistic, lesson: Lesson) -> Report {
    let (Logistic { sample, fitted, null_deviance, .. }, test) = (model, model.test());
    let mut report = Report::titled(prose!("The logistic regression {}, by hand", sample.formula()));
    if let Some(selected) = &model.selected {
        add_selection(&mut report, selected, &model.offered, |evidence| {
            prose!("χ²({}) = {}", put(evidence.test.df1), Style::Statistic.of(evidence.gain))
        });
    }
    let mut slopes = sample.coefficients();
    slopes.retain(|slope| slope.term.is_some() && fitted.fit.holds(slope.column) && model.is_estimable(slope.column));
    slopes.truncate(12);
    let b = |slope: &crate::model::Coefficient| fitted.fit.estimate(slope.column).value;
    report.heading(prose!("The model"));
    report.work([prose!("odds = *P* / (1 − *P*), and *P* = 1 / (1 + e^(−log odds))"), equation(model)]);
    report.work(
        slopes.iter().map(|slope| {
            prose!("{}: odds ratio = e^*b* = e^{} = {}", &slope.label, put(b(slope)), got(b(slope).exp()))
        }),
    );
    report.work([prose!(
        "χ² = null deviance − deviance = {} − {} = {}, with {} *df*",
        got(*null_deviance),
        put(fitted.deviance),
        got(null_deviance - fitted.deviance),
        put(test.df1)
    )]);
    report.heading(prose!("What it means"));
    report.work(slopes.iter().map(|slope| {
        read_aloud(sample, slope, prose!("the odds of {} are multiplied by {}", model.event(), got(b(slope).exp())))
    }));
    report.say(prose!("An odds ratio above 1 makes the event more likely, and one below 1 less. Nagelkerke's *R*² is {}, on a scale from 0 to 1; it is not a share of variance.", Style::Ratio.of(nagelkerke(fitted.deviance, *null_deviance, fitted.fit.n))));
    if test.df1 > 0.0 {
        report.say(words::test(
            test.p(),
            lesson.alpha,
            prose!("no predictor were related to the outcome in the population"),
            "a χ²",
        ));
    }
    report.say(words::NO_CAUSE.into());
    report
}
