//! Numbers as people write them.

/// Which mark starts the decimals. The other may group thousands, and so may spaces and apostrophes.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum NumberFormat {
    #[default]
    Point,
    Comma,
}

const UNITS: [char; 9] = ['%', '$', '€', '£', '¥', '₹', '₩', '₽', '₺'];

impl NumberFormat {
    pub fn decimal_mark(self) -> u8 {
        if self == NumberFormat::Point { b'.' } else { b',' }
    }

    /// The percent or currency sign in a text, if it has one.
    pub fn unit(text: &str) -> Option<char> {
        text.chars().find(|letter| UNITS.contains(letter))
    }

    /// Reads `1,200.5`, `−3`, `(3)`, `3-`, `$5`, `12%` (as 12) and `1e-3`, but nothing infinite.
    pub fn read(self, text: &str) -> Option<f64> {
        if self == NumberFormat::Point
            && let Ok(plain) = fast_float2::parse::<f64, _>(text)
        {
            return plain.is_finite().then_some(plain);
        }
        if text.starts_with(char::is_alphabetic) {
            return None;
        }
        let (decimal, thousands) = if self == NumberFormat::Point { ('.', ',') } else { (',', '.') };
        let plain: String = text
            .replacen(UNITS, "", 1)
            .trim()
            .chars()
            .map(|letter| match letter {
                '−' | '–' | '－' => '-',
                '０'..='９' | '．' | '，' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
                '\u{a0}' | '\u{202f}' | '\u{2009}' => ' ',
                '’' => '\'',
                _ => letter,
            })
            .collect();
        let bracketed = || plain.strip_prefix('(')?.strip_suffix(')');
        let negative = plain.strip_prefix('-').or_else(bracketed).or_else(|| plain.strip_suffix('-'));
        let digits = negative.unwrap_or_else(|| plain.strip_prefix('+').unwrap_or(&plain)).trim();
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split([thousands, ' ', '\'']).collect();
        let grouped = groups.len() == 1
            || ((1..=3).contains(&groups[0].len())
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3));
        if !grouped || !digits.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
            return None;
        }
        let spelt = if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) };
        let size = fast_float2::parse::<f64, _>(spelt).ok().filter(|size| size.is_finite())?;
        Some(if negative.is_some() { -size } else { size })
    }
}

#[cfg(test)]
mod tests {
    use super::NumberFormat::*;

    #[test]
    fn reads_common_spellings() {
        for (text, value) in
            [("1,200.5", 1200.5), ("−3", -3.0), ("(3.5)", -3.5), ("$1,000", 1000.0), ("12%", 12.0), ("１２", 12.0)]
        {
            assert_eq!(Point.read(text), Some(value), "{text}");
        }
        assert_eq!(
            ["1.200,5", "1 200,5", "1,5e2"].map(|text| Comma.read(text)),
            [Some(1200.5), Some(1200.5), Some(150.0)]
        );
    }

    #[test]
    fn refuses_what_is_not_a_number() {
        for text in ["1,5", "17O", "inf", "", "-", "1-2", "0,123", "1.2.3", "--1", "."] {
            assert_eq!(Point.read(text), None, "{text}");
        }
    }
}
