//! Answers one query of any kind.

use super::query::{Operation, Subject};
use super::{Answer, Evaluation, Query, Verdict, Wants};
use crate::games::digits_duel::Duel;
use crate::games::{Census, Game, Position, Refusal, Sum, Term, Work};
use crate::nimber::Field;

pub struct Rows<'a> {
    pub(super) field: Field<'a>,
    pub(super) work: Work,
    pub(super) wants: Wants,
}

impl Rows<'_> {
    pub fn answer(&self, query: &Query) -> Answer {
        self.try_answer(query).unwrap_or_else(Answer::Refusal)
    }

    /// The value of a duel, for which building a query and an answer would be most of the work.
    #[inline]
    pub fn duel_value(&self, n: u64) -> u64 {
        Duel(n).value(&self.field)
    }

    fn evaluate(&self, sum: Sum<impl Position>, query: &Query) -> Result<Answer, Refusal> {
        let field = &self.field;
        let (mut winning_move_count, mut winning_moves) = (None, Vec::new());
        if let Some(most) = self.wants.winning_moves {
            let mut list = |game, action| winning_moves.push(sum.move_in(game, action));
            let mut census = Census::new(self.work, most, &mut list);
            sum.census(field, &mut census)?;
            winning_move_count = Some(census.count);
        }
        Ok(Answer::Evaluation(Evaluation {
            grundy: sum.value,
            best_move: (self.wants.best_move.then(|| sum.best_move(field))).flatten(),
            check: (query.check).map(|chosen| match sum.value_after(field, chosen) {
                Ok(0) => Verdict::Winning,
                Ok(value) => Verdict::Losing(value),
                Err(rule) => Verdict::Illegal(rule.to_string()),
            }),
            winning_move_count,
            winning_moves,
        }))
    }

    fn try_answer(&self, query: &Query) -> Result<Answer, Refusal> {
        let field = &self.field;
        let term = |game| {
            Game::validate(game, field, self.work).map(|position| Term::new(field, position))
        };
        match query.subject {
            Subject::Game(ref game) => self.evaluate(Sum::lone(&term(game)?), query),
            Subject::Sum(ref games) => {
                let mut terms = Vec::with_capacity(games.len());
                for (index, game) in games.iter().enumerate() {
                    terms.push(term(game).map_err(|bad| bad.in_game(index))?);
                }
                self.evaluate(Sum::of(&terms), query)
            }
            Subject::Nimber(..) if query.check.is_some() => Err(Refusal::invalid(
                "check_move is set, but a nimber operation has no moves",
            )),
            Subject::Nimber(operation, a, b) => {
                compute(field, operation, a, b).map(|result| Answer::Nimber(result.into()))
            }
        }
    }
}

fn compute(field: &Field, operation: Operation, a: u64, b: u64) -> Result<u64, Refusal> {
    match operation {
        Operation::Multiply => Ok(field.product(a, b)),
        Operation::Divide => (field.quotient(a, b))
            .ok_or_else(|| Refusal::invalid("b is 0, and division by zero has no result")),
        Operation::Power => Ok(field.power(a, b)),
        Operation::Log => {
            (field.log(a, b)).ok_or_else(|| Refusal::invalid(format!("{b} is no power of {a}")))
        }
        Operation::Sqrt => Ok(field.sqrt(a)),
    }
}
