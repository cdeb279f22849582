//! The rules of each game: validation, values and moves.

pub(crate) mod coins;
pub(crate) mod digits_duel;
pub(crate) mod heap;
mod list;
mod moves;
pub(crate) mod nim;
pub(crate) mod rectoggle;
mod refusal;
pub(crate) mod sequences;
mod sum;
mod traits;
mod wins;

pub use coins::{AxisTurn, Coins, Turn};
pub use heap::Heap;
pub use list::Game;
pub(crate) use list::GameKind;
#[cfg(feature = "client")]
pub(crate) use list::with_games;
#[cfg(feature = "client")]
pub(crate) use moves::Illegal;
pub use moves::{Action, Move};
pub use rectoggle::{GridShape, Rectangle, Rectoggle};
pub use refusal::{Reason, Refusal};
pub(crate) use sum::{Sum, Term};
pub(crate) use traits::{Position, Rules};
pub(crate) use wins::{Bound, LISTING_STEPS, Wins, Work};
