//! Checks a custom game's values by the plain definition, one move of one position at a time.

use super::error::Cause;
use crate::meter::Meter;
use crate::rules::language::records::Tabled;
use crate::rules::language::{Evaluator, Moves, Point, Stop};

/// About how many steps are spent on one game.
const STEPS: u64 = 4_000_000_000;

pub fn check(game: &Tabled) -> Result<(), Cause> {
    let meter = &mut Meter::new(u64::MAX, None);
    let len = game.bounds.len() + game.points_outside().count() as u64;
    // The last position is likely to cost the most. If they cannot all be checked, every so many are.
    check_position(meter, game, game.bounds.last)?;
    let stride = ((meter.steps() + 500).saturating_mul(len) / 2 / STEPS + 1) | 1;
    let points = (0u64..).zip(game.bounds.points().chain(game.points_outside()));
    for (_, point) in points.filter(|(index, _)| *index < 4096 || index.is_multiple_of(stride)) {
        check_position(meter, game, point)?;
        if meter.steps() > 4 * STEPS {
            break;
        }
    }
    Ok(())
}

fn check_position(meter: &mut Meter, game: &Tabled, point: Point) -> Result<(), Cause> {
    let wrong = || Cause::WrongPosition(game.program.show(point));
    let value = game
        .get(point)
        .filter(|_| point.iter().all(|&number| number >= 0));
    let value = value.ok_or_else(wrong)?;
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
    match Evaluator::new(meter, STEPS).moves(game.program, &[point], &mut take) {
        Ok(()) if lower.len() == value as usize => Ok(()),
        Err(Stop::Steps) => Err(Cause::TooManyMoves(game.program.show(point))),
        _ => Err(wrong()),
    }
}
