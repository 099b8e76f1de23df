//! What users see, as snapshots: the mistakes in `mistakes/` and the results in `pages/`.
//! After a deliberate change, run with `INSTA_UPDATE=always` and read the difference.

mod support;

use std::path::Path;

fn screen(script: &Path, status: i32) -> String {
    let done =
        support::program().current_dir(script.parent().unwrap()).arg(script.file_name().unwrap()).output().unwrap();
    let (out, errors) = (String::from_utf8(done.stdout).unwrap(), String::from_utf8(done.stderr).unwrap());
    assert_eq!(done.status.code(), Some(status), "{errors}");
    if status == 0 { out + &errors } else { errors }
}

fn snapshot(script: &Path, text: &str) {
    let settings = (script.parent().unwrap(), script.file_stem().unwrap().to_str().unwrap());
    insta::with_settings!({snapshot_path => settings.0, snapshot_suffix => "", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(settings.1, text);
    });
}

#[test]
fn mistakes_give_the_place_the_cause_and_the_fix() {
    insta::glob!("mistakes/*.stat", |script| {
        let text = screen(script, 1);
        assert!(text.contains("help:") && text.contains('^'), "{text}");
        snapshot(script, &text);
    });
}

#[test]
fn results_fit_the_screen() {
    insta::glob!("pages/*.stat", |script| {
        let text = screen(script, 0);
        assert!(text.lines().all(|line| line.chars().count() <= 88) && !text.contains("NaN"), "{text}");
        snapshot(script, &text);
    });
}
