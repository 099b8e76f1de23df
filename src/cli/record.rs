//! `statscript record` and `verify`: a script's results and the hashes of its inputs, one JSON
//! object a line. docs/documents.md gives the format.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::diagnostic::count;
use crate::{Output, Session};

const FORMAT: u64 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn path_for(script: &Path) -> PathBuf {
    let mut name = script.as_os_str().to_owned();
    name.push(".record");
    name.into()
}

#[derive(Default)]
pub struct Record {
    pub version: String,
    /// Each file's path from the script's folder, and its SHA-256.
    inputs: IndexMap<String, String>,
    /// Keyed by the statement's text and how many times it has come before, so that moving it changes nothing.
    results: IndexMap<(String, usize), Results>,
    repeats: std::collections::HashMap<String, usize>,
}

#[derive(Default)]
struct Results {
    /// Not stored, since a new comment would then change the file.
    line: Option<usize>,
    tables: IndexMap<String, Vec<Map<String, Value>>>,
}

impl Record {
    pub fn of(session: &Session, folder: &Path, outputs: &[Output]) -> Record {
        let relative = |path: &Path| path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let inputs = session.inputs().filter_map(|(path, hash)| Some((relative(path), hash?.to_string()))).collect();
        let mut record = Record { version: VERSION.into(), inputs, ..Record::default() };
        for output in outputs {
            let mut line = Vec::new();
            let mut result: Value =
                output.write_json(&mut line).ok().and_then(|()| serde_json::from_slice(&line).ok()).unwrap_or_default();
            let mut tables: IndexMap<String, Vec<Map<String, Value>>> =
                serde_json::from_value::<Map<String, Value>>(result["tables"].take())
                    .unwrap_or_default()
                    .into_iter()
                    .map(|(name, rows)| (name, serde_json::from_value(rows).unwrap_or_default()))
                    .collect();
            let cell = |key: &str, value: &Value| Map::from_iter([(key.to_string(), value.clone())]);
            let items = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
            tables.insert(
                "printed".into(),
                result["values"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .flat_map(items)
                    .map(|value| cell("value", &value))
                    .collect(),
            );
            tables.insert(
                "warnings".into(),
                output.warnings().iter().map(|note| cell("code", &note.code.into())).collect(),
            );
            tables.retain(|_, rows| !rows.is_empty());
            if !tables.is_empty() {
                *record.start(output.statement()) = Results { line: Some(output.line()), tables };
            }
        }
        record
    }

    fn start(&mut self, statement: &str) -> &mut Results {
        let repeats = self.repeats.entry(statement.into()).and_modify(|repeats| *repeats += 1).or_default();
        self.results.entry((statement.into(), *repeats)).or_default()
    }

    pub fn size(&self) -> String {
        format!("{} and {}", count(self.results.len(), "result"), count(self.inputs.len(), "input"))
    }

    pub fn write(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        writeln!(out, "{}", json!({"format": FORMAT, "statscript": self.version}))?;
        self.inputs.iter().try_for_each(|(path, hash)| writeln!(out, "{}", json!({"input": path, "sha256": hash})))?;
        for ((statement, _), results) in &self.results {
            writeln!(out, "{}", json!({ "statement": statement }))?;
            let mut rows = results
                .tables
                .iter()
                .flat_map(|(table, rows)| rows.iter().map(move |row| json!({"table": table, "row": row})));
            rows.try_for_each(|row| writeln!(out, "{row}"))?;
        }
        Ok(())
    }

    /// The error finishes "The record …".
    pub fn read(text: &str) -> Result<Record, String> {
        let mut record = Record::default();
        for (number, line) in (1..).zip(text.lines()) {
            let damaged = || format!("is damaged at line {number}. Restore it, or record the script again");
            let entry: Value = serde_json::from_str(line).map_err(|_| damaged())?;
            let text = |key: &str| entry[key].as_str().map(String::from);
            match (
                entry["format"].as_u64(),
                text("input").zip(text("sha256")),
                text("statement"),
                text("table").zip(entry["row"].as_object()),
            ) {
                (Some(FORMAT), ..) if number == 1 => record.version = text("statscript").ok_or_else(damaged)?,
                (Some(_), ..) if number == 1 => {
                    return Err("was written by a newer statscript. Update to verify it".into());
                }
                _ if number == 1 => return Err(damaged()),
                (_, Some((path, hash)), ..) => drop(record.inputs.insert(path, hash)),
                (_, _, Some(statement), _) => _ = record.start(&statement),
                (.., Some((table, row))) => {
                    record.results.last_mut().ok_or_else(damaged)?.1.tables.entry(table).or_default().push(row.clone())
                }
                _ => return Err(damaged()),
            }
        }
        if record.version.is_empty() { Err("is empty. Record the script again".into()) } else { Ok(record) }
    }

    /// How the inputs differ in `now`. A run that stopped early has not read them all.
    pub fn input_changes(&self, now: &Record, finished: bool) -> Vec<String> {
        let changed = now.inputs.iter().filter(|(path, hash)| self.inputs.get(*path) != Some(hash));
        let changed = changed.map(|(path, _)| {
            format!("{path} {}.", if self.inputs.contains_key(path) { "has changed" } else { "is a new input" })
        });
        changed
            .chain(
                self.inputs
                    .keys()
                    .filter(|path| finished && !now.inputs.contains_key(*path))
                    .map(|path| format!("{path} is no longer read.")),
            )
            .collect()
    }

    pub fn result_changes(&self, now: &Record) -> Vec<String> {
        const MOST_CELLS: usize = 12;
        let brief = |statement: &str| statement.lines().next().unwrap_or_default().to_string();
        let mut changes = Vec::new();
        for (key, new) in &now.results {
            let mut moved = self.results.get(key).map_or_else(|| vec!["is new".into()], |old| old.moved(new));
            if moved.len() > MOST_CELLS {
                let more = moved.split_off(MOST_CELLS).len();
                moved.push(format!("and {}", count(more, "more change")));
            }
            changes.extend(
                (!moved.is_empty()).then(|| format!("Line {}: {}", new.line.unwrap_or_default(), brief(&key.0))),
            );
            changes.extend(moved.into_iter().map(|change| format!("  {change}")));
        }
        changes.extend(
            self.results
                .keys()
                .filter(|key| !now.results.contains_key(*key))
                .map(|(statement, _)| format!("No longer there: {}", brief(statement))),
        );
        changes
    }
}

impl Results {
    /// A table or column that only a later version adds is no change.
    fn moved(&self, now: &Results) -> Vec<String> {
        let mut moved = Vec::new();
        let new_warnings = now.tables.get_key_value("warnings").filter(|_| !self.tables.contains_key("warnings"));
        moved.extend(new_warnings.map(|(_, rows)| format!("has {}", count(rows.len(), "new warning"))));
        for (table, old_rows) in &self.tables {
            let new_rows = now.tables.get(table).map_or(&[][..], Vec::as_slice);
            moved.extend(
                (old_rows.len() != new_rows.len())
                    .then(|| format!("{table}: from {} to {}", count(old_rows.len(), "row"), new_rows.len())),
            );
            for (at, (old, new)) in old_rows.iter().zip(new_rows).enumerate() {
                let label = old.values().find(|value| value.is_string()).map_or_else(
                    || if old_rows.len() > 1 { format!("[{}]", at + 1) } else { String::new() },
                    |label| format!("[{label}]"),
                );
                let size = old
                    .values()
                    .filter_map(Value::as_f64)
                    .fold(if old.len() == 1 { 0.01 } else { 0.0 }, |size: f64, value| size.max(value.abs()));
                let cells = old.iter().map(|(key, before)| (key, before, new.get(key).unwrap_or(&Value::Null)));
                moved.extend(
                    cells
                        .filter(|(key, before, after)| !is_same(key, before, after, size))
                        .map(|(key, before, after)| format!("{table}.{key}{label}: from {before} to {after}")),
                );
            }
        }
        moved
    }
}

/// Rounding differs between machines: in the last digits of a number, and wholly in a number that
/// should be 0 beside others of this `size`. A tiny p magnifies it.
fn is_same(key: &str, before: &Value, after: &Value, size: f64) -> bool {
    let (share, floor) = if key == "p" || key.ends_with("_p") { (1e-6, 0.0) } else { (1e-9, 1e-12 * size) };
    before
        .as_f64()
        .zip(after.as_f64())
        .map_or(before == after, |(a, b)| (a - b).abs() <= (share * a.abs().max(b.abs())).max(floor))
}
