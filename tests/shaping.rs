//! Preparing data, scripting, and the edges of the analyses. Most scripts here check themselves with `assert`.

mod support;

use std::fs;

use serde_json::json;
use support::{assert_close, column, last, last_in, program, root, run_in};

fn printed(script: &str) -> serde_json::Value {
    last(script)["values"].clone()
}

#[track_caller]
fn mistake(script: &str) -> String {
    let failure = run_in(&root(), script).1.unwrap_or_else(|| panic!("no mistake in {script}"));
    format!("{}: {}", failure.code, failure.message)
}

const PEOPLE: &str = "data d\nid g x\n1 b 5\n2 a NA\n3 b 1\n4 a 5\nend\n";

#[test]
fn rows_keep_their_numbers_through_sorts_and_filters() {
    assert_eq!(printed(&format!("{PEOPLE}sort x g order=descending\nfilter id != 3\nprint row()")), json!([[1, 4, 2]]));
    let saved = "example voice\nquietly regress deepness ~ height\nsort height order=descending\nresiduals into=e\npredict into=p\nprint near(e + p, deepness)";
    assert_eq!(printed(saved), json!([[true, true, true, true]]));
}

const OPPOSED: &str = "data d\nid a b\n1 1 1\n2 2 2\nend\nlabel a values=[1, 2] labels=[\"yes\", \"no\"]\nlabel b values=[1, 2] labels=[\"no\", \"yes\"]\n";

#[test]
fn a_code_never_takes_another_columns_label_unsaid() {
    let note = |then: &str| last(&format!("{OPPOSED}{then}"))["notes"][0]["code"].clone();
    for then in ["reshape long a b", "compute a = b where id == 1", "select b as e\nrename a = b\nuse d\njoin e by a"] {
        assert_eq!(note(then), "label_conflict", "{then}");
    }
    assert_eq!(note("compute a = recode(a, [2], [0])"), "labels_dropped");
    assert_eq!(printed(&format!("{OPPOSED}reshape long a b\nprint text(value)")), json!([["1", "1", "2", "2"]]));
    let shared = format!("{OPPOSED}label a values=[1, 2] labels=[\"x\", \"x\"]\nfilter a == \"x\"");
    assert!(mistake(&shared).starts_with("ambiguous_codes"));
}

#[test]
fn a_loop_can_name_a_column_each_turn() {
    let script = format!(
        "{PEOPLE}for v in [id, x]\nfor k in [2, 3]\ncompute `{{v}}_{{k}}` = v * k\nend\nend\nprint sum(id_2), sum(x_3)"
    );
    assert_eq!(printed(&script), json!([20, 33]));
    assert!(statscript::Session::new().check(statscript::Source::new("test", script)).is_empty());
    assert_eq!(last(&format!("{PEOPLE}compute `{{w}}_z` = x"))["notes"][0]["code"], "unfilled_name");
}

#[test]
fn recoding_functions() {
    let script = format!(
        "{PEOPLE}print recode(x, [5, missing], [9, 0]), text(cut(id, [2, 4])), lag(id), when(x > 2, \"big\", \"small\"), row_sum(id, x), upper(g)"
    );
    let groups = ["under 2", "2 to under 4", "2 to under 4", "4 and over"];
    assert_eq!(
        printed(&script),
        json!([
            [9, 0, 1, 9],
            groups,
            [null, 1, 2, 3],
            ["big", null, "small", "big"],
            [6, null, 4, 9],
            ["B", "A", "B", "A"]
        ])
    );
    assert_eq!(printed(&format!("{PEOPLE}compute before = lag(id) by g\nprint before")), json!([[null, null, 1, 2]]));
    assert_eq!(
        printed("function f(n) = when(n < 2, 1, n * f(n - 1))\nprint f(5), date(2024, 3, 1) - date(\"2024-02-01\")"),
        json!([120, 29])
    );
}

#[test]
fn join_append_and_reshape() {
    let other = "data names\ng label\na first\nc third\nend\n";
    assert_eq!(
        printed(&format!("{other}{PEOPLE}join names by g\nprint label")),
        json!([[null, "first", null, "first"]])
    );
    assert!(mistake(&format!("{PEOPLE}{other}join d by g")).starts_with("repeated_key"));
    assert_eq!(printed(&format!("{other}{PEOPLE}append names\nprint count(), count(x), count(g)")), json!([6, 3, 6]));
    let there_and_back =
        last("example sets\ncompute id = row()\nreshape long set1..set4\nreshape wide by id\nshow set1..set4");
    assert_eq!(there_and_back["tables"], last("example sets\nshow")["tables"]);
}

#[test]
fn a_split_uses_every_row_once() {
    assert_eq!(
        printed(
            "example mtcars\ncompute i = row()\nsplit a b fraction=.75\nappend b\nprint count(a.i), count(b.i), sum(i)"
        ),
        json!([32, 8, 528])
    );
}

/// Recorded results depend on these, so a library's update must not change them.
#[test]
fn the_random_streams_are_pinned() {
    let script = "seed 42\nprint random_integer(1, 1000000), round(random_normal(), 9), round(random_uniform(), 9)";
    insta::assert_snapshot!(printed(script).to_string(), @"[221664,-0.364414132,0.528841795]");
    insta::assert_snapshot!(printed("example mtcars\nsample n=6\nsplit a b\nprint row()").to_string(), @"[[9,17,24,28,32]]");
}

#[test]
fn scripts_run_each_other_and_take_values_from_the_command_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in [
        ("sub/inner.stat", "load \"f.csv\"\nfunction twice(v) = 2 * v"),
        ("sub/f.csv", "x\n4\n"),
        ("self.stat", "run \"self.stat\""),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(last_in(folder.path(), "run \"sub/inner.stat\"\nprint twice(x)")["values"], json!([[8]]));
    assert_eq!(run_in(folder.path(), "run \"self.stat\"").1.unwrap().code, "too_deep");
    assert_eq!(
        program().args(["--set", "k=20", "--set", "who=Ada", "-e", "print \"{who} {k + 1}\""]).output().unwrap().stdout,
        b"Ada 21\n"
    );
}

#[test]
fn counts_equal_repeated_rows() {
    let rows = [(1, 2, 0, 3), (2, 1, 1, 1), (3, 5, 0, 2), (4, 4, 1, 4), (5, 9, 0, 1), (6, 7, 1, 2), (9, 9, 1, 0)];
    let counted: String = rows.iter().map(|(x, y, e, n)| format!("{x} {y} {e} {n}\n")).collect();
    let repeated: String = rows.iter().map(|(x, y, e, n)| format!("{x} {y} {e} 1\n").repeat(*n)).collect();
    for (model, then, table, key) in [
        ("regress y ~ x se=hc3", "", "coefficients", "se"),
        ("logistic e ~ x", "", "coefficients", "se"),
        ("regress y ~ x", "\npredict x=3", "predictions", "pi_low"),
    ] {
        let [a, b] = [(&counted, "counts=n"), (&repeated, "")].map(|(rows, option)| {
            column(&last(&format!("data d\nx y e n\n{rows}end\n{model} {option}{then}")), table, key)
        });
        assert_close(&a, &b, 1e-8);
    }
}

#[test]
fn leaving_one_out_by_refitting_agrees_with_leverage() {
    let rmse = |options: &str| {
        column(
            &last(&format!("example mtcars\nregress mpg ~ wt + hp {options}\ncrossvalidate folds=all")),
            "accuracy",
            "rmse",
        )
    };
    assert_close(&rmse("method=backward remove=.9"), &rmse(""), 1e-12);
}

#[test]
fn input_that_an_analysis_cannot_use_is_named() {
    for (script, expected) in [
        ("regress mpg ~ wt cluster=am where am == 1", "same cluster"),
        ("regress mpg ~ wt weights=wt - 3", "row 1"),
        ("anova mpg ~ cyl * gear", "cyl = 8 and gear = 4"),
        ("ttest mpg ~ cyl", "4, 6 and 8"),
        ("logistic cyl ~ wt", "3 values"),
        ("regress mpg ~ wt + hp\nslopes wt at=hp", "do not interact"),
        ("plot qq am where am == 1", "does not vary"),
    ] {
        let said = mistake(&format!("example mtcars\n{script}"));
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn separation_names_its_term_and_hides_only_its_estimate() {
    let result = last("example mtcars\nlogistic vs ~ wt + category(cyl)");
    assert!(
        result["notes"][0]["code"] == "separation"
            && result["notes"][0]["text"].as_str().unwrap().starts_with("`cyl[8]`"),
        "{}",
        result["notes"]
    );
    assert_eq!(
        column(&result, "coefficients", "b").iter().map(|b| b.is_nan()).collect::<Vec<_>>(),
        [false, false, false, true]
    );
}

#[test]
fn an_unreversed_item_is_pointed_out() {
    let notes = last("example bfi\nreliability C1..C5")["notes"].to_string();
    assert!(
        notes.contains("`C4` runs against") && notes.contains("`C5` runs against") && !notes.contains("`C1` runs"),
        "{notes}"
    );
}

#[test]
fn checks_that_cannot_be_made_leave_the_others() {
    for rows in ["1 2\n2 5\n", "1 2\n2 4\n3 6\n4 8\n", "0 1\n0 2\n1 4\n1 6\n0 2\n"] {
        let checks = last(&format!("data d\nx y\n{rows}end\nregress y ~ x\nassumptions"))["tables"]["checks"].clone();
        assert_eq!(
            (checks.as_array().unwrap().len(), checks[0]["verdict"].as_str()),
            (9, Some("not_applicable")),
            "{rows}"
        );
    }
}

#[test]
fn figures_are_well_formed_and_keep_users_text_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let start = "example mtcars\nrename `<b>&` = wt\nquietly regress mpg ~ `<b>&` * hp\n";
    for kind in [
        "mpg ~ `<b>&` bands=both",
        "box `<b>&` by cyl",
        "histogram `<b>&`",
        "heatmap",
        "matrix mpg `<b>&`",
        "venn",
        "coefficients",
        "interaction",
    ] {
        last_in(folder.path(), &format!("{start}plot {kind} file=\"f.svg\""));
        let svg = fs::read_to_string(folder.path().join("f.svg")).unwrap();
        assert!(
            svg.contains("&lt;b&gt;&amp;")
                && !svg.contains("NaN")
                && resvg::usvg::roxmltree::Document::parse(&svg).is_ok(),
            "{kind}"
        );
    }
    last_in(
        folder.path(),
        "simulate n=200000\ncompute x = random_normal(), y = x + random_normal()\nplot y ~ x file=\"f.svg\"\nplot histogram x file=\"f.png\"",
    );
    assert!(fs::metadata(folder.path().join("f.svg")).unwrap().len() < 200_000);
    assert!(fs::read(folder.path().join("f.png")).unwrap().starts_with(b"\x89PNG"));
}
