use clap::Args;

use super::{Dice, Sizes};
use crate::Game;

#[derive(Args)]
pub struct Duels {
    /// The least n
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_n: u64,

    /// The largest n
    #[arg(long, value_name = "N", default_value_t = 500_000)]
    max_n: u64,
}

impl Sizes for Duels {
    const COUNTED: bool = true;

    fn check(&self) -> Result<(), String> {
        match (self.min_n, self.max_n) {
            (min, max) if min > max => Err(format!("--min-n is {min} but --max-n is {max}")),
            _ => Ok(()),
        }
    }

    fn draw(&self, dice: &mut Dice, lost: bool) -> Option<Game> {
        let range = self.min_n..=self.max_n;
        let losses = || {
            (0..64)
                .map(|k| (u64::MAX >> k) - 1)
                .filter(|n| range.contains(n))
        };
        let n = if lost {
            let last = losses().count().checked_sub(1)?;
            losses().nth(dice.roll(0..=last as u64) as usize)?
        } else {
            // No two losses are neighbours, so only a range of one number can lack a win.
            let rolls = std::iter::repeat_with(|| dice.roll(range.clone()));
            let tries = if self.min_n == self.max_n {
                1
            } else {
                usize::MAX
            };
            rolls
                .take(tries)
                .find(|&n| losses().all(|loss| loss != n))?
        };
        Some(Game::DigitsDuel(n))
    }
}
