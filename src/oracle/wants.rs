use super::Cost;
use crate::games::{Bound, LISTING_STEPS};

/// The most bytes that a listed move takes in a row's answer.
pub const MAX_MOVE_BYTES: u64 = 128;

/// What an evaluation is to hold beside the value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wants {
    pub best_move: bool,
    /// Count the winning moves, and list at most this many.
    pub winning_moves: Option<u32>,
}

impl Wants {
    pub const BEST_MOVE: Self = Self {
        best_move: true,
        winning_moves: None,
    };

    /// What the census adds to a query's cost, if a listed move takes `move_bytes`.
    pub fn census_cost(self, bound: impl FnOnce() -> Bound, move_bytes: u64) -> Cost {
        let Some(most) = self.winning_moves else {
            return Cost::default();
        };
        let Bound { steps, moves } = bound();
        let listed = moves.min(most.into());
        Cost {
            // Few of the moves that could win do.
            nanos: steps.saturating_add(listed * LISTING_STEPS / 8),
            reply: listed * move_bytes,
            scratch: listed * move_bytes,
            ..Cost::default()
        }
    }
}
