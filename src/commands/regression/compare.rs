//! `compare`

use std::sync::Arc;

use crate::commands::explain::{Narrative, words};
use crate::diagnostic::{Result, count, fail};
use crate::model::{Method, Model, Sample, nagelkerke};
use crate::report::{Group, Prose, Report, Style, Table, group_label, prose};
use crate::runtime::{Call, Clauses, Command, Kind, Outcome, Parameter, Topic};
use crate::stats::distributions::FTest;
use crate::stats::least_squares::{CrossProducts, Sweep, Term, solve};
use crate::syntax::Expr;

const MODELS: Parameter<Vec<Expr>> =
    Parameter::unread("models", Kind::Results, "The names of two or more models, the smallest first").required();

pub static COMMAND: Command = Command {
    name: "compare",
    synonyms: &["lrtest", "aic", "nestreg", "esttab"],
    topic: Topic::Regression,
    summary: "Sets models side by side, and tests each against the one before",
    usage: "MODEL MODEL",
    arguments: &[MODELS.spec],
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "The models must have the same outcome and rows. Models that were fitted with `by` are compared in each group. Where one is a special case of its neighbour, the difference is tested: by the classical *F*, or for logistic models by the likelihood ratio. AIC and BIC compare any two; lower is better.",
    examples: &[
        "example mtcars\nquietly regress mpg ~ wt as small\nquietly regress mpg ~ wt + hp + qsec as large\ncompare small large",
    ],
    run,
    ..Command::BASE
};

/// What a model leaves unexplained, and how it is judged.
struct Standing<'a> {
    name: &'a str,
    sample: &'a Sample,
    /// The error sum of squares, or the deviance.
    misfit: f64,
    rank: f64,
    n: f64,
    r2: f64,
    adjusted: f64,
    criteria: [f64; 2],
    is_logistic: bool,
}

fn standing<'a>(name: &'a str, model: &'a Model) -> Result<Standing<'a>> {
    Ok(match model {
        Model::Linear(linear) => {
            let (sample, fit) = (&linear.sample, &linear.fit);
            let criteria = [2.0, fit.n.ln()].map(|penalty| linear.criterion(fit, penalty));
            Standing {
                name,
                sample,
                misfit: fit.ss_error,
                rank: fit.rank(),
                n: fit.n,
                r2: fit.r2(),
                adjusted: fit.adjusted_r2(),
                criteria,
                is_logistic: false,
            }
        }
        Model::Logistic(model) => {
            let (misfit, rank, n) = (model.deviance(), model.fitted.fit.rank(), model.fitted.fit.n);
            let criteria = [2.0, n.ln()].map(|penalty| misfit + penalty * rank);
            Standing {
                name,
                sample: &model.sample,
                misfit,
                rank,
                n,
                r2: nagelkerke(misfit, model.null_deviance, n),
                adjusted: f64::NAN,
                criteria,
                is_logistic: true,
            }
        }
        Model::Typed(_) => {
            fail!("wrong_model", "`{name}` is a typed equation, which has no fit to compare"; "Use `evaluate` on each model.")
        }
    })
}

fn check_alike(first: &Standing, other: &Standing) -> Result<()> {
    let (a, b) = (first.sample, other.sample);
    let same = |x: Option<crate::data::Numbers>, y: Option<crate::data::Numbers>| x.as_deref() == y.as_deref();
    let rows = |sample: &Sample| sample.fitted_rows().row_numbers().as_numbers().cloned();
    if !same(rows(a), rows(b)) {
        fail!("different_rows", "{} was fitted to {}, but {} to {}{}", first.name, count(a.len(), "row"), other.name, count(b.len(), "row"), if a.len() == b.len() { " that differ" } else { "" };
            "Fit them to the same rows: as blocks with `then`, or with a `where` that leaves out the missing values of both.");
    }
    if first.is_logistic != other.is_logistic
        || !same(Some(a.observed()), Some(b.observed()))
        || !same(a.weights(), b.weights())
    {
        fail!("different_outcomes", "{} and {} differ in their outcome, their weights or their kind", first.name, other.name; "Only models of the same thing can be compared.");
    }
    Ok(())
}

/// Whether `large` could fit whatever `small` can: adding the one's columns to the other's gains nothing.
fn is_nested(small: &Standing, large: &Standing) -> bool {
    let (mut both, mut added) = (large.sample.design.compact(), small.sample.design.compact().terms);
    added.pop();
    added.extend((small.sample.intercept && !large.sample.intercept).then(Term::default));
    // A column that both have needs no arithmetic.
    added.retain(|term| !both.terms[..both.terms.len() - 1].iter().any(|known| known.has_columns_of(term)));
    if added.is_empty() {
        return true;
    }
    both.terms.splice(both.terms.len() - 1..both.terms.len() - 1, added);
    let held = |products: &CrossProducts| Sweep::full(products).held().count();
    solve(&both, large.sample.intercept, held) as f64 == large.rank
}

/// Undefined unless one model is a special case of the other.
fn change(a: &Standing, b: &Standing) -> FTest {
    let (small, large) = if a.rank <= b.rank { (a, b) } else { (b, a) };
    let (gain, df1) = (small.misfit - large.misfit, large.rank - small.rank);
    match () {
        () if df1 == 0.0 || !is_nested(small, large) => FTest::UNDEFINED,
        () if large.is_logistic => FTest { f: gain.max(0.0) / df1, df1, df2: f64::INFINITY },
        () => FTest::of(gain, df1, large.misfit, large.n - large.rank),
    }
}

/// Models that were fitted with `by` are compared group by group.
fn run(call: &Call) -> Result<Outcome> {
    let given = call.get(&MODELS)?;
    if given.len() < 2 {
        fail!("missing_argument", "`compare` needs two models"; "Name each with `as` when you fit it, then: compare m1 m2");
    }
    let fitted = given.iter().map(|name| call.each_group::<Model>(Some(name))).collect::<Result<Vec<_>>>()?;
    let (mut whole, mut narrative) =
        (None::<Table>, Narrative { title: prose!("The comparison of models"), ..Narrative::default() });
    for (at, (group, _)) in fitted[0].iter().enumerate() {
        let label = group_label(group);
        let in_group = |(name, groups): (&Expr, &Vec<(Group, Arc<Model>)>)| match groups.get(at) {
            Some((own, model)) if groups.len() == fitted[0].len() && group_label(own) == label => {
                Ok((name.to_string(), model.clone()))
            }
            _ => {
                fail!(name.span, "different_rows", "{} and {name} were fitted to different groups", given[0]; "Fit them with the same `by` and `where`.")
            }
        };
        let (table, mut told) = of_one_group(
            call,
            &given.iter().zip(&fitted).map(in_group).collect::<Result<Vec<_>>>()?,
            !group.is_empty(),
        )?;
        let table = table.under_group(group);
        match &mut whole {
            Some(whole) => whole.append(&table),
            None => whole = Some(table),
        }
        for (lines, more) in [(&mut narrative.working, &mut told.working), (&mut narrative.meaning, &mut told.meaning)]
        {
            lines.extend(
                more.drain(..).map(|line| if label.is_empty() { line } else { prose!("For {}: {}", &label, line) }),
            );
        }
    }
    Ok(Outcome::from(whole.into_iter().fold(Report::default(), Report::with)).with_finding(narrative))
}

fn of_one_group(call: &Call, models: &[(String, Arc<Model>)], is_grouped: bool) -> Result<(Table, Narrative)> {
    let all = models.iter().map(|(name, model)| standing(name, model)).collect::<Result<Vec<_>>>()?;
    all[1..].iter().try_for_each(|other| check_alike(&all[0], other))?;
    let tests: Vec<FTest> =
        [FTest::UNDEFINED].into_iter().chain(all.windows(2).map(|pair| change(&pair[0], &pair[1]))).collect();
    if tests[1..].iter().any(|test| test.df1.is_nan()) {
        call.note(
            "not_nested",
            "Where neither model is a special case of the other, there is no test. Compare them by AIC or BIC.",
        );
    }
    if models
        .iter()
        .any(|(_, model)| matches!(&**model, Model::Linear(linear) if linear.errors.description().is_some()))
    {
        call.note(
            "classical_test",
            "These tests are classical. For robust ones, fit the models as blocks with `then`.",
        );
    }
    let table = Table::new("models", prose!("Models of {}", &all[0].sample.outcome.label))
        .labels("model", "Model", all.iter().map(|model| model.name))
        .numbers("n", "*N*", Style::Count, all.iter().map(|model| model.n))
        .numbers(
            "r2",
            if all[0].is_logistic { "Nagelkerke *R*²" } else { "*R*²" },
            Style::Ratio,
            all.iter().map(|model| model.r2),
        )
        .numbers("adj_r2", "Adjusted", Style::Ratio, all.iter().map(|model| model.adjusted))
        .shown_if(!all[0].is_logistic)
        .numbers("aic", "AIC", Style::Statistic, all.iter().map(|model| model.criteria[0]))
        .numbers("bic", "BIC", Style::Statistic, all.iter().map(|model| model.criteria[1]))
        .f_tests("f_change", "*F* change", &tests);
    let best = |which: usize| {
        all.iter().min_by(|a, b| a.criteria[which].total_cmp(&b.criteria[which])).map_or("", |model| model.name)
    };
    let tested = all.windows(2).zip(&tests[1..]).filter(|(_, test)| !test.f.is_nan());
    let narrative = Narrative {
        title: Prose::default(),
        working: tested
            .clone()
            .map(|(pair, test)| {
                prose!(
                    "From {} to {}, the {} goes from {} to {} for {}: {}",
                    pair[0].name,
                    pair[1].name,
                    if all[0].is_logistic { "deviance" } else { "error sum of squares" },
                    pair[0].misfit,
                    pair[1].misfit,
                    count(test.df1 as usize, "coefficient"),
                    Prose::test(test)
                )
            })
            .collect(),
        meaning: tested
            .map(|(pair, test)| {
                words::test(
                    test.p(),
                    call.settings().alpha,
                    prose!("the terms that {} and {} differ by were useless", pair[0].name, pair[1].name),
                    "a gain",
                )
            })
            .chain([prose!(
                "AIC prefers {}, and BIC, which charges more for each coefficient, prefers {}.",
                best(0),
                best(1)
            )])
            .collect(),
    };
    let formula = |model: &Standing| prose!("{} is {}.", model.name, model.sample.formula());
    // Selection may give each group's model its own terms.
    let is_same_everywhere = models.iter().all(|(_, model)| matches!(model.method(), Method::Enter));
    let formulas = all.iter().filter(|_| is_same_everywhere || !is_grouped).map(formula);
    Ok((formulas.fold(table, Table::footnote), narrative))
}
