//! Splitting work over threads. The pieces depend only on the size of the job and their results
//! come back in order, so no digit depends on the number of threads.

use std::ops::Range;

use rayon::prelude::*;

use crate::activity::{Owner, checkpoint, require_room};

/// Rows that are worth handing to another thread when each costs a few nanoseconds.
pub const LIGHT_ROWS: usize = 1 << 16;

/// Consecutive ranges of `size` that cover `0..length`.
pub fn ranges(span: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = span.end;
    span.step_by(size).map(move |start| start..end.min(start + size))
}

/// Maps each item, and can be interrupted between them. A job that is not `large` starts no thread pool.
pub fn map<I: Send, T: Send>(
    large: bool,
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync + Send,
) -> Vec<T> {
    if !large {
        return items.into_iter().inspect(|_| checkpoint()).map(work).collect();
    }
    let mut slots: Vec<(Option<I>, Option<T>)> = items.into_iter().map(|item| (Some(item), None)).collect();
    let work = &work;
    let mut tasks: Vec<_> = slots.iter_mut().map(|(item, result)| move || *result = item.take().map(work)).collect();
    run_all(tasks.iter_mut().map(|task| task as _).collect());
    slots.into_iter().filter_map(|(_, result)| result).collect()
}

/// It is not generic, because a copy of rayon's machinery for each caller would swell every start-up.
fn run_all(tasks: Vec<&mut (dyn FnMut() + Send)>) {
    let owner = Owner::of_this_thread();
    tasks.into_par_iter().with_max_len(1).for_each(|task| owner.run(task));
}

/// Maps each run of `size` positions.
pub fn map_ranges<T: Send>(length: usize, size: usize, work: impl Fn(Range<usize>) -> T + Sync + Send) -> Vec<T> {
    map(length > size, ranges(0..length, size), work)
}

/// Builds a vector whose runs of `size` positions are filled independently.
pub fn fill<T: Copy + Default + Send>(
    length: usize,
    size: usize,
    work: impl Fn(Range<usize>, &mut [T]) + Sync + Send,
) -> Vec<T> {
    require_room::<T>(length);
    let mut values = vec![T::default(); length];
    let pieces = ranges(0..length, size).zip(values.chunks_mut(size));
    map(length > size, pieces, |(range, piece)| work(range, piece));
    values
}

/// Builds a vector from a cheap function of the position.
pub fn tabulate<T: Send>(length: usize, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    if length > LIGHT_ROWS {
        checkpoint();
        require_room::<T>(length);
        (0..length).into_par_iter().with_min_len(LIGHT_ROWS / 2).map(value).collect()
    } else {
        (0..length).map(value).collect()
    }
}

/// Sorts items whose order is total, so that the result is the same however the work is split.
pub fn sort<T: Ord + Send>(items: &mut [T]) {
    if items.len() > LIGHT_ROWS {
        items.par_sort_unstable();
    } else {
        items.sort_unstable();
    }
}

/// Sorts by a key. Items with equal keys may come in any order.
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if items.len() > LIGHT_ROWS {
        items.par_sort_unstable_by_key(key);
    } else {
        items.sort_unstable_by_key(key);
    }
}

/// Writes `length` items in order, spelling them on all threads and holding few at a time.
pub fn stream(
    out: &mut dyn std::io::Write,
    length: usize,
    spell: impl Fn(&mut Vec<u8>, usize) + Sync,
) -> std::io::Result<()> {
    const PIECE: usize = 512;
    for wave in ranges(0..length, 32 * PIECE) {
        let pieces = map(wave.len() > PIECE, ranges(wave, PIECE), |items| {
            let mut buffer = Vec::new();
            items.for_each(|item| spell(&mut buffer, item));
            buffer
        });
        pieces.iter().try_for_each(|piece| out.write_all(piece))?;
    }
    Ok(())
}

/// Does two things, at once if the job is `large`.
pub fn join<A: Send, B: Send>(
    large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let owner = Owner::of_this_thread();
    if large { rayon::join(|| owner.run(first), || owner.run(second)) } else { (first(), second()) }
}
