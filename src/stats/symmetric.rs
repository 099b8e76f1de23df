//! A symmetric matrix that stores its lower triangle.

use std::ops::{Index, IndexMut};

use super::{Extended, Real};

#[derive(Debug, Clone)]
pub struct Symmetric<T = Extended> {
    size: usize,
    cells: Vec<T>,
}

#[inline(always)]
fn position(a: usize, b: usize) -> usize {
    let (row, column) = if a >= b { (a, b) } else { (b, a) };
    row * (row + 1) / 2 + column
}

impl<T: Copy + Default> Symmetric<T> {
    pub fn zeros(size: usize) -> Self {
        Self { size, cells: vec![T::default(); position(size, 0)] }
    }

    pub fn from_fn(size: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(position(size, 0));
        for row in 0..size {
            cells.extend((0..=row).map(|column| cell(row, column)));
        }
        Self { size, cells }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The rows and columns at `kept`, in that order.
    pub fn select(&self, kept: &[usize]) -> Self {
        Self::from_fn(kept.len(), |row, column| self[(kept[row], kept[column])])
    }

    /// Keeps the first `size` rows and columns.
    pub fn truncate(&mut self, size: usize) {
        self.size = size;
        self.cells.truncate(position(size, 0));
    }

    /// Each row, up to and including the diagonal.
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let mut rest = &mut self.cells[..];
        (1..=self.size).filter_map(move |length| rest.split_off_mut(..length))
    }
}

impl<R: Real> Symmetric<R> {
    /// Sweeps on the last row, in or out, and keeps only the others.
    pub fn eliminate_last(&mut self) {
        crate::activity::checkpoint();
        let size = self.size - 1;
        let (mut others, last) = self.cells.split_at_mut(position(size, 0));
        let inverse = R::from(1.0) / last[size];
        for (row, cells) in (1..=size).filter_map(|length| others.split_off_mut(..length)).enumerate() {
            let factor = last[row] * inverse;
            cells.iter_mut().zip(&*last).for_each(|(cell, &other)| *cell = *cell - factor * other);
        }
        self.truncate(size);
    }
}

impl Symmetric {
    pub fn add(&mut self, other: &Symmetric) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(mine, theirs)| *mine += *theirs);
    }
}

impl<T> Index<(usize, usize)> for Symmetric<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (row, column): (usize, usize)) -> &T {
        &self.cells[position(row, column)]
    }
}

impl<T> IndexMut<(usize, usize)> for Symmetric<T> {
    #[inline(always)]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut T {
        &mut self.cells[position(row, column)]
    }
}
