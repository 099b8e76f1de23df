//! Sorting and ranking numbers, by way of integers that sort the same way and faster.

use crate::data::order_key;
use crate::parallel;

fn from_key(key: u64) -> f64 {
    f64::from_bits(if key >> 63 == 1 { key & !(1 << 63) } else { !key })
}

/// The values that are not missing, in ascending order.
pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut keys: Vec<u64> = values.iter().filter(|value| !value.is_nan()).map(|&value| order_key(value)).collect();
    parallel::sort(&mut keys);
    keys.into_iter().map(from_key).collect()
}

/// The key and position of each value that is not missing, in ascending order.
pub(super) fn ordered(values: &[f64]) -> Vec<(u64, u32)> {
    let mut keyed = Vec::with_capacity(values.len());
    keyed.extend((0..).zip(values).filter(|(_, value)| !value.is_nan()).map(|(at, &value)| (order_key(value), at)));
    parallel::sort_by_key(&mut keyed, |&(key, _)| key);
    keyed
}

/// Ranks from 1, where tied values share the mean of their ranks. Missing stays missing.
pub fn mid_ranks(values: &[f64]) -> Vec<f64> {
    ranks_in_order(&ordered(values), values.len())
}

pub(super) fn ranks_in_order(ordered: &[(u64, u32)], length: usize) -> Vec<f64> {
    let mut ranks = vec![f64::NAN; length];
    let mut below = 0;
    for tied in ordered.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, at)| ranks[at as usize] = rank);
        below += tied.len();
    }
    ranks
}
