//! Past a limit, and when the disk or the memory runs out, the program says so and loses nothing.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::Path;

/// The message of a script that must fail.
fn refusal(folder: &Path, limits: &str, script: &str) -> String {
    fs::write(folder.join("a.stat"), script).unwrap();
    let done =
        support::capped_program(limits).current_dir(folder).args(["--format", "json", "a.stat"]).output().unwrap();
    assert_eq!(done.status.code(), Some(1), "{script:.80}\n{}", String::from_utf8_lossy(&done.stderr));
    let last: serde_json::Value =
        serde_json::from_str(String::from_utf8(done.stdout).unwrap().lines().last().unwrap()).unwrap();
    last["error"]["message"].as_str().unwrap().into()
}

#[test]
fn each_limit_is_named_within_4_gb() {
    let columns = |count: usize| {
        let made: Vec<String> = (0..count).map(|at| format!("x{at} = random_normal()")).collect();
        format!("simulate n=60\ncompute y = row(), {}\n", made.join(", "))
    };
    let numbered = "simulate n=100001\ncompute id = row(), y = id % 7, g = id % 900\n";
    let doubling = |start: &str, step: &str| format!("let s = {start}\nfor i in 1..40\nlet s = {step}\nend");
    for (script, named) in [
        (format!("print {}1{}", "(".repeat(5000), ")".repeat(5000)), "64 levels"),
        ("if true\n".repeat(80) + &"end\n".repeat(80), "64 levels"),
        ("function f(x) = f(x)\nprint f(1)".into(), "100 levels"),
        ("run \"a.stat\"".into(), "32 levels"),
        (format!("{numbered}regress y ~ category(id)"), "4,000 columns"),
        (format!("{numbered}describe y by id"), "100,000 groups"),
        (format!("{numbered}regress y ~ category(g) se=bootstrap reps=1000000"), "too many"),
        ("simulate n=1e9".into(), "50,000,000"),
        ("print 1..1e9".into(), "100,000,000"),
        (columns(41) + "regress y ~ . method=subsets", "40 terms"),
        (columns(4000) + "correlate", "4,000 columns"),
        (doubling("\"ab\"", "\"{s}{s}\""), "1,000,000 bytes"),
        (doubling("[1, 2]", "[s, s]"), "memory"),
        ("regress y ~ (\n".repeat(3000), "never closed"),
    ] {
        let message = refusal(tempfile::tempdir().unwrap().path(), "ulimit -v 4000000; ulimit -t 60", &script);
        assert!(message.contains(named), "{script:.80}: {message}");
    }
}

#[test]
fn values_that_cannot_be_squared_are_refused_wherever_a_variance_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let analyses = [
        "describe x",
        "explore x",
        "normality x",
        "correlate x y",
        "ttest x y",
        "reliability x y",
        "regress y ~ x",
        "plot qq x",
        "plot histogram x",
        "plot heatmap x y",
        "print sd(x)",
        "print variance(x)",
        "print z(x)",
        "print cor(y, x)",
    ];
    for (scale, named) in [("1e300", "too large"), ("1e-200", "too small")] {
        for analysis in analyses {
            let script = format!("simulate n=9\ncompute x = row() * {scale}, y = row() % 4\n{analysis}");
            assert!(refusal(folder.path(), "true", &script).contains(named), "{script}");
        }
    }
}

/// A cap on the size of files stands in for the disk.
#[test]
fn a_full_disk_leaves_the_earlier_file_and_no_draft() {
    for name in ["a.csv", "a.xlsx", "a.sav", "a.parquet"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "earlier").unwrap();
        let script = format!("simulate n=20000\ncompute x = random_normal()\nsave \"{name}\" replace=true");
        assert!(refusal(folder.path(), "trap '' XFSZ; ulimit -f 16", &script).contains("cannot be written"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "earlier");
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
