//! Plain words for sizes and for tests.

use crate::commands::regression::regress::selection_tables::threshold;
use crate::report::{Prose, Style, prose};

/// Names a size by the thresholds of small, medium and large.
pub fn size_on_scale(value: f64, [small, medium, large]: [f64; 3]) -> &'static str {
    match value.abs() {
        size if size >= large => "large",
        size if size >= medium => "medium",
        size if size >= small => "small",
        _ => "negligible",
    }
}

pub fn percent(share: f64) -> Prose {
    prose!("{}%", Style::Percent.of(100.0 * share))
}

/// What a share of explained variance means for predicting one case.
pub fn usefulness(r2: f64) -> Prose {
    let verdict = match r2 {
        0.81.. => "so predictions for single cases will be close",
        0.49.. => "so predictions for single cases will be fair",
        0.25.. => "so predictions for single cases will be rough",
        _ => "so it is of little use for predicting single cases",
    };
    prose!(
        "Typical errors are {} of those from always guessing the mean, {}.",
        percent((1.0 - r2).max(0.0).sqrt()),
        verdict
    )
}

/// `null` finishes "If …", and `result` names what was seen.
pub fn test(p: f64, alpha: f64, null: Prose, result: &str) -> Prose {
    if p.is_nan() {
        return prose!("There is no test, because no error is left to judge chance by, or there are too few clusters.");
    }
    let how_often = if p < 0.001 { prose!("less than 0.1%") } else { percent(p) };
    let verdict = if p < alpha {
        "so it is statistically significant"
    } else {
        "so it is not statistically significant; that is not proof of no effect"
    };
    prose!(
        "If {}, {} at least this large would turn up in {} of samples ({}). That is {} α = {}, {}.",
        null,
        result,
        how_often,
        Prose::p(p),
        if p < alpha { "below" } else { "not below" },
        threshold(alpha),
        verdict
    )
}

pub const NO_CAUSE: &str = "This describes how the variables go together. It does not show that one causes the other.";
