//! `mediate`

use crate::commands::explain::{Narrative, worksheet::put};
use crate::commands::options::{CONTROL, LEVEL, REPS};
use crate::diagnostic::{Result, fail};
use crate::model::{Formula, Linear, Sample, check_draws};
use crate::report::{Prose, Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Kind, Outcome, Parameter, Topic};
use crate::stats::descriptives::Moments;
use crate::stats::distributions::{Estimate, Tail, interval_reach};
use crate::stats::least_squares::robust::{Units, bootstrap, percentile_interval};
use crate::stats::least_squares::{CrossProducts, Fit, solve};
use crate::syntax::Expr;

const FORMULA: Parameter<Expr> =
    Parameter::formula("formula", "The outcome, ~ and the predictor, then any covariates").required();
const THROUGH: Parameter<Vec<Expr>> =
    Parameter::unread("through", Kind::Columns, "The mediator, or a list of parallel ones").required();

pub static COMMAND: Command = Command {
    name: "mediate",
    synonyms: &["process", "mediation", "sobel", "indirect"],
    topic: Topic::Regression,
    summary: "Splits a predictor's relation to the outcome into direct and indirect parts",
    usage: "y ~ x through=m",
    arguments: &[FORMULA.spec],
    options: &[THROUGH.spec, CONTROL.spec, REPS.spec, LEVEL.spec],
    clauses: Clauses::ANALYSIS,
    reads_only_named: true,
    method: "The first predictor is the focus, and any others are covariates in every equation. *a* is its slope on a mediator, and *b* the slope of the mediator on the outcome, with the focus and the other mediators held constant. The indirect effect *a* × *b* has a percentile bootstrap interval (Preacher and Hayes 2008).",
    examples: &["example mtcars\nmediate mpg ~ hp through=wt"],
    run,
    ..Command::BASE
};

/// The focus is the first column after the constant, and the mediators come last.
struct Paths {
    a: Vec<Estimate>,
    b: Vec<Estimate>,
    direct: Estimate,
    total: Estimate,
}

impl Paths {
    /// None if a path cannot be estimated.
    fn of(products: &CrossProducts, mediators: usize, n: f64) -> Option<Paths> {
        let (outcome, first) = (products.outcome(), products.outcome() - mediators);
        let focus_on =
            |column: usize| Fit::new(products.select(&(0..first).chain([column]).collect::<Vec<_>>()), n).estimate(1);
        let full = Fit::new(products.clone(), n);
        let paths = Paths {
            a: (first..outcome).map(focus_on).collect(),
            b: (first..outcome).map(|column| full.estimate(column)).collect(),
            direct: full.estimate(1),
            total: focus_on(outcome),
        };
        Some(paths).filter(|paths| paths.b.iter().chain([&paths.direct]).all(|path| !path.value.is_nan()))
    }

    /// Through each mediator, and then through all.
    fn indirect(&self) -> Vec<f64> {
        let each = || self.a.iter().zip(&self.b).map(|(a, b)| a.value * b.value);
        each().chain([each().sum()]).collect()
    }
}

fn sample(call: &Call) -> Result<(Sample, usize)> {
    let scope = call.scope();
    let mut formula = Formula::expand(scope, &call.get(&FORMULA)?, call.group_names())?;
    if formula.terms.is_empty()
        || !formula.intercept
        || formula.terms.iter().any(|(factors, block)| {
            *block > 0 || (factors != &formula.terms[0].0 && factors.iter().any(|(at, _)| *at == 0))
        })
    {
        fail!(formula.span, "bad_model", "Mediation needs a plain predictor first, and an intercept"; "For example: mediate y ~ x + age through=m");
    }
    formula.add(scope, &call.given(&CONTROL)?.unwrap_or_default())?;
    let mediators = formula.add(scope, &call.get(&THROUGH)?)?;
    let sample = Sample::new(scope, &formula, &[], Linear::outcome)?;
    let is_unfit =
        |&at: &usize| sample.design.terms[at].width() != 1 || (at > 0 && !sample.design.terms[at].contrasts.is_empty());
    if let Some(at) = [0].into_iter().chain(mediators.clone()).find(is_unfit).or(mediators.is_empty().then_some(0)) {
        fail!("wrong_type", "`{}` cannot take this part", sample.terms[at].label; "Mediators are numbers, and the predictor is a number or has two levels.");
    }
    sample.check_rows(sample.len() as f64, sample.design.width())?;
    Ok((sample, mediators.len()))
}

fn run(call: &Call) -> Result<Outcome> {
    let ((sample, mediators), level, reps) = (sample(call)?, call.get(&LEVEL)?, call.get(&REPS)?);
    let (design, n) = (sample.design.compact(), sample.len() as f64);
    let (Some(paths), products) =
        solve(&design, true, |products| (Paths::of(products, mediators, n), products.clone()))
    else {
        fail!("aliased", "The predictor or a mediator is constant, or only repeats the others"; "Remove it, or choose another.");
    };
    let indirect = |products: &_| Some(Paths::of(products, mediators, n)?.indirect());
    let draws = bootstrap((&design, &products), Units::Rows, reps, call.scope().stream(), indirect);
    check_draws(call.scope(), draws.len(), reps)?;

    let (x, y, names) =
        (&sample.coefficients()[1].label, &sample.outcome.label, &sample.terms[sample.terms.len() - mediators..]);
    let name = |stem: &str, at: usize| {
        names.get(at).filter(|_| mediators > 1).map_or(stem.into(), |mediator| format!("{stem}[{}]", mediator.label))
    };
    let tested = |name: String, path: String, estimate: &Estimate| {
        (name, path, *estimate, estimate.interval(interval_reach(level, estimate.df)))
    };
    let mut rows: Vec<(String, String, Estimate, (f64, f64))> =
        (0..mediators).map(|at| tested(name("a", at), format!("{x} → {}", names[at].label), &paths.a[at])).collect();
    rows.extend((0..mediators).map(|at| tested(name("b", at), format!("{} → {y}", names[at].label), &paths.b[at])));
    rows.push(tested("direct".into(), format!("{x} → {y}"), &paths.direct));
    for (at, value) in paths.indirect().into_iter().enumerate().skip(usize::from(mediators == 1)) {
        let values: Vec<f64> = draws.iter().map(|draw| draw[at]).collect();
        rows.push((
            name("indirect", at),
            "a × b".into(),
            Estimate { value, se: Moments::of(&values).sd(), df: f64::NAN },
            percentile_interval(values, level),
        ));
    }
    let (_, _, indirect, (low, high)) = rows[rows.len() - 1].clone();
    rows.push(tested("total".into(), "direct + indirect".into(), &paths.total));
    let standardized = indirect.value
        * (products.centred(1, 1) / products.centred(products.outcome(), products.outcome())).high.sqrt();
    let table = Table::new("effects", "")
        .labels("effect", "Effect", rows.iter().map(|row| &row.0))
        .texts("path", "Path", rows.iter().map(|row| &row.1))
        .estimates(&rows.iter().map(|row| row.2).collect::<Vec<_>>(), Tail::Two)
        .interval(level, Style::Estimate, rows.iter().map(|row| row.3))
        .footnote(prose!("*N* = {}. Indirect effects have percentile intervals from {} bootstrap samples. Standardized, the indirect effect is {}.", sample.len(), draws.len(), Style::Ratio.of(standardized)));
    let products =
        Prose::join(paths.a.iter().zip(&paths.b).map(|(a, b)| prose!("{} × {}", put(a.value), put(b.value))), " + ");
    let verdict = if low > 0.0 || high < 0.0 {
        "leaves out 0, so there is evidence of an indirect relation"
    } else {
        "takes in 0, so there is no clear evidence of an indirect relation"
    };
    let covariates =
        crate::diagnostic::some_of(sample.terms[1..sample.terms.len() - mediators].iter().map(|term| &term.label));
    let title = prose!(
        "Mediation of {} on {} through {}{}",
        x,
        y,
        crate::diagnostic::and_list(names.iter().map(|mediator| &mediator.label)),
        if covariates.is_empty() { covariates } else { format!(", with {covariates} held constant") }
    );
    let narrative = Narrative {
        title: title.clone(),
        working: vec![
            prose!("indirect = *a* × *b* = {} = {}", products, indirect.value),
            prose!(
                "total = direct + indirect = {} + {} = {}",
                paths.direct.value,
                put(indirect.value),
                paths.total.value
            ),
        ],
        meaning: vec![
            prose!(
                "Each 1 more in {} goes with a change of {} in {}. Of that, {} runs by way of the mediation, and {} does not. The interval of the indirect part, {} to {}, {}.",
                x,
                paths.total.value,
                y,
                indirect.value,
                paths.direct.value,
                low,
                high,
                verdict
            ),
            prose!(
                "The arrows are an assumption. The same data could fit them the other way round, or a cause that was not measured."
            ),
        ],
    };
    Ok(Outcome::from(Report::titled(title).with(table)).with_finding(narrative))
}
