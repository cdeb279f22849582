//! Queries to and from messages.

use super::{no_kind, proto as pb};
use crate::oracle::query::{Operation, Subject};
use crate::{Game, Move, Query, Refusal};

impl Query {
    pub(crate) fn into_message(self) -> pb::Query {
        use pb::query::Kind;
        let kind = match self.subject {
            Subject::Game(game) => game.into_lone_message(),
            Subject::Sum(games) => Kind::Sum(Game::sum_message(games)),
            Subject::Nimber(operation, a, b) => {
                let op = match operation {
                    Operation::Multiply => pb::Op::Multiply,
                    Operation::Divide => pb::Op::Divide,
                    Operation::Power => pb::Op::Power,
                    Operation::Sqrt => pb::Op::Sqrt,
                    Operation::Log => pb::Op::Log,
                };
                let op = op.into();
                Kind::Nimber(pb::NimberOperation { op, a, b })
            }
        };
        pb::Query {
            kind: Some(kind),
            check_move: self.check.map(Move::into_message),
        }
    }

    /// Refuses a message that lacks what the library's types require.
    pub(crate) fn from_message(message: pb::Query) -> Result<Self, Refusal> {
        use pb::{game::Kind as Arm, query::Kind};
        let lone = |kind| Game::from_message(pb::Game { kind }).map(Subject::Game);
        let subject = match message.kind {
            Some(Kind::Rectoggle(board)) => lone(Some(Arm::Rectoggle(board)))?,
            Some(Kind::DigitsDuel(duel)) => lone(Some(Arm::DigitsDuel(duel)))?,
            Some(Kind::Game(game)) => lone(game.kind)?,
            Some(Kind::Nimber(nimber)) => {
                Subject::Nimber(operation(nimber.op)?, nimber.a, nimber.b)
            }
            Some(Kind::Sum(sum)) => Subject::Sum(Game::from_sum(sum)?),
            None => {
                return Err(no_kind(
                    "query",
                    "rectoggle, digits_duel, game, sum or nimber",
                ));
            }
        };
        let check = (message.check_move.map(Move::from_message).transpose())
            .map_err(|missing| Refusal::invalid(format!("check_move has no {missing}")))?;
        Ok(Self { subject, check })
    }
}

impl Game {
    pub(super) fn sum_message(games: Vec<Self>) -> pb::Sum {
        pb::Sum {
            games: games.into_iter().map(Self::into_message).collect(),
        }
    }

    pub(super) fn from_sum(sum: pb::Sum) -> Result<Vec<Self>, Refusal> {
        let game = |(at, game)| Self::from_message(game).map_err(|bad| bad.in_game(at));
        sum.games.into_iter().enumerate().map(game).collect()
    }
}

fn operation(op: i32) -> Result<Operation, Refusal> {
    match pb::Op::try_from(op) {
        Ok(pb::Op::Multiply) => Ok(Operation::Multiply),
        Ok(pb::Op::Divide) => Ok(Operation::Divide),
        Ok(pb::Op::Power) => Ok(Operation::Power),
        Ok(pb::Op::Sqrt) => Ok(Operation::Sqrt),
        Ok(pb::Op::Log) => Ok(Operation::Log),
        Ok(pb::Op::Unspecified) | Err(_) => Err(Refusal::invalid(format!(
            "op is {op} and must be OP_MULTIPLY, OP_DIVIDE, OP_POWER, OP_SQRT or OP_LOG"
        ))),
    }
}
