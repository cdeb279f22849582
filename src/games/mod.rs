//! The rules of each game: validation, values and moves.

pub(crate) mod digits_duel;
mod moves;
mod position;
pub(crate) mod rectoggle;
mod refusal;
mod sum;

pub use moves::{Action, Move};
pub use position::Game;
pub(crate) use position::Position;
pub use rectoggle::{Rectangle, Rectoggle};
pub use refusal::{Reason, Refusal};
pub(crate) use sum::Sum;
