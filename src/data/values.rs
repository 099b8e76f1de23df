//! How a column's values are stored.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use crate::parallel;

/// The code of a missing text, or of a row that belongs to no group.
pub const NO_CODE: u32 = u32::MAX;

pub type Word = compact_str::CompactString;
pub type WordSet = indexmap::IndexSet<Word, foldhash::fast::RandomState>;

/// An integer that orders as `value` does, with both zeros alike.
pub fn order_key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

#[derive(Debug, Clone)]
pub enum Values {
    Number(Numbers),
    Date(Numbers),
    Text(Texts),
}

impl Values {
    /// The same for values that share their memory.
    pub(super) fn address(&self) -> usize {
        match self {
            Values::Number(numbers) | Values::Date(numbers) => numbers.as_ptr().addr(),
            Values::Text(texts) => texts.codes.as_ptr().addr(),
        }
    }
}

/// Finite numbers, with NaN for missing.
#[derive(Debug, Clone, Default)]
pub struct Numbers(Arc<StoredNumbers>);

#[derive(Debug, Clone, Default)]
struct StoredNumbers {
    values: Vec<f64>,
    extent: OnceLock<Extent>,
}

/// Without any value, `min` is above `max`.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub min: f64,
    pub max: f64,
    pub missing: usize,
}

impl Extent {
    pub const EMPTY: Extent = Extent { min: f64::INFINITY, max: f64::NEG_INFINITY, missing: 0 };

    pub fn of(values: &[f64]) -> Extent {
        use wide::f64x4;
        let (fours, rest) = values.as_chunks::<4>();
        let (mut min, mut max) = (f64x4::splat(f64::INFINITY), f64x4::splat(f64::NEG_INFINITY));
        let mut missing = f64x4::ZERO;
        for &four in fours {
            let four = f64x4::from(four);
            (min, max) = (four.simd_lt(min).select(four, min), four.simd_gt(max).select(four, max));
            missing += four.is_nan() & f64x4::ONE;
        }
        let (min, max, missing) = (min.to_array(), max.to_array(), missing.to_array());
        let lanes = (0..4).map(|lane| Extent { min: min[lane], max: max[lane], missing: missing[lane] as usize });
        lanes.chain(rest.iter().map(|&value| Extent::single(value))).fold(Extent::EMPTY, Extent::merge)
    }

    pub fn single(value: f64) -> Extent {
        Extent { min: value, max: value, missing: usize::from(value.is_nan()) }
    }

    pub fn merge(self, other: Extent) -> Extent {
        Extent { min: self.min.min(other.min), max: self.max.max(other.max), missing: self.missing + other.missing }
    }

    /// The greatest absolute value, or 0 without any.
    pub fn largest(self) -> f64 {
        self.max.max(-self.min).max(0.0)
    }

    pub fn is_constant(self) -> bool {
        self.min == self.max
    }
}

impl Numbers {
    /// For a reader that has measured the values while it had them in cache.
    pub fn measured(values: Vec<f64>, extent: Extent) -> Self {
        Self(Arc::new(StoredNumbers { values, extent: extent.into() }))
    }

    pub fn extent(&self) -> Extent {
        if let Some(extent) = self.0.extent.get() {
            return *extent;
        }
        // Measured outside the lock: a thread that waits for its parts may be handed this same job.
        let parts = parallel::map_ranges(self.len(), 4 * parallel::LIGHT_ROWS, |rows| Extent::of(&self[rows]));
        *self.0.extent.get_or_init(|| parts.into_iter().fold(Extent::EMPTY, Extent::merge))
    }

    /// The values that are not missing.
    pub fn present(&self) -> Numbers {
        match self.extent().missing {
            0 => self.clone(),
            _ => self.iter().copied().filter(|value| !value.is_nan()).collect(),
        }
    }

    pub(super) fn extend(&mut self, more: &[f64]) {
        if self.len() + more.len() > self.0.values.capacity() || Arc::strong_count(&self.0) > 1 {
            // It may be copied, and then doubled.
            crate::activity::require_room::<[f64; 3]>(self.len().max(more.len()));
        }
        let stored = Arc::make_mut(&mut self.0);
        stored.extent.take();
        stored.values.extend_from_slice(more);
    }
}

impl Deref for Numbers {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0.values
    }
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        Self(Arc::new(StoredNumbers { values, extent: OnceLock::new() }))
    }
}

impl FromIterator<f64> for Numbers {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

/// Texts as codes into a set of distinct words, some of which may no longer occur.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub codes: Arc<Vec<u32>>,
    pub words: Arc<WordSet>,
}

impl Texts {
    pub fn new(codes: Vec<u32>, words: WordSet) -> Self {
        Self { codes: Arc::new(codes), words: Arc::new(words) }
    }

    pub fn get(&self, row: usize) -> Option<&str> {
        self.words.get_index(self.codes[row] as usize).map(Word::as_str)
    }

    /// The code of `word` in `words`, which gains it if it is new.
    pub fn intern(words: &mut WordSet, word: &str) -> u32 {
        // Among many words this one is probably new, and then a first search is wasted.
        let known = (words.len() < 1 << 16).then(|| words.get_index_of(word)).flatten();
        known.unwrap_or_else(|| words.insert_full(word.into()).0) as u32
    }

    /// Looks each row's word up in a table that has an entry for each word.
    pub fn spread<T: Copy + Send + Sync>(&self, per_word: &[T], missing: T) -> Vec<T> {
        let codes = &self.codes[..];
        parallel::tabulate(codes.len(), |row| per_word.get(codes[row] as usize).copied().unwrap_or(missing))
    }

    /// Changes each distinct word once. `None` makes it missing.
    pub fn map_words<S: AsRef<str>>(&self, change: impl Fn(&str) -> Option<S>) -> Texts {
        let changed: Texts = self.words.iter().map(|word| change(word)).collect();
        Texts { codes: Arc::new(self.spread(&changed.codes, NO_CODE)), words: changed.words }
    }

    pub(super) fn extend(&mut self, more: &Texts) {
        let words = Arc::make_mut(&mut self.words);
        let codes = Arc::make_mut(&mut self.codes);
        if more.words.len() > more.codes.len() {
            let code = |row| more.get(row).map_or(NO_CODE, |word| Texts::intern(words, word));
            codes.extend((0..more.codes.len()).map(code));
        } else {
            let recoded: Vec<u32> = more.words.iter().map(|word| Texts::intern(words, word)).collect();
            codes.extend(more.spread(&recoded, NO_CODE));
        }
    }
}

impl<S: AsRef<str>> FromIterator<Option<S>> for Texts {
    fn from_iter<I: IntoIterator<Item = Option<S>>>(texts: I) -> Self {
        let mut words = WordSet::default();
        let code = |text: Option<S>| text.map_or(NO_CODE, |text| Texts::intern(&mut words, text.as_ref()));
        let codes = texts.into_iter().map(code).collect();
        Texts::new(codes, words)
    }
}
