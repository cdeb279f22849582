//! The hash of an LED, in the search for repeats.

/// Odd multipliers for the low and high halves of a row, and then of a column.
pub const MULTIPLIERS: [u32; 4] = [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35, 0x27d4_eb2f];

#[inline]
pub fn of(row: u64, col: u64) -> u32 {
    let halves = [row, row >> 32, col, col >> 32];
    let terms = (halves.iter().zip(MULTIPLIERS)).map(|(&x, m)| (x as u32).wrapping_mul(m));
    terms.fold(0, u32::wrapping_add)
}
