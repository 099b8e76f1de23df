//! `importance`

use crate::diagnostic::{Result, fail};
use crate::model::Linear;
use crate::report::{Report, Style, Table, prose};
use crate::runtime::{Call, Clauses, Command, Outcome, Subject, Topic};
use crate::stats::least_squares::Sweep;
use crate::stats::least_squares::subsets::{MOST_AVERAGED_TERMS, average_shares};

pub static COMMAND: Command = Command {
    name: "importance",
    synonyms: &["relimp", "calc.relimp", "dominance", "zpp", "commonality"],
    topic: Topic::Regression,
    summary: "Shows what each predictor explains alone, uniquely and on average",
    usage: "MODEL",
    subject: Subject::Model,
    clauses: Clauses::RESULT,
    reads_only_named: true,
    method: "*r* is the plain correlation with the outcome. The partial *r* removes the other predictors from both; the part \
        (semipartial) *r* removes them from the predictor only, and its square is the unique share. The average share is the gain \
        in *R*² over all orders of entry (Lindeman, Merenda and Gold 1980), for up to 20 terms. A category's *r* is its multiple *R*.",
    examples: &["example mtcars\nquietly regress mpg ~ wt + hp + qsec\nimportance"],
    run,
    ..Command::BASE
};

/// What one term explains of the outcome's variance.
pub struct Contribution {
    pub label: String,
    pub r: f64,
    pub unique: f64,
    beta: f64,
    partial: f64,
    columns: Vec<usize>,
}

/// The outcome's variance, cut into the regions of a Venn diagram.
pub struct Overlap {
    pub terms: Vec<Contribution>,
    pub r2: f64,
}

impl Overlap {
    pub fn of(call: &Call, Linear { sample, fit, .. }: &Linear) -> Result<Overlap> {
        if !sample.intercept || fit.df_model() == 0.0 {
            fail!("wrong_model", "There is no variance to share out, because the model has no {}", if sample.intercept { "predictor" } else { "intercept" }; "Fit one that has, as in: regress y ~ x1 + x2");
        }
        let (empty, full) = (Sweep::new(&fit.products), Sweep::full(&fit.products));
        let contribution = |(term, span): (&crate::model::ModelTerm, std::ops::Range<usize>)| {
            let columns: Vec<usize> = span.filter(|&column| fit.holds(column)).collect();
            let &first = columns.first()?;
            let (alone, unique) = (empty.trial(columns.iter().copied()).ss, full.trial(columns.iter().copied()).ss);
            let beta = if columns.len() == 1 { fit.estimate(first).value * fit.standardizer(first) } else { f64::NAN };
            let direction = if columns.len() == 1 { empty.get(first, fit.products.outcome()).high } else { 1.0 };
            let partial = if beta == 0.0 { 0.0 } else { (unique / (unique + fit.ss_error)).sqrt() };
            Some(Contribution {
                label: term.label.clone(),
                r: (alone / fit.ss_total).sqrt().copysign(direction),
                unique: unique / fit.ss_total,
                beta,
                partial,
                columns,
            })
        };
        let overlap = Overlap {
            terms: sample.terms.iter().zip(sample.design.spans()).filter_map(contribution).collect(),
            r2: fit.r2(),
        };
        if overlap.shared() < 0.0 {
            call.note("suppression", "The shared area is negative: the predictors explain more together than their unique parts suggest they could share. This is suppression, where one predictor removes noise from another, and no diagram can draw it.");
        }
        Ok(overlap)
    }

    /// What is explained, but by no one term alone.
    pub fn shared(&self) -> f64 {
        Some(self.r2 - self.terms.iter().map(|term| term.unique).sum::<f64>())
            .filter(|shared| shared.abs() > 1e-12)
            .unwrap_or(0.0)
    }
}

fn run(call: &Call) -> Result<Outcome> {
    let model = super::model(call)?;
    let linear = super::linear(call, &model)?;
    let overlap = Overlap::of(call, linear)?;
    let terms = &overlap.terms;
    let columns: Vec<Vec<usize>> = terms.iter().map(|term| term.columns.clone()).collect();
    let cost = columns.iter().map(|columns| columns.len().pow(3)).sum::<usize>() as f64 * 2f64.powi(terms.len() as i32);
    let shares = if terms.len() <= MOST_AVERAGED_TERMS && cost < 1e10 {
        average_shares(&linear.fit.products, &columns)
    } else {
        call.note("too_large", format!("The average share is left out: there are too many orders of entry. It is given for up to {MOST_AVERAGED_TERMS} terms, and fewer with wide categories."));
        vec![f64::NAN; terms.len()]
    };
    let signed = |size: f64, term: &Contribution| if term.beta < 0.0 { -size } else { size };
    let table = Table::new("importance", "Each predictor")
        .labels("term", "Term", terms.iter().map(|term| &term.label))
        .numbers("r", "*r*", Style::Ratio, terms.iter().map(|term| term.r))
        .numbers("beta", "β", Style::Ratio, terms.iter().map(|term| term.beta))
        .numbers("partial", "Partial *r*", Style::Ratio, terms.iter().map(|term| signed(term.partial, term)))
        .numbers("part", "Part *r*", Style::Ratio, terms.iter().map(|term| signed(term.unique.sqrt(), term)))
        .numbers("unique", "Unique share", Style::Ratio, terms.iter().map(|term| term.unique))
        .numbers("share", "Average share", Style::Ratio, shares)
        .footnote(prose!(
            "*r* ignores the other predictors, and β holds them constant. The average shares add up to *R*² = {}.",
            Style::Ratio.of(overlap.r2)
        ));
    let regions = terms
        .iter()
        .map(|term| (format!("only {}", term.label), term.unique))
        .chain([("shared".into(), overlap.shared()), ("unexplained".into(), 1.0 - overlap.r2)]);
    let (regions, areas): (Vec<String>, Vec<f64>) = regions.unzip();
    let areas = Table::new("overlap", prose!("The variance of {}", model.outcome_label()))
        .labels("region", "Region", regions)
        .numbers("area", "Share", Style::Ratio, areas);
    Ok(Report::titled(prose!("Importance: {}", linear.sample.formula())).with(table).with(areas).into())
}
