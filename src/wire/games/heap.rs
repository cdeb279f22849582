use super::{Arm, pb};
use crate::{Heap, Refusal};

impl Arm for Heap {
    type Message = pb::Heap;

    const NUMBER: u32 = 4;
    const RULE_FIELD: Option<u32> = Some(1);

    fn to_message(Self { rule, size }: Self) -> pb::Heap {
        pb::Heap { rule, size }
    }

    fn from_message(pb::Heap { rule, size }: pb::Heap) -> Result<Self, Refusal> {
        Ok(Self { rule, size })
    }
}
