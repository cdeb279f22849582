//! What a game must provide.

use super::moves::{Action, Illegal};
use super::{Bound, Refusal, Wins, Work};
use crate::nimber::Arithmetic;

/// What can be said of a game before it is validated.
pub trait Rules {
    /// What a caller gives: the content of the game's variant of [`Game`](super::Game).
    type Setup;
    type Position<'a>: Position;

    /// The game's name in the proto and in metrics.
    const LABEL: &'static str;
    /// Roughly what a best move costs, for the game and again for each of its parts.
    const MOVE_NANOS: u64;

    fn validate<'a>(
        math: &Arithmetic<'a>,
        work: Work,
        setup: &'a Self::Setup,
    ) -> Result<Self::Position<'a>, Refusal>;

    /// How many items it has that take little room on the wire and much in memory.
    fn parts(setup: &Self::Setup) -> u64;

    /// The rules that it names, whose values may have to be computed.
    fn rule_texts(setup: &Self::Setup) -> &[String];

    /// For planning. It must not take longer than reading the game does.
    fn wins_bound(setup: &Self::Setup) -> Bound;

    /// A legal move, as an instruction to a person.
    fn words(setup: &Self::Setup, action: Action) -> String;
}

/// A game that has been found valid. A move is *worth* the XOR of the values before and after it.
pub trait Position {
    fn value(&self, math: &Arithmetic) -> u64;

    fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal>;

    /// A move that is worth `change`, whose top bit is set in the value. By the definition of
    /// mex there is one, unless the table is wrong.
    fn lowering_move(&self, math: &Arithmetic, change: u64) -> Option<Action>;

    /// A move that changes least, if the game is not over.
    fn least_move(&self) -> Option<Action>;

    /// The steps of [`Self::find_wins`] that are known before it starts. It spends any others itself.
    fn wins_steps(&self) -> u64;

    /// Finds every move that is worth `change`, which is not 0. Such a move may raise the value.
    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal>;
}
