//! Tails and quantiles. This is the only user of `xsf`: statrs's t, F and χ² lose their digits at
//! large degrees of freedom. Arguments outside a distribution's range give NaN.

use statrs::function::beta::ln_beta;

/// Which departures from the null hypothesis count as evidence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tail {
    Two,
    Greater,
    Less,
}

impl Tail {
    /// The p-value of a statistic with a symmetric distribution, given its upper tail.
    pub fn p(self, statistic: f64, upper_tail: impl Fn(f64) -> f64) -> f64 {
        match self {
            Tail::Two => 2.0 * upper_tail(statistic.abs()),
            Tail::Greater => upper_tail(statistic),
            Tail::Less => upper_tail(-statistic),
        }
    }

    pub fn t_p(self, t: f64, df: f64) -> f64 {
        self.p(t, |t| t_tail(t, df))
    }

    /// The size of t at which p equals `alpha`.
    pub fn critical_t(self, alpha: f64, df: f64) -> f64 {
        -t_quantile(if self == Tail::Two { alpha / 2.0 } else { alpha }, df)
    }
}

fn guarded(value: f64, degrees: &[f64], compute: impl FnOnce() -> f64) -> f64 {
    if value.is_nan() || !degrees.iter().all(|&df| df > 0.0) { f64::NAN } else { compute() }
}

pub fn normal_cdf(z: f64) -> f64 {
    xsf::ndtr(z)
}

pub fn normal_tail(z: f64) -> f64 {
    xsf::ndtr(-z)
}

pub fn normal_quantile(p: f64) -> f64 {
    xsf::ndtri(p)
}

pub fn t_cdf(t: f64, df: f64) -> f64 {
    guarded(t, &[df], || if t.is_infinite() { f64::from(t > 0.0) } else { xsf::stdtr(df, t) })
}

pub fn t_tail(t: f64, df: f64) -> f64 {
    t_cdf(-t, df)
}

pub fn t_quantile(p: f64, df: f64) -> f64 {
    guarded(p, &[df], || xsf::stdtri(df, p))
}

pub fn f_cdf(f: f64, df1: f64, df2: f64) -> f64 {
    guarded(f, &[df1, df2], || xsf::fdtr(df1, df2, f.max(0.0)))
}

/// With infinite `df2`, this is the tail of χ² at `f` × `df1`.
pub fn f_tail(f: f64, df1: f64, df2: f64) -> f64 {
    if df2 == f64::INFINITY {
        return chi2_tail(f * df1, df1);
    }
    guarded(f, &[df1, df2], || if f == f64::INFINITY { 0.0 } else { xsf::fdtrc(df1, df2, f.max(0.0)) })
}

pub fn f_quantile(p: f64, df1: f64, df2: f64) -> f64 {
    guarded(p, &[df1, df2], || xsf::fdtri(df1, df2, p))
}

pub fn chi2_cdf(x: f64, df: f64) -> f64 {
    guarded(x, &[df], || xsf::chdtr(df, x.max(0.0)))
}

pub fn chi2_tail(x: f64, df: f64) -> f64 {
    guarded(x, &[df], || xsf::chdtrc(df, x.max(0.0)))
}

pub fn chi2_quantile(p: f64, df: f64) -> f64 {
    guarded(p, &[df], || 2.0 * xsf::gammaincinv(df / 2.0, p))
}

pub fn noncentral_f_tail(f: f64, df1: f64, df2: f64, noncentrality: f64) -> f64 {
    // The library gives NaN once the lower tail underflows.
    guarded(f, &[df1, df2], || 1.0 - xsf::ncfdtr(df1, df2, noncentrality, f).max(0.0))
}

pub fn beta_tail(x: f64, a: f64, b: f64) -> f64 {
    guarded(x, &[a, b], || xsf::betaincc(a, b, x))
}

/// The point between `low` and `high` from which `is_past` holds.
pub fn bisect(low: f64, high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        if is_past(low.midpoint(high)) { (low, low.midpoint(high)) } else { (low.midpoint(high), high) }
    };
    (0..44).fold((low, high), halve).1
}

/// The logarithm of [`f_tail`], which still tells two terms apart when both tails underflow.
pub fn ln_f_tail(f: f64, df1: f64, df2: f64) -> f64 {
    let tail = f_tail(f, df1, df2);
    if tail > 1e-280 || !f.is_finite() || tail.is_nan() {
        return tail.ln();
    }
    if df2.is_infinite() {
        let (shape, x) = (df1 / 2.0, f * df1 / 2.0);
        return (shape - 1.0) * x.ln() - x - statrs::function::gamma::ln_gamma(shape);
    }
    // The incomplete beta function as a hypergeometric series (DLMF 8.17.8).
    let (a, b, x) = (df2 / 2.0, df1 / 2.0, df2 / (df2 + df1 * f));
    let (mut series, mut term, mut k) = (1.0, 1.0, 0.0);
    while term > series * 1e-12 {
        term *= x * (a + b + k) / (a + 1.0 + k);
        series += term;
        k += 1.0;
    }
    a * x.ln() + b * (-x).ln_1p() - a.ln() - ln_beta(a, b) + f64::ln(series)
}

/// An F ratio with its degrees of freedom.
#[derive(Debug, Clone, Copy)]
pub struct FTest {
    pub f: f64,
    pub df1: f64,
    pub df2: f64,
}

impl FTest {
    pub const UNDEFINED: FTest = FTest { f: f64::NAN, df1: f64::NAN, df2: f64::NAN };

    /// Tests a sum of squares against an error sum of squares. Without any error, F is undefined.
    pub fn of(ss: f64, df1: f64, ss_error: f64, df2: f64) -> FTest {
        let defined = ss_error > 0.0 && df1 > 0.0 && df2 > 0.0;
        FTest { f: if defined { (ss.max(0.0) / df1) / (ss_error / df2) } else { f64::NAN }, df1, df2 }
    }

    pub fn p(&self) -> f64 {
        f_tail(self.f, self.df1, self.df2)
    }
}

/// An estimate with its t test and interval. Infinite degrees of freedom make it a z test.
#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    pub se: f64,
    pub df: f64,
}

impl Estimate {
    pub fn t(&self) -> f64 {
        if self.se > 0.0 { self.value / self.se } else { f64::NAN }
    }

    pub fn p(&self, tail: Tail) -> f64 {
        if self.df.is_infinite() { tail.p(self.t(), normal_tail) } else { tail.t_p(self.t(), self.df) }
    }

    /// `reach` comes from [`interval_reach`].
    pub fn interval(&self, reach: f64) -> (f64, f64) {
        (self.value - reach * self.se, self.value + reach * self.se)
    }
}

/// How many standard errors an interval of this `level` reaches to each side.
pub fn interval_reach(level: f64, df: f64) -> f64 {
    if df.is_infinite() { -normal_quantile((1.0 - level) / 2.0) } else { Tail::Two.critical_t(1.0 - level, df) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn log_tail_joins_the_direct_one_where_it_takes_over() {
        // 1e-290 is past the switch, yet still an ordinary number to compare with.
        let (f, df1, df2) = (930.0, 3.0, 1000.0);
        let direct = f_tail(f, df1, df2);
        assert!(direct > 0.0 && direct < 1e-280, "{direct:e}");
        assert!((ln_f_tail(f, df1, df2) / direct.ln() - 1.0).abs() < 1e-10);
    }
}
