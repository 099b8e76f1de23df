//! Probabilities and quantiles. The value comes first.

use super::Function;
use crate::stats::distributions::*;

fn standardize([x, mean, sd]: [f64; 3]) -> f64 {
    if sd > 0.0 { (x - mean) / sd } else { f64::NAN }
}

pub(super) const ALL: &[Function] = &[
    Function::new("normal_cdf", &["x", "mean?", "sd?"], "The chance of a normal value below x", |call| {
        call.each(&[0.0, 1.0], |given| normal_cdf(standardize(given)))
    })
    .elsewhere(&["pnorm", "cdf.normal", "normal"]),
    Function::new("normal_tail", &["x", "mean?", "sd?"], "The chance of a normal value above x", |call| {
        call.each(&[0.0, 1.0], |given| normal_tail(standardize(given)))
    }),
    Function::new("normal_quantile", &["p", "mean?", "sd?"], "The normal value with a chance p below it", |call| {
        call.each(&[0.0, 1.0], |[p, mean, sd]| if sd > 0.0 { mean + sd * normal_quantile(p) } else { f64::NAN })
    })
    .elsewhere(&["qnorm", "idf.normal", "invnormal"]),
    Function::new("t_cdf", &["t", "df"], "The chance of a t below this one", |call| {
        call.each(&[], |[t, df]| t_cdf(t, df))
    })
    .elsewhere(&["pt", "cdf.t"]),
    Function::new("t_tail", &["t", "df"], "The chance of a t above this one", |call| {
        call.each(&[], |[t, df]| t_tail(t, df))
    })
    .elsewhere(&["ttail"]),
    Function::new("t_quantile", &["p", "df"], "The t with a chance p below it", |call| {
        call.each(&[], |[p, df]| t_quantile(p, df))
    })
    .elsewhere(&["qt", "idf.t", "invt"]),
    Function::new("f_cdf", &["f", "df1", "df2"], "The chance of an F below this one", |call| {
        call.each(&[], |[f, df1, df2]| f_cdf(f, df1, df2))
    })
    .elsewhere(&["pf", "cdf.f"]),
    Function::new("f_tail", &["f", "df1", "df2"], "The chance of an F above this one", |call| {
        call.each(&[], |[f, df1, df2]| f_tail(f, df1, df2))
    })
    .elsewhere(&["sig.f", "ftail"]),
    Function::new("f_quantile", &["p", "df1", "df2"], "The F with a chance p below it", |call| {
        call.each(&[], |[p, df1, df2]| f_quantile(p, df1, df2))
    })
    .elsewhere(&["qf", "idf.f"]),
    Function::new("chi2_cdf", &["x", "df"], "The chance of a χ² below x", |call| {
        call.each(&[], |[x, df]| chi2_cdf(x, df))
    })
    .elsewhere(&["pchisq", "cdf.chisq"]),
    Function::new("chi2_tail", &["x", "df"], "The chance of a χ² above x", |call| {
        call.each(&[], |[x, df]| chi2_tail(x, df))
    })
    .elsewhere(&["sig.chisq", "chi2tail"]),
    Function::new("chi2_quantile", &["p", "df"], "The χ² with a chance p below it", |call| {
        call.each(&[], |[p, df]| chi2_quantile(p, df))
    })
    .elsewhere(&["qchisq", "idf.chisq"]),
];
