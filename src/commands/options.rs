//! Options that several commands share.

use crate::runtime::{Kind, Parameter, choice};
use crate::stats::distributions::Tail;

choice!(for Tail { Two = "two", Greater = "greater", Less = "less" });

pub const LEVEL: Parameter<f64> = Parameter::level("ci", "The level of the intervals").or("95");
pub const TAIL: Parameter<Tail> = Parameter::choice("tail", "Which direction counts as evidence").or("two");

/// How a footnote names the test.
pub fn tail_words(tail: Tail) -> &'static str {
    match tail {
        Tail::Two => "two-tailed",
        Tail::Greater => "one-tailed (greater)",
        Tail::Less => "one-tailed (less)",
    }
}

pub const REPS: Parameter<usize> = Parameter::whole("reps", 100, 1_000_000, "How many bootstrap samples").or("5000");
pub const CONTROL: Parameter<Vec<crate::syntax::Expr>> =
    Parameter::unread("control", Kind::Columns, "Covariates to hold constant");

pub const REPLACE: Parameter<bool> =
    Parameter::flag("replace", "Whether an existing file with other content may be overwritten").or("false");
