//! Answers one query of any kind.

use super::query::{Operation, Subject};
use super::{Answer, Evaluation, Query, Verdict};
use crate::games::digits_duel::Duel;
use crate::games::{Game, Position, Refusal, Sum, Term};
use crate::nimber::Field;

pub struct Rows<'a> {
    pub(super) field: Field<'a>,
    pub with_moves: bool,
}

impl Rows<'_> {
    pub fn answer(&self, query: &Query) -> Answer {
        try_answer(&self.field, query, self.with_moves).unwrap_or_else(Answer::Refusal)
    }

    /// The value of a duel, for which building a query and an answer would be most of the work.
    #[inline]
    pub fn duel_value(&self, n: u64) -> u64 {
        Duel(n).value(&self.field)
    }
}

fn try_answer(field: &Field, query: &Query, with_moves: bool) -> Result<Answer, Refusal> {
    let evaluate = |sum: Sum<_>| {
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
    let term = |game| Game::validate(game, field).map(|position| Term::new(field, position));
    match query.subject {
        Subject::Game(ref game) => Ok(evaluate(Sum::lone(&term(game)?))),
        Subject::Sum(ref games) => {
            let mut terms = Vec::with_capacity(games.len());
            for (index, game) in games.iter().enumerate() {
                terms.push(term(game).map_err(|bad| bad.in_game(index))?);
            }
            Ok(evaluate(Sum::of(&terms)))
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
