//! Fisher's exact test. statrs has one, but it overflows above about 1,030 cases.

use statrs::function::factorial::ln_binomial;

/// The chance of a table no likelier than this one, among those with its totals.
pub fn two_sided([a, b, c, d]: [u64; 4]) -> f64 {
    let (top, bottom, left) = (a + b, c + d, a + c);
    let ln_ways = |corner: u64| ln_binomial(top, corner) + ln_binomial(bottom, left - corner);
    let (observed, all) = (ln_ways(a), ln_binomial(top + bottom, left));
    let tables = (left.saturating_sub(bottom)..=left.min(top)).map(ln_ways);
    // The slack keeps tables that are equally likely but for rounding.
    tables.filter(|&ways| ways <= observed + 1e-7).map(|ways| (ways - all).exp()).sum::<f64>().min(1.0)
}
