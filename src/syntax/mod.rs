//! Text to syntax trees. This is the only user of pest.

mod ast;
mod cursor;
mod expression;
mod mistakes;
mod script;
mod spelling;
mod tokens;

pub use ast::*;
pub use cursor::{Cursor, QUOTES};
pub use script::{Script, Unparsed, parse};
pub use spelling::spell_name;
pub use tokens::{Highlight, highlight};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/statscript.pest"]
struct Grammar;

/// How deeply brackets, operators and blocks may nest.
pub const DEEPEST_NESTING: usize = 64;

pub const RESERVED_WORDS: [&str; 9] = ["on", "where", "by", "as", "then", "and", "or", "not", "in"];
