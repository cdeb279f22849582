//! Whole messages, with the memory that they hold.

use bytes::Bytes;

use super::budget::Reservation;
use super::compression::Encoding;
use super::offload;
use crate::server::stop::Stop;

/// A flag for compression, and a big-endian length.
pub const PREFIX_LEN: usize = 5;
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
    /// The first chunk starts with room for the prefix.
    pub fn new(chunks: Vec<Vec<u8>>, memory: Reservation) -> Self {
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
