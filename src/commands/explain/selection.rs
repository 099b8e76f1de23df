//! Explains each step of a selection, for linear and logistic models.

use super::worksheet::got;
use crate::commands::regression::regress::selection_tables::{self, threshold};
use crate::model::{Sample, Selected};
use crate::report::{Prose, Report, Style, prose};
use crate::stats::least_squares::selection::{Direction, Evidence, Rule};

/// `statistic` spells the test of one step.
pub fn add_selection(
    report: &mut Report,
    Selected { search, selection, exclusions }: &Selected,
    candidates: &Sample,
    statistic: impl Fn(&Evidence) -> Prose,
) {
    const MOST_STEPS: usize = 25;
    report.heading(selection_tables::title(search));
    let name = |term: usize| &candidates.terms[term].label;
    for (number, step) in (1..).zip(&selection.steps).take(MOST_STEPS) {
        let (evidence, moved) = (
            &step.evidence,
            if step.entered {
                "added the most of the terms left out"
            } else {
                "added the least of the terms in the model"
            },
        );
        let reason = match (search.rule, step.entered) {
            _ if evidence.test.df1 == 0.0 => prose!("it only repeated the others, so it was removed"),
            _ if !evidence.test.f.is_finite() => prose!("and made the fit perfect, so it entered"),
            (Rule::P { enter, .. }, true) => prose!(
                "{}, {}. That is below {}, so it entered",
                statistic(evidence),
                Prose::p(evidence.test.p()),
                threshold(enter)
            ),
            (Rule::P { remove, .. }, false) => prose!(
                "{}, {}. That is above {}, so it was removed",
                statistic(evidence),
                Prose::p(evidence.test.p()),
                threshold(remove)
            ),
            (Rule::Penalty(penalty), entered) => prose!(
                "it gains {} in fit for a penalty of {}, so it {}",
                got(evidence.gain),
                got(penalty * evidence.test.df1),
                if entered { "entered" } else { "was removed" }
            ),
        };
        let second = step.runner_up.map_or(Prose::default(), |(term, evidence)| {
            prose!(" Next in line was {} ({}).", name(term), Prose::p(evidence.test.p()))
        });
        report.work([prose!(
            "Step {}. {} {}: {}, and *R*² became {}.{}",
            number,
            name(step.term),
            moved,
            reason,
            Style::Ratio.of(step.quality),
            second
        )]);
    }
    let nearest = exclusions
        .iter()
        .filter(|term| !term.test.f.is_nan() && search.direction != Direction::Backward)
        .min_by(|a, b| a.test.p().total_cmp(&b.test.p()));
    let nearest = nearest.map_or(Prose::default(), |term| {
        prose!(" The best term left out, {}, has {}.", name(term.term), Prose::p(term.test.p()))
    });
    let skipped = selection
        .steps
        .len()
        .checked_sub(MOST_STEPS + 1)
        .map_or(Prose::default(), |more| prose!("After {} more, ", crate::diagnostic::count(more + 1, "step")));
    report.work([prose!(
        "{}{} term that was free to move met the rule, so selection stopped.{}",
        skipped.clone(),
        if skipped.0.is_empty() { "Then no" } else { "no" },
        nearest
    )]);
}
