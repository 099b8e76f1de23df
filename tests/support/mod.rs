//! Ways to run a script, shared by the test programs.

#![allow(dead_code, reason = "each test program uses only some of them")]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use statscript::{Failure, Session, Source};

pub fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

/// Each result as JSON, and the mistake that ended the script if there was one.
pub fn run_in(folder: &Path, script: &str) -> (Vec<Value>, Option<Box<Failure>>) {
    let mut results = Vec::new();
    let ran = Session::new().finish(Source::new("test", script).in_folder(folder), |output| {
        let mut line = Vec::new();
        output.write_json(&mut line).unwrap();
        results.push(serde_json::from_slice(&line).unwrap());
    });
    (results, ran.err())
}

/// The last result of a script that must work.
pub fn last_in(folder: &Path, script: &str) -> Value {
    let (mut results, failure) = run_in(folder, script);
    assert!(failure.is_none(), "{script}\n{failure:?}");
    results.pop().unwrap()
}

pub fn last(script: &str) -> Value {
    last_in(&root(), script)
}

/// A column of a result's table, with NaN for null.
pub fn column(result: &Value, table: &str, key: &str) -> Vec<f64> {
    let rows = result["tables"][table].as_array().unwrap_or_else(|| panic!("no table {table} in {result}"));
    rows.iter()
        .map(|row| row.get(key).unwrap_or_else(|| panic!("no {key} in {row}")).as_f64().unwrap_or(f64::NAN))
        .collect()
}

#[track_caller]
pub fn assert_close(got: &[f64], want: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| {
        (a.is_nan() && b.is_nan()) || (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(1e-3)
    };
    assert!(got.len() == want.len() && got.iter().zip(want).all(close), "{got:?} is not {want:?}");
}

/// The program, with a fixed screen and no input.
pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_statscript"));
    command.env("COLUMNS", "88").env("TERM", "xterm").env_remove("NO_COLOR").stdin(Stdio::null());
    command
}

/// The program under a shell's `limits`. `STATSCRIPT_BINARY` names another build to run.
#[cfg(unix)]
pub fn capped_program(limits: &str) -> Command {
    let mut command = Command::new("sh");
    let binary = std::env::var_os("STATSCRIPT_BINARY").unwrap_or(env!("CARGO_BIN_EXE_statscript").into());
    command.arg("-c").arg(format!("{limits}; exec \"$0\" \"$@\"")).arg(binary).stdin(Stdio::null());
    // Each thread reserves address space, which a cap counts.
    command.env("RAYON_NUM_THREADS", "2");
    command
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
