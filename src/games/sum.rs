//! Several games side by side, of which a move changes one.

use super::moves::{Illegal, Move};
use super::position::Position;
use crate::nimber::Field;

/// A sum, or a lone game, which plays like a sum of one except that its moves name no game.
pub struct Sum<'a> {
    positions: &'a [Position<'a>],
    lone: bool,
    pub value: u64,
}

impl<'a> Sum<'a> {
    pub fn of(positions: &'a [Position<'a>]) -> Self {
        Self {
            positions,
            lone: false,
            value: positions.iter().fold(0, |sum, game| sum ^ game.value),
        }
    }

    pub fn lone(position: &'a Position<'a>) -> Self {
        Self {
            lone: true,
            ..Self::of(std::slice::from_ref(position))
        }
    }

    /// A move to value 0, or else the move that changes least.
    pub fn best_move(&self, field: &Field) -> Option<Move> {
        (0..).zip(self.positions).find_map(|(index, position)| {
            let action = match self.value {
                0 => position.least_move(),
                value => position.lowering_move(field, value),
            }?;
            let game = (!self.lone).then_some(index);
            Some(Move { action, game })
        })
    }

    pub fn value_after(&self, field: &Field, chosen: Move) -> Result<u64, Illegal> {
        let index = match chosen.game {
            None | Some(0) if self.lone => 0,
            Some(index) if self.lone => return Err(Illegal::NotASum(index)),
            Some(index) => index,
            None => return Err(Illegal::GameMissing),
        };
        let position = self.positions.get(index as usize);
        let position = position.ok_or(Illegal::NoSuchGame(index, self.positions.len()))?;
        Ok(self.value ^ position.value ^ position.value_after(field, chosen.action)?)
    }
}
