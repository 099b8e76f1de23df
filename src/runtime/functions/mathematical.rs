//! Functions of one number at a time.

use super::{Function, Invocation};
use crate::diagnostic::Result;
use crate::runtime::Vector;

pub(super) const ALL: &[Function] = &[
    Function::new("abs", &["x"], "The size of x, without its sign", |call| call.each(&[], |[x]| x.abs())),
    Function::new("sqrt", &["x"], "The square root", |call| call.each(&[], |[x]| x.sqrt())),
    Function::new("exp", &["x"], "e to the power x", |call| call.each(&[], |[x]| x.exp())),
    Function::new("log", &["x", "base?"], "The natural logarithm, or the one to another base", log)
        .elsewhere(&["ln", "log2"]),
    Function::new("log10", &["x"], "The logarithm to base 10", |call| call.each(&[], |[x]| x.log10()))
        .elsewhere(&["lg10"]),
    Function::new("round", &["x", "digits?"], "Rounds to a number of decimals, with halves away from zero", |call| {
        call.each(&[0.0], |[x, digits]| round(x, digits))
    })
    .elsewhere(&["rnd"]),
    Function::new("floor", &["x"], "Rounds down", |call| call.each(&[], |[x]| x.floor())).elsewhere(&["trunc", "int"]),
    Function::new("ceil", &["x"], "Rounds up", |call| call.each(&[], |[x]| x.ceil())).elsewhere(&["ceiling"]),
    Function::new(
        "near",
        &["a", "b", "tolerance?"],
        "Whether a and b differ by at most the tolerance, which is 1e-9 unless given",
        |call| {
            // The slack keeps near(4.05, 4.06, .01) true, although neither is exact in binary.
            let near = |[a, b, tolerance]: [f64; 3]| f64::from((a - b).abs() <= tolerance * (1.0 + 1e-9));
            call.each(&[1e-9], near).map(Vector::into_truth)
        },
    )
    .elsewhere(&["all.equal", "isclose"]),
];

fn log(call: &Invocation) -> Result<Vector> {
    call.each(&[std::f64::consts::E], |[x, base]| match base {
        std::f64::consts::E => x.ln(),
        2.0 => x.log2(),
        10.0 => x.log10(),
        _ if base > 0.0 => x.log(base),
        _ => f64::NAN,
    })
}

fn round(x: f64, digits: f64) -> f64 {
    let scale = 10f64.powf(digits.abs().round());
    let scaled = if digits < 0.0 { x / scale } else { x * scale };
    if scaled.abs() >= 1e15 {
        return x;
    }
    // The nudge makes 2.675 a half, as it is in the decimals that were typed.
    let whole = (scaled * (1.0 + f64::EPSILON)).round() + 0.0;
    if digits < 0.0 { whole * scale } else { whole / scale }
}
