//! Runs the program on damaged scripts and files. It may refuse them, but must not panic, hang, run
//! out of 4 GB or let an escape code through.
//!
//! For a long run: `FUZZ_RUNS=20000 FUZZ_SEED=2 cargo test --test fuzz`.

#![cfg(target_os = "linux")]

mod mutate;
#[path = "../support/mod.rs"]
mod support;

use std::fs;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Random;
use support::root;

/// Files to write, and the program's arguments.
type Case = (Vec<(String, Vec<u8>)>, Vec<&'static str>);

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn fuzz(make: impl Fn(&mut Random) -> Case) {
    let mut faults = Vec::new();
    for run in 0..setting("FUZZ_RUNS", 150) {
        let ((files, arguments), folder) =
            (make(&mut Random::seed_from_u64(setting("FUZZ_SEED", 1) << 32 | run)), tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
        let done = support::capped_program("ulimit -v 4000000; ulimit -t 60")
            .current_dir(&folder)
            .args(&arguments)
            .output()
            .unwrap();
        let (shown, errors) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
        if !matches!(done.status.code(), Some(0..=2))
            || [&shown, &errors].iter().any(|text| text.contains('\x1b') || text.contains("panicked"))
        {
            let cause: String = errors
                .lines()
                .skip_while(|line| !line.contains("panicked") && !line.contains("alloc"))
                .take(2)
                .collect();
            faults.push(format!("{} in {} with {arguments:?}: {cause}", done.status, folder.keep().display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// A damaged path must not lead a written file out of the scratch folder.
fn confined(script: String) -> Vec<u8> {
    let writes = |line: &str| line.to_lowercase().contains("save") || line.to_lowercase().contains("file");
    script
        .split('\n')
        .map(|line| if writes(line) { line.replace('/', "") } else { line.into() })
        .collect::<Vec<_>>()
        .join("\n")
        .into()
}

#[test]
fn scripts() {
    let reference = read("docs/reference.md");
    let examples: Vec<&str> =
        reference.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1)).collect();
    let examples: Vec<&str> = examples.into_iter().filter(|example| example.lines().count() > 1).collect();
    let quoted = reference.split('`').filter(|code| code.len() < 30 && !code.contains('\n'));
    let vocabulary: Vec<&str> = examples.iter().flat_map(|example| mutate::tokens(example)).chain(quoted).collect();
    let functions: Vec<&str> = reference
        .lines()
        .filter_map(|row| Some(row.strip_prefix("| ")?.split_once('(')?.0))
        .filter(|name| !name.contains(' '))
        .collect();
    fuzz(|random| {
        let example = examples.choose(random).unwrap();
        let (opening, rest) = example.split_once('\n').unwrap();
        let table = opening
            .strip_prefix("example ")
            .and_then(|name| fs::read_to_string(root().join(format!("scripts/data/{name}.csv"))).ok());
        let mut script = vec![opening.to_string()];
        if let Some(table) = &table {
            let all: Vec<&str> = table.lines().next().unwrap().split(',').map(|name| name.trim_matches('"')).collect();
            let used: Vec<&str> = all.iter().copied().filter(|name| rest.contains(name)).chain([all[0]]).collect();
            script.extend((0..random.random_range(0..3)).map(|_| mutate::spoil(&used, random)));
            let given: Vec<String> = (0..random.random_range(1..4))
                .map(|_| mutate::words(used.choose(random).unwrap(), &["1", "3"], random))
                .collect();
            let call = format!("print {}({})", functions.choose(random).unwrap().replace('\\', ""), given.join(", "));
            script.extend(random.random_bool(0.15).then_some(call));
        }
        script.push(if random.random_bool(0.5) { mutate::words(rest, &vocabulary, random) } else { rest.into() });
        let sequels = [
            "explain",
            "report",
            "predict",
            "assumptions",
            "residuals",
            "crossvalidate",
            "importance",
            "evaluate",
            "plot",
            "plot venn",
            "undo",
        ];
        script.extend((0..random.random_range(0..3)).map(|_| sequels.choose(random).unwrap().to_string()));
        let calls: [&[&str]; 8] =
            [&[], &[], &[], &["--plain"], &["--format", "json"], &["-o", "a.html"], &["-o", "a.tex"], &["check"]];
        (
            vec![("a.stat".into(), confined(script.join("\n")))],
            [calls.choose(random).unwrap(), &["a.stat"][..]].concat(),
        )
    });
}

fn loading(ending: &str, content: Vec<u8>) -> Case {
    let script = format!("load \"a.{ending}\"\ncolumns\nshow\ndescribe");
    (vec![(format!("a.{ending}"), content), ("a.stat".into(), script.into())], vec!["a.stat"])
}

#[test]
fn text_tables() {
    let tables = [
        read("scripts/data/swiss.csv"),
        "Survey\n\nid;x;day\n;(kg);\n007;1.200,5;31.01.2024\n8;-3;1 Feb 24 6:00 PM\nTotal;1197,5;\nSource: us\n".into(),
        "name   age  score\nAl      21    3.5\nBo           12.0\n\"C y\"    9      1\nDé      30    4.0\n".into(),
        ",A,,B,\r\nid,m,s,m,s\r\n\"a\r\nb\",\"1,2\",$3,4%,(5)\r\n\"c\"\"\",NA,,.,1e3\r\n".into(),
        "x\n1,5\n\n1,25\n".into(),
    ];
    fuzz(|random| loading("csv", mutate::bytes(tables.choose(random).unwrap().as_bytes(), random)));
}

#[test]
fn binary_files() {
    let folder = tempfile::tempdir().unwrap();
    let saves = "example penguins\nsample n=12\nlabel year values=[2007] labels=[\"first\"]\nsave \"a.sav\"\nsave \"a.xlsx\"\nsave \"a.parquet\"";
    support::last_in(folder.path(), saves);
    let paths =
        [folder.path(), &root().join("tests/files")].map(|folder| folder.read_dir().unwrap()).into_iter().flatten();
    let mut files: Vec<(String, Vec<u8>)> = paths
        .flatten()
        .map(|file| (file.path().extension().unwrap().display().to_string(), fs::read(file.path()).unwrap()))
        .collect();
    files.retain(|(ending, _)| ending != "md");
    files.sort();
    fuzz(|random| {
        let (ending, content) = files.choose(random).unwrap();
        let is_inside = content.starts_with(b"PK") && random.random_bool(0.8);
        loading(ending, if is_inside { mutate::archive(content, random) } else { mutate::bytes(content, random) })
    });
}

#[test]
fn markdown_and_records() {
    let (deck, lesson) = (read("scripts/correlation-deck.md"), read("lessons/3-error-reduction.md"));
    let stored = ["format-1.stat.record", "format-1.stat", "scores.csv"]
        .map(|name| (name.to_string(), read(&format!("tests/records/{name}")).into_bytes()));
    fuzz(|random| {
        let mut damaged = |text: &str| {
            let vocabulary =
                ["```", "```stat error\n", "---", "`stat ", "> ", "- ", "|", "$", "<b>", "![a](b)", "null", "{}"];
            let text = mutate::words(text, &vocabulary, random);
            if random.random_bool(0.5) { mutate::bytes(text.as_bytes(), random) } else { text.into() }
        };
        let page = |text: Vec<u8>| vec![("a.md".to_string(), confined(String::from_utf8_lossy(&text).into()))];
        let record = vec![
            (stored[0].0.clone(), damaged(str::from_utf8(&stored[0].1).unwrap())),
            stored[1].clone(),
            stored[2].clone(),
        ];
        let (deck, lesson) = (page(damaged(&deck)), page(damaged(&lesson)));
        match random.random_range(0..8) {
            0 => (deck, vec!["render", "a.md", "--slides", "-o", "a.html"]),
            1 => (deck, vec!["render", "a.md", "-o", "a.tex"]),
            2 => (deck, vec!["render", "a.md", "--format", "text"]),
            3 | 4 => (lesson, vec!["learn", "a.md", "--check"]),
            _ => (record, vec!["verify", "format-1.stat"]),
        }
    });
}
