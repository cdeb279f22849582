//! Row batches. Queries are built one at a time, so a batch never exists as a list of structs.

use bytes::Bytes;
use prost::Message;

use super::batch::{self, Batch, Fault, Tally, put_field_header};
use super::decode::{self, number};
use super::fields::{self, Malformed};
use super::{Limits, MAX_ANSWER_BYTES, Size, proto as pb};
use crate::games::digits_duel;
use crate::nimber::Field;
use crate::oracle::query::Subject;
use crate::oracle::rows;
use crate::{Answer, Game, Query};

const ANSWERS: u8 = 2;

/// A piece ends at whichever of these it reaches first.
const PIECE_NANOS: u64 = 1_000_000;
const PIECE_QUERIES: u64 = 2048;

/// A run of the request's fields.
pub struct Piece {
    fields: Bytes,
    with_moves: bool,
}

/// What some queries hold, counted without building them.
#[derive(Clone, Copy, Default)]
struct Census {
    queries: u64,
    bytes: u64,
    parts: u64,
    boards: u64,
    operations: u64,
}

pub fn plan(message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
    // `with_moves` usually comes last, and where pieces end depends on it.
    let mut request = pb::EvaluateRequest::default();
    fields::for_each(&message, |field| match (field.number, field.nested) {
        (number::QUERIES, Some(_)) => Ok(()),
        _ => Ok(request.merge(field.encoded)?),
    })?;
    let (batch_id, with_moves) = (request.batch_id, request.with_moves);

    let head = pb::EvaluateResponse {
        batch_id,
        ..Default::default()
    };
    let mut batch = Batch {
        head: head.encode_to_vec(),
        pieces: Vec::new(),
        id: batch_id,
        queries: 0,
        nanos: 0,
        memory: 0,
    };
    let (mut rest, mut census, mut parts) = (message.clone(), Census::default(), 0);
    fields::for_each(&message, |field| {
        census.bytes += field.encoded.len() as u64;
        if let (number::QUERIES, Some(query)) = (field.number, field.nested) {
            census.count_query(query)?;
        }
        let is_last = census.bytes == rest.len() as u64;
        if is_last || census.queries == PIECE_QUERIES || census.nanos(with_moves) >= PIECE_NANOS {
            let census = std::mem::take(&mut census);
            let fields = rest.split_to(census.bytes as usize);
            batch
                .pieces
                .push(batch::Piece::Rows(Piece { fields, with_moves }));
            batch.queries += census.queries;
            batch.nanos += census.nanos(with_moves);
            batch.memory += census.memory();
            parts += census.parts;
        }
        Ok(())
    })?;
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

impl Census {
    fn count_query(&mut self, query: &[u8]) -> Result<(), Malformed> {
        self.queries += 1;
        fields::for_each(query, |field| match (field.number, field.nested) {
            (number::RECTOGGLE, Some(board)) => self.count_board(board),
            (number::SUM, Some(sum)) => self.count_sum(sum),
            (number, _) => {
                self.operations += u64::from(number == number::NIMBER);
                Ok(())
            }
        })
    }

    fn count_sum(&mut self, sum: &[u8]) -> Result<(), Malformed> {
        fields::for_each(sum, |field| {
            let (number::GAMES, Some(game)) = (field.number, field.nested) else {
                return Ok(());
            };
            self.parts += 1;
            fields::for_each(game, |field| match (field.number, field.nested) {
                (number::RECTOGGLE, Some(board)) => self.count_board(board),
                _ => Ok(()),
            })
        })
    }

    fn count_board(&mut self, board: &[u8]) -> Result<(), Malformed> {
        self.boards += 1;
        fields::for_each(board, |field| {
            self.parts += u64::from(field.number == number::TOGGLED);
            Ok(())
        })
    }

    /// Good to a small factor, which is enough to choose a thread. An operation may be a power.
    fn nanos(&self, with_moves: bool) -> u64 {
        let moves = u64::from(with_moves) * 1500 * (self.boards + self.parts);
        100 * (self.queries + self.parts) + 3 * self.bytes + 500 * self.operations + moves
    }

    /// A byte on the wire becomes at most 8 in a list and 5 in the search for repeats or a move.
    fn memory(&self) -> u64 {
        MAX_ANSWER_BYTES as u64 * self.queries + 300 * self.parts + 13 * self.bytes
    }
}

impl Piece {
    pub fn answer(&self, field: &Field, out: &mut Vec<u8>) -> Result<Tally, Malformed> {
        let mut tally = Tally::default();
        fields::for_each(&self.fields, |encoded| {
            let (number::QUERIES, Some(query)) = (encoded.number, encoded.nested) else {
                return Ok(());
            };
            if let Some(n) = decode::plain_duel(query).filter(|_| !self.with_moves) {
                put_value(digits_duel::value(&field.table, n), out);
                tally.digits_duel += 1;
                return Ok(());
            }
            let answer = match Query::from_message(decode::query(query)?) {
                Ok(query) => {
                    let answer = rows::answer(field, &query, self.with_moves);
                    *match (&answer, query.subject) {
                        (Answer::Refusal(_), _) => &mut tally.refused,
                        (_, Subject::Game(Game::Rectoggle(_))) => &mut tally.rectoggle,
                        (_, Subject::Game(_)) => &mut tally.digits_duel,
                        (_, Subject::Sum(_)) => &mut tally.sum,
                        (_, Subject::Nimber(..)) => &mut tally.nimber,
                    } += 1;
                    answer
                }
                Err(refusal) => {
                    tally.refused += 1;
                    Answer::Refusal(refusal)
                }
            };
            let answer = answer.into_message();
            put_field_header(ANSWERS, answer.encoded_len(), out);
            answer.encode_raw(out);
            Ok(())
        })?;
        Ok(tally)
    }
}

/// Appends an answer that is an evaluation with no move and no check. For a duel, building the
/// messages would take several times as long as the answer does.
#[inline]
fn put_value(mut grundy: u64, out: &mut Vec<u8>) {
    const EVALUATION: u8 = (1 << 3) | 2;
    const WINNER: u8 = 1 << 3;
    const GRUNDY: u8 = 2 << 3;
    let winner = if grundy == 0 {
        pb::Winner::Second
    } else {
        pb::Winner::First
    };
    let len = 3 + (grundy | 1).ilog2() as u8 / 7 + 1;
    out.extend([
        (ANSWERS << 3) | 2,
        len + 2,
        EVALUATION,
        len,
        WINNER,
        winner as u8,
        GRUNDY,
    ]);
    while grundy >= 0x80 {
        out.push(grundy as u8 | 0x80);
        grundy >>= 7;
    }
    out.push(grundy as u8);
}
