//! The tables and equations of a linear model.

use super::{comparison_tables, selection_tables};
use crate::commands::options::tail_words;
use crate::model::{Coefficient, Linear, Method, Sample};
use crate::report::{Prose, Report, Style, Table, prose};
use crate::stats::distributions::{Estimate, Tail};

/// An equation with more terms than this is easier to read as the table.
const LONGEST_EQUATION: usize = 16;

pub fn report(linear: &Linear, level: f64, tail: Tail) -> Report {
    let mut report = Report::titled(prose!("Regression: {}", linear.sample.formula()));
    if let Some(selected) = &linear.selected {
        report.add(selection_tables::steps(selected, &linear.offered));
    }
    report.notes.extend((!matches!(linear.method, Method::Enter)).then(|| selection_tables::caution(&linear.kept)));
    report.blocks.extend(
        [comparison_tables::subsets(linear), comparison_tables::blocks(linear)].into_iter().flatten().map(Into::into),
    );
    let coefficients = linear.sample.coefficients();
    report.add(summary(linear));
    report.add(anova(linear));
    report.add(coefficient_table(linear, &coefficients, level, tail));
    report.blocks.extend(comparison_tables::terms(linear).map(Into::into));
    if let Some(selected) = &linear.selected {
        report.add(selection_tables::excluded(selected, &linear.offered));
    }
    if coefficients.len() <= LONGEST_EQUATION {
        report.heading(prose!("Equation"));
        report.work([raw_equation(linear)].into_iter().chain(standardized_equation(linear)));
    }
    report
}

fn summary(linear: &Linear) -> Table {
    let Linear { sample, fit, .. } = linear;
    let test = fit.f_test();
    let hidden = |table: Table, key, style, value| table.numbers(key, "", style, [value]).shown_if(false);
    let table = Table::new("summary", "Model summary")
        .numbers("n", "*N*", Style::Count, [fit.n])
        .numbers("r", "*R*", Style::Ratio, [fit.r2().sqrt()])
        .numbers("r2", "*R*²", Style::Ratio, [fit.r2()])
        .numbers("adj_r2", "Adjusted *R*²", Style::Ratio, [fit.adjusted_r2()])
        .numbers("see", "*SE* of estimate", Style::Estimate, [fit.see()]);
    // The analysis of variance shows these.
    let table = [("f", test.f), ("df1", test.df1), ("df2", test.df2), ("p", test.p())]
        .into_iter()
        .fold(table, |table, (key, value)| hidden(table, key, Style::Statistic, value));
    table
        .numbers("aic", "AIC", Style::Statistic, [linear.criterion(fit, 2.0)])
        .numbers("bic", "BIC", Style::Statistic, [linear.criterion(fit, fit.n.ln())])
        .numbers("durbin_watson", "Durbin-Watson", Style::Statistic, [if sample.weights_are_counts { f64::NAN } else { fit.durbin_watson(&sample.design) }])
.shown_if(!sample.weights_are_counts)
.footnote(sample.design.weights.as_ref().map(|_| if sample.weights_are_counts { prose!("Each row counts as often as its count says.") } else { prose!("Sums of squares are weighted.") }))
        .footnote((!sample.intercept).then(|| prose!("With no intercept, *R*² is uncentred: it measures variation about zero, and cannot be compared with the usual one.")))
}

fn anova(Linear { fit, errors, .. }: &Linear) -> Table {
    let (test, blank) = (fit.f_test(), f64::NAN);
    Table::new("anova", "Analysis of variance")
        .labels("source", "Source", ["model", "error", "total"])
        .numbers("ss", "*SS*", Style::Estimate, [fit.ss_model, fit.ss_error, fit.ss_total])
        .numbers("df", "*df*", Style::Count, [fit.df_model(), fit.df_error(), fit.df_model() + fit.df_error()])
        .numbers("ms", "*MS*", Style::Estimate, [fit.ss_model / fit.df_model(), fit.ss_error / fit.df_error(), blank])
        .numbers("f", "*F*", Style::Statistic, [test.f, blank, blank])
        .numbers("p", "*p*", Style::P, [test.p(), blank, blank])
        .footnote(errors.description().filter(|_| test.df1 > 0.0).map(|_| {
            if test.f.is_nan() {
                return prose!("There is no *F*: these standard errors cannot test {} coefficients at once, because too few rows or clusters bear on some of them.", Style::Count.of(test.df1));
            }
            prose!(
                "*F* is a Wald test with the same standard errors as the coefficients, and {} and {} *df*.",
                Style::Count.of(test.df1),
                Style::Count.of(test.df2)
            )
        }))
}

fn coefficient_table(linear: &Linear, coefficients: &[Coefficient], level: f64, tail: Tail) -> Table {
    let Linear { sample, fit, errors, .. } = linear;
    let estimates: Vec<Estimate> = coefficients.iter().map(|coefficient| fit.estimate(coefficient.column)).collect();
    let betas = coefficients
        .iter()
        .zip(&estimates)
        .map(|(coefficient, estimate)| estimate.value * fit.standardizer(coefficient.column));
    Table::new("coefficients", "Coefficients")
        .labels("term", "Term", coefficients.iter().map(|coefficient| &coefficient.label))
        .numbers("b", "*b*", Style::Estimate, estimates.iter().map(|estimate| estimate.value))
        .numbers("se", "*SE*", Style::Estimate, estimates.iter().map(|estimate| estimate.se))
        .numbers("beta", "β", Style::Ratio, betas)
        .numbers("t", "*t*", Style::Statistic, estimates.iter().map(Estimate::t))
        .numbers("p", "*p*", Style::P, estimates.iter().map(|estimate| estimate.p(tail)))
        .interval(
            level,
            Style::Estimate,
            linear.intervals(coefficients.iter().map(|coefficient| coefficient.column), level),
        )
        .numbers("vif", "VIF", Style::Statistic, coefficients.iter().map(|coefficient| fit.vif(coefficient.column)))
        .shown_if(fit.df_model() > 1.0)
        .footnote(references(sample))
        .footnote(errors.description())
        .footnote((tail != Tail::Two).then(|| prose!("*p* is {}. The intervals are two-sided.", tail_words(tail))))
}

pub fn references(sample: &Sample) -> Option<Prose> {
    let references = sample.references();
    (!references.is_empty()).then(|| prose!("Levels are compared with {}.", crate::diagnostic::some_of(references)))
}

/// `a + b × x − c × z`, from numbers and what each multiplies. Missing numbers are left out.
pub fn weighted_sum(terms: impl IntoIterator<Item = (f64, Option<Prose>)>, style: Style) -> Prose {
    let mut sum = Prose::default();
    for (weight, factor) in terms.into_iter().filter(|(weight, _)| !weight.is_nan()) {
        sum += match (sum.0.is_empty(), weight < 0.0) {
            (true, _) => style.of(weight),
            (false, negative) => prose!(" {} {}", if negative { "−" } else { "+" }, style.of(weight.abs())),
        };
        sum += factor.map_or_else(Prose::default, |factor| prose!(" × {}", factor));
    }
    if sum.0.is_empty() { "0".into() } else { sum }
}

pub fn raw_equation(Linear { sample, fit, .. }: &Linear) -> Prose {
    let term = |coefficient: Coefficient| {
        (fit.estimate(coefficient.column).value, coefficient.term.map(|_| coefficient.label.into()))
    };
    // A polynomial's terms nearly cancel, so they need more digits.
    let has_powers = sample.terms.iter().flat_map(|term| &term.factors).any(|(_, power)| *power > 1);
    let style = if has_powers { Style::Data } else { Style::Estimate };
    prose!("predicted {} = {}", &sample.outcome.label, weighted_sum(sample.coefficients().into_iter().map(term), style))
}

/// There is none without predictors, nor without an intercept, where the line need not pass through the means.
pub fn standardized_equation(Linear { sample, fit, .. }: &Linear) -> Option<Prose> {
    let term = |Coefficient { column, label, .. }| {
        (fit.estimate(column).value * fit.standardizer(column), Some(prose!("*z*({})", label)))
    };
    let sum = || weighted_sum(sample.coefficients().into_iter().map(term), Style::Ratio);
    (sample.intercept && fit.df_model() > 0.0).then(|| prose!("predicted *z*({}) = {}", &sample.outcome.label, sum()))
}
