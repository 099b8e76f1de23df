//! The tables of a hand calculation: a row for each case, and the sums beneath.

use super::Lesson;
use crate::data::{Frame, Numbers};
use crate::report::{Prose, Style, Table, prose};
use crate::stats::correlation::PairSums;
use crate::stats::descriptives::{Moments, sum};

/// A longer table shows its first rows, and the sums of all.
const MOST_ROWS: usize = 15;
const FIRST_ROWS: usize = 8;

pub struct Worksheet {
    table: Table,
    length: usize,
    shown: usize,
}

impl Worksheet {
    /// `rows` gives the cases their numbers in the data.
    pub fn new(key: &'static str, length: usize, rows: Option<&Frame>) -> Worksheet {
        let shown = if length > MOST_ROWS { FIRST_ROWS } else { length };
        let names =
            (0..shown).map(|at| rows.map_or(at + 1, |rows| rows.row_number(at)).to_string()).chain(["Sum".into()]);
        let table = Table::new(key, "").labels("case", if rows.is_some() { "Row" } else { "Case" }, names);
        Worksheet { table: Table { total_rows: 1, omitted_rows: length - shown, ..table }, length, shown }
    }

    pub fn column(
        mut self,
        key: &'static str,
        heading: &'static str,
        style: Style,
        value: impl Fn(usize) -> f64,
    ) -> Worksheet {
        let values: Vec<f64> = (0..self.length).map(value).collect();
        // Deviations cancel exactly by hand, so what rounding leaves of them is shown as 0.
        let size = values.iter().map(|value| value.abs()).sum::<f64>();
        let tidy = |value: f64| if value.abs() < 1e-13 * size { 0.0 } else { value };
        self.table = self.table.numbers(
            key,
            heading,
            style,
            values[..self.shown].iter().copied().chain([sum(&values)]).map(tidy),
        );
        self
    }

    pub fn table(self) -> Table {
        self.table
    }
}

/// A number to put into a formula: without needless zeros, and in brackets if it is negative.
pub fn put(value: f64) -> Prose {
    if value < 0.0 { prose!("({})", Style::Working.of(value)) } else { Style::Working.of(value) }
}

/// The result of a step.
pub fn got(value: f64) -> Prose {
    Style::Working.of(value)
}

impl Lesson {
    /// What a sum of squares is divided by, as a formula and with `n` put in.
    pub fn divisor(self, n: f64) -> (Prose, Prose) {
        if self.population { (prose!("*N*"), put(n)) } else { (prose!("(*N* − 1)"), put(n - 1.0)) }
    }

    pub fn sd(self, moments: &Moments) -> f64 {
        moments.variance(self.population).sqrt()
    }

    pub fn sd_line(self, of: &'static str, moments: &Moments) -> Prose {
        let (formula, divisor) = self.divisor(moments.n);
        prose!(
            "*SD*{} = √(*SS*{} / {}) = √({} / {}) = {}",
            of,
            of,
            formula,
            put(moments.ss),
            divisor,
            got(self.sd(moments))
        )
    }
}

pub fn mean_line(of: &'static str, letter: &'static str, moments: &Moments) -> Prose {
    prose!(
        "*M*{} = Σ{} / *N* = {} / {} = {}",
        of,
        letter,
        got(moments.mean * moments.n),
        put(moments.n),
        got(moments.mean)
    )
}

/// Two columns without gaps, as X and Y.
pub struct Paired<'a> {
    pub x: Numbers,
    pub y: Numbers,
    pub rows: Option<&'a Frame>,
    pub sums: PairSums,
}

impl<'a> Paired<'a> {
    pub fn new(x: Numbers, y: Numbers, rows: Option<&'a Frame>) -> Self {
        Paired { sums: PairSums::of(&x, &y), x, y, rows }
    }

    /// The means, the table of deviations, and the three sums.
    pub fn add_deviations(&self, report: &mut crate::report::Report) {
        let (Paired { x, y, sums, .. }, style) = (self, Style::Working);
        let (dx, dy) = (|row: usize| sums.x.deviation(x[row]), |row: usize| sums.y.deviation(y[row]));
        report.heading(prose!("Deviations from the means"));
        report.work([mean_line("x", "X", &sums.x), mean_line("y", "Y", &sums.y)]);
        let sheet = Worksheet::new("deviations", x.len(), self.rows)
            .column("x", "X", Style::Data, |row| x[row])
            .column("y", "Y", Style::Data, |row| y[row])
            .column("dx", "X − *M*x", style, dx)
            .column("dy", "Y − *M*y", style, dy)
            .column("dx2", "(X − *M*x)²", style, |row| dx(row).powi(2))
            .column("dy2", "(Y − *M*y)²", style, |row| dy(row).powi(2))
            .column("product", "Product", style, |row| dx(row) * dy(row));
        report.add(sheet.table());
        report.work([
            prose!("*SS*x = Σ(X − *M*x)² = {}", got(sums.x.ss)),
            prose!("*SS*y = Σ(Y − *M*y)² = {}", got(sums.y.ss)),
            prose!("*SP* = Σ(X − *M*x)(Y − *M*y) = {}", got(sums.sp)),
        ]);
    }
}

/// The table of errors from the mean and from the model.
pub fn errors(observed: &[f64], predicted: &[f64], mean: f64, rows: &Frame) -> Table {
    let sheet = Worksheet::new("errors", observed.len(), Some(rows))
        .column("observed", "Y", Style::Data, |row| observed[row])
        .column("predicted", "Ŷ", Style::Working, |row| predicted[row])
        .column("error", "Y − Ŷ", Style::Working, |row| {
            Some(observed[row] - predicted[row]).filter(|miss| miss.abs() > 1e-14 * observed[row].abs()).unwrap_or(0.0)
        })
        .column("error2", "(Y − Ŷ)²", Style::Working, |row| {
            Some((observed[row] - predicted[row]).powi(2))
                .filter(|miss| *miss > 1e-28 * observed[row].powi(2))
                .unwrap_or(0.0)
        })
        .column("deviation", "Y − *M*y", Style::Working, |row| observed[row] - mean)
        .column("deviation2", "(Y − *M*y)²", Style::Working, |row| (observed[row] - mean).powi(2));
    sheet.table()
}
