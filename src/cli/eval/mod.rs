pub mod output;
mod verify;

use std::path::PathBuf;

use clap::Args;

use self::output::write_answer;
use self::verify::Audit;
use super::backend::{Backend, BackendArgs, Pending};
use super::input::Text;
use super::input::json::{Asked, QueryReader};
use super::{Failure, pipeline};
use crate::Outputs;
use crate::{Answer, Query, Refusal};

#[derive(Args)]
#[command(after_help = r#"Examples:
  echo '{"digitsDuel": {"n": 4}}' | grundy eval --moves
  echo '[{"nimber": {"op": "OP_MULTIPLY", "a": 8, "b": 8}}]' | grundy eval
  grundy eval request.json --server localhost:50051

A refused query keeps its line, and makes the exit status 1. One query can take 16 MiB of text."#)]
pub struct Eval {
    /// Queries as grpcurl takes them: JSON Lines, an array or a whole request [default: standard
    /// input]
    file: Option<PathBuf>,

    #[command(flatten)]
    moves: MoveFlags,

    /// Report each line whose `answer`, as `grundy sample` writes it, is wrong
    #[arg(long)]
    verify: bool,

    #[command(flatten)]
    backend: BackendArgs,
}

#[derive(Args, Clone, Copy)]
pub struct MoveFlags {
    /// Add a best move to each evaluation
    #[arg(long)]
    moves: bool,

    /// Count the winning moves of each position, and list at most N of them
    #[arg(long, value_name = "N")]
    max_winning_moves: Option<u32>,
}

impl MoveFlags {
    pub fn outputs(self) -> Outputs {
        Outputs {
            best_moves: self.moves,
            winning_moves: self.max_winning_moves,
            ..Outputs::new()
        }
    }
}

impl Eval {
    pub fn run(self) -> Result<(), Failure> {
        let backend = self.backend.open()?;
        let (text, _progress) = Text::open(self.file.as_deref())?;
        let mut audit = Audit::new(&text.name);
        let (mut total, mut refused, mut first) = (0, 0, None);
        pipeline::run(
            QueryReader::new(text, self.moves.outputs(), super::warn),
            move |batch| {
                (
                    self.verify.then(|| verify::start(&backend, &batch)),
                    start(&backend, batch),
                )
            },
            |(verdicts, runs), out| {
                for pending in runs {
                    for answer in pending()? {
                        total += 1;
                        if answer.value().is_err() {
                            refused += 1;
                            first.get_or_insert(total);
                        }
                        write_answer(answer, out)?;
                    }
                }
                verdicts.map_or(Ok(()), |verdicts| {
                    verdicts().map(|verdicts| audit.record(verdicts))
                })
            },
        )?;
        if self.verify {
            audit.finish(total)?;
        }
        first.map_or(Ok(()), |first| {
            Err(Failure::Refused {
                refused,
                total,
                first,
            })
        })
    }
}

/// Starts each run of queries that agree on which moves they want.
fn start(backend: &Backend, batch: Vec<Asked>) -> Vec<Pending<Vec<Answer>>> {
    let (mut runs, mut batch) = (Vec::new(), batch.into_iter().peekable());
    while let Some(outputs) = batch.peek().map(|asked| asked.outputs) {
        let run = std::iter::from_fn(|| batch.next_if(|asked| asked.outputs == outputs));
        runs.push(answers(backend, run.map(|asked| asked.query), outputs));
    }
    runs
}

/// A message that made no query keeps its place.
fn answers(
    backend: &Backend,
    asked: impl Iterator<Item = Result<Box<Query>, Refusal>>,
    outputs: Outputs,
) -> Pending<Vec<Answer>> {
    let (mut queries, mut refused) = (Vec::new(), Vec::new());
    for (place, query) in asked.enumerate() {
        match query {
            Ok(query) => queries.push(query),
            Err(refusal) => refused.push((place, refusal)),
        }
    }
    let pending = backend.answers(queries.into_iter().map(|query| *query), outputs);
    if refused.is_empty() {
        return pending;
    }
    Box::new(move || {
        let (mut answers, mut all) = (pending()?.into_iter(), Vec::new());
        for (place, refusal) in refused {
            all.extend(answers.by_ref().take(place - all.len()));
            all.push(Answer::Refusal(refusal));
        }
        all.extend(answers);
        Ok(all)
    })
}
