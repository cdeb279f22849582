use super::{Bits, Numbers};
use crate::oracle::Wants;

/// Which [`Labels`] are wanted. It starts with none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Outputs {
    pub(crate) values: bool,
    pub(crate) winners: bool,
    pub(crate) moves: Wants,
}

impl Outputs {
    /// No outputs, which is enough for [checking moves](super::Columns::checking).
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds [`Labels::values`].
    pub fn with_values(self) -> Self {
        let values = true;
        Self { values, ..self }
    }

    /// Adds [`Labels::winners`].
    pub fn with_winners(self) -> Self {
        let winners = true;
        Self { winners, ..self }
    }

    /// Adds [`Labels::best_moves`].
    pub fn with_best_moves(mut self) -> Self {
        self.moves.best_move = true;
        self
    }

    /// Adds [`Labels::winning_move_counts`], and at most `most` [`Labels::winning_moves`] for each
    /// query. 0 only counts.
    pub fn with_winning_moves(mut self, most: u32) -> Self {
        self.moves.winning_moves = Some(most);
        self
    }

    pub(crate) fn lists_moves(self) -> bool {
        self.moves.winning_moves.is_some_and(|most| most > 0)
    }
}

/// The answers to [`Columns`](super::Columns). A column that was not asked for is empty.
///
/// A move in Rectoggle is four numbers: top, left, bottom and right. A move in a duel is one: how
/// many numbers go. A move on a heap is two: how many tokens go, and the part that is split off, or
/// 0. The widths follow from the queries, and never from the answers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// Each Grundy value or product.
    pub values: Numbers,
    /// For each game, whether the player to move wins.
    pub winners: Bits,
    /// For each game a winning move, or else one that changes least. A finished game has a move
    /// that is never legal: the rectangle 1, 1, 0, 0, or a removal of 0.
    pub best_moves: Numbers,
    /// For each game, how many moves win.
    pub winning_move_counts: Numbers,
    /// The winning moves of each game in turn: all of them, or as many as were asked for.
    pub winning_moves: Numbers,
    /// For each checked move: [`Labels::WINNING`], [`Labels::LOSING`] or [`Labels::ILLEGAL`].
    pub verdicts: Numbers,
    /// For each checked move the value that it leaves, or 0 if it is illegal.
    pub values_after: Numbers,
}

impl Labels {
    /// The verdict on a legal move that leaves the value 0.
    pub const WINNING: u64 = 1;
    /// The verdict on any other legal move.
    pub const LOSING: u64 = 2;
    /// The verdict on a move that is against the rules.
    pub const ILLEGAL: u64 = 3;
}
