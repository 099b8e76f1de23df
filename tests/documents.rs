//! Reports, lectures, checks and records, through the program.

mod support;

use std::fs;
use std::path::Path;

use support::{program, root};

/// Whether the call succeeded, and all that it printed.
fn call(folder: &Path, arguments: &[&str]) -> (bool, String) {
    let output = program().current_dir(folder).args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[test]
fn every_format_holds_the_result_and_keeps_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let script = "example mtcars\nregress mpg ~ wt\nprint \"<script>\\\\input\"";
    for (file, markup) in [("a.html", "<script>\\"), ("a.tex", "\\input"), ("a.md", "<script>\\i")] {
        assert!(call(folder.path(), &["-e", script, "-o", file]).0);
        let text = fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(text.contains("37.285") && !text.contains(markup), "{file}");
    }
}

#[test]
fn a_failed_run_keeps_the_earlier_report() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.html"), "earlier").unwrap();
    assert!(!call(folder.path(), &["-e", "example mtcars\ndescribe nothing", "-o", "a.html"]).0);
    assert_eq!(fs::read_to_string(folder.path().join("a.html")).unwrap(), "earlier");
}

#[test]
fn check_lists_each_mistake_and_passes_the_sample_scripts() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.stat"), "example mtcars\ndescribe mgp\nregress mpg ~ wieght").unwrap();
    let (passed, text) = call(folder.path(), &["check", "a.stat"]);
    assert!(!passed && text.contains("mgp") && text.contains("wieght"), "{text}");
    for script in fs::read_dir(root().join("scripts")).unwrap().flatten().map(|file| file.path()) {
        if script.extension().is_some_and(|end| end == "stat") {
            let (passed, text) = call(folder.path(), &["check", script.to_str().unwrap()]);
            assert!(passed, "{text}");
        }
    }
}

#[test]
fn verify_notices_changed_data() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.stat"), "load \"a.csv\"\ndescribe x").unwrap();
    fs::write(folder.path().join("a.csv"), "x\n1\n2\n4\n").unwrap();
    assert!(call(folder.path(), &["record", "a.stat"]).0);
    assert!(call(folder.path(), &["verify", "a.stat"]).0);
    fs::write(folder.path().join("a.csv"), "x\n1\n2\n5\n").unwrap();
    let (passed, text) = call(folder.path(), &["verify", "a.stat"]);
    assert!(!passed && text.contains("a.csv"), "{text}");
}

#[test]
fn a_stored_record_still_verifies() {
    let (passed, text) = call(&root().join("tests/records"), &["verify", "format-1.stat"]);
    assert!(passed, "{text}");
}

#[test]
fn a_report_never_replaces_its_source() {
    let (folder, lecture) = (tempfile::tempdir().unwrap(), "```stat\nprint 1\n```\n");
    fs::write(folder.path().join("a.md"), lecture).unwrap();
    assert!(!call(folder.path(), &["render", "a.md", "-o", "a.md"]).0);
    assert_eq!(fs::read_to_string(folder.path().join("a.md")).unwrap(), lecture);
}

#[test]
fn every_example_renders_in_every_format() {
    let reference = fs::read_to_string(root().join("docs/reference.md")).unwrap();
    let sections = reference.split("\nExample").skip(1).map(|rest| rest.split("\n##").next().unwrap());
    let examples: Vec<&str> = sections.flat_map(|section| section.split("```").skip(1).step_by(2)).collect();
    assert!(examples.len() > 50);
    let formats: [(&str, &[(&str, &str)]); 4] = [
        ("a.html", &[("<table", "</table>"), ("<tr", "</tr>"), ("<td", "</td>"), ("<svg", "</svg>")]),
        ("a.tex", &[("\\begin{", "\\end{"), ("\\toprule", "\\bottomrule")]),
        ("a.md", &[]),
        ("a.docx", &[]),
    ];
    for (file, pairs) in formats {
        for example in &examples {
            let folder = tempfile::tempdir().unwrap();
            let (passed, said) = call(folder.path(), &["-e", example, "-o", file]);
            assert!(passed, "{example}\n{said}");
            let text = String::from_utf8_lossy(&fs::read(folder.path().join(file)).unwrap()).into_owned();
            for (open, close) in pairs {
                assert_eq!(text.matches(open).count(), text.matches(close).count(), "{example}\n{file}: {open}");
            }
        }
    }
}
