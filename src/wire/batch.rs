//! From an encoded request to an encoded response, in pieces that can run on any thread.
//!
//! Planning a batch enforces the limits and estimates its cost before any query is built. A
//! response is its head followed by the output of each piece, in order.

use bytes::Bytes;
use prost::Message;

pub use super::fields::Malformed;
use super::{Limits, columns, proto as pb, rows};
use crate::{Oracle, Refusal};

/// Which request a message is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Rows,
    Columns,
}

pub struct Batch {
    /// The start of the response.
    pub head: Vec<u8>,
    pub pieces: Vec<Piece>,
    pub id: u64,
    pub queries: u64,
    /// Roughly how long all pieces take on one core.
    pub nanos: u64,
    /// At most how much memory the pieces and their output take.
    pub memory: u64,
}

pub enum Piece {
    Rows(rows::Piece),
    Columns(columns::Piece),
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
    pub rectoggle: u64,
    pub digits_duel: u64,
    pub nimber: u64,
    pub sum: u64,
    pub refused: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.rectoggle += other.rectoggle;
        self.digits_duel += other.digits_duel;
        self.nimber += other.nimber;
        self.sum += other.sum;
        self.refused += other.refused;
    }
}

impl Shape {
    pub fn plan(self, message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
        match self {
            Self::Rows => rows::plan(message, limits),
            Self::Columns => columns::plan(message),
        }
    }

    /// The response that refuses a whole batch.
    pub fn refuse(self, batch_id: u64, refusal: Refusal) -> Vec<u8> {
        let refusal = refusal.into_message();
        match self {
            Self::Rows => pb::EvaluateResponse {
                batch_id,
                answers: Vec::new(),
                refusal: Some(refusal),
            }
            .encode_to_vec(),
            Self::Columns => pb::EvaluateColumnsResponse {
                batch_id,
                kind: Some(pb::evaluate_columns_response::Kind::Refusal(refusal)),
            }
            .encode_to_vec(),
        }
    }
}

impl Batch {
    /// Appends the whole response to `out`, on this thread.
    pub fn answer(&self, oracle: &Oracle, out: &mut Vec<u8>) -> Result<Tally, Fault> {
        let mut tally = Tally::default();
        out.extend_from_slice(&self.head);
        for piece in &self.pieces {
            tally += piece.answer(oracle, self.id, out)?;
        }
        Ok(tally)
    }
}

impl Piece {
    /// Appends this piece's part of the response to `out`.
    pub fn answer(
        &self,
        oracle: &Oracle,
        batch_id: u64,
        out: &mut Vec<u8>,
    ) -> Result<Tally, Fault> {
        match self {
            Self::Rows(piece) => Ok(piece.answer(&oracle.field(), out)?),
            Self::Columns(piece) => (piece.answer(&oracle.field(), out))
                .map_err(|refusal| Fault::Refused { batch_id, refusal }),
        }
    }
}

/// Starts a field that holds a message or bytes of length `len`.
#[inline]
pub(super) fn put_field_header(number: u8, len: usize, out: &mut Vec<u8>) {
    out.push((number << 3) | 2);
    prost::encode_length_delimiter(len, out).expect("a vector has no size limit");
}
