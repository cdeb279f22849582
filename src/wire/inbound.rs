//! Queries from messages, which may lack what the library's types require.

use super::proto as pb;
use crate::oracle::query::{Operation, Subject};
use crate::{Game, Move, Query, Rectangle, Rectoggle, Refusal};

impl Query {
    pub(crate) fn from_message(message: pb::Query) -> Result<Self, Refusal> {
        use pb::query::Kind;
        let subject = match message.kind {
            Some(Kind::Rectoggle(board)) => Subject::Game(rectoggle(board)?),
            Some(Kind::DigitsDuel(duel)) => Subject::Game(Game::DigitsDuel(duel.n)),
            Some(Kind::Nimber(nimber)) => {
                Subject::Nimber(operation(nimber.op)?, nimber.a, nimber.b)
            }
            Some(Kind::Sum(sum)) => {
                let games = sum.games.into_iter().enumerate();
                let games = games.map(|(at, message)| game(message).map_err(|bad| bad.in_game(at)));
                Subject::Sum(games.collect::<Result<_, _>>()?)
            }
            None => return Err(no_kind("query", "rectoggle, digits_duel, nimber or sum")),
        };
        let check = (message.check_move.map(Move::from_message).transpose())
            .map_err(|missing| Refusal::invalid(format!("check_move has no {missing}")))?;
        Ok(Self { subject, check })
    }
}

pub fn no_kind(what: &str, kinds: &str) -> Refusal {
    Refusal::invalid(format!("the {what} has no kind: set {kinds}"))
}

fn operation(op: i32) -> Result<Operation, Refusal> {
    match pb::Op::try_from(op) {
        Ok(pb::Op::Multiply) => Ok(Operation::Multiply),
        Ok(pb::Op::Divide) => Ok(Operation::Divide),
        Ok(pb::Op::Power) => Ok(Operation::Power),
        Ok(pb::Op::Sqrt) => Ok(Operation::Sqrt),
        Ok(pb::Op::Unspecified) | Err(_) => Err(Refusal::invalid(format!(
            "op is {op} and must be OP_MULTIPLY, OP_DIVIDE, OP_POWER or OP_SQRT"
        ))),
    }
}

fn game(message: pb::Game) -> Result<Game, Refusal> {
    use pb::game::Kind;
    match message.kind {
        Some(Kind::Rectoggle(board)) => rectoggle(board),
        Some(Kind::DigitsDuel(duel)) => Ok(Game::DigitsDuel(duel.n)),
        Some(Kind::NimHeap(tokens)) => Ok(Game::NimHeap(tokens)),
        None => Err(no_kind("game", "rectoggle, digits_duel or nim_heap")),
    }
}

fn rectoggle(message: pb::Rectoggle) -> Result<Game, Refusal> {
    let toggled = (message.toggled.into_iter().enumerate()).map(|(at, rectangle)| {
        Rectangle::from_message(rectangle)
            .map_err(|side| Refusal::invalid(format!("toggled[{at}] has no {side}")))
    });
    Ok(Game::Rectoggle(Rectoggle {
        toggled: toggled.collect::<Result<_, _>>()?,
        led_rows: message.led_rows,
        led_cols: message.led_cols,
        max_rows: message.max_rows,
        max_cols: message.max_cols,
    }))
}
