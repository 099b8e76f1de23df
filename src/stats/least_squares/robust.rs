//! Covariances of the coefficients that do not assume equal, independent errors.

use nalgebra::DMatrix;
use rand::RngExt;

use super::{CrossProducts, Design, Fit, Precision};
use crate::activity::Job;

use crate::parallel;
use crate::stats::random::Stream;
use crate::stats::simd::BLOCK;
use crate::stats::{Extended, Real, Symmetric};

/// A number type that nalgebra can multiply matrices of.
trait Entry:
    Real + nalgebra::Scalar + num_traits::Zero + num_traits::One + nalgebra::ClosedAddAssign + nalgebra::ClosedMulAssign
{
    /// What a few operations can leave of a number that should cancel.
    const ROUNDING: f64;
}

impl Entry for f64 {
    const ROUNDING: f64 = 1e-15;
}

impl Entry for Extended {
    const ROUNDING: f64 = 1e-30;
}

fn dense<R: Entry>(matrix: &Symmetric) -> DMatrix<R> {
    DMatrix::from_fn(matrix.size(), matrix.size(), |i, j| R::rounded(matrix[(i, j)]))
}

fn symmetric<R: Entry>(matrix: &DMatrix<R>, scale: f64) -> Symmetric {
    Symmetric::from_fn(matrix.nrows(), |i, j| matrix[(i, j)].added_to(Extended::ZERO) * scale.into())
}

/// R such that R R′ is the matrix. Unlike nalgebra's Cholesky, it takes singular ones and either number type.
fn root<R: Entry>(matrix: &Symmetric) -> DMatrix<R> {
    let mut left = Symmetric::from_fn(matrix.size(), |i, j| R::rounded(matrix[(i, j)]));
    let mut root = DMatrix::zeros(matrix.size(), matrix.size());
    for last in (0..matrix.size()).rev() {
        if left[(last, last)].value() > R::ROUNDING * matrix[(last, last)].high {
            let scale = R::from(1.0) / Real::sqrt(left[(last, last)]);
            (0..=last).for_each(|row| root[(row, last)] = left[(row, last)] * scale);
            left.eliminate_last();
        }
        left.truncate(last);
    }
    root
}

/// `design` has all its rows in use: see [`Design::compact`].
impl Fit {
    /// The sandwich estimator, where each row's squared score counts `row_weights` times.
    pub fn sandwich(&self, design: &Design, row_weights: Vec<f64>) -> Symmetric {
        // As a product of a matrix with itself, the result keeps its digits in every direction.
        fn around<R: Entry>(bread: &Symmetric, meat: &Symmetric) -> Symmetric {
            let half = dense::<R>(bread) * root::<R>(meat);
            symmetric(&(&half * half.transpose()), 1.0)
        }
        let meat = self
            .products
            .of_rows(&Design { weights: Some(row_weights.into()), ..design.clone() }, self.products.precision)
            .sums;
        match self.products.precision {
            Precision::Double => around::<f64>(&self.inverse, &meat),
            Precision::Extended => around::<Extended>(&self.inverse, &meat),
        }
    }

    /// CR1 (Cameron and Miller 2015). `clusters` numbers each row's cluster from 0.
    pub fn clustered(&self, design: &Design, clusters: &[u32], count: usize) -> Symmetric {
        let mut scores = self.residuals(design);
        design.weigh(&(0..design.len()), &mut scores, false);
        let scale = count as f64 / (count - 1) as f64 * (self.n - 1.0) / self.df_error();
        match self.products.precision {
            Precision::Double => symmetric(&self.cluster_products::<f64>(design, &scores, clusters, count), scale),
            Precision::Extended => {
                symmetric(&self.cluster_products::<Extended>(design, &scores, clusters, count), scale)
            }
        }
    }

    fn cluster_products<R: Entry>(
        &self,
        design: &Design,
        scores: &[f64],
        clusters: &[u32],
        count: usize,
    ) -> DMatrix<R> {
        let (dense_places, sparse_places) = design.places();
        let sums =
            parallel::map(design.len() > parallel::LIGHT_ROWS, dense_places.iter().chain(&sparse_places), |place| {
                let is_sparse = place.term.is_sparse();
                let mut sums = DMatrix::<R>::zeros(count, if is_sparse { place.term.width() } else { 1 });
                let (mut values, mut columns) = ([R::default(); BLOCK], [0; BLOCK]);
                for rows in Design::blocks(0..design.len()) {
                    let (values, columns) = (&mut values[..rows.len()], &mut columns[..rows.len()]);
                    if is_sparse {
                        design.write_sparse(place.term, &rows, values, columns)
                    } else {
                        design.write_dense(*place, self.products.shifts[place.index], &rows, values)
                    }
                    rows.zip(values.iter().zip(&*columns)).for_each(|(row, (&value, &column))| {
                        sums[(clusters[row] as usize, column as usize)] += value * R::from(scores[row])
                    });
                }
                (place.index, sums)
            });
        let mut all = DMatrix::<R>::zeros(count, design.width());
        sums.iter().for_each(|(first, sums)| all.columns_mut(*first, sums.ncols()).copy_from(sums));
        let pulls = all * dense::<R>(&self.inverse);
        pulls.transpose() * pulls
    }
}

/// What a bootstrap sample is drawn from.
#[derive(Clone, Copy)]
pub enum Units<'a> {
    Rows,
    /// Rows that occur as often as the design's weights say.
    Counted,
    /// Each row's cluster, and the number of clusters.
    Clusters(&'a [u32], usize),
}

/// The `statistic` of each bootstrap sample that has one. A sample is a vector of counts.
pub fn bootstrap<T: Send>(
    (design, products): (&Design, &CrossProducts),
    units: Units,
    reps: usize,
    stream: Stream,
    statistic: impl Fn(&CrossProducts) -> Option<T> + Sync,
) -> Vec<T> {
    let weights = design.weights.as_deref();
    let running = |sum: &mut u64, times: &f64| {
        *sum += *times as u64;
        Some(*sum)
    };
    let ends: Vec<u64> =
        weights.filter(|_| matches!(units, Units::Counted)).unwrap_or_default().iter().scan(0, running).collect();
    let sample = |rep: usize| {
        let mut generator = stream.generator(rep);
        let size = if let Units::Clusters(_, count) = units { count } else { design.len() };
        let mut counts = vec![0.0; size];
        match ends.last() {
            Some(&total) => (0..total)
                .map(|_| generator.random_range(0..total))
                .for_each(|case| counts[ends.partition_point(|&end| end <= case)] += 1.0),
            None => (0..size).for_each(|_| counts[generator.random_range(0..size as u32) as usize] += 1.0),
        }
        if let Units::Clusters(clusters, _) = units {
            counts = clusters.iter().map(|&cluster| counts[cluster as usize]).collect();
        }
        weights
            .filter(|_| ends.is_empty())
            .iter()
            .for_each(|weights| counts.iter_mut().zip(*weights).for_each(|(count, weight)| *count *= weight));
        products.solve_again(&Design { weights: Some(counts.into()), ..design.clone() }, &statistic)
    };
    let job = Job::start(reps as u64);
    let pieces = parallel::map_ranges(reps, (100_000 / design.len()).clamp(1, 200), |reps| {
        job.advance(reps.len() as u64);
        reps.filter_map(sample).collect::<Vec<T>>()
    });
    pieces.into_iter().flatten().collect()
}

/// The covariance of some draws, each of which has a value for every column.
pub fn covariance(draws: &[Vec<f64>], precision: Precision) -> Symmetric {
    fn in_type<R: Entry>(draws: &[Vec<f64>]) -> Symmetric {
        let mean = |column: usize| draws.iter().map(|draw| draw[column]).sum::<f64>() / draws.len() as f64;
        let means: Vec<f64> = (0..draws[0].len()).map(mean).collect();
        let matrix = DMatrix::from_fn(draws.len(), means.len(), |draw, column| {
            R::from(draws[draw][column]) - R::from(means[column])
        });
        symmetric(&(matrix.transpose() * &matrix), 1.0 / (draws.len() - 1) as f64)
    }
    match precision {
        Precision::Double => in_type::<f64>(draws),
        Precision::Extended => in_type::<Extended>(draws),
    }
}

/// The interval between two quantiles of the draws.
pub fn percentile_interval(mut draws: Vec<f64>, level: f64) -> (f64, f64) {
    [(1.0 - level) / 2.0, (1.0 + level) / 2.0].map(|p| crate::stats::descriptives::quantile(&mut draws, p)).into()
}
