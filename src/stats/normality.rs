//! Tests and plotting positions for normality, written from the papers. All take sorted values.

use std::f64::consts::PI;

use super::descriptives::Moments;
use super::distributions::{normal_cdf, normal_quantile, normal_tail};
use crate::parallel;

/// The most rows that Royston's approximation covers.
pub const SHAPIRO_LIMIT: usize = 5000;

#[derive(Debug, Clone, Copy)]
pub struct NormalityTest {
    pub statistic: f64,
    pub p: f64,
}

const UNDEFINED: NormalityTest = NormalityTest { statistic: f64::NAN, p: f64::NAN };

/// With the constant first.
fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// Kolmogorov-Smirnov with Lilliefors' correction (Dallal and Wilkinson 1986). The approximation is
/// for small p-values, so .2 stands for any above it, as in SPSS.
pub fn lilliefors(sorted: &[f64]) -> NormalityTest {
    let moments = Moments::of(sorted);
    let (n, sd) = (moments.n, moments.sd());
    if n < 4.0 || sd == 0.0 {
        return UNDEFINED;
    }
    let gap = |at: usize| {
        let expected = normal_cdf(moments.deviation(sorted[at]) / sd);
        ((at + 1) as f64 / n - expected).max(expected - at as f64 / n)
    };
    let largest = |gaps: &mut dyn Iterator<Item = f64>| gaps.fold(0.0, f64::max);
    let statistic = largest(
        &mut parallel::map_ranges(sorted.len(), parallel::LIGHT_ROWS, |rows| largest(&mut rows.map(gap))).into_iter(),
    );
    let (d, n) = if n > 100.0 { (statistic * (n / 100.0).powf(0.49), 100.0) } else { (statistic, n) };
    let scaled = d * (n + 2.78019).sqrt();
    let p = (polynomial(scaled, &[-0.122119, 2.99587, -7.01256]) + 0.974598 / n.sqrt() + 1.67997 / n).exp();
    NormalityTest { statistic, p: p.min(0.2) }
}

/// The weights of the upper half of the order statistics, from the largest down (Royston 1992).
fn shapiro_weights(length: usize) -> Vec<f64> {
    if length == 3 {
        return vec![0.5f64.sqrt()];
    }
    let n = length as f64;
    let scores: Vec<f64> = (1..=length / 2).map(|rank| -normal_quantile(blom(rank as f64, n))).collect();
    let squares = |values: &[f64]| 2.0 * values.iter().map(|value| value * value).sum::<f64>();
    let corrections = [
        [0.0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056],
        [0.0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
    ];
    let ends = corrections.iter().zip(&scores).take(if length > 5 { 2 } else { 1 });
    let mut weights: Vec<f64> = ends
        .map(|(correction, score)| score / squares(&scores).sqrt() + polynomial(n.sqrt().recip(), correction))
        .collect();
    let middle = &scores[weights.len()..];
    let scale = (squares(middle) / (1.0 - squares(&weights))).sqrt();
    weights.extend(middle.iter().map(|score| score / scale));
    weights
}

/// Shapiro-Wilk's W, with Royston's (1995) p-value.
pub fn shapiro_wilk(sorted: &[f64]) -> NormalityTest {
    if !(3..=SHAPIRO_LIMIT).contains(&sorted.len()) || sorted.first() == sorted.last() {
        return UNDEFINED;
    }
    let Moments { n, ss, .. } = Moments::of(sorted);
    let spreads = sorted.iter().rev().zip(sorted).map(|(high, low)| high - low);
    let slope: f64 = shapiro_weights(sorted.len()).iter().zip(spreads).map(|(weight, spread)| weight * spread).sum();
    let w = (slope * slope / ss).min(1.0);
    let shortfall = (1.0 - w).ln();
    let p = match sorted.len() {
        3 => (6.0 / PI * (w.sqrt().asin() - PI / 3.0)).max(0.0),
        4..12 => {
            let (mean, log_sd) = (
                polynomial(n, &[0.5440, -0.39978, 0.025054, -0.0006714]),
                polynomial(n, &[1.3822, -0.77857, 0.062767, -0.0020322]),
            );
            normal_tail((-(0.459 * n - 2.273 - shortfall).max(0.0).ln() - mean) / log_sd.exp())
        }
        _ => {
            let (mean, log_sd) = (
                polynomial(n.ln(), &[-1.5861, -0.31082, -0.083751, 0.0038915]),
                polynomial(n.ln(), &[-0.4803, -0.082676, 0.0030302]),
            );
            normal_tail((shortfall - mean) / log_sd.exp())
        }
    };
    NormalityTest { statistic: w, p }
}

/// Blom's plotting position.
pub fn blom(rank: f64, n: f64) -> f64 {
    (rank - 0.375) / (n + 0.25)
}

/// Each distinct value with its mean rank. Of very many, the tails are kept whole and the crowded
/// middle is thinned, which a plot cannot show.
pub fn ranked_for_plotting(sorted: &[f64]) -> Vec<(f64, f64)> {
    const TAIL: usize = 250;
    let (stride, mut below, mut next) = (sorted.len() / 1500, 0, 0);
    let mut points = Vec::new();
    for tied in sorted.chunk_by(|a, b| a == b) {
        if below < TAIL || below + tied.len() >= next || below + TAIL >= sorted.len() {
            points.push((tied[0], below as f64 + (tied.len() + 1) as f64 / 2.0));
            next = below + tied.len() + stride;
        }
        below += tied.len();
    }
    points
}
