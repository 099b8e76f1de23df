//! `ttest`

use super::{METHOD, Method};
use crate::commands::explain::worksheet::{got, put};
use crate::commands::explain::{Narrative, words};
use crate::commands::options::{LEVEL, TAIL, tail_words};
use crate::data::{Cell, Extent, Groups};
use crate::diagnostic::{Result, count, fail, some_of};
use crate::report::{Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Kind, Outcome, Parameter, Topic};
use crate::stats::descriptives::{Moments, has_two_values};
use crate::stats::distributions::{Estimate, Tail, interval_reach};
use crate::stats::rank_tests::{mann_whitney, signed_rank};
use crate::syntax::{ClauseKind, Expr, ExprKind};

const WHAT: Parameter<Vec<Expr>> =
    Parameter::unread("what", Kind::Columns, "An outcome ~ a column of two groups, or two columns, or one").required();
const EQUAL: Parameter<bool> =
    Parameter::flag("equal", "Whether to assume that two groups have equal variances, as Student's test does")
        .or("false");
const MEAN: Parameter<f64> = Parameter::number("mean", "The value to compare one column with");

pub static COMMAND: Command = Command {
    name: "ttest",
    synonyms: &["t.test", "t_test", "t", "wilcox.test", "ranksum", "signrank", "mannwhitney"],
    topic: Topic::Groups,
    summary: "Compares two groups, two measures of the same cases, or a mean with a value",
    usage: "y ~ group, or ttest a b, or ttest x mean=100",
    arguments: &[WHAT.spec],
    options: &[EQUAL.spec, MEAN.spec, METHOD.spec, TAIL.spec, LEVEL.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Two groups get Welch's (1947) test unless `equal=true`. The difference is the first minus the second, and the interval is the difference's, on both sides. Cohen's *d* uses the pooled *SD* of two groups, and otherwise the *SD* of the differences. By rank, the tests are Mann-Whitney's and Wilcoxon's signed-rank: exact below 50 values without ties, and otherwise normal with a correction for ties and none for continuity. Their effect size is the rank-biserial *r*.",
    examples: &[
        "example penguins\nttest body_mass ~ sex",
        "example sets\nttest set1 set4 method=rank",
        "example sets\nttest set2 mean=140",
    ],
    run,
    ..Command::BASE
};

/// What is compared with what.
struct Comparison {
    subject: String,
    /// The two groups or columns, or the column and the value.
    names: [String; 2],
    /// The same within a sentence, where a group's bare code would mean nothing.
    phrases: [String; 2],
    samples: Vec<Vec<f64>>,
    /// Each case's difference, unless the groups are independent.
    differences: Option<Vec<f64>>,
}

fn comparison(call: &Call) -> Result<Comparison> {
    let (scope, given) = (call.scope(), call.get(&WHAT)?);
    let formula = if let [Expr { kind: ExprKind::Formula(outcome, groups), .. }] = &given[..] {
        Some([&**outcome].into_iter().chain(groups))
    } else {
        None
    };
    let variables = formula.clone().map_or_else(|| scope.variables(&given), |sides| scope.variables(sides))?;
    let rows = scope.complete_rows(&variables)?;
    let values = |at: usize| Ok(variables[at].take(&rows).squarable()?.to_vec());
    // Differences that are equal on paper must tie, whatever binary fractions make of them.
    let minus = |a: f64, b: f64| {
        Some(10f64.powi(13 - a.abs().max(b.abs()).max(1e-200).log10().ceil() as i32))
            .filter(|_| call.has(&METHOD))
            .map_or(a - b, |scale| ((a - b) * scale).round() / scale)
    };
    match (&variables[..], formula.is_some()) {
        ([outcome, group], true) => {
            call.refuse(&MEAN, "on two groups")?;
            group.check_type()?;
            let groups = Groups::of(&[group.column.take(&rows)]);
            if groups.count() != 2 {
                let advice = if groups.count() > 2 {
                    "For more, use `anova`, or choose two with `where`."
                } else {
                    "Check the `where`."
                };
                fail!(group.span, "wrong_groups", "A t test compares 2 groups, but `{}` has {}: {}", group.label, groups.count(), some_of((0..groups.count()).map(|at| groups.label(at))); "{advice}");
            }
            Ok(Comparison {
                subject: format!("{} by {}", outcome.label, group.label),
                names: [0, 1].map(|at| groups.label(at)),
                phrases: [0, 1].map(|at| match groups.keys[0].shown(at) {
                    Cell::Text(level) => level.into(),
                    code => format!("{} = {code}", group.label),
                }),
                samples: groups.deal(values(0)?),
                differences: None,
            })
        }
        ([first, second], false) => {
            call.refuse(&MEAN, "on two columns")?;
            if second.column.is_categorical() {
                fail!(second.span, "wrong_type", "`{}` holds groups, not a second measure", second.label; "To compare its groups: ttest {} ~ {}", first.spelling, second.spelling);
            }
            let samples: Vec<Vec<f64>> = vec![values(0)?, values(1)?];
            if rows.len() > 4 && has_two_values(&samples[1]) && !has_two_values(&samples[0]) {
                call.warn("two_values", format!("`{}` has only two values, but is taken as a second measure. To compare its groups: ttest {} ~ {}", second.label, first.spelling, second.spelling));
            }
            let differences = Some(samples[0].iter().zip(&samples[1]).map(|(&a, &b)| minus(a, b)).collect());
            Ok(Comparison {
                subject: format!("{} and {}, paired", first.label, second.label),
                names: [first.label.clone(), second.label.clone()],
                phrases: [first.label.clone(), second.label.clone()],
                samples,
                differences,
            })
        }
        ([only], false) => {
            if let (Some([group]), false) = (call.clause(ClauseKind::By), call.has(&MEAN)) {
                fail!(group.span, "missing_argument", "`by` repeats a test in each group, and does not compare them"; "To compare the groups: ttest {} ~ {group}", only.spelling);
            }
            let (mean, sample): (f64, Vec<f64>) = (call.get(&MEAN)?, values(0)?);
            let differences = Some(sample.iter().map(|&value| minus(value, mean)).collect());
            Ok(Comparison {
                subject: format!("{} against {mean}", only.label),
                names: [only.label.clone(), mean.to_string()],
                phrases: [only.label.clone(), mean.to_string()],
                samples: vec![sample],
                differences,
            })
        }
        _ => {
            fail!(call.span_of(&WHAT), "wrong_arguments", "A t test compares two things"; "It is written: {}", COMMAND.shape())
        }
    }
}

fn run(call: &Call) -> Result<Outcome> {
    let (compared, by_rank) = (comparison(call)?, call.get(&METHOD)? == Method::Rank);
    if compared.differences.is_some() || by_rank {
        call.refuse(&EQUAL, "unless the means of two groups are compared")?;
    }
    // A group of one has no variance of its own, which only these two tests can do without.
    let lets_one = (by_rank || call.get(&EQUAL)?) && compared.samples.iter().any(|sample| sample.len() > 1);
    if let Some((name, sample)) =
        compared.phrases.iter().zip(&compared.samples).find(|(_, sample)| sample.len() < 2 && !lets_one)
    {
        fail!("too_few_rows", "There are too few rows: {} for {name}", count(sample.len(), "value"); "A test needs at least 2 of each.");
    }
    let (table, narrative) = if by_rank { of_ranks(call, &compared)? } else { of_means(call, &compared)? };
    let described = super::descriptives("", &compared.names[..compared.samples.len()], &compared.samples);
    Ok(Outcome::from(Report::titled(narrative.title.clone()).with(described).with(table)).with_finding(narrative))
}

fn no_variation<T>() -> Result<T> {
    fail!("constant", "The values do not vary, so there is no error to judge a difference by"; "A test needs some spread within the groups, or among the differences.")
}

fn of_means(call: &Call, compared: &Comparison) -> Result<(Table, Narrative)> {
    let ([first, second], tail, level, equal) =
        (&compared.phrases, call.get(&TAIL)?, call.get(&LEVEL)?, call.get(&EQUAL)?);
    let (kind, estimate, sd, error) = match compared.differences.as_deref().map(Moments::of) {
        Some(gaps) => (
            "",
            Estimate { value: gaps.mean, se: gaps.se(), df: gaps.n - 1.0 },
            gaps.sd(),
            prose!("*SD* / √*N* = {} / √{}", got(gaps.sd()), put(gaps.n)),
        ),
        None => {
            let [a, b] = [0, 1].map(|at| Moments::of(&compared.samples[at]));
            let (pooled, value) = ((a.ss + b.ss) / (a.n + b.n - 2.0), a.mean - b.mean);
            let [va, vb] = [a, b].map(|group| if equal { pooled } else { group.variance(false) });
            let variance = va / a.n + vb / b.n;
            let df = if equal {
                a.n + b.n - 2.0
            } else {
                variance.powi(2) / ((va / a.n).powi(2) / (a.n - 1.0) + (vb / b.n).powi(2) / (b.n - 1.0))
            };
            let error =
                prose!("√(*s*1² / *n*1 + *s*2² / *n*2) = √({} / {} + {} / {})", got(va), put(a.n), got(vb), put(b.n));
            (
                if equal { "Student's " } else { "Welch's " },
                Estimate { value, se: variance.sqrt(), df },
                pooled.sqrt(),
                error,
            )
        }
    };
    if sd <= 1e-14 * Extent::of(&compared.samples[0]).largest() {
        return no_variation();
    }
    let (d, p, interval) =
        (estimate.value / sd, estimate.p(tail), estimate.interval(interval_reach(level, estimate.df)));
    let table = Table::new("test", "Test")
        .numbers("t", "*t*", Style::Statistic, [estimate.t()])
        .numbers("df", "*df*", Style::Count, [estimate.df])
        .numbers("p", "*p*", Style::P, [p])
        .numbers("difference", "Difference", Style::Estimate, [estimate.value])
        .numbers("se", "*SE*", Style::Estimate, [estimate.se])
        .interval(level, Style::Estimate, [interval])
        .numbers("d", "Cohen's *d*", Style::Statistic, [d])
        .footnote(prose!("The difference is {} minus {}. *p* is {}.", first, second, tail_words(tail)));
    let working = vec![
        prose!("*SE* = {} = {}", error, got(estimate.se)),
        prose!(
            "*t* = difference / *SE* = {} / {} = {}, with {} *df*",
            got(estimate.value),
            put(estimate.se),
            Style::Statistic.of(estimate.t()),
            Style::Count.of(estimate.df)
        ),
        prose!("*d* = difference / *SD* = {} / {} = {}", got(estimate.value), put(sd), Style::Statistic.of(d)),
    ];
    let size = prose!(
        "On average {} is {} {} than {}, and the true difference is plausibly {} to {}. On Cohen's scale (.2 small, .5 medium, .8 large), *d* = {} is {}.",
        first,
        got(estimate.value.abs()),
        if estimate.value < 0.0 { "lower" } else { "higher" },
        second,
        got(interval.0),
        got(interval.1),
        Style::Statistic.of(d),
        words::size_on_scale(d, [0.2, 0.5, 0.8])
    );
    let meaning = vec![
        size,
        words::test(
            p,
            call.settings().alpha,
            prose!("there were no difference in the population"),
            if call.get(&TAIL)? == Tail::Two {
                "a difference"
            } else {
                "a difference, counted in the tested direction,"
            },
        ),
    ];
    Ok((table, Narrative { title: prose!("{}*t* test: {}", kind, &compared.subject), working, meaning }))
}

fn of_ranks(call: &Call, compared: &Comparison) -> Result<(Table, Narrative)> {
    call.refuse(&LEVEL, "on a test of ranks, which has no interval")?;
    let ([first, second], tail) = (&compared.phrases, call.get(&TAIL)?);
    let (name, key, heading, test, counted) = match &compared.differences {
        Some(differences) => (
            "Wilcoxon signed-rank",
            "w",
            "*W*+",
            signed_rank(differences, tail),
            "the sum of the ranks of the positive differences, ranked by size",
        ),
        None => (
            "Mann-Whitney",
            "u",
            "*U*",
            mann_whitney(&compared.samples[0], &compared.samples[1], tail),
            "the number of pairs where the first group's value is the higher, with ties as half",
        ),
    };
    if test.z.is_nan() {
        return no_variation();
    }
    if let zeros @ 1.. = compared.differences.iter().flatten().filter(|&&difference| difference == 0.0).count() {
        call.note("rows_dropped", format!("Left out of the ranking: {} of exactly 0.", count(zeros, "difference")));
    }
    let table = Table::new("test", "Test")
        .numbers(key, heading, Style::Data, [test.statistic])
        .numbers("z", "*z*", Style::Statistic, [test.z])
        .numbers("p", "*p*", Style::P, [test.p])
        .numbers("r", "Rank-biserial *r*", Style::Ratio, [test.effect])
        .footnote(prose!(
            "A positive *z* means that {} is higher than {}. *p* is {}, and {}.",
            first,
            second,
            tail_words(tail),
            if test.is_exact { "exact" } else { "from the normal approximation" }
        ));
    let working = vec![
        prose!("{} = {} = {}", Prose::fill(heading, Vec::new()), counted, got(test.statistic)),
        prose!("*z* = (that − what chance gives) / its *SE* = {}", Style::Statistic.of(test.z)),
    ];
    let size = prose!(
        "{} tends to be {} than {}. On Cohen's scale for *r* (.1 small, .3 medium, .5 large), {} is {}.",
        first,
        if test.z < 0.0 { "lower" } else { "higher" },
        second,
        Style::Ratio.of(test.effect),
        words::size_on_scale(test.effect, [0.1, 0.3, 0.5])
    );
    let meaning = vec![
        size,
        words::test(
            test.p,
            call.settings().alpha,
            prose!("neither tended to be higher in the population"),
            "a difference in ranks",
        ),
    ];
    Ok((table, Narrative { title: prose!("{} test: {}", name, &compared.subject), working, meaning }))
}
