//! Fits a linear model to a sample, selecting its terms if asked.

use super::Sample;
use crate::data::{Numbers, Rows};
use crate::diagnostic::{Result, and_list, count, fail, some_of};
use crate::report::Note;
use crate::runtime::Variable;
use crate::stats::least_squares::selection::{Direction, Exclusion, LinearTerms, Rule, Search, Selection};
use crate::stats::least_squares::{CrossProducts, Fit, Sweep, Term, solve};

/// How the terms are chosen.
#[derive(Debug, Clone, Copy)]
pub enum Method {
    Enter,
    Search(Direction, Rule),
}

#[derive(Debug)]
pub struct Linear {
    /// With only the terms that the final model has.
    pub sample: Sample,
    pub fit: Fit,
    pub selected: Option<Selected>,
}

#[derive(Debug)]
pub struct Selected {
    /// With every term that was offered.
    pub candidates: Sample,
    pub search: Search,
    pub selection: Selection,
    pub exclusions: Vec<Exclusion>,
}

impl Linear {
    /// The numbers of an outcome, which must vary.
    pub fn outcome(variable: &Variable, rows: &Rows) -> Result<Numbers> {
        let Variable { label, column, span, .. } = variable;
        if column.as_texts().is_some() {
            fail!(*span, "wrong_type", "The outcome `{label}` is text, but it must be numbers"; "For an outcome with two values, use `logistic`. To compare groups, put `{label}` to the right of the ~.");
        }
        let numbers = variable.numbers()?;
        let used = column.take(rows);
        if rows.len() > 1 && used.as_numbers().is_some_and(|used| used.extent().is_constant()) {
            fail!(*span, "constant", "The outcome `{label}` is {} in every row, so there is nothing to explain", used.cell(0); "Choose an outcome that varies, or check the `where`.");
        }
        Ok(numbers)
    }

    pub fn fit(sample: Sample, method: Method) -> Result<Linear> {
        let n = sample.len() as f64;
        let search = match method {
            Method::Enter => None,
            Method::Search(direction, rule) => Some(Self::search(&sample, direction, rule)),
        };
        if let Some(search) = &search {
            sample.check_selectable(search.forced)?;
        }
        let start = search.as_ref().map_or_else(|| vec![true; sample.terms.len()], Search::start);
        let widths = sample.design.terms.iter().zip(&start).filter(|(_, held)| **held).map(|(term, _)| term.width());
        sample.check_rows(n, widths.sum::<usize>() + usize::from(sample.intercept))?;
        Ok(solve(&sample.design, sample.intercept, |products| match &search {
            None => Linear { sample: sample.clone(), fit: Fit::new(products.clone(), n), selected: None },
            Some(search) => Self::select(&sample, products, n, search),
        }))
    }

    /// A search over the sample's last block.
    pub(super) fn search(sample: &Sample, direction: Direction, rule: Rule) -> Search {
        let last_block = sample.terms.last().map_or(0, |term| term.block);
        Search {
            direction,
            rule,
            forced: sample.terms.partition_point(|term| term.block < last_block),
            parts: sample.parts(),
        }
    }

    fn select(candidates: &Sample, products: &CrossProducts, n: f64, search: &Search) -> Linear {
        let spans = candidates.design.spans();
        let mut terms = LinearTerms::new(Sweep::new(products), &spans, n, &search.start());
        let selection = search.run(&mut terms);
        let exclusions =
            (0..selection.kept.len()).filter(|&term| !selection.kept[term]).map(|term| terms.exclusion(term)).collect();
        let (sample, columns) = candidates.keep(&selection.kept);
        let selected = Selected { candidates: candidates.clone(), search: search.clone(), selection, exclusions };
        Linear { sample, fit: Fit::new(products.select(&columns), n), selected: Some(selected) }
    }

    /// Whether each term is in the model. A number that only repeats others is not.
    pub fn retained(&self) -> Vec<bool> {
        let design = &self.sample.design;
        let is_held = |(term, mut span): (&Term, std::ops::Range<usize>)| {
            !term.contrasts.is_empty() || span.any(|column| self.fit.holds(column))
        };
        design.terms.iter().zip(design.spans()).take(self.sample.terms.len()).map(is_held).collect()
    }

    /// What the data did not allow: dropped terms and perfect fits.
    pub fn degeneracies(&self) -> Vec<Note> {
        let mut notes = self.sample.aliasing(&self.fit);
        let fit = &self.fit;
        if let Some(Selected { candidates, exclusions, .. }) = &self.selected {
            let repeated = some_of(
                exclusions
                    .iter()
                    .filter(|term| term.tolerance == 0.0)
                    .map(|term| format!("`{}`", candidates.terms[term.term].label)),
            );
            notes.extend((!repeated.is_empty()).then(|| {
                Note::warning(
                    "aliased",
                    format!(
                        "Left out without a test, for being constant or only repeating the model's terms: {repeated}."
                    ),
                )
            }));
        }
        if fit.is_perfect() {
            let why = match fit.df_error() {
                0.0 => format!(
                    "With only {} for {}, any data would fit perfectly",
                    count(fit.n as usize, "row"),
                    count(fit.rank() as usize, "coefficient")
                ),
                _ => format!("The equation gives every value of {} exactly", self.sample.outcome.label),
            };
            notes.push(Note::warning(
                "perfect_fit",
                format!("{why}. No error is left to test against, so there are no standard errors or p-values."),
            ));
        }
        notes
    }
}

impl Sample {
    /// Without an intercept one category stands in for it, and the others' coding depends on that one staying.
    pub(super) fn check_selectable(&self, forced: usize) -> Result<()> {
        let categories = || {
            self.design.terms.iter().enumerate().filter(|(_, term)| term.powers.is_empty() && term.contrasts.len() == 1)
        };
        if !self.intercept && categories().count() > 1 && categories().all(|(at, _)| at >= forced) {
            fail!(self.span, "bad_model", "Without an intercept, selection cannot choose between categories"; "Keep the intercept, or force one category in first: y ~ 0 + a then b + c");
        }
        Ok(())
    }

    /// Names each column that `fit` dropped, with what it repeats.
    pub fn aliasing(&self, fit: &Fit) -> Vec<Note> {
        const MOST_NAMED: usize = 6;
        let mut notes = Vec::new();
        let aliased: Vec<_> = fit.aliased().collect();
        let coefficients = if aliased.is_empty() { Vec::new() } else { self.coefficients() };
        let label = |column: usize| format!("`{}`", coefficients[column - usize::from(!self.intercept)].label);
        for (column, repeated) in aliased.iter().take(MOST_NAMED) {
            let values = Numbers::from(self.design.column(*column));
            let cause = match &repeated[..] {
                _ if values.extent().is_constant() => {
                    notes.push(Note::warning(
                        "constant",
                        format!("{} is {} in every row used.", label(*column), crate::data::Cell::Number(values[0])),
                    ));
                    "it does not vary".into()
                }
                [] => "it hardly varies".into(),
                [only] => format!("it only repeats {}", label(*only)),
                several => format!("it can be worked out from {}", some_of(several.iter().map(|&other| label(other)))),
            };
            notes.push(Note::warning(
                "aliased",
                format!("{} is dropped from the model, because {cause}.", label(*column)),
            ));
        }
        if let Some(more) = aliased.get(MOST_NAMED..).filter(|more| !more.is_empty()) {
            let names = if more.len() < 4 {
                and_list(more.iter().map(|(column, _)| label(*column)))
            } else {
                count(more.len(), "more column")
            };
            notes.push(Note::warning("aliased", format!("Also dropped, for repeating the others: {names}.")));
        }
        notes
    }
}
