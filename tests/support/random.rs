//! Seeded inputs.

use std::collections::HashSet;

use fastrand::Rng;
use grundy::{Rectangle, Rectoggle};

/// A number of any magnitude, often next to a power of two or the top of the range.
pub fn number(rng: &mut Rng) -> u64 {
    let shift = rng.u32(0..64);
    match rng.u8(0..4) {
        0 => (1u64 << shift).wrapping_sub(rng.u64(0..4)),
        1 => (rng.u64(..) << shift).wrapping_sub(1),
        _ => rng.u64(..) >> shift,
    }
}

/// `count` distinct LEDs, in no order, with coordinates from `coordinate`.
pub fn leds(rng: &mut Rng, count: usize, coordinate: impl Fn(&mut Rng) -> u64) -> Vec<(u64, u64)> {
    let mut seen = HashSet::new();
    let any = std::iter::repeat_with(|| (coordinate(rng), coordinate(rng)));
    any.filter(|&led| seen.insert(led)).take(count).collect()
}

/// A board within the judge's bounds.
pub fn judge_board(rng: &mut Rng, count: usize) -> Rectoggle {
    let leds = leds(rng, count, |rng| rng.u64(0..100_000));
    Rectoggle::new(leds, rng.u64(1..=100_000), rng.u64(1..=100_000))
}

/// A board over the whole range.
pub fn wide_board(rng: &mut Rng, count: usize, rectangles: usize) -> Rectoggle {
    let leds = leds(rng, count, number);
    let mut board = Rectoggle::new(leds, number(rng).max(1), number(rng).max(1));
    board.toggled = (0..rectangles).map(|_| rectangle(rng)).collect();
    board
}

pub fn rectangle(rng: &mut Rng) -> Rectangle {
    let [a, b, c, d] = std::array::from_fn(|_| number(rng));
    Rectangle::new(a.min(b), c.min(d), a.max(b), c.max(d))
}
