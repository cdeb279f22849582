use crate::games::{Game, Move, Refusal};
use crate::nimber::Nimber;

/// The answer to a [`Query`](crate::Query).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// To a game or a sum.
    Evaluation(Evaluation),
    /// To an operation on nimbers.
    Nimber(Nimber),
    /// To a query that has no answer.
    Refusal(Refusal),
}

impl Answer {
    /// The Grundy value or the resulting nimber, unless the query was refused.
    pub fn value(&self) -> Result<u64, &Refusal> {
        match self {
            Self::Evaluation(evaluation) => Ok(evaluation.grundy),
            Self::Nimber(nimber) => Ok(nimber.get()),
            Self::Refusal(refusal) => Err(refusal),
        }
    }

    /// The evaluation, if the query was a valid game or sum.
    pub fn evaluation(&self) -> Option<&Evaluation> {
        match self {
            Self::Evaluation(evaluation) => Some(evaluation),
            _ => None,
        }
    }
}

/// What perfect play makes of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The Grundy value. The player to move wins unless it is 0.
    pub grundy: u64,
    /// If moves were asked for and the game is not over: a winning move if there is one, chosen in
    /// the [style](crate::Style) that was asked for. Which of several may change between releases.
    pub best_move: Option<Move>,
    /// The verdict on the move given to [`Query::checking`](crate::Query::checking).
    pub check: Option<Verdict>,
    /// How many moves win, if [that was asked](crate::Oracle::with_winning_moves).
    pub winning_move_count: Option<u64>,
    /// As many of them as were asked for. Their order may change between releases.
    pub winning_moves: Vec<Move>,
    /// If [that was asked](crate::Oracle::with_after): the games that the checked move leaves or,
    /// without one, that the best move leaves. `None` if the move is illegal or the game is over.
    pub after: Option<Vec<Game>>,
}

impl Evaluation {
    /// One that says nothing of moves.
    pub(crate) fn of(grundy: u64) -> Self {
        Self {
            grundy,
            best_move: None,
            check: None,
            winning_move_count: None,
            winning_moves: Vec::new(),
            after: None,
        }
    }

    /// Who wins if both play perfectly.
    pub fn winner(&self) -> Winner {
        match self.grundy {
            0 => Winner::Second,
            _ => Winner::First,
        }
    }
}

/// Who wins a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Winner {
    /// The player to move.
    First,
    /// Their opponent.
    Second,
}

/// The judgement of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The move is legal and leaves the value 0.
    Winning,
    /// The move is legal and leaves this value, which is not 0.
    Losing(u64),
    /// The move breaks this rule. The wording may change between releases.
    Illegal(String),
}

impl Verdict {
    /// The Grundy value after a legal move.
    pub fn grundy_after(&self) -> Option<u64> {
        match *self {
            Self::Winning => Some(0),
            Self::Losing(value) => Some(value),
            Self::Illegal(_) => None,
        }
    }
}
