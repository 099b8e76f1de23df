//! The command line, sessions, and the promises that hold for every script.

mod support;

use std::fs;
use std::io::Write;
use std::process::Stdio;

use statscript::{Screen, Session, Source};
use support::{last_in, program, root};

fn stdout(command: &mut std::process::Command) -> String {
    let done = command.output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

#[test]
fn exit_status_tells_a_mistake_from_a_wrong_call() {
    let status = |arguments: &[&str]| program().args(arguments).output().unwrap().status.code();
    assert_eq!(status(&["-e", "assert 1 < 2"]), Some(0));
    assert_eq!(status(&["-e", "assert 1 > 2"]), Some(1));
    assert_eq!(status(&["absent.stat"]), Some(2));
    assert_eq!(status(&["--format", "braille"]), Some(2));
}

#[test]
fn piped_input_is_a_script_even_without_a_final_line_break() {
    let mut child = program().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"let k = 6\nprint k *\n 7").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"42\n");
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let mut child =
        program().args(["--format", "json", "-e", "print 1..300000"]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn colour_is_only_used_when_wanted() {
    let script = ["-e", "example voice\nregress deepness ~ height"];
    assert!(!stdout(program().args(script)).contains('\x1b'));
    assert!(stdout(program().args(script).args(["--color", "always"])).contains('\x1b'));
}

#[test]
fn escape_codes_in_data_never_reach_the_terminal() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.csv"), "na\x1b[1mme,x\n\x1b]0;title\x07 and some more words,1\nb,2\n").unwrap();
    let done = program()
        .current_dir(&folder)
        .args(["-e", "load \"f.csv\"\nshow\ncolumns\ndescribe nothing"])
        .output()
        .unwrap();
    assert!(!done.stdout.is_empty() && ![done.stdout, done.stderr].concat().contains(&0x1b));
}

#[test]
fn a_narrow_screen_splits_tables_and_keeps_every_number() {
    let mut outputs = Vec::new();
    Session::new()
        .run(Source::new("", "example mtcars\nregress mpg ~ wt + hp"), |output| outputs.push(output))
        .unwrap();
    let [wide, narrow] = [200, 44].map(|width| outputs[1].text(Screen { width, ..Screen::default() }));
    assert!(narrow.lines().all(|line| line.chars().count() <= 44), "{narrow}");
    assert!(wide.split_whitespace().filter(|word| word.parse::<f64>().is_ok()).all(|number| narrow.contains(number)));
}

#[test]
fn a_failed_statement_changes_nothing() {
    let mut session = Session::new();
    let mut run = |script: &str| session.run(Source::new("", script), drop).is_ok();
    assert!(run("example voice\nlet k = 1"));
    assert!(!run("compute height = 0, other = nothing"));
    assert!(!run("for i in 1..3\nlet k = 5\ncompute height = i\nassert i < 3\nend"));
    assert!(run("assert k == 1 and mean(height) == 64.5"));
}

#[test]
fn a_prompt_waits_for_unfinished_statements() {
    for text in ["print 1 +", "print (1", "data d", "data d\nx y\n1 2", "for i in 1..3\nprint i", "print 1, \\"] {
        assert!(Session::is_unfinished(text), "{text}");
    }
    assert!(Session::is_unfinished(&format!("if true\ndata d\nx y\n{}3 4", "1 2\n".repeat(50))));
    for text in ["print 1", "regress y ~ .", "data d\nx\n1\nend", "print )"] {
        assert!(!Session::is_unfinished(text), "{text}");
    }
}

/// Several megabytes, with gaps, quoted line breaks and a column that turns to text late.
fn large_file() -> String {
    let mut state = 7u64;
    let mut random = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f64 / 16_384.0
    };
    let row = |at: usize| {
        let (a, b, c) = (random(), random(), random());
        let gap = if at.is_multiple_of(97) { String::new() } else { format!("{c:.4}") };
        format!(
            "{:.3},{a:.5},{b},{gap},\"g{},\n{}\",{}\n",
            a - b + c + random(),
            at % 20,
            at % 20,
            if at == 89_990 { "x" } else { "07" }
        )
    };
    "y,a,b,c,g,late\n".to_string() + &(0..90_000).map(row).collect::<String>()
}

#[test]
fn digits_do_not_depend_on_the_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.csv"), large_file()).unwrap();
    let script = "load \"f.csv\"\nregress y ~ a * b + c + g method=stepwise\nregress y ~ poly(a, 4)\ncorrelate y a c\ncorrelate y c method=kendall\ndescribe b";
    let on = |threads| {
        stdout(
            program().current_dir(&folder).env("RAYON_NUM_THREADS", threads).args(["--format", "json", "-e", script]),
        )
    };
    assert_eq!(on("1"), on("5"));
    let counted = last_in(folder.path(), "load \"f.csv\"\nprint count(y), count(c), sum(late == \"07\")");
    assert_eq!(counted["values"], serde_json::json!([90_000, 89_072, 89_999]));
}

#[test]
fn the_example_scripts_run() {
    let scripts: Vec<_> = fs::read_dir(root().join("scripts"))
        .unwrap()
        .flatten()
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|end| end == "stat"))
        .collect();
    assert!(!scripts.is_empty());
    scripts.iter().for_each(|script| assert!(!stdout(program().arg(script)).is_empty()));
}

#[test]
fn the_reference_is_up_to_date() {
    let current = stdout(program().args(["--format", "markdown", "-e", "help all"]));
    let stored = fs::read_to_string(root().join("docs/reference.md")).unwrap();
    assert!(current == stored, "run: cargo run -- --format markdown -e 'help all' > docs/reference.md");
}

#[test]
fn the_manual_runs_as_written() {
    let pages =
        fs::read_dir(root().join("docs")).unwrap().flatten().map(|file| file.path()).chain([root().join("README.md")]);
    let mut blocks = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|end| end == "md")) {
        let (mut session, folder) = (Session::new(), tempfile::tempdir().unwrap());
        fs::copy(root().join("scripts/data/mtcars.csv"), folder.path().join("mtcars.csv")).unwrap();
        for block in fs::read_to_string(&page).unwrap().split("```stat\n").skip(1) {
            let code = block.split("```").next().unwrap();
            let ran = session.run(Source::new(page.display().to_string(), code).in_folder(folder.path()), drop);
            assert!(ran.is_ok(), "{code}\n{ran:?}");
            blocks += 1;
        }
    }
    assert!(blocks > 5);
}

#[test]
fn the_tasks_beside_other_programs_run() {
    let (page, folder) =
        (fs::read_to_string(root().join("docs/other-programs.md")).unwrap(), tempfile::tempdir().unwrap());
    let ours: Vec<&str> =
        page.lines().filter_map(|row| row.split(" | ").nth(1)?.strip_prefix('`')?.strip_suffix('`')).collect();
    fs::copy(root().join("scripts/data/mtcars.csv"), folder.path().join("mtcars.csv")).unwrap();
    assert_eq!(last_in(folder.path(), &ours.join("\n"))["command"], "save");
}

#[test]
fn models_refuse_what_would_be_a_wrong_number() {
    for script in [
        "regress mpg ~ wt * hp + log(wt)\nslopes wt at=hp",
        "regress mpg ~ center(wt) * hp\nslopes hp at=wt values=[3]",
    ] {
        let (_, failure) = support::run_in(&root(), &format!("example mtcars\n{script}"));
        assert!(format!("{failure:?}").contains("bad_model"), "{script}");
    }
    let changed =
        "example mtcars\nregress mpg ~ wt as a\ncompute wt = log(wt)\nregress mpg ~ wt + hp as b\ncompare a b";
    assert_eq!(support::last(changed)["notes"][0]["code"], "not_nested");
}

#[test]
fn letting_go_of_finished_columns_changes_no_result() {
    let script = "simulate n=70000\ncompute a = random_normal(), B = a + random_normal(), c = b * 2\nquietly regress a ~ c\n\
        filter b > 0\ncompute d = c - 1\nsummarize m = mean(d)\npredict into=p\nprint mean(p)";
    let (mut kept, mut released) = (String::new(), String::new());
    Session::new().run(Source::new("test", script), |output| kept += &output.text(Screen::default())).unwrap();
    Session::new().finish(Source::new("test", script), |output| released += &output.text(Screen::default())).unwrap();
    assert_eq!(kept, released);
}
