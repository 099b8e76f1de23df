//! The studentized range, for Tukey's comparisons. Both of its integrals are smooth and die away
//! quickly, so the trapezoid rule gives them to about twelve digits (Trefethen and Weideman 2014).

use statrs::distribution::{Continuous, Normal};

use super::distributions::{bisect, normal_cdf};

/// The chance that the range of `groups` standard normal values is above `width`.
fn range_tail(width: f64, groups: f64) -> f64 {
    const STEP: f64 = 0.125;
    let at_maximum = |z: f64| {
        let below = normal_cdf(z);
        let some_far_below = -((groups - 1.0) * (-normal_cdf(z - width) / below).ln_1p()).exp_m1();
        Normal::standard().pdf(z) * below.powf(groups - 1.0) * some_far_below
    };
    groups * STEP * (-64..=64).map(|step| at_maximum(width.min(80.0) / 2.0 + STEP * f64::from(step))).sum::<f64>()
}

pub fn tail(q: f64, groups: f64, df: f64) -> f64 {
    if q.is_nan() {
        return f64::NAN;
    }
    // The integral is over the logarithm of the estimated SD, whose density is left unscaled.
    let (spread, far_centre) = ((0.5 / df).sqrt(), -0.5 * (q * q / (2.0 * df)).ln_1p());
    let (low, high, step) =
        (far_centre.max(-40.0 * spread - 700.0 / df) - 8.0 * spread - 28.0 / df, 8.0 * spread, (spread / 2.0).min(0.1));
    let points = (0..=((high - low) / step) as usize).map(|at| low + step * at as f64);
    let weighted = points.map(|log_sd| (log_sd, (df * (log_sd - (2.0 * log_sd).exp_m1() / 2.0)).exp()));
    let (above, all) = weighted.fold((0.0, 0.0), |(above, all), (log_sd, density)| {
        (above + density * range_tail(q * log_sd.exp(), groups), all + density)
    });
    (above / all).min(1.0)
}

/// The value with this chance above it.
pub fn critical(alpha: f64, groups: f64, df: f64) -> f64 {
    bisect(-3.0, 12.0, |log_q| tail(log_q.exp(), groups, df) < alpha).exp()
}
