//! The games that are one number.

use super::{Arm, Decoder, Malformed, pb};
use crate::Refusal;
use crate::games::digits_duel::Duel;
use crate::games::nim::Nim;

impl Arm for Duel {
    type Message = pb::DigitsDuel;

    const NUMBER: u32 = 2;
    const RULE_FIELD: Option<u32> = None;
    const DECODER: Option<Decoder<pb::game::Kind>> = None;

    fn to_message(n: u64) -> pb::DigitsDuel {
        pb::DigitsDuel { n }
    }

    fn from_message(duel: pb::DigitsDuel) -> Result<u64, Refusal> {
        Ok(duel.n)
    }

    fn count_parts(_: &[u8]) -> Result<u64, Malformed> {
        Ok(0)
    }

    fn own_arm(duel: pb::DigitsDuel) -> Result<pb::query::Kind, pb::DigitsDuel> {
        Ok(pb::query::Kind::DigitsDuel(duel))
    }
}

impl Arm for Nim {
    type Message = u64;

    const NUMBER: u32 = 3;
    const RULE_FIELD: Option<u32> = None;
    const DECODER: Option<Decoder<pb::game::Kind>> = None;

    fn to_message(tokens: u64) -> u64 {
        tokens
    }

    fn from_message(tokens: u64) -> Result<u64, Refusal> {
        Ok(tokens)
    }

    fn count_parts(_: &[u8]) -> Result<u64, Malformed> {
        Ok(0)
    }
}
