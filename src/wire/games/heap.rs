use super::{Arm, Decoder, Malformed, pb};
use crate::{Heap, Refusal};

impl Arm for Heap {
    type Message = pb::Heap;

    const NUMBER: u32 = 4;
    const RULE_FIELD: Option<u32> = Some(1);
    const DECODER: Option<Decoder<pb::game::Kind>> = None;

    fn to_message(Self { rule, size }: Self) -> pb::Heap {
        pb::Heap { rule, size }
    }

    fn from_message(pb::Heap { rule, size }: pb::Heap) -> Result<Self, Refusal> {
        Ok(Self { rule, size })
    }

    fn count_parts(_: &[u8]) -> Result<u64, Malformed> {
        Ok(0)
    }
}
