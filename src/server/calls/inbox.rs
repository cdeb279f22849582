//! Reads a call's requests.
//!
//! tonic's decoder buffers a message before anything can reserve memory for it, and keeps its
//! largest buffer for the life of the stream, so the batch methods do their own framing.

use std::sync::Arc;

use bytes::{Buf, Bytes};
use http::Request;
use http_body_util::BodyExt;
use tokio::time::{Instant, timeout, timeout_at};
use tonic::body::Body;

use crate::server::Shared;
use crate::server::stop::Stop;
use crate::server::work::budget::{FREE_MESSAGE_BYTES, Reservation};
use crate::server::work::compression::Encoding;
use crate::server::work::message::{Message, PREFIX_LEN};
use crate::server::work::offload;
use crate::wire::Malformed;

/// Less than this within the stall timeout is a stall, so a trickle cannot hold memory either.
const PROGRESS_BYTES: usize = 128 << 10;
/// Even the smallest window has this much room at any time.
const FIRST_BYTES: usize = 16 << 10;

pub struct Inbox {
    shared: Arc<Shared>,
    body: Body,
    /// What is left of the last frame.
    unread: Bytes,
    encoding: Option<Encoding>,
}

impl Inbox {
    pub fn new(shared: Arc<Shared>, request: Request<Body>) -> Result<Self, Stop> {
        Ok(Self {
            shared,
            encoding: Encoding::of_requests(request.headers())?,
            body: request.into_body(),
            unread: Bytes::new(),
        })
    }

    /// Waits for at least one byte, or for the end of the requests.
    pub async fn has_more(&mut self) -> Result<bool, Stop> {
        while self.unread.is_empty() {
            match self.body.frame().await {
                Some(Ok(frame)) => self.unread = frame.into_data().unwrap_or_default(),
                Some(Err(_)) => return Err(Stop::Cancelled),
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// The one message of a unary call.
    pub async fn only_message(mut self) -> Result<Message, Stop> {
        let message = self.message().await?;
        let stall = self.shared.settings.stall_timeout;
        match timeout(stall, self.has_more()).await {
            Ok(Ok(false)) => Ok(message),
            Ok(Ok(true)) => Err(Malformed::new("a unary call takes one message").into()),
            Ok(Err(stop)) => Err(stop),
            Err(_) => Err(Stop::StalledSending(stall)),
        }
    }

    /// The next message, decompressed. Its bytes stay unread until there is memory for them.
    pub async fn message(&mut self) -> Result<Message, Stop> {
        let mut prefix = self.take(PREFIX_LEN, None).await?;
        let (flag, size) = (prefix.get_u8(), u64::from(prefix.get_u32()));
        let limit = self.shared.settings.per_request.request_bytes;
        if size > limit {
            return Err(Stop::TooLarge { size, limit });
        }
        match (flag, self.encoding) {
            (0, _) => self.reserve_and_take(size, size).await,
            (1, Some(encoding)) => self.compressed(encoding, size, limit).await,
            (1, None) => Err(Malformed::new("it is compressed, with no grpc-encoding").into()),
            _ => Err(Malformed::new("its compression flag is neither 0 nor 1").into()),
        }
    }

    async fn compressed(
        &mut self,
        encoding: Encoding,
        size: u64,
        limit: u64,
    ) -> Result<Message, Stop> {
        let (bytes, mut memory);
        if size <= FREE_MESSAGE_BYTES {
            bytes = self.take(size as usize, None).await?;
            if let Some(bytes) = encoding.expand(&bytes, limit.min(FREE_MESSAGE_BYTES))? {
                let memory = Reservation::default();
                return Ok(Message { bytes, memory });
            }
            memory = self.shared.budget.messages.reserve(limit).await;
        } else {
            // In one step: holding some memory while waiting for more could deadlock.
            Message { bytes, memory } = self.reserve_and_take(size + limit, size).await?;
        }
        offload(move || {
            let bytes = encoding.expand(&bytes, limit)?;
            let bytes = bytes.ok_or(Stop::ExpandsTooFar(limit))?;
            memory.shrink_to(bytes.len());
            Ok(Message { bytes, memory })
        })
        .await?
    }

    async fn reserve_and_take(&mut self, memory: u64, size: u64) -> Result<Message, Stop> {
        let waiting_since = (memory > FREE_MESSAGE_BYTES).then(Instant::now);
        let memory = self.shared.budget.messages.reserve(memory).await;
        let bytes = self.take(size as usize, waiting_since).await?;
        Ok(Message { bytes, memory })
    }

    /// The next `len` bytes, which are copied only if they span frames.
    ///
    /// A client can fill its window while it waits for memory. That time counts against its first
    /// bytes, or each of a queue of stalled clients would take a whole timeout in turn.
    async fn take(&mut self, len: usize, waiting_since: Option<Instant>) -> Result<Bytes, Stop> {
        if self.unread.len() >= len {
            return Ok(self.unread.split_to(len));
        }
        let (stall, now) = (self.shared.settings.stall_timeout, Instant::now());
        let mut deadline = (waiting_since.unwrap_or(now) + stall).max(now + stall / 100);
        let mut milestone = FIRST_BYTES;
        let mut gathered = Vec::new();
        while gathered.len() < len {
            let more = timeout_at(deadline, self.has_more()).await;
            if !more.map_err(|_| Stop::StalledSending(stall))?? {
                return Err(Malformed::new("the stream ends before the message does").into());
            }
            let missing = len - gathered.len();
            let part = self.unread.split_to(missing.min(self.unread.len()));
            if part.len() == len {
                return Ok(part);
            }
            gathered.reserve_exact(missing);
            gathered.extend_from_slice(&part);
            if gathered.len() >= milestone {
                (deadline, milestone) = (Instant::now() + stall, gathered.len() + PROGRESS_BYTES);
            }
        }
        Ok(gathered.into())
    }
}
