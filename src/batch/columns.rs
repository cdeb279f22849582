//! Column batches. A piece is a request of its own, which shares the whole request's buffer.

use bytemuck::cast_slice_mut;
use bytes::Bytes;
use prost::Message;

use super::piece::{Batch, Fault, PIECE, Piece, Tally};
use crate::oracle::columns::Columns;
use crate::wire::{self, proto as pb};
use crate::{Oracle, Refusal};

struct Slice<const WIDTH: usize> {
    request: pb::EvaluateColumnsRequest,
    /// The index in the batch of the first query.
    first: usize,
}

pub fn plan(message: Bytes) -> Result<Batch, Fault> {
    let request = pb::EvaluateColumnsRequest::decode(message.clone())?;
    let batch_id = request.batch_id;
    match request.width {
        4 => plan_as::<4>(&message, &request),
        8 => plan_as::<8>(&message, &request),
        width => Err(Refusal::invalid(format!(
            "width is {width} and must be 4 or 8"
        ))),
    }
    .map_err(|refusal| Fault::Refused { batch_id, refusal })
}

fn plan_as<const WIDTH: usize>(
    message: &Bytes,
    request: &pb::EvaluateColumnsRequest,
) -> Result<Batch, Refusal>
where
    [u8; WIDTH]: crate::Word,
{
    let mut rest = Columns::<[u8; WIDTH]>::from_message(request)?;
    let batch_id = request.batch_id;
    let head = pb::EvaluateColumnsResponse {
        batch_id,
        kind: None,
    };
    let mut batch = Batch::new(head.encode_to_vec());
    wire::columns::put_values_header(rest.len() * WIDTH, &mut batch.head);
    while rest.len() > 0 {
        let (columns, cost) = rest.split_off(PIECE);
        let request = pb::EvaluateColumnsRequest {
            batch_id,
            ..columns.to_message(|column| message.slice_ref(column))
        };
        let (first, count) = (batch.queries as usize, request.count);
        batch.push(Slice::<WIDTH> { request, first }, count, cost);
    }
    Ok(batch)
}

impl<const WIDTH: usize> Piece for Slice<WIDTH>
where
    [u8; WIDTH]: crate::Word,
{
    fn answer(&self, oracle: &Oracle, out: &mut Vec<u8>) -> Result<Tally, Fault> {
        let refused = |refusal: Refusal| Fault::Refused {
            batch_id: self.request.batch_id,
            refusal: refusal.after(self.first),
        };
        let columns = Columns::<[u8; WIDTH]>::from_message(&self.request).map_err(refused)?;
        let start = out.len();
        out.resize(start + columns.len() * WIDTH, 0);
        (oracle.values_into(columns, cast_slice_mut(&mut out[start..]))).map_err(refused)?;
        let mut tally = Tally::default();
        tally.count(columns.kind(), self.request.count);
        Ok(tally)
    }
}
