//! `undo`, `history`, and what is generated for other programs.

mod support;

use serde_json::json;
use statscript::{Session, Source};
use support::{last, program, root};

#[test]
fn undo_goes_back_one_change_at_a_time_and_keeps_results() {
    let script = "example mtcars\nfilter am == 1\nfor i in 1..3\n compute mpg = mpg + 1\nend\nregress mpg ~ wt as m\n";
    let after = |undone: usize| {
        last(&format!("{script}{}print count(), max(mpg), m.n", "undo\n".repeat(undone)))["values"].clone()
    };
    assert_eq!([0, 1, 2].map(after), [json!([13, 36.9, 13]), json!([13, 33.9, 13]), json!([32, 33.9, 13])]);
    assert_eq!(support::run_in(&root(), "example voice\nundo\nundo").1.unwrap().code, "nothing_to_undo");
    assert_eq!(support::run_in(&root(), "example voice\nif true\ndrop height\nundo\nend").1.unwrap().line, 4);
    assert!(Session::new().check(Source::new("test", "example voice\ndrop height\nundo\ndescribe height")).is_empty());
}

#[test]
fn a_saved_history_gives_the_sessions_results_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    std::fs::copy(root().join("scripts/data/mtcars.csv"), folder.path().join("cars.csv")).unwrap();
    let (mut session, mut shown) = (Session::new(), Vec::new());
    session.set("who", "a \"b\" {c}");
    for entry in [
        "data d\nx\n1\nend\nload \"cars.csv\"",
        "sample n=20\ndescribe nothing",
        "for i in 1..2\n  compute e = random_normal()\nend",
        "drop e\nundo\nhelp undo\nfunction f(a) = a * 2",
        "history file=\"sub/work.stat\"",
        "print who, f(sum(e * mpg))",
        "history file=\"sub/work.stat\" replace=true",
    ] {
        let _ = session.run(Source::new("entry", entry).in_folder(folder.path()), |output| shown.push(output));
    }
    let printed = shown.iter().find(|output| output.command() == "print").unwrap().text(Default::default());
    let rerun = program().arg(folder.path().join("sub/work.stat")).output().unwrap();
    assert!(String::from_utf8(rerun.stdout).unwrap().ends_with(&printed), "{}", String::from_utf8_lossy(&rerun.stderr));
}

#[test]
fn a_teachers_lesson_is_checked() {
    assert!(program().args(["learn", "--check"]).output().unwrap().status.success());
    let folder = tempfile::tempdir().unwrap();
    let lesson = folder.path().join("mine.md");
    std::fs::write(&lesson, "Add.\n\n```stat answer\nprint 1 + 1\n```\n\n```stat check\nprint 3\n```\n").unwrap();
    let checked = program().args(["learn", "--check"]).arg(lesson).output().unwrap();
    assert!(String::from_utf8(checked.stderr).unwrap().contains("mine.md:4"));
}

#[test]
fn shells_and_editors_get_the_declared_words() {
    let printed = |arguments: &[&str]| String::from_utf8(program().args(arguments).output().unwrap().stdout).unwrap();
    assert!(
        ["bash", "zsh", "fish", "powershell"].iter().all(|shell| printed(&["completions", shell]).contains("verify"))
    );
    let grammar: serde_json::Value = serde_json::from_str(&printed(&["grammar"])).unwrap();
    assert!(
        ["|crossvalidate|", "|row_mean|", "|posthoc"].iter().all(|word| grammar["patterns"].to_string().contains(word))
    );
}
