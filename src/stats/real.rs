//! The two number types that the least-squares core works in: `f64`, and pairs of them with about
//! 32 digits (Dekker 1971; the algorithms are those proved in Joldes, Muller and Popescu 2017).

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

pub trait Real:
    Copy
    + Default
    + Send
    + Sync
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    fn rounded(value: Extended) -> Self;
    fn added_to(self, total: Extended) -> Extended;
    fn value(self) -> f64;
    fn sqrt(self) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn rounded(value: Extended) -> f64 {
        value.high
    }

    #[inline(always)]
    fn added_to(self, total: Extended) -> Extended {
        total.plus(self)
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn sqrt(self) -> f64 {
        f64::sqrt(self)
    }
}

/// `high + low`, where `low` is what rounding to `high` left over.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Extended {
    pub high: f64,
    pub low: f64,
}

impl Extended {
    pub const ZERO: Extended = Extended { high: 0.0, low: 0.0 };
    pub const ONE: Extended = Extended { high: 1.0, low: 0.0 };

    /// The exact sum of two numbers.
    #[inline(always)]
    pub fn sum_of(a: f64, b: f64) -> Extended {
        let high = a + b;
        let from_b = high - a;
        Extended { high, low: (a - (high - from_b)) + (b - from_b) }
    }

    /// The exact sum, where `large` is known to be the larger.
    #[inline(always)]
    fn ordered_sum(large: f64, small: f64) -> Extended {
        let high = large + small;
        Extended { high, low: small - (high - large) }
    }

    /// Adds an ordinary number, at half the cost of a full addition.
    #[inline(always)]
    pub fn plus(self, other: f64) -> Extended {
        let sum = Extended::sum_of(self.high, other);
        Extended::ordered_sum(sum.high, sum.low + self.low)
    }
}

impl Real for Extended {
    #[inline(always)]
    fn rounded(value: Extended) -> Extended {
        value
    }

    #[inline(always)]
    fn added_to(self, total: Extended) -> Extended {
        total + self
    }

    #[inline(always)]
    fn value(self) -> f64 {
        self.high
    }

    #[inline(always)]
    fn sqrt(self) -> Extended {
        let root = self.high.sqrt();
        let rest = (-root).mul_add(root, self.high) + self.low;
        Extended::ordered_sum(root, if root > 0.0 { rest / (2.0 * root) } else { 0.0 })
    }
}

impl From<f64> for Extended {
    #[inline(always)]
    fn from(high: f64) -> Extended {
        Extended { high, low: 0.0 }
    }
}

impl Add for Extended {
    type Output = Extended;

    #[inline(always)]
    fn add(self, other: Extended) -> Extended {
        let (highs, lows) = (Extended::sum_of(self.high, other.high), Extended::sum_of(self.low, other.low));
        let rough = Extended::ordered_sum(highs.high, highs.low + lows.high);
        Extended::ordered_sum(rough.high, rough.low + lows.low)
    }
}

impl AddAssign for Extended {
    #[inline(always)]
    fn add_assign(&mut self, other: Extended) {
        *self = *self + other;
    }
}

impl Neg for Extended {
    type Output = Extended;

    #[inline(always)]
    fn neg(self) -> Extended {
        Extended { high: -self.high, low: -self.low }
    }
}

impl Sub for Extended {
    type Output = Extended;

    #[inline(always)]
    fn sub(self, other: Extended) -> Extended {
        self + -other
    }
}

impl Mul for Extended {
    type Output = Extended;

    #[inline(always)]
    fn mul(self, other: Extended) -> Extended {
        let high = self.high * other.high;
        let cross = self.low.mul_add(other.high, self.high.mul_add(other.low, self.low * other.low));
        Extended::ordered_sum(high, self.high.mul_add(other.high, -high) + cross)
    }
}

impl Div for Extended {
    type Output = Extended;

    /// Long division, in three digits of 53 bits.
    #[inline(always)]
    fn div(self, divisor: Extended) -> Extended {
        let first = self.high / divisor.high;
        let rest = self - divisor * first.into();
        let second = rest.high / divisor.high;
        let rest = rest - divisor * second.into();
        Extended::ordered_sum(first, second).plus(rest.high / divisor.high)
    }
}

impl std::ops::MulAssign for Extended {
    fn mul_assign(&mut self, other: Extended) {
        *self = *self * other;
    }
}

impl num_traits::Zero for Extended {
    fn zero() -> Extended {
        Extended::ZERO
    }

    fn is_zero(&self) -> bool {
        self.high == 0.0
    }
}

impl num_traits::One for Extended {
    fn one() -> Extended {
        Extended::ONE
    }
}

impl std::iter::Sum for Extended {
    fn sum<I: Iterator<Item = Extended>>(values: I) -> Extended {
        values.fold(Extended::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_thirty_digits() {
        let third = Extended::ONE / 3.0.into();
        assert!((third * 3.0.into() - Extended::ONE).value().abs() < 1e-31);
        let root = Real::sqrt(Extended::from(2.0));
        assert!((root * root - 2.0.into()).value().abs() < 1e-30);
        assert_eq!((Extended::sum_of(1e20, 1.0) - 1e20.into()).value(), 1.0);
    }
}
