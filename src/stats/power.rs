//! The chance that a test finds an effect that is there.

use statrs::function::gamma::ln_gamma;

use super::correlation::critical_r;
use super::distributions::{Tail, beta_tail, f_quantile, noncentral_f_tail};

/// Past this noncentrality the power is 1 to every digit.
const OVERWHELMING: f64 = 1e4;

/// The F test of R², with the predictors taken as fixed (Cohen 1988).
pub fn of_r2(r2: f64, predictors: f64, n: f64, alpha: f64) -> f64 {
    let (df2, noncentrality) = (n - predictors - 1.0, n * r2 / (1.0 - r2));
    let critical = f_quantile(1.0 - alpha, predictors, df2);
    if noncentrality > OVERWHELMING * critical * predictors {
        1.0
    } else {
        noncentral_f_tail(critical, predictors, df2, noncentrality)
    }
}

/// The test of r when both variables are random. Fisher's (1915) exact density of r is a mixture of
/// beta distributions, whose half-integer terms are its odd part and cancel over two tails.
pub fn of_r(rho: f64, n: f64, alpha: f64, tail: Tail) -> f64 {
    let (shape, rho2, cut) = ((n - 1.0) / 2.0, rho * rho, critical_r(alpha, n - 2.0, tail).powi(2));
    let (mean, sd) = (shape * rho2 / (1.0 - rho2), (shape * rho2).sqrt() / (1.0 - rho2));
    let is_expected = tail == Tail::Two || (tail == Tail::Greater) == (rho > 0.0);
    if mean > OVERWHELMING && n > 30.0 {
        return f64::from(is_expected);
    }
    let term = |m: f64| {
        let weight =
            ln_gamma(shape + m) - ln_gamma(shape) - ln_gamma(m + 1.0) + m * rho2.ln() + shape * (-rho2).ln_1p();
        weight.exp() * beta_tail(cut, m + 0.5, (n - 2.0) / 2.0)
    };
    let series = |offset: f64| {
        ((mean - 12.0 * sd).max(0.0) as usize..(mean + 40.0 * sd + 40.0) as usize)
            .map(|m| term(m as f64 + offset))
            .sum::<f64>()
    };
    let power = if tail == Tail::Two {
        series(0.0)
    } else {
        (series(0.0) + if is_expected { series(0.5) } else { -series(0.5) }) / 2.0
    };
    power.clamp(0.0, 1.0)
}

/// The smallest whole number from `least` that is `enough`, if there is one below a billion.
pub fn smallest(least: usize, enough: impl Fn(usize) -> bool) -> Option<usize> {
    let mut high = std::iter::successors(Some(least), |n| Some(2 * n).filter(|&n| n < 1 << 31)).find(|&n| enough(n))?;
    let mut low = (high / 2).max(least - 1);
    while high - low > 1 {
        let middle = low.midpoint(high);
        *if enough(middle) { &mut high } else { &mut low } = middle;
    }
    Some(high)
}
