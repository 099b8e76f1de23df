//! The tables that set a model against smaller ones: blocks, whole terms and best subsets.

use crate::model::{Linear, Method, Sample};
use crate::report::{Audience, Style, Table, prose};
use crate::stats::distributions::FTest;
use crate::stats::least_squares::Fit;

/// The test of what `fit` has beyond the first `columns` of its design.
fn test_of_rest(sample: &Sample, fit: &Fit, columns: usize) -> FTest {
    fit.joint_test(columns..sample.design.width() - 1)
}

pub fn blocks(linear: &Linear) -> Option<Table> {
    let models: Vec<(&Sample, &Fit)> = linear
        .earlier_blocks
        .iter()
        .map(|(sample, fit)| (sample, fit))
        .chain([(&linear.sample, &linear.fit)])
        .collect();
    let before = |at: usize| at.checked_sub(1).map(|earlier| models[earlier]);
    let changes = (0..models.len()).filter(|_| models.len() > 1).map(|at| {
        test_of_rest(models[at].0, models[at].1, before(at).map_or(1, |(sample, _)| sample.design.width() - 1))
    });
    let tests: Vec<FTest> = changes.collect();
    let added = |at: usize| {
        crate::diagnostic::some_of(models[at].0.terms.iter().filter(|term| term.block == at).map(|term| &term.label))
    };
    (models.len() > 1).then(|| {
        Table::new("blocks", "Blocks")
            .numbers("block", "Block", Style::Count, (1..=models.len()).map(|block| block as f64))
            .labels("terms", "Adds", (0..models.len()).map(added))
            .numbers("r2", "*R*²", Style::Ratio, models.iter().map(|(_, fit)| fit.r2()))
            .numbers(
                "r2_change",
                "*R*² change",
                Style::Ratio,
                (0..models.len()).map(|at| models[at].1.r2() - before(at).map_or(0.0, |(_, fit)| fit.r2())),
            )
            .f_tests("f_change", "*F* change", &tests)
    })
}

/// Tests each term with a category as a whole, unless an interaction holds it.
pub fn terms(Linear { sample, fit, .. }: &Linear) -> Option<Table> {
    let (spans, parts) = (sample.design.spans(), sample.parts().concat());
    let tested: Vec<usize> = (0..sample.terms.len())
        .filter(|at| !sample.design.terms[*at].contrasts.is_empty() && !parts.contains(at))
        .collect();
    let tests: Vec<FTest> = tested.iter().map(|&at| fit.joint_test(spans[at].clone())).collect();
    (!tested.is_empty()).then(|| {
        Table::new("terms", "Each category as a whole")
            .labels("term", "Term", tested.iter().map(|&at| &sample.terms[at].label))
            .numbers("df", "*df*", Style::Count, tests.iter().map(|test| test.df1))
            .numbers("f", "*F*", Style::Statistic, tests.iter().map(|test| test.f))
            .numbers("p", "*p*", Style::P, tests.iter().map(FTest::p))
            .only_for(if tests.iter().any(|test| test.df1 > 1.0) { Audience::Everyone } else { Audience::Programs })
    })
}

pub fn subsets(linear: &Linear) -> Option<Table> {
    let (Method::Subsets(penalty), Some((_, full))) = (linear.method, linear.subsets.last()) else { return None };
    let best = || linear.subsets.iter().filter(|(sample, _)| !sample.terms.is_empty());
    let names = |sample: &Sample| sample.terms.iter().map(|term| term.label.as_str()).collect::<Vec<_>>().join(", ");
    let table = Table::new("subsets", "The best model of each size")
        .numbers("size", "Size", Style::Count, best().map(|(sample, _)| sample.terms.len() as f64))
        .labelled()
        .numbers("r2", "*R*²", Style::Ratio, best().map(|(_, fit)| fit.r2()))
        .numbers("adj_r2", "Adjusted", Style::Ratio, best().map(|(_, fit)| fit.adjusted_r2()))
        .numbers(
            "cp",
            "*C*p",
            Style::Statistic,
            best().map(|(_, fit)| fit.ss_error / full.ms_error() - fit.n + 2.0 * fit.rank()),
        )
        .numbers("aic", "AIC", Style::Statistic, best().map(|(_, fit)| linear.criterion(fit, 2.0)))
        .numbers("bic", "BIC", Style::Statistic, best().map(|(_, fit)| linear.criterion(fit, fit.n.ln())))
        .texts("terms", "Terms", best().map(|(sample, _)| names(sample)));
    Some(table.footnote(prose!(
        "The model below is the one with the lowest {}.",
        if penalty == crate::model::AIC_PENALTY { "AIC" } else { "BIC" }
    )))
}
