//! Summaries of one variable. The values given here hold no NaN.

use super::{Extended, Real};

/// A sum that carries its rounding errors along, in lanes that the compiler can vectorise.
fn precise_sum(values: &[f64], term: impl Fn(f64) -> f64) -> Extended {
    const LANES: usize = 8;
    let (runs, rest) = values.as_chunks::<LANES>();
    let rest = rest.iter().fold(Extended::ZERO, |total, &value| total.plus(term(value)));
    if runs.is_empty() {
        return rest;
    }
    let (mut sums, mut errors) = ([0.0; LANES], [0.0; LANES]);
    for run in runs {
        for lane in 0..LANES {
            let exact = Extended::sum_of(sums[lane], term(run[lane]));
            sums[lane] = exact.high;
            errors[lane] += exact.low;
        }
    }
    (0..LANES).fold(rest, |total, lane| total.plus(sums[lane]).plus(errors[lane]))
}

pub fn sum(values: &[f64]) -> f64 {
    sum_of(values, |value| value)
}

/// The sum of a function of each value.
pub fn sum_of(values: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    precise_sum(values, term).value()
}

pub fn mean(values: &[f64]) -> f64 {
    precise_mean(values).value()
}

fn precise_mean(values: &[f64]) -> Extended {
    precise_sum(values, |value| value) / (values.len() as f64).into()
}

pub fn has_two_values(values: &[f64]) -> bool {
    let mut others = values.iter().filter(|&&value| value != values[0]);
    others.next().is_some_and(|second| others.all(|value| value == second))
}

/// The mean and the spread about it.
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub n: f64,
    pub mean: f64,
    /// What rounding took from `mean`, which matters when the spread is tiny beside it.
    mean_rest: f64,
    /// The sum of squared deviations from the mean.
    pub ss: f64,
}

impl Moments {
    pub fn of(values: &[f64]) -> Moments {
        let Extended { high, low } = precise_mean(values);
        let mut moments = Moments { n: values.len() as f64, mean: high, mean_rest: low, ss: 0.0 };
        if values.iter().any(|&value| value != values[0]) {
            moments.ss = sum_of(values, |value| moments.deviation(value).powi(2));
        }
        moments
    }

    pub fn deviation(&self, value: f64) -> f64 {
        (value - self.mean) - self.mean_rest
    }

    /// Divides by n for a `population`, and otherwise by n − 1.
    pub fn variance(&self, population: bool) -> f64 {
        let divisor = if population { self.n } else { self.n - 1.0 };
        if divisor > 0.0 { self.ss / divisor } else { f64::NAN }
    }

    pub fn sd(&self) -> f64 {
        self.variance(false).sqrt()
    }

    pub fn se(&self) -> f64 {
        self.sd() / self.n.sqrt()
    }
}

/// The quantile at position (n + 1)p, kept within the data. `values` may be in any order, and is
/// rearranged.
pub fn quantile(values: &mut [f64], p: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let position = ((values.len() + 1) as f64 * p).clamp(1.0, values.len() as f64) - 1.0;
    let (_, &mut below, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    match position.fract() {
        0.0 => below,
        fraction => below + fraction * (above.iter().copied().fold(f64::INFINITY, f64::min) - below),
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Descriptives {
    pub moments: Moments,
    pub min: f64,
    pub q1: f64,
    pub median: f64,
    pub q3: f64,
    pub max: f64,
    /// The bias-adjusted G1 and G2 (Joanes and Gill 1998).
    pub skewness: f64,
    pub kurtosis: f64,
}

impl Descriptives {
    pub fn of(values: &[f64]) -> Descriptives {
        let moments = Moments::of(values);
        let (n, sd) = (moments.n, moments.sd());
        let cubes = sum_of(values, |value| (moments.deviation(value) / sd).powi(3));
        let fourths = sum_of(values, |value| (moments.deviation(value) / sd).powi(4));
        let skewness = n * cubes / ((n - 1.0) * (n - 2.0));
        let kurtosis = (n * (n + 1.0) * fourths / (n - 1.0) - 3.0 * (n - 1.0).powi(2)) / ((n - 2.0) * (n - 3.0));
        let mut scratch = values.to_vec();
        let [q1, median, q3] = [0.25, 0.5, 0.75].map(|p| quantile(&mut scratch, p));
        Descriptives {
            moments,
            min: values.iter().copied().fold(f64::NAN, f64::min),
            q1,
            median,
            q3,
            max: values.iter().copied().fold(f64::NAN, f64::max),
            skewness: if n > 2.0 && sd > 0.0 { skewness } else { f64::NAN },
            kurtosis: if n > 3.0 && sd > 0.0 { kurtosis } else { f64::NAN },
        }
    }
}

/// How far predictions are from what was observed.
#[derive(Debug, Clone, Copy)]
pub struct Accuracy {
    pub n: f64,
    /// The sum of the weights.
    pub weight: f64,
    pub mean: f64,
    pub ss_total: f64,
    pub ss_error: f64,
    pub mae: f64,
}

impl Accuracy {
    pub fn of(observed: &[f64], predicted: &[f64], weights: Option<&[f64]>) -> Accuracy {
        let total = |term: &dyn Fn(usize) -> f64| {
            sum(&(0..observed.len())
                .map(|row| weights.map_or(1.0, |weights| weights[row]) * term(row))
                .collect::<Vec<_>>())
        };
        let weight = weights.map_or(observed.len() as f64, sum);
        let mean = observed[0] + total(&|row| observed[row] - observed[0]) / weight;
        let miss = |row: usize| observed[row] - predicted[row];
        let (ss_total, ss_error) = (total(&|row| (observed[row] - mean).powi(2)), total(&|row| miss(row).powi(2)));
        Accuracy {
            n: observed.len() as f64,
            weight,
            mean,
            ss_total,
            ss_error,
            mae: total(&|row| miss(row).abs()) / weight,
        }
    }

    /// The proportionate reduction in error.
    pub fn pre(&self) -> f64 {
        if self.ss_total > 0.0 { 1.0 - self.ss_error / self.ss_total } else { f64::NAN }
    }

    pub fn rmse(&self) -> f64 {
        (self.ss_error / self.weight).sqrt()
    }
}
