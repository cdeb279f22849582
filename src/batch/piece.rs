//! What both shapes of batch are cut into.

use crate::oracle::Cost;
use crate::oracle::query::Kind;
use crate::wire::Malformed;
use crate::{Oracle, Refusal};

/// A piece ends before it passes this, unless it is one query.
pub const PIECE: Cost = Cost {
    nanos: 1_000_000,
    reply: 128 << 10,
    scratch: 0,
};

/// Consecutive queries, which any thread can answer.
pub trait Piece: Send + Sync {
    /// Appends this piece's part of the response to `out`.
    fn answer(&self, oracle: &Oracle, out: &mut Vec<u8>) -> Result<Tally, Fault>;
}

/// A request that is within the limits, cut into pieces. Its response is its head followed by
/// the output of each piece, in order.
pub struct Batch {
    pub head: Vec<u8>,
    pub pieces: Vec<Box<dyn Piece>>,
    pub queries: u64,
    /// Roughly how long all pieces take on one core.
    pub nanos: u64,
    /// At most how much memory the pieces and their output take.
    pub memory: u64,
}

impl Batch {
    pub(super) fn new(head: Vec<u8>) -> Self {
        Self {
            head,
            pieces: Vec::new(),
            queries: 0,
            nanos: 0,
            memory: 0,
        }
    }

    pub(super) fn push(&mut self, piece: impl Piece + 'static, queries: u64, cost: Cost) {
        self.pieces.push(Box::new(piece));
        self.queries += queries;
        self.nanos += cost.nanos;
        self.memory += cost.reply + cost.scratch;
    }

    /// Appends the whole response to `out`, on this thread.
    pub fn answer(&self, oracle: &Oracle, out: &mut Vec<u8>) -> Result<Tally, Fault> {
        let mut tally = Tally::default();
        out.extend_from_slice(&self.head);
        for piece in &self.pieces {
            tally += piece.answer(oracle, out)?;
        }
        Ok(tally)
    }
}

/// Why a batch gets no answers.
#[derive(Debug)]
pub enum Fault {
    Malformed(Malformed),
    Refused { batch_id: u64, refusal: Refusal },
}

impl<E: Into<Malformed>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Malformed(error.into())
    }
}

/// How many queries of each kind were answered, and how many were refused.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub answered: [u64; Kind::COUNT],
    pub refused: u64,
}

impl Tally {
    pub(super) fn count(&mut self, kind: Kind, queries: u64) {
        self.answered[kind.index()] += queries;
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        for (own, other) in self.answered.iter_mut().zip(other.answered) {
            *own += other;
        }
        self.refused += other.refused;
    }
}
