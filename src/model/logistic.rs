//! Fits a logistic model to a sample, selecting its terms if asked.

use super::{Method, Sample, Selected};
use crate::data::{Column, Numbers, Rows};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::report::Note;
use crate::runtime::Variable;
use crate::stats::distributions::FTest;
use crate::stats::least_squares::selection::{Evidence, Selectable};
use crate::stats::logistic::LogisticFit;

/// The two values of an outcome.
#[derive(Debug, Clone)]
pub struct Outcomes {
    levels: Column,
    event: usize,
}

impl Outcomes {
    /// The event is the later of the two values, unless `wanted` names it.
    pub fn of(variable: &Variable, rows: &Rows, wanted: Option<&str>) -> Result<Outcomes> {
        let (factor, Variable { label, spelling, span, .. }) = (variable.take(rows).factor()?, variable);
        if factor.level_count() != 2 {
            let example = factor.levels.cells().last().map_or("1".into(), |cell| cell.quoted());
            fail!(*span, "wrong_type", "The outcome `{label}` has {}, but it must have 2", count(factor.level_count(), "value"); "Make it a yes or no, as in: logistic ({spelling} == {example}) ~ x");
        }
        match wanted.map_or(Some(1), |wanted| factor.find(wanted)) {
            Some(event) => Ok(Outcomes { levels: factor.levels, event }),
            None => {
                fail!("unknown_level", "`{label}` is never {}", wanted.unwrap_or_default(); "Its values are {}.", some_of(factor.labels()))
            }
        }
    }

    /// 1 for the event, 0 for the other outcome, and otherwise missing.
    pub fn code(&self, column: &Column) -> Numbers {
        let (event, other) = (self.levels.cell(self.event), self.levels.cell(1 - self.event));
        crate::parallel::tabulate(column.len(), |row| {
            if column.cell(row) == event {
                1.0
            } else if column.cell(row) == other {
                0.0
            } else {
                f64::NAN
            }
        })
        .into()
    }

    /// The other outcome, then the event.
    pub fn labels(&self) -> [String; 2] {
        [1 - self.event, self.event].map(|level| self.levels.shown(level).to_string())
    }
}

#[derive(Debug)]
pub struct Logistic {
    pub sample: Sample,
    pub fitted: LogisticFit,
    pub offered: Sample,
    pub kept: Vec<bool>,
    pub method: Method,
    pub outcomes: Outcomes,
    pub null_deviance: f64,
    pub selected: Option<Selected>,
    /// The deviance and the number of coefficients after each block but the last.
    pub earlier_blocks: Vec<(f64, f64)>,
}

fn fit_terms(offered: &Sample, kept: &[bool]) -> LogisticFit {
    LogisticFit::new(&offered.keep(kept).0.design.compact(), offered.intercept, offered.observations())
}

/// Nagelkerke's (1991) R².
pub fn nagelkerke(deviance: f64, null_deviance: f64, n: f64) -> f64 {
    (((deviance - null_deviance) / n).exp_m1() / (-null_deviance / n).exp_m1()).max(0.0)
}

/// A logistic model as selection sees it: every trial is a fit, judged by its likelihood ratio.
struct Trials<'a> {
    offered: &'a Sample,
    kept: Vec<bool>,
    current: LogisticFit,
    null_deviance: f64,
}

impl Trials<'_> {
    fn moved(&self, term: usize) -> LogisticFit {
        fit_terms(
            self.offered,
            &self.kept.iter().enumerate().map(|(at, &kept)| kept != (at == term)).collect::<Vec<_>>(),
        )
    }
}

impl Selectable for Trials<'_> {
    fn try_term(&self, term: usize, entering: bool) -> Option<Evidence> {
        let other = self.moved(term);
        let (gain, df1) =
            ((other.deviance - self.current.deviance).abs(), (other.fit.rank() - self.current.fit.rank()).abs());
        (!entering || (df1 > 0.0 && other.fit.df_error() >= 1.0))
            .then_some(Evidence { test: FTest { f: gain / df1, df1, df2: f64::INFINITY }, gain })
    }

    fn move_term(&mut self, term: usize, entering: bool) {
        self.current = self.moved(term);
        self.kept[term] = entering;
    }

    fn quality(&self) -> f64 {
        nagelkerke(self.current.deviance, self.null_deviance, self.current.fit.n)
    }
}

impl Logistic {
    pub fn fit(offered: Sample, outcomes: Outcomes, method: Method) -> Result<Logistic> {
        let n = offered.observations();
        offered.check_method(method, n)?;
        let (observed, counts) = (offered.observed(), offered.weights());
        let events: f64 =
            (0..observed.len()).map(|row| observed[row] * counts.as_ref().map_or(1.0, |counts| counts[row])).sum();
        let null_deviance = -2.0
            * if offered.intercept {
                events * (events / n).ln() + (n - events) * (-events / n).ln_1p()
            } else {
                n * 0.5f64.ln()
            };
        let search =
            if let Method::Search(direction, rule) = method { Some(offered.search(direction, rule)) } else { None };
        let kept = search.as_ref().map_or_else(|| vec![true; offered.terms.len()], |search| search.start());
        let mut trials = Trials { offered: &offered, current: fit_terms(&offered, &kept), kept, null_deviance };
        let selected =
            search.map(|search| Selected { selection: search.run(&mut trials), search, exclusions: Vec::new() });
        let up_to = |block: usize| {
            fit_terms(&offered, &offered.terms.iter().map(|term| term.block <= block).collect::<Vec<_>>())
        };
        let earlier_blocks =
            (0..offered.last_block()).map(up_to).map(|fitted| (fitted.deviance, fitted.fit.rank())).collect();
        let (sample, fitted, kept) = (offered.keep(&trials.kept).0, trials.current, trials.kept);
        Ok(Logistic { sample, fitted, offered, kept, method, outcomes, null_deviance, selected, earlier_blocks })
    }

    /// Such as `sex = male`.
    pub fn event(&self) -> String {
        format!("{} = {}", self.sample.outcome.label, self.outcomes.labels()[1])
    }

    /// When every case is predicted perfectly, what is left is only where the fitting stopped.
    pub fn deviance(&self) -> f64 {
        if self.fitted.deviance < 1e-4 && !self.fitted.diverging.is_empty() { 0.0 } else { self.fitted.deviance }
    }

    /// The likelihood-ratio test of the whole model.
    pub fn test(&self) -> FTest {
        let df1 = self.fitted.fit.df_model();
        FTest { f: (self.null_deviance - self.deviance()).max(0.0) / df1, df1, df2: f64::INFINITY }
    }

    /// Whether a coefficient has a finite estimate. When every case is predicted perfectly, none does.
    pub fn is_estimable(&self, column: usize) -> bool {
        !self.fitted.diverging.contains(&column) && self.deviance() > 0.0
    }

    pub fn degeneracies(&self) -> Vec<Note> {
        let (sample, mut notes) = (&self.sample, self.sample.aliasing(&self.fitted.fit));
        if self.fitted.diverging.is_empty() {
            return notes;
        }
        let mut suspects = sample.coefficients();
        suspects
            .retain(|coefficient| coefficient.term.is_some() && self.fitted.diverging.contains(&coefficient.column));
        let suspect_terms: indexmap::IndexSet<usize> =
            suspects.iter().filter_map(|coefficient| coefficient.term).collect();
        let separates_alone = |&term: &usize| {
            !fit_terms(sample, &(0..sample.terms.len()).map(|at| at == term).collect::<Vec<_>>()).diverging.is_empty()
        };
        let alone: Vec<usize> = suspect_terms.iter().copied().filter(separates_alone).collect();
        // The other suspects may only have been dragged along, or may separate rows of their own.
        let others: Vec<bool> = (0..sample.terms.len()).map(|term| !alone.contains(&term)).collect();
        let together =
            alone.is_empty() || (alone.len() < suspect_terms.len() && !fit_terms(sample, &others).diverging.is_empty());
        let named = |is_alone: bool| {
            let chosen =
                suspects.iter().filter(|suspect| suspect.term.is_some_and(|term| alone.contains(&term) == is_alone));
            some_of(chosen.map(|suspect| format!("`{}`", suspect.label)))
        };
        let culprits = match (alone.is_empty(), together) {
            (true, _) => format!("Together, {}", named(false)),
            (false, true) => format!("{}, and also {} together,", named(true), named(false)),
            (false, false) => named(true),
        };
        notes.push(Note::warning("separation", format!(
            "{culprits} can tell the outcomes apart without error for some or all rows (separation), so the odds ratio is infinite and has no estimate. \
             Check it with `crosstab` or a plot; then merge levels, drop the term, or gather more data.")));
        notes
    }

    /// How many cases of each observed outcome are predicted as each, at a probability of .5.
    pub fn classification(&self) -> [[f64; 2]; 2] {
        let (observed, counts, mut table) = (self.sample.observed(), self.sample.weights(), [[0.0; 2]; 2]);
        for (row, log_odds) in self.fitted.log_odds.iter().enumerate() {
            table[observed[row] as usize][usize::from(*log_odds >= -1e-12)] +=
                counts.as_ref().map_or(1.0, |counts| counts[row]);
        }
        table
    }
}
