//! The result of a statement, kept as a value.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use crate::data::Dataset;
use crate::report::{Section, merged_tables};

/// The numbers behind a report, for the commands that build on a result.
pub trait Finding: Any + Send + Sync + std::fmt::Debug {
    /// Whether `predict` and its kin default to this.
    fn is_model(&self) -> bool {
        false
    }
}

impl dyn Finding {
    pub fn downcast<T: Finding>(finding: &Arc<dyn Finding>) -> Option<Arc<T>> {
        (finding.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

#[derive(Debug)]
pub struct Analysis {
    pub command: &'static str,
    pub sections: Vec<Section>,
    /// One for each section.
    pub findings: Vec<Option<Arc<dyn Finding>>>,
    tables: OnceLock<Vec<(&'static str, Arc<Dataset>)>>,
}

impl Analysis {
    pub fn new(command: &'static str, sections: Vec<Section>, findings: Vec<Option<Arc<dyn Finding>>>) -> Self {
        Self { command, sections, findings, tables: OnceLock::new() }
    }

    pub fn tables(&self) -> &[(&'static str, Arc<Dataset>)] {
        let datasets =
            || merged_tables(&self.sections).iter().map(|table| (table.key, Arc::new(table.to_dataset()))).collect();
        self.tables.get_or_init(datasets)
    }

    pub fn is_model(&self) -> bool {
        self.findings.iter().flatten().any(|finding| finding.is_model())
    }
}
