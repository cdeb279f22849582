//! Cases that tell a wrong solver from a right one.
//!
//! Nearly any formula calls a random board won, and is right. A board is lost only if its values
//! cancel exactly, so lost boards of large values, and boards that are one step from them, are the
//! test. Large values need indices just below multiples of large powers of two.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::boards::led_values;
use super::{BoardSizes, Dice, Span};
use crate::Rectoggle;

const TRIES: u64 = 50;
/// Enough LEDs for their values to span nearly all that a board can be worth.
const POOL: u64 = 120;

/// A number of any magnitude, often next to a power of two or an end of the range.
pub fn number(range: &RangeInclusive<u64>, dice: &mut Dice) -> u64 {
    let (least, most) = (*range.start(), *range.end());
    let bit = dice.roll(0..=(most | 1).ilog2().into());
    let number = match dice.roll(0..=7) {
        0 => least.saturating_add(dice.roll(0..=8)),
        1 => most.saturating_sub(dice.roll(0..=2)),
        2..=4 => (1u64 << bit).saturating_sub(dice.roll(0..=4)) + dice.roll(0..=1),
        5 | 6 => dice.roll(0..=u64::MAX >> (63 - bit)),
        _ => dice.roll(range.clone()),
    };
    number.clamp(least, most)
}

/// An index below `side` that is worth any power of two as often as any other.
fn index(side: u64, dice: &mut Dice) -> u64 {
    let exponent = dice.roll(0..=side.ilog2().into());
    let odd = 2 * dice.roll(0..=((side >> exponent) - 1) / 2) + 1;
    (odd << exponent) - 1
}

pub fn board(sizes: &BoardSizes, dice: &mut Dice, lost: bool) -> Option<Rectoggle> {
    (0..TRIES).find_map(|_| try_board(sizes, dice, lost))
}

fn try_board(sizes: &BoardSizes, dice: &mut Dice, lost: bool) -> Option<Rectoggle> {
    let mut limit = |range: &RangeInclusive<u64>| match dice.roll(0..=2) {
        0 => *range.end(),
        _ => number(range, dice),
    };
    let limits = (limit(&sizes.max_rows), limit(&sizes.max_cols));
    // Some LEDs are chosen freely, and the pool cancels them.
    let free = number(
        &(*sizes.leds.start().max(&1)..=*sizes.leds.end().max(&1)),
        dice,
    )
    .saturating_sub(dice.roll(0..=16))
    .max(1);
    let mut seen = HashSet::new();
    let any = (0..free + POOL).map(|_| (index(sizes.rows, dice), index(sizes.cols, dice)));
    let leds: Vec<_> = any.filter(|&led| seen.insert(led)).collect();
    let values = led_values(&leds, limits)?;
    let (chosen, pool) = values.split_at_checked(free as usize)?;

    let all_bits = values.iter().fold(0, |all, value| all | value);
    let target = match dice.roll(0..=2) {
        _ if lost => 0,
        // One LED more or fewer than a lost board.
        0 => values[dice.roll(0..=values.len() as u64 - 1) as usize],
        1 => 1 << all_bits.ilog2(),
        _ => 1 << dice.roll(0..=all_bits.ilog2().into()),
    };
    let span = Span::new(pool.iter().copied());
    let cancelling = span.subset(chosen.iter().fold(target, |sum, value| sum ^ value))?;
    let mut lit: Vec<_> = (0..chosen.len())
        .chain(cancelling.map(|at| chosen.len() + at))
        .map(|at| leds[at])
        .collect();
    dice.shuffle(&mut lit);
    (sizes.leds.contains(&(lit.len() as u64))).then(|| Rectoggle::new(lit, limits.0, limits.1))
}
