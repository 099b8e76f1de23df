//! The working behind `correlate`.

use super::worksheet::{Paired, Worksheet, got, put};
use super::{Explain, Lesson, words};
use crate::commands::describing::correlate::{Correlations, Method, Pair};
use crate::commands::options::tail_words;
use crate::commands::regression::regress::selection_tables::threshold;
use crate::diagnostic::and_list;
use crate::report::{Note, Prose, Report, Style, prose};
use crate::stats::correlation::{PairSums, complete_pairs};
use crate::stats::mid_ranks;

const MOST_PAIRS: usize = 10;

fn ratio(r: f64) -> Prose {
    if r < 0.0 { prose!("({})", Style::Ratio.of(r)) } else { Style::Ratio.of(r) }
}

impl Explain for Correlations {
    fn explain(&self, lesson: Lesson) -> Report {
        let lesson = Lesson { alpha: self.test.alpha, ..lesson };
        let Some(first) = self.pairs.iter().find(|pair| !pair.r.is_nan() && pair.df >= 1.0) else {
            return Report::saying(prose!(
                "A correlation divides by the spread of each column. One of these has none, so there is nothing to work out."
            ));
        };
        let mut report =
            Report::titled(prose!("The correlation of {} and {}, by hand", self.label(first.x), self.label(first.y)));
        self.add_coefficient(&mut report, first, lesson);
        self.add_test(&mut report, first);
        report.heading(prose!("What it means"));
        self.pairs
            .iter()
            .filter(|pair| !pair.r.is_nan())
            .take(MOST_PAIRS)
            .for_each(|pair| report.say(self.meaning(pair)));
        report.say(words::NO_CAUSE.into());
        if self.pairs.len() > 1 {
            report.notes.push(Note::new(
                "not_shown",
                "One pair is worked out. Correlate another by itself to see its working.",
            ));
        }
        report
    }
}

impl Correlations {
    fn values(&self, at: u32) -> &[f64] {
        self.variables[at as usize].column.as_numbers().map_or(&[], |numbers| numbers)
    }

    fn add_coefficient(&self, report: &mut Report, pair: &Pair, lesson: Lesson) {
        if self.variables.is_empty() {
            return report.say(prose!("*r* = {} and *N* = {} are given.", Style::Ratio.of(pair.r), put(pair.n)));
        }
        if !self.controls.is_empty() {
            return self.add_partial(report, pair);
        }
        let (mut x, mut y) = complete_pairs(self.values(pair.x), self.values(pair.y));
        let (x_name, y_name) = (self.label(pair.x), self.label(pair.y));
        match self.test.method {
            Method::Pearson => report.say(prose!("X is {}, and Y is {}.", x_name, y_name)),
            Method::Spearman => {
                (x, y) = (mid_ranks(&x), mid_ranks(&y));
                report.say(prose!(
                    "Spearman's rho is Pearson's *r* of the ranks. X is the rank of {}, and Y is the rank of {}.",
                    x_name,
                    y_name
                ));
            }
            Method::Kendall => {
                report.say(prose!("Every two cases are compared. They are concordant (C) if the one that is higher on {} is higher on {} too, and discordant (D) if it is lower.", x_name, y_name));
                return report.work([
                    prose!(
                        "pairs = *N*(*N* − 1) / 2 = {} × {} / 2 = {}",
                        put(pair.n),
                        put(pair.n - 1.0),
                        got(pair.n * (pair.n - 1.0) / 2.0)
                    ),
                    prose!(
                        "tau-b = (C − D) / √((pairs − ties on X) × (pairs − ties on Y)) = {}",
                        Style::Ratio.of(pair.r)
                    ),
                ]);
            }
        }
        let paired = Paired::new(x.into(), y.into(), None);
        let (Paired { x, y, sums, .. }, r) = (&paired, Style::Ratio.of(pair.r));
        paired.add_deviations(report);
        report.work([prose!(
            "*r* = *SP* / √(*SS*x × *SS*y) = {} / √({} × {}) = {}",
            got(sums.sp),
            put(sums.x.ss),
            put(sums.y.ss),
            r.clone()
        )]);
        let (zx, zy) = (
            |row: usize| sums.x.deviation(x[row]) / lesson.sd(&sums.x),
            |row: usize| sums.y.deviation(y[row]) / lesson.sd(&sums.y),
        );
        report.heading(prose!("The same from *z*-scores"));
        report.work([lesson.sd_line("x", &sums.x), lesson.sd_line("y", &sums.y), prose!("*z* = deviation / *SD*")]);
        let sheet = Worksheet::new("z_scores", x.len(), None).column("zx", "*z*x", Style::Statistic, zx).column(
            "zy",
            "*z*y",
            Style::Statistic,
            zy,
        );
        report.add(sheet.column("product", "*z*x × *z*y", Style::Statistic, |row| zx(row) * zy(row)).table());
        let (formula, divisor) = lesson.divisor(pair.n);
        report.work([prose!(
            "*r* = Σ(*z*x × *z*y) / {} = {} / {} = {}",
            formula,
            got(sums.sp / lesson.sd(&sums.x) / lesson.sd(&sums.y)),
            divisor,
            r
        )]);
    }

    fn add_partial(&self, report: &mut Report, pair: &Pair) {
        let names = and_list(self.controls.iter().map(|control| &control.label));
        report.say(prose!("X is {} and Y is {}. Each is first predicted from {}, and the partial *r* is the correlation of the two sets of errors.", self.label(pair.x), self.label(pair.y), names));
        let [only] = &self.controls[..] else {
            return report.work([prose!("partial *r* = {}", Style::Ratio.of(pair.r))]);
        };
        let Some(z) = only.column.as_numbers().filter(|_| !only.column.is_categorical()) else { return };
        let columns = [self.values(pair.x), self.values(pair.y), z];
        let complete = |column: &[f64]| {
            (0..column.len())
                .filter(|&row| columns.iter().all(|column| !column[row].is_nan()))
                .map(|row| column[row])
                .collect::<Vec<_>>()
        };
        let [x, y, z] = columns
            .map(complete)
            .map(|values| if self.test.method == Method::Spearman { mid_ranks(&values) } else { values });
        let [xy, xz, yz] = [(&x, &y), (&x, &z), (&y, &z)].map(|(a, b)| ratio(PairSums::of(a, b).r()));
        report.work([
            prose!("partial *r* = (*r*xy − *r*xz × *r*yz) / √((1 − *r*xz²) × (1 − *r*yz²))"),
            prose!(
                "= ({} − {} × {}) / √((1 − {}²) × (1 − {}²)) = {}",
                xy,
                xz.clone(),
                yz.clone(),
                xz,
                yz,
                Style::Ratio.of(pair.r)
            ),
        ]);
    }

    fn add_test(&self, report: &mut Report, pair: &Pair) {
        let (test, statistic) = (self.test, Style::Statistic.of(pair.statistic));
        let p = prose!(
            "{}, {}{}",
            Prose::p(pair.p),
            tail_words(test.tail),
            if test.holm { ", with Holm's adjustment" } else { "" }
        );
        report.heading(prose!("The test"));
        if test.method == Method::Kendall {
            return report.work([prose!("*z* = (C − D) / its standard error = {}, so {}", statistic, p)]);
        }
        if pair.statistic.is_infinite() {
            return report.say(prose!("The points lie exactly on a line, so 1 − *r*² is 0 and *t* is infinite."));
        }
        let (lost, critical_t) =
            (put(pair.n - pair.df), Style::Statistic.of(test.tail.critical_t(test.alpha, pair.df)));
        report.work([
            prose!("*df* = *N* − {} = {} − {} = {}", lost.clone(), put(pair.n), lost, got(pair.df)),
            prose!(
                "*t* = *r* × √*df* / √(1 − *r*²) = {} × √{} / √(1 − {}²) = {}",
                ratio(pair.r),
                put(pair.df),
                ratio(pair.r),
                statistic
            ),
            p,
            prose!("critical *t* at α = {} is {}", threshold(test.alpha), critical_t.clone()),
            prose!(
                "critical *r* = *t* / √(*t*² + *df*) = {} / √({}² + {}) = {}",
                critical_t.clone(),
                critical_t,
                put(pair.df),
                Style::Ratio.of(self.critical(pair.df))
            ),
        ]);
    }

    fn meaning(&self, pair: &Pair) -> Prose {
        let (x, y, symbol) = (self.label(pair.x), self.label(pair.y), Prose::fill(self.symbol(), Vec::new()));
        let held = if self.controls.is_empty() {
            String::new()
        } else {
            format!(", with {} held constant", and_list(self.controls.iter().map(|control| &control.label)))
        };
        let mut text = match pair.r {
            0.0 => prose!("{} and {} have no straight-line relation here{}.", x, y, held),
            r => prose!(
                "Cases that are higher on {} tend to be {} on {}{}.",
                x,
                if r > 0.0 { "higher" } else { "lower" },
                y,
                held
            ),
        };
        text += prose!(
            " On Cohen's scale (.1 small, .3 medium, .5 large), {} = {} is {}.",
            symbol,
            Style::Ratio.of(pair.r),
            words::size_on_scale(pair.r, [0.1, 0.3, 0.5])
        );
        if self.test.method == Method::Pearson {
            let r2 = pair.r * pair.r;
            text += prose!(
                " *r*² = {}: they share {} of their {}variance. {}",
                Style::Ratio.of(r2),
                words::percent(r2),
                if self.controls.is_empty() { "" } else { "remaining " },
                words::usefulness(r2)
            );
        }
        prose!(
            "{} {}",
            text,
            words::test(pair.p, self.test.alpha, prose!("they were unrelated in the population"), "a correlation")
        )
    }
}
