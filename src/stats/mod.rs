//! Numbers in, named structs out. Nothing here knows a column's name or how a result is shown.
//! An undefined statistic is NaN.

pub mod correlation;
pub mod descriptives;
pub mod distributions;
pub mod exploration;
pub mod fisher;
pub mod kendall;
pub mod least_squares;
pub mod logistic;
pub mod normality;
pub mod pairwise;
pub mod power;
pub mod random;
pub mod rank_tests;
mod ranks;
mod real;
mod simd;
pub mod studentized_range;
mod symmetric;

pub use ranks::{mid_ranks, sorted};
pub use real::{Extended, Real};
pub use simd::vectorized;
pub use symmetric::Symmetric;
