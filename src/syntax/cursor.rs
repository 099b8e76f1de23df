//! What stands before the cursor in a statement that is still being typed.

use super::tokens::{Kind, classify};

#[derive(Debug, Default)]
pub struct Cursor<'a> {
    /// The statement's finished tokens, without `quietly`.
    pub tokens: Vec<&'a str>,
    /// The word that is being typed, with the quote or backtick that opens it.
    pub word: &'a str,
    /// The brackets that are open, as positions in `tokens`.
    pub open: Vec<usize>,
    /// Whether the last token ends a value, so that a clause or an option could follow.
    pub follows_value: bool,
    pub is_in_comment: bool,
}

pub const QUOTES: [char; 3] = ['"', '\'', '`'];

impl<'a> Cursor<'a> {
    /// `text` ends at the cursor.
    pub fn at_end_of(text: &'a str) -> Cursor<'a> {
        let (mut cursor, mut rest) = (Cursor::default(), text);
        while let Some(first) = rest.chars().next() {
            let line = rest.split('\n').next().unwrap_or_default();
            let (kind, length) = match first {
                '#' => (None, line.len()),
                _ if first.is_whitespace() => (None, first.len_utf8()),
                _ => {
                    let (kind, length) = classify(rest);
                    (Some(kind), length)
                }
            };
            let is_open_quote = QUOTES.contains(&first) && kind == Some(Kind::Stray);
            let is_word = first.is_alphabetic() || first == '_';
            // A name that ends in one point is on its way to a field.
            if line.len() == rest.len() && (is_open_quote || (is_word && ["", "."].contains(&&rest[length..]))) {
                cursor.word = rest;
                break;
            }
            let token;
            (token, rest) = rest.split_at(length);
            cursor.is_in_comment = first == '#';
            match kind {
                None if first == '\n' && cursor.follows_value && cursor.open.is_empty() => cursor = Cursor::default(),
                None => {}
                Some(_) if cursor.tokens.is_empty() && token.eq_ignore_ascii_case("quietly") => {}
                Some(kind) => cursor.push(kind, token),
            }
        }
        cursor
    }

    fn push(&mut self, kind: Kind, token: &'a str) {
        match kind {
            Kind::Open => self.open.push(self.tokens.len()),
            Kind::Close => drop(self.open.pop()),
            _ => {}
        }
        self.follows_value = matches!(kind, Kind::Value | Kind::Close);
        self.tokens.push(token);
    }

    /// The token that is `steps` before the word, or "".
    pub fn back(&self, steps: usize) -> &'a str {
        self.tokens.len().checked_sub(steps).map_or("", |at| self.tokens[at])
    }
}
