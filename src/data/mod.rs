//! Immutable, shared columns and datasets; choosing, grouping and sorting their rows.

mod cell;
mod column;
mod dataset;
pub mod dates;
mod groups;
mod number_format;
mod rows;
mod values;

pub use cell::{Cell, readable, widened, write_exact};
pub use column::{Column, Doubt, Role};
pub use dataset::{Dataset, Frame};
pub use groups::{Factor, Groups};
pub use number_format::NumberFormat;
pub use rows::Rows;
pub use values::{Extent, NO_CODE, Numbers, Texts, Values, WordSet, order_key};
