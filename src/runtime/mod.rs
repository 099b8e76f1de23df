//! What statements run against: the environment, values and expressions, and the declarations that
//! a command's arguments are bound to.

mod analysis;
mod binder;
mod call;
mod command;
mod environment;
mod evaluate;
mod fields;
pub mod foreign;
pub mod functions;
mod journal;
mod operators;
mod parameter;
mod scope;
mod tape;
mod undo;
mod value;
mod variable;

pub use analysis::{Analysis, Finding};
pub use binder::{Bound, bind};
pub use call::{Call, Host, Reach};
pub use command::{As, By, Change, Clauses, Command, Effect, Outcome, Subject, Topic};
pub use environment::{Environment, Settings};
pub use journal::Entry;
pub(crate) use parameter::choice;
pub use parameter::{Choice, Kind, Parameter, Spec};
pub use scope::{Effects, Scope};
pub use tape::Recipe;
pub use undo::Undo;
pub use value::{Shape, Value, Vector};
pub use variable::{Variable, check_squarable};
