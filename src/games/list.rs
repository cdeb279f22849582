//! The list of games, and the enums that are made from it.

use super::moves::{Action, Illegal};
use super::{Bound, Census, Position, Refusal, Rules, Work};
use crate::nimber::Field;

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
                field: &Field<'a>,
                work: Work,
            ) -> Result<AnyPosition<'a>, Refusal> {
                match self {
                    $(Self::$name(it) => {
                        <$rules>::validate(field, work, it).map(AnyPosition::$name)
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

            pub(crate) fn census_bound(&self) -> Bound {
                match self {
                    $(Self::$name(it) => <$rules>::census_bound(it),)*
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
            fn value(&self, field: &Field) -> u64 {
                match self {
                    $(Self::$name(it) => it.value(field),)*
                }
            }

            fn worth(&self, field: &Field, action: Action) -> Result<u64, Illegal> {
                match self {
                    $(Self::$name(it) => it.worth(field, action),)*
                }
            }

            fn lowering_move(&self, field: &Field, change: u64) -> Option<Action> {
                match self {
                    $(Self::$name(it) => it.lowering_move(field, change),)*
                }
            }

            fn least_move(&self) -> Option<Action> {
                match self {
                    $(Self::$name(it) => it.least_move(),)*
                }
            }

            fn census_steps(&self) -> u64 {
                match self {
                    $(Self::$name(it) => it.census_steps(),)*
                }
            }

            fn census(&self, field: &Field, change: u64, out: &mut Census) -> Result<(), Refusal> {
                match self {
                    $(Self::$name(it) => it.census(field, change, out),)*
                }
            }
        }
    };
}

with_games!(enums);
