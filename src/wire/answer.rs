//! Answers to and from messages.

use super::proto as pb;
use crate::{Answer, Evaluation, Game, Move, Reason, Refusal, Verdict, Winner};

impl Refusal {
    pub(crate) fn into_message(self) -> pb::Refusal {
        let reason = match self.reason {
            Reason::Invalid => pb::Reason::Invalid,
            Reason::OverLimit | Reason::OutOfMemory => pb::Reason::OverLimit,
        };
        pb::Refusal {
            reason: reason.into(),
            message: self.message,
            index: self.index,
        }
    }

    pub(crate) fn from_message(message: pb::Refusal) -> Self {
        Self {
            reason: match message.reason() {
                pb::Reason::OverLimit => Reason::OverLimit,
                pb::Reason::Invalid | pb::Reason::Unspecified => Reason::Invalid,
            },
            message: message.message,
            index: message.index,
        }
    }
}

impl Answer {
    pub(crate) fn into_message(self) -> pb::Answer {
        use pb::answer::Kind;
        let kind = Some(match self {
            Self::Nimber(nimber) => Kind::Nimber(nimber.get()),
            Self::Refusal(refusal) => Kind::Refusal(refusal.into_message()),
            Self::Evaluation(evaluation) => Kind::Evaluation(pb::Evaluation {
                winner: match evaluation.winner() {
                    Winner::First => pb::Winner::First.into(),
                    Winner::Second => pb::Winner::Second.into(),
                },
                grundy: Some(evaluation.grundy),
                best_move: evaluation.best_move.map(Move::into_message),
                check: evaluation.check.map(check),
                after: evaluation.after.map(Game::sum_message),
                winning_move_count: evaluation.winning_move_count,
                winning_moves: evaluation
                    .winning_moves
                    .into_iter()
                    .map(Move::into_message)
                    .collect(),
            }),
        });
        pb::Answer { kind }
    }

    /// `None` if the message lacks something that the contract promises.
    pub(crate) fn from_message(message: pb::Answer) -> Option<Self> {
        use pb::answer::Kind;
        Some(match message.kind? {
            Kind::Nimber(value) => Self::Nimber(value.into()),
            Kind::Refusal(refusal) => Self::Refusal(Refusal::from_message(refusal)),
            Kind::Evaluation(evaluation) => Self::Evaluation(Evaluation {
                grundy: evaluation.grundy?,
                after: evaluation.after.map(Game::from_sum).transpose().ok()?,
                best_move: (evaluation.best_move.map(Move::from_message).transpose()).ok()?,
                check: match evaluation.check {
                    Some(check) => Some(verdict(check)?),
                    None => None,
                },
                winning_move_count: evaluation.winning_move_count,
                winning_moves: (evaluation.winning_moves.into_iter())
                    .map(|message| Move::from_message(message).ok())
                    .collect::<Option<_>>()?,
            }),
        })
    }
}

fn verdict(check: pb::MoveCheck) -> Option<Verdict> {
    match check.verdict() {
        pb::Verdict::Winning => Some(Verdict::Winning),
        pb::Verdict::Losing => check.grundy_after.map(Verdict::Losing),
        pb::Verdict::Illegal => Some(Verdict::Illegal(check.reason)),
        pb::Verdict::Unspecified => None,
    }
}

fn check(verdict: Verdict) -> pb::MoveCheck {
    let grundy_after = verdict.grundy_after();
    let (verdict, reason) = match verdict {
        Verdict::Winning => (pb::Verdict::Winning, String::new()),
        Verdict::Losing(_) => (pb::Verdict::Losing, String::new()),
        Verdict::Illegal(reason) => (pb::Verdict::Illegal, reason),
    };
    pb::MoveCheck {
        verdict: verdict.into(),
        grundy_after,
        reason,
    }
}
