//! Brute force, written from the literal rules. It shares no code with the product.

use std::collections::BTreeSet;

pub fn mex(options: impl IntoIterator<Item = u64>) -> u64 {
    let options: BTreeSet<u64> = options.into_iter().collect();
    (0..).find(|value| !options.contains(value)).unwrap()
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The sizes of the subsets of 2..=n+1 whose gcd exceeds 1.
pub fn duel_removals(n: u64) -> BTreeSet<u64> {
    let gcd_of = |subset: u32| {
        (0..n)
            .filter(|i| (subset >> i) & 1 == 1)
            .fold(0, |g, i| gcd(g, i + 2))
    };
    let legal = (1..1u32 << n).filter(|&subset| gcd_of(subset) > 1);
    legal.map(|subset| subset.count_ones().into()).collect()
}

/// The values of the duels 0..=max_n.
pub fn duel_values(max_n: u64) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for n in 0..=max_n {
        let options = duel_removals(n).into_iter();
        values.push(mex(options.map(|count| values[(n - count) as usize])));
    }
    values
}

/// The nim products of the numbers below `size`, from the definition.
pub fn nim_products(size: usize) -> Vec<Vec<u64>> {
    let mut table = vec![vec![0; size]; size];
    for a in 0..size {
        for b in 0..size {
            let smaller = (0..a).flat_map(|x| (0..b).map(move |y| (x, y)));
            table[a][b] = mex(smaller.map(|(x, y)| table[x][b] ^ table[a][y] ^ table[x][y]));
        }
    }
    table
}

/// Every position of a small Rectoggle grid. A position has one bit for each LED, in reading order.
pub struct Grid {
    pub rows: u64,
    pub cols: u64,
    pub max_rows: u64,
    pub max_cols: u64,
    pub values: Vec<u64>,
}

/// Top, left, bottom and right.
pub type Sides = [u64; 4];

impl Grid {
    pub fn solve(rows: u64, cols: u64, max_rows: u64, max_cols: u64) -> Self {
        let mut grid = Self {
            rows,
            cols,
            max_rows,
            max_cols,
            values: Vec::new(),
        };
        // A move turns off the highest bit that it flips, so its result is solved already.
        for position in 0..1 << (rows * cols) {
            let options = grid
                .all_sides()
                .filter_map(|sides| grid.after(position, sides));
            let value = mex(options.map(|next| grid.values[next]));
            grid.values.push(value);
        }
        grid
    }

    /// Every choice of four sides on the grid, inverted ones included.
    pub fn all_sides(&self) -> impl Iterator<Item = Sides> + use<> {
        let (rows, cols) = (self.rows, self.cols);
        let corners = move || (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        corners().flat_map(move |(top, left)| corners().map(move |(b, r)| [top, left, b, r]))
    }

    /// The position after a move, if the move is legal.
    pub fn after(&self, position: usize, sides: Sides) -> Option<usize> {
        let [top, left, bottom, right] = sides;
        let legal = top <= bottom
            && left <= right
            && bottom < self.rows
            && right < self.cols
            && bottom - top < self.max_rows
            && right - left < self.max_cols
            && position & self.bit(bottom, right) != 0;
        legal.then(|| position ^ self.area(sides))
    }

    pub fn area(&self, [top, left, bottom, right]: Sides) -> usize {
        let row = |row| (left..=right).map(move |col| self.bit(row, col));
        (top..=bottom).flat_map(row).sum()
    }

    pub fn leds(&self, position: usize) -> Vec<(u64, u64)> {
        let all = (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| (row, col)));
        all.filter(|&(row, col)| position & self.bit(row, col) != 0)
            .collect()
    }

    fn bit(&self, row: u64, col: u64) -> usize {
        1 << (row * self.cols + col)
    }
}

/// The values of an octal game, whose digits start with the one before the point.
pub fn octal_values(digits: &[u8], len: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for n in 0..len {
        let mut is_option = [false; 4096];
        for (rest, digit) in (0..=n).rev().zip(digits) {
            is_option[0] |= rest == 0 && digit & 1 != 0;
            if rest > 0 && digit & 2 != 0 {
                is_option[values[rest] as usize] = true;
            }
            if digit & 4 != 0 {
                (1..=rest / 2).for_each(|part| {
                    is_option[(values[part] ^ values[rest - part]) as usize] = true
                });
            }
        }
        values.push(is_option.iter().position(|is| !is).unwrap() as u64);
    }
    values
}
