//! Text as loose tokens, which any text can be cut into: for explaining mistakes, and for colour.

use std::ops::Range;

use pest::Parser;

use super::{Grammar, RESERVED_WORDS, Rule};

/// Spellings from other languages, longest first, with ours.
pub(super) const FOREIGN_OPERATORS: [(&str, &str); 15] = [
    ("%in%", "in"),
    ("===", "=="),
    ("&&", "and"),
    ("||", "or"),
    ("<>", "!="),
    ("~=", "!="),
    ("=<", "<="),
    ("=>", ">="),
    ("**", "^"),
    ("%%", "%"),
    ("//", "#"),
    ("&", "and"),
    ("|", "or"),
    ("$", "."),
    ("²", "^2"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Value,
    Operator,
    /// A reserved word that starts a clause.
    Clause,
    Open,
    Close,
    Comma,
    Stray,
}

/// The kind and length of the token that starts `rest`.
pub(super) fn classify(rest: &str) -> (Kind, usize) {
    let length_of = |rule| Grammar::parse(rule, rest).ok().map(|parsed| parsed.as_str().len());
    let word = &rest
        [..rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '.').unwrap_or(rest.len())];
    let first = rest.chars().next().unwrap_or(' ');
    if let Some((theirs, _)) = FOREIGN_OPERATORS.iter().find(|(theirs, _)| rest.starts_with(theirs)) {
        return (Kind::Stray, theirs.len());
    }
    match first {
        _ if ["on", "where", "by", "as"].contains(&word) => (Kind::Clause, word.len()),
        _ if RESERVED_WORDS.contains(&word) => (Kind::Operator, word.len()),
        '(' | '[' => (Kind::Open, 1),
        ')' | ']' => (Kind::Close, 1),
        ',' => (Kind::Comma, 1),
        _ => {
            let rules = [Rule::number, Rule::text, Rule::name, Rule::everything];
            let value = rules.into_iter().find_map(length_of).filter(|_| !rest.starts_with(".."));
            let operator = length_of(Rule::infix).or("=~∼˜".contains(first).then(|| first.len_utf8()));
            match (value, operator) {
                (Some(length), _) => (Kind::Value, length),
                (_, Some(length)) => (Kind::Operator, length),
                _ => (Kind::Stray, word.len().max(first.len_utf8())),
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Highlight {
    Command,
    Keyword,
    Number,
    Text,
    Comment,
}

/// Cuts all of `code` into pieces, and says how each is coloured.
pub fn highlight(code: &str, is_command: impl Fn(&str) -> bool) -> Vec<(Range<usize>, Option<Highlight>)> {
    let (mut pieces, mut at, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if first.is_whitespace() => first.len_utf8(),
            _ => classify(rest).1,
        };
        let word = &rest[..length];
        let colour = match first {
            '#' => Some(Highlight::Comment),
            '"' | '\'' | '“' | '‘' => Some(Highlight::Text),
            _ if starts_line && is_command(word) => Some(Highlight::Command),
            _ if RESERVED_WORDS.contains(&word) => Some(Highlight::Keyword),
            _ => word
                .trim_start_matches('.')
                .starts_with(|digit: char| digit.is_ascii_digit())
                .then_some(Highlight::Number),
        };
        starts_line = first == '\n' || (starts_line && (first.is_whitespace() || word == "quietly"));
        pieces.push((at..at + length, colour));
        at += length;
    }
    pieces
}
