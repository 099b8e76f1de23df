//! Finds the cells of a block, 64 bytes at a time.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

use super::blocks::{Block, LEAD};
use super::body::Stop;
use crate::files::cells;
use crate::files::layout::Record;
use crate::stats::vectorized;

/// For each wanted byte, which of the 64 bytes from `base` it is, as far as `end`.
#[inline(always)]
pub(super) fn bits_of<const N: usize>(bytes: &[u8], base: usize, end: usize, wanted: [u8; N]) -> [u64; N] {
    let mut bits = [0; N];
    for (at, sixteen) in bytes[base..base + 64].as_chunks::<16>().0.iter().enumerate() {
        for which in 0..N {
            let found = u8x16::from(*sixteen).simd_eq(u8x16::splat(wanted[which])).to_bitmask();
            bits[which] |= u64::from(found) << (16 * at) & below(end - base);
        }
    }
    bits
}

/// The lowest `count` bits.
#[inline(always)]
fn below(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

#[derive(Default)]
pub(super) struct Records {
    pub block: Block,
    /// The position of each separator and line break, after that of the break before the block.
    pub edges: Vec<u32>,
    /// For each row, the indices in `edges` of the break before it and of the one that ends it.
    rows: Vec<(u32, u32)>,
}

impl Records {
    pub fn split(&mut self, separator: u8) {
        let Records { block, edges, rows } = self;
        rows.clear();
        edges.resize(edges.len().max(1024), 0);
        edges[0] = LEAD as u32 - 1;
        let (mut count, mut row_start, mut quoted) = (1, 0, &block.quoted[..]);
        vectorized(
            #[inline(always)]
            || {
                for base in (LEAD..block.end).step_by(64) {
                    let [separators, feeds, returns] =
                        bits_of(&block.bytes, base, block.end, [separator, b'\n', b'\r']);
                    let mut found = separators | feeds | returns;
                    while let Some(span) = quoted.first().filter(|span| span.start < base + 64) {
                        found &= below(span.start.saturating_sub(base)) | !below(span.end - base);
                        if span.end >= base + 64 {
                            break;
                        }
                        quoted = &quoted[1..];
                    }
                    let mut breaks = found & (feeds | returns);
                    while breaks != 0 {
                        let bit = breaks.trailing_zeros() as usize;
                        let edge = count as u32 + (found & below(bit)).count_ones();
                        if block.bytes[base + bit - 1..=base + bit] != *b"\r\n" {
                            rows.push((row_start, edge));
                        }
                        row_start = edge;
                        breaks &= breaks - 1;
                    }
                    if edges.len() < count + 72 {
                        edges.resize(2 * edges.len(), 0);
                    }
                    // Twelve at a time, needed or not: a loop over the exact number mispredicts.
                    let total = count + found.count_ones() as usize;
                    while count < total {
                        for slot in &mut edges[count..count + 12] {
                            *slot = base as u32 + found.trailing_zeros();
                            found &= found.wrapping_sub(1);
                        }
                        count += 12;
                    }
                    count = total;
                }
            },
        );
    }

    pub fn text(&self) -> Result<&str, Stop> {
        simdutf8::basic::from_utf8(&self.block.bytes[..self.block.end]).map_err(|_| Stop::NotUtf8)
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        (self.rows[row].1 - self.rows[row].0) as usize
    }

    /// The index in `edges` of the edge before a row's first cell.
    pub fn first_edge(&self, row: usize) -> u32 {
        self.rows[row].0
    }

    /// The bytes from a row's cell `from` to its end.
    pub fn rest_of_row(&self, row: usize, from: usize) -> &[u8] {
        let (first, last) = self.rows[row];
        &self.block.bytes[self.edges[first as usize + from] as usize + 1..self.edges[last as usize] as usize]
    }

    /// Where a row starts in the file.
    pub fn offset(&self, row: usize) -> u64 {
        self.block.offset + u64::from(self.edges[self.rows[row].0 as usize]) + 1 - LEAD as u64
    }

    /// The bytes of the cell after the edge with this index.
    #[inline(always)]
    pub fn span(&self, edge: usize) -> Range<usize> {
        self.edges[edge] as usize + 1..self.edges[edge + 1] as usize
    }

    pub fn record(&self, text: &str, row: usize) -> Record {
        let (first, last) = self.rows[row];
        (first..last).map(|edge| unquote(&text[self.span(edge as usize)]).into_owned()).collect()
    }
}

/// A cell's text, without padding or quotes.
#[inline]
pub(super) fn unquote(cell: &str) -> Cow<'_, str> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && *byte != b'"';
    if cell.as_bytes().first().is_none_or(is_plain) && cell.as_bytes().last().is_none_or(is_plain) {
        return cell.into();
    }
    let cell = cells::trim(cell);
    match cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map(cells::trim) {
        Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
        Some(inner) => inner.into(),
        None => cell.into(),
    }
}
