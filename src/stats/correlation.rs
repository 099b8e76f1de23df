//! Correlation coefficients of one pair, their tests, and Holm's adjustment.

use super::descriptives::{Moments, sum};
use super::distributions::{Tail, interval_reach};

/// A coefficient and the number of rows behind it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Association {
    pub r: f64,
    pub n: f64,
}

/// The rows where neither value is missing.
pub fn complete_pairs(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan()).unzip()
}

/// The sums that a hand calculation of r goes through.
#[derive(Debug, Clone, Copy)]
pub struct PairSums {
    pub x: Moments,
    pub y: Moments,
    /// The sum of products of deviations.
    pub sp: f64,
}

impl PairSums {
    /// Neither column may hold a missing value.
    pub fn of(x: &[f64], y: &[f64]) -> PairSums {
        let (of_x, of_y) = (Moments::of(x), Moments::of(y));
        let products: Vec<f64> = x.iter().zip(y).map(|(&x, &y)| of_x.deviation(x) * of_y.deviation(y)).collect();
        PairSums { x: of_x, y: of_y, sp: sum(&products) }
    }

    pub fn r(&self) -> f64 {
        r_from_sums(self.sp, self.x.ss, self.y.ss)
    }
}

/// NaN when either variable is constant.
pub fn r_from_sums(sp: f64, ss_x: f64, ss_y: f64) -> f64 {
    let r = sp / (ss_x.sqrt() * ss_y.sqrt());
    match r.abs() {
        _ if ss_x <= 0.0 || ss_y <= 0.0 => f64::NAN,
        // Points on a line should give exactly ±1, not the rounding of the two roots.
        size if size > 1.0 - 4.0 * f64::EPSILON => r.signum(),
        _ => r,
    }
}

pub fn pearson(x: &[f64], y: &[f64]) -> Association {
    let (x, y) = complete_pairs(x, y);
    Association { r: PairSums::of(&x, &y).r(), n: x.len() as f64 }
}

/// The t statistic of r. It is infinite when r is ±1.
pub fn t_of_r(r: f64, df: f64) -> f64 {
    if df > 0.0 { r * (df / ((1.0 - r) * (1.0 + r))).sqrt() } else { f64::NAN }
}

/// The correlation that has this t statistic.
pub fn r_of_t(t: f64, df: f64) -> f64 {
    t / (t * t + df).sqrt()
}

/// The size of r at which p equals `alpha`.
pub fn critical_r(alpha: f64, df: f64, tail: Tail) -> f64 {
    r_of_t(tail.critical_t(alpha, df), df)
}

/// The interval of r by Fisher's z, whose standard error is `se`.
pub fn fisher_interval(r: f64, se: f64, level: f64) -> (f64, f64) {
    if !(se > 0.0 && se.is_finite()) {
        return (f64::NAN, f64::NAN);
    }
    let reach = interval_reach(level, f64::INFINITY) * se;
    ((r.atanh() - reach).tanh(), (r.atanh() + reach).tanh())
}

/// Holm's (1979) step-down adjustment. Missing p-values are not counted as tests.
pub fn holm(p: &mut [f64]) {
    let order = super::ranks::ordered(p);
    let mut largest: f64 = 0.0;
    for (done, &(_, at)) in order.iter().enumerate() {
        largest = largest.max(p[at as usize] * (order.len() - done) as f64).min(1.0);
        p[at as usize] = largest;
    }
}
