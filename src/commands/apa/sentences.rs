//! The sentence that a paper would write for each analysis, from the result's own tables.

use super::cells::{House, Row, rows};
use crate::report::{Inline, Prose, Report, Style, prose};
use crate::stats::distributions::Tail;

const MOST_SENTENCES: usize = 8;

pub fn of(command: &str, result: &Report, style: House) -> Option<Prose> {
    let each = |key: &str, sentence: &dyn Fn(Row) -> Option<Prose>| {
        Prose::join(rows(result, key).into_iter().filter_map(sentence).take(MOST_SENTENCES), " ")
    };
    let all = |key: &str, sentence: &dyn Fn(Row) -> Prose| each(key, &|row| Some(sentence(row)));
    let name = |row: Row, key: &str| style.labels.term(&row.text(key));
    let subject = result.title.as_ref().map_or(String::new(), |title| title.plain(0));
    let text = match command {
        "describe" | "explore" => all("descriptives", &|row| {
            prose!(
                "{} had a mean of {} (*SD* = {}, *N* = {}).",
                name(row, "column"),
                row.shown("mean"),
                row.shown("sd"),
                row.shown("n")
            )
        }),
        "normality" => all("normality", &|row| {
            let (symbol, key, p, cap) = if row.number("shapiro").is_nan() {
                (prose!("Kolmogorov-Smirnov *D*"), "ks", row.number("ks_p"), Style::CappedP)
            } else {
                (prose!("Shapiro-Wilk *W*"), "shapiro", row.number("shapiro_p"), Style::P)
            };
            prose!(
                "{} was {} different from normal, {} = {}, *p* {}.",
                name(row, "column"),
                style.significantly(p),
                symbol,
                row.shown(key),
                Inline::Relation(p, cap)
            )
        }),
        "ttest" => all("test", &|test| two_things(test, &rows(result, "descriptives"), &subject, style)),
        "anova" => {
            let terms = rows(result, "anova");
            let df_error = terms.len().checked_sub(2).map_or(Prose::default(), |error| terms[error].shown("df"));
            let effects = each("anova", &|row| {
                let kind = if row.text("term").contains(':') { "interaction" } else { "effect" };
                let verdict = if row.number("p") < style.alpha { "significant" } else { "not significant" };
                (!row.number("p").is_nan()).then(|| {
                    prose!(
                        "The {} of {} was {}, *F*({}, {}) = {}, {}, partial η² = {}.",
                        kind,
                        name(row, "term"),
                        verdict,
                        row.shown("df"),
                        df_error.clone(),
                        row.shown("f"),
                        row.p(),
                        row.shown("partial_eta2")
                    )
                })
            });
            prose!(
                "{}{}",
                effects,
                all("test", &|row| prose!(
                    "In a Kruskal-Wallis test the groups were {} different, *H*({}) = {}, {}, ε² = {}.",
                    style.significantly(row.number("p")),
                    row.shown("df"),
                    row.shown("h"),
                    row.p(),
                    row.shown("epsilon2")
                ))
            )
        }
        "crosstab" => all("test", &|row| {
            let exact = Some(row.number("fisher_p")).filter(|p| !p.is_nan());
            let is_sparse = result.notes.iter().any(|note| note.code == "small_expected");
            let pair = subject.splitn(2, " by ").map(|name| style.labels.term(name)).collect::<Vec<_>>().join(" and ");
            let chi2 = prose!("χ²({}, *N* = {}) = {}, {}", row.shown("df"), row.shown("n"), row.shown("chi2"), row.p());
            let (p, test) = match exact {
                Some(p) if is_sparse => (p, prose!("Fisher's exact {} (*N* = {})", Prose::p(p), row.shown("n"))),
                Some(p) => (row.number("p"), prose!("{} (Fisher's exact {})", chi2, Prose::p(p))),
                None => (row.number("p"), chi2),
            };
            prose!(
                "{} were {} associated, {}, Cramér's *V* = {}.",
                pair,
                style.significantly(p),
                test,
                row.shown("cramers_v")
            )
        }),
        "frequencies" => all("frequencies", &|row| {
            prose!(
                "{} was {} in {} cases ({}%).",
                name(row, "column"),
                row.text("value"),
                row.shown("n"),
                row.shown("percent")
            )
        }),
        "reliability" => all("summary", &|row| {
            prose!(
                "The {} items had an internal consistency of Cronbach's α = {} (*N* = {}).",
                row.shown("k"),
                row.shown("alpha"),
                row.shown("n")
            )
        }),
        "mediate" => each("effects", &|row| match &row.text("effect")[..] {
            "indirect" => Some(prose!(
                "The indirect effect was {}, bootstrap {}.",
                row.shown("b"),
                row.interval("ci_low", "ci_high")
            )),
            effect @ ("direct" | "total") => Some(prose!(
                "The {} effect was {}, {}, {}.",
                effect,
                row.shown("b"),
                row.interval("ci_low", "ci_high"),
                row.p()
            )),
            _ => None,
        }),
        "slopes" => all("slopes", &|row| {
            let at = if row.number("at").is_nan() { row.text("at").into() } else { row.shown("at") };
            prose!(
                "{} = {}, the {} was *b* = {}, {}, {}.",
                row.heading("at"),
                at,
                row.0.title.plain(0).trim_start_matches("The "),
                row.shown("b"),
                row.interval("ci_low", "ci_high"),
                row.p()
            )
        }),
        "compare" => all("models", &compared),
        "evaluate" => all("accuracy", &|row| {
            prose!(
                "In {} cases the model's proportionate reduction in error was {}, *RMSE* = {}.",
                row.shown("n"),
                row.shown("pre"),
                row.shown("rmse")
            )
        }),
        "crossvalidate" => all("accuracy", &|row| {
            prose!(
                "Under cross-validation the model had *R*² = {} and *RMSE* = {}, against *R*² = {} in the fitted sample.",
                row.shown("r2"),
                row.shown("rmse"),
                row.shown("fitted_r2")
            )
        }),
        "power" => all("power", &|row| {
            let effect = if row.number("r").is_nan() {
                prose!("*R*² = {}", row.shown("r2"))
            } else {
                prose!("*r* = {}", row.shown("r"))
            };
            prose!(
                "A sample of {} gives a power of {} to detect {} at α = {}.",
                row.shown("n"),
                row.shown("power"),
                effect,
                crate::commands::regression::regress::selection_tables::threshold(row.number("alpha"))
            )
        }),
        "predict" => all("predictions", &|row| {
            let interval = if row.number("ci_low").is_nan() {
                Prose::default()
            } else {
                prose!(", {}", row.interval("ci_low", "ci_high"))
            };
            prose!("The prediction for case {} was {}{}.", row.1 + 1, row.shown("predicted"), interval)
        }),
        "importance" => all("importance", &|row| {
            prose!(
                "{} uniquely explained {}% of the variance, *sr* = {}.",
                name(row, "term"),
                Style::Percent.of(100.0 * row.number("unique")),
                row.shown("part")
            )
        }),
        "assumptions" => match rows(result, "checks")
            .into_iter()
            .filter(|row| row.text("verdict") == "concern")
            .map(|row| row.text("check").replace('_', " "))
            .collect::<Vec<_>>()
        {
            none if none.is_empty() => prose!("Checks of the model's assumptions gave no evidence of a problem."),
            concerns => prose!(
                "Checks of the model's assumptions raised concerns about {}.",
                crate::diagnostic::and_list(concerns)
            ),
        },
        "residuals" => {
            let sizes = crate::data::Extent::of(
                &rows(result, "residuals").into_iter().map(|row| row.number("standardized")).collect::<Vec<_>>(),
            );
            prose!(
                "The standardized residuals ranged from {} to {}.",
                Style::Statistic.of(sizes.min),
                Style::Statistic.of(sizes.max)
            )
        }
        _ => return None,
    };
    Some(text)
}

fn compared(row: Row) -> Prose {
    let keys = row.0.fields.iter().take_while(|field| field.key != "model");
    let group = keys.map(|field| format!("{} = {}", field.key, row.text(&field.key))).collect::<Vec<_>>().join(", ");
    let start = if group.is_empty() { prose!("Model") } else { prose!("For {}, model", group) };
    let test = if row.number("p").is_nan() {
        Prose::default()
    } else {
        prose!("; against the one before, {}", Prose::test(&row.change()))
    };
    prose!(
        "{} {} had {} = {} and AIC = {}{}.",
        start,
        row.text("model"),
        row.heading("r2"),
        row.shown("r2"),
        row.shown("aic"),
        test
    )
}

/// `title` is such as `Welch's t test: y by g`.
fn two_things(test: Row, groups: &[Row], title: &str, style: House) -> Prose {
    let (kind, compared) = title.split_once(": ").unwrap_or((title, ""));
    let by_rank = test.number("t").is_nan();
    let grouping = compared.split_once(" by ").map(|(_, grouping)| style.labels.term(grouping));
    let name = |row: &Row| match (row.text("group"), &grouping) {
        (code, Some(grouping)) if code.parse::<f64>().is_ok() => format!("{grouping} = {code}"),
        (name, _) => style.labels.term(&name),
    };
    let group = |row: &Row| match (name(row), by_rank) {
        (name, true) => prose!("{} (*Mdn* = {})", name, Style::Estimate.of(row.number("median"))),
        (name, false) => prose!("{} (*M* = {}, *SD* = {})", name, row.shown("mean"), row.shown("sd")),
    };
    let other = groups.get(1).map_or_else(|| compared.rsplit(' ').next().unwrap_or_default().into(), group);
    let outcome =
        compared.split_once(" by ").map_or(String::new(), |(outcome, _)| format!(" in {}", style.labels.term(outcome)));
    let statistics = match (by_rank, test.number("u").is_nan()) {
        (false, _) => prose!(
            "*t*({}) = {}, {}, mean difference = {}, {}, *d* = {}",
            test.shown("df"),
            test.shown("t"),
            test.tailed_p(),
            test.shown("difference"),
            test.interval("ci_low", "ci_high"),
            test.shown("d")
        ),
        (true, is_paired) => prose!(
            "{} = {}, *z* = {}, {}, *r* = {}",
            if is_paired { prose!("*W*") } else { prose!("*U*") },
            test.shown(if is_paired { "w" } else { "u" }),
            test.shown("z"),
            test.tailed_p(),
            test.shown("r")
        ),
    };
    let article = if compared.ends_with(", paired") { "a paired " } else { "a " };
    let kind = kind
        .strip_suffix("t test")
        .map_or(prose!("a {}", kind), |named| prose!("{}*t* test", if named.is_empty() { article } else { named }));
    let (first, significantly) =
        (groups.first().map_or(Prose::default(), group), style.significantly(test.number("p")));
    let claim = match test.tail() {
        Tail::Two => prose!("{} and {} were {} different", first, other, significantly),
        tail => prose!(
            "{} was {} {} than {}",
            first,
            significantly,
            if tail == Tail::Greater { "higher" } else { "lower" },
            other
        ),
    };
    prose!("In {}, {}{}, {}.", kind, claim, outcome, statistics)
}
