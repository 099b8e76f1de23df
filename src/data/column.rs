//! A column: its values, and what is known about them.

use std::sync::Arc;

use super::{Cell, NO_CODE, Numbers, Rows, Texts, Values};

/// Cloning shares the values.
#[derive(Debug, Clone)]
pub struct Column {
    pub values: Values,
    meta: Option<Arc<Meta>>,
}

#[derive(Debug, Clone, Default)]
pub struct Meta {
    pub label: Option<String>,
    /// What number codes stand for, in ascending order of code.
    pub value_labels: Vec<(f64, String)>,
    /// What text codes stand for. They are only carried from file to file.
    pub text_labels: Vec<(String, String)>,
    pub role: Role,
    pub doubt: Option<Doubt>,
    /// Made by `into=`, so that `.` in a formula leaves it out.
    pub saved_from_model: bool,
}

impl Meta {
    pub fn has_labelled_codes(&self) -> bool {
        !self.value_labels.is_empty() || !self.text_labels.is_empty()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Role {
    #[default]
    Unstated,
    /// Its file marks it as a measurement, whatever labels it has.
    Scale,
    /// `reference` is a level as it is shown.
    Category { reference: Option<String> },
}

/// Why a column could not be given a type. It stays text, and analyses refuse it.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub code: &'static str,
    /// Follows the column's name.
    pub cause: String,
    /// `{}` stands for the column's name.
    pub fix: String,
    /// How `number` should read it, unless that is the very thing in doubt.
    pub numbers: Option<super::NumberFormat>,
}

static NO_META: Meta = Meta {
    label: None,
    value_labels: Vec::new(),
    text_labels: Vec::new(),
    role: Role::Unstated,
    doubt: None,
    saved_from_model: false,
};

impl Column {
    pub fn numbers(values: impl IntoIterator<Item = f64>) -> Column {
        Numbers::from_iter(values).into()
    }

    pub fn texts(values: impl IntoIterator<Item = impl AsRef<str>>) -> Column {
        values.into_iter().map(Some).collect::<Texts>().into()
    }

    /// Cells of different types make a text column.
    pub fn from_cells<'a>(cells: impl IntoIterator<Item = Cell<'a>>) -> Column {
        let cells: Vec<Cell> = cells.into_iter().collect();
        let numbers = || {
            let number = |cell: &Cell| match *cell {
                Cell::Number(value) | Cell::Date(value) => value,
                _ => f64::NAN,
            };
            cells.iter().map(number).collect()
        };
        if cells.iter().all(|cell| matches!(cell, Cell::Number(_) | Cell::Missing)) {
            Values::Number(numbers()).into()
        } else if cells.iter().all(|cell| matches!(cell, Cell::Date(_) | Cell::Missing)) {
            Values::Date(numbers()).into()
        } else {
            cells.iter().map(|cell| (*cell != Cell::Missing).then(|| cell.to_string())).collect::<Texts>().into()
        }
    }

    pub fn meta(&self) -> &Meta {
        self.meta.as_deref().unwrap_or(&NO_META)
    }

    pub fn with_meta(mut self, change: impl FnOnce(&mut Meta)) -> Column {
        change(Arc::make_mut(self.meta.get_or_insert_default()));
        self
    }

    /// Of two labels for one code, the first is kept.
    pub fn with_value_labels(self, labels: impl IntoIterator<Item = (f64, String)>) -> Column {
        let mut labels: Vec<(f64, String)> = labels.into_iter().filter(|(code, _)| code.is_finite()).collect();
        labels.sort_by(|a, b| a.0.total_cmp(&b.0));
        labels.dedup_by_key(|(code, _)| *code);
        if labels.is_empty() || self.as_numbers().is_none() {
            self
        } else {
            self.with_meta(|meta| meta.value_labels = labels)
        }
    }

    /// Takes over the labels that `other` has for codes that have none here.
    pub fn add_labels_of(&mut self, other: &Column) {
        if !other.meta().value_labels.is_empty() {
            let labels = [&*self, other].map(|side| side.meta().value_labels.clone()).concat();
            *self = self.clone().with_value_labels(labels);
        }
    }

    /// Other values under this column's labels and role.
    pub fn with_values(&self, values: Values) -> Column {
        Column { values, meta: self.meta.clone() }
    }

    pub fn len(&self) -> usize {
        match &self.values {
            Values::Number(numbers) | Values::Date(numbers) => numbers.len(),
            Values::Text(texts) => texts.codes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn as_numbers(&self) -> Option<&Numbers> {
        match &self.values {
            Values::Number(numbers) => Some(numbers),
            _ => None,
        }
    }

    pub fn as_texts(&self) -> Option<&Texts> {
        match &self.values {
            Values::Text(texts) => Some(texts),
            _ => None,
        }
    }

    /// Whether a model should give each value a level of its own.
    pub fn is_categorical(&self) -> bool {
        self.as_texts().is_some() || matches!(self.meta().role, Role::Category { .. })
    }

    pub fn type_name(&self) -> &'static str {
        match (&self.meta().role, &self.values) {
            (Role::Category { .. }, _) => "category",
            (_, Values::Number(_)) => "number",
            (_, Values::Date(_)) => "date",
            (_, Values::Text(_)) => "text",
        }
    }

    pub fn cell(&self, row: usize) -> Cell<'_> {
        match &self.values {
            Values::Number(numbers) | Values::Date(numbers) if numbers[row].is_nan() => Cell::Missing,
            Values::Number(numbers) => Cell::Number(numbers[row]),
            Values::Date(days) => Cell::Date(days[row]),
            Values::Text(texts) => texts.get(row).map_or(Cell::Missing, Cell::Text),
        }
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.cell(row))
    }

    pub fn value_label(&self, code: f64) -> Option<&str> {
        let labels = &self.meta().value_labels;
        let found = labels.binary_search_by(|(labelled, _)| labelled.total_cmp(&code));
        found.ok().map(|at| labels[at].1.as_str())
    }

    /// A code that the two columns label differently, with this one's label and the other's.
    pub fn label_conflict<'a>(&'a self, other: &'a Column) -> Option<(f64, &'a str, &'a str)> {
        let differing = |(code, theirs): &'a (f64, String)| {
            self.value_label(*code).filter(|own| own != theirs).map(|own| (*code, own, theirs.as_str()))
        };
        other.meta().value_labels.iter().find_map(differing)
    }

    /// The cell as a reader should see it: a labelled code gives its label.
    pub fn shown(&self, row: usize) -> Cell<'_> {
        match self.cell(row) {
            Cell::Number(code) => self.value_label(code).map_or(Cell::Number(code), Cell::Text),
            other => other,
        }
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match &self.values {
            Values::Number(numbers) | Values::Date(numbers) => numbers[row].is_nan(),
            Values::Text(texts) => texts.codes[row] == NO_CODE,
        }
    }

    pub fn missing(&self) -> usize {
        match &self.values {
            Values::Number(numbers) | Values::Date(numbers) => numbers.extent().missing,
            Values::Text(texts) => texts.codes.iter().filter(|&&code| code == NO_CODE).count(),
        }
    }

    /// The values at `positions`. A position past the end, such as [`NO_CODE`], gives missing.
    pub fn gather(&self, positions: &[u32]) -> Column {
        fn pick<T: Copy + Send + Sync>(values: &[T], positions: &[u32], missing: T) -> Vec<T> {
            let value = |at: usize| values.get(positions[at] as usize).copied().unwrap_or(missing);
            crate::parallel::tabulate(positions.len(), value)
        }
        self.with_values(match &self.values {
            Values::Number(numbers) => Values::Number(pick(numbers, positions, f64::NAN).into()),
            Values::Date(days) => Values::Date(pick(days, positions, f64::NAN).into()),
            Values::Text(texts) => {
                let codes = Arc::new(pick(&texts.codes, positions, NO_CODE));
                Values::Text(Texts { codes, words: texts.words.clone() })
            }
        })
    }

    pub fn take(&self, rows: &Rows) -> Column {
        rows.picks().map_or_else(|| self.clone(), |picks| self.gather(picks))
    }

    /// A column of this one's type with `length` missing values.
    pub fn blank(&self, length: usize) -> Column {
        self.gather(&vec![NO_CODE; length])
    }

    /// Whether [`Column::extend`] can join the two. A column without values fits any type.
    pub fn fits(&self, other: &Column) -> bool {
        self.has_type_of(other) || other.missing() == other.len() || self.missing() == self.len()
    }

    fn has_type_of(&self, other: &Column) -> bool {
        std::mem::discriminant(&self.values) == std::mem::discriminant(&other.values)
    }

    /// Appends `more`, in place unless the values are shared. Types that do not fit become text.
    pub fn extend(&mut self, more: &Column) {
        match (&mut self.values, &more.values) {
            (Values::Number(mine), Values::Number(theirs)) | (Values::Date(mine), Values::Date(theirs)) => {
                mine.extend(theirs);
            }
            (Values::Text(mine), Values::Text(theirs)) => mine.extend(theirs),
            _ if more.missing() == more.len() => {
                let blank = self.blank(more.len());
                self.extend(&blank);
            }
            _ => *self = Column::from_cells(self.cells().chain(more.cells())),
        }
    }
}

impl From<Values> for Column {
    fn from(values: Values) -> Self {
        Column { values, meta: None }
    }
}

impl From<Numbers> for Column {
    fn from(numbers: Numbers) -> Self {
        Values::Number(numbers).into()
    }
}

impl From<Vec<f64>> for Column {
    fn from(numbers: Vec<f64>) -> Self {
        Numbers::from(numbers).into()
    }
}

impl From<Texts> for Column {
    fn from(texts: Texts) -> Self {
        Values::Text(texts).into()
    }
}
