//! Digits Duel: of the numbers 2 to n + 1, a move removes some that share a divisor.

use super::moves::Illegal;
use crate::nimber::{Field, Word};
use crate::table::Sections;

#[inline]
pub fn value(table: &Sections, n: u64) -> u64 {
    table.duel(n).unwrap_or_else(|| closed_form(n))
}

pub fn values<W: Word>(field: &Field, n: &[W], out: &mut [W]) {
    // With BMI2's shift, and unrolled, an entry takes a quarter less time.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = field.kernel.avx2() {
        return avx2.run(
            #[inline(always)]
            || unrolled(field.table, n, out),
        );
    }
    unrolled(field.table, n, out);
}

#[inline(always)]
fn unrolled<W: Word>(table: Sections, n: &[W], out: &mut [W]) {
    let ((blocks, rest), (out_blocks, out_rest)) = (n.as_chunks::<8>(), out.as_chunks_mut::<8>());
    for (n, out) in blocks.iter().zip(out_blocks) {
        for (n, out) in n.iter().zip(out) {
            *out = W::new(value(&table, n.get()));
        }
    }
    for (n, out) in rest.iter().zip(out_rest) {
        *out = W::new(value(&table, n.get()));
    }
}

/// Half the odd part of n + 2, rounded down.
fn closed_form(n: u64) -> u64 {
    let shifted = u128::from(n) + 2;
    (shifted >> (shifted.trailing_zeros() + 1)) as u64
}

/// The even numbers are the largest set with a common divisor.
fn largest_removal(n: u64) -> u64 {
    n.div_ceil(2)
}

/// How many numbers are left after removing `count`, which is not 0.
pub fn after(n: u64, count: u64) -> Result<u64, Illegal> {
    match largest_removal(n) {
        most if count <= most => Ok(n - count),
        1 => Err(Illegal::NoneShare(count)),
        most => Err(Illegal::TooFewShare(count, most)),
    }
}

/// How many numbers to remove to leave the value `target`, which is less than the value of `n`.
pub fn removal_to(n: u64, target: u64) -> Option<u64> {
    // The duels m of that value have m + 2 = (2 target + 1) 2^k. The largest below n is in reach.
    let (odd, bound) = (2 * u128::from(target) + 1, u128::from(n) + 1);
    let left = (odd << (bound / odd).checked_ilog2()?).checked_sub(2)?;
    Some(n - left as u64)
}
