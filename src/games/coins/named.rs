//! The axes on which a move turns a few coins anywhere.
//!
//! Mock Turtles gives coin i the i-th number with an odd count of bits. Two of those XOR to one
//! with an even count, whose half is the XOR of the two indices. Triplets is the same after two
//! coins that are worth 0.

use std::ops::RangeInclusive;

use super::AxisTurn;
use crate::rules::NamedAxis;

pub fn counts(rule: NamedAxis) -> RangeInclusive<usize> {
    match rule {
        NamedAxis::TurningTurtles => 1..=2,
        NamedAxis::Twins => 2..=2,
        NamedAxis::MockTurtles => 1..=3,
        NamedAxis::Triplets => 3..=3,
    }
}

/// `None` if it does not fit 64 bits.
#[inline]
pub fn value(rule: NamedAxis, coin: u64) -> Option<u64> {
    let odious =
        |index: u64| Some(index.checked_mul(2)? + u64::from(index.count_ones().is_multiple_of(2)));
    match rule {
        NamedAxis::TurningTurtles => coin.checked_add(1),
        NamedAxis::Twins => Some(coin),
        NamedAxis::MockTurtles => odious(coin),
        NamedAxis::Triplets => coin.checked_sub(2).map_or(Some(0), odious),
    }
}

/// How many moves end at `coin` and leave earlier coins worth `left`.
pub fn count(rule: NamedAxis, coin: u64, left: u64) -> u64 {
    let (half, is_odious) = (left / 2, left.count_ones() % 2 == 1);
    let pairs = |coins: u64| {
        // The larger of the pair is any earlier coin that has the top bit of their XOR.
        let bit = 1 << half.ilog2();
        coins / bit / 2 * bit + (coins % (2 * bit)).saturating_sub(bit)
    };
    match (rule, coin.checked_sub(2)) {
        (NamedAxis::TurningTurtles, _) => (left <= coin).into(),
        (NamedAxis::Twins, _) => (left < coin).into(),
        (NamedAxis::Triplets, None) => 0,
        _ if left == 0 => 1,
        (NamedAxis::MockTurtles, _) if is_odious => (half < coin).into(),
        (NamedAxis::MockTurtles, _) => pairs(coin),
        (NamedAxis::Triplets, Some(coins)) if is_odious => 2 * u64::from(half < coins),
        (NamedAxis::Triplets, Some(coins)) => pairs(coins),
    }
}

/// One of those moves. `nth` is below their count.
pub fn nth(rule: NamedAxis, coin: u64, left: u64, nth: u64) -> AxisTurn {
    let (half, is_odious) = (left / 2, left.count_ones() % 2 == 1);
    let pair = |offset: u64| {
        let bit = 1 << half.ilog2();
        let larger = (nth / bit * 2 + 1) * bit + nth % bit;
        AxisTurn::coins(&[(larger ^ half) + offset, larger + offset, coin])
    };
    match rule {
        NamedAxis::TurningTurtles | NamedAxis::MockTurtles if left == 0 => AxisTurn::coins(&[coin]),
        NamedAxis::TurningTurtles => AxisTurn::coins(&[left - 1, coin]),
        NamedAxis::Twins => AxisTurn::coins(&[left, coin]),
        NamedAxis::MockTurtles if is_odious => AxisTurn::coins(&[half, coin]),
        NamedAxis::MockTurtles => pair(0),
        NamedAxis::Triplets if left == 0 => AxisTurn::coins(&[0, 1, coin]),
        NamedAxis::Triplets if is_odious => AxisTurn::coins(&[nth, half + 2, coin]),
        NamedAxis::Triplets => pair(2),
    }
}
