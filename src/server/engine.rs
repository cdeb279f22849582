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
use tokio_util::task::AbortOnDropHandle;

use super::Shared;
use super::budget::Reservation;
use super::compression::Encoding;
use super::inbox::{Message, PREFIX_LEN};
use super::stop::Stop;
use crate::Refusal;
use crate::wire::batch::{Batch, Fault, Piece, Shape, Tally};

const LIGHT_NANOS: u64 = 300_000;
/// From here on, it pays to work beside the connection's task and not ahead of it.
const OVERLAP_NANOS: u64 = 30_000;
/// Even planning a larger message is heavy.
const LIGHT_BYTES: usize = 320 << 10;
/// The fixed cost of a batch.
const BATCH_NANOS: u64 = 1000;

/// A response message with its prefix.
pub struct Reply {
    pub chunks: Vec<Vec<u8>>,
    pub memory: Reservation,
    /// Roughly how long the calling thread worked on it.
    pub nanos: u64,
}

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

/// Runs `work` in the blocking pool, unless the future is dropped first.
pub fn offload<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = Result<T, Stop>> {
    let task = AbortOnDropHandle::new(tokio::task::spawn_blocking(work));
    async {
        task.await
            .map_err(|error| Stop::Internal(error.to_string()))
    }
}

pub async fn answer(shared: &Shared, shape: Shape, message: Message) -> Result<Reply, Failure> {
    let started = Instant::now();
    let Message { bytes, memory } = message;
    let limits = shared.config.limits.per_request();
    let batch = match bytes.len() {
        0..=LIGHT_BYTES => shape.plan(bytes, &limits)?,
        _ => offload(move || shape.plan(bytes, &limits)).await??,
    };
    let (queries, nanos) = (batch.queries, batch.nanos);
    let work = shared.budget.work.reserve(batch.memory).await;

    let (reply, tally) = if nanos <= LIGHT_NANOS {
        if nanos >= OVERLAP_NANOS {
            requeue().await;
        }
        let mut out = vec![0; PREFIX_LEN];
        let tally = batch.answer(&shared.oracle.load(), &mut out)?;
        let mut reply = Reply::new(vec![out], work);
        reply.nanos += nanos;
        (reply, tally)
    } else {
        in_pool(shared, batch, memory, work).await?
    };
    (shared.metrics).answered(shape, queries, tally, started.elapsed());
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
    shared: &Shared,
    batch: Batch,
    message: Reservation,
    work: Reservation,
) -> Result<(Reply, Tally), Failure> {
    // A piece that is running when its call is dropped still counts against the budget.
    let memory = Arc::new((message, work));
    let oracle = shared.oracle.load_full();
    let run = |piece: Piece| {
        let (oracle, memory) = (oracle.clone(), memory.clone());
        offload(move || {
            let mut out = Vec::new();
            let tally = piece.answer(&oracle, batch.id, &mut out);
            out.shrink_to_fit();
            drop((piece, memory));
            tally.map(|tally| (out, tally))
        })
    };
    let mut chunks = vec![[&[0; PREFIX_LEN], &batch.head[..]].concat()];
    let mut total = Tally::default();
    let mut outputs = stream::iter(batch.pieces)
        .map(run)
        .buffered(2 * shared.threads);
    while let Some(output) = outputs.next().await {
        let (chunk, tally) = output??;
        chunks.push(chunk);
        total += tally;
    }
    drop(outputs);
    let (_, work) = Arc::into_inner(memory).unwrap_or_default();
    Ok((Reply::new(chunks, work), total))
}

impl Reply {
    /// The first chunk starts with room for the prefix.
    fn new(chunks: Vec<Vec<u8>>, memory: Reservation) -> Self {
        let mut reply = Self {
            chunks,
            memory,
            nanos: BATCH_NANOS,
        };
        // The flags' ranges keep every reply below 4 GiB.
        let len = reply.len() - PREFIX_LEN;
        reply.chunks[0][1..PREFIX_LEN].copy_from_slice(&(len as u32).to_be_bytes());
        reply.memory.shrink_to(len);
        reply
    }

    pub fn small(message: &[u8]) -> Self {
        Self::new(
            vec![[&[0; PREFIX_LEN], message].concat()],
            Reservation::default(),
        )
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(Vec::len).sum()
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        match self.chunks.len() {
            1 => self.chunks.swap_remove(0),
            _ => self.chunks.concat(),
        }
    }

    /// Leaves a short reply as it is, which gRPC allows message by message.
    pub async fn compressed(mut self, encoding: Option<Encoding>) -> Result<Self, Stop> {
        let Some(encoding) = encoding.filter(|_| self.len() >= 1024) else {
            return Ok(self);
        };
        offload(move || {
            self.chunks[0].drain(..PREFIX_LEN);
            let packed = encoding.compress(self.chunks.into_iter());
            let packed = packed.map_err(|error| Stop::Internal(error.to_string()))?;
            let mut chunks = vec![vec![1; PREFIX_LEN]];
            chunks.extend(packed.chunks(128 << 10).map(<[u8]>::to_vec));
            Ok(Self::new(chunks, self.memory))
        })
        .await?
    }
}
