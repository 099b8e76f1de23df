//! Forward, backward and stepwise selection of terms, over any model that can try a term in or out.

use std::ops::Range;

use super::Sweep;
use crate::stats::distributions::{FTest, ln_f_tail};

/// A candidate must have this share of its variation to itself, as in SPSS.
pub const LEAST_TOLERANCE: f64 = 1e-4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
    Both,
}

#[derive(Debug, Clone, Copy)]
pub enum Rule {
    /// Enter a term whose p is below `enter`, and remove one whose p is above `remove`.
    P { enter: f64, remove: f64 },
    /// Take the move that most lowers −2 log likelihood plus this much for each coefficient.
    Penalty(f64),
}

/// The evidence for a term, from the models with it and without it.
#[derive(Debug, Clone, Copy)]
pub struct Evidence {
    /// A likelihood-ratio test is an F test with infinite `df2`.
    pub test: FTest,
    /// How far the term lowers −2 log likelihood.
    pub gain: f64,
}

impl Evidence {
    /// Lower is stronger. The logarithm keeps apart terms whose p-values both underflow.
    fn weakness(&self, rule: Rule) -> f64 {
        match rule {
            _ if self.test.df1 == 0.0 => f64::INFINITY,
            Rule::P { .. } => ln_f_tail(self.test.f, self.test.df1, self.test.df2),
            Rule::Penalty(penalty) => penalty * self.test.df1 - self.gain,
        }
    }
}

/// A model that terms can move into and out of.
pub trait Selectable {
    /// The evidence for a term, if it is able to make its move.
    fn try_term(&self, term: usize, entering: bool) -> Option<Evidence>;
    fn move_term(&mut self, term: usize, entering: bool);
    /// How well the model fits, such as R².
    fn quality(&self) -> f64;
}

#[derive(Debug, Clone)]
pub struct Step {
    pub term: usize,
    pub entered: bool,
    pub quality: f64,
    pub quality_change: f64,
    pub evidence: Evidence,
    /// The term that came second, if there was one.
    pub runner_up: Option<(usize, Evidence)>,
}

#[derive(Debug, Clone)]
pub struct Search {
    pub direction: Direction,
    pub rule: Rule,
    /// The first terms, which are always in the model.
    pub forced: usize,
    /// For each term, the other terms that must be in the model for it to be.
    pub parts: Vec<Vec<usize>>,
}

#[derive(Debug, Clone)]
pub struct Selection {
    pub kept: Vec<bool>,
    pub steps: Vec<Step>,
}

struct Move {
    term: usize,
    evidence: Evidence,
    runner_up: Option<(usize, Evidence)>,
}

impl Search {
    /// Whether each term is in the model that the search starts from.
    pub fn start(&self) -> Vec<bool> {
        (0..self.parts.len()).map(|term| term < self.forced || self.direction == Direction::Backward).collect()
    }

    /// Searches on from `model`, which holds the terms of [`Search::start`].
    pub fn run(&self, model: &mut impl Selectable) -> Selection {
        let (mut kept, mut steps) = (self.start(), Vec::new());
        let mut visited = std::collections::HashSet::new();
        // Terms of different widths can, rarely, chase each other in a circle.
        while visited.insert(kept.clone()) {
            let Some(Move { term, evidence, runner_up }) = self.next_move(model, &kept) else { break };
            let before = model.quality();
            kept[term] = !kept[term];
            model.move_term(term, kept[term]);
            let quality = model.quality();
            steps.push(Step {
                term,
                entered: kept[term],
                quality,
                quality_change: quality - before,
                evidence,
                runner_up,
            });
        }
        Selection { kept, steps }
    }

    fn next_move(&self, model: &impl Selectable, kept: &[bool]) -> Option<Move> {
        let best =
            |entering, excluded| (self.direction != excluded).then(|| self.best(model, kept, entering)).flatten();
        let weakness = |found: &Move| found.evidence.weakness(self.rule);
        let (to_enter, to_stay) = match self.rule {
            Rule::P { enter, remove } => (enter.ln(), remove.ln()),
            Rule::Penalty(_) => (0.0, 0.0),
        };
        let removal = best(false, Direction::Forward).filter(|found| weakness(found) > to_stay);
        let entry = || best(true, Direction::Backward).filter(|found| weakness(found) < to_enter);
        match (removal, self.rule) {
            (Some(removal), Rule::Penalty(_)) => {
                entry().filter(|entry| -weakness(entry) > weakness(&removal)).or(Some(removal))
            }
            (removal, _) => removal.or_else(entry),
        }
    }

    /// The strongest term that may enter, or the weakest that may leave.
    fn best(&self, model: &impl Selectable, kept: &[bool], entering: bool) -> Option<Move> {
        let mut needed = vec![false; kept.len()];
        (0..kept.len())
            .filter(|&term| kept[term])
            .flat_map(|term| &self.parts[term])
            .for_each(|&part| needed[part] = true);
        let free = |term: usize| if entering { self.parts[term].iter().all(|&part| kept[part]) } else { !needed[term] };
        let movable = (self.forced..kept.len()).filter(|&term| kept[term] != entering && free(term));
        let mut tried: Vec<(usize, Evidence)> =
            movable.filter_map(|term| Some((term, model.try_term(term, entering)?))).collect();
        // Among terms of one width F gives the order, so few tails need computing.
        let sign = if entering { 1.0 } else { -1.0 };
        tried.sort_by(|(_, a), (_, b)| {
            a.test.df1.total_cmp(&b.test.df1).then((sign * b.test.f).total_cmp(&(sign * a.test.f)))
        });
        let leaders = tried.chunk_by(|(_, a), (_, b)| a.test.df1 == b.test.df1).flat_map(|alike| alike.iter().take(2));
        let mut ranked: Vec<_> = leaders.map(|found| (sign * found.1.weakness(self.rule), *found)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (_, (term, evidence)) = *ranked.first()?;
        Some(Move { term, evidence, runner_up: ranked.get(1).map(|second| second.1) })
    }
}

/// A linear model as selection sees it.
#[derive(Clone)]
pub struct LinearTerms<'a> {
    pub sweep: Sweep<'a>,
    spans: &'a [Range<usize>],
    n: f64,
    ss_error: f64,
    rank: f64,
    /// Columns of the model's categories that repeat other terms, and so count once those have gone.
    masked: Vec<usize>,
}

impl<'a> LinearTerms<'a> {
    /// Starts with the terms that are marked in `held`.
    pub fn new(sweep: Sweep<'a>, spans: &'a [Range<usize>], n: f64, held: &[bool]) -> Self {
        let mut model = Self { sweep, spans, n, ss_error: 0.0, rank: 0.0, masked: Vec::new() };
        let columns = spans.iter().zip(held).filter(|(_, held)| **held).flat_map(|(span, _)| span.clone());
        model.sweep.enter_all(columns);
        model.measure();
        model
    }

    fn measure(&mut self) {
        self.ss_error = self.sweep.ss_error();
        self.rank = self.sweep.held().count() as f64;
        let is_partly_in = |span: &&Range<usize>| (*span).clone().any(|column| self.sweep.holds(column));
        self.masked = self
            .spans
            .iter()
            .filter(is_partly_in)
            .cloned()
            .flatten()
            .filter(|&column| !self.sweep.holds(column))
            .collect();
    }

    fn without(&self, term: usize) -> Self {
        let mut without = self.clone();
        without.move_term(term, false);
        without
    }

    /// What a term that is left out would do if it alone were added.
    pub fn exclusion(&self, term: usize) -> Exclusion {
        let (sweep, span) = (&self.sweep, self.spans[term].clone());
        let repeated = span.clone().all(|column| sweep.exhausts(column));
        let trial = sweep.trial(span.clone());
        let df = if repeated { 0.0 } else { trial.df as f64 };
        let test = FTest::of(trial.ss, df, trial.ss_error, self.n - self.rank - df);
        let (products, outcome) = (sweep.products, sweep.products.outcome());
        let (mut beta, mut partial) = (f64::NAN, f64::NAN);
        if span.len() == 1 && df > 0.0 && self.ss_error > 0.0 {
            let (column, slope) = (span.start, sweep.get(span.start, outcome) / sweep.get(span.start, span.start));
            beta = slope.high * (products.centred(column, column) / products.centred(outcome, outcome)).high.sqrt();
            partial = (trial.ss / self.ss_error).sqrt().min(1.0).copysign(slope.high);
        }
        let test = if self.ss_error > 0.0 { test } else { FTest::UNDEFINED };
        Exclusion {
            term,
            beta,
            t: test.f.sqrt() * partial.signum(),
            partial,
            test,
            tolerance: if repeated { 0.0 } else { trial.tolerance },
        }
    }
}

/// `beta`, `t` and `partial` are undefined for a term with several columns.
#[derive(Debug, Clone)]
pub struct Exclusion {
    pub term: usize,
    pub beta: f64,
    pub t: f64,
    pub partial: f64,
    pub test: FTest,
    pub tolerance: f64,
}

impl Selectable for LinearTerms<'_> {
    fn try_term(&self, term: usize, entering: bool) -> Option<Evidence> {
        let span = self.spans[term].clone();
        let evidence = |f, df1, df2, gain| Some(Evidence { test: FTest { f, df1, df2 }, gain });
        if !entering && !span.clone().any(|column| self.sweep.holds(column)) {
            // An aliased term adds nothing, so it is the first to go.
            return evidence(f64::NAN, 0.0, self.n - self.rank, 0.0);
        }
        let mut trial = self.sweep.trial(span);
        if !entering && !self.masked.is_empty() {
            let without = self.without(term);
            (trial.ss, trial.df) = ((without.ss_error - self.ss_error).max(0.0), (self.rank - without.rank) as usize);
        }
        let df1 = trial.df as f64;
        let df2 = self.n - self.rank - if entering { df1 } else { 0.0 };
        if df2 < 1.0 || (entering && (self.ss_error == 0.0 || trial.tolerance < LEAST_TOLERANCE)) {
            return None;
        }
        if self.ss_error == 0.0 {
            // A perfect fit keeps exactly the terms that it needs.
            return if self.without(term).ss_error == 0.0 { evidence(0.0, df1, df2, 0.0) } else { None };
        }
        let ratio = trial.ss / trial.ss_error;
        evidence(ratio * df2 / df1, df1, df2, self.n * ratio.ln_1p())
    }

    fn move_term(&mut self, term: usize, entering: bool) {
        for column in self.spans[term].clone() {
            if entering {
                self.sweep.enter(column);
            } else {
                self.sweep.remove(column);
            }
        }
        for &column in self.masked.iter().filter(|column| !entering && !self.spans[term].contains(column)) {
            self.sweep.enter(column);
        }
        self.measure();
    }

    fn quality(&self) -> f64 {
        let products = self.sweep.products;
        (1.0 - self.ss_error / products.variation(products.outcome()).high).max(0.0)
    }
}
