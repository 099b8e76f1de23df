//! `reliability`

use crate::commands::explain::Narrative;
use crate::commands::explain::worksheet::{got, put};
use crate::diagnostic::{Result, count, fail};
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, Variable};
use crate::stats::correlation::r_from_sums;
use crate::stats::least_squares::{CrossProducts, Design, Precision, Term};
use crate::stats::{Extended, Symmetric};

const ITEMS: Parameter<Vec<Variable>> = Parameter::columns("items", "The scale's items").required();

pub static COMMAND: Command = Command {
    name: "reliability",
    synonyms: &["alpha", "cronbach"],
    topic: Topic::Groups,
    summary: "Measures how consistently a scale's items agree",
    usage: "q1..q5",
    arguments: &[ITEMS.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Cronbach's (1951) α, on the rows that answer every item. The item-total correlation is with the sum of the other items. An item that runs against the rest is pointed out.",
    examples: &["example bfi\ncompute A1 = reverse(A1, 1, 6)\nreliability A1..A5"],
    run,
    ..Command::BASE
};

fn alpha(items: usize, item_variances: f64, total_variance: f64) -> f64 {
    if items < 2 { f64::NAN } else { items as f64 / (items - 1) as f64 * (1.0 - item_variances / total_variance) }
}

/// The items to reverse: one by one, the one that runs most against the rest.
fn unreversed(covariance: &Symmetric<f64>) -> Vec<usize> {
    let mut signs = vec![1.0; covariance.size()];
    loop {
        let agreement = |item: usize| {
            (0..signs.len())
                .filter(|&other| other != item)
                .map(|other| signs[item] * signs[other] * covariance[(item, other)])
                .sum::<f64>()
        };
        match (0..signs.len()).map(|item| (item, agreement(item))).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((item, worst)) if worst < -1e-12 * covariance[(item, item)] => signs[item] *= -1.0,
            _ => break,
        }
    }
    let minority = if signs.iter().sum::<f64>() < 0.0 { 1.0 } else { -1.0 };
    (0..signs.len()).filter(|&item| signs[item] == minority).collect()
}

fn run(call: &Call) -> Result<Outcome> {
    let items = call.get(&ITEMS)?;
    let mut seen = foldhash::HashSet::default();
    if let Some(item) = items.iter().find(|item| !seen.insert(&item.label)) {
        fail!(item.span, "bad_value", "`{}` is listed twice, which would inflate α", item.label; "List each item once.");
    }
    let (k, rows) = (items.len(), call.scope().complete_rows(&items)?);
    if k < 2 || rows.len() < 3 {
        fail!("too_few_rows", "There are {} and {}", count(k, "item"), count(rows.len(), "complete row"); "Reliability needs at least 2 items and 3 rows.");
    }
    let n = rows.len() as f64;
    let design = Design {
        terms: items.iter().map(|item| item.squarable().map(Term::of)).collect::<Result<_>>()?,
        rows,
        weights: None,
    };
    let products = CrossProducts::of(&design, true, Precision::Double);
    let covariance = Symmetric::from_fn(k, |i, j| products.centred(i + 1, j + 1).high / (n - 1.0));
    // Taking a large item out of a sum must leave the small ones their digits.
    let others = |i: usize| (0..k).filter(move |&j| j != i);
    let own: Vec<f64> = (0..k).map(|i| covariance[(i, i)]).collect();
    let with_rest: Vec<Extended> =
        (0..k).map(|i| others(i).map(|j| Extended::from(covariance[(i, j)])).sum()).collect();
    let rest = |i: usize| others(i).map(|j| with_rest[j].plus(-covariance[(i, j)]).plus(own[j])).sum::<Extended>().high;
    let item_variances: f64 = own.iter().sum();
    let total = with_rest.iter().copied().sum::<Extended>().plus(item_variances).high;
    if total <= 1e-12 * item_variances {
        fail!("constant", "The items' total is the same in every row, so it has no reliability"; "Check for an item that needs reverse().");
    }
    items
        .iter()
        .zip(&own)
        .filter(|(_, variance)| **variance <= 0.0)
        .for_each(|(item, _)| call.warn("constant", format!("`{}` does not vary, and only lowers α.", item.label)));
    for item in unreversed(&covariance).into_iter().map(|at| &items[at]) {
        call.warn("unreversed_item", format!("`{}` runs against the other items. If it is worded the other way round: compute {1} = reverse({1}, LOW, HIGH)", item.label, item.spelling));
    }
    let overall = alpha(k, item_variances, total);
    let summary = Table::new("summary", "")
        .numbers("n", "*N*", Style::Count, [n])
        .numbers("k", "Items", Style::Count, [k as f64])
        .numbers("alpha", "Cronbach's α", Style::Ratio, [overall]);
    let each = Table::new("items", "Each item")
        .labels("item", "Item", items.iter().map(|item| &item.label))
        .numbers("mean", "Mean", Style::Estimate, (1..=k).map(|column| products.mean(column)))
        .numbers("sd", "*SD*", Style::Estimate, own.iter().map(|variance| variance.sqrt()))
        .numbers(
            "item_total",
            "Item-total *r*",
            Style::Ratio,
            (0..k).map(|i| r_from_sums(with_rest[i].high, own[i], rest(i))),
        )
        .numbers(
            "alpha_if_dropped",
            "α if dropped",
            Style::Ratio,
            (0..k).map(|i| alpha(k - 1, others(i).map(|j| own[j]).sum(), rest(i))),
        );
    let title = prose!("Reliability of {}", crate::diagnostic::some_of(items.iter().map(|item| &item.label)));
    let working = prose!(
        "α = *k* / (*k* − 1) × (1 − Σ item variances / variance of the total) = {} / {} × (1 − {} / {}) = {}",
        k,
        k - 1,
        got(item_variances),
        put(total),
        Style::Ratio.of(overall)
    );
    let meaning = prose!(
        "The items agree {} for their total to serve as one score, by the usual rule of α of .7 or more. α grows with the number of items, and a high one does not show that they measure only one thing.",
        if overall >= 0.7 { "well enough" } else { "too little" }
    );
    Ok(Outcome::from(Report::titled(title.clone()).with(summary).with(each)).with_finding(Narrative {
        title,
        working: vec![working],
        meaning: vec![meaning],
    }))
}
