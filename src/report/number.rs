//! How a number is rounded when it is shown.

use crate::data::readable;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Style {
    /// A value of the data, with the digits that it has.
    Data,
    /// A count or degrees of freedom: whole if it is whole.
    Count,
    /// In the data's units, so a small one keeps its significant digits.
    Estimate,
    /// An estimate without its trailing zeros, as it would be written on a board.
    Working,
    /// An estimate that multiplies, such as an odds ratio, so one near 1 keeps the digits of its distance from 1.
    Factor,
    /// Without units, such as t or F: a fixed number of decimals.
    Statistic,
    /// Usually within ±1, such as r, and so written without its leading zero.
    Ratio,
    P,
    /// A p-value whose approximation ends at .200.
    CappedP,
    /// Already multiplied by 100.
    Percent,
}

/// Values from here on are shown with an exponent.
const HUGE: f64 = 1e15;

fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= HUGE {
        return format!("{value:.decimals$e}");
    }
    // Halves go away from zero, as they do by hand. The nudge catches those that binary just misses.
    let nudge = if value.abs() < 10f64.powi(11 - decimals as i32) { 1.0 + 4.0 * f64::EPSILON } else { 1.0 };
    let text = format!("{:.decimals$}", value * nudge);
    if text.bytes().all(|letter| b"-0.".contains(&letter)) { text.replace('-', "") } else { text }
}

fn without_leading_zero(text: String) -> String {
    if text.starts_with("0.") || text.starts_with("-0.") { text.replacen("0.", ".", 1) } else { text }
}

impl Style {
    /// `digits` is the number of decimals. A missing value is empty.
    pub fn format(self, value: f64, digits: usize) -> String {
        let size = value.abs();
        match self {
            _ if !value.is_finite() => String::new(),
            Style::Data => readable(value, digits + 4),
            Style::Count => fixed(value, if value.fract() == 0.0 { 0 } else { 2 }),
            Style::Estimate if size == 0.0 || size >= 0.1 => fixed(value, digits),
            Style::Estimate if size < 1e-5 => format!("{value:.*e}", digits.max(2) - 1),
            Style::Estimate => fixed(value, digits.max(2) + (-size.log10()).ceil() as usize - 1),
            Style::Working => match Style::Estimate.format(value, digits) {
                text if text.contains('.') && !text.contains('e') => {
                    text.trim_end_matches('0').trim_end_matches('.').into()
                }
                text => text,
            },
            Style::Factor => match (value - 1.0).abs() {
                gap @ 1e-7..0.01 => fixed(value, digits.max((-gap.log10()).ceil() as usize + 1)),
                1e6.. => format!("{value:.*e}", digits.max(2) - 1),
                _ => Style::Estimate.format(value, digits),
            },
            Style::Statistic => fixed(value, digits),
            Style::Ratio => without_leading_zero(fixed(value, digits.max(2))),
            Style::CappedP if value >= 0.2 => "> .200".into(),
            Style::P | Style::CappedP => {
                let decimals = digits.max(3);
                let least = 10f64.powi(-(decimals as i32));
                let shown = without_leading_zero(fixed(value.max(least), decimals));
                if value < least { format!("< {shown}") } else { shown }
            }
            Style::Percent => fixed(value, 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Style::*;

    #[test]
    fn small_numbers_never_show_as_zero() {
        assert_eq!([0.0004, 0.0314, 1.0].map(|p| P.format(p, 3)), ["< .001", ".031", "1.000"]);
        let shown = [-0.031773, 0.00012345, 3.2e-9, 0.0, 37.2273].map(|b| Estimate.format(b, 3));
        assert_eq!(shown, ["-0.0318", "0.000123", "3.20e-9", "0.000", "37.227"]);
        assert_eq!(
            [1.0058, 0.99962, 1.0, 2.5].map(|odds| Factor.format(odds, 2)),
            ["1.0058", "0.99962", "1.00", "2.50"]
        );
    }

    #[test]
    fn rounds_as_by_hand() {
        assert_eq!([0.125, 2.675, -0.001].map(|value| Statistic.format(value, 2)), ["0.13", "2.68", "0.00"]);
        assert_eq!(Ratio.format(-0.8676, 3), "-.868");
    }
}
