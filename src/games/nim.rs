//! A Nim heap: a move removes any number of tokens.

use super::moves::{Action, Illegal};
use super::{Bound, Position, Refusal, Rules, Wins, Work};
use crate::nimber::Arithmetic;

pub struct Nim(pub u64);

impl Rules for Nim {
    type Setup = u64;
    type Position<'a> = Self;

    const LABEL: &'static str = "nim_heap";
    const MOVE_NANOS: u64 = 50;

    fn validate(_: &Arithmetic, _: Work, &tokens: &u64) -> Result<Self, Refusal> {
        Ok(Self(tokens))
    }

    fn parts(_: &u64) -> u64 {
        0
    }

    fn rule_texts(_: &u64) -> &[String] {
        &[]
    }

    fn wins_bound(_: &u64) -> Bound {
        Bound::ONE_MOVE
    }

    fn words(_: &u64, action: Action) -> String {
        action.to_string()
    }
}

impl Position for Nim {
    fn value(&self, _: &Arithmetic) -> u64 {
        self.0
    }

    fn worth(&self, _: &Arithmetic, action: Action) -> Result<u64, Illegal> {
        let count = action.removal("on a Nim heap", self.0)?;
        let left = self.0.checked_sub(count);
        Ok(self.0 ^ left.ok_or(Illegal::HeapTooSmall(count, self.0))?)
    }

    fn lowering_move(&self, _: &Arithmetic, change: u64) -> Option<Action> {
        self.0.checked_sub(self.0 ^ change).map(Action::Remove)
    }

    fn least_move(&self) -> Option<Action> {
        (self.0 > 0).then_some(Action::Remove(1))
    }

    fn wins_steps(&self) -> u64 {
        Bound::ONE_MOVE.steps
    }

    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal> {
        // No move raises a heap.
        (self.lowering_move(math, change)).map_or(Ok(()), |action| wins.found(action))
    }
}
