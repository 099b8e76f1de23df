//! The working behind `regress`.

use super::selection::add_selection;
use super::worksheet::{self, Paired, got, put};
use super::{Explain, Lesson, words};
use crate::commands::regression::regress::tables::{raw_equation, standardized_equation};
use crate::model::{Coefficient, Linear, Model, Sample};
use crate::report::{Note, Prose, Report, Style, prose};
use crate::stats::distributions::Tail;

const MOST_TERMS: usize = 12;

impl Explain for Model {
    fn explain(&self, lesson: Lesson) -> Report {
        match self {
            Model::Linear(linear) => explain(linear, lesson),
            Model::Logistic(logistic) => super::logistic::explain(logistic, lesson),
            Model::Typed(equation) => Report::saying(prose!(
                "{} = {} was typed in, so there is no fitting to show. `explain` after `predict` shows the substitution, and after `evaluate` the errors.",
                &equation.outcome.text,
                equation.text.replace('*', "×")
            )),
        }
    }
}

fn explain(linear: &Linear, lesson: Lesson) -> Report {
    let Linear { sample, fit, selected, .. } = linear;
    let mut report = Report::titled(prose!("The regression {}, by hand", sample.formula()));
    if let Some(selected) = selected {
        add_selection(&mut report, selected, &linear.offered, |evidence| {
            prose!(
                "*F*({}, {}) = {}",
                put(evidence.test.df1),
                put(evidence.test.df2),
                Style::Statistic.of(evidence.test.f)
            )
        });
    }
    let mut slopes = sample.coefficients();
    slopes.retain(|coefficient| coefficient.term.is_some() && fit.holds(coefficient.column));
    if slopes.len() > MOST_TERMS {
        report.notes.push(Note::new("not_shown", format!("Only the first {MOST_TERMS} coefficients are worked out.")));
    }
    match &slopes[..] {
        [only] if sample.intercept && sample.design.weights.is_none() => add_line(&mut report, linear, only, lesson),
        _ => add_coefficients(&mut report, linear, &slopes, lesson),
    }
    report.work(
        [raw_equation(linear)].into_iter().chain(standardized_equation(linear)).filter(|_| slopes.len() <= MOST_TERMS),
    );
    slopes.truncate(MOST_TERMS);
    add_partition(&mut report, linear);
    add_comparisons(&mut report, linear);
    if !fit.is_perfect() && !slopes.is_empty() {
        report.heading(prose!("Each coefficient's test"));
        report.work(slopes.iter().map(|slope| {
            let estimate = fit.estimate(slope.column);
            prose!(
                "{}: *t* = *b* / *SE* = {} / {} = {}, two-tailed {}",
                &slope.label,
                got(estimate.value),
                put(estimate.se),
                Style::Statistic.of(estimate.t()),
                Prose::p(estimate.p(Tail::Two))
            )
        }));
    }
    add_meaning(&mut report, linear, &slopes, lesson);
    report
}

fn add_line(report: &mut Report, Linear { sample, fit, .. }: &Linear, slope: &Coefficient, lesson: Lesson) {
    let rows = sample.fitted_rows();
    let paired = Paired::new(sample.design.column(slope.column).into(), sample.observed(), Some(&rows));
    let (sums, b) = (paired.sums, fit.estimate(slope.column).value);
    report.say(prose!("X is {}, Y is {}, and Ŷ is the predicted Y.", &slope.label, &sample.outcome.label));
    paired.add_deviations(report);
    report.heading(prose!("The line"));
    report.work([
        prose!("*b* = *SP* / *SS*x = {} / {} = {}", got(sums.sp), put(sums.x.ss), got(b)),
        prose!(
            "*a* = *M*y − *b* × *M*x = {} − {} × {} = {}",
            got(sums.y.mean),
            put(b),
            put(sums.x.mean),
            got(fit.estimate(0).value)
        ),
        lesson.sd_line("x", &sums.x),
        lesson.sd_line("y", &sums.y),
        prose!(
            "β = *b* × *SD*x / *SD*y = {} × {} / {} = {}, which with one predictor is *r*",
            got(b),
            put(lesson.sd(&sums.x)),
            put(lesson.sd(&sums.y)),
            Style::Ratio.of(b * fit.standardizer(slope.column))
        ),
    ]);
}

fn add_coefficients(report: &mut Report, Linear { sample, fit, .. }: &Linear, slopes: &[Coefficient], lesson: Lesson) {
    let (products, outcome) = (&fit.products, fit.products.outcome());
    let sd = |column: usize| {
        (products.centred(column, column).high / products.total_weight()
            * if lesson.population { 1.0 } else { fit.n / (fit.n - 1.0) })
        .sqrt()
    };
    let b = |slope: &Coefficient| fit.estimate(slope.column).value;
    report.heading(prose!("The coefficients"));
    let weighted = if sample.design.weights.is_some() { " Every sum and mean here is weighted." } else { "" };
    report.say(match slopes {
        [] => prose!("With no predictor, the best guess for Y, which is {}, is its mean.{}", &sample.outcome.label, weighted),
        _ => prose!("Y is {}, and Ŷ is the predicted Y. The *b*s are found together, as the values that make Σ(Y − Ŷ)² least.{}", &sample.outcome.label, weighted),
    });
    let at_means: f64 = slopes.iter().map(|slope| b(slope) * products.mean(slope.column)).sum();
    let parts = Prose::join(
        slopes.iter().map(|slope| prose!("{} × {}", put(b(slope)), put(products.mean(slope.column)))),
        " + ",
    );
    let parts = if (1..=MOST_TERMS).contains(&slopes.len()) { prose!("({})", parts) } else { put(at_means) };
    let intercept = sample.intercept.then(|| {
        prose!(
            "*a* = *M*y − Σ(*b* × *M*x) = {} − {} = {}",
            got(products.mean(outcome)),
            parts,
            got(fit.estimate(0).value)
        )
    });
    let beta = |slope: &Coefficient| {
        prose!(
            "{}: β = *b* × *SD*x / *SD*y = {} × {} / {} = {}",
            &slope.label,
            got(b(slope)),
            put(sd(slope.column)),
            put(sd(outcome)),
            Style::Ratio.of(b(slope) * fit.standardizer(slope.column))
        )
    };
    report.work(intercept.into_iter().chain(slopes.iter().take(MOST_TERMS).map(beta)));
}

fn add_partition(report: &mut Report, Linear { sample, fit, .. }: &Linear) {
    report.heading(prose!("How much error the model removes"));
    let centre = if sample.intercept { fit.products.mean(fit.products.outcome()) } else { 0.0 };
    if sample.design.weights.is_none() && sample.intercept {
        report.add(worksheet::errors(&sample.observed(), &fit.predict(&sample.design), centre, &sample.fitted_rows()));
    }
    report.work([
        prose!(
            "*SS* total = Σ{}² = {}",
            if sample.intercept { prose!("(Y − *M*y)") } else { prose!("Y") },
            got(fit.ss_total)
        ),
        prose!("*SS* error = Σ(Y − Ŷ)² = {}", got(fit.ss_error)),
        prose!(
            "*SS* model = *SS* total − *SS* error = {} − {} = {}",
            got(fit.ss_total),
            put(fit.ss_error),
            got(fit.ss_model)
        ),
        prose!(
            "*R*² = PRE = *SS* model / *SS* total = {} / {} = {}",
            got(fit.ss_model),
            put(fit.ss_total),
            Style::Ratio.of(fit.r2())
        ),
    ]);
    if fit.is_perfect() {
        return;
    }
    let (test, ms_model) = (
        crate::stats::distributions::FTest::of(fit.ss_model, fit.df_model(), fit.ss_error, fit.df_error()),
        fit.ss_model / fit.df_model(),
    );
    let mut lines = vec![prose!(
        "*MS* error = *SS* error / (*N* − {}) = {} / {} = {}",
        put(fit.rank()),
        got(fit.ss_error),
        put(fit.df_error()),
        got(fit.ms_error())
    )];
    if fit.df_model() > 0.0 {
        lines.push(prose!(
            "*MS* model = *SS* model / predictors = {} / {} = {}",
            got(fit.ss_model),
            put(fit.df_model()),
            got(ms_model)
        ));
        lines.push(prose!(
            "*F* = *MS* model / *MS* error = {} / {} = {}, {}",
            got(ms_model),
            put(fit.ms_error()),
            Style::Statistic.of(test.f),
            Prose::p(test.p())
        ));
    }
    lines.push(prose!("standard error of estimate = √*MS* error = √{} = {}", put(fit.ms_error()), got(fit.see())));
    report.work(lines);
}

/// What blocks, best subsets and other standard errors add to the story.
fn add_comparisons(report: &mut Report, linear: &Linear) {
    let fits: Vec<_> = linear.earlier_blocks.iter().map(|(_, fit)| fit).chain([&linear.fit]).collect();
    if fits.len() > 1 {
        report.heading(prose!("What each block adds"));
        report.work((2..).zip(fits.windows(2)).map(|(block, pair): (usize, _)| {
            let [before, after] = [0, 1].map(|at| pair[at].r2());
            prose!(
                "Block {}: *R*² change = {} − {} = {}, the share that it explains beyond the blocks before it",
                block,
                Style::Ratio.of(after),
                Style::Ratio.of(before),
                Style::Ratio.of(after - before)
            )
        }));
    }
    if !linear.subsets.is_empty() {
        report.say(prose!("These terms came from best subsets: the model with the least error was found for each size, and the size was chosen by charging for each coefficient."));
    }
    linear.errors.description().into_iter().for_each(|errors| {
        report.say(prose!(
            "{} So the tests below replace this classical *F*: {}.",
            errors,
            Prose::test(&linear.fit.f_test())
        ))
    });
}

/// One coefficient read aloud. `change` says what happens to the outcome for a coefficient of this size.
pub fn read_aloud(sample: &Sample, slope: &Coefficient, change: Prose) -> Prose {
    let Some(at) = slope.term else { return Prose::default() };
    let (term, label) = (&sample.terms[at], &slope.label);
    let shares_a_predictor = |other: &crate::model::ModelTerm| {
        other.label != term.label
            && other.factors.iter().any(|(input, _)| term.factors.iter().any(|(own, _)| own == input))
    };
    let related: Vec<&crate::model::ModelTerm> =
        sample.terms.iter().filter(|other| shares_a_predictor(other)).collect();
    let held = if sample.terms.len() > related.len() + 1 { ", with the other predictors held constant" } else { "" };
    let at_zero = if related.iter().any(|other| other.factors.len() > 1) {
        " This holds where what it interacts with is 0 or at its reference level."
    } else {
        ""
    };
    let input = &sample.predictors[term.factors[0].0];
    match (
        &term.factors[..],
        input.factor(),
        sample.design.terms[at].contrasts.first().and_then(|contrast| contrast.reference),
    ) {
        ([_, _, ..], ..) => prose!(
            "{} is an interaction: the relation of the outcome to one of its parts depends on the other, and this coefficient is how much it changes for each unit of that other.",
            label
        ),
        ([(_, power)], ..) if *power > 1 || related.iter().any(|other| other.factors.len() == 1) => prose!(
            "{} is part of a curve in {}, and cannot be read alone: the slope changes along it.",
            label,
            &input.label
        ),
        (_, Some(factor), Some(reference)) => {
            prose!("For {} compared with {}, {}{}.{}", label, factor.label(reference), change, held, at_zero)
        }
        (_, Some(_), None) => prose!("{} is that group's own intercept.", label),
        _ if sample
            .values(input)
            .as_numbers()
            .is_some_and(|values| values.iter().all(|&value| value == 0.0 || value == 1.0)) =>
        {
            prose!("Where {} is 1 and not 0, {}{}.{}", label, change, held, at_zero)
        }
        _ => prose!("For each 1 more in {}, {}{}.{}", label, change, held, at_zero),
    }
}

fn add_meaning(report: &mut Report, Linear { sample, fit, .. }: &Linear, slopes: &[Coefficient], lesson: Lesson) {
    let outcome = &sample.outcome.label;
    report.heading(prose!("What it means"));
    let readings = slopes.iter().map(|slope| {
        let b = fit.estimate(slope.column).value;
        read_aloud(
            sample,
            slope,
            prose!("the predicted {} is {} {}", outcome, got(b.abs()), if b < 0.0 { "lower" } else { "higher" }),
        )
    });
    let start = if sample.references().is_empty() {
        "every predictor is 0"
    } else {
        "every number is 0 and every category at its reference level"
    };
    let intercept = sample.intercept.then(|| {
        prose!(
            "The intercept, {}, is the predicted {} when {}, which may be far from any real case.",
            got(fit.estimate(0).value),
            outcome,
            start
        )
    });
    report.work(readings.chain(intercept.filter(|_| !slopes.is_empty())));
    if slopes.is_empty() {
        return report.say(prose!(
            "The model predicts {} for every row, and explains none of the variance.",
            got(fit.estimate(0).value)
        ));
    }
    let explained = match sample.intercept {
        true => prose!(
            "The model accounts for {} of the variance in {}: on Cohen's scale (*R* of .1 small, .3 medium, .5 large), *R* = {} is {}. {}",
            words::percent(fit.r2()),
            outcome,
            Style::Ratio.of(fit.r2().sqrt()),
            words::size_on_scale(fit.r2().sqrt(), [0.1, 0.3, 0.5]),
            words::usefulness(fit.r2())
        ),
        false => prose!("Without an intercept, *R*² is not a share of the variance."),
    };
    // With weights, the standard error of estimate is not in the outcome's units.
    report.say(match sample.precisions().is_some() || fit.see().is_nan() {
        true => explained,
        false => prose!("{} A prediction typically misses by about {}.", explained, got(fit.see())),
    });
    report.say(words::test(
        fit.f_test().p(),
        lesson.alpha,
        prose!("no predictor were related to {} in the population", outcome),
        "an F",
    ));
    report.say(words::NO_CAUSE.into());
}
