//! The library's strong move on boards of one word, from tables, for the environments' opponent.
//!
//! The LEDs that a move leaves, and the winning replies that it leaves, are both sums over the LEDs
//! of the board. So each nibble of the board adds a row of scores, for 16 moves at a time.

use std::ops::Range;

const LANES: usize = 16;
const NIBBLES: usize = 16;
/// What a dark corner adds to a move's score. Every legal move scores less.
const ILLEGAL: u8 = 128;

/// A byte for each move. No score passes 255, so blocks are added whole.
type Block = u128;
const ONES: Block = Block::MAX / 255;

pub struct Scores {
    /// The actions in order of their worth. Each worth is padded to whole blocks.
    actions: Vec<Option<usize>>,
    blocks_by_worth: Vec<Range<usize>>,
    leds_left: Vec<Block>,
    replies_left: Vec<Block>,
}

impl Scores {
    /// Takes the flipped bits and the worth of each action. `None` if a score may not fit a lane.
    pub fn new(flips: &[u64], worths: &[u8]) -> Option<Self> {
        let corner = |action: usize| flips[action].trailing_zeros() as usize;
        let (mut actions, mut blocks_by_worth, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for worth in 0..=*worths.iter().max()? {
            let (start, mut counts) = (actions.len(), [0u8; 64]);
            for action in (0..worths.len()).filter(|&action| worths[action] == worth) {
                actions.push(Some(action));
                counts[corner(action)] += 1;
            }
            if actions.len() - start >= ILLEGAL.into() {
                return None;
            }
            actions.resize(actions.len().next_multiple_of(LANES), None);
            blocks_by_worth.push(start / LANES..actions.len() / LANES);
            corners.push(counts);
        }
        let table = |weight: &dyn Fn(usize, usize) -> u8| {
            let mut scores = Vec::new();
            for row in 0..16 * NIBBLES {
                let (first, board) = (row / 16 * 4, (row as u64 % 16) << (row / 16 * 4));
                let of_bit = |action: usize, bit: usize| {
                    let is_illegal = bit == corner(action) && (board >> bit) & 1 == 0;
                    let is_left = ((board ^ flips[action]) >> bit) & 1 == 1;
                    u8::from(is_illegal) * ILLEGAL + u8::from(is_left) * weight(action, bit)
                };
                scores.extend(actions.iter().map(|&action| match action {
                    Some(action) => (first..first + 4).map(|bit| of_bit(action, bit)).sum(),
                    None => u8::from(first == 0) * ILLEGAL,
                }));
            }
            scores
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(Block::from_le_bytes)
                .collect()
        };
        Some(Self {
            leds_left: table(&|_, _| 1),
            replies_left: table(&|action, bit| corners[usize::from(worths[action])][bit]),
            actions,
            blocks_by_worth,
        })
    }

    /// The first legal action with the least score. `None` if the game is over.
    pub fn strong_move(&self, board: u64, value: u8) -> Option<usize> {
        let width = self.actions.len() / LANES;
        let (table, blocks) = match value {
            0 => (&self.replies_left, 0..width),
            _ => (
                &self.leds_left,
                self.blocks_by_worth.get(usize::from(value))?.clone(),
            ),
        };
        let mut rows = [&table[..0]; NIBBLES];
        for (at, row) in rows.iter_mut().enumerate() {
            *row = &table[(16 * at + (board >> (4 * at)) as usize % 16) * width..][..width];
        }
        let (mut least, mut best) = (ILLEGAL, None);
        let mut bar = ONES * Block::from(least);
        for block in blocks {
            let mut sums = 0;
            for row in &rows {
                sums += row[block];
            }
            // Whether any lane is below the least so far.
            if sums.wrapping_sub(bar) & !sums & (ONES << 7) != 0 {
                let (mut key, scores) = (u16::MAX, sums.to_le_bytes());
                for (lane, &score) in (0..).zip(&scores) {
                    key = key.min(u16::from(score) << 8 | lane);
                }
                (least, best) = (
                    (key >> 8) as u8,
                    Some(block * LANES + usize::from(key as u8)),
                );
                bar = ONES * Block::from(least);
            }
        }
        self.actions[best?]
    }
}

/// A bitmap of at most 8 bytes, with its first LED in the highest bit.
#[inline]
pub fn word(board: &[u8]) -> u64 {
    match board.try_into() {
        Ok(bytes) => u64::from_be_bytes(bytes),
        Err(_) => {
            board
                .iter()
                .fold(0, |word, &byte| word << 8 | u64::from(byte))
                << (64 - 8 * board.len())
        }
    }
}
