//! One file for each output format. They know results, and nothing about commands.

pub mod document;
pub mod failure;
pub mod figure;
mod grid;
pub mod json;
pub mod terminal;
mod terminal_table;

use std::borrow::Cow;

/// Text with its control characters made visible, so that data cannot drive a terminal or break a
/// document.
pub fn visible(text: &str) -> Cow<'_, str> {
    let reorders =
        |letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    let hidden = |letter: char| letter.is_control() || reorders(letter);
    if !text.contains(hidden) {
        return text.into();
    }
    let shown = text.chars().map(|letter| match letter {
        '\t' => ' ',
        '\n' => '↵',
        '\0'..='\x1f' => char::from_u32(0x2400 + letter as u32).unwrap_or('\u{fffd}'),
        _ if hidden(letter) => '\u{fffd}',
        _ => letter,
    });
    shown.collect::<String>().into()
}

/// Text that is safe in HTML and SVG.
fn escape_markup(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
