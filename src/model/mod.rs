//! From a formula to a fitted model: formula → rows used → levels → design → fit → predict.

mod equation;
mod formula;
mod influence;
mod linear;
mod prediction;
mod sample;

pub use equation::Equation;
pub use formula::Formula;
pub use influence::{Influence, Measure};
pub use linear::{Linear, Method, Selected};
pub use prediction::Predictions;
pub use sample::{Coefficient, ModelTerm, Sample};

use crate::data::Frame;
use crate::runtime::Finding;

#[derive(Debug)]
pub enum Model {
    Linear(Box<Linear>),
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
            Model::Typed(_) => None,
        }
    }

    /// The same, with the terms that selection left out.
    pub fn offered(&self) -> Option<&Sample> {
        match self {
            Model::Linear(linear) => {
                Some(linear.selected.as_ref().map_or(&linear.sample, |selected| &selected.candidates))
            }
            Model::Typed(_) => None,
        }
    }

    pub fn outcome_label(&self) -> &str {
        match self {
            Model::Linear(linear) => &linear.sample.outcome.label,
            Model::Typed(equation) => &equation.outcome.text,
        }
    }

    /// The columns that a prediction needs.
    pub fn inputs(&self) -> Vec<&str> {
        match self {
            Model::Linear(linear) => linear.sample.inputs_of(&linear.retained()),
            Model::Typed(equation) => equation.inputs(),
        }
    }

    /// The rows that the model was fitted to.
    pub fn fitted_rows(&self) -> Option<Frame> {
        self.sample().map(Sample::fitted_rows)
    }
}
