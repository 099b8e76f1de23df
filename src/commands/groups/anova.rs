//! `anova`

use super::{METHOD, Method, posthoc};
use crate::commands::explain::worksheet::{got, put};
use crate::commands::explain::{Narrative, words};
use crate::commands::options::{CONTROL, LEVEL};
use crate::data::Groups;
use crate::diagnostic::{Result, fail};
use crate::model::{self, Formula, Linear, Sample};
use crate::report::{Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Parameter, Topic, choice};
use crate::stats::distributions::{FTest, chi2_tail};
use crate::stats::rank_tests::RankedGroups;
use crate::syntax::{Argument, Expr, ExprKind, Name};

choice!(
    enum Posthoc {
        None = "none",
        Tukey = "tukey",
        Dunn = "dunn",
    }
);

const FORMULA: Parameter<Expr> = Parameter::formula("formula", "The outcome, ~ and the factors").required();
const POSTHOC: Parameter<Posthoc> =
    Parameter::choice("posthoc", "Compares each pair of levels: tukey for means, dunn for ranks").or("none");

pub static COMMAND: Command = Command {
    name: "anova",
    synonyms: &["aov", "oneway", "unianova", "ancova", "kruskal.test", "kwallis", "tukeyhsd"],
    topic: Topic::Groups,
    summary: "Compares the means of several groups, by one factor or more",
    usage: "y ~ a * b",
    arguments: &[FORMULA.spec],
    options: &[CONTROL.spec, POSTHOC.spec, METHOD.spec, LEVEL.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "Every term of the formula is a category, number codes too; covariates go in `control`. Sums of squares are Type III with sum-to-zero coding, as in SPSS. Tukey's comparisons (Tukey-Kramer for unequal sizes) are of each factor's estimated marginal means, first minus second. By rank, one factor gets the Kruskal-Wallis test with ε² as its effect size, and Dunn's comparisons with Holm's adjustment.",
    examples: &[
        "example penguins\nanova body_mass ~ species * sex posthoc=tukey",
        "example mtcars\nanova mpg ~ cyl method=rank posthoc=dunn",
    ],
    run,
    ..Command::BASE
};

/// The sample, and how many of its predictors are factors.
fn sample(call: &Call) -> Result<(Sample, usize)> {
    let (scope, controls) = (call.scope(), call.given(&CONTROL)?.unwrap_or_default());
    let used =
        call.group_names().into_iter().chain(controls.iter().flat_map(|control| scope.columns_in(control))).collect();
    let mut formula = Formula::expand(scope, &call.get(&FORMULA)?, used)?;
    if formula.terms.is_empty() || !formula.intercept || formula.terms.iter().any(|(_, block)| *block > 0) {
        fail!(formula.span, "bad_model", "An analysis of variance has factors, an intercept and no blocks"; "For example: anova y ~ a * b");
    }
    let factors = formula.predictors.len();
    formula.add(scope, &controls)?;
    for expr in formula.predictors.values_mut().take(factors) {
        scope.variable(expr)?.check_type()?;
        if !matches!(&expr.kind, ExprKind::Call(name, _) if name.text == "category") {
            let inner = Argument { name: None, value: expr.clone(), after_comma: false };
            expr.kind = ExprKind::Call(Name { text: "category".into(), span: expr.span }, vec![inner]);
        }
    }
    let mut sample = Sample::new(scope, &formula, &[], Linear::outcome)?;
    // Without an interaction the coding makes no difference, and dummies are much faster.
    let interacts = sample.terms.iter().any(|term| term.factors.len() > 1);
    sample
        .design
        .terms
        .iter_mut()
        .flat_map(|term| &mut term.contrasts)
        .for_each(|contrast| contrast.sum_to_zero = interacts);
    check_cells(&sample)?;
    for input in &sample.predictors[..factors] {
        let groups = input.factor().map_or(0, |factor| factor.level_count());
        if groups > 5 && 2 * groups > sample.len() {
            call.warn("many_groups", format!("`{}` makes {groups} groups of only {} rows. If it is a measurement, use `regress`, or put it in control=.", input.label, sample.len()));
        }
    }
    Ok((sample, factors))
}

fn check_cells(sample: &Sample) -> Result<()> {
    for term in &sample.terms {
        let inputs: Vec<_> = term
            .factors
            .iter()
            .map(|(at, _)| &sample.predictors[*at])
            .filter_map(|input| Some((input, input.factor()?)))
            .collect();
        if let Some((input, _)) = inputs.iter().find(|(_, factor)| factor.level_count() < 2) {
            fail!(input.variable.span, "wrong_groups", "`{}` has only one group, so there is nothing to compare", input.label; "Remove it, or check the `where`.");
        }
        let cell = |row: usize| {
            inputs.iter().fold(0, |cell, (_, factor)| cell * factor.level_count() + factor.codes[row] as usize)
        };
        let filled: foldhash::HashSet<usize> =
            sample.design.rows.iter().filter(|_| inputs.len() > 1).map(cell).collect();
        let cells: usize = inputs.iter().map(|(_, factor)| factor.level_count()).product();
        if let Some(mut empty) = (0..cells).find(|cell| inputs.len() > 1 && !filled.contains(cell)) {
            let mut levels = Vec::new();
            for (input, factor) in inputs.iter().rev() {
                levels.insert(0, format!("{} = {}", input.label, factor.label(empty % factor.level_count())));
                empty /= factor.level_count();
            }
            fail!(sample.span, "empty_cell", "No row has {}, so the interaction cannot be tested", levels.join(" and "); "Join the factors with + in place of *, or merge levels with recode().");
        }
    }
    Ok(())
}

fn run(call: &Call) -> Result<Outcome> {
    let (sample, factors) = sample(call)?;
    let inputs = &sample.predictors[..factors];
    let cells = Groups::of(&inputs.iter().map(|input| sample.values(input)).collect::<Vec<_>>());
    let (labels, values): (Vec<String>, _) =
        ((0..cells.count()).map(|at| cells.label(at)).collect(), cells.deal(sample.observed().iter().copied()));
    let described = super::descriptives(
        &inputs.iter().map(|input| input.label.as_str()).collect::<Vec<_>>().join(", "),
        &labels,
        &values,
    );
    let (tables, narrative) = match (call.get(&METHOD)?, call.get(&POSTHOC)?) {
        (Method::Mean, wanted @ (Posthoc::None | Posthoc::Tukey)) => {
            of_means(call, sample, factors, wanted == Posthoc::Tukey)?
        }
        (Method::Rank, wanted @ (Posthoc::None | Posthoc::Dunn)) if sample.terms.len() == 1 && factors == 1 => {
            of_ranks(call, &sample, &labels, &values, wanted == Posthoc::Dunn)?
        }
        (Method::Rank, Posthoc::None | Posthoc::Dunn) => {
            fail!(call.span_of(&METHOD), "bad_model", "The test of ranks takes one factor and no covariates"; "For example: anova y ~ group method=rank")
        }
        _ => {
            fail!(call.span_of(&POSTHOC), "bad_value", "These comparisons do not go with this method"; "Use posthoc=tukey for means, and posthoc=dunn with method=rank.")
        }
    };
    let report = tables.into_iter().fold(Report::titled(narrative.title.clone()).with(described), Report::with);
    Ok(Outcome::from(report).with_finding(narrative))
}

fn of_means(call: &Call, sample: Sample, factors: usize, compares: bool) -> Result<(Vec<Table>, Narrative)> {
    let linear = Linear::fit(sample, model::Method::Enter)?;
    let Linear { sample, fit, .. } = &linear;
    if let Some(problem) = linear.degeneracies().pop() {
        fail!(sample.span, "bad_model", "{}", problem.text.split(". ").next().unwrap_or_default().replace("is dropped from the model", "cannot be tested").trim_end_matches('.');
            "Each term needs variation of its own, and the groups need some spread within them.");
    }
    let tests: Vec<FTest> =
        sample.design.spans().into_iter().take(sample.terms.len()).map(|span| fit.joint_test(span)).collect();
    let (ms_error, blank) = (fit.ms_error(), [f64::NAN; 2]);
    let ss = |test: &FTest| test.f * test.df1 * ms_error;
    let eta = |test: &FTest| ss(test) / (ss(test) + fit.ss_error);
    let table = Table::new("anova", "Analysis of variance")
        .labels("term", "Source", sample.terms.iter().map(|term| term.label.as_str()).chain(["error", "total"]))
        .numbers("ss", "*SS*", Style::Estimate, tests.iter().map(ss).chain([fit.ss_error, fit.ss_total]))
        .numbers("df", "*df*", Style::Count, tests.iter().map(|test| test.df1).chain([fit.df_error(), fit.n - 1.0]))
        .numbers("ms", "*MS*", Style::Estimate, tests.iter().map(|test| test.f * ms_error).chain([ms_error, f64::NAN]))
        .numbers("f", "*F*", Style::Statistic, tests.iter().map(|test| test.f).chain(blank))
        .numbers("p", "*p*", Style::P, tests.iter().map(FTest::p).chain(blank))
        .numbers("partial_eta2", "Partial η²", Style::Ratio, tests.iter().map(eta).chain(blank))
        .footnote((tests.len() > 1).then(|| {
            prose!("Sums of squares are Type III, so with unequal groups they need not add up to the total.")
        }));
    if !compares {
        call.refuse(&LEVEL, "without posthoc=tukey")?;
    }
    let comparisons = compares.then(|| posthoc::tukey(sample, fit, factors, call.get(&LEVEL)?)).transpose()?;
    let terms = || sample.terms.iter().zip(&tests);
    let working = terms().map(|(term, test)| {
        prose!(
            "{}: *F* = (*SS* / *df*) / *MS* error = ({} / {}) / {} = {}",
            &term.label,
            got(ss(test)),
            put(test.df1),
            put(ms_error),
            Style::Statistic.of(test.f)
        )
    });
    let meaning = terms().map(|(term, test)| {
        let null = if term.factors.len() > 1 {
            prose!("each factor of {} had the same effect at every level of the others", &term.label)
        } else {
            prose!("{} made no difference to the mean", &term.label)
        };
        prose!(
            "{} On Cohen's scale (.01 small, .06 medium, .14 large), partial η² = {} is {}.",
            words::test(test.p(), call.settings().alpha, null, "an F"),
            Style::Ratio.of(eta(test)),
            words::size_on_scale(eta(test), [0.01, 0.06, 0.14])
        )
    });
    let narrative = Narrative {
        title: prose!("Analysis of variance: {}", sample.formula_with(|term| term.label.clone())),
        working: working.collect(),
        meaning: meaning
            .chain([comparisons.as_ref().map_or_else(
                || prose!("*F* says that some means differ, not which. `posthoc=tukey` compares each pair."),
                |[_, pairs]| posthoc::differing(pairs, call.settings().alpha),
            )])
            .collect(),
    };
    Ok(([table].into_iter().chain(comparisons.into_iter().flatten()).collect(), narrative))
}

fn of_ranks(
    call: &Call,
    sample: &Sample,
    labels: &[String],
    values: &[Vec<f64>],
    compares: bool,
) -> Result<(Vec<Table>, Narrative)> {
    call.refuse(&LEVEL, "on a test of ranks, which has no intervals")?;
    let (ranked, df) = (RankedGroups::of(values), (values.len() - 1) as f64);
    let (h, term) = (ranked.h(), &sample.terms[0].label);
    let (p, effect) = (chi2_tail(h, df), h / (sample.len() - 1) as f64);
    let table = Table::new("test", "Test")
        .numbers("h", "*H*", Style::Statistic, [h])
        .numbers("df", "*df*", Style::Count, [df])
        .numbers("p", "*p*", Style::P, [p])
        .numbers("epsilon2", "ε²", Style::Ratio, [effect]);
    let ranks = Prose::join(
        labels.iter().zip(&ranked.mean_ranks).take(12).map(|(label, rank)| prose!("{} {}", label, got(*rank))),
        ", ",
    );
    let narrative = Narrative {
        title: prose!("Kruskal-Wallis test: {}", sample.formula_with(|term| term.label.clone())),
        working: vec![
            prose!("mean ranks: {}", ranks),
            prose!("*H* = Σ*n*(mean rank − overall mean rank)² / variance of the ranks = {}", Style::Statistic.of(h)),
        ],
        meaning: vec![
            prose!("{} accounts for {} of the variation in the ranks.", term, words::percent(effect)),
            words::test(p, call.settings().alpha, prose!("no group tended to be higher"), "an H"),
        ],
    };
    Ok((
        [table].into_iter().chain(compares.then(|| posthoc::dunn(term, labels, &ranked)).transpose()?).collect(),
        narrative,
    ))
}
