//! Named columns of one length, and views of some of their rows.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Column, NO_CODE, Rows};

#[derive(Debug, Clone)]
pub struct Dataset {
    pub columns: IndexMap<String, Column>,
    /// Each row's position in the data as first loaded, which it keeps through filters and sorts.
    pub origins: Rows,
    /// Columns of the file that no statement of the script can reach, so they were never parsed.
    pub unread: Vec<String>,
    /// Shared by the datasets whose `origins` number the same rows.
    lineage: Arc<()>,
}

impl Dataset {
    pub fn new(length: usize, columns: impl IntoIterator<Item = (String, Column)>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            origins: Rows::All(length),
            unread: Vec::new(),
            lineage: Arc::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn width(&self) -> usize {
        self.columns.len() + self.unread.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.keys().chain(&self.unread).map(String::as_str)
    }

    /// The columns that differ from `name` at most in letter case.
    pub fn names_like(&self, name: &str) -> Vec<&str> {
        let lower = |text: &str| text.to_lowercase();
        let wanted = lower(name);
        self.columns.keys().map(String::as_str).filter(|known| lower(known) == wanted).collect()
    }

    pub fn columns_not_shared_with(&self, other: &Dataset) -> usize {
        let is_shared = |(name, column): &(&String, &Column)| {
            other.columns.get(*name).is_some_and(|theirs| theirs.values.address() == column.values.address())
        };
        self.columns.len() - self.columns.iter().filter(is_shared).count()
    }

    /// The same rows with other columns.
    pub fn with_columns(&self, columns: impl IntoIterator<Item = (String, Column)>) -> Dataset {
        Dataset {
            columns: columns.into_iter().collect(),
            origins: self.origins.clone(),
            unread: self.unread.clone(),
            lineage: self.lineage.clone(),
        }
    }

    /// Adds rows, numbered on from the last. A column that only one side has is missing in the other's rows.
    pub fn append(&mut self, more: &Dataset) {
        let length = self.len();
        for (name, column) in &more.columns {
            self.columns.entry(name.clone()).or_insert_with(|| column.blank(length));
        }
        for (name, column) in &mut self.columns {
            let added = more.columns.get(name).cloned().unwrap_or_else(|| column.blank(more.len()));
            column.extend(&added);
            column.add_labels_of(&added);
        }
        self.origins = match self.origins.picks() {
            None => Rows::All(length + more.len()),
            Some(picks) => {
                let next = picks.iter().max().map_or(0, |last| last + 1);
                // The new numbers may be those of rows that were filtered out.
                self.lineage = Arc::default();
                picks.iter().copied().chain(next..next + more.len() as u32).collect::<Vec<_>>().into()
            }
        };
    }

    pub fn take(&self, rows: &Rows) -> Dataset {
        let columns = self.columns.iter().map(|(name, column)| (name.clone(), column.take(rows)));
        Dataset { origins: self.origins.narrow(rows), ..self.with_columns(columns) }
    }
}

/// The rows of a dataset that a statement works on.
#[derive(Debug, Clone)]
pub struct Frame {
    pub name: String,
    pub data: Arc<Dataset>,
    pub rows: Rows,
}

impl Frame {
    pub fn new(name: impl Into<String>, data: Arc<Dataset>) -> Self {
        Self { name: name.into(), rows: Rows::All(data.len()), data }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn column(&self, name: &str) -> Option<Column> {
        self.data.columns.get(name).map(|column| column.take(&self.rows))
    }

    pub fn narrow(&self, inner: &Rows) -> Frame {
        Frame { name: self.name.clone(), data: self.data.clone(), rows: self.rows.narrow(inner) }
    }

    /// Finds these rows in a later state of their dataset, which may have been filtered or sorted.
    /// Gives them as rows of `later`, and which of these rows they are.
    pub fn find_in(&self, later: &Frame) -> Option<(Frame, Rows)> {
        if !Arc::ptr_eq(&self.data.lineage, &later.data.lineage) {
            return None;
        }
        let mut positions = vec![NO_CODE; (0..self.len()).map(|at| self.row_number(at)).max().unwrap_or(0) + 1];
        (0..self.len()).for_each(|at| positions[self.row_number(at)] = at as u32);
        let own = |at: usize| positions.get(later.row_number(at)).copied().unwrap_or(NO_CODE);
        let found = Rows::matching(later.len(), |at| own(at) != NO_CODE);
        Some((later.narrow(&found), found.iter().map(own).collect::<Vec<_>>().into()))
    }

    /// The number that users know a row by, from 1.
    pub fn row_number(&self, at: usize) -> usize {
        self.data.origins.get(self.rows.get(at)) + 1
    }

    pub fn row_numbers(&self) -> Column {
        crate::parallel::tabulate(self.len(), |at| self.row_number(at) as f64).into()
    }
}
