//! Each fitted row's residual, and how far the row pulls the fit.

use std::sync::OnceLock;

use super::{Linear, Sample};
use crate::data::Numbers;
use crate::parallel;
use crate::runtime::choice;
use crate::stats::least_squares::Fit;

choice!(
    pub enum Measure {
        Predicted = "predicted",
        Residual = "residual",
        Standardized = "standardized",
        Studentized = "studentized",
        StudentizedDeleted = "studentized_deleted",
        Leverage = "leverage",
        CenteredLeverage = "centered_leverage",
        Cook = "cook",
        Mahalanobis = "mahalanobis",
        Dffits = "dffits",
    }
);

pub struct Influence<'a> {
    sample: &'a Sample,
    fit: &'a Fit,
    residuals: Numbers,
    /// The residuals times the roots of their weights, so that all have one variance.
    pub scaled: Numbers,
    leverage: OnceLock<Vec<f64>>,
    slack: OnceLock<Vec<f64>>,
}

impl<'a> Influence<'a> {
    pub fn of(linear: &'a Linear) -> Self {
        Self::new(&linear.sample, &linear.fit)
    }

    pub fn new(sample: &'a Sample, fit: &'a Fit) -> Self {
        let residuals =
            Numbers::from(if fit.is_perfect() { vec![0.0; sample.len()] } else { fit.residuals(&sample.design) });
        let scaled = sample.precisions().map_or_else(
            || residuals.clone(),
            |weights| residuals.iter().zip(weights.iter()).map(|(e, weight)| e * weight.sqrt()).collect(),
        );
        Influence { sample, fit, residuals, scaled, leverage: OnceLock::new(), slack: OnceLock::new() }
    }

    fn leverage(&self) -> &[f64] {
        let Influence { sample, fit, .. } = self;
        self.leverage.get_or_init(|| {
            let mut spread = fit.spread(&sample.design);
            sample
                .precisions()
                .iter()
                .for_each(|weights| spread.iter_mut().zip(weights.iter()).for_each(|(h, weight)| *h *= weight));
            // A row that alone determines a coefficient has a leverage of exactly 1.
            spread.into_iter().map(|h| if h > 1.0 - 1e-12 { 1.0 } else { h }).collect()
        })
    }

    /// 1 − h for each row.
    pub fn slack(&self) -> &[f64] {
        let (leverage, precisions) = (self.leverage(), self.sample.precisions());
        let slack = |row: usize| match leverage[row] {
            0.9999..1.0 => {
                self.fit.slack(&self.sample.design, row, precisions.as_ref().map_or(1.0, |weights| weights[row]))
            }
            h => 1.0 - h,
        };
        self.slack.get_or_init(|| parallel::tabulate(leverage.len(), slack))
    }

    pub fn measure(&self, measure: Measure) -> Numbers {
        let Influence { sample, fit, .. } = self;
        let (see, df, n, rank) = (fit.ms_error().sqrt(), fit.df_error(), fit.n, fit.rank());
        let scaled = &self.scaled[..];
        let h = match measure {
            Measure::Predicted => return fit.predict(&sample.design).into(),
            Measure::Residual => return self.residuals.clone(),
            Measure::Standardized => return scaled.iter().map(|e| e / see).collect(),
            _ => self.leverage(),
        };
        let (precisions, total, slack) = (sample.precisions(), fit.products.total_weight(), self.slack());
        let centred = |row: usize| {
            if sample.intercept {
                (h[row] - precisions.as_ref().map_or(1.0, |weights| weights[row]) / total).max(0.0)
            } else {
                h[row]
            }
        };
        let studentized = |row: usize| if h[row] < 1.0 { scaled[row] / (see * slack[row].sqrt()) } else { f64::NAN };
        let deleted = |row: usize| {
            let left = df - studentized(row).powi(2);
            if df > 1.0 && left > 1e-12 * df { studentized(row) * ((df - 1.0) / left).sqrt() } else { f64::NAN }
        };
        let value = |row: usize| match measure {
            Measure::Studentized => studentized(row),
            Measure::StudentizedDeleted => deleted(row),
            Measure::CenteredLeverage => centred(row),
            Measure::Cook => studentized(row).powi(2) * h[row] / (rank * slack[row]),
            Measure::Mahalanobis => (n - 1.0) * centred(row),
            Measure::Dffits => deleted(row) * (h[row] / slack[row]).sqrt(),
            _ => h[row],
        };
        parallel::tabulate(h.len(), value).into()
    }
}
