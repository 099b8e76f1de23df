//! Correlations in APA style.

use super::cells::House;
use crate::commands::describing::correlate::{Correlations, Method, Pair};
use crate::diagnostic::and_list;
use crate::report::{Block, Prose, Style, Table, prose};
use crate::stats::descriptives::Moments;
use crate::stats::distributions::Tail;

const MOST_SENTENCES: usize = 6;

pub fn correlations(found: &Correlations, style: House) -> Vec<Block> {
    let name = |at: u32| style.labels.term(found.label(at));
    let controls = and_list(found.controls.iter().map(|control| style.labels.term(&control.label)));
    let sentence = |pair: &Pair| {
        let (low, high) = found.interval(pair);
        let symbol = match found.test.method {
            Method::Pearson => prose!("*r*({})", Style::Count.of(pair.df)),
            Method::Spearman => prose!("*r*s({})", Style::Count.of(pair.df)),
            Method::Kendall => prose!("tau-b"),
        };
        let interval = if low.is_nan() {
            Prose::default()
        } else {
            prose!(
                ", {}% CI [{}, {}]",
                Style::Count.of((1e4 * found.test.level).round() / 100.0),
                Style::Ratio.of(low),
                Style::Ratio.of(high)
            )
        };
        let direction = if pair.p >= style.alpha {
            match found.test.tail {
                Tail::Two => "not significantly",
                Tail::Greater => "not significantly positively",
                Tail::Less => "not significantly negatively",
            }
        } else if pair.r > 0.0 {
            "positively"
        } else {
            "negatively"
        };
        let held = if controls.is_empty() { String::new() } else { format!(" when controlling for {controls}") };
        prose!(
            "{} and {} were {} correlated{}, {} = {}{}, {}{}.",
            name(pair.x),
            name(pair.y),
            direction,
            held,
            symbol,
            Style::Ratio.of(pair.r),
            interval,
            Prose::p(pair.p),
            if found.test.tail == Tail::Two { "" } else { ", one-tailed" }
        )
    };
    let tested = found.pairs.iter().filter(|pair| !pair.p.is_nan());
    let summary = prose!(
        "Of {} correlations, {} were significant.",
        tested.clone().count(),
        tested.clone().filter(|pair| pair.p < style.alpha).count()
    );
    let text = Block::Paragraph(if found.pairs.len() <= MOST_SENTENCES {
        Prose::join(tested.map(sentence), " ")
    } else {
        summary
    });
    if found.variables.is_empty() {
        return vec![text];
    }
    let moments: Vec<Moments> = found
        .variables
        .iter()
        .filter_map(|variable| Some(Moments::of(&variable.column.as_numbers()?.present())))
        .collect();
    let sizes = crate::data::Extent::of(&found.pairs.iter().map(|pair| pair.n).collect::<Vec<_>>());
    let size = if sizes.is_constant() {
        prose!("*N* = {}.", sizes.min as usize)
    } else {
        prose!("*N* is from {} to {} for each pair.", sizes.min as usize, sizes.max as usize)
    };
    let table = Table::new("correlations", prose!("Means, standard deviations and {} correlations", found.name()))
        .labels("variable", "Variable", (0..moments.len() as u32).map(|at| format!("{}. {}", at + 1, name(at))))
        .numbers("mean", "*M*", Style::Estimate, moments.iter().map(|moments| moments.mean))
        .numbers("sd", "*SD*", Style::Estimate, moments.iter().map(Moments::sd))
        .footnote(size)
        .footnote((!controls.is_empty()).then(|| prose!("The correlations control for {}.", &controls)))
        .footnote(found.test.holm.then(|| prose!("The *p* values have Holm's adjustment.")));
    let mut table = found.matrix(table);
    table.fields[3..].iter_mut().zip(1usize..).for_each(|(field, number)| field.heading = number.into());
    vec![text, table.into()]
}
