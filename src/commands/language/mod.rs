//! Commands about values, settings and the language itself.

pub mod assert;
pub mod bind;
pub mod help;
pub mod list;
pub mod print;
pub mod set;
