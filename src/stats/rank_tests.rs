//! Tests on ranks. The values given here hold no NaN.

use super::descriptives::{Moments, mean, sum};
use super::distributions::{Tail, normal_tail};
use super::mid_ranks;

/// Below this many values, and without ties, p is counted exactly.
const EXACT_BELOW: usize = 50;

#[derive(Debug, Clone, Copy)]
pub struct RankTest {
    /// U of the first group, or the sum of the positive ranks.
    pub statistic: f64,
    pub z: f64,
    pub p: f64,
    pub is_exact: bool,
    /// The rank-biserial correlation.
    pub effect: f64,
}

impl RankTest {
    /// `chances` is the exact distribution of the statistic, if it is known.
    fn new(statistic: f64, largest: f64, variance: f64, chances: Option<Vec<f64>>, tail: Tail) -> RankTest {
        let z = (statistic - largest / 2.0) / variance.sqrt();
        let exact = chances.map(|chances| {
            tail.p(statistic - largest / 2.0, |gap| sum(&chances[(largest / 2.0 + gap) as usize..]) / sum(&chances))
                .min(1.0)
        });
        RankTest {
            statistic,
            z,
            p: exact.unwrap_or_else(|| tail.p(z, normal_tail)),
            is_exact: exact.is_some(),
            effect: 2.0 * statistic / largest - 1.0,
        }
    }
}

fn has_no_ties(ranks: &[f64]) -> bool {
    let n = ranks.len() as f64;
    (Moments::of(ranks).ss - n * (n * n - 1.0) / 12.0).abs() < 0.25
}

/// `ways[k][s]` is how many sets of k of the ranks 1 to n add up to s.
fn rank_sums(n: usize) -> Vec<Vec<f64>> {
    let mut ways = vec![vec![0.0; n * (n + 1) / 2 + 1]; n + 1];
    ways[0][0] = 1.0;
    for (rank, size) in (1..=n).flat_map(|rank| (1..=rank).rev().map(move |size| (rank, size))) {
        let (smaller, larger) = ways.split_at_mut(size);
        larger[0][rank..].iter_mut().zip(&smaller[size - 1]).for_each(|(ways, without)| *ways += without);
    }
    ways
}

pub fn mann_whitney(first: &[f64], second: &[f64], tail: Tail) -> RankTest {
    let (ranks, m, n) = (mid_ranks(&[first, second].concat()), first.len(), second.len());
    let (least, largest) = (m * (m + 1) / 2, m * n);
    let chances = (m.max(n) < EXACT_BELOW && has_no_ties(&ranks))
        .then(|| rank_sums(m + n).swap_remove(m)[least..=least + largest].to_vec());
    RankTest::new(
        sum(&ranks[..m]) - least as f64,
        largest as f64,
        largest as f64 * Moments::of(&ranks).variance(false) / (m + n) as f64,
        chances,
        tail,
    )
}

/// Wilcoxon's signed-rank test. Differences of zero are left out.
pub fn signed_rank(differences: &[f64], tail: Tail) -> RankTest {
    let moved: Vec<f64> = differences.iter().copied().filter(|&difference| difference != 0.0).collect();
    let ranks = mid_ranks(&moved.iter().map(|difference| difference.abs()).collect::<Vec<_>>());
    let positive: f64 =
        ranks.iter().zip(&moved).filter(|(_, difference)| **difference > 0.0).map(|(rank, _)| rank).sum();
    let any_size =
        |ways: Vec<Vec<f64>>| (0..ways[0].len()).map(|total| ways.iter().map(|ways| ways[total]).sum()).collect();
    let chances = (moved.len() == differences.len() && moved.len() < EXACT_BELOW && has_no_ties(&ranks))
        .then(|| any_size(rank_sums(moved.len())));
    RankTest::new(positive, sum(&ranks), ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0, chances, tail)
}

/// The ranks of several groups, taken together.
pub struct RankedGroups {
    pub mean_ranks: Vec<f64>,
    sizes: Vec<f64>,
    overall: Moments,
}

impl RankedGroups {
    pub fn of(groups: &[Vec<f64>]) -> RankedGroups {
        let ranks = mid_ranks(&groups.concat());
        let mut rest = &ranks[..];
        let mean_ranks = groups.iter().map(|group| mean(rest.split_off(..group.len()).unwrap_or_default())).collect();
        RankedGroups {
            mean_ranks,
            sizes: groups.iter().map(|group| group.len() as f64).collect(),
            overall: Moments::of(&ranks),
        }
    }

    /// Kruskal and Wallis's H, corrected for ties.
    pub fn h(&self) -> f64 {
        self.mean_ranks
            .iter()
            .zip(&self.sizes)
            .map(|(rank, size)| size * (rank - self.overall.mean).powi(2))
            .sum::<f64>()
            / self.overall.variance(false)
    }

    /// Dunn's (1964) z for two of the groups.
    pub fn z(&self, a: usize, b: usize) -> f64 {
        (self.mean_ranks[a] - self.mean_ranks[b])
            / (self.overall.variance(false) * (1.0 / self.sizes[a] + 1.0 / self.sizes[b])).sqrt()
    }
}
