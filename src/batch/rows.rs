//! Row batches. A piece is a run of the request's bytes, whose queries are built one at a time.

use bytes::Bytes;

use super::piece::{Batch, Fault, LOOSE_PIECE, Part, Piece, Tally};
use super::rules::RuleTexts;
use crate::games::{Bound, GameKind};
use crate::oracle::query::Kind;
use crate::oracle::{Cost, Outputs};
use crate::wire::rows::{self, Item};
use crate::wire::{Envelope, Limits, MAX_ANSWER_BYTES, Malformed, Size};
use crate::{Answer, Oracle, Query};

struct Run {
    fields: Bytes,
    outputs: Outputs,
}

pub fn plan(message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
    let options = rows::options(&message)?;
    let (batch_id, outputs) = (options.batch_id, Outputs::of_rows(&options));
    let mut batch = Batch::new(batch_id, Envelope::Rows);
    let mut cut = |range, queries, cost| {
        let fields = message.slice(range);
        batch.push(Run { fields, outputs }, queries, cost);
    };

    let mut size = Size {
        bytes: message.len() as u64,
        ..Size::EMPTY
    };
    let mut rules = RuleTexts::default();
    let (mut start, mut queries, mut cost) = (0, 0, Cost::default());
    rows::for_each_query(&message, |query, end| {
        let (reading, parts) = estimate(query, outputs.best_moves, &mut rules, limits)?;
        let wins = outputs.row_cost(query.len(), || wins_bound(query));
        size.queries += 1;
        size.parts += parts;
        size.listed_bytes = size.listed_bytes.saturating_add(wins.reply);

        (queries, cost) = (queries + 1, cost.plus(1, reading.and(wins)));
        if !cost.is_within(LOOSE_PIECE) {
            cut(start..end, queries, cost);
            (start, queries, cost) = (end, 0, Cost::default());
        }
        Ok(())
    })?;
    if queries > 0 {
        cut(start..message.len(), queries, cost);
    }
    size.rules = rules.len();
    match limits.check(size) {
        Ok(()) => Ok(batch),
        Err(refusal) => Err(Fault::Refused { batch_id, refusal }),
    }
}

/// A query that cannot be built has no moves, and its fault shows when it is answered.
fn wins_bound(query: &[u8]) -> Bound {
    match rows::decode_query(query).map(Query::from_message) {
        Ok(Ok(query)) => query.wins_bound(),
        _ => Bound::default(),
    }
}

/// An encoded query's cost without its winning moves, and its parts.
#[inline]
fn estimate(
    query: &[u8],
    with_moves: bool,
    rules: &mut RuleTexts,
    limits: &Limits,
) -> Result<(Cost, u64), Malformed> {
    let (mut nanos, mut all_parts) = (0, 0);
    rows::survey(query, &mut |item| match item {
        Item::Game { kind, parts } => {
            nanos += u64::from(with_moves) * kind.move_nanos() * (1 + parts);
            all_parts += parts;
        }
        // One past the limit is enough to refuse the batch.
        Item::Rule(text) if rules.len() <= limits.batch_rules => nanos += 300 + rules.add(text),
        Item::Rule(_) => {}
        Item::Term => all_parts += 1,
        Item::Operation { is_log: true } => nanos += 15_000,
        // It may be a power.
        Item::Operation { is_log: false } => nanos += 500,
    })?;
    let bytes = query.len() as u64;
    let cost = Cost {
        nanos: nanos + 100 * (1 + all_parts) + 3 * bytes,
        request: bytes,
        reply: MAX_ANSWER_BYTES as u64,
        // A byte on the wire becomes at most 8 in a list and 5 in a search for repeats or a move.
        scratch: 300 * all_parts + 13 * bytes,
    };
    Ok((cost, all_parts))
}

impl Piece for Run {
    fn answer(&self, oracle: &Oracle) -> Result<Part, Fault> {
        let (oracle, is_plain) = (
            oracle.rows(self.outputs),
            self.outputs == Outputs::default(),
        );
        let (mut out, mut tally) = (Vec::new(), Tally::default());
        rows::for_each_query(&self.fields, |query, _| {
            if let Some(n) = rows::plain_duel(query).filter(|_| is_plain) {
                rows::put_value(oracle.duel_value(n), &mut out);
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
            rows::put_answer(answer, &mut out);
            Ok(())
        })?;
        let sections = vec![out];
        Ok(Part { sections, tally })
    }
}
