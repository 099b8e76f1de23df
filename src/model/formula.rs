//! Expands `y ~ a * b + poly(x, 2)` into its terms. Nothing is evaluated yet.

use indexmap::{IndexMap, IndexSet};

use crate::diagnostic::{Result, Span, fail, mistake, thousands};
use crate::runtime::Scope;
use crate::syntax::{Expr, ExprKind, Operator};

/// The most columns that a model may have.
pub const WIDEST_MODEL: usize = 4000;
const HIGHEST_POWER: u32 = 20;

/// A predictor's position in [`Formula::predictors`], and the power that it is raised to.
pub type Power = (usize, u32);

#[derive(Debug, Clone)]
pub struct Formula {
    pub outcome: Expr,
    /// By label.
    pub predictors: IndexMap<String, Expr>,
    /// Block by block, with interactions after their parts. Each has the number of its block, from 0.
    pub terms: Vec<(Vec<Power>, usize)>,
    pub intercept: bool,
    pub span: Span,
}

/// Terms in the order written, keyed by their factors in any order.
type Terms = IndexMap<Vec<Power>, Vec<Power>>;

fn terms_of(products: impl IntoIterator<Item = Vec<Power>>) -> Terms {
    let keyed = |factors: Vec<Power>| {
        let mut key = factors.clone();
        key.sort_unstable();
        (key, factors)
    };
    products.into_iter().map(keyed).collect()
}

struct Expansion<'a> {
    scope: Scope<'a>,
    /// The columns that `.` leaves out.
    taken: Vec<String>,
    predictors: IndexMap<String, Expr>,
    intercept: bool,
}

pub(super) fn too_wide() -> crate::diagnostic::Diagnostic {
    mistake!("too_large", "A model can have at most {} columns", thousands(WIDEST_MODEL); "Use fewer terms.")
}

impl Formula {
    /// `used` are the columns that the statement uses otherwise.
    pub fn expand(scope: Scope, formula: &Expr, mut used: Vec<String>) -> Result<Formula> {
        let ExprKind::Formula(outcome, blocks) = &formula.kind else {
            fail!(formula.span, "not_a_formula", "A formula is needed here"; "For example: y ~ x1 + x2");
        };
        scope.frame()?;
        used.extend(scope.columns_in(outcome));
        let mut expansion = Expansion { scope, taken: used, predictors: IndexMap::new(), intercept: true };
        let mut terms: IndexMap<Vec<Power>, (Vec<Power>, usize)> = IndexMap::new();
        for (number, block) in blocks.iter().enumerate() {
            let (mut own, before) = (expansion.terms(block)?, terms.len());
            own.sort_by(|a, _, b, _| a.len().cmp(&b.len()));
            own.into_iter().for_each(|(key, factors)| _ = terms.entry(key).or_insert((factors, number)));
            if terms.len() == before && blocks.len() > 1 {
                fail!(block.span, "bad_model", "This block adds nothing to the blocks before it"; "List only the new predictors after `then`.");
            }
        }
        // A predictor that was added and then subtracted must not cost any rows.
        let kept: IndexSet<usize> = terms.values().flat_map(|(factors, _)| factors).map(|(at, _)| *at).collect();
        let renumber = |factors: &[Power]| {
            factors.iter().map(|(at, power)| (kept.get_index_of(at).unwrap_or_default(), *power)).collect()
        };
        let predictors = kept
            .iter()
            .filter_map(|&at| expansion.predictors.get_index(at))
            .map(|(label, expr)| (label.clone(), expr.clone()));
        let formula = Formula {
            outcome: (**outcome).clone(),
            predictors: predictors.collect(),
            terms: terms.values().map(|(factors, block)| (renumber(factors), *block)).collect(),
            intercept: expansion.intercept,
            span: formula.span,
        };
        if let Some(repeated) = formula.predictors.get(&scope.label(outcome)) {
            fail!(repeated.span, "bad_model", "`{repeated}` is the outcome, so it cannot be a predictor too"; "Remove it from the right of the ~.");
        }
        if formula.terms.is_empty() && !formula.intercept {
            fail!(formula.span, "bad_model", "This model has neither a predictor nor an intercept"; "For the mean alone, write {outcome} ~ 1.");
        }
        Ok(formula)
    }
}

impl Formula {
    /// Adds plain terms, such as covariates, and says where they are among the terms.
    pub fn add(&mut self, scope: Scope, exprs: &[Expr]) -> Result<std::ops::Range<usize>> {
        let start = self.terms.len();
        for expr in scope.spread_columns(exprs)? {
            let (label, span) = (scope.label(&expr), expr.span);
            if label == scope.label(&self.outcome) || self.predictors.contains_key(&label) {
                fail!(span, "repeated", "`{label}` is already in the formula"; "Give each column one part to play.");
            }
            self.terms.push((vec![(self.predictors.insert_full(label, expr).0, 1)], 0));
        }
        Ok(start..self.terms.len())
    }
}

impl Expansion<'_> {
    fn power(&mut self, expr: &Expr, power: u32) -> Vec<Power> {
        let entry = self.predictors.entry(self.scope.label(expr));
        let at = entry.index();
        entry.or_insert_with(|| expr.clone());
        vec![(at, power)]
    }

    fn each(&mut self, exprs: &[Expr]) -> Terms {
        terms_of(exprs.iter().map(|expr| self.power(expr, 1)).collect::<Vec<_>>())
    }

    fn terms(&mut self, expr: &Expr) -> Result<Terms> {
        let span = expr.span;
        let needs_wrapping = |what: &str| {
            mistake!("bad_model", "In a formula, {what}"; "Put arithmetic inside I().")
                .correct(span, format!("I({expr})"))
        };
        match &expr.kind {
            ExprKind::Number(0.0) | ExprKind::Number(1.0) => self.subtract(Terms::new(), expr, false),
            ExprKind::Number(_) => {
                fail!(span, "bad_model", "A number is not a predictor"; "`regress` finds the coefficients itself. To give them, use `equation`. Put arithmetic inside I().")
            }
            ExprKind::Negate(inner) => self.subtract(Terms::new(), inner, true),
            ExprKind::Group(inner) => self.terms(inner),
            ExprKind::Everything => {
                let data = &self.scope.frame()?.data;
                let is_free = |name: &str| {
                    !self.taken.iter().any(|taken| taken == name) && !data.columns[name].meta().saved_from_model
                };
                let mut all = self.scope.spread_columns([expr])?;
                all.retain(|column| column.name().is_some_and(is_free));
                Ok(self.each(&all))
            }
            ExprKind::List(_) => Ok(self.each(&self.scope.spread_columns([expr])?)),
            ExprKind::Call(name, arguments) => match (name.text.as_str(), &arguments[..]) {
                ("poly", [x, degree]) => {
                    let degree = self.exponent(&degree.value)?.ok_or_else(|| mistake!("bad_value", "The degree of `poly` is a whole number from 1 to {HIGHEST_POWER}"; "For example: poly(x, 3)").at(degree.value.span))?;
                    Ok(terms_of((1..=degree).map(|power| self.power(&x.value, power)).collect::<Vec<_>>()))
                }
                ("I", [only]) if only.value.sides(Operator::Power).is_some_and(|(base, _)| base.name().is_some()) => {
                    self.terms(&only.value)
                }
                _ => Ok(terms_of([self.power(expr, 1)])),
            },
            ExprKind::Chain(first, rest) => match rest[0].0 {
                Operator::Range => Ok(self.each(&self.scope.column_range(first, &rest[0].1)?)),
                Operator::Power if matches!(&first.kind, ExprKind::Group(inner) if inner.name().is_none()) => {
                    Err(needs_wrapping("a bracket cannot be raised to a power"))
                }
                Operator::Power => Ok(terms_of([match self.exponent(&rest[0].1)? {
                    Some(power) => self.power(first, power),
                    None => self.power(expr, 1),
                }])),
                _ if rest.iter().any(|(operator, _)| matches!(operator, Operator::Divide | Operator::Remainder)) => {
                    Err(needs_wrapping("`/` does not divide"))
                }
                Operator::And if first.name().is_some() && rest[0].1.name().is_some() => {
                    Err(mistake!("bad_model", "Predictors are joined with +"; "For the condition that both hold, write I(a and b).").correct(Span { start: first.span.end, end: rest[0].1.span.start, ..span }, " + "))
                }
                Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Cross => self.combine(first, rest),
                _ => Ok(terms_of([self.power(expr, 1)])),
            },
            _ => Ok(terms_of([self.power(expr, 1)])),
        }
    }

    /// The power, if it is a small whole number.
    fn exponent(&self, expr: &Expr) -> Result<Option<u32>> {
        let power = self.scope.number(expr)?;
        Ok((power.fract() == 0.0 && (1.0..=f64::from(HIGHEST_POWER)).contains(&power)).then_some(power as u32))
    }

    /// `so_far` without `expr`. A 0 or 1 speaks of the intercept, whether or not it is `negated`.
    fn subtract(&mut self, mut so_far: Terms, expr: &Expr, negated: bool) -> Result<Terms> {
        if let ExprKind::Number(constant @ (0.0 | 1.0)) = expr.kind {
            self.intercept = (constant == 1.0) != negated;
            return Ok(so_far);
        }
        for key in self.terms(expr)?.keys() {
            if so_far.shift_remove(key).is_none() {
                self.scope.variables(key.iter().map(|(at, _)| &self.predictors[*at]))?;
                fail!(expr.span, "bad_model", "`- {expr}` takes a term out of the model, but this one is not in it"; "Remove it. For a difference, write I(a - b).");
            }
        }
        Ok(so_far)
    }

    fn combine(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Result<Terms> {
        let mut so_far = self.terms(first)?;
        for (operator, expr) in rest {
            if *operator == Operator::Subtract {
                so_far = self.subtract(so_far, expr, true)?;
                continue;
            }
            let more = self.terms(expr)?;
            if *operator != Operator::Add && so_far.len() == 1 && so_far == more {
                let span = first.span.to(expr.span);
                return Err(mistake!("bad_model", "In a formula, a term crossed with itself is only that term"; "Its square is written with ^.").correct(span, format!("{expr} + {expr}^2")));
            }
            let crossed = if *operator == Operator::Add { 0 } else { so_far.len() * more.len() };
            if so_far.len() + more.len() + crossed > 2 * WIDEST_MODEL {
                return Err(too_wide().at(first.span.to(expr.span)));
            }
            let product = |a: &[Power], b: &[Power]| {
                a.iter().chain(b.iter().filter(|factor| !a.contains(factor))).copied().collect()
            };
            let products = terms_of(so_far.values().flat_map(|a| more.values().map(|b| product(a, b))).take(crossed));
            if *operator == Operator::Cross {
                so_far.clear();
            }
            let more = more.into_iter().filter(|_| *operator != Operator::Cross);
            more.chain(products).for_each(|(key, factors)| _ = so_far.entry(key).or_insert(factors));
        }
        Ok(so_far)
    }
}
