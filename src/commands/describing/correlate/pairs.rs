//! The coefficient and the test of each pair.

use crate::data::{Numbers, Rows};
use crate::diagnostic::{Result, some_of};
use crate::parallel;
use crate::report::Note;
use crate::runtime::{Finding, Variable, choice};
use crate::stats::correlation::{critical_r, fisher_interval, holm, r_from_sums, t_of_r};
use crate::stats::distributions::{Tail, normal_tail};
use crate::stats::kendall::kendall;
use crate::stats::least_squares::{Contrast, Design, Sweep, Term, solve};
use crate::stats::pairwise::{pearson_matrix, spearman_matrix};
use crate::stats::{Real, Symmetric, mid_ranks};

choice!(
    pub enum Method {
        Pearson = "pearson",
        Spearman = "spearman",
        Kendall = "kendall",
    }
);

#[derive(Debug, Clone, Copy)]
pub struct Test {
    pub method: Method,
    pub tail: Tail,
    pub level: f64,
    pub alpha: f64,
    pub holm: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Pair {
    /// Positions among the variables.
    pub x: u32,
    pub y: u32,
    pub n: f64,
    pub r: f64,
    /// t, or for Kendall's tau z.
    pub statistic: f64,
    pub df: f64,
    pub p: f64,
}

#[derive(Debug)]
pub struct Correlations {
    /// Empty when r was typed in.
    pub variables: Vec<Variable>,
    pub controls: Vec<Variable>,
    /// The first variable with each later one, then the second, and so on.
    pub pairs: Vec<Pair>,
    pub test: Test,
}

impl Finding for Correlations {}

impl Pair {
    fn new(r: f64, n: f64, controlled: f64) -> Pair {
        let df = n - 2.0 - controlled;
        Pair { n, r, df, statistic: t_of_r(r, df), ..Pair::default() }
    }
}

impl Correlations {
    pub fn of_summary(r: f64, n: f64, test: Test) -> Correlations {
        let mut pair = Pair { y: 1, ..Pair::new(r, n, 0.0) };
        if test.method == Method::Kendall {
            pair.statistic = 3.0 * r * (n * (n - 1.0) / (4.0 * n + 10.0)).sqrt();
        }
        Correlations { variables: Vec::new(), controls: Vec::new(), pairs: vec![pair], test }.tested()
    }

    pub fn of(variables: Vec<Variable>, controls: Vec<Variable>, test: Test) -> Result<Correlations> {
        let read = if test.method == Method::Pearson { Variable::squarable } else { Variable::numbers };
        let numbers = variables.iter().map(read).collect::<Result<Vec<_>>>()?;
        controls
            .iter()
            .filter(|control| control.column.as_texts().is_none())
            .try_for_each(|control| control.squarable().map(drop))?;
        controls.iter().try_for_each(Variable::check_type)?;
        let columns: Vec<&[f64]> = numbers.iter().map(|column| &column[..]).collect();
        let missing: Vec<usize> = numbers.iter().map(|column| column.extent().missing).collect();
        let each = |work: &(dyn Fn(usize, usize) -> Pair + Sync)| {
            let row = |x: usize| {
                (x + 1..columns.len()).map(|y| Pair { x: x as u32, y: y as u32, ..work(x, y) }).collect::<Vec<_>>()
            };
            parallel::map(columns.len().pow(2) * columns[0].len() > parallel::LIGHT_ROWS, 0..columns.len() - 1, row)
                .concat()
        };
        let ranked = test.method == Method::Spearman;
        let pairs = if !controls.is_empty() && missing.iter().any(|&missing| missing > 0) {
            each(&|x, y| partial(&[&variables[x], &variables[y]], &controls, ranked)[(0, 1)])
        } else if !controls.is_empty() {
            let matrix = partial(&variables.iter().collect::<Vec<_>>(), &controls, ranked);
            each(&|x, y| matrix[(x, y)])
        } else if test.method == Method::Kendall {
            each(&|x, y| {
                let found = kendall(columns[x], columns[y]);
                Pair { statistic: found.z, ..Pair::new(found.tau, found.n, 0.0) }
            })
        } else {
            let matrix = if ranked { spearman_matrix(&columns, &missing) } else { pearson_matrix(&columns, &missing) };
            each(&|x, y| Pair::new(matrix[(x, y)].r, matrix[(x, y)].n, 0.0))
        };
        Ok(Correlations { variables, controls, pairs, test }.tested())
    }

    fn tested(mut self) -> Self {
        let Test { method, tail, .. } = self.test;
        let p = |pair: &Pair| {
            if method == Method::Kendall {
                tail.p(pair.statistic, normal_tail)
            } else {
                tail.t_p(pair.statistic, pair.df)
            }
        };
        let mut all = parallel::fill(self.pairs.len(), 4096, |at, out| {
            self.pairs[at].iter().zip(out).for_each(|(pair, out)| *out = p(pair))
        });
        if self.test.holm {
            holm(&mut all);
        }
        self.pairs.iter_mut().zip(all).for_each(|(pair, p)| pair.p = p);
        self
    }

    pub fn label(&self, at: u32) -> &str {
        self.variables.get(at as usize).map_or(["x", "y"][at.min(1) as usize], |variable| &variable.label)
    }

    pub fn pair(&self, x: usize, y: usize) -> &Pair {
        let (first, second) = (x.min(y), x.max(y));
        &self.pairs[first * self.variables.len().max(2) - first * (first + 1) / 2 + second - first - 1]
    }

    pub fn interval(&self, pair: &Pair) -> (f64, f64) {
        let variance = match self.test.method {
            Method::Pearson => 1.0 / (pair.df - 1.0),
            Method::Spearman => 1.06 / (pair.df - 1.0),
            Method::Kendall => 0.437 / (pair.n - 4.0),
        };
        fisher_interval(pair.r, variance.sqrt(), self.test.level)
    }

    pub fn critical(&self, df: f64) -> f64 {
        if self.test.method == Method::Kendall { f64::NAN } else { critical_r(self.test.alpha, df, self.test.tail) }
    }

    /// The coefficient's name in a sentence.
    pub fn name(&self) -> &'static str {
        match self.test.method {
            Method::Pearson => "Pearson",
            Method::Spearman => "Spearman",
            Method::Kendall => "Kendall",
        }
    }

    /// The coefficient's symbol, as a template.
    pub fn symbol(&self) -> &'static str {
        match self.test.method {
            Method::Pearson => "*r*",
            Method::Spearman => "rho",
            Method::Kendall => "tau-b",
        }
    }

    /// Says why each coefficient or test that is missing is so.
    pub fn warnings(&self) -> Vec<Note> {
        let is_constant = |at: u32| {
            self.variables[at as usize].column.as_numbers().is_some_and(|numbers| numbers.extent().is_constant())
        };
        let named = |wanted: &dyn Fn(&Pair) -> bool| {
            some_of(
                self.pairs
                    .iter()
                    .filter(|pair| wanted(pair))
                    .map(|pair| format!("{} with {}", self.label(pair.x), self.label(pair.y))),
            )
        };
        let constants = some_of(
            (0..self.variables.len() as u32).filter(|&at| is_constant(at)).map(|at| format!("`{}`", self.label(at))),
        );
        let unexplained =
            |pair: &Pair| pair.r.is_nan() && pair.df >= 1.0 && !is_constant(pair.x) && !is_constant(pair.y);
        let cause = if self.controls.is_empty() {
            "in the rows that they share"
        } else {
            "once the controls are held constant"
        };
        [
            ("constant", "A column that does not vary has no correlation".into(), constants),
            (
                "constant",
                format!("There is no correlation where one of a pair does not vary {cause}"),
                named(&unexplained),
            ),
            ("too_few_rows", "There are too few complete rows to test".into(), named(&|pair| pair.df < 1.0)),
            (
                "perfect_fit",
                "The correlation is perfect, so t is infinite".into(),
                named(&|pair| pair.statistic.is_infinite()),
            ),
        ]
        .into_iter()
        .filter(|(_, _, names)| !names.is_empty())
        .map(|(code, text, names): (_, String, _)| Note::warning(code, format!("{text}: {names}.")))
        .collect()
    }
}

/// The correlations of what the controls leave of the variables, over the rows that have them all.
fn partial(variables: &[&Variable], controls: &[Variable], ranked: bool) -> Symmetric<Pair> {
    let all = || controls.iter().chain(variables.iter().copied());
    let rows = Rows::complete(variables[0].column.len(), all().map(|variable| &variable.column));
    let term = |(at, variable): (usize, &Variable)| {
        let column = variable.column.take(&rows);
        match column.as_numbers().filter(|_| at >= controls.len() || !column.is_categorical()) {
            Some(numbers) => Term::of(if ranked { Numbers::from(mid_ranks(numbers)) } else { numbers.clone() }),
            None => {
                let factor = crate::data::Factor::of(&column);
                let contrast = Contrast {
                    levels: factor.level_count().max(1),
                    codes: factor.codes,
                    reference: Some(0),
                    sum_to_zero: false,
                };
                Term { powers: Vec::new(), contrasts: vec![contrast] }
            }
        }
    };
    let design = Design { terms: all().enumerate().map(term).collect(), rows: Rows::All(rows.len()), weights: None };
    let first = design.width() - variables.len();
    solve(&design, true, |products| {
        let mut sweep = Sweep::new(products);
        let controlled = (1..first).filter(|&column| sweep.enter(column)).count() as f64;
        let left: Vec<f64> = (first..design.width()).map(|column| sweep.left_of(column)).collect();
        let r = |x: usize, y: usize| r_from_sums(sweep.get(first + x, first + y).value(), left[x], left[y]);
        Symmetric::from_fn(variables.len(), |x, y| Pair::new(r(x, y), rows.len() as f64, controlled))
    })
}
