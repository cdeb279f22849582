//! Row batches. A piece is a run of the request's bytes, whose queries are built one at a time.

use bytes::Bytes;
use prost::Message;

use super::piece::{Batch, Fault, PIECE, Piece, Tally};
use crate::games::GameKind;
use crate::oracle::Cost;
use crate::oracle::query::Kind;
use crate::wire::rows::{self, Item};
use crate::wire::{Limits, MAX_ANSWER_BYTES, Malformed, Size, proto as pb};
use crate::{Answer, Oracle, Query};

/// Most answers are far below their bound, so a count ends a piece and its reply does not.
const PIECE_QUERIES: u64 = 2048;

struct Run {
    fields: Bytes,
    with_moves: bool,
}

pub fn plan(message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
    let options = rows::options(&message)?;
    let (batch_id, with_moves) = (options.batch_id, options.with_moves);
    let head = pb::EvaluateResponse {
        batch_id,
        ..Default::default()
    };
    let mut batch = Batch::new(head.encode_to_vec());
    let mut cut = |range, queries, cost| {
        let fields = message.slice(range);
        batch.push(Run { fields, with_moves }, queries, cost);
    };

    let (mut start, mut queries, mut cost, mut parts) = (0, 0, Cost::default(), 0);
    rows::for_each_query(&message, |query, end| {
        let (own_cost, own_parts) = estimate(query, with_moves)?;
        (queries, cost, parts) = (queries + 1, cost.plus(1, own_cost), parts + own_parts);
        if queries == PIECE_QUERIES || cost.nanos >= PIECE.nanos {
            cut(start..end, queries, cost);
            (start, queries, cost) = (end, 0, Cost::default());
        }
        Ok(())
    })?;
    if queries > 0 {
        cut(start..message.len(), queries, cost);
    }
    let size = Size {
        bytes: message.len() as u64,
        queries: batch.queries,
        parts,
    };
    match limits.check(size) {
        Ok(()) => Ok(batch),
        Err(refusal) => Err(Fault::Refused { batch_id, refusal }),
    }
}

/// An encoded query's cost, and its parts.
#[inline]
fn estimate(query: &[u8], with_moves: bool) -> Result<(Cost, u64), Malformed> {
    let (mut nanos, mut all_parts) = (0, 0);
    rows::survey(query, &mut |item| match item {
        Item::Game { kind, parts } => {
            nanos += u64::from(with_moves) * kind.move_nanos() * (1 + parts);
            all_parts += parts;
        }
        Item::Term => all_parts += 1,
        // It may be a power.
        Item::Operation => nanos += 500,
    })?;
    let bytes = query.len() as u64;
    let cost = Cost {
        nanos: nanos + 100 * (1 + all_parts) + 3 * bytes,
        reply: MAX_ANSWER_BYTES as u64,
        // A byte on the wire becomes at most 8 in a list and 5 in a search for repeats or a move.
        scratch: 300 * all_parts + 13 * bytes,
    };
    Ok((cost, all_parts))
}

impl Piece for Run {
    fn answer(&self, oracle: &Oracle, out: &mut Vec<u8>) -> Result<Tally, Fault> {
        let (mut oracle, mut tally) = (oracle.rows(), Tally::default());
        oracle.with_moves = self.with_moves;
        rows::for_each_query(&self.fields, |query, _| {
            if let Some(n) = rows::plain_duel(query).filter(|_| !self.with_moves) {
                rows::put_value(oracle.duel_value(n), out);
                tally.count(Kind::Game(GameKind::DigitsDuel), 1);
                return Ok(());
            }
            let query = Query::from_message(rows::decode_query(query)?);
            let (kind, answer) = match query {
                Ok(query) => (Some(query.kind()), oracle.answer(&query)),
                Err(refusal) => (None, Answer::Refusal(refusal)),
            };
            match kind.filter(|_| answer.value().is_ok()) {
                Some(kind) => tally.count(kind, 1),
                None => tally.refused += 1,
            }
            rows::put_answer(answer, out);
            Ok(())
        })?;
        Ok(tally)
    }
}
