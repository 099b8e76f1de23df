//! The one least-squares core.
//!
//! A [`Design`] yields its rows block by block, and is never held whole. Its [`CrossProducts`] are
//! a small matrix, and everything else is a [`Sweep`] of that matrix in extended precision. The
//! products are formed in `f64` when that is enough, and again in extended precision when the sweep
//! finds that it was not: see [`solve`].

mod cross_products;
mod design;
mod fit;
pub mod robust;
mod rowwise;
pub mod selection;
mod subset_search;
pub mod subsets;
mod sweep;

pub use cross_products::{CrossProducts, Precision, chunk_rows, rough_centre};
pub use design::{Contrast, Design, Term};
pub use fit::Fit;
pub use rowwise::squared_steps;
pub use sweep::Sweep;

/// The column of ones. It is always in the cross-products, whether or not a model uses it.
pub const CONSTANT: usize = 0;

/// Below this many multiplications, extended precision costs too little to think about.
const SMALL_JOB: usize = 200_000;

/// Runs `work` on the design's cross-products, precisely enough for whatever it does with them.
/// `work` is run a second time if its first sweeps lost more digits than `f64` sums can spare.
pub fn solve<T>(design: &Design, intercept: bool, work: impl Fn(&CrossProducts) -> T) -> T {
    if design.len() * design.width().pow(2) > SMALL_JOB {
        let products = CrossProducts::of(design, intercept, Precision::Double);
        let result = work(&products);
        if products.were_enough() {
            return result;
        }
    }
    work(&CrossProducts::of(design, intercept, Precision::Extended))
}
