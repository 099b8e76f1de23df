//! Things that must hold for any data, tried on seeded random tables.

mod support;

use proptest::prelude::*;
use support::{assert_close, column, last};

type Row = (f64, f64, f64, u8);

fn rows() -> impl Strategy<Value = Vec<Row>> {
    proptest::collection::vec((-50.0..50.0, 0.0..9.0, -1e3..1e3, 0..2u8), 24..60).prop_map(|mut rows: Vec<Row>| {
        // Both groups get enough rows to be fitted alone.
        rows.iter_mut().take(12).enumerate().for_each(|(at, row)| row.3 = at as u8 % 2);
        rows
    })
}

fn table(rows: &[Row]) -> String {
    let lines: String = rows.iter().map(|(y, a, b, g)| format!("{y} {a} {b} g{g}\n")).collect();
    format!("data d\ny a b g\n{lines}end\n")
}

proptest! {
    #![proptest_config(support::seeded(24))]

    #[test]
    fn sums_of_squares_add_up_and_beta_is_r(rows in rows()) {
        let data = table(&rows);
        let fit = last(&format!("{data}regress y ~ a"));
        let ss = column(&fit, "anova", "ss");
        assert_close(&[ss[0] + ss[1]], &[ss[2]], 1e-13);
        assert_close(&column(&fit, "coefficients", "beta")[1..], &column(&last(&format!("{data}correlate y a")), "correlations", "r"), 1e-11);
    }

    #[test]
    fn row_order_and_units_leave_the_tests_alone(rows in rows()) {
        let moved: Vec<Row> = rows.iter().rev().map(|&(y, a, b, g)| (y * 1e-6, a * 1024.0 + 4096.0, -b, g)).collect();
        let [before, after] = [&rows, &moved].map(|rows| column(&last(&format!("{}regress y ~ a + b + g", table(rows))), "coefficients", "p"));
        assert_close(&before[1..], &after[1..], 1e-9);
    }

    #[test]
    fn by_equals_where_group_by_group(rows in rows()) {
        let fit = |clause: &str| column(&last(&format!("{}regress y ~ center(a) * b {clause}", table(&rows))), "coefficients", "b");
        prop_assert_eq!(fit("by g"), [fit("where g == \"g0\""), fit("where g == \"g1\"")].concat());
    }

    #[test]
    fn counts_equal_repeated_rows(rows in rows()) {
        let repeated: Vec<Row> = rows.iter().flat_map(|row| vec![*row; row.1 as usize]).collect();
        let fit = "regress y ~ z(a) * b + g se=hc3";
        let [counted, spelt] = [format!("{}{fit} counts=floor(a)", table(&rows)), table(&repeated) + fit].map(|script| last(&script));
        for key in ["b", "se"] {
            assert_close(&column(&counted, "coefficients", key), &column(&spelt, "coefficients", key), 1e-10);
        }
    }

    #[test]
    fn best_subsets_beats_every_other_method(rows in rows()) {
        let aic = |method: &str| {
            let terms = "a + b + g + category(k) + log(a + 1) + I(a * b) + sqrt(abs(b))";
            column(&last(&format!("{}compute k = row() % 4\nregress y ~ {terms} method={method} criterion=aic", table(&rows))), "summary", "aic")[0]
        };
        prop_assert!(["forward", "backward", "stepwise"].iter().all(|method| aic("subsets") <= aic(method) + 1e-9));
    }

    #[test]
    fn a_partial_correlation_has_the_t_of_its_coefficient(rows in rows()) {
        let data = table(&rows);
        let partial = column(&last(&format!("{data}correlate y a control=[b, g]")), "correlations", "t");
        assert_close(&partial, &column(&last(&format!("{data}regress y ~ a + b + g")), "coefficients", "t")[1..2], 1e-10);
    }

    #[test]
    fn a_wide_category_fits_as_its_dummies_do(rows in rows()) {
        let data = format!("{}compute k = row() % 15\n", table(&rows));
        let dummies: String = (1..15).map(|level| format!(" + I(k == {level})")).collect();
        let [wide, spelt] = [" + category(k)", &dummies].map(|terms| last(&format!("{data}regress y ~ a{terms}\npredict")));
        for key in ["predicted", "se_mean"] {
            assert_close(&column(&wide, "predictions", key), &column(&spelt, "predictions", key), 1e-12);
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(600))]

    #[test]
    fn no_script_panics_and_every_mistake_has_advice(words in proptest::collection::vec(proptest::sample::select(&WORDS[..]), 1..9)) {
        let script = format!("example voice\n{}", words.join(" "));
        let (_, failure) = support::run_in(&support::root(), &script);
        prop_assert!(failure.as_ref().is_none_or(|failure| failure.help.is_some()), "{script}\n{failure:?}");
    }
}

const WORDS: [&str; 40] = [
    "regress",
    "correlate",
    "print",
    "compute",
    "predict",
    "describe",
    "let",
    "for",
    "if",
    "end",
    "\n",
    "height",
    "deepness",
    "~",
    "+",
    "-",
    "*",
    "^",
    ":",
    "..",
    ".",
    "=",
    "==",
    ",",
    "(",
    ")",
    "[",
    "]",
    "1",
    "0",
    "\"a\"",
    "\"",
    "`",
    "é",
    "where",
    "by",
    "as",
    "in",
    "mean(",
    "not",
];
