//! Checks a custom game's values by the plain definition, one move of one position at a time.

use crate::meter::Meter;
use crate::rules::language::records::Tabled;
use crate::rules::language::{Evaluator, Moves, Point, Stop};

/// About how many steps are spent on one game.
const STEPS: u64 = 4_000_000_000;

pub fn first_wrong(game: &Tabled) -> Option<Point> {
    let meter = &mut Meter::new(u64::MAX, None);
    let len = game.bounds.len() + game.points_outside().count() as u64;
    // The last position is likely to cost the most. If they cannot all be checked, every so many are.
    if !is_right(meter, game, game.bounds.last) {
        return Some(game.bounds.last);
    }
    let stride = ((meter.steps() + 500).saturating_mul(len) / 2 / STEPS + 1) | 1;
    let points = (0u64..).zip(game.bounds.points().chain(game.points_outside()));
    let chosen = points.filter(|(index, _)| *index < 4096 || index.is_multiple_of(stride));
    chosen
        .map(|(_, point)| point)
        .find(|&point| !is_right(meter, game, point))
}

fn is_right(meter: &mut Meter, game: &Tabled, point: Point) -> bool {
    let Some(value) = game
        .get(point)
        .filter(|_| point.iter().all(|&number| number >= 0))
    else {
        return false;
    };
    // It grows only as moves come, since a wrong value may be huge.
    let mut lower = std::collections::HashSet::with_hasher(foldhash::fast::RandomState::default());
    let mut take = |evaluator: &mut Evaluator, moves: &Moves| {
        evaluator.spend(20 * moves.owners.len() as u64)?;
        for lane in moves.lanes() {
            let add = |sum, (point, copies): (Point, u64)| {
                Some(sum ^ (game.get(point)? * (copies % 2) as u32))
            };
            let option = moves
                .outcome(lane)
                .try_fold(0, add)
                .filter(|&option| option != value);
            lower.extend(Some(option.ok_or(Stop::Enough)?).filter(|&option| option < value));
        }
        Ok(())
    };
    Evaluator::new(meter, u64::MAX)
        .moves(game.program, &[point], &mut take)
        .is_ok()
        && lower.len() == value as usize
}
