//! Column batches. A piece is a request of its own, which shares the whole request's buffer.

use std::marker::PhantomData;

use bytes::Bytes;
use prost::Message;

use super::piece::{Batch, Fault, LOOSE_PIECE, PIECE, Part, Piece, Tally};
use super::rules::RuleTexts;
use crate::wire::proto::{self as pb, evaluate_columns_request::Kind};
use crate::wire::{self, Envelope, Limits};
use crate::{Columns, Numbers, Oracle, Outputs, Refusal, Word};

struct Slice<W> {
    request: pb::EvaluateColumnsRequest,
    /// The index in the batch of the first query.
    first: usize,
    word: PhantomData<W>,
}

pub fn plan(message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
    wire::check_axes(&message)?;
    let request = pb::EvaluateColumnsRequest::decode(message.clone())?;
    let batch_id = request.batch_id;
    let needs_no_width =
        matches!(request.kind, Some(Kind::Grid(_))) && Outputs::of(&request).is_some();
    match (request.width, needs_no_width) {
        (4, _) | (_, true) => plan_as::<[u8; 4]>(&message, &request, limits),
        (8, _) => plan_as::<[u8; 8]>(&message, &request, limits),
        (width, _) => Err(Refusal::invalid(format!(
            "width is {width} and must be 4 or 8"
        ))),
    }
    .map_err(|refusal| Fault::Refused { batch_id, refusal })
}

fn plan_as<W: Word>(
    message: &Bytes,
    request: &pb::EvaluateColumnsRequest,
    limits: &Limits,
) -> Result<Batch, Refusal> {
    let mut rest = Columns::<W>::from_message(request)?;
    let (outputs, envelope, growth) = match Outputs::of(request) {
        Some(outputs) => {
            let widths = rest
                .blank_labels(outputs)?
                .widths(outputs, rest.checks.is_some());
            (outputs, Envelope::Labels(widths), 1)
        }
        // Plain values are as wide as the request says, which for grids is wider than they need.
        None => (
            Outputs::new().with_values(),
            Envelope::Values,
            (size_of::<W>() / rest.form().value_width) as u64,
        ),
    };
    let mut limit = if outputs.lists_moves() {
        LOOSE_PIECE
    } else {
        PIECE
    };
    limit.reply /= growth;

    let (mut batch, mut reply) = (Batch::new(request.batch_id, envelope), 0u64);
    let mut rules = RuleTexts::default();
    while !rest.is_empty() {
        let count = match rest.fit(outputs, limit) {
            // Winners are joined by whole bytes.
            count if outputs.winners && count < rest.len() => {
                (count / 8 * 8).max(8).min(rest.len())
            }
            count => count,
        };
        let columns = rest.split_off(count);
        let mut cost = columns.cost(outputs);
        cost.reply *= growth;
        let computing: u64 = columns
            .rule_texts()
            .iter()
            .map(|text| rules.add(text.as_bytes()))
            .sum();
        cost.nanos = cost.nanos.saturating_add(computing);
        reply = reply.saturating_add(cost.reply);
        let request = pb::EvaluateColumnsRequest {
            batch_id: request.batch_id,
            outputs: request.outputs,
            ..columns.to_message(|column| message.slice_ref(column))
        };
        let (first, word) = (batch.queries as usize, PhantomData::<W>);
        batch.push(
            Slice {
                request,
                first,
                word,
            },
            count as u64,
            cost,
        );
    }
    if reply > message.len() as u64 {
        limits.check_reply(reply)?;
    }
    Ok(batch)
}

impl<W: Word> Slice<W> {
    fn label(&self, oracle: &Oracle) -> Result<Part, Refusal> {
        let columns = Columns::<W>::from_message(&self.request)?;
        let chosen = Outputs::of(&self.request);
        let outputs = chosen.unwrap_or(Outputs::new().with_values());
        let mut labels = columns.blank_labels(outputs)?;
        if chosen.is_none() {
            labels.values = Numbers::empty(size_of::<W>());
        }
        oracle.label_into(columns, outputs, &mut labels)?;
        let sections = match chosen {
            Some(_) => labels.into_fields().into(),
            None => vec![labels.values.into_bytes()],
        };
        let mut tally = Tally::default();
        tally.count(columns.kind(), self.request.count);
        Ok(Part { sections, tally })
    }
}

impl<W: Word> Piece for Slice<W> {
    fn answer(&self, oracle: &Oracle) -> Result<Part, Fault> {
        self.label(oracle).map_err(|refusal| Fault::Refused {
            batch_id: self.request.batch_id,
            refusal: refusal.after(self.first),
        })
    }
}
