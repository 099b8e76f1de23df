//! The tables that show how a model's terms were chosen.

use crate::model::{Sample, Selected};
use crate::report::{Audience, Note, Prose, Style, Table, prose};
use crate::stats::least_squares::selection::{Direction, Exclusion, Rule, Search, Step};

/// A threshold as it was typed.
pub fn threshold(p: f64) -> String {
    let text = if (p * 100.0).fract() == 0.0 { format!("{p:.2}") } else { crate::data::readable(p, 6) };
    text.trim_start_matches('0').into()
}

pub fn title(search: &Search) -> Prose {
    let name = match search.direction {
        Direction::Forward => "Forward",
        Direction::Backward => "Backward",
        Direction::Both => "Stepwise",
    };
    match (search.rule, search.direction) {
        (Rule::P { enter, .. }, Direction::Forward) => {
            prose!("{} selection (enter if *p* < {})", name, threshold(enter))
        }
        (Rule::P { remove, .. }, Direction::Backward) => {
            prose!("{} selection (remove if *p* > {})", name, threshold(remove))
        }
        (Rule::P { enter, remove }, _) => {
            prose!("{} selection (enter if *p* < {}, remove if *p* > {})", name, threshold(enter), threshold(remove))
        }
        (Rule::Penalty(penalty), _) => prose!("{} selection (by {})", name, if penalty == 2.0 { "AIC" } else { "BIC" }),
    }
}

/// A table without rows would be only a heading, so readers do not get it.
fn unless_empty(table: Table) -> Table {
    if table.is_empty() { table.only_for(Audience::Programs) } else { table }
}

pub fn steps(selected: &Selected, offered: &Sample) -> Table {
    let steps = &selected.selection.steps;
    let each = |value: fn(&Step) -> f64| steps.iter().map(value);
    // The step that makes a fit perfect has no error left to be tested against.
    let test = |step: &Step| crate::stats::distributions::FTest {
        f: if step.quality == 1.0 { f64::NAN } else { step.evidence.test.f },
        ..step.evidence.test
    };
    let table = Table::new("steps", title(&selected.search))
        .numbers("step", "Step", Style::Count, (1..=steps.len()).map(|step| step as f64))
        .texts("action", "Action", steps.iter().map(|step| if step.entered { "enter" } else { "remove" }))
        .labels("term", "Term", steps.iter().map(|step| &offered.terms[step.term].label))
        .numbers("r2", "*R*²", Style::Ratio, each(|step| step.quality))
        .numbers("r2_change", "*R*² change", Style::Ratio, each(|step| step.quality_change))
        .f_tests("f_change", "*F* change", &steps.iter().map(test).collect::<Vec<_>>());
    unless_empty(table)
}

pub fn excluded(selected: &Selected, offered: &Sample) -> Table {
    let left_out = &selected.exclusions;
    let each = |value: fn(&Exclusion) -> f64| left_out.iter().map(value);
    let has_wide_terms = left_out.iter().any(|term| term.test.df1 > 1.0);
    let table = Table::new("excluded", "Terms left out, each as if added alone")
        .labels("term", "Term", left_out.iter().map(|term| &offered.terms[term.term].label))
        .numbers("beta_in", "β if in", Style::Ratio, each(|term| term.beta))
        .numbers("t", "*t*", Style::Statistic, each(|term| term.t))
        .numbers("f", "*F*", Style::Statistic, each(|term| term.test.f))
        .shown_if(has_wide_terms)
        .numbers("p", "*p*", Style::P, each(|term| term.test.p()))
        .numbers("partial", "Partial *r*", Style::Ratio, each(|term| term.partial))
        .numbers("tolerance", "Tolerance", Style::Ratio, each(|term| term.tolerance));
    unless_empty(table.limited_to(30))
}

pub fn caution(kept: &[bool]) -> Note {
    match kept.contains(&true) {
        true => Note::new(
            "selection",
            "The same data chose these terms and tested them, so the p-values are too small and the fit looks better than it will in a new sample.",
        ),
        false => Note::new(
            "nothing_selected",
            "No term met the rule to be in the model, so it predicts the same value for every row.",
        ),
    }
}
