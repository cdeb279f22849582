//! The list of games, and the enums that are made from it.

use super::moves::{Action, Illegal};
use super::{Bound, Position, Refusal, Rules, Wins, Work};
use crate::nimber::Arithmetic;

/// Hands the list of games to another macro. Each has the name of its arm in the proto's `Game`.
macro_rules! with_games {
    ($apply:ident) => {
        $apply! {
            /// A Rectoggle board.
            Rectoggle(crate::Rectoggle) by crate::Rectoggle,
            /// The Digits Duel with n numbers on the table: 2 to n + 1.
            DigitsDuel(u64) by crate::games::digits_duel::Duel,
            /// A Nim heap of this many tokens.
            NimHeap(u64) by crate::games::nim::Nim,
            /// A heap under any rule.
            Heap(crate::Heap) by crate::Heap,
            /// A coin-turning game.
            Coins(crate::Coins) by crate::Coins,
        }
    };
}
#[cfg(feature = "client")]
pub(crate) use with_games;

macro_rules! enums {
    ($($(#[$doc:meta])* $name:ident($setup:ty) by $rules:ty,)*) => {
        /// One game, to be evaluated alone or in a sum.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Game {
            $($(#[$doc])* $name($setup),)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum GameKind {
            $($name,)*
        }

        pub enum AnyPosition<'a> {
            $($name(<$rules as Rules>::Position<'a>),)*
        }

        impl GameKind {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => <$rules>::LABEL,)*
                }
            }

            pub fn move_nanos(self) -> u64 {
                match self {
                    $(Self::$name => <$rules>::MOVE_NANOS,)*
                }
            }
        }

        impl Game {
            pub(crate) fn kind(&self) -> GameKind {
                match self {
                    $(Self::$name(_) => GameKind::$name,)*
                }
            }

            #[inline]
            pub(crate) fn validate<'a>(
                &'a self,
                math: &Arithmetic<'a>,
                work: Work,
            ) -> Result<AnyPosition<'a>, Refusal> {
                match self {
                    $(Self::$name(it) => {
                        <$rules>::validate(math, work, it).map(AnyPosition::$name)
                    })*
                }
            }

            pub(crate) fn parts(&self) -> u64 {
                match self {
                    $(Self::$name(it) => <$rules>::parts(it),)*
                }
            }

            pub(crate) fn rule_texts(&self) -> &[String] {
                match self {
                    $(Self::$name(it) => <$rules>::rule_texts(it),)*
                }
            }

            pub(crate) fn wins_bound(&self) -> Bound {
                match self {
                    $(Self::$name(it) => <$rules>::wins_bound(it),)*
                }
            }

            pub(crate) fn words(&self, action: Action) -> String {
                match self {
                    $(Self::$name(it) => <$rules>::words(it, action),)*
                }
            }
        }

        impl Position for AnyPosition<'_> {
            #[inline]
            fn value(&self, math: &Arithmetic) -> u64 {
                match self {
                    $(Self::$name(it) => it.value(math),)*
                }
            }

            fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal> {
                match self {
                    $(Self::$name(it) => it.worth(math, action),)*
                }
            }

            fn lowering_move(&self, math: &Arithmetic, change: u64) -> Option<Action> {
                match self {
                    $(Self::$name(it) => it.lowering_move(math, change),)*
                }
            }

            fn least_move(&self) -> Option<Action> {
                match self {
                    $(Self::$name(it) => it.least_move(),)*
                }
            }

            fn wins_steps(&self) -> u64 {
                match self {
                    $(Self::$name(it) => it.wins_steps(),)*
                }
            }

            fn find_wins(&self, math: &Arithmetic, change: u64, out: &mut Wins) -> Result<(), Refusal> {
                match self {
                    $(Self::$name(it) => it.find_wins(math, change, out),)*
                }
            }
        }
    };
}

with_games!(enums);
