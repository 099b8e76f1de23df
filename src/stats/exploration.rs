//! Tukey's (1977) ways of looking at a batch of numbers. All take sorted values, at least one.

#[derive(Debug, Clone, Copy)]
pub struct BoxSummary {
    pub lower_hinge: f64,
    pub median: f64,
    pub upper_hinge: f64,
    /// The last values within 1.5 box lengths of the hinges.
    pub whisker_low: f64,
    pub whisker_high: f64,
}

/// Slack for a value that lies on a fence in decimals, but just past it in binary.
const ON_THE_FENCE: f64 = 1.0 + 1e-12;

impl BoxSummary {
    pub fn of(sorted: &[f64]) -> BoxSummary {
        let middle = |values: &[f64]| values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
        let (lower_hinge, upper_hinge) =
            (middle(&sorted[..sorted.len().div_ceil(2)]), middle(&sorted[sorted.len() / 2..]));
        let reach = 1.5 * ON_THE_FENCE * (upper_hinge - lower_hinge);
        BoxSummary {
            lower_hinge,
            median: middle(sorted),
            upper_hinge,
            whisker_low: sorted[sorted.partition_point(|&value| value < lower_hinge - reach)],
            whisker_high: sorted[sorted.partition_point(|&value| value <= upper_hinge + reach) - 1],
        }
    }

    pub fn is_outside(&self, value: f64) -> bool {
        value < self.whisker_low || value > self.whisker_high
    }

    /// Past 3 box lengths.
    pub fn is_extreme(&self, value: f64) -> bool {
        let reach = 3.0 * ON_THE_FENCE * (self.upper_hinge - self.lower_hinge);
        value < self.lower_hinge - reach || value > self.upper_hinge + reach
    }
}

#[derive(Debug, Clone)]
pub struct StemLine {
    pub frequency: usize,
    /// Text, because −0 is a stem of its own.
    pub stem: String,
    pub leaves: String,
}

#[derive(Debug, Clone)]
pub struct StemAndLeaf {
    pub lines: Vec<StemLine>,
    /// What a stem of 1 stands for.
    pub stem_width: f64,
    pub cases_per_leaf: usize,
}

impl StemAndLeaf {
    /// Leaves are truncated, not rounded. A stem is split over 2 or 5 lines when that shows more.
    pub fn of(sorted: &[f64]) -> StemAndLeaf {
        const LONGEST_LINE: usize = 50;
        let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
        let most_lines = (2.0 * (sorted.len() as f64).sqrt()).clamp(5.0, 20.0) as i64;
        let size = low.abs().max(high.abs());
        let span = if high > low { (high - low).max(size * 1e-12) } else { size.max(1e-300) * 10.0 };
        let finest = if size == 0.0 { -1 } else { (span / 200.0).log10().floor() as i32 };
        let digits =
            |value: f64, exponent: i32| (value.abs() * 10f64.powi(-exponent) * (1.0 + 4.0 * f64::EPSILON)) as i64;
        let line = |value: f64, (exponent, leaves): (i32, i64)| {
            if value < 0.0 { -1 - digits(value, exponent) / leaves } else { digits(value, exponent) / leaves }
        };
        let mut layouts = (finest..).flat_map(|exponent| [2, 5, 10].map(|leaves| (exponent, leaves)));
        let layout =
            layouts.find(|&layout| line(high, layout) - line(low, layout) < most_lines).unwrap_or((finest, 10));
        let members = |at: i64| {
            &sorted[sorted.partition_point(|&value| line(value, layout) < at)
                ..sorted.partition_point(|&value| line(value, layout) <= at)]
        };
        let lines = line(low, layout)..=line(high, layout);
        let cases_per_leaf = lines.clone().map(|at| members(at).len()).max().unwrap_or(1).div_ceil(LONGEST_LINE);
        let spell = |at: i64| {
            let shown = members(at).iter().skip(cases_per_leaf / 2).step_by(cases_per_leaf);
            let mut leaves: Vec<char> =
                shown.map(|&value| char::from(b'0' + (digits(value, layout.0) % 10) as u8)).collect();
            leaves.sort_unstable();
            let stem =
                if at < 0 { format!("-{}", (-1 - at) * layout.1 / 10) } else { (at * layout.1 / 10).to_string() };
            StemLine { frequency: members(at).len(), stem, leaves: leaves.into_iter().collect() }
        };
        StemAndLeaf { lines: lines.map(spell).collect(), stem_width: 10f64.powi(layout.0 + 1), cases_per_leaf }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The standardized residuals of a lecture's SPSS output, to the digits that its leaves show.
    #[test]
    fn stems_truncate_and_have_a_negative_zero() {
        let values =
            [-1.98, -1.14, -1.02, -0.83, -0.49, -0.15, -0.05, 0.05, 0.45, 0.606, 0.606, 0.617, 0.679, 0.979, 1.73];
        let lines: Vec<_> = StemAndLeaf::of(&values)
            .lines
            .into_iter()
            .map(|line| format!("{} {}.{}", line.frequency, line.stem, line.leaves))
            .collect();
        assert_eq!(lines, ["3 -1.019", "4 -0.0148", "7 0.0466669", "1 1.7"]);
    }
}
