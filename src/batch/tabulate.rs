//! A `Tabulate` request. It is one piece, since the width of its values depends on them all.

use std::sync::Arc;

use bytes::Bytes;
use prost::Message;

use super::piece::{Batch, Fault, Part, Piece};
use crate::games::Work;
use crate::oracle::{Cost, tabulate};
use crate::wire::{Envelope, Limits, Malformed, proto as pb};
use crate::{Refusal, Tabulation};

/// Twice the longest rule. prost would build a longer request at many times its size.
const MOST_BYTES: usize = 128 << 10;
/// No value in a block needs more than 32 bits.
const VALUE_BYTES: u64 = 4;
const VALUE_NANOS: u64 = 12;

#[derive(Clone)]
struct Whole(Arc<pb::TabulateRequest>);

pub fn plan(message: Bytes, limits: &Limits) -> Result<Batch, Fault> {
    let bytes = message.len();
    if bytes > MOST_BYTES {
        return Err(refused(Refusal::over_limit(format!(
            "the request has {bytes} bytes, and a rule can have at most 64 KiB"
        ))));
    }
    let request = pb::TabulateRequest::decode(message).map_err(Malformed::from)?;
    let count = tabulate::count(&request.to).map_err(refused)?;
    let (reply, limit) = (VALUE_BYTES * count, limits.reply_bytes);
    if reply > limit {
        return Err(refused(Refusal::over_limit(format!(
            "{count} values could take {reply} bytes and the limit is {limit} (a quarter of \
             --memory-budget); ask for fewer, or tabulate them in process"
        ))));
    }
    let cost = Cost {
        nanos: VALUE_NANOS * count + 10 * bytes as u64,
        reply,
        ..Cost::default()
    };
    // With no id, this envelope adds nothing to what the piece gives.
    let mut batch = Batch::new(0, Envelope::Rows);
    batch.push(Whole(request.into()), count, cost);
    Ok(batch)
}

fn refused(refusal: Refusal) -> Fault {
    let batch_id = 0;
    Fault::Refused { batch_id, refusal }
}

impl Piece for Whole {
    fn answer(&mut self, work: &mut Work) -> Result<Part, Fault> {
        let rules: Vec<_> = self.0.rules.iter().map(String::as_str).collect();
        let tabulation = Tabulation::new(work, &rules, &self.0.to)?.map_err(refused)?;
        Ok(Part {
            sections: vec![tabulation.into_encoded()],
            ..Part::default()
        })
    }

    fn copy(&self) -> Box<dyn Piece> {
        Box::new(self.clone())
    }
}
