//! The spans of one axis that have one value. At most one of them ends at each index.
//!
//! The span from `start` up to `end`, exclusive, has the Gray code of `start ^ end` as its value,
//! modulo twice the cap. So a value fixes the bits in which the two differ.

use std::cmp::Ordering;

use super::ruler::{Ruler, ungray};

#[derive(Clone, Copy)]
pub struct Spans {
    limit: u64,
    mask: u64,
    flips: u64,
}

impl Spans {
    /// `value` is from 1 to the ruler's mask.
    #[inline]
    pub fn new(ruler: Ruler, value: u64) -> Self {
        Self {
            limit: ruler.limit,
            mask: ruler.mask(),
            flips: ungray(value),
        }
    }

    /// How far the start lies before `last`.
    #[inline(always)]
    fn reach(self, last: u64) -> u64 {
        let end = last.wrapping_add(1);
        last.wrapping_sub(end ^ self.flips) & self.mask
    }

    /// Whether the span that ends at `last` is within the limit and on the board.
    #[inline(always)]
    pub fn allows(self, last: u64) -> bool {
        let reach = self.reach(last);
        (reach < self.limit) & (reach <= last)
    }

    /// For an index that it allows.
    #[inline]
    pub fn start(self, last: u64) -> u64 {
        last - self.reach(last)
    }
}

/// Counts the indices that some spans allow, without visiting them.
///
/// A span's length is 2 (end & flips) - flips, plus twice the cap if that is negative. So it is
/// within the limit for two ranges of `end & flips`, the second only once the cap fits twice.
pub struct Counter {
    period: u128,
    too_short: AtMost,
    within_limit: AtMost,
    wrapped: Option<AtMost>,
}

impl Counter {
    /// For indices below `end`.
    pub fn new(spans: Spans, end: u128) -> Self {
        let (flips, period) = (u128::from(spans.flips), u128::from(spans.mask) + 1);
        let longest = flips + u128::from(spans.limit);
        let bits = (end + 1).max(longest).ilog2() + 1;
        let at_most = |twice: u128| AtMost::new(flips, twice / 2, bits);
        Self {
            period,
            too_short: at_most(flips),
            within_limit: at_most(longest),
            wrapped: longest.checked_sub(period).map(at_most),
        }
    }

    /// How many of the first `indices` are allowed.
    pub fn among_first(&self, indices: u128) -> u128 {
        let ends = indices + 1;
        let wrapped = self.wrapped.as_ref().filter(|_| ends > self.period);
        self.within_limit.below(ends) - self.too_short.below(ends)
            + wrapped.map_or(0, |wrapped| {
                wrapped.below(ends) - wrapped.below(self.period)
            })
    }
}

/// Counts the numbers x with `x & mask <= bound`, digit by digit.
struct AtMost {
    mask: u128,
    bound: u128,
    /// Entry i is the count among the i-bit numbers, for the low i bits of the bound.
    counts: Vec<u128>,
}

impl AtMost {
    fn new(mask: u128, bound: u128, bits: u32) -> Self {
        let mut count = 1;
        let counts = (0..bits).map(|bit| {
            let next = match ((mask >> bit) & 1, (bound >> bit) & 1) {
                (0, 0) => 2 * count,
                (0, _) => 2 << bit,
                (_, 0) => count,
                (_, _) => (1 << bit) + count,
            };
            std::mem::replace(&mut count, next)
        });
        let counts = counts.collect();
        Self {
            mask,
            bound,
            counts,
        }
    }

    fn below(&self, end: u128) -> u128 {
        let mut count = 0;
        for (bit, &tight) in self.counts.iter().enumerate().rev() {
            let bit = 1 << bit;
            if end & bit != 0 {
                count += if self.bound & bit != 0 { bit } else { tight };
            }
            match (end & self.mask & bit).cmp(&(self.bound & bit)) {
                Ordering::Less => return count + (end & (bit - 1)),
                Ordering::Greater => break,
                Ordering::Equal => {}
            }
        }
        count
    }
}
