//! Splits a nimber into two factors of given sizes, as `docs/mathematics.md` derives it.
//!
//! The search ends because the field's laws hold, so it computes with the embedded table and
//! never with a file, which could hold anything.

use super::arithmetic::EMBEDDED;

/// Finds `a` with top bit `i` and `b` with top bit `j` whose nim product is `target`.
///
/// They exist when 2^i * 2^j has the top bit of `target` set. Otherwise this returns `None`.
pub fn factor(i: u32, j: u32, target: u64) -> Option<(u64, u64)> {
    if (EMBEDDED.table.power_product(i, j) >> target.checked_ilog2()?) & 1 == 0 {
        return None;
    }
    if i < j {
        return factor(j, i, target).map(|(b, a)| (a, b));
    }
    if j == 0 {
        return Some((target, 1));
    }
    let half = 1 << i.ilog2();
    let (high, low) = (target >> half, target & ((1 << half) - 1));
    if j < half {
        let (a1, b) = factor(i - half, j, high)?;
        return Some(((a1 << half) | EMBEDDED.quotient(low, b)?, b));
    }

    // About half of the choices of high halves can be completed.
    let with_top_bit = |bit: u32| 1 << bit..2u64 << bit;
    with_top_bit(j - half).find_map(|b1| {
        with_top_bit(i - half).find_map(|a1| {
            let p = EMBEDDED.product(a1, b1);
            let q = high ^ p;
            let c = EMBEDDED.product(p, low ^ EMBEDDED.product(p, 1 << (half - 1)));
            let u = solve_quadratic(q, c, half)?;
            let (a0, b0) = (EMBEDDED.quotient(u ^ q, b1)?, EMBEDDED.quotient(u, a1)?);
            Some(((a1 << half) | a0, (b1 << half) | b0))
        })
    })
}

/// A `u` of `bits` bits with u * u ^ q * u = c, if there is one.
fn solve_quadratic(q: u64, c: u64, bits: u32) -> Option<u64> {
    // With u = q * y this is y * y ^ y = c / q^2, whose left side never has the top bit.
    match EMBEDDED.quotient(c, EMBEDDED.product(q, q)) {
        None => Some(EMBEDDED.sqrt(c)),
        Some(c) if c >> (bits - 1) == 0 => Some(EMBEDDED.product(q, EMBEDDED.quadratic_root(c))),
        Some(_) => None,
    }
}
