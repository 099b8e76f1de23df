//! Checks results against R's and NIST's. `cases/README.md` describes a case.

mod support;

use std::fs;

use serde_json::Value;

/// Tables whose rows have no labels to find them by.
const BY_POSITION: [&str; 6] = ["steps", "outliers", "rows", "predictions", "residuals", "stem"];
const MAY_HAVE_MORE_ROWS: [&str; 5] = ["anova", "posthoc", "checks", "frequencies", "effects"];

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn same(got: &Value, want: &Value, tolerance: f64, floor: f64) -> bool {
    match (got, want) {
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(got, want)| same(got, want, tolerance, floor))
        }
        (_, Value::Number(want)) => {
            let (got, want) =
                (got.as_f64().or(got.as_bool().map(f64::from)).unwrap_or(f64::NAN), want.as_f64().unwrap());
            (got - want).abs() <= floor.max(tolerance * got.abs().max(want.abs()))
        }
        _ => got == want,
    }
}

fn check_table(name: &str, got: &[Value], want: &[Value], tolerance: f64, floor: f64) -> Result<(), String> {
    if got.len() < want.len() || (got.len() > want.len() && !MAY_HAVE_MORE_ROWS.contains(&name)) {
        return Err(format!("{name} has {} rows, not {}", got.len(), want.len()));
    }
    for (position, row) in want.iter().enumerate() {
        let cells = row.as_object().unwrap();
        let labels: Vec<_> =
            cells.iter().filter(|(_, value)| value.is_string() && !BY_POSITION.contains(&name)).collect();
        let labelled = got.iter().find(|found| labels.iter().all(|(key, label)| found[key] == **label));
        let found =
            if labels.is_empty() { &got[position] } else { labelled.ok_or(format!("{name} has no row {labels:?}"))? };
        for (key, value) in cells {
            let floor = if key == "p" || key.ends_with("_p") { 0.0 } else { floor };
            if !found.get(key).is_some_and(|cell| same(cell, value, tolerance, floor)) {
                return Err(format!("{name}[{position}].{key} is {}, not {value}", found[key]));
            }
        }
    }
    Ok(())
}

fn check(case: &Value) -> Result<(), String> {
    let (folder, script) = (tempfile::tempdir().unwrap(), case["script"].as_str().unwrap());
    for file in fs::read_dir(support::root().join("scripts/data")).unwrap().flatten() {
        if script.contains(file.file_name().to_str().unwrap()) {
            fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
    }
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        let (header, body) = text.as_str().unwrap().split_once('\n').unwrap();
        let text = format!("{header}\n{}", body.repeat(case["repeat"].as_u64().unwrap_or(1) as usize));
        let encoding =
            encoding_rs::Encoding::for_label(case["encoding"].as_str().unwrap_or("utf-8").as_bytes()).unwrap();
        fs::write(folder.path().join(name), encoding.encode(&text).0).unwrap();
    }
    let (results, failure) = support::run_in(folder.path(), script);
    let expected = &case["error"];
    let is_expected = failure.as_ref().map_or(expected.is_null(), |failure| {
        let said = format!("{} {}", failure.message, failure.help.as_deref().unwrap_or_default());
        let mentions = items(&expected["mentions"]).iter().all(|word| said.contains(word.as_str().unwrap()));
        expected["line"] == failure.line && mentions && (expected["before_running"] != true || results.is_empty())
    });
    if !is_expected {
        return Err(format!("the mistake is {failure:?}, not {expected}"));
    }
    let codes: Vec<&Value> =
        results.iter().flat_map(|result| items(&result["notes"])).map(|note| &note["code"]).collect();
    if !items(&case["notes"]).iter().all(|code| codes.contains(&code))
        || items(&case["no_notes"]).iter().any(|code| codes.contains(&code))
    {
        return Err(format!("the notes are {codes:?}"));
    }
    let (tolerance, floor) = (case["tolerance"].as_f64().unwrap_or(1e-7), case["floor"].as_f64().unwrap_or(1e-10));
    let last = results.last().unwrap_or(&Value::Null);
    if !case["values"].is_null() && !same(&last["values"], &case["values"], tolerance, floor) {
        return Err(format!("it printed {}, not {}", last["values"], case["values"]));
    }
    let mut tables = case["tables"].as_object().into_iter().flatten();
    tables.try_for_each(|(name, rows)| check_table(name, items(&last["tables"][name]), items(rows), tolerance, floor))
}

fn cases(area: &str) -> Vec<Value> {
    let text = fs::read_to_string(support::root().join(format!("tests/cases/{area}.jsonl"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn check_all(cases: &[Value]) {
    let failures: Vec<String> =
        cases.iter().filter_map(|case| Some(format!("{}\n  {}", case["script"], check(case).err()?))).collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! areas {
    ($($area:ident),*) => {$(
        #[test]
        fn $area() {
            check_all(&cases(stringify!($area)));
        }
    )*};
}

areas!(core, nist, lectures, files, shaping, models, groups, further);

/// Repeating the rows leaves the coefficients as they are, and takes the large jobs' path.
#[test]
fn nist_keeps_13_digits_when_the_data_is_large() {
    let mut cases = cases("nist");
    cases.retain(|case| case["repeat"].is_null());
    for case in &mut cases {
        let rows = case["files"]["f.csv"].as_str().unwrap().lines().count();
        (case["repeat"], case["tolerance"]) = ((60_000 / rows).into(), 1e-13.into());
        case["tables"]["coefficients"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|row| drop(row.as_object_mut().unwrap().remove("se")));
    }
    check_all(&cases);
}
