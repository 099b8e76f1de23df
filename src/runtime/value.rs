//! What names stand for and expressions give.

use std::sync::Arc;

use super::Analysis;
use crate::data::{Cell, Column, Dataset};
use crate::syntax::Definition;

#[derive(Debug, Clone)]
pub enum Value {
    Vector(Vector),
    Data(Arc<Dataset>),
    Result(Arc<Analysis>),
    /// A column of whichever dataset is in use, as `y` is in `for y in [mpg, hp]`.
    Column(String),
    Function(Arc<Definition>),
    /// What stands for a result while a script is only being checked.
    Unknown,
}

/// What a vector has one value for. Combining two gives the later of their shapes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    One,
    PerGroup,
    List,
    PerRow,
}

#[derive(Debug, Clone)]
pub struct Vector {
    pub column: Column,
    pub shape: Shape,
    /// Whether the numbers are the 1 and 0 of a condition.
    pub is_truth: bool,
    /// The table that this is a column of, whose labels can pick its rows.
    pub table: Option<Arc<Dataset>>,
}

impl Vector {
    pub fn new(column: impl Into<Column>, shape: Shape) -> Vector {
        Vector { column: column.into(), shape, is_truth: false, table: None }
    }

    pub fn number(value: f64) -> Vector {
        Vector::new(vec![value], Shape::One)
    }

    pub fn text(text: &str) -> Vector {
        Vector::new(Column::texts([text]), Shape::One)
    }

    pub fn into_truth(self) -> Vector {
        Vector { is_truth: true, ..self }
    }

    /// The only value, if there is exactly one.
    pub fn single(&self) -> Option<Cell<'_>> {
        (self.column.len() == 1).then(|| self.column.cell(0))
    }

    /// The values, with a single one repeated to `length`.
    pub fn stretched(&self, length: usize) -> Column {
        if self.column.len() == length { self.column.clone() } else { self.column.gather(&vec![0; length]) }
    }
}

impl Value {
    /// With its article, to finish "`x` is …".
    pub fn description(&self) -> String {
        match self {
            Value::Vector(vector) if vector.shape == Shape::One => match vector.column.type_name() {
                "text" => "text".into(),
                other => format!("a {other}"),
            },
            Value::Vector(_) => "a list".into(),
            Value::Data(_) => "a dataset".into(),
            Value::Result(result) => format!("a result of `{}`", result.command),
            Value::Column(_) => "a column".into(),
            Value::Unknown => "a result".into(),
            Value::Function(_) => "a function".into(),
        }
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Value {
        Value::Vector(vector)
    }
}
