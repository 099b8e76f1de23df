//! Everything that a session remembers. Cloning it shares the data.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Analysis, Value};
use crate::data::Frame;
use crate::diagnostic::{Diagnostic, mistake};

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// Decimals shown.
    pub digits: usize,
    pub alpha: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { digits: 3, alpha: 0.05 }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Environment {
    pub names: IndexMap<String, Value>,
    /// The name of the current dataset.
    pub current: Option<String>,
    pub latest_model: Option<Arc<Analysis>>,
    /// The latest that `report` can write up, and the latest that `explain` can.
    pub latest_analysis: Option<Arc<Analysis>>,
    pub latest_result: Option<Arc<Analysis>>,
    pub settings: Settings,
    pub undo: super::Undo,
    /// The next stream of random numbers.
    pub stream: crate::stats::random::Stream,
}

impl Environment {
    pub fn dataset(&self, name: &str) -> Option<Frame> {
        match self.names.get(name)? {
            Value::Data(data) => Some(Frame::new(name, data.clone())),
            _ => None,
        }
    }

    pub fn current_frame(&self) -> Option<Frame> {
        self.dataset(self.current.as_deref()?)
    }

    pub fn names_where(&self, wanted: impl Fn(&Value) -> bool) -> Vec<&str> {
        self.names.iter().filter(|(_, value)| wanted(value)).map(|(name, _)| name.as_str()).collect()
    }

    pub fn no_data() -> Diagnostic {
        mistake!("no_data", "There is no data to work on yet"; "Start with load \"file.csv\", or type a table in with `data`.")
    }
}
