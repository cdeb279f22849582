//! Strong play on boards that fit one word, where a move is one XOR.

use super::prepared::SmallMove;
use crate::games::Action;

pub struct Words {
    /// The moves of each worth in turn, from 0.
    groups: Vec<Group>,
}

struct Group {
    moves: Vec<SmallMove>,
    /// For each move, the LEDs that it flips. The lowest bit is its corner.
    flips: Vec<u64>,
    /// Layer k has the LEDs that are the corner of more than k of these moves.
    layers: Vec<u64>,
}

impl Words {
    pub fn new<'a>(cols: u32, groups: impl Iterator<Item = &'a [SmallMove]>) -> Self {
        let flips = |chosen: &SmallMove| {
            let [top, left, bottom, right] = chosen.sides.map(u32::from);
            let cells =
                (top..=bottom).flat_map(|row| (left..=right).map(move |col| row * cols + col));
            cells.map(|cell| 1 << (63 - cell)).sum()
        };
        let group = |moves: &[SmallMove]| {
            let (flips, mut layers): (Vec<u64>, Vec<u64>) =
                (moves.iter().map(flips).collect(), Vec::new());
            for corner in flips.iter().map(|&flips| corner(flips)) {
                match layers.iter_mut().find(|layer| **layer & corner == 0) {
                    Some(layer) => *layer |= corner,
                    None => layers.push(corner),
                }
            }
            Group {
                moves: moves.to_vec(),
                flips,
                layers,
            }
        };
        Self {
            groups: groups.map(group).collect(),
        }
    }

    /// `None` if the game is over.
    #[inline(always)]
    pub fn strong_move(&self, bits: &[u8], value: u64) -> Option<Action> {
        let board = (0..8).fold(0, |word, at| {
            word << 8 | u64::from(bits.get(at).copied().unwrap_or(0))
        });
        let (_, chosen) = match value {
            0 => (self.groups.iter())
                .filter_map(|group| group.least(board, |after| group.replies(after)))
                .min_by_key(|least| least.0),
            _ => self
                .groups
                .get(value as usize)?
                .least(board, u64::count_ones),
        }?;
        Some(chosen.action())
    }
}

impl Group {
    /// The first legal move that leaves the board with the least score, and that score.
    #[inline(always)]
    fn least(&self, board: u64, score: impl Fn(u64) -> u32) -> Option<(u32, SmallMove)> {
        // An illegal move is scored too. A branch would be a coin toss.
        let key = |(at, &flips): (u32, &u64)| {
            let is_illegal = board & corner(flips) == 0;
            u32::from(is_illegal) << 31 | score(board ^ flips) << 16 | at
        };
        let least = (0..)
            .zip(&self.flips)
            .map(key)
            .min()
            .filter(|key| key >> 31 == 0)?;
        Some((least >> 16, self.moves[usize::from(least as u16)]))
    }

    /// How many of these moves are legal.
    #[inline(always)]
    fn replies(&self, board: u64) -> u32 {
        self.layers
            .iter()
            .map(|layer| (board & layer).count_ones())
            .sum()
    }
}

#[inline(always)]
fn corner(flips: u64) -> u64 {
    flips & flips.wrapping_neg()
}
