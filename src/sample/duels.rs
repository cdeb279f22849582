use std::ops::RangeInclusive;

use super::Dice;

pub fn draw(
    range: &RangeInclusive<u64>,
    dice: &mut Dice,
    lost: bool,
    is_adversarial: bool,
) -> Option<u64> {
    let losses = || {
        (0..64)
            .map(|k| (u64::MAX >> k) - 1)
            .filter(|n| range.contains(n))
    };
    if lost {
        let last = losses().count().checked_sub(1)?;
        return losses().nth(dice.roll(0..=last as u64) as usize);
    }
    // No two losses are neighbours, so only a range of one number can lack a win.
    let tries = if range.start() == range.end() {
        1
    } else {
        usize::MAX
    };
    let rolls = std::iter::repeat_with(|| match is_adversarial {
        true => super::adversarial::number(range, dice),
        false => dice.roll(range.clone()),
    });
    rolls.take(tries).find(|&n| losses().all(|loss| loss != n))
}
