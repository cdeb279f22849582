//! Answers one query of any kind.

use super::query::{Operation, Subject};
use super::{Answer, Evaluation, Query, Verdict};
use crate::games::{Position, Refusal, Sum};
use crate::nimber::Field;

pub fn answer(field: &Field, query: &Query, with_moves: bool) -> Answer {
    try_answer(field, query, with_moves).unwrap_or_else(Answer::Refusal)
}

fn try_answer(field: &Field, query: &Query, with_moves: bool) -> Result<Answer, Refusal> {
    let evaluate = |sum: Sum| {
        Answer::Evaluation(Evaluation {
            grundy: sum.value,
            best_move: with_moves.then(|| sum.best_move(field)).flatten(),
            check: (query.check).map(|chosen| match sum.value_after(field, chosen) {
                Ok(0) => Verdict::Winning,
                Ok(value) => Verdict::Losing(value),
                Err(rule) => Verdict::Illegal(rule.to_string()),
            }),
        })
    };
    match query.subject {
        Subject::Game(ref game) => Ok(evaluate(Sum::lone(&Position::new(field, game)?))),
        Subject::Sum(ref games) => {
            let mut positions = Vec::with_capacity(games.len());
            for (index, game) in games.iter().enumerate() {
                positions.push(Position::new(field, game).map_err(|bad| bad.in_game(index))?);
            }
            Ok(evaluate(Sum::of(&positions)))
        }
        Subject::Nimber(..) if query.check.is_some() => Err(Refusal::invalid(
            "check_move is set, but a nimber operation has no moves",
        )),
        Subject::Nimber(operation, a, b) => {
            compute(field, operation, a, b).map(|result| Answer::Nimber(result.into()))
        }
    }
}

fn compute(field: &Field, operation: Operation, a: u64, b: u64) -> Result<u64, Refusal> {
    match operation {
        Operation::Multiply => Ok(field.product(a, b)),
        Operation::Divide => (field.quotient(a, b))
            .ok_or_else(|| Refusal::invalid("b is 0, and division by zero has no result")),
        Operation::Power => Ok(field.power(a, b)),
        Operation::Sqrt => Ok(field.sqrt(a)),
    }
}
