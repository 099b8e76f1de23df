//! Commands about values, settings and the language itself.

pub mod assert;
pub mod bind;
pub mod collect;
pub mod help;
pub mod history;
pub mod include;
pub mod list;
pub mod print;
pub mod seed;
pub mod set;
