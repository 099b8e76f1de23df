//! The checks one by one. Each answers for itself, so that one which cannot be made leaves the rest.

use crate::commands::regression::residuals::largest_first;
use crate::data::{Frame, Numbers};
use crate::diagnostic::{some_of, thousands};
use crate::model::{Influence, Linear, Measure};
use crate::report::{Inline, Prose, Style, prose};
use crate::runtime::choice;
use crate::stats::descriptives::Moments;
use crate::stats::distributions::{FTest, Tail, chi2_tail, normal_tail};
use crate::stats::least_squares::{Fit, Sweep, solve, squared_steps};
use crate::stats::normality::{SHAPIRO_LIMIT, shapiro_wilk};
use crate::stats::sorted;

choice!(
    pub enum Verdict {
        Ok = "ok",
        Concern = "concern",
        NotApplicable = "not_applicable",
    }
);

pub struct Check {
    pub statistic: f64,
    pub p: f64,
    pub verdict: Verdict,
    pub advice: String,
}

const FINE: &str = "No evidence of a problem.";

impl Check {
    fn impossible(why: &str) -> Check {
        Check { statistic: f64::NAN, p: f64::NAN, verdict: Verdict::NotApplicable, advice: why.into() }
    }

    /// `name` introduces the statistic, and `concern` is the advice if there is cause for one.
    fn judged(name: &str, statistic: f64, p: f64, concern: Option<String>) -> Check {
        let shown = Inline::Number(statistic, if name.ends_with(['W']) { Style::Ratio } else { Style::Statistic })
            .plain(2 + usize::from(name.ends_with('W')));
        let evidence =
            prose!("{} = {}{}.", name, shown, if p.is_nan() { Prose::default() } else { prose!(", {}", Prose::p(p)) })
                .plain(3);
        let verdict = if concern.is_some() { Verdict::Concern } else { Verdict::Ok };
        Check { statistic, p, verdict, advice: format!("{evidence} {}", concern.as_deref().unwrap_or(FINE)) }
    }
}

pub struct Checks<'a> {
    linear: &'a Linear,
    influence: &'a Influence<'a>,
    rows: &'a Frame,
    alpha: f64,
}

impl<'a> Checks<'a> {
    pub fn new(linear: &'a Linear, influence: &'a Influence<'a>, rows: &'a Frame, alpha: f64) -> Self {
        Checks { linear, influence, rows, alpha }
    }

    /// `order` ranks the rows in time.
    pub fn all(&self, order: Option<&[u32]>) -> Vec<(&'static str, Check)> {
        let fit = &self.linear.fit;
        let of_residuals = |check: &dyn Fn() -> Check| match fit.df_error() {
            _ if fit.is_perfect() => Check::impossible("The fit is perfect, so there are no residuals to check."),
            ..2.0 => Check::impossible("There are too few rows to tell."),
            _ => check(),
        };
        let m = fit.df_model();
        vec![
            ("linearity", of_residuals(&|| self.linearity())),
            ("normality", of_residuals(&|| self.normality())),
            ("equal_variance", of_residuals(&|| self.equal_variance())),
            ("independence", of_residuals(&|| self.independence(order))),
            ("outliers", of_residuals(&|| self.outliers())),
            ("influence", of_residuals(&|| self.pull())),
            ("collinearity", self.collinearity()),
            ("sample_size_model", self.sample_size(50.0 + 8.0 * m, "the model as a whole", "50 + 8m")),
            ("sample_size_predictors", self.sample_size(104.0 + m, "each predictor", "104 + m")),
        ]
    }

    fn tested(&self, name: &str, statistic: f64, p: f64, advice: &str) -> Check {
        Check::judged(name, statistic, p, (p < self.alpha).then(|| advice.into()))
    }

    fn linearity(&self) -> Check {
        let Linear { sample, fit, .. } = self.linear;
        let predicted = self.influence.measure(Measure::Predicted);
        let moments = Moments::of(&predicted);
        let centre = if sample.intercept { moments.mean } else { 0.0 };
        let scaled: Numbers = predicted.iter().map(|value| (value - centre) / moments.sd()).collect();
        let design = sample.design_with(&[(&scaled, 2), (&scaled, 3)], None);
        let test = (moments.ss > 1e-20 * fit.ss_total).then(|| {
            solve(&design, sample.intercept, |products| {
                let (mut sweep, first) = (Sweep::full_up_to(products, products.outcome() - 2), products.outcome() - 2);
                // A power that nearly repeats the model could be fitting only the rounding of the predictions.
                let added = (first..first + 2)
                    .filter(|&column| sweep.trial(column..column + 1).df > 0 && sweep.enter(column))
                    .count() as f64;
                let left = sweep.ss_error();
                let test = FTest::of(fit.ss_error - left, added, left, fit.df_error() - added);
                if left == 0.0 && test.df2 > 0.0 { FTest { f: f64::INFINITY, ..test } } else { test }
            })
        });
        match test.filter(|test| !test.f.is_nan()) {
            Some(test) => self.tested(
                if test.df1 == 1.0 { "RESET F, one power" } else { "RESET F" },
                test.f,
                test.p(),
                "The pattern bends. Add a square, as in x + x^2, or take the log of a variable.",
            ),
            None => Check::impossible("There are too few different predictions, or too few rows, for a curve to show."),
        }
    }

    /// The residuals, each as often as its row occurs.
    fn observations(&self) -> Numbers {
        let (sample, scaled) = (&self.linear.sample, &self.influence.scaled);
        match sample.weights().filter(|_| sample.weights_are_counts) {
            Some(counts) => scaled
                .iter()
                .zip(counts.iter())
                .flat_map(|(&e, &times)| std::iter::repeat_n(e, times as usize))
                .collect(),
            None => scaled.clone(),
        }
    }

    fn normality(&self) -> Check {
        if self.linear.fit.n > SHAPIRO_LIMIT as f64 {
            return Check::impossible(
                "Shapiro-Wilk stops at 5,000 rows. With so many, the tests of the coefficients hardly depend on normality; see the P-P plot.",
            );
        }
        match shapiro_wilk(&sorted(&self.observations())) {
            test if test.p.is_nan() => Check::impossible("The residuals do not vary."),
            test => self.tested(
                "Shapiro-Wilk W",
                test.statistic,
                test.p,
                "The residuals are not normal. Look for outliers, or transform a skewed outcome, as in log(y).",
            ),
        }
    }

    fn equal_variance(&self) -> Check {
        let Linear { sample, fit, .. } = self.linear;
        let squares: Numbers = self.influence.scaled.iter().map(|e| e * e / fit.ms_error()).collect();
        let mut design = sample.design_with(&[], Some(&squares));
        design.weights = design.weights.filter(|_| sample.weights_are_counts);
        let auxiliary = solve(&design, true, |products| Fit::new(products.clone(), fit.n));
        match (auxiliary.df_model(), if auxiliary.ss_total > 1e-20 * fit.n { fit.n * auxiliary.r2() } else { 0.0 }) {
            (0.0, _) => Check::impossible("There is no predictor for the spread to change with."),
            (df, statistic) if self.linear.errors.description().is_some() => {
                let p = chi2_tail(statistic, df);
                let evidence = prose!("Breusch-Pagan χ² = {}, {}.", format!("{statistic:.2}"), Prose::p(p)).plain(3);
                Check {
                    statistic,
                    p,
                    verdict: Verdict::NotApplicable,
                    advice: format!("{evidence} The model's standard errors do not assume equal variances."),
                }
            }
            (df, statistic) => self.tested(
                "Breusch-Pagan χ²",
                statistic,
                chi2_tail(statistic, df),
                "The spread changes with the predictors. Transform the outcome, or use se=hc3.",
            ),
        }
    }

    fn independence(&self, order: Option<&[u32]>) -> Check {
        let (fit, scaled) = (&self.linear.fit, &self.influence.scaled);
        let Some(order) = order else {
            let statistic = squared_steps(scaled) / fit.ss_error;
            let advice = format!(
                "Durbin-Watson = {statistic:.2}, which only means something for rows in order of time. If they have one, add order=COLUMN."
            );
            return Check { statistic, advice, ..Check::impossible("") };
        };
        let mut rows: Vec<usize> = (0..order.len()).collect();
        rows.sort_by_key(|&row| order[row]);
        let statistic = squared_steps(&rows.iter().map(|&row| scaled[row]).collect::<Vec<_>>()) / fit.ss_error;
        let p = Tail::Two.p((2.0 - statistic) * fit.n.sqrt() / 2.0, normal_tail);
        self.tested(
            "Durbin-Watson",
            statistic,
            p,
            "Neighbouring errors are related, so the p-values are unreliable. Add time, or lag(y), as a predictor.",
        )
    }

    /// `row 3`, or `rows 3 and 17`, the worst first.
    fn name_rows(&self, sizes: &[f64], offends: impl Fn(usize) -> bool) -> Option<String> {
        const MOST_NAMED: usize = 6;
        let flagged: Vec<f64> = (0..sizes.len()).map(|row| if offends(row) { sizes[row] } else { 0.0 }).collect();
        let total = flagged.iter().filter(|&&size| size != 0.0).count();
        let named = largest_first(&flagged, total.min(MOST_NAMED))
            .into_iter()
            .map(|at| self.rows.row_number(at as usize).to_string());
        let named =
            some_of(named.chain((total > MOST_NAMED).then(|| format!("{} more", thousands(total - MOST_NAMED)))));
        (total > 0).then(|| format!("{} {named}", if total == 1 { "row" } else { "rows" }))
    }

    fn outliers(&self) -> Check {
        let fit = &self.linear.fit;
        let (standardized, studentized) =
            (self.influence.measure(Measure::Standardized), self.influence.measure(Measure::Studentized));
        // A small sample cannot reach 3.3. The Bonferroni bound is turned into one on the plain
        // studentized residual, which stays defined when the other rows fit perfectly.
        let bound = Tail::Two.critical_t(0.05 / fit.n, fit.df_error() - 1.0);
        let bound = bound * (fit.df_error() / (fit.df_error() - 1.0 + bound * bound)).sqrt();
        let rows = self.name_rows(&standardized, |row| standardized[row].abs() > 3.3 || studentized[row].abs() > bound);
        let expected = fit.n * 2.0 * normal_tail(3.3);
        let by_chance = if expected >= 1.0 {
            format!(" About {} would pass 3.3 by chance.", thousands(expected.round() as usize))
        } else {
            String::new()
        };
        let extent = standardized.extent();
        let advice = rows.map(|rows| {
            format!("Check {rows} for slips in the data, and see whether the results hold without.{by_chance}")
        });
        Check::judged("Largest standardized residual", extent.max.max(-extent.min), f64::NAN, advice)
    }

    fn pull(&self) -> Check {
        let cook = self.influence.measure(Measure::Cook);
        // A row that alone determines a coefficient has no distance, and no row pulls harder.
        let slack = self.influence.slack();
        let pulls: Vec<f64> = (0..cook.len()).map(|row| if slack[row] == 0.0 { f64::MAX } else { cook[row] }).collect();
        let advice = self
            .name_rows(&pulls, |row| pulls[row] > 1.0)
            .map(|rows| format!("The coefficients lean on {rows}. Fit again without, and report both."));
        Check::judged("Largest Cook's distance", cook.extent().max, f64::NAN, advice)
    }

    fn collinearity(&self) -> Check {
        let Linear { sample, fit, .. } = self.linear;
        let factors: Vec<(String, f64)> = sample
            .coefficients()
            .into_iter()
            .map(|coefficient| (coefficient.label, fit.vif(coefficient.column)))
            .collect();
        let inflated = some_of(factors.iter().filter(|(_, vif)| *vif > 10.0).map(|(label, _)| label));
        let advice = (!inflated.is_empty()).then(|| format!("The others nearly determine {inflated}. Drop or combine predictors; in a product or a power, use center()."));
        match factors.iter().map(|(_, vif)| *vif).fold(f64::NAN, f64::max) {
            largest if largest.is_nan() => Check::impossible("The model has no predictors."),
            largest => Check::judged("Largest VIF", largest, f64::NAN, advice),
        }
    }

    fn sample_size(&self, needed: f64, purpose: &str, rule: &str) -> Check {
        let n = self.linear.fit.n;
        let (verdict, advice) = if n < needed {
            (Verdict::Concern, "A medium effect could be missed, and the estimates are rough.")
        } else {
            (Verdict::Ok, FINE)
        };
        Check {
            statistic: needed,
            p: f64::NAN,
            verdict,
            advice: format!(
                "N = {}, and testing {purpose} asks for {rule} = {needed}. {advice}",
                thousands(n as usize)
            ),
        }
    }
}
