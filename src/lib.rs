//! statscript is a small language for statistical analysis. A [`Session`] runs its scripts.
//!
//! ```
//! use statscript::{Screen, Session, Source};
//!
//! let script = Source::new("cars.stat", "example mtcars\nregress mpg ~ wt + hp");
//! let mut results = Vec::new();
//! Session::new().run(script, |output| results.push(output))?;
//!
//! let r2 = results[1].numbers("summary", "r2").unwrap()[0];
//! assert!((r2 - 0.8268).abs() < 1e-4);
//! println!("{}", results[1].text(Screen::default()));
//! # Ok::<(), Box<statscript::Failure>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod activity;
#[doc(hidden)]
pub mod cli;
mod commands;
mod data;
mod diagnostic;
mod files;
mod model;
mod parallel;
mod render;
mod report;
mod runtime;
mod session;
mod stats;
mod syntax;

pub use activity::Activity;
pub use diagnostic::{Failure, Source};
pub use render::terminal::Screen;
pub use report::Note;
pub use session::{Output, Session};
