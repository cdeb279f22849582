//! Answers one query of any kind.

use super::query::{Operation, Subject};
use super::{Answer, Evaluation, Outputs, Query, Verdict};
use crate::games::digits_duel::Duel;
use crate::games::{Game, Position, Refusal, Sum, Term, Wins, Work};
use crate::nimber::Arithmetic;

pub struct Rows<'a> {
    pub(super) math: Arithmetic<'a>,
    pub(super) work: Work,
    pub(super) outputs: Outputs,
}

impl Rows<'_> {
    pub fn answer(&self, query: &Query) -> Answer {
        self.try_answer(query).unwrap_or_else(Answer::Refusal)
    }

    /// The value of a duel, for which building a query and an answer would be most of the work.
    #[inline]
    pub fn duel_value(&self, n: u64) -> u64 {
        Duel(n).value(&self.math)
    }

    fn evaluate(&self, sum: Sum<impl Position>, query: &Query) -> Result<Answer, Refusal> {
        let math = &self.math;
        let (mut winning_move_count, mut winning_moves) = (None, Vec::new());
        if let Some(most) = self.outputs.winning_moves {
            let mut list = |game, action| winning_moves.push(sum.move_in(game, action));
            let mut wins = Wins::new(self.work, most, &mut list);
            sum.find_wins(math, &mut wins)?;
            winning_move_count = Some(wins.count);
        }
        Ok(Answer::Evaluation(Evaluation {
            grundy: sum.value,
            best_move: (self.outputs.best_moves.then(|| sum.best_move(math))).flatten(),
            check: (query.check).map(|chosen| match sum.value_after(math, chosen) {
                Ok(0) => Verdict::Winning,
                Ok(value) => Verdict::Losing(value),
                Err(rule) => Verdict::Illegal(rule.to_string()),
            }),
            winning_move_count,
            winning_moves,
        }))
    }

    fn try_answer(&self, query: &Query) -> Result<Answer, Refusal> {
        let math = &self.math;
        let term =
            |game| Game::validate(game, math, self.work).map(|position| Term::new(math, position));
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
                compute(math, operation, a, b).map(|result| Answer::Nimber(result.into()))
            }
        }
    }
}

fn compute(math: &Arithmetic, operation: Operation, a: u64, b: u64) -> Result<u64, Refusal> {
    match operation {
        Operation::Multiply => Ok(math.product(a, b)),
        Operation::Divide => (math.quotient(a, b))
            .ok_or_else(|| Refusal::invalid("b is 0, and division by zero has no result")),
        Operation::Power => Ok(math.power(a, b)),
        Operation::Log => {
            (math.log(a, b)).ok_or_else(|| Refusal::invalid(format!("{b} is no power of {a}")))
        }
        Operation::Sqrt => Ok(math.sqrt(a)),
    }
}
