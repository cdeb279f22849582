//! Checks labels. A label may leave things out, and may name any move that is as good as ours.

use std::collections::HashSet;
use std::io::Write;

use super::{after, answers};
use crate::Outputs;
use crate::cli::backend::{Backend, Pending};
use crate::cli::input::json::Asked;
use crate::cli::{Failure, warn};
use crate::wire::proto::{self as pb, answer::Kind};
use crate::{Answer, Move, Query, Refusal, Verdict};

/// Each label's line, and what is wrong with it.
pub type Verdicts = Vec<(u64, Option<String>)>;

pub fn start(backend: &Backend, batch: &[Asked]) -> Pending<Verdicts> {
    let labelled = || {
        batch
            .iter()
            .filter_map(|asked| Some((&asked.query, asked.label.as_deref()?)))
    };
    let counting = Outputs::new().with_winning_moves(0);
    let counted = labelled().filter(|(_, (_, label))| has_count(label));
    let checked = labelled().flat_map(|(query, (_, label))| {
        moves(label).map(move |chosen| checking(*query.clone()?, chosen))
    });
    let with_after = Outputs {
        after: true,
        ..Outputs::new()
    };
    let moved = labelled().filter_map(|(query, (_, label))| {
        let label = with_position(label)?;
        Some(query.clone().and_then(|query| after::query(&query, label)))
    });
    let pending = [
        answers(
            backend,
            labelled().map(|(query, _)| query.clone()),
            Outputs::default(),
        ),
        answers(backend, counted.map(|(query, _)| query.clone()), counting),
        answers(backend, checked, Outputs::default()),
        answers(backend, moved, with_after),
    ];
    let labels: Vec<_> = labelled().map(|(_, label)| label.clone()).collect();
    Box::new(move || {
        let [plain, counted, checked, moved] = pending.map(|pending| pending().map(Vec::into_iter));
        let (mut counted, mut checked, mut moved) = (counted?, checked?, moved?);
        let judge = |((line, label), plain): ((u64, pb::Answer), Answer)| {
            let truth = has_count(&label)
                .then(|| counted.next())
                .flatten()
                .unwrap_or(plain);
            let checks: Vec<_> = checked.by_ref().take(moves(&label).count()).collect();
            let wrong_after = with_position(&label).and_then(|label| {
                let answer = moved.next()?;
                after::fault(label, truth.value().ok()?, &answer)
            });
            (line, fault(&label, truth, &checks).or(wrong_after))
        };
        Ok(labels.into_iter().zip(plain?).map(judge).collect())
    })
}

fn evaluation(label: &pb::Answer) -> Option<&pb::Evaluation> {
    match &label.kind {
        Some(Kind::Evaluation(evaluation)) => Some(evaluation),
        _ => None,
    }
}

fn with_position(label: &pb::Answer) -> Option<&pb::Evaluation> {
    evaluation(label).filter(|it| it.after.is_some())
}

fn has_count(label: &pb::Answer) -> bool {
    evaluation(label).is_some_and(|it| it.winning_move_count.is_some())
}

/// The best move, and then the winning ones.
fn moves(label: &pb::Answer) -> impl Iterator<Item = &pb::Move> {
    evaluation(label)
        .into_iter()
        .flat_map(|it| it.best_move.iter().chain(&it.winning_moves))
}

fn checking(query: Query, chosen: &pb::Move) -> Result<Box<Query>, Refusal> {
    let chosen = Move::from_message(chosen.clone()).map_err(Refusal::invalid)?;
    Ok(query.checking(chosen).into())
}

fn fault(label: &pb::Answer, truth: Answer, checks: &[Answer]) -> Option<String> {
    let (said, right) = match (&label.kind, truth.into_message().kind?) {
        (Some(Kind::Evaluation(said)), Kind::Evaluation(right)) => (said, right),
        (Some(Kind::Nimber(said)), Kind::Nimber(right)) => {
            return differs("nimber", Some(*said), Some(right));
        }
        (Some(Kind::Refusal(_)), Kind::Refusal(_)) => return None,
        (_, Kind::Refusal(refusal)) => {
            return Some(format!("the query is refused: {}", refusal.message));
        }
        _ => return Some("the answer is of the wrong kind".to_owned()),
    };
    let winner = |it: &pb::Evaluation| (it.winner != 0).then(|| it.winner().as_str_name());
    let verdict = |it: &pb::Evaluation| Some(it.check.as_ref()?.verdict().as_str_name());
    let after = |it: &pb::Evaluation| it.check.as_ref()?.grundy_after;
    let is_bad = |(index, check): (usize, &Answer)| match check
        .evaluation()
        .and_then(|it| it.check.as_ref())
    {
        Some(Verdict::Winning) => None,
        Some(Verdict::Losing(_))
            if index == 0 && said.best_move.is_some() && right.grundy == Some(0) =>
        {
            None
        }
        Some(Verdict::Losing(_)) => Some("a move does not win".to_owned()),
        Some(Verdict::Illegal(rule)) => Some(format!("a move is illegal: {rule}")),
        None => Some("a move is incomplete".to_owned()),
    };
    let distinct: HashSet<_> = said
        .winning_moves
        .iter()
        .map(|chosen| Move::from_message(chosen.clone()))
        .collect();
    differs("grundy", said.grundy, right.grundy)
        .or_else(|| differs("winner", winner(said), winner(&right)))
        .or_else(|| differs("check.verdict", verdict(said), verdict(&right)))
        .or_else(|| differs("check.grundyAfter", after(said), after(&right)))
        .or_else(|| {
            differs(
                "winningMoveCount",
                said.winning_move_count,
                right.winning_move_count,
            )
        })
        .or_else(|| checks.iter().enumerate().find_map(is_bad))
        .or_else(|| {
            (distinct.len() < said.winning_moves.len()).then(|| "a move is listed twice".to_owned())
        })
}

fn differs<T: PartialEq + ToString>(
    name: &str,
    said: Option<T>,
    right: Option<T>,
) -> Option<String> {
    let said = said
        .filter(|said| Some(said) != right.as_ref())?
        .to_string();
    let right = right.map_or_else(|| "absent".to_owned(), |right| right.to_string());
    Some(format!("{name} is {said} and should be {right}"))
}

pub struct Audit {
    file: String,
    labels: u64,
    wrong: u64,
}

impl Audit {
    pub fn new(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            labels: 0,
            wrong: 0,
        }
    }

    pub fn record(&mut self, verdicts: Verdicts) {
        self.labels += verdicts.len() as u64;
        for (line, fault) in verdicts
            .into_iter()
            .filter_map(|(line, fault)| Some((line, fault?)))
        {
            self.wrong += 1;
            let _ = writeln!(
                std::io::stderr(),
                "{}, line {line}: wrong label: {fault}",
                self.file
            );
        }
    }

    pub fn finish(self, queries: u64) -> Result<(), Failure> {
        let Self { labels, wrong, .. } = self;
        if labels < queries {
            warn(format_args!(
                "{} of {queries} queries have no `answer` to verify",
                queries - labels
            ));
        }
        match wrong {
            0 => Ok(()),
            _ => Err(Failure::Wrong(format!(
                "{wrong} of {labels} labels are wrong"
            ))),
        }
    }
}
