//! Decides where a batch runs.
//!
//! A light batch takes less time than handing it to another thread would, so it runs where it
//! arrived. A heavy one goes piece by piece to the blocking pool, which has a thread for each
//! core and one queue. A batch queues only a few pieces at a time, so batches take turns, and one
//! whose call is dropped stops within a piece.

use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

use futures_util::{StreamExt, stream};

use super::budget::Reservation;
use super::message::{Message, Reply};
use super::offload;
use crate::batch::{Fault, Part, Piece, Shape, Tally};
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

pub async fn answer(shared: &Shared, shape: Shape, message: Message) -> Result<Reply, Failure> {
    let started = Instant::now();
    let Message { bytes, memory } = message;
    let limits = shared.settings.per_request;
    let mut batch = match bytes.len() {
        0..=LIGHT_BYTES => shape.plan(bytes, &limits)?,
        _ => offload(move || shape.plan(bytes, &limits)).await??,
    };
    let (queries, nanos) = (batch.queries, batch.nanos);
    let work = shared.budget.work.reserve(batch.memory).await;

    let oracle = shared.oracle.load_full();
    let (parts, work, nanos_here) = if nanos <= LIGHT_NANOS {
        if nanos >= OVERLAP_NANOS {
            requeue().await;
        }
        (batch.answer(&oracle)?, work, nanos)
    } else {
        // A piece that is running when its call is dropped still counts against the budget.
        let memory = Arc::new((memory, work));
        let pieces = std::mem::take(&mut batch.pieces);
        let parts = in_pool(pieces, oracle, &memory, shared.settings.threads).await?;
        (parts, Arc::into_inner(memory).unwrap_or_default().1, 0)
    };
    let mut tally = Tally::default();
    parts.iter().for_each(|part| tally += part.tally);
    (shared.metrics).answered(shape, queries, tally, started.elapsed());
    let mut reply = Reply::new(batch.assemble(parts), false, work);
    reply.nanos += nanos_here;
    Ok(reply)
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

async fn in_pool(
    pieces: Vec<Box<dyn Piece>>,
    oracle: Arc<Oracle>,
    memory: &Arc<(Reservation, Reservation)>,
    threads: usize,
) -> Result<Vec<Part>, Failure> {
    let run = |piece: Box<dyn Piece>| {
        let (oracle, memory) = (oracle.clone(), memory.clone());
        offload(move || {
            let mut part = piece.answer(&oracle)?;
            part.sections.iter_mut().for_each(Vec::shrink_to_fit);
            drop((piece, memory));
            Ok::<_, Fault>(part)
        })
    };
    let mut outputs = stream::iter(pieces.into_iter().map(run))
        .buffered(2 * threads)
        .boxed();
    let mut parts = Vec::new();
    while let Some(output) = outputs.next().await {
        parts.push(output??);
    }
    Ok(parts)
}
