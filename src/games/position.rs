use super::moves::{Action, Illegal};
use super::rectoggle::{Board, Rectoggle};
use super::{Refusal, digits_duel};
use crate::nimber::Field;

/// One game, to be evaluated alone or in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Game {
    /// A Rectoggle board.
    Rectoggle(Rectoggle),
    /// The Digits Duel with n numbers on the table: 2 to n + 1.
    DigitsDuel(u64),
    /// A Nim heap of this many tokens.
    NimHeap(u64),
}

impl From<Rectoggle> for Game {
    fn from(board: Rectoggle) -> Self {
        Self::Rectoggle(board)
    }
}

/// A game that has been found valid, with its Grundy value.
pub struct Position<'a> {
    rules: Rules<'a>,
    pub value: u64,
}

enum Rules<'a> {
    Board(Board<'a, u64>),
    Duel(u64),
    Heap(u64),
}

impl<'a> Position<'a> {
    #[inline]
    pub fn new(field: &Field, game: &'a Game) -> Result<Self, Refusal> {
        let (value, rules) = match *game {
            Game::Rectoggle(ref rectoggle) => {
                let board = rectoggle.board(field.kernel)?;
                (board.value(field), Rules::Board(board))
            }
            Game::DigitsDuel(n) => (digits_duel::value(&field.table, n), Rules::Duel(n)),
            Game::NimHeap(tokens) => (tokens, Rules::Heap(tokens)),
        };
        Ok(Self { rules, value })
    }

    /// A move that changes the value by `change`, if that would lower it.
    pub fn lowering_move(&self, field: &Field, change: u64) -> Option<Action> {
        let target = Some(self.value ^ change).filter(|&target| target < self.value)?;
        match &self.rules {
            Rules::Board(board) => board.move_worth(field, change).map(Action::Toggle),
            Rules::Duel(n) => digits_duel::removal_to(*n, target).map(Action::Remove),
            Rules::Heap(tokens) => Some(Action::Remove(tokens - target)),
        }
    }

    /// A move that changes least, if the game is not over.
    pub fn least_move(&self) -> Option<Action> {
        match &self.rules {
            Rules::Board(board) => board.least_move().map(Action::Toggle),
            Rules::Duel(0) | Rules::Heap(0) => None,
            Rules::Duel(_) | Rules::Heap(_) => Some(Action::Remove(1)),
        }
    }

    pub fn value_after(&self, field: &Field, action: Action) -> Result<u64, Illegal> {
        match (&self.rules, action) {
            (Rules::Board(board), Action::Toggle(rectangle)) => {
                board.check_move(rectangle)?;
                Ok(self.value ^ board.rectangle_value(field, rectangle))
            }
            (Rules::Board(_), Action::Remove(_)) => Err(Illegal::NotAToggle),
            (_, Action::Toggle(_)) => Err(Illegal::NotARemoval),
            (_, Action::Remove(0)) => Err(Illegal::RemovesNothing),
            (Rules::Duel(0) | Rules::Heap(0), _) => Err(Illegal::NothingLeft),
            (&Rules::Duel(n), Action::Remove(count)) => {
                let left = digits_duel::after(n, count)?;
                Ok(digits_duel::value(&field.table, left))
            }
            (&Rules::Heap(tokens), Action::Remove(count)) => tokens
                .checked_sub(count)
                .ok_or(Illegal::HeapTooSmall(count, tokens)),
        }
    }
}
