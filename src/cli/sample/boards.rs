//! Draws won and lost boards.
//!
//! A random board is nearly always won. To lose it, each LED is given a random stand-in, and
//! linear algebra picks the swaps whose changes cancel the board's value. The number of LEDs stays,
//! so it tells a learner nothing of the label.

use std::collections::HashSet;

use clap::{Args, value_parser};

use super::{Dice, Sizes};
use crate::{Game, Oracle, Rectoggle, RectoggleColumns};

/// Some sizes have no board of the wanted kind: one LED is never lost. Once a size has used up its
/// LEDs another is drawn, and once all have, the request is taken to be impossible.
const LEDS_FOR_A_SIZE: u64 = 1000;
const LEDS_IN_ALL: u64 = 3_000_000;

#[derive(Args)]
pub struct Boards {
    /// The height of the grid
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    rows: u64,

    /// The width of the grid
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    cols: u64,

    /// The fewest lit LEDs
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_leds: u64,

    /// The most lit LEDs, up to 100000
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u64).range(..=100_000))]
    max_leds: u64,

    /// Each board's max_rows is drawn from 1 to this [default: --rows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_rows: Option<u64>,

    /// Each board's max_cols is drawn from 1 to this [default: --cols]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_cols: Option<u64>,
}

impl Sizes for Boards {
    const COUNTED: bool = false;

    fn check(&self) -> Result<(), String> {
        let (min, max, cells) = (self.min_leds, self.max_leds, self.cells());
        if min > max {
            Err(format!("--min-leds is {min} but --max-leds is {max}"))
        } else if min > cells {
            Err(format!(
                "--min-leds is {min} but the grid has only {cells} LEDs"
            ))
        } else {
            Ok(())
        }
    }

    fn draw(&self, dice: &mut Dice, lost: bool) -> Option<Game> {
        let mut used = 0;
        while used < LEDS_IN_ALL {
            let count = dice.roll(self.min_leds..=self.max_leds.min(self.cells()));
            let max_rows = dice.roll(1..=self.max_rows.unwrap_or(self.rows));
            let max_cols = dice.roll(1..=self.max_cols.unwrap_or(self.cols));
            // A try has a fixed cost too, of about four LEDs.
            for _ in 0..=LEDS_FOR_A_SIZE / (count + 4) {
                if let Some(board) = self.try_board(dice, count, (max_rows, max_cols), lost) {
                    return Some(board);
                }
                used += count + 4;
            }
        }
        None
    }
}

impl Boards {
    fn cells(&self) -> u64 {
        self.rows.saturating_mul(self.cols)
    }

    fn try_board(
        &self,
        dice: &mut Dice,
        count: u64,
        limits: (u64, u64),
        lost: bool,
    ) -> Option<Game> {
        let drawn = if lost {
            self.cells().min(2 * count)
        } else {
            count
        };
        let mut seen = HashSet::with_capacity(drawn as usize);
        let any = || (dice.roll(0..=self.rows - 1), dice.roll(0..=self.cols - 1));
        let distinct = std::iter::repeat_with(any).filter(|&led| seen.insert(led));
        let mut leds: Vec<_> = distinct.take(drawn as usize).collect();

        let values = led_values(&leds, limits)?;
        let count = count as usize;
        let value = values[..count].iter().fold(0, |sum, value| sum ^ value);
        if lost {
            let changes = values
                .iter()
                .zip(&values[count..])
                .map(|(own, other)| own ^ other);
            for index in subset_with_xor(changes, value)? {
                leds.swap(index, count + index);
            }
            // The swaps favour early places, and the order should say nothing either.
            for last in (1..count).rev() {
                leds.swap(last, dice.roll(0..=last as u64) as usize);
            }
        } else if value == 0 {
            return None;
        }
        leds.truncate(count);
        Some(Rectoggle::new(leds, limits.0, limits.1).into())
    }
}

/// From the embedded table, so that a seed's boards do not depend on `--tables` or `--server`.
fn led_values(leds: &[(u64, u64)], (max_rows, max_cols): (u64, u64)) -> Option<Vec<u64>> {
    let (rows, cols): (Vec<u64>, Vec<u64>) = leds.iter().copied().unzip();
    let [ones, max_rows, max_cols] = [1, max_rows, max_cols].map(|each| vec![each; leds.len()]);
    let boards = RectoggleColumns::new(&ones, &rows, &cols, &max_rows, &max_cols).ok()?;
    Oracle::default().rectoggle_column(boards).ok()
}

/// The indices of some of `values` that XOR to `target`, by Gaussian elimination.
fn subset_with_xor(values: impl Iterator<Item = u64>, target: u64) -> Option<Vec<usize>> {
    // Each basis vector comes with the set of `members` that XOR to it, as bits.
    let (mut basis, mut members) = (Vec::<(u64, u64)>::new(), Vec::new());
    let reduce = |basis: &[(u64, u64)], value: u64| {
        basis
            .iter()
            .fold((value, 0), |(rest, used), &(vector, parts)| {
                match rest ^ vector {
                    smaller if smaller < rest => (smaller, used ^ parts),
                    _ => (rest, used),
                }
            })
    };
    for (index, value) in values.enumerate() {
        if let (rest @ 1.., used) = reduce(&basis, value) {
            basis.push((rest, used | (1 << members.len())));
            members.push(index);
        }
    }
    let (0, used) = reduce(&basis, target) else {
        return None;
    };
    let chosen = (0..).zip(members).filter(|(bit, _)| (used >> bit) & 1 == 1);
    Some(chosen.map(|(_, index)| index).collect())
}
