//! Fits a linear model to a sample, selecting its terms if asked.

use super::Sample;
use super::errors::Errors;
use crate::data::{Factor, Numbers, Rows};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::report::Note;
use crate::runtime::Variable;
use crate::stats::least_squares::selection::{Direction, Exclusion, LinearTerms, Rule, Search, Selection};
use crate::stats::least_squares::subsets::{MOST_SEARCHED_TERMS, Size, best_subsets};
use crate::stats::least_squares::{CrossProducts, Fit, Sweep, Term, solve};

/// How the terms are chosen.
#[derive(Debug, Clone, Copy)]
pub enum Method {
    Enter,
    Search(Direction, Rule),
    /// The best of each size, and among those the least −2 log likelihood plus this for each coefficient.
    Subsets(f64),
}

/// What AIC charges for each coefficient. BIC charges the logarithm of the number of cases.
pub const AIC_PENALTY: f64 = 2.0;

impl Method {
    /// The same method for a sample of `n` cases.
    pub(super) fn for_cases(self, n: f64) -> Method {
        let anew = |penalty: f64| if penalty == AIC_PENALTY { penalty } else { n.ln() };
        match self {
            Method::Search(direction, Rule::Penalty(penalty)) => {
                Method::Search(direction, Rule::Penalty(anew(penalty)))
            }
            Method::Subsets(penalty) => Method::Subsets(anew(penalty)),
            other => other,
        }
    }
}

#[derive(Debug)]
pub struct Linear {
    /// With only the terms that the final model has.
    pub sample: Sample,
    pub fit: Fit,
    /// With every term of the formula, and which of them the final model has.
    pub offered: Sample,
    pub kept: Vec<bool>,
    pub method: Method,
    pub selected: Option<Selected>,
    /// The best model of each size.
    pub subsets: Vec<(Sample, Fit)>,
    /// The model after each block but the last.
    pub earlier_blocks: Vec<(Sample, Fit)>,
    pub errors: Errors,
    /// The cluster of each fitted row.
    pub clusters: Option<Factor>,
}

#[derive(Debug)]
pub struct Selected {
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
        let n = sample.observations();
        sample.check_method(method, n)?;
        solve(&sample.design, sample.intercept, |products| Self::from_products(&sample, method, products, n))
    }

    fn from_products(offered: &Sample, method: Method, products: &CrossProducts, n: f64) -> Result<Linear> {
        let part = |kept: &[bool]| {
            let (sample, columns) = offered.keep(kept);
            (sample, Fit::new(products.select(&columns), n))
        };
        let (mut kept, mut selected, mut subsets) = (vec![true; offered.terms.len()], None, Vec::new());
        match method {
            Method::Enter => {}
            Method::Search(direction, rule) => {
                let (search, spans) = (offered.search(direction, rule), offered.design.spans());
                let mut terms = LinearTerms::new(Sweep::new(products), &spans, n, &search.start());
                let selection = search.run(&mut terms);
                kept.clone_from(&selection.kept);
                let exclusions =
                    (0..kept.len()).filter(|&term| !kept[term]).map(|term| terms.exclusion(term)).collect();
                selected = Some(Selected { search, selection, exclusions });
            }
            Method::Subsets(penalty) => {
                let mut best = Self::best_of_each_size(offered, products, Size::Terms)?;
                // A criterion charges by the column, so with categories its choice may be none of those.
                let has_categories = offered.design.spans().iter().any(|span| span.len() != 1);
                let mut rivals = if has_categories {
                    Self::best_of_each_size(offered, products, Size::Columns)?
                } else {
                    best.clone()
                };
                rivals.dedup();
                let judged = rivals.into_iter().map(|kept| (part(&kept).1.criterion(penalty), kept));
                kept = judged.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(kept, |(_, kept)| kept);
                best.extend((!best.contains(&kept)).then(|| kept.clone()));
                best.sort_by_key(|kept| kept.iter().filter(|&&is_kept| is_kept).count());
                subsets = best.iter().map(|kept| part(kept)).collect();
            }
        }
        let up_to = |block: usize| part(&offered.terms.iter().map(|term| term.block <= block).collect::<Vec<_>>());
        let (sample, fit) = part(&kept);
        Ok(Linear {
            sample,
            fit,
            offered: offered.clone(),
            kept,
            method,
            selected,
            subsets,
            earlier_blocks: (0..offered.last_block()).map(up_to).collect(),
            errors: Errors::Classical,
            clusters: None,
        })
    }

    fn best_of_each_size(offered: &Sample, products: &CrossProducts, size: Size) -> Result<Vec<Vec<bool>>> {
        let (full, forced, spans, parts) =
            (Sweep::full(products), offered.forced(), offered.design.spans(), offered.parts());
        let free = forced..offered.terms.len();
        if let Some(term) = free.clone().find(|&term| !spans[term].clone().all(|column| full.holds(column))) {
            fail!(offered.span, "aliased", "Best subsets cannot be searched while `{}` is constant or only repeats other terms", offered.terms[term].label; "Remove it from the formula.");
        }
        let has = |terms: u64, term: usize| term < forced || terms >> (term - forced) & 1 == 1;
        let is_allowed = |terms: u64| {
            free.clone().filter(|&term| has(terms, term)).all(|term| parts[term].iter().all(|&part| has(terms, part)))
        };
        let best = best_subsets(
            &full,
            &spans[free.clone()].iter().map(|span| span.clone().collect()).collect::<Vec<_>>(),
            size,
            &is_allowed,
        );
        Ok(best.iter().map(|subset| (0..free.end).map(|term| has(subset.terms, term)).collect()).collect())
    }

    /// Whether each term is in the model. A number that only repeats others is not.
    pub fn retained(&self) -> Vec<bool> {
        let design = &self.sample.design;
        let is_held = |(term, mut span): (&Term, std::ops::Range<usize>)| {
            !term.contrasts.is_empty() || span.any(|column| self.fit.holds(column))
        };
        design.terms.iter().zip(design.spans()).take(self.sample.terms.len()).map(is_held).collect()
    }

    /// AIC or BIC, by the `penalty` for each coefficient.
    pub fn criterion(&self, fit: &Fit, penalty: f64) -> f64 {
        fit.criterion(penalty)
            - self.sample.precisions().map_or(0.0, |weights| crate::stats::descriptives::sum_of(&weights, f64::ln))
    }

    /// What the data did not allow: dropped terms and perfect fits.
    pub fn degeneracies(&self) -> Vec<Note> {
        let (fit, mut notes) = (&self.fit, self.sample.aliasing(&self.fit));
        let repeated =
            self.selected.iter().flat_map(|selected| &selected.exclusions).filter(|term| term.tolerance == 0.0);
        let repeated = some_of(repeated.map(|term| format!("`{}`", self.offered.terms[term.term].label)));
        notes.extend((!repeated.is_empty()).then(|| {
            Note::warning(
                "aliased",
                format!("Left out without a test, for being constant or only repeating the model's terms: {repeated}."),
            )
        }));
        let is_unknown = |term: &super::Coefficient| fit.holds(term.column) && fit.estimate(term.column).se.is_nan();
        let with_own_errors = if self.errors.description().is_some() { self.sample.coefficients() } else { Vec::new() };
        let named = some_of(with_own_errors.into_iter().filter(is_unknown).map(|term| format!("`{}`", term.label)));
        if !named.is_empty() {
            notes.push(Note::warning("no_variance", format!("There is no standard error for {named}, because the rows or clusters behind it leave no error to go by. Merge a level that has only one, or use the classical errors.")));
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
    pub fn last_block(&self) -> usize {
        self.terms.last().map_or(0, |term| term.block)
    }

    /// How many terms come before the last block.
    fn forced(&self) -> usize {
        self.terms.partition_point(|term| term.block < self.last_block())
    }

    /// A search over the last block.
    pub(super) fn search(&self, direction: Direction, rule: Rule) -> Search {
        Search { direction, rule, forced: self.forced(), parts: self.parts() }
    }

    /// Refuses a method that this sample is too small or too wide for.
    pub(super) fn check_method(&self, method: Method, n: f64) -> Result<()> {
        let (forced, terms) = (self.forced(), &self.design.terms[..self.terms.len()]);
        // Without an intercept one category stands in for it, and the others' coding depends on that one staying.
        let categories =
            || terms.iter().enumerate().filter(|(_, term)| term.powers.is_empty() && term.contrasts.len() == 1);
        if !matches!(method, Method::Enter)
            && !self.intercept
            && categories().count() > 1
            && categories().all(|(at, _)| at >= forced)
        {
            fail!(self.span, "bad_model", "Without an intercept, selection cannot choose between categories"; "Keep the intercept, or force one category in first: y ~ 0 + a then b + c");
        }
        if matches!(method, Method::Subsets(_)) && terms.len() - forced > MOST_SEARCHED_TERMS {
            fail!(self.span, "too_large", "Best subsets searches at most {MOST_SEARCHED_TERMS} terms, not {}", terms.len() - forced; "Use method=stepwise, or force some terms in with `then`.");
        }
        let at_start = if matches!(method, Method::Search(Direction::Forward | Direction::Both, _)) {
            forced
        } else {
            terms.len()
        };
        self.check_rows(n, terms[..at_start].iter().map(Term::width).sum::<usize>() + usize::from(self.intercept))
    }
}
