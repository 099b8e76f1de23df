//! The states that the data was in before its latest changes. They share its columns.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Environment, Value};
use crate::data::Dataset;

const MOST_STEPS: usize = 50;
/// Older steps are forgotten once only they keep this many values in memory.
const MOST_VALUES: usize = 100_000_000;

#[derive(Debug, Clone, Default)]
pub struct Undo {
    /// Old data takes memory, so a script that never says `undo` keeps none.
    pub is_kept: bool,
    steps: Vec<Arc<Step>>,
    /// How often the steps have changed.
    revision: u64,
}

#[derive(Debug)]
pub struct Step {
    /// The first line of what made the change.
    pub statement: String,
    pub datasets: IndexMap<String, Arc<Dataset>>,
    pub current: Option<String>,
    replaced_values: usize,
    revision: u64,
}

fn datasets(environment: &Environment) -> impl Iterator<Item = (&String, &Arc<Dataset>)> {
    environment
        .names
        .iter()
        .filter_map(|(name, value)| if let Value::Data(data) = value { Some((name, data)) } else { None })
}

impl Undo {
    pub fn latest(&self) -> Option<&Step> {
        self.steps.last().map(Arc::as_ref)
    }

    pub fn before(environment: &Environment) -> Option<Step> {
        environment.undo.is_kept.then(|| Step {
            statement: String::new(),
            datasets: datasets(environment).map(|(name, data)| (name.clone(), data.clone())).collect(),
            current: environment.current.clone(),
            replaced_values: 0,
            revision: environment.undo.revision,
        })
    }

    /// Keeps the state from `before` a statement, if that changed the data and took no steps of its own.
    pub fn after(environment: &mut Environment, before: Option<Step>, statement: &str) {
        let Some(mut step) = before.filter(|step| step.revision == environment.undo.revision) else { return };
        let mut has_changed = false;
        for (name, now) in datasets(environment) {
            match step.datasets.get(name) {
                Some(old) if Arc::ptr_eq(old, now) => continue,
                Some(old) => step.replaced_values += old.len() * old.columns_not_shared_with(now),
                None => {}
            }
            has_changed = true;
        }
        if has_changed {
            step.statement = statement.lines().next().unwrap_or_default().into();
            environment.undo.push(step);
        }
    }

    fn push(&mut self, step: Step) {
        self.steps.push(Arc::new(step));
        self.revision += 1;
        let values = |steps: &[Arc<Step>]| steps.iter().map(|step| step.replaced_values).sum::<usize>();
        while self.steps.len() > MOST_STEPS || (self.steps.len() > 1 && values(&self.steps) > MOST_VALUES) {
            self.steps.remove(0);
        }
    }

    /// Results and values stay as they are.
    pub fn take_back(environment: &mut Environment) {
        let Some(step) = environment.undo.steps.pop() else { return };
        environment.undo.revision += 1;
        environment.names.retain(|name, value| !matches!(value, Value::Data(_)) || step.datasets.contains_key(name));
        environment.names.extend(step.datasets.iter().map(|(name, data)| (name.clone(), Value::Data(data.clone()))));
        environment.current.clone_from(&step.current);
    }
}
