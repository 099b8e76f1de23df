//! A formula met with data: the complete rows, each category's levels, and the design.

use std::sync::Arc;

use indexmap::IndexSet;

use super::formula::{Formula, Power, WIDEST_MODEL, too_wide};
use super::input::{Coding, Input};
use crate::data::{Column, Frame, Numbers, Rows};
use crate::diagnostic::{At, Result, Span, count, fail, mistake, thousands};
use crate::runtime::{Scope, Variable, check_squarable};
use crate::stats::least_squares::{Contrast, Design, Term};

#[derive(Debug, Clone)]
pub struct ModelTerm {
    pub label: String,
    pub factors: Vec<Power>,
    pub block: usize,
}

/// One column of the design.
#[derive(Debug, Clone)]
pub struct Coefficient {
    pub column: usize,
    pub label: String,
    /// None for the intercept.
    pub term: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Sample {
    /// The rows that were offered. `design.rows` picks the complete ones among them.
    pub frame: Frame,
    pub outcome: Input,
    pub predictors: Arc<[Input]>,
    pub terms: Vec<ModelTerm>,
    pub intercept: bool,
    pub design: Design,
    /// Whether the design's weights say how often each row occurs, not how precise it is.
    pub weights_are_counts: bool,
    pub span: Span,
}

impl Sample {
    /// Rows must have the `extras` too, such as weights. `code_outcome` gives the outcome's numbers.
    pub fn new(
        scope: Scope,
        formula: &Formula,
        extras: &[&Variable],
        code_outcome: impl FnOnce(&Variable, &Rows) -> Result<Numbers>,
    ) -> Result<Sample> {
        Self::counted(scope, formula, extras, None, code_outcome)
    }

    /// The same, where `center` and `z` take each row as often as `counts` says.
    pub fn counted(
        scope: Scope,
        formula: &Formula,
        extras: &[&Variable],
        counts: Option<&Numbers>,
        code_outcome: impl FnOnce(&Variable, &Rows) -> Result<Numbers>,
    ) -> Result<Sample> {
        let exprs = std::iter::once(&formula.outcome).chain(formula.predictors.values());
        let mut recorded = exprs.map(|expr| scope.record(expr)).collect::<Result<Vec<_>>>()?;
        recorded.iter().try_for_each(|(variable, _)| variable.check_type())?;
        let rows = scope.complete_rows(recorded.iter().map(|(variable, _)| variable).chain(extras.iter().copied()))?;
        // `center` and `z` must use the mean of the rows that the model is fitted to.
        let counts = counts.filter(|_| recorded.iter().any(|(_, recipe)| recipe.has_constants()));
        let cases = counts.map_or_else(|| Ok(rows.clone()), |counts| super::folds::cases(&rows, counts))?;
        for entry in recorded.iter_mut().filter(|(_, recipe)| cases.picks().is_some() && recipe.has_constants()) {
            *entry = scope.sampling(&cases).record(&entry.1.expr)?;
        }
        let rows = rows.narrow(&Rows::complete(
            rows.len(),
            &recorded
                .iter()
                .filter(|(_, recipe)| recipe.has_constants())
                .map(|(variable, _)| variable.column.take(&rows))
                .collect::<Vec<_>>(),
        ));
        if rows.is_empty() {
            fail!(formula.span, "too_few_rows", "There are no complete rows to fit the model to"; "`columns` shows how many values each column has.");
        }
        let (variable, recipe) = recorded.remove(0);
        let values = code_outcome(&variable, &rows)?;
        let outcome = Input { label: variable.label.clone(), coding: Coding::Number(values.clone()), variable, recipe };
        let predictors = recorded
            .into_iter()
            .map(|(variable, recipe)| Input::new(scope, variable, recipe, &rows))
            .collect::<Result<Arc<[Input]>>>()?;
        let term = |(factors, block): &(Vec<Power>, usize)| {
            let names = factors.iter().map(|&(at, power)| predictors[at].power_label(power));
            ModelTerm { label: names.collect::<Vec<_>>().join(":"), factors: factors.clone(), block: *block }
        };
        let terms = formula.terms.iter().map(term).collect();
        let design = Design { terms: Vec::new(), rows, weights: None };
        let mut sample = Sample {
            frame: scope.frame()?.clone(),
            outcome,
            predictors,
            terms,
            intercept: formula.intercept,
            design,
            weights_are_counts: false,
            span: formula.span,
        };
        sample.design.terms = sample.coded_terms()?;
        sample.design.terms.push(Term::of(values));
        sample.check_size()?;
        Ok(sample)
    }

    /// As in R: a category keeps a column for its reference level when the term that would stand
    /// for that level is not in the model.
    fn coded_terms(&self) -> Result<Vec<Term>> {
        let sorted = |mut factors: Vec<Power>| {
            factors.sort_unstable();
            factors
        };
        let mut present: foldhash::HashSet<Vec<Power>> =
            self.terms.iter().map(|term| sorted(term.factors.clone())).collect();
        present.extend(self.intercept.then(Vec::new));
        let mut coded = Vec::new();
        for ModelTerm { factors, .. } in &self.terms {
            let mut term = Term::default();
            for &(at, power) in factors {
                let Input { variable, coding, .. } = &self.predictors[at];
                match coding {
                    Coding::Number(numbers) => term.powers.push((numbers.clone(), power)),
                    Coding::Levels(..) if power > 1 => {
                        fail!(variable.span, "bad_model", "`{}` is a category, so it has no powers", variable.label; "Remove the power.")
                    }
                    Coding::Levels(factor, reference) => {
                        // Once one category has stood in for the missing term, the others need not.
                        let is_covered =
                            !present.insert(sorted(factors.iter().copied().filter(|other| other.0 != at).collect()));
                        let reference = is_covered.then_some(*reference);
                        term.contrasts.push(Contrast {
                            codes: factor.codes.clone(),
                            levels: factor.level_count(),
                            reference,
                            sum_to_zero: false,
                        });
                    }
                }
            }
            coded.push(term);
        }
        Ok(coded)
    }

    fn check_size(&self) -> Result<()> {
        if self.design.width() > WIDEST_MODEL {
            return Err(self.blame_widest(too_wide().at(self.span)));
        }
        let labels = self.terms.iter().map(|term| &term.label).chain([&self.outcome.label]);
        for (term, label) in self.design.terms.iter().zip(labels) {
            let largest = |numbers: &Numbers| numbers.extent().largest();
            let size: f64 = term.powers.iter().map(|(numbers, power)| largest(numbers).powi(*power as i32)).product();
            if term.powers.iter().all(|(numbers, _)| largest(numbers) > 0.0) {
                check_squarable(label, size).at(self.span)?;
            }
        }
        Ok(())
    }

    /// Points a mistake about the model's size at a category with very many levels, if there is one.
    pub fn blame_widest(&self, mistake: crate::diagnostic::Diagnostic) -> crate::diagnostic::Diagnostic {
        let levels = self.predictors.iter().filter_map(|input| Some((input, input.factor()?.level_count())));
        match levels.max_by_key(|(_, levels)| *levels).filter(|(_, levels)| *levels > 2 && 2 * levels > self.len().min(WIDEST_MODEL)) {
            Some((input, levels)) => mistake.unplaced().at(input.variable.span).help(format!(
                "`{}` is a category with {} levels, and each needs a coefficient. If it only names the rows, leave it out; after `.`, write - {}.",
                input.label, thousands(levels), input.variable.spelling)),
            None => mistake,
        }
    }

    /// Refuses to estimate more coefficients than there are observations.
    pub fn check_rows(&self, observations: f64, coefficients: usize) -> Result<()> {
        if observations < coefficients as f64 || observations < 2.0 {
            let few = mistake!("too_few_rows", "There are too few rows: {} for {}", count(observations as usize, "complete row"), count(coefficients, "coefficient");
                "A model needs more rows than coefficients. Use fewer predictors, or more rows.");
            return Err(self.blame_widest(few.at(self.span)));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.design.len()
    }

    /// The weight of each fitted row.
    pub fn weights(&self) -> Option<Numbers> {
        Column::from(self.design.weights.clone()?).take(&self.design.rows).as_numbers().cloned()
    }

    pub fn precisions(&self) -> Option<Numbers> {
        self.weights().filter(|_| !self.weights_are_counts)
    }

    /// Values of the fitted rows, with gaps for the frame's other rows.
    pub(super) fn for_all_rows(&self, values: &Numbers) -> Numbers {
        self.design.rows.scatter_numbers(values.clone(), self.frame.len())
    }

    /// The design with another outcome, or with more terms before it, given for the fitted rows.
    pub fn design_with(&self, more: &[(&Numbers, u32)], outcome: Option<&Numbers>) -> Design {
        let mut design = self.design.clone();
        let last = design.terms.pop();
        design.terms.extend(
            more.iter().map(|(values, power)| Term {
                powers: vec![(self.for_all_rows(values), *power)],
                contrasts: Vec::new(),
            }),
        );
        design.terms.extend(outcome.map(|values| Term::of(self.for_all_rows(values))).or(last));
        design
    }

    pub fn fitted_rows(&self) -> Frame {
        self.frame.narrow(&self.design.rows)
    }

    /// The values of an input in the fitted rows.
    pub fn values(&self, input: &Input) -> Column {
        match &input.coding {
            Coding::Number(numbers) => Column::from(numbers.clone()).take(&self.design.rows),
            Coding::Levels(..) => input.variable.column.take(&self.design.rows),
        }
    }

    pub fn observed(&self) -> Numbers {
        self.values(&self.outcome).as_numbers().cloned().unwrap_or_default()
    }

    /// The positions of the predictors that some term uses.
    pub fn used(&self) -> IndexSet<usize> {
        self.terms.iter().flat_map(|term| &term.factors).map(|(at, _)| *at).collect()
    }

    /// The columns that the terms are made from.
    pub fn inputs(&self) -> Vec<&str> {
        self.inputs_of(&vec![true; self.terms.len()])
    }

    pub fn inputs_of(&self, kept: &[bool]) -> Vec<&str> {
        let factors = self.terms.iter().zip(kept).filter(|(_, kept)| **kept).flat_map(|(term, _)| &term.factors);
        let names: IndexSet<&str> = factors.flat_map(|(at, _)| self.predictors[*at].recipe.inputs()).collect();
        names.into_iter().collect()
    }

    /// The same rows with only the `kept` terms, and the columns of the design that remain.
    pub fn keep(&self, kept: &[bool]) -> (Sample, Vec<usize>) {
        fn pick<T: Clone>(items: &[T], kept: &[bool]) -> Vec<T> {
            items
                .iter()
                .enumerate()
                .filter(|(at, _)| kept.get(*at).is_none_or(|&kept| kept))
                .map(|(_, item)| item.clone())
                .collect()
        }
        let columns = std::iter::once(0).chain(pick(&self.design.spans(), kept).into_iter().flatten()).collect();
        let design = Design { terms: pick(&self.design.terms, kept), ..self.design.clone() };
        (Sample { terms: pick(&self.terms, kept), design, ..self.clone() }, columns)
    }

    /// For each term, the terms that are parts of it.
    pub fn parts(&self) -> Vec<Vec<usize>> {
        let is_part = |part: &ModelTerm, whole: &ModelTerm| {
            part.factors.len() < whole.factors.len() && part.factors.iter().all(|factor| whole.factors.contains(factor))
        };
        self.terms
            .iter()
            .map(|whole| (0..self.terms.len()).filter(|&at| is_part(&self.terms[at], whole)).collect())
            .collect()
    }

    pub fn coefficients(&self) -> Vec<Coefficient> {
        let mut all =
            Vec::from_iter(self.intercept.then(|| Coefficient { column: 0, label: "(intercept)".into(), term: None }));
        for (at, (term, span)) in self.terms.iter().zip(self.design.spans()).enumerate() {
            for (within, column) in span.enumerate() {
                let mut levels = self.design.terms[at].levels(within);
                let names = term.factors.iter().map(|&(input, power)| {
                    match (&self.predictors[input], self.predictors[input].factor()) {
                        (input, Some(factor)) => {
                            format!("{}[{}]", input.label, factor.label(levels.next().unwrap_or_default()))
                        }
                        (input, None) => input.power_label(power),
                    }
                });
                all.push(Coefficient { column, label: names.collect::<Vec<_>>().join(":"), term: Some(at) });
            }
        }
        all
    }

    /// Each category that has a reference level, with that level.
    pub fn references(&self) -> IndexSet<String> {
        let of_term = |(term, coded): (&ModelTerm, &Term)| {
            let categories = term
                .factors
                .iter()
                .map(|(at, _)| &self.predictors[*at])
                .filter_map(|input| Some((input, input.factor()?)));
            let levels = categories.zip(&coded.contrasts).filter_map(|((input, factor), contrast)| {
                Some(format!("{} = {}", input.label, factor.label(contrast.reference?)))
            });
            levels.collect::<Vec<_>>()
        };
        self.terms.iter().zip(&self.design.terms).flat_map(of_term).collect()
    }

    /// The formula as it now stands, in the form that `regress` takes.
    pub fn formula(&self) -> String {
        let factor = |&(at, power): &Power| match &self.predictors[at] {
            input if input.factor().is_some() => input.variable.label.clone(),
            input => input.power_label(power),
        };
        self.formula_with(|term| term.factors.iter().map(factor).collect::<Vec<_>>().join(":"))
    }

    pub fn formula_with(&self, spell: impl Fn(&ModelTerm) -> String) -> String {
        const MOST_TERMS: usize = 12;
        let mut parts: Vec<String> = self.terms.iter().take(MOST_TERMS).map(spell).collect();
        parts.extend((self.terms.len() > MOST_TERMS).then(|| count(self.terms.len() - MOST_TERMS, "more term")));
        parts.extend((!self.intercept || parts.is_empty()).then(|| u8::from(self.intercept).to_string()));
        format!("{} ~ {}", self.outcome.label, parts.join(" + "))
    }
}
