//! The only code that changes the environment. Whatever can fail is checked before anything changes.

use std::sync::Arc;

use indexmap::IndexMap;

use super::dispatch::Done;
use crate::data::{Column, NO_CODE};
use crate::diagnostic::{Result, fail};
use crate::files::atomic::{self, Existing};
use crate::render::figure;
use crate::report::Block;
use crate::report::figure::Figure;
use crate::runtime::{Analysis, Change, Environment, Value};
use std::io::Write;

/// Refuses to let a value or a result push a dataset out.
fn check_binding(environment: &Environment, name: &str, is_data: bool) -> Result<()> {
    if !is_data && environment.dataset(name).is_some() {
        fail!("name_taken", "`{name}` is the name of a dataset"; "Choose another name, so that the data is not lost.");
    }
    Ok(())
}

pub(super) fn bind(environment: &mut Environment, name: &str, value: Value) -> Result<()> {
    check_binding(environment, name, matches!(value, Value::Data(_)))?;
    environment.names.insert(name.into(), value);
    Ok(())
}

pub(super) fn apply(
    environment: &mut Environment,
    done: Done,
    sandbox: Option<&crate::files::Sandbox>,
) -> Result<Arc<Analysis>> {
    let Done { analysis, mut changes, name, streams_used } = done;
    let analysis = Arc::new(analysis);
    changes.extend(name.map(|name| Change::Bind(name, Value::Result(analysis.clone()))));
    for change in &changes {
        if let Change::Bind(name, value) = change {
            check_binding(environment, name, matches!(value, Value::Data(_)))?;
        }
    }
    if sandbox.is_none() {
        save_figures(&analysis, environment.settings.digits)?;
    }
    environment.stream.number += streams_used;
    // For each dataset and new column: the values so far, and where each row's value is among them.
    let mut saved: IndexMap<(String, String), (Column, Vec<u32>)> = IndexMap::new();
    for change in changes {
        match change {
            Change::Bind(name, value) => drop(environment.names.insert(name, value)),
            Change::Use(name) => environment.current = Some(name),
            Change::Append(name, rows) => match environment.names.get_mut(&name) {
                Some(Value::Data(data)) => Arc::make_mut(data).append(&rows),
                _ => drop(environment.names.insert(name, Value::Data(Arc::new(rows)))),
            },
            Change::Seed(seed) => environment.stream = crate::stats::random::Stream { seed, number: 0 },
            // These are for the session itself.
            Change::Run(_) | Change::Read(_) | Change::Wrote(_) => {}
            Change::Undo => crate::runtime::Undo::take_back(environment),
            Change::Settings(settings) => environment.settings = settings,
            Change::Save { rows, name, values } => {
                let (all, positions) =
                    saved.entry((rows.name, name)).or_insert_with(|| (values.blank(0), vec![NO_CODE; rows.data.len()]));
                rows.rows.iter().enumerate().for_each(|(at, row)| positions[row] = (all.len() + at) as u32);
                all.extend(&values);
            }
        }
    }
    for ((dataset, name), (values, positions)) in saved {
        if let Some(Value::Data(data)) = environment.names.get_mut(&dataset) {
            Arc::make_mut(data)
                .columns
                .insert(name, values.gather(&positions).with_meta(|meta| meta.saved_from_model = true));
        }
    }
    if analysis.findings.iter().any(Option::is_some) {
        environment.latest_result = Some(analysis.clone());
    }
    if crate::commands::is_analysis(analysis.command) {
        environment.latest_analysis = Some(analysis.clone());
    }
    if analysis.is_model() {
        environment.latest_model = Some(analysis.clone());
    }
    Ok(analysis)
}

fn save_figures(analysis: &Analysis, digits: usize) -> Result<()> {
    for block in analysis.sections.iter().flat_map(|section| &section.report.blocks) {
        let Block::Figure(drawing @ Figure { file: Some(path), .. }) = block else { continue };
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        atomic::write(path, Existing::Replace, |out| out.write_all(&figure::file(drawing, digits, &ending)?))?;
    }
    Ok(())
}
