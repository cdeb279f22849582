//! Several games side by side, of which a move changes one.

use super::moves::{Action, Illegal, Move};
use super::{Position, Refusal, Wins};
use crate::nimber::Arithmetic;

/// A position with its value.
pub struct Term<P> {
    position: P,
    value: u64,
}

impl<P: Position> Term<P> {
    #[inline]
    pub fn new(math: &Arithmetic, position: P) -> Self {
        let value = position.value(math);
        Self { position, value }
    }

    /// For a value that was found together with others.
    pub fn valued(position: P, value: u64) -> Self {
        Self { position, value }
    }
}

/// A sum, or a lone game, which plays like a sum of one except that its moves name no game.
pub struct Sum<'a, P> {
    terms: &'a [Term<P>],
    lone: bool,
    pub value: u64,
}

impl<'a, P: Position> Sum<'a, P> {
    pub fn of(terms: &'a [Term<P>]) -> Self {
        Self {
            terms,
            lone: false,
            value: terms.iter().fold(0, |sum, term| sum ^ term.value),
        }
    }

    pub fn lone(term: &'a Term<P>) -> Self {
        Self {
            lone: true,
            ..Self::of(std::slice::from_ref(term))
        }
    }

    /// A move to value 0, or else the move that changes least.
    pub fn best_move(&self, math: &Arithmetic) -> Option<Move> {
        (0..).zip(self.terms).find_map(|(index, term)| {
            let action = match self.value {
                0 => term.position.least_move(),
                sum if term.value ^ sum < term.value => term.position.lowering_move(math, sum),
                _ => None,
            }?;
            Some(self.move_in(index, action))
        })
    }

    pub fn move_in(&self, index: u32, action: Action) -> Move {
        let game = (!self.lone).then_some(index);
        Move { action, game }
    }

    /// Finds every move to value 0.
    pub fn find_wins(&self, math: &Arithmetic, wins: &mut Wins) -> Result<(), Refusal> {
        if self.value == 0 {
            return Ok(());
        }
        let steps = self.terms.iter().map(|term| term.position.wins_steps());
        wins.work.spend(steps.fold(0, u64::saturating_add))?;
        (0..).zip(self.terms).try_for_each(|(index, term)| {
            wins.game = index;
            term.position.find_wins(math, self.value, wins)
        })
    }

    pub fn value_after(&self, math: &Arithmetic, chosen: Move) -> Result<u64, Illegal> {
        let index = match chosen.game {
            None | Some(0) if self.lone => 0,
            Some(index) if self.lone => return Err(Illegal::NotASum(index)),
            Some(index) => index,
            None => return Err(Illegal::GameMissing),
        };
        let term = self.terms.get(index as usize);
        let term = term.ok_or(Illegal::NoSuchGame(index, self.terms.len()))?;
        Ok(self.value ^ term.position.worth(math, chosen.action)?)
    }
}
