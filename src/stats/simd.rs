//! Sums of products of short columns, on the widest instructions that this processor has.
//! A general matrix product would compute both triangles and repack columns that are already
//! laid out for it, which takes more than twice as long.

use pulp::{Arch, Simd, WithSimd};

use super::Extended;

/// Rows in a block: few enough that some hundred columns of them stay in cache.
pub const BLOCK: usize = 384;

/// Runs `work` compiled for this processor. What it calls must be inlined to benefit.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// Which pairs of a left and a right column are wanted.
#[derive(Clone, Copy, PartialEq)]
pub enum Pairs {
    All,
    /// Those where the right column does not come after the left.
    Lower,
}

/// Gives `sink` the sum of products of pairs of columns. Each column is [`BLOCK`] long, and is
/// zero from `rows` on.
pub fn products(left: &[f64], right: &[f64], rows: usize, pairs: Pairs, sink: impl FnMut(usize, usize, f64)) {
    Arch::new().dispatch(Products { left, right, rows, pairs, sink });
}

struct Products<'a, F> {
    left: &'a [f64],
    right: &'a [f64],
    rows: usize,
    pairs: Pairs,
    sink: F,
}

/// Column `at`, or the last one when a tile overhangs the edge.
#[inline(always)]
fn lanes<S: Simd>(columns: &[f64], at: usize, rows: usize) -> &[S::f64s] {
    let start = (at * BLOCK).min(columns.len() - BLOCK);
    &S::as_simd_f64s(&columns[start..start + BLOCK]).0[..rows.div_ceil(S::F64_LANES)]
}

impl<F: FnMut(usize, usize, f64)> WithSimd for Products<'_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        // Twelve sums and their operands fill the sixteen registers of AVX2.
        const TALL: usize = 4;
        const WIDE: usize = 3;
        let (lefts, rights) = (self.left.len() / BLOCK, self.right.len() / BLOCK);
        for top in (0..lefts).step_by(TALL) {
            let a: [_; TALL] = std::array::from_fn(|i| lanes::<S>(self.left, top + i, self.rows));
            let end = if self.pairs == Pairs::Lower { rights.min(top + TALL) } else { rights };
            for side in (0..end).step_by(WIDE) {
                let b: [_; WIDE] = std::array::from_fn(|j| lanes::<S>(self.right, side + j, self.rows));
                let mut sums = [[simd.splat_f64s(0.0); WIDE]; TALL];
                let tall = a[0].iter().zip(a[1]).zip(a[2]).zip(a[3]);
                let wide = b[0].iter().zip(b[1]).zip(b[2]);
                for ((((a0, a1), a2), a3), ((b0, b1), b2)) in tall.zip(wide) {
                    for (row, a) in sums.iter_mut().zip([a0, a1, a2, a3]) {
                        for (sum, b) in row.iter_mut().zip([b0, b1, b2]) {
                            *sum = simd.mul_add_e_f64s(*a, *b, *sum);
                        }
                    }
                }
                for (i, row) in (top..lefts).zip(sums) {
                    for (j, sum) in (side..rights).zip(row) {
                        if self.pairs == Pairs::All || j <= i {
                            (self.sink)(i, j, simd.reduce_sum_f64s(sum));
                        }
                    }
                }
            }
        }
    }
}

/// Like [`products`] over the lower triangle, for columns split into high and low parts.
pub fn extended_products(high: &[f64], low: &[f64], rows: usize, sink: impl FnMut(usize, usize, Extended)) {
    Arch::new().dispatch(ExtendedProducts { high, low, rows, sink });
}

struct ExtendedProducts<'a, F> {
    high: &'a [f64],
    low: &'a [f64],
    rows: usize,
    sink: F,
}

#[inline(always)]
fn exact_sum<S: Simd>(simd: S, a: S::f64s, b: S::f64s) -> (S::f64s, S::f64s) {
    let sum = simd.add_f64s(a, b);
    let from_b = simd.sub_f64s(sum, a);
    (sum, simd.add_f64s(simd.sub_f64s(a, simd.sub_f64s(sum, from_b)), simd.sub_f64s(b, from_b)))
}

impl<F: FnMut(usize, usize, Extended)> WithSimd for ExtendedProducts<'_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let parts = |at| lanes::<S>(self.high, at, self.rows).iter().zip(lanes::<S>(self.low, at, self.rows));
        for i in 0..self.high.len() / BLOCK {
            for j in 0..=i {
                let (mut sum, mut rest) = (simd.splat_f64s(0.0), simd.splat_f64s(0.0));
                for (step, ((&a, &a_low), (&b, &b_low))) in parts(i).zip(parts(j)).enumerate() {
                    let product = simd.mul_f64s(a, b);
                    let lost = simd.mul_add_f64s(a, b, simd.neg_f64s(product));
                    let lost = simd.mul_add_f64s(a, b_low, simd.mul_add_f64s(a_low, b, lost));
                    let (total, carry) = exact_sum(simd, sum, product);
                    (sum, rest) = (total, simd.add_f64s(rest, simd.add_f64s(lost, carry)));
                    // Keeps `rest` small, so that its own rounding stays near the 32nd digit.
                    if step % 4 == 3 {
                        (sum, rest) = exact_sum(simd, sum, rest);
                    }
                }
                let (sum, rest) = ([sum], [rest]);
                let lanes = bytemuck::cast_slice::<_, f64>(&sum).iter().zip(bytemuck::cast_slice(&rest));
                let mut totals = [Extended::ZERO; 8];
                for (lane, (&sum, &rest)) in lanes.enumerate() {
                    totals[lane] = Extended::sum_of(sum, rest);
                }
                for half in [4, 2, 1] {
                    let (low, high) = totals.split_at_mut(half);
                    low.iter_mut().zip(high).for_each(|(total, other)| *total += *other);
                }
                (self.sink)(i, j, totals[0]);
            }
        }
    }
}
