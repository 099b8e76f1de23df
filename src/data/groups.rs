//! The distinct values of a column, and the groups that several columns make.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::{Column, NO_CODE, Numbers, Rows, Values, WordSet};
use crate::parallel;

/// A column as codes into the values that occur in it, which are in ascending order.
#[derive(Debug, Clone)]
pub struct Factor {
    pub codes: Arc<Vec<u32>>,
    pub levels: Column,
}

/// Codes that rank each row's key, and a row that shows each rank.
struct Ranked {
    codes: Vec<u32>,
    examples: Vec<u32>,
}

/// Ranks the slots that occur among the rows. `slot` gives a row's, or one past `slots` for none.
fn rank_slots<K: Ord + Send>(
    length: usize,
    slots: usize,
    slot: impl Fn(usize) -> usize + Sync + Send,
    key: impl Fn(usize) -> K,
) -> Ranked {
    let mut example = vec![NO_CODE; slots + 1];
    for row in (0..length).rev() {
        example[slot(row).min(slots)] = row as u32;
    }
    let mut used: Vec<(K, usize)> = (0..slots).filter(|&at| example[at] != NO_CODE).map(|at| (key(at), at)).collect();
    parallel::sort(&mut used);
    let mut rank = vec![NO_CODE; slots + 1];
    for (position, (_, at)) in used.iter().enumerate() {
        rank[*at] = position as u32;
    }
    let codes = parallel::tabulate(length, |row| rank[slot(row).min(slots)]);
    Ranked { codes, examples: used.iter().map(|(_, at)| example[*at]).collect() }
}

fn rank_keys<K: Ord + Hash + Copy + Send + Sync>(length: usize, key: impl Fn(usize) -> Option<K>) -> Ranked {
    let mut seen: IndexSet<K, RandomState> = IndexSet::default();
    let slot = |row| key(row).map_or(NO_CODE, |key| seen.insert_full(key).0 as u32);
    let slots: Vec<u32> = (0..length).map(slot).collect();
    rank_slots(length, seen.len(), |row| slots[row] as usize, |at| seen[at])
}

fn rank_numbers(numbers: &Numbers) -> Ranked {
    let extent = numbers.extent();
    let span = extent.max - extent.min;
    let whole = || numbers.iter().all(|&value| value.is_nan() || value == value as i64 as f64);
    if (0.0..=numbers.len() as f64).contains(&span) && whole() {
        let slot = |row: usize| if numbers[row].is_nan() { usize::MAX } else { (numbers[row] - extent.min) as usize };
        return rank_slots(numbers.len(), span as usize + 1, slot, |at| at);
    }
    rank_keys(numbers.len(), |row| (!numbers[row].is_nan()).then(|| super::order_key(numbers[row])))
}

/// How many bytes all the words start with.
fn shared_start(words: &WordSet) -> usize {
    let Some(first) = words.first() else { return 0 };
    words.iter().fold(first.len(), |shared, word| {
        first.bytes().zip(word.bytes()).take(shared).take_while(|(a, b)| a == b).count()
    })
}

/// A number that orders as the first bytes do. Sorting by it first spares most visits to the words.
fn leading_bytes(bytes: &[u8]) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)))
}

impl Factor {
    pub fn of(column: &Column) -> Factor {
        let Ranked { codes, examples } = match &column.values {
            Values::Number(numbers) | Values::Date(numbers) => rank_numbers(numbers),
            // A small group of a large dataset should not pay for all of its words.
            Values::Text(texts) if texts.words.len() > texts.codes.len() => {
                rank_keys(column.len(), |row| texts.get(row))
            }
            Values::Text(texts) => {
                let shared = shared_start(&texts.words);
                let key = |at: usize| (leading_bytes(&texts.words[at].as_bytes()[shared..]), &texts.words[at]);
                rank_slots(column.len(), texts.words.len(), |row| texts.codes[row] as usize, key)
            }
        };
        Factor { codes: Arc::new(codes), levels: column.gather(&examples) }
    }

    pub fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// A level as readers see it.
    pub fn label(&self, level: usize) -> String {
        self.levels.shown(level).to_string()
    }

    pub fn labels(&self) -> Vec<String> {
        (0..self.level_count()).map(|level| self.label(level)).collect()
    }

    /// The level with this value or label.
    pub fn find(&self, spelling: &str) -> Option<usize> {
        let levels = || 0..self.level_count();
        let by_value = levels().find(|&level| self.levels.cell(level).to_string() == spelling);
        by_value.or_else(|| levels().find(|&level| self.label(level) == spelling))
    }

    pub fn counts(&self) -> Vec<usize> {
        tally(&self.codes, self.level_count())
    }
}

fn tally(codes: &[u32], levels: usize) -> Vec<usize> {
    let mut counts = vec![0; levels + 1];
    codes.iter().for_each(|&code| counts[levels.min(code as usize)] += 1);
    counts.truncate(levels);
    counts
}

/// The combinations of values that occur in some columns, in ascending order.
#[derive(Debug, Clone)]
pub struct Groups {
    /// Each row's group, or [`NO_CODE`] where one of its keys is missing.
    pub ids: Arc<Vec<u32>>,
    /// The key columns, with one row for each group.
    pub keys: Vec<Column>,
}

impl Groups {
    /// There must be at least one column.
    pub fn of(columns: &[Column]) -> Groups {
        let first = Factor::of(&columns[0]);
        let mut groups = Groups { ids: first.codes, keys: vec![first.levels] };
        for (used, column) in columns.iter().enumerate().skip(1) {
            let next = Factor::of(column);
            let (length, width) = (column.len(), next.level_count());
            let cell = |row: usize| {
                let (outer, inner) = (groups.ids[row], next.codes[row]);
                (outer != NO_CODE && inner != NO_CODE).then(|| outer as usize * width + inner as usize)
            };
            let Ranked { codes, examples } = match groups.count() * width {
                cells if cells <= length => rank_slots(length, cells, |row| cell(row).unwrap_or(cells), |at| at),
                _ => rank_keys(length, cell),
            };
            let keys = columns[..=used].iter().map(|column| column.gather(&examples)).collect();
            groups = Groups { ids: Arc::new(codes), keys };
        }
        groups
    }

    pub fn count(&self) -> usize {
        self.keys[0].len()
    }

    /// A group's values as readers see them.
    pub fn label(&self, group: usize) -> String {
        self.keys.iter().map(|key| key.shown(group).to_string()).collect::<Vec<_>>().join(", ")
    }

    pub fn sizes(&self) -> Vec<usize> {
        tally(&self.ids, self.count())
    }

    /// Deals one item for each row out to the groups, in row order.
    pub fn deal<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut hands: Vec<Vec<T>> = self.sizes().into_iter().map(Vec::with_capacity).collect();
        for (&id, item) in self.ids.iter().zip(items) {
            if let Some(hand) = hands.get_mut(id as usize) {
                hand.push(item);
            }
        }
        hands
    }

    /// One number for each group, from its rows of `columns`.
    pub fn summarize<const N: usize>(
        &self,
        columns: [&[f64]; N],
        summary: impl Fn([&[f64]; N]) -> f64 + Sync,
    ) -> Vec<f64> {
        // One buffer with the groups in order is far cheaper to fill than one for each group.
        let mut starts = vec![0];
        self.sizes().iter().for_each(|size| starts.push(starts[starts.len() - 1] + size));
        let in_order = |column: &[f64]| {
            let (mut ordered, mut next) = (vec![0.0; starts[self.count()]], starts.clone());
            for (&id, &value) in self.ids.iter().zip(column).filter(|(id, _)| **id != NO_CODE) {
                ordered[next[id as usize]] = value;
                next[id as usize] += 1;
            }
            ordered
        };
        let ordered = columns.map(in_order);
        let pieces = parallel::ranges(0..self.count(), self.count().div_ceil(64).max(1));
        let work = |groups: std::ops::Range<usize>| {
            groups
                .map(|group| summary(ordered.each_ref().map(|values| &values[starts[group]..starts[group + 1]])))
                .collect::<Vec<_>>()
        };
        parallel::map(self.ids.len() > parallel::LIGHT_ROWS, pieces, work).concat()
    }

    pub fn members(&self) -> Vec<Rows> {
        self.deal(0..).into_iter().map(Rows::from).collect()
    }
}
