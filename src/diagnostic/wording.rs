//! Small pieces of English that messages share, and "did you mean".

use std::fmt::Display;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = if length < 3 { 0 } else { (length / 3).min(3) };
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if length >= 3 && candidate.starts_with(&word) {
            return allowed.min(candidate.len() - word.len());
        }
        if candidate.chars().count().abs_diff(length) > allowed {
            return usize::MAX;
        }
        strsim::osa_distance(&word, &candidate)
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate), candidate));
    scored.filter(|(slips, _)| *slips <= allowed).min_by_key(|(slips, _)| *slips).map(|(_, near)| near)
}

pub fn did_you_mean(word: &str) -> String {
    if word.contains(['`', '"']) { format!("Did you mean {word}?") } else { format!("Did you mean `{word}`?") }
}

/// `1234567` as `1,234,567`.
pub fn thousands(number: usize) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 row`, `2 rows`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

fn listed(mut items: Vec<String>, last_word: &str) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {last_word} {last}", items.join(", ")),
        only => only.unwrap_or_default(),
    }
}

/// `a, b and c`.
pub fn and_list(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items.into_iter().map(|item| item.to_string()).collect(), "and")
}

/// `a, b or c`.
pub fn or_list(items: impl IntoIterator<Item = impl Display>) -> String {
    listed(items.into_iter().map(|item| item.to_string()).collect(), "or")
}

/// Like [`and_list`], but a long list ends in `and 20 more`.
pub fn some_of(items: impl IntoIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", thousands(more))),
    }
    listed(shown, "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_near_words() {
        assert_eq!(nearest("qsce", ["mpg", "qsec"]), Some("qsec"));
        assert_eq!(nearest("flipper", ["flipper_len", "sex"]), Some("flipper_len"));
        assert_eq!(nearest("z", ["x", "y"]), None);
    }

    #[test]
    fn groups_thousands() {
        assert_eq!([999, 1000, 1234567].map(thousands), ["999", "1,000", "1,234,567"]);
    }
}
