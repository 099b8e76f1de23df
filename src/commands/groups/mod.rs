//! Commands that compare groups, count them, and check scales.

pub mod anova;
pub mod crosstab;
pub mod frequencies;
mod posthoc;
pub mod reliability;
pub mod ttest;

use crate::report::{Style, Table};
use crate::runtime::{Parameter, choice};
use crate::stats::descriptives::{Moments, quantile};

choice!(
    enum Method {
        Mean = "mean",
        Rank = "rank",
    }
);

const METHOD: Parameter<Method> =
    Parameter::choice("method", "Whether to compare means, or ranks, which assumes no normal distribution").or("mean");

/// The size, mean and spread of each group.
fn descriptives(heading: &str, labels: &[String], groups: &[Vec<f64>]) -> Table {
    let moments: Vec<Moments> = groups.iter().map(|values| Moments::of(values)).collect();
    Table::new("descriptives", "Descriptive statistics")
        .labels("group", "", labels)
        .headed(heading)
        .numbers("n", "*N*", Style::Count, moments.iter().map(|moments| moments.n))
        .numbers("mean", "Mean", Style::Estimate, moments.iter().map(|moments| moments.mean))
        .numbers("sd", "*SD*", Style::Estimate, moments.iter().map(Moments::sd))
        .numbers("se", "*SE*", Style::Estimate, moments.iter().map(Moments::se))
        .numbers("median", "Median", Style::Data, groups.iter().map(|values| quantile(&mut values.clone(), 0.5)))
}
