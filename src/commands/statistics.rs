//! Columns and phrases for the statistics that many commands report.

use crate::report::{Prose, Style, Table, prose};
use crate::stats::distributions::{Estimate, FTest, Tail};

impl Table {
    /// `b`, `se`, `t` and `p`. An estimate without degrees of freedom has no test.
    pub fn estimates(self, estimates: &[Estimate], tail: Tail) -> Table {
        let is_z = estimates.iter().all(|estimate| estimate.df.is_infinite());
        self.numbers("b", "*b*", Style::Estimate, estimates.iter().map(|estimate| estimate.value))
            .numbers("se", "*SE*", Style::Estimate, estimates.iter().map(|estimate| estimate.se))
            .numbers(
                if is_z { "z" } else { "t" },
                if is_z { "*z*" } else { "*t*" },
                Style::Statistic,
                estimates.iter().map(|estimate| if estimate.df.is_nan() { f64::NAN } else { estimate.t() }),
            )
            .numbers("p", "*p*", Style::P, estimates.iter().map(|estimate| estimate.p(tail)))
    }

    /// F with its degrees of freedom and p; or for likelihood ratios, χ².
    pub fn f_tests(self, key: &'static str, heading: &'static str, tests: &[FTest]) -> Table {
        let each = |value: fn(&FTest) -> f64| tests.iter().map(value);
        let table = match tests.iter().any(|test| test.df2.is_infinite()) {
            true => self.numbers("chi2", "χ² change", Style::Statistic, each(|test| test.f * test.df1)).numbers(
                "df",
                "*df*",
                Style::Count,
                each(|test| test.df1),
            ),
            false => self
                .numbers(key, heading, Style::Statistic, each(|test| test.f))
                .numbers("df1", "*df*1", Style::Count, each(|test| test.df1))
                .numbers("df2", "*df*2", Style::Count, each(|test| test.df2)),
        };
        table.numbers("p", "*p*", Style::P, each(FTest::p))
    }
}

impl Prose {
    /// `F(2, 44) = 30.42, p < .001`, or the same for χ².
    pub fn test(test: &FTest) -> Prose {
        let FTest { f, df1, df2 } = *test;
        match df2.is_infinite() {
            true => prose!("χ²({}) = {}, {}", Style::Count.of(df1), Style::Statistic.of(f * df1), Prose::p(test.p())),
            false => prose!(
                "*F*({}, {}) = {}, {}",
                Style::Count.of(df1),
                Style::Count.of(df2),
                Style::Statistic.of(f),
                Prose::p(test.p())
            ),
        }
    }
}
