//! A choice of rows, kept as positions so that no column is copied to make it.

use std::sync::Arc;

use super::{Column, NO_CODE, Numbers};
use crate::parallel;

#[derive(Debug, Clone)]
pub enum Rows {
    All(usize),
    Picked(Arc<Vec<u32>>),
}

impl Rows {
    /// The positions below `length` that pass `keep`.
    pub fn matching(length: usize, keep: impl Fn(usize) -> bool + Sync + Send) -> Rows {
        let parts = parallel::map_ranges(length, parallel::LIGHT_ROWS, |rows| {
            // Written without a branch, because conditions are often coin flips.
            let mut picks = vec![0; rows.len()];
            let mut kept = 0;
            for row in rows {
                picks[kept] = row as u32;
                kept += usize::from(keep(row));
            }
            picks.truncate(kept);
            picks
        });
        if parts.iter().map(Vec::len).sum::<usize>() == length { Rows::All(length) } else { parts.concat().into() }
    }

    /// The rows where none of `columns` is missing.
    pub fn complete<'a>(length: usize, columns: impl IntoIterator<Item = &'a Column>) -> Rows {
        let gappy: Vec<&Column> = columns.into_iter().filter(|column| column.missing() > 0).collect();
        if gappy.is_empty() {
            return Rows::All(length);
        }
        let incomplete = parallel::fill(length, parallel::LIGHT_ROWS / 4, |rows, flags: &mut [bool]| {
            for column in &gappy {
                rows.clone().zip(&mut *flags).for_each(|(row, flag)| *flag |= column.is_missing(row));
            }
        });
        Rows::matching(length, |row| !incomplete[row])
    }

    pub fn len(&self) -> usize {
        match self {
            Rows::All(length) => *length,
            Rows::Picked(picks) => picks.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn picks(&self) -> Option<&[u32]> {
        match self {
            Rows::All(_) => None,
            Rows::Picked(picks) => Some(picks),
        }
    }

    pub fn get(&self, at: usize) -> usize {
        self.picks().map_or(at, |picks| picks[at] as usize)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        (0..self.len()).map(|at| self.get(at))
    }

    /// The rows that `inner` picks from among these.
    pub fn narrow(&self, inner: &Rows) -> Rows {
        match (self, inner) {
            (rows, Rows::All(_)) | (Rows::All(_), rows) => rows.clone(),
            (Rows::Picked(outer), Rows::Picked(inner)) => {
                parallel::tabulate(inner.len(), |at| outer[inner[at] as usize]).into()
            }
        }
    }

    /// Puts `values`, one for each of these rows, back among `length` rows. The others are missing.
    pub fn scatter(&self, values: &Column, length: usize) -> Column {
        let Some(picks) = self.picks() else { return values.clone() };
        let mut positions = vec![NO_CODE; length];
        for (at, &row) in picks.iter().enumerate() {
            positions[row as usize] = at as u32;
        }
        values.gather(&positions)
    }

    pub fn scatter_numbers(&self, values: Numbers, length: usize) -> Numbers {
        self.scatter(&values.into(), length).as_numbers().cloned().unwrap_or_default()
    }

    /// `base`, with `values` in these rows.
    pub fn overwrite(&self, base: &Column, values: &Column) -> Column {
        let mut positions: Vec<u32> = (0..base.len() as u32).collect();
        for (at, row) in self.iter().enumerate() {
            positions[row] = (base.len() + at) as u32;
        }
        let mut both = base.clone();
        both.extend(values);
        both.gather(&positions)
    }
}

impl From<Vec<u32>> for Rows {
    fn from(picks: Vec<u32>) -> Self {
        Rows::Picked(Arc::new(picks))
    }
}
