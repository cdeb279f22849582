//! Decides where a batch runs.
//!
//! A light batch takes less time than handing it to another thread would, so it runs where it
//! arrived. A heavy one goes piece by piece through the lanes, and stops within a piece if its call
//! is dropped.

use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

use futures_util::{StreamExt, stream};

use super::budget::{Loan, ORDINARY_BYTES, THREAD_BYTES};
use super::lanes::Turns;
use super::message::{Chunk, Message, Reply, SMALL};
use super::parts::Parts;
use crate::batch::{Batch, Fault, Segment, Shape};
use crate::server::Shared;
use crate::server::stop::Stop;
use crate::{Oracle, Refusal};

const LIGHT_NANOS: u64 = 300_000;
/// From here on, it pays to work beside the connection's task and not ahead of it.
const OVERLAP_NANOS: u64 = 30_000;
/// Even planning a larger message is heavy.
const LIGHT_BYTES: usize = 320 << 10;

/// Why a batch has no answers.
pub enum Failure {
    Refused { batch_id: u64, refusal: Refusal },
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Malformed(cause) => Self::Stop(cause.into()),
            Fault::Refused { batch_id, refusal } => Self::Refused { batch_id, refusal },
        }
    }
}

/// Answers the batches of one call.
#[derive(Clone)]
pub struct Scheduler {
    pub shared: Arc<Shared>,
    pub turns: Turns,
    pub shape: Shape,
}

impl Scheduler {
    /// With `will_confirm`, the caller checks the table for a small reply before sending it.
    pub async fn answer(&self, message: Message, will_confirm: bool) -> Result<Reply, Failure> {
        let (started, shared, shape) = (Instant::now(), &self.shared, self.shape);
        let Message { bytes, memory } = message;
        let limits = shared.settings.per_request;
        let batch = match bytes.len() {
            0..=LIGHT_BYTES => shape.plan(bytes, &limits)?,
            len => {
                (self
                    .turns
                    .run(5 * len as u64, move || shape.plan(bytes, &limits)))
                .await??
            }
        };
        let is_light = batch.nanos <= LIGHT_NANOS && batch.piece_memory() <= THREAD_BYTES;

        let mut memory = Some(memory);
        let (oracle, parts, is_confirmed) = loop {
            let oracle = shared.oracle.load_full();
            let parts = match is_light {
                true => self.here(&batch, &oracle).await,
                false => self.in_lanes(&batch, &oracle, &mut memory).await,
            };
            let is_small = |parts: &Parts| parts.bytes < SMALL / 2;
            if will_confirm && is_light && parts.as_ref().is_ok_and(is_small) {
                break (oracle, parts?, false);
            } else if shared.confirm(&oracle) {
                break (oracle, parts?, true);
            }
        };
        (shared.metrics).answered(shape, batch.queries, parts.tally, started.elapsed());

        let mut reply = match parts.finish() {
            Ok((parts, kept)) => Reply::whole(batch.assemble(parts), false, kept),
            Err(lens) => {
                self.again(&batch, &oracle, lens, memory.unwrap_or_default())
                    .await
            }
        };
        reply.nanos += if is_light { batch.nanos } else { 0 };
        reply.unconfirmed = (!is_confirmed).then_some(oracle);
        Ok(reply)
    }

    async fn here(&self, batch: &Batch, oracle: &Oracle) -> Result<Parts, Failure> {
        if batch.nanos >= OVERLAP_NANOS {
            requeue().await;
        }
        let mut parts = Parts::default();
        for (piece, _) in &batch.pieces {
            parts.push(piece.answer(oracle)?, &self.shared.budget.work);
        }
        Ok(parts)
    }

    async fn in_lanes(
        &self,
        batch: &Batch,
        oracle: &Arc<Oracle>,
        message: &mut Option<Loan>,
    ) -> Result<Parts, Failure> {
        let (pool, threads) = (&self.shared.budget.work, self.shared.settings.threads);
        let scratch = pool.borrow_above(THREAD_BYTES, batch.piece_memory()).await;
        let at_once = if scratch.is_empty() { 2 * threads } else { 1 };
        // A piece that is running when its call is dropped still counts against the budget.
        let memory = Arc::new((message.take(), scratch));
        let run = |index: usize| {
            let ((piece, cost), oracle, memory) =
                (batch.pieces[index].clone(), oracle.clone(), memory.clone());
            self.turns.run(cost.nanos, move || {
                let _memory = memory;
                let mut part = piece.answer(&oracle)?;
                part.sections.iter_mut().for_each(Vec::shrink_to_fit);
                Ok::<_, Fault>(part)
            })
        };
        let mut outputs = stream::iter(0..batch.pieces.len())
            .map(run)
            .buffered(at_once);
        let mut parts = Parts::default();
        while let Some(output) = outputs.next().await {
            parts.push(output??, pool);
        }
        drop(outputs);
        *message = Arc::into_inner(memory).and_then(|(message, _)| message);
        Ok(parts)
    }

    /// A reply whose pieces are answered a second time, each when its turn to be sent comes.
    async fn again(
        &self,
        batch: &Batch,
        oracle: &Arc<Oracle>,
        lens: Vec<Vec<usize>>,
        message: Loan,
    ) -> Reply {
        let longest = lens.iter().flatten().max().map_or(0, |&len| len as u64);
        let free = if longest > ORDINARY_BYTES {
            0
        } else {
            THREAD_BYTES
        };
        let scratch = (self
            .shared
            .budget
            .work
            .borrow_above(free, batch.piece_memory()))
        .await;
        let chunk = |segment| match segment {
            Segment::Header(bytes) => Chunk::Ready(bytes),
            Segment::Share { piece, section } => {
                let (len, (piece, cost)) = (lens[piece][section], batch.pieces[piece].clone());
                let (this, oracle) = (self.clone(), oracle.clone());
                let bytes = async move {
                    let job = move || {
                        let bytes = piece
                            .answer(&oracle)
                            .ok()
                            .map(|mut part| part.sections.swap_remove(section));
                        bytes.filter(|bytes| this.shared.confirm(&oracle) && bytes.len() == len)
                    };
                    this.turns
                        .run(cost.nanos, job)
                        .await?
                        .ok_or(Stop::TableChanged)
                };
                Chunk::Later(len, Box::pin(bytes))
            }
        };
        let segments = batch.arrange(|piece, section| lens[piece][section]);
        Reply::new(
            segments.into_iter().map(chunk).collect(),
            false,
            [message, scratch],
        )
    }
}

/// Reading a message wakes the connection's task, which tokio then keeps waiting behind this one.
/// Going to the back of the queue lets an idle thread take this task, so that the next message
/// arrives while this one is answered. `yield_now` would wake no other thread.
async fn requeue() {
    let mut queued = false;
    std::future::poll_fn(|cx| {
        if std::mem::replace(&mut queued, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
