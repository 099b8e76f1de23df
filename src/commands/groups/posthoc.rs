//! Comparisons of each pair of levels.

use crate::commands::apa::cells::Row;
use crate::diagnostic::{Result, fail, some_of};
use crate::model::Sample;
use crate::parallel;
use crate::report::{Prose, Style, Table, prose};
use crate::stats::correlation::holm;
use crate::stats::distributions::{Estimate, Tail, normal_tail};
use crate::stats::least_squares::{Contrast, Fit};
use crate::stats::rank_tests::RankedGroups;
use crate::stats::studentized_range;

const MOST_LEVELS: usize = 60;

fn pairs(term: &str, levels: usize) -> Result<Vec<(usize, usize)>> {
    if levels > MOST_LEVELS {
        fail!("too_large", "`{term}` has {levels} levels, too many to compare pair by pair"; "Pairs are compared for up to {MOST_LEVELS} levels.");
    }
    Ok((0..levels).flat_map(|first| (first + 1..levels).map(move |second| (first, second))).collect())
}

/// A level's weights on the columns of its term, which start at `first`.
fn coding(contrast: &Contrast, first: usize, level: usize, weight: f64) -> impl Iterator<Item = (usize, f64)> {
    let opposite = contrast.sum_to_zero && contrast.reference == Some(level);
    (0..contrast.width())
        .filter(move |&column| opposite || contrast.level(column) == level)
        .map(move |column| (first + column, if opposite { -weight } else { weight }))
}

/// The marginal means, and Tukey's comparisons of them, for each of the first `factors` predictors.
pub fn tukey(sample: &Sample, fit: &Fit, factors: usize, level: f64) -> Result<[Table; 2]> {
    let spans = sample.design.spans();
    let mains = || (0..sample.terms.len()).filter(|&at| sample.terms[at].factors.len() == 1);
    // What a term adds to a marginal mean: its average over the levels, or its value at its mean.
    let averaged = |at: usize| match sample.design.terms[at].contrasts.first() {
        Some(contrast) => (0..contrast.levels)
            .flat_map(|level| coding(contrast, spans[at].start, level, 1.0 / contrast.levels as f64))
            .collect(),
        None => vec![(spans[at].start, fit.products.mean(spans[at].start))],
    };
    let (mut means, mut rows): (Vec<(&str, String, Estimate)>, Vec<_>) = (Vec::new(), Vec::new());
    for at in mains().filter(|&at| sample.terms[at].factors[0].0 < factors) {
        let (term, contrast) = (sample.terms[at].label.as_str(), &sample.design.terms[at].contrasts[0]);
        let (labels, pairs) = (
            sample.predictors[sample.terms[at].factors[0].0].factor().map(|factor| factor.labels()).unwrap_or_default(),
            pairs(term, contrast.levels)?,
        );
        let rest: Vec<(usize, f64)> =
            mains().filter(|&other| other != at).flat_map(averaged).chain([(0, 1.0)]).collect();
        let own = |level: usize, weight: f64| coding(contrast, spans[at].start, level, weight);
        means.extend(labels.iter().enumerate().map(|(level, label)| {
            (term, label.clone(), fit.contrast(&own(level, 1.0).chain(rest.iter().copied()).collect::<Vec<_>>()))
        }));
        let (groups, df) = (contrast.levels as f64, fit.df_error());
        let reach = studentized_range::critical(1.0 - level, groups, df) / 2f64.sqrt();
        rows.extend(parallel::map(pairs.len() > 20, pairs, |(first, second)| {
            let gap = fit.contrast(&own(first, 1.0).chain(own(second, -1.0)).collect::<Vec<_>>());
            (
                term,
                [first, second].map(|level| labels[level].clone()),
                gap,
                studentized_range::tail(gap.t().abs() * 2f64.sqrt(), groups, df),
                gap.interval(reach),
            )
        }));
    }
    let is_plain = sample.terms.len() == 1;
    let marginal = Table::new("means", "Estimated marginal means")
        .texts("term", "Factor", means.iter().map(|mean| mean.0))
        .labels("level", "Level", means.iter().map(|mean| &mean.1))
        .numbers("mean", "Mean", Style::Estimate, means.iter().map(|mean| mean.2.value))
        .numbers("se", "*SE*", Style::Estimate, means.iter().map(|mean| mean.2.se));
    let comparisons = Table::new("posthoc", "Tukey's comparisons")
        .texts("term", "Factor", rows.iter().map(|row| row.0))
        .shown_if(!is_plain)
        .texts("first", "First", rows.iter().map(|row| &row.1[0]))
        .labels("second", "Second", rows.iter().map(|row| &row.1[1]))
        .numbers("difference", "Difference", Style::Estimate, rows.iter().map(|row| row.2.value))
        .numbers("se", "*SE*", Style::Estimate, rows.iter().map(|row| row.2.se))
        .numbers("p", "*p*", Style::P, rows.iter().map(|row| row.3))
        .interval(level, Style::Estimate, rows.iter().map(|row| row.4))
        .footnote(prose!("*p* and the intervals allow for all the pairs of a factor."));
    Ok([if is_plain { marginal.only_for(crate::report::Audience::Programs) } else { marginal }, comparisons])
}

/// Names the pairs of [`tukey`]'s table that differ.
pub fn differing(pairs: &Table, alpha: f64) -> Prose {
    let significant = (0..pairs.len()).map(|row| Row(pairs, row)).filter(|pair| pair.number("p") < alpha);
    let ordered = |pair: Row| {
        format!(
            "{} {} {} {}",
            pair.text("term"),
            pair.text("first"),
            if pair.number("difference") > 0.0 { "above" } else { "below" },
            pair.text("second")
        )
    };
    match some_of(significant.map(ordered)) {
        none if none.is_empty() => prose!("By Tukey's comparisons, no two means differ significantly."),
        some => prose!("By Tukey's comparisons, these differences are significant: {}.", some),
    }
}

pub fn dunn(term: &str, labels: &[String], ranked: &RankedGroups) -> Result<Table> {
    let pairs = pairs(term, labels.len())?;
    let mut p: Vec<f64> = pairs.iter().map(|&(a, b)| Tail::Two.p(ranked.z(a, b), normal_tail)).collect();
    holm(&mut p);
    Ok(Table::new("posthoc", "Dunn's comparisons")
        .texts("first", "First", pairs.iter().map(|&(a, _)| &labels[a]))
        .labels("second", "Second", pairs.iter().map(|&(_, b)| &labels[b]))
        .numbers(
            "difference",
            "Difference in mean rank",
            Style::Estimate,
            pairs.iter().map(|&(a, b)| ranked.mean_ranks[a] - ranked.mean_ranks[b]),
        )
        .numbers("z", "*z*", Style::Statistic, pairs.iter().map(|&(a, b)| ranked.z(a, b)))
        .numbers("p", "*p*", Style::P, p)
        .footnote(prose!("*p* has Holm's adjustment.")))
}
