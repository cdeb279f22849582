//! What whole games need of a board: the position after a move, and moves to weigh.

use super::axes::Led;
use super::board::is_lit;
use super::{Board, Rectangle, Rectoggle};
use crate::games::strong::{MOVE_STEPS, root, spread};
use crate::games::{Action, MOST_FLIPS};
use crate::meter::{Halt, Meter};
use crate::nimber::Word;

impl<W: Word> Board<'_, W> {
    fn items(&self) -> u64 {
        (self.rows.len() + self.toggled.len()) as u64
    }

    /// Listed LEDs stay listed, in their order, and those that are lit anew follow.
    pub(super) fn flipped(&self, meter: &mut Meter, flip: Rectangle) -> Result<Rectoggle, Halt> {
        meter.spend(12 * self.items())?;
        let (max_rows, max_cols) = (self.axes.down.limit, self.axes.across.limit);
        if !self.toggled.is_empty() || flip.area() > MOST_FLIPS.into() {
            let toggled = [self.toggled, &[flip]].concat();
            return Ok(Rectoggle {
                toggled,
                ..Rectoggle::new(self.leds(), max_rows, max_cols)
            });
        }
        meter.spend(12 * flip.area() as u64)?;
        let outside = self.leds().filter(|&(row, col)| !flip.contains(row, col));
        let dark = flip
            .leds()
            .zip(self.lit_within(flip))
            .filter(|(_, is_lit)| !is_lit);
        Ok(Rectoggle::new(
            outside.chain(dark.map(|(led, _)| led)),
            max_rows,
            max_cols,
        ))
    }

    /// Whether each LED of a small rectangle is lit, in reading order.
    fn lit_within(&self, area: Rectangle) -> Vec<bool> {
        let (mut lit, width) = (
            vec![false; area.area() as usize],
            area.right - area.left + 1,
        );
        let listed = self.leds().filter(|&(row, col)| area.contains(row, col));
        for (row, col) in listed.chain(
            self.toggled
                .iter()
                .flat_map(|other| other.overlap(area).leds()),
        ) {
            lit[((row - area.top) * width + (col - area.left)) as usize] ^= true;
        }
        lit
    }

    /// How many fewer LEDs are lit after the move. Under a large one, only listed LEDs count as lit.
    pub(super) fn darkening(&self, meter: &mut Meter, flip: Rectangle) -> Result<i128, Halt> {
        meter.spend(MOVE_STEPS + 2 * self.items())?;
        let lit = match flip.area() {
            area if !self.toggled.is_empty() && area <= MOST_FLIPS.into() => {
                meter.spend(area as u64 * self.toggled.len() as u64)?;
                self.lit_within(flip)
                    .into_iter()
                    .filter(|&is_lit| is_lit)
                    .count()
            }
            _ => self
                .leds()
                .filter(|&(row, col)| flip.contains(row, col))
                .count(),
        };
        Ok(2 * lit as i128 - flip.area().min(1 << 126) as i128)
    }

    /// Moves at the first lit LEDs, of sizes that are spread evenly if there are too many.
    pub(super) fn selection(&self, meter: &mut Meter, most: u64) -> Result<Vec<Action>, Halt> {
        let covered = self.toggled.iter().flat_map(|rectangle| rectangle.leds());
        let mut corners: Vec<Led> = self.leds().chain(covered).take(most as usize).collect();
        corners.sort_unstable();
        corners.dedup();
        if !self.toggled.is_empty() {
            meter.spend(2 * self.items() * corners.len() as u64)?;
            corners.retain(|&led| is_lit(self.leds(), self.toggled, led));
        }
        let starts = |last: u64, limit: u64| last.saturating_sub(limit - 1);
        let widest = |(bottom, right): Led| {
            Rectangle::new(
                starts(bottom, self.axes.down.limit),
                starts(right, self.axes.across.limit),
                bottom,
                right,
            )
        };
        let all = corners
            .iter()
            .map(|&led| widest(led).area())
            .fold(0, u128::saturating_add);
        let side = if all <= most.into() {
            most
        } else {
            root(most / corners.len() as u64, 2)
        };
        let moves = corners.into_iter().map(widest).flat_map(|r| {
            let lefts = spread(r.left, r.right, side);
            spread(r.top, r.bottom, side)
                .flat_map(move |top| lefts.clone().map(move |left| Rectangle { top, left, ..r }))
        });
        let moves: Vec<_> = moves.map(Action::Toggle).collect();
        meter.spend(MOVE_STEPS * moves.len() as u64).map(|()| moves)
    }
}
