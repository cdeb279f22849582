//! Column batches. Columns are read in the request's buffer and answered into the response's.

use bytemuck::{cast_slice, cast_slice_mut};
use bytes::Bytes;
use prost::Message;

use super::batch::{self, Batch, Fault, Tally, put_field_header};
use super::inbound::no_kind;
use super::proto::{self as pb, evaluate_columns_request::Kind};
use crate::games::digits_duel;
use crate::nimber::Field;
use crate::{RectoggleColumns, Refusal, Word};

const VALUES: u8 = 2;

/// A piece ends at whichever of these it reaches first.
const PIECE_OUTPUT_BYTES: usize = 128 << 10;
const PIECE_LEDS: u64 = 1 << 17;

/// Consecutive queries of a batch whose columns agree in length.
pub struct Piece {
    columns: Kind,
    wide: bool,
    /// The index in the batch of the first query.
    first: u64,
    count: usize,
}

pub fn plan(message: Bytes) -> Result<Batch, Fault> {
    let request = pb::EvaluateColumnsRequest::decode(message)?;
    let batch_id = request.batch_id;
    match request.width {
        4 => plan_as::<[u8; 4]>(request),
        8 => plan_as::<[u8; 8]>(request),
        width => Err(Refusal::invalid(format!(
            "width is {width} and must be 4 or 8"
        ))),
    }
    .map_err(|refusal| Fault::Refused { batch_id, refusal })
}

fn plan_as<W: Word>(request: pb::EvaluateColumnsRequest) -> Result<Batch, Refusal> {
    let width = size_of::<W>();
    let kinds = "rectoggle, digits_duel or nim_product";
    let mut rest = request.kind.ok_or_else(|| no_kind("batch", kinds))?;
    check::<W>(&rest, request.count)?;
    let count = request.count as usize;

    let leds = match &rest {
        Kind::Rectoggle(boards) => (boards.led_rows.len() / width) as u64,
        _ => 0,
    };
    let nanos_each = match rest {
        Kind::DigitsDuel(_) => 2,
        Kind::NimProduct(_) => 6,
        Kind::Rectoggle(_) => 30,
    };
    let head = pb::EvaluateColumnsResponse {
        batch_id: request.batch_id,
        kind: None,
    };
    let mut batch = Batch {
        head: head.encode_to_vec(),
        pieces: Vec::new(),
        id: request.batch_id,
        queries: request.count,
        nanos: nanos_each * request.count + 3 * leds,
        // The search for repeats takes at most 16 bytes an LED, beyond what a thread keeps.
        memory: (count * width) as u64 + 16 * leds.saturating_sub(PIECE_LEDS / 2),
    };
    put_field_header(VALUES, count * width, &mut batch.head);

    let mut first = 0;
    while first < count {
        let most = (count - first).min(PIECE_OUTPUT_BYTES / width);
        let (columns, count) = split_off::<W>(&mut rest, most);
        batch.pieces.push(batch::Piece::Columns(Piece {
            columns,
            wide: !W::NARROW,
            first: first as u64,
            count,
        }));
        first += count;
    }
    Ok(batch)
}

/// Checks that every column has the length that `count` or `led_counts` gives it.
fn check<W: Word>(columns: &Kind, count: u64) -> Result<(), Refusal> {
    let width = size_of::<W>();
    let per_query = |name, column: &Bytes| match u128::from(count) * width as u128 {
        needed if needed == column.len() as u128 => Ok(()),
        needed => Err(Refusal::invalid(format!(
            "{name} has {} bytes but count {count} at width {width} needs {needed}",
            column.len()
        ))),
    };
    let whole = |name, column: &Bytes| match column.len() {
        len if len.is_multiple_of(width) => Ok(()),
        len => Err(Refusal::invalid(format!(
            "{name} has {len} bytes, which is not a multiple of width {width}"
        ))),
    };
    match columns {
        Kind::DigitsDuel(duels) => per_query("n", &duels.n),
        Kind::NimProduct(pairs) => per_query("a", &pairs.a).and(per_query("b", &pairs.b)),
        Kind::Rectoggle(boards) => {
            per_query("led_counts", &boards.led_counts)?;
            per_query("max_rows", &boards.max_rows)?;
            per_query("max_cols", &boards.max_cols)?;
            whole("led_rows", &boards.led_rows)?;
            whole("led_cols", &boards.led_cols)?;
            view::<W>(boards).map(drop)
        }
    }
}

fn view<W: Word>(boards: &pb::RectoggleColumns) -> Result<RectoggleColumns<'_, W>, Refusal> {
    RectoggleColumns::new(
        cast_slice(&boards.led_counts),
        cast_slice(&boards.led_rows),
        cast_slice(&boards.led_cols),
        cast_slice(&boards.max_rows),
        cast_slice(&boards.max_cols),
    )
}

/// Takes from 1 to `most` queries off the front, and says how many.
fn split_off<W: Word>(rest: &mut Kind, most: usize) -> (Kind, usize) {
    let take = |column: &mut Bytes, entries| column.split_to(entries * size_of::<W>());
    match rest {
        Kind::DigitsDuel(duels) => {
            let n = take(&mut duels.n, most);
            (Kind::DigitsDuel(pb::DigitsDuelColumns { n }), most)
        }
        Kind::NimProduct(pairs) => {
            let (a, b) = (take(&mut pairs.a, most), take(&mut pairs.b, most));
            (Kind::NimProduct(pb::NimProductColumns { a, b }), most)
        }
        Kind::Rectoggle(boards) => {
            let (led_counts, mut count, mut leds) = (cast_slice::<_, W>(&boards.led_counts), 0, 0);
            while count < most && leds < PIECE_LEDS {
                leds += led_counts[count].get();
                count += 1;
            }
            let front = pb::RectoggleColumns {
                led_counts: take(&mut boards.led_counts, count),
                led_rows: take(&mut boards.led_rows, leds as usize),
                led_cols: take(&mut boards.led_cols, leds as usize),
                max_rows: take(&mut boards.max_rows, count),
                max_cols: take(&mut boards.max_cols, count),
            };
            (Kind::Rectoggle(front), count)
        }
    }
}

impl Piece {
    pub fn answer(&self, field: &Field, out: &mut Vec<u8>) -> Result<Tally, Refusal> {
        match self.wide {
            false => self.answer_as::<[u8; 4]>(field, out),
            true => self.answer_as::<[u8; 8]>(field, out),
        }
    }

    fn answer_as<W: Word>(&self, field: &Field, out: &mut Vec<u8>) -> Result<Tally, Refusal> {
        let start = out.len();
        out.resize(start + self.count * size_of::<W>(), 0);
        let out: &mut [W] = cast_slice_mut(&mut out[start..]);

        let mut tally = Tally::default();
        match &self.columns {
            Kind::DigitsDuel(duels) => {
                digits_duel::values(field, cast_slice(&duels.n), out);
                tally.digits_duel = self.count as u64;
            }
            Kind::NimProduct(pairs) => {
                field.products(cast_slice(&pairs.a), cast_slice(&pairs.b), out);
                tally.nimber = self.count as u64;
            }
            Kind::Rectoggle(boards) => {
                view(boards)?
                    .values(field, out)
                    .map_err(|refusal| Refusal {
                        index: refusal.index.map(|index| self.first + index),
                        ..refusal
                    })?;
                tally.rectoggle = self.count as u64;
            }
        }
        Ok(tally)
    }
}
