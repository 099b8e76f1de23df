//! What the commands that build on a model must agree with.

mod support;

use support::{assert_close, column, last};

fn cars(script: &str) -> serde_json::Value {
    last(&format!("example mtcars\n{script}"))
}

fn codes(result: &serde_json::Value) -> Vec<&str> {
    result["notes"].as_array().unwrap().iter().map(|note| note["code"].as_str().unwrap()).collect()
}

#[test]
fn compare_finds_special_cases_however_they_are_written() {
    let change = |small: &str, large: &str| {
        column(
            &cars(&format!("regress mpg ~ {small} as a\nregress mpg ~ {large} as b\ncompare a b")),
            "models",
            "f_change",
        )[1]
    };
    assert_close(&[change("wt", "center(wt) * hp")], &[change("wt", "wt * hp")], 1e-10);
    assert_close(&[change("cyl", "category(cyl)")], &[change("cyl", "cyl + cyl^2")], 1e-10);
    assert!(
        change("wt", "wt * hp") > 0.0
            && change("qsec", "wt * hp").is_nan()
            && change("wt", "0 + wt + hp + qsec").is_nan()
    );
}

#[test]
fn compare_and_plots_follow_a_models_groups() {
    let compared = |clause: &str| {
        let script = format!("regress mpg ~ wt {clause} as a\nregress mpg ~ wt + hp {clause} as b\ncompare a b");
        column(&cars(&script), "models", "p")
    };
    assert_close(&compared("by am"), &[compared("where am == 0"), compared("where am == 1")].concat(), 0.0);
    let folder = tempfile::tempdir().unwrap();
    support::last_in(folder.path(), "example mtcars\nregress mpg ~ wt * hp by am\nplot interaction file=\"lines.svg\"");
    assert!(std::fs::read_to_string(folder.path().join("lines-2.svg")).unwrap().contains("am = 1"));
}

#[test]
fn slopes_at_a_two_valued_number_are_each_groups_own() {
    let own = column(&cars("regress mpg ~ wt by am"), "coefficients", "b");
    assert_close(&column(&cars("regress mpg ~ wt * am\nslopes wt at=am"), "slopes", "b"), &[own[1], own[3]], 1e-12);
    assert_eq!(codes(&cars("regress mpg ~ wt * hp\nslopes wt at=hp values=[900]")), ["extrapolation"]);
}

#[test]
fn a_slope_at_zero_has_its_coefficients_bootstrap_interval() {
    let fit = "regress mpg ~ wt * am se=bootstrap reps=200";
    let slope = column(&cars(&format!("{fit}\nslopes wt at=am")), "slopes", "ci_low")[0];
    assert_close(&[slope], &column(&cars(fit), "coefficients", "ci_low")[1..2], 1e-12);
}

#[test]
fn counted_rows_are_centred_and_dealt_as_the_cases_that_they_stand_for() {
    let rows = [(1, 3, 0, 2), (2, 5, 1, 1), (4, 4, 0, 3), (5, 9, 1, 2), (7, 8, 0, 2), (8, 13, 1, 4), (3, 1, 1, 3)];
    let table = |times: &dyn Fn(usize) -> usize| {
        let lines: String = rows.iter().map(|(x, y, e, k)| format!("{x} {y} {e} {k}\n").repeat(times(*k))).collect();
        format!("data d\nx y e k\n{lines}end\n")
    };
    for (fit, then, table_key, key) in [
        ("regress y ~ z(x)", "", "coefficients", "b"),
        ("regress y ~ x", "crossvalidate folds=4", "accuracy", "rmse"),
        ("regress y ~ x", "crossvalidate folds=all", "accuracy", "r2"),
        ("logistic e ~ x", "crossvalidate folds=all", "accuracy", "mae"),
    ] {
        let [counted, repeated] = [format!("{}{fit} counts=k", table(&|_| 1)), format!("{}{fit}", table(&|k| k))]
            .map(|script| column(&last(&format!("{script}\n{then}")), table_key, key));
        assert_close(&counted, &repeated, 1e-9);
    }
}

/// The answers are from loops over `lm` and `glm` in R 4.5.
#[test]
fn folds_keep_clusters_whole_and_suit_logistic_models() {
    let rmse = |fit: &str| column(&cars(&format!("{fit}\ncrossvalidate folds=all")), "accuracy", "rmse");
    assert_close(&rmse("regress mpg ~ wt cluster=carb"), &[3.472901641775], 1e-9);
    assert_close(&rmse("logistic vs ~ mpg"), &[0.387027570685], 1e-7);
}

#[test]
fn separation_withholds_only_the_probabilities_that_it_spoils() {
    let data = "data d\ny g\n0 a\n1 a\n1 a\n0 b\n0 b\n1 b\n0 c\n0 c\nend\nlogistic y ~ g\n";
    let predicted = last(&format!("{data}predict g=[\"a\", \"b\", \"c\"]"));
    assert_close(&column(&predicted, "predictions", "predicted"), &[2.0 / 3.0, 1.0 / 3.0, f64::NAN], 1e-9);
    assert_eq!(codes(&predicted), ["separation"]);
}

#[test]
fn a_row_that_alone_sets_a_coefficient_is_influential() {
    let checked = cars("regress mpg ~ wt + I(carb == 8)\nassumptions as a\nprint a.verdict[\"influence\"]");
    assert_eq!(checked["values"][0], "concern");
}

/// A repeated column sends the same fit through extended precision.
#[test]
fn a_wide_model_has_the_digits_of_an_extended_one() {
    let columns: Vec<String> = (1..=410).map(|at| format!("x{at} = random_normal()")).collect();
    let fit = |extra: &str| {
        let script =
            format!("simulate n=900\ncompute y = random_normal(), {}\nregress y ~ x1..x410{extra}", columns.join(", "));
        column(&last(&script), "coefficients", "t")[..411].to_vec()
    };
    assert_close(&fit(""), &fit(" + I(2 * x1)"), 1e-10);
}

#[test]
fn backward_selection_sees_what_a_nested_category_was_hiding() {
    let data = "simulate n=60\ncompute class = row() % 6, school = class % 2, y = class + random_normal()\ncategory class school\n";
    let r2 = |fit: &str| column(&last(&format!("{data}regress y ~ {fit}")), "summary", "r2");
    assert_close(&r2("school + class method=backward"), &r2("class"), 1e-12);
    assert_eq!(
        column(&last(&format!("{data}regress y ~ school + class method=backward")), "coefficients", "b").len(),
        6
    );
}

#[test]
fn a_row_of_extreme_leverage_keeps_its_digits() {
    let data = "data d\ny x\n1 1\n3 2\n2 3\n5 4\n4 100000\nend\n";
    let without = last(&format!(
        "{data}regress y ~ x where x < 9 as m\npredict x=100000 as p\nprint (4 - p.predicted) / sqrt(m.see^2 + p.se_mean^2)"
    ));
    let deleted = column(&last(&format!("{data}regress y ~ x\nresiduals")), "residuals", "studentized_deleted")[4];
    assert_close(&[deleted], &[without["values"][0].as_f64().unwrap()], 1e-12);
}
