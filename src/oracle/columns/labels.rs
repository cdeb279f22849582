use super::{Bits, Numbers};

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
