//! From a formula to a fitted model: formula → rows used → levels → design → fit → predict.

mod aliasing;
mod equation;
mod errors;
mod folds;
mod formula;
mod influence;
mod input;
mod linear;
mod logistic;
mod prediction;
mod sample;

pub use equation::Equation;
pub use errors::{ErrorRequest, check_draws};
pub use folds::{Folds, Unseen};
pub use formula::Formula;
pub use influence::{Influence, Measure};
pub use input::{Coding, Input};
pub use linear::{AIC_PENALTY, Linear, Method, Selected};
pub use logistic::{Logistic, Outcomes, nagelkerke};
pub use prediction::Predictions;
pub use sample::{Coefficient, ModelTerm, Sample};

use crate::data::Frame;
use crate::runtime::Finding;
use crate::stats::least_squares::Fit;

#[derive(Debug)]
pub enum Model {
    Linear(Box<Linear>),
    Logistic(Box<Logistic>),
    Typed(Equation),
}

impl Finding for Model {
    fn is_model(&self) -> bool {
        true
    }
}

impl Model {
    /// The rows and terms behind a model that was fitted to data.
    pub fn sample(&self) -> Option<&Sample> {
        match self {
            Model::Linear(linear) => Some(&linear.sample),
            Model::Logistic(logistic) => Some(&logistic.sample),
            Model::Typed(_) => None,
        }
    }

    /// The same, with the terms that selection left out.
    pub fn offered(&self) -> Option<&Sample> {
        match self {
            Model::Linear(linear) => Some(&linear.offered),
            Model::Logistic(logistic) => Some(&logistic.offered),
            Model::Typed(_) => None,
        }
    }

    /// How its terms were chosen.
    pub fn method(&self) -> Method {
        match self {
            Model::Linear(linear) => linear.method,
            Model::Logistic(logistic) => logistic.method,
            Model::Typed(_) => Method::Enter,
        }
    }

    pub fn is_separated(&self) -> bool {
        matches!(self, Model::Logistic(logistic) if !logistic.fitted.diverging.is_empty())
    }

    /// The coefficients, if they were estimated and are finite.
    pub fn fit(&self) -> Option<&Fit> {
        match self {
            Model::Linear(linear) => Some(&linear.fit),
            Model::Logistic(logistic) => (!self.is_separated()).then_some(&logistic.fitted.fit),
            Model::Typed(_) => None,
        }
    }

    pub fn outcome_label(&self) -> &str {
        match self {
            Model::Typed(equation) => &equation.outcome.text,
            fitted => fitted.sample().map_or("", |sample| &sample.outcome.label),
        }
    }

    /// What its predictions are.
    pub fn prediction_label(&self) -> String {
        match self {
            Model::Logistic(logistic) => format!("Probability of {}", logistic.event()),
            other => format!("Predicted {}", other.outcome_label()),
        }
    }

    /// The columns that a prediction needs.
    pub fn inputs(&self) -> Vec<&str> {
        match self {
            Model::Linear(linear) => linear.sample.inputs_of(&linear.retained()),
            Model::Logistic(logistic) => logistic.sample.inputs(),
            Model::Typed(equation) => equation.inputs(),
        }
    }

    /// The rows that the model was fitted to.
    pub fn fitted_rows(&self) -> Option<Frame> {
        self.sample().map(Sample::fitted_rows)
    }
}
