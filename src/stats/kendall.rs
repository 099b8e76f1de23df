//! Kendall's tau-b in n log n time (Knight 1966), with the tie-corrected normal approximation.

use crate::data::order_key;
use crate::parallel;

#[derive(Debug, Clone, Copy)]
pub struct Kendall {
    pub tau: f64,
    pub z: f64,
    pub n: f64,
}

/// Sums over the sizes t of the groups of tied values.
#[derive(Default)]
struct Ties {
    /// Σ t(t − 1) / 2
    pairs: f64,
    /// Σ t(t − 1)(t − 2)
    triples: f64,
    /// Σ t(t − 1)(2t + 5)
    spread: f64,
}

impl Ties {
    fn among<T>(sorted: &[T], tied: impl Fn(&T, &T) -> bool) -> Ties {
        let mut ties = Ties::default();
        for size in sorted.chunk_by(tied).map(<[T]>::len).filter(|&size| size > 1) {
            let t = size as f64;
            ties.pairs += t * (t - 1.0) / 2.0;
            ties.triples += t * (t - 1.0) * (t - 2.0);
            ties.spread += t * (t - 1.0) * (2.0 * t + 5.0);
        }
        ties
    }
}

/// Sorts `from` into `to`, which starts as a copy of it, and counts the pairs that were out of order.
fn sort_counting_swaps(from: &mut [u64], to: &mut [u64]) -> u64 {
    if to.len() <= 16 {
        let swaps = (0..to.len()).map(|at| to[..at].iter().filter(|&&earlier| earlier > to[at]).count());
        let swaps = swaps.sum::<usize>() as u64;
        to.sort_unstable();
        return swaps;
    }
    let middle = to.len() / 2;
    let ((left, right), (to_left, to_right)) = (from.split_at_mut(middle), to.split_at_mut(middle));
    let (left_swaps, right_swaps) = parallel::join(
        middle > parallel::LIGHT_ROWS,
        || sort_counting_swaps(to_left, left),
        || sort_counting_swaps(to_right, right),
    );
    let (mut i, mut j, mut swaps) = (0, 0, left_swaps + right_swaps);
    while i < left.len() && j < right.len() {
        let overtakes = usize::from(right[j] < left[i]);
        to[i + j] = left[i].min(right[j]);
        swaps += (overtakes * (left.len() - i)) as u64;
        j += overtakes;
        i += 1 - overtakes;
    }
    to[i + j..left.len() + j].copy_from_slice(&left[i..]);
    to[left.len() + j..].copy_from_slice(&right[j..]);
    swaps
}

/// Rows where either value is missing are left out.
pub fn kendall(x: &[f64], y: &[f64]) -> Kendall {
    let mut pairs: Vec<u128> = Vec::with_capacity(x.len());
    let complete = x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan());
    pairs.extend(complete.map(|(&x, &y)| u128::from(order_key(x)) << 64 | u128::from(order_key(y))));
    parallel::sort(&mut pairs);
    let (in_x, in_both) = (Ties::among(&pairs, |a, b| a >> 64 == b >> 64), Ties::among(&pairs, |a, b| a == b));
    let mut ys: Vec<u64> = parallel::tabulate(pairs.len(), |at| pairs[at] as u64);
    drop(pairs);
    let discordant = sort_counting_swaps(&mut ys.clone(), &mut ys) as f64;
    let in_y = Ties::among(&ys, |a, b| a == b);

    let n = ys.len() as f64;
    let all = n * (n - 1.0) / 2.0;
    let score = all - in_x.pairs - in_y.pairs + in_both.pairs - 2.0 * discordant;
    let variance = (2.0 * all * (2.0 * n + 5.0) - in_x.spread - in_y.spread) / 18.0
        + in_x.pairs * in_y.pairs / all
        + in_x.triples * in_y.triples / (18.0 * all * (n - 2.0));
    let tau = score / ((all - in_x.pairs) * (all - in_y.pairs)).sqrt();
    Kendall { tau, z: if tau.is_nan() { f64::NAN } else { score / variance.sqrt() }, n }
}
