//! The words of an analysis whose working is short enough to write while it runs.

use super::{Explain, Lesson};
use crate::report::{Prose, Report, prose};
use crate::runtime::Finding;

#[derive(Debug, Default)]
pub struct Narrative {
    pub title: Prose,
    pub working: Vec<Prose>,
    pub meaning: Vec<Prose>,
}

impl Finding for Narrative {}

impl Explain for Narrative {
    fn explain(&self, _: Lesson) -> Report {
        let mut report = Report::titled(prose!("{}, by hand", self.title.clone()));
        report.work(self.working.iter().cloned());
        report.heading(prose!("What it means"));
        self.meaning.iter().for_each(|paragraph| report.say(paragraph.clone()));
        report
    }
}
