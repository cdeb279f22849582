//! Decodes a query as prost would, except that lists of LEDs are sized before they are filled.
//!
//! prost grows a list by doubling, which is slow and can take 16 bytes of memory for each byte
//! on the wire. Only the path down to those lists is walked here; prost merges every other field.

use prost::Message;

use super::fields::{self, Malformed};
use super::proto as pb;

/// The numbers of the fields that are walked by hand.
pub mod number {
    pub const QUERIES: u32 = 2;
    /// In both `Query` and `Game`.
    pub const RECTOGGLE: u32 = 1;
    pub const NIMBER: u32 = 3;
    pub const SUM: u32 = 4;
    pub const GAMES: u32 = 1;
    pub const LED_ROWS: u32 = 1;
    pub const LED_COLS: u32 = 2;
    pub const TOGGLED: u32 = 5;
}

/// Merges into one arm of a oneof. As protobuf prescribes, a different arm is dropped first.
macro_rules! merge_arm {
    ($kind:expr, $arm:path, $merge:ident, $bytes:expr) => {{
        let mut message = match $kind.take() {
            Some($arm(message)) => message,
            _ => Default::default(),
        };
        $merge(&mut message, $bytes).map(|()| $kind = Some($arm(message)))
    }};
}

/// The n of a query that is a duel and nothing else, written as every protobuf library writes it.
#[inline]
pub fn plain_duel(query: &[u8]) -> Option<u64> {
    const DIGITS_DUEL: u8 = (2 << 3) | 2;
    const N: u8 = 1 << 3;
    let [DIGITS_DUEL, len @ ..0x80, N, rest @ ..] = query else {
        return None;
    };
    let mut rest = Some(rest).filter(|rest| rest.len() + 1 == usize::from(*len))?;
    fields::varint(&mut rest).ok().filter(|_| rest.is_empty())
}

#[inline]
pub fn query(bytes: &[u8]) -> Result<pb::Query, Malformed> {
    use pb::query::Kind;
    let mut query = pb::Query::default();
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::RECTOGGLE, Some(bytes)) => merge_arm!(query.kind, Kind::Rectoggle, board, bytes),
        (number::SUM, Some(bytes)) => merge_arm!(query.kind, Kind::Sum, sum, bytes),
        _ => Ok(query.merge(field.encoded)?),
    })?;
    Ok(query)
}

fn sum(sum: &mut pb::Sum, bytes: &[u8]) -> Result<(), Malformed> {
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::GAMES, Some(bytes)) => game(bytes).map(|game| sum.games.push(game)),
        _ => Ok(sum.merge(field.encoded)?),
    })
}

fn game(bytes: &[u8]) -> Result<pb::Game, Malformed> {
    use pb::game::Kind;
    let mut game = pb::Game::default();
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::RECTOGGLE, Some(bytes)) => merge_arm!(game.kind, Kind::Rectoggle, board, bytes),
        _ => Ok(game.merge(field.encoded)?),
    })?;
    // A list that came in several runs has spare room, and a sum holds many lists at once.
    if let Some(Kind::Rectoggle(board)) = &mut game.kind {
        board.led_rows.shrink_to_fit();
        board.led_cols.shrink_to_fit();
        board.toggled.shrink_to_fit();
    }
    Ok(game)
}

fn board(board: &mut pb::Rectoggle, bytes: &[u8]) -> Result<(), Malformed> {
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::LED_ROWS, Some(bytes)) => packed(&mut board.led_rows, bytes),
        (number::LED_COLS, Some(bytes)) => packed(&mut board.led_cols, bytes),
        _ => Ok(board.merge(field.encoded)?),
    })
}

fn packed(list: &mut Vec<u64>, mut bytes: &[u8]) -> Result<(), Malformed> {
    list.reserve(bytes.iter().filter(|&&byte| byte < 0x80).count());
    while !bytes.is_empty() {
        list.push(match short_varint(&mut bytes) {
            Some(value) => value,
            None => fields::varint(&mut bytes)?,
        });
    }
    Ok(())
}

/// Takes a number of up to 8 bytes without branching on its length, which varies at random.
#[inline]
fn short_varint(bytes: &mut &[u8]) -> Option<u64> {
    let word = u64::from_le_bytes(*bytes.first_chunk()?);
    let ends = Some(!word & 0x8080_8080_8080_8080).filter(|&ends| ends != 0)?;
    *bytes = &bytes[ends.trailing_zeros() as usize / 8 + 1..];
    // Closes the gaps between groups of 7 bits, then of 14, then of 28.
    let close = |x: u64, low: u64, width: u32, gap: u32| (x & low) | ((x >> gap) & (low << width));
    let groups = close(word & (ends ^ (ends - 1)), 0x007f_007f_007f_007f, 7, 1);
    let groups = close(groups, 0x0000_3fff_0000_3fff, 14, 2);
    Some(close(groups, 0x0fff_ffff, 28, 4))
}
