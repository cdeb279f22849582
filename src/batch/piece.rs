//! What both shapes of batch are cut into.

use crate::oracle::Cost;
use crate::oracle::query::Kind;
use crate::wire::{Envelope, Malformed};
use crate::{Oracle, Refusal};

/// A piece ends before it passes this, unless it is one query.
pub const PIECE: Cost = Cost {
    nanos: 1_000_000,
    reply: 128 << 10,
    ..Cost::UNLIMITED
};
/// Lists of moves are far shorter than their bound, so a piece that has them may reach this.
pub const LISTING_PIECE: Cost = Cost {
    reply: 1 << 20,
    ..PIECE
};

/// Consecutive queries, which any thread can answer.
pub trait Piece: Send + Sync {
    fn answer(&self, oracle: &Oracle) -> Result<Part, Fault>;
}

/// A piece's share of each section of the response.
pub struct Part {
    pub sections: Vec<Vec<u8>>,
    pub tally: Tally,
}

/// A request that is within the limits, cut into pieces.
pub struct Batch {
    id: u64,
    envelope: Envelope,
    pub pieces: Vec<Box<dyn Piece>>,
    pub queries: u64,
    /// Roughly how long all pieces take on one core.
    pub nanos: u64,
    /// At most how much memory the pieces and their output take.
    pub memory: u64,
}

impl Batch {
    pub(super) fn new(id: u64, envelope: Envelope) -> Self {
        Self {
            id,
            envelope,
            pieces: Vec::new(),
            queries: 0,
            nanos: 0,
            memory: 0,
        }
    }

    pub(super) fn push(&mut self, piece: impl Piece + 'static, queries: u64, cost: Cost) {
        self.pieces.push(Box::new(piece));
        self.queries += queries;
        self.nanos = self.nanos.saturating_add(cost.nanos);
        self.memory = (self.memory).saturating_add(cost.reply.saturating_add(cost.scratch));
    }

    /// Answers every piece on this thread.
    pub fn answer(&self, oracle: &Oracle) -> Result<Vec<Part>, Fault> {
        self.pieces
            .iter()
            .map(|piece| piece.answer(oracle))
            .collect()
    }

    /// The response in chunks, from the part of each piece.
    pub fn assemble(&self, mut parts: Vec<Part>) -> Vec<Vec<u8>> {
        let len = |section: usize| parts.iter().map(|part| part.sections[section].len()).sum();
        let lens: Vec<usize> = (0..self.envelope.sections()).map(len).collect();
        let mut chunks = Vec::new();
        for (section, header) in self
            .envelope
            .headers(self.id, &lens)
            .into_iter()
            .enumerate()
        {
            chunks.push(header);
            chunks.extend(
                parts
                    .iter_mut()
                    .map(|part| std::mem::take(&mut part.sections[section])),
            );
        }
        chunks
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
