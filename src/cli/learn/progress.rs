//! How many tasks of each lesson have been done. It is kept between runs, where that is possible.

use std::collections::BTreeMap;

use crate::cli::prompt::own_file;
use crate::files::atomic::{self, Existing};

const FILE: &str = "lessons.json";

fn stored() -> BTreeMap<String, usize> {
    own_file(FILE).and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok()).unwrap_or_default()
}

pub fn of(lesson: &str) -> usize {
    stored().get(lesson).copied().unwrap_or(0)
}

/// Says whether it could be kept.
pub fn keep(lesson: &str, done: usize) -> bool {
    let mut all = stored();
    all.insert(lesson.into(), done);
    own_file(FILE).is_some_and(|file| {
        atomic::write(&file, Existing::Replace, |out| Ok(serde_json::to_writer(out, &all)?)).is_ok()
    })
}
