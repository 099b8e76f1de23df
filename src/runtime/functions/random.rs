//! Random numbers: one for each row, or a single one when there is no data.

use rand::RngExt;

use super::{Function, Invocation};
use crate::diagnostic::{Result, fail};
use crate::runtime::{Shape, Vector};
use crate::stats::random::Generator;

pub(super) const ALL: &[Function] = &[
    Function::new(
        "random_normal",
        &["mean?", "sd?"],
        "Draws from a normal distribution, standard unless given",
        |call| {
            draw(
                call,
                [0.0, 1.0],
                |_, sd| sd >= 0.0,
                |generator, mean, sd| mean + sd * generator.sample::<f64, _>(rand_distr::StandardNormal),
            )
        },
    )
    .elsewhere(&["rnorm", "rv.normal", "rnormal"]),
    Function::new(
        "random_uniform",
        &["low?", "high?"],
        "Draws evenly between low and high, which are 0 and 1 unless given",
        |call| {
            draw(
                call,
                [0.0, 1.0],
                |low, high| low <= high,
                |generator, low, high| low + (high - low) * generator.random::<f64>(),
            )
        },
    )
    .elsewhere(&["runif", "rv.uniform", "runiform", "rand", "random"]),
    Function::new("random_integer", &["low", "high"], "Draws whole numbers from low to high, both included", |call| {
        let is_valid = |low: f64, high: f64| low <= high && low.fract() == 0.0 && high.fract() == 0.0;
        draw(call, [0.0, 0.0], is_valid, |generator, low, high| generator.random_range(low as i64..=high as i64) as f64)
    })
    .elsewhere(&["randbetween", "randint", "sample"]),
];

fn draw(
    call: &Invocation,
    defaults: [f64; 2],
    is_valid: fn(f64, f64) -> bool,
    value: impl Fn(&mut Generator, f64, f64) -> f64 + Sync,
) -> Result<Vector> {
    let scope = call.scope;
    let (shape, length) = scope.frame.map_or((Shape::One, 1), |frame| (Shape::PerRow, frame.len()));
    let parameter = |at: usize| match call.optional(at) {
        None => Ok(vec![defaults[at]].into()),
        Some(expr) => match scope.vector(expr)? {
            single if single.shape == Shape::One => scope.numbers_of(&single, expr),
            many => scope.numbers_of(&Vector::new(scope.for_each_row(&many, expr)?, shape), expr),
        },
    };
    let (first, second): (crate::data::Numbers, _) = (parameter(0)?, parameter(1)?);
    let at = |row: usize| {
        Some((first[row.min(first.len() - 1)], second[row.min(second.len() - 1)]))
            .filter(|(a, b)| !a.is_nan() && !b.is_nan())
    };
    if let Some((a, b)) = (0..first.len().max(second.len()).min(length)).filter_map(at).find(|&(a, b)| !is_valid(a, b))
    {
        fail!("bad_value", "{}({a}, {b}) cannot be drawn", call.function.name; "It is written {}. {}.", call.function.usage(), call.function.summary);
    }
    let drawn = scope.stream().draw(length, |generator, row| {
        at(row).map(|(a, b)| value(generator, a, b)).filter(|value| value.is_finite()).unwrap_or(f64::NAN)
    });
    Ok(Vector::new(drawn, shape))
}
