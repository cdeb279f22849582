//! Decodes a query as prost would, except that lists of LEDs are sized before they are filled.
//!
//! prost grows a list by doubling, which is slow and can take 16 bytes of memory for each byte
//! on the wire. Only the path down to those lists is walked here; prost merges every other field.

use std::ops::RangeInclusive;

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

/// The arms beside `rectoggle` in the oneofs of `Query` and `Game`.
const OTHER_QUERIES: RangeInclusive<u32> = 2..=4;
const OTHER_GAMES: RangeInclusive<u32> = 2..=3;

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

/// As protobuf prescribes, an arm of a oneof is merged if it repeats and dropped if another follows.
#[inline]
pub fn query(bytes: &[u8]) -> Result<pb::Query, Malformed> {
    use pb::query::Kind;
    let mut query = pb::Query::default();
    fields::for_each(bytes, |field| {
        match (field.number, field.nested, query.kind.take()) {
            (number::RECTOGGLE, Some(bytes), kind) => {
                let earlier = match kind {
                    Some(Kind::Rectoggle(earlier)) => earlier,
                    _ => sized_board(field.onward, OTHER_QUERIES)?,
                };
                query.kind = Some(Kind::Rectoggle(board(earlier, bytes)?));
            }
            (number::SUM, Some(bytes), kind) => {
                let earlier = match kind {
                    Some(Kind::Sum(earlier)) => earlier,
                    _ => pb::Sum::default(),
                };
                query.kind = Some(Kind::Sum(sum(earlier, bytes)?));
            }
            (.., kind) => {
                query.kind = kind;
                query.merge(field.encoded)?;
            }
        }
        Ok(())
    })?;
    Ok(query)
}

fn sum(mut sum: pb::Sum, bytes: &[u8]) -> Result<pb::Sum, Malformed> {
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::GAMES, Some(bytes)) => game(bytes).map(|game| sum.games.push(game)),
        _ => Ok(sum.merge(field.encoded)?),
    })?;
    Ok(sum)
}

fn game(bytes: &[u8]) -> Result<pb::Game, Malformed> {
    use pb::game::Kind;
    let mut game = pb::Game::default();
    fields::for_each(bytes, |field| {
        let (number::RECTOGGLE, Some(bytes)) = (field.number, field.nested) else {
            return Ok(game.merge(field.encoded)?);
        };
        let earlier = match game.kind.take() {
            Some(Kind::Rectoggle(earlier)) => earlier,
            _ => sized_board(field.onward, OTHER_GAMES)?,
        };
        game.kind = Some(Kind::Rectoggle(board(earlier, bytes)?));
        Ok(())
    })?;
    Ok(game)
}

/// An empty board with room for all that `onward` will merge into it.
fn sized_board(
    mut onward: &[u8],
    other_arms: RangeInclusive<u32>,
) -> Result<pb::Rectoggle, Malformed> {
    let (mut rows, mut cols, mut toggled) = (0, 0, 0);
    while !onward.is_empty() {
        let field = fields::next(&mut onward)?;
        match (field.number, field.nested) {
            (number::RECTOGGLE, Some(board)) => fields::for_each(board, |field| {
                let entries = || field.nested.map_or(1, count_numbers);
                match field.number {
                    number::LED_ROWS => rows += entries(),
                    number::LED_COLS => cols += entries(),
                    number => toggled += usize::from(number == number::TOGGLED),
                }
                Ok(())
            })?,
            (number, _) if other_arms.contains(&number) => break,
            _ => {}
        }
    }
    Ok(pb::Rectoggle {
        led_rows: Vec::with_capacity(rows),
        led_cols: Vec::with_capacity(cols),
        toggled: Vec::with_capacity(toggled),
        ..Default::default()
    })
}

/// Counts the bytes that end a number, in sums small enough for byte vectors.
fn count_numbers(packed: &[u8]) -> usize {
    let ends = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(byte < 0x80)).sum::<u8>();
    packed.chunks(128).map(ends).map(usize::from).sum()
}

fn board(mut board: pb::Rectoggle, bytes: &[u8]) -> Result<pb::Rectoggle, Malformed> {
    fields::for_each(bytes, |field| match (field.number, field.nested) {
        (number::LED_ROWS, Some(bytes)) => packed(&mut board.led_rows, bytes),
        (number::LED_COLS, Some(bytes)) => packed(&mut board.led_cols, bytes),
        _ => Ok(board.merge(field.encoded)?),
    })?;
    Ok(board)
}

fn packed(list: &mut Vec<u64>, mut bytes: &[u8]) -> Result<(), Malformed> {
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
