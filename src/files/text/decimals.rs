//! Converts plain decimals of up to 15 digits, many at once and without a branch, so that the
//! compiler can use vector instructions. It is several times faster than converting one at a time.
//! Whatever is longer or stranger comes back as NaN, for the general parser.

pub(super) const BATCH: usize = 64;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * EACH_BYTE;

/// Cells as the sixteen bytes that end with them, read little-endian: the last digit is the top
/// byte of `tails`.
pub(super) struct Batch {
    heads: [u64; BATCH],
    tails: [u64; BATCH],
    /// Without the sign.
    lengths: [u64; BATCH],
    /// The top bit is the sign, and the lowest says that the cell starts with a zero.
    starts: [u64; BATCH],
}

/// The number that eight digit values spell.
#[inline(always)]
fn eight_digits(digits: u64) -> f64 {
    let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    let whole = (fours & 0xffff) * 10_000 + (fours >> 32);
    // Placed in the mantissa of 2^52, since not every processor converts 64-bit lanes.
    f64::from_bits(whole | 0x4330_0000_0000_0000) - 4_503_599_627_370_496.0
}

/// The top bit of each byte that is not a digit's value.
#[inline(always)]
fn non_digits(bytes: u64) -> u64 {
    (bytes.wrapping_add(0x76 * EACH_BYTE) | bytes) & HIGH_BITS
}

/// Removes the byte whose top bit is `flag`, moving the bytes below it up.
#[inline(always)]
fn close_up(bytes: u64, flag: u64) -> u64 {
    let lower = (flag >> 7).wrapping_sub(1);
    (bytes & !(flag << 1).wrapping_sub(1)) | (bytes & lower) << 8
}

impl Batch {
    pub fn new() -> Self {
        Batch { heads: [0; BATCH], tails: [0; BATCH], lengths: [0; BATCH], starts: [0; BATCH] }
    }

    /// `bytes` has at least 16 before `cell.end`, and one after it.
    #[inline(always)]
    pub fn set(&mut self, at: usize, bytes: &[u8], cell: std::ops::Range<usize>) {
        let halves = bytes[cell.end - 16..cell.end].as_chunks::<8>().0;
        let negative = bytes[cell.start] == b'-';
        (self.heads[at], self.tails[at]) = (u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]));
        self.lengths[at] = (cell.end - cell.start).wrapping_sub(usize::from(negative)) as u64;
        self.starts[at] = u64::from(negative) << 63 | u64::from(bytes[cell.start] == b'0');
    }

    /// The digits and the power of ten are both exact, so one division rounds correctly (Clinger 1990).
    #[inline(always)]
    pub fn convert(&self, decimal_mark: u8, out: &mut [f64; BATCH]) {
        let marks = u64::from(decimal_mark ^ b'0') * EACH_BYTE;
        for (at, out) in out.iter_mut().enumerate() {
            let length = self.lengths[at];
            let kept = |bytes: u64, count: u64| {
                (bytes ^ (0x30 * EACH_BYTE)) & if count >= 8 { u64::MAX } else { !(u64::MAX >> (8 * count)) }
            };
            let (head, tail) = (kept(self.heads[at], length.saturating_sub(8)), kept(self.tails[at], length));
            let (in_head, in_tail) = (non_digits(head), non_digits(tail));
            let flag = in_head | in_tail;
            let flagged_byte = if in_tail != 0 { tail } else { head } ^ marks;
            let digits = length.wrapping_sub(u64::from(flag != 0));
            let is_plain = (flag & flag.wrapping_sub(1) == 0)
                & (in_head & in_tail == 0)
                & (flagged_byte & (flag << 1).wrapping_sub(flag >> 7) == 0)
                & (digits.wrapping_sub(1) < 15)
 // 007 may be an identifier.
 & !((self.starts[at] == 1) & (flag == 0) & (length > 2));
            let closed_tail = if in_tail != 0 { close_up(tail, flag) | head >> 56 } else { tail };
            let closed_head = if in_tail != 0 {
                head << 8
            } else if in_head != 0 {
                close_up(head, flag)
            } else {
                head
            };
            let factor = |places: u64, power: f64| if places != 0 { power } else { 1.0 };
            let scale = factor(flag & 0x0080_0080_0080_0080, 1e1)
                * factor(flag & 0x0000_8080_0000_8080, 1e2)
                * (factor(flag & 0x8080_8080, 1e4) * factor(in_head, 1e8));
            let size = (eight_digits(closed_head) * 1e8 + eight_digits(closed_tail)) / scale;
            *out = if is_plain { f64::from_bits(size.to_bits() | self.starts[at] & !1) } else { f64::NAN };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn convert(cell: &str) -> f64 {
        let bytes = format!("1.5,-2,é,999999999,{cell}\n");
        let (mut batch, mut out) = (Batch::new(), [0.0; BATCH]);
        batch.set(0, bytes.as_bytes(), bytes.len() - 1 - cell.len()..bytes.len() - 1);
        batch.convert(b'.', &mut out);
        out[0]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_the_standard_library(cell in "-?[0-9]{0,16}(\\.[0-9]{0,16})?|[-0-9.e é/:]{0,18}") {
            let digits = cell.bytes().filter(u8::is_ascii_digit).count();
            let expected = cell.parse::<f64>().ok().filter(|_| digits <= 15 && !cell.contains('e') && !crate::files::cells::is_zero_padded(&cell));
            let converted = Some(convert(&cell)).filter(|value| !value.is_nan());
            prop_assert_eq!(converted.map(f64::to_bits), expected.map(f64::to_bits));
        }
    }
}
