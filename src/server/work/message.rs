//! Whole messages, with the memory that they hold.

use bytes::Bytes;

use super::budget::Reservation;
use super::compression::Encoding;
use super::offload;
use crate::server::stop::Stop;

/// A flag for compression, and a big-endian length.
pub const PREFIX_LEN: usize = 5;
/// Copying less than this costs less than a frame of its own does.
const SHORT: usize = 32 << 10;
/// The fixed cost of a batch.
const BATCH_NANOS: u64 = 1000;

/// A response message with its prefix.
pub struct Reply {
    pub chunks: Vec<Vec<u8>>,
    pub memory: Reservation,
    /// Roughly how long the calling thread worked on it.
    pub nanos: u64,
}

/// A request, decompressed.
pub struct Message {
    pub bytes: Bytes,
    pub memory: Reservation,
}

impl Reply {
    /// Puts the prefix before a message, and joins its short chunks.
    pub fn new(message: Vec<Vec<u8>>, is_compressed: bool, mut memory: Reservation) -> Self {
        // The flags' ranges keep every reply below 4 GiB.
        let len: usize = message.iter().map(Vec::len).sum();
        memory.shrink_to(len);
        let mut joined = Vec::with_capacity(PREFIX_LEN + if len < SHORT { len } else { 0 });
        joined.push(is_compressed.into());
        joined.extend((len as u32).to_be_bytes());
        let mut chunks = Vec::new();
        for chunk in message {
            if chunk.len() < SHORT && joined.len() < SHORT {
                joined.extend(chunk);
            } else {
                chunks.extend([std::mem::take(&mut joined), chunk]);
            }
        }
        chunks.push(joined);
        chunks.retain(|chunk| !chunk.is_empty());
        let nanos = BATCH_NANOS;
        Self {
            chunks,
            memory,
            nanos,
        }
    }

    pub fn small(message: Vec<u8>) -> Self {
        Self::new(vec![message], false, Reservation::default())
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
            let chunks = packed.chunks(128 << 10).map(<[u8]>::to_vec);
            Ok(Self::new(chunks.collect(), true, self.memory))
        })
        .await?
    }
}
