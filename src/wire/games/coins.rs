use prost::Message;

use super::{Arm, Decoder, Malformed, pb};
use crate::wire::fields;
use crate::{Coins, Refusal};

const AXES: u32 = 1;
const HEADS: u32 = 2;

impl Arm for Coins {
    type Message = pb::Coins;

    const NUMBER: u32 = 5;
    const RULE_FIELD: Option<u32> = Some(AXES);
    const DECODER: Option<Decoder<pb::game::Kind>> = Some(|bytes| {
        let (axes, heads) = (Vec::new(), fields::numbers(bytes, HEADS)?);
        let mut coins = pb::Coins { axes, heads };
        fields::for_each(bytes, |field| match field.number {
            HEADS => Ok(()),
            _ => Ok(coins.merge(field.encoded)?),
        })?;
        Ok(pb::game::Kind::Coins(coins))
    });

    fn to_message(Self { axes, heads }: Self) -> pb::Coins {
        pb::Coins { axes, heads }
    }

    fn from_message(pb::Coins { axes, heads }: pb::Coins) -> Result<Self, Refusal> {
        Ok(Self { axes, heads })
    }

    fn count_parts(encoded: &[u8]) -> Result<u64, Malformed> {
        fields::count(encoded, AXES)
    }
}
