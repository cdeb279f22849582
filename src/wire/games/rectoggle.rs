use prost::Message;

use super::{Arm, Decoder, Malformed, pb};
use crate::wire::fields;
use crate::{Rectangle, Rectoggle, Refusal};

const LED_ROWS: u32 = 1;
const LED_COLS: u32 = 2;
const TOGGLED: u32 = 5;

impl Arm for Rectoggle {
    type Message = pb::Rectoggle;

    const NUMBER: u32 = 1;
    const DECODER: Option<Decoder<pb::game::Kind>> =
        Some(|bytes| decode(bytes).map(pb::game::Kind::Rectoggle));

    fn to_message(board: Self) -> pb::Rectoggle {
        let toggled = board.toggled.into_iter().map(Rectangle::into_message);
        pb::Rectoggle {
            led_rows: board.led_rows,
            led_cols: board.led_cols,
            max_rows: board.max_rows,
            max_cols: board.max_cols,
            toggled: toggled.collect(),
        }
    }

    fn from_message(message: pb::Rectoggle) -> Result<Self, Refusal> {
        let toggled = (message.toggled.into_iter().enumerate()).map(|(at, rectangle)| {
            Rectangle::from_message(rectangle)
                .map_err(|side| Refusal::invalid(format!("toggled[{at}] has no {side}")))
        });
        Ok(Self {
            toggled: toggled.collect::<Result<_, _>>()?,
            led_rows: message.led_rows,
            led_cols: message.led_cols,
            max_rows: message.max_rows,
            max_cols: message.max_cols,
        })
    }

    fn count_parts(encoded: &[u8]) -> Result<u64, Malformed> {
        fields::count(encoded, TOGGLED)
    }

    fn own_arm(board: pb::Rectoggle) -> Result<pb::query::Kind, pb::Rectoggle> {
        Ok(pb::query::Kind::Rectoggle(board))
    }
}

pub fn decode(bytes: &[u8]) -> Result<pb::Rectoggle, Malformed> {
    let mut board = pb::Rectoggle {
        led_rows: fields::numbers(bytes, LED_ROWS)?,
        led_cols: fields::numbers(bytes, LED_COLS)?,
        toggled: Vec::with_capacity(fields::count(bytes, TOGGLED)? as usize),
        ..Default::default()
    };
    fields::for_each(bytes, |field| match field.number {
        LED_ROWS | LED_COLS => Ok(()),
        _ => Ok(board.merge(field.encoded)?),
    })?;
    Ok(board)
}
