use prost::Message;

use super::proto as pb;
use crate::Refusal;

/// How large one request may be.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub request_bytes: u64,
    pub batch_queries: u64,
    pub batch_parts: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        request_bytes: 16 << 20,
        batch_queries: 250_000,
        batch_parts: 250_000,
    };

    pub fn check_parts(&self, parts: u64) -> Result<(), Refusal> {
        self.check(Size {
            parts,
            ..Size::EMPTY
        })
    }

    /// Refuses a row batch of this size if it is past a limit.
    pub fn check(&self, size: Size) -> Result<(), Refusal> {
        let Size {
            bytes,
            queries,
            parts,
        } = size;
        let sizes = [
            (bytes, self.request_bytes, "bytes", "request-bytes"),
            (queries, self.batch_queries, "queries", "batch-queries"),
            (
                parts,
                self.batch_parts,
                "games and rectangles",
                "batch-parts",
            ),
        ];
        match sizes.into_iter().find(|(size, limit, ..)| size > limit) {
            None => Ok(()),
            Some((size, limit, what, flag)) => Err(Refusal::over_limit(format!(
                "the batch has {size} {what} and the limit is {limit} (--max-{flag})"
            ))),
        }
    }
}

/// How large a row batch is.
#[derive(Clone, Copy)]
pub struct Size {
    pub bytes: u64,
    pub queries: u64,
    /// Games of sums, and toggled rectangles.
    pub parts: u64,
}

impl Size {
    /// No queries, and room for `with_moves`.
    pub const EMPTY: Self = Self {
        bytes: 2,
        queries: 0,
        parts: 0,
    };

    /// With one more query, which has this many parts.
    pub fn with(self, query: &pb::Query, parts: u64) -> Self {
        let len = query.encoded_len();
        Self {
            bytes: self.bytes + (1 + prost::length_delimiter_len(len) + len) as u64,
            queries: self.queries + 1,
            parts: self.parts + parts,
        }
    }
}
