//! Packs queries into batches that fit a server's limits.

use std::task::Poll;

use futures_util::{Stream, StreamExt, stream};

use super::lone_heap::{self, Wrapped};
use crate::wire::{Limits, MAX_ANSWER_BYTES, Size, proto as pb};
use crate::{Query, Refusal};

/// Larger batches are no faster, and cost more to send again. The answers to this many queries
/// fit the 4 MiB that tonic accepts.
const BATCH_QUERIES: u64 = (1 << 20) / MAX_ANSWER_BYTES as u64;
const BATCH_BYTES: u64 = 256 << 10;

pub enum Parcel {
    Batch(Vec<Row>),
    /// Stands for one query that no batch can carry.
    Refused(Refusal),
}

/// A query on its way.
pub struct Row {
    pub message: pb::Query,
    pub wrapped: Option<Wrapped>,
    parts: u64,
}

impl Row {
    fn new(mut query: Query) -> Self {
        Self {
            wrapped: lone_heap::wrap(&mut query),
            parts: query.parts(),
            message: query.into_message(),
        }
    }
}

/// A batch ends when it is full, or when no further query is ready.
pub fn pack(queries: impl Stream<Item = Query>, limits: Limits) -> impl Stream<Item = Parcel> {
    let mut queries = Box::pin(queries.map(Row::new).fuse());
    let mut left_over = None;
    stream::poll_fn(move |cx| {
        let (mut batch, mut size) = (Vec::new(), Size::EMPTY);
        while size.queries < BATCH_QUERIES && size.bytes < BATCH_BYTES {
            let next = match left_over.take() {
                Some(query) => Poll::Ready(Some(query)),
                None => queries.poll_next_unpin(cx),
            };
            let query = match next {
                Poll::Ready(Some(query)) => query,
                _ if !batch.is_empty() => break,
                Poll::Ready(None) => return Poll::Ready(None),
                Poll::Pending => return Poll::Pending,
            };
            size = size.with(&query.message, query.parts);
            match limits.check(size) {
                Ok(()) => batch.push(query),
                Err(refusal) if batch.is_empty() => {
                    return Poll::Ready(Some(Parcel::Refused(refusal)));
                }
                Err(_) => {
                    left_over = Some(query);
                    break;
                }
            }
        }
        Poll::Ready(Some(Parcel::Batch(batch)))
    })
}
