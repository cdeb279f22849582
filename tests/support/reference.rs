//! Slow formulas for inputs beyond brute force, against which the tests check them first.
//! They share no code with the product.

use std::sync::LazyLock;

/// Schoolbook multiplication in the tower of fields, with F * F = F ^ F / 2.
pub fn product(a: u64, b: u64) -> u64 {
    static BYTES: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let pairs = 0..1 << 16;
        pairs
            .map(|x| schoolbook(x >> 8, x & 255, 8, None))
            .collect()
    });
    schoolbook(a, b, 64, Some(&BYTES))
}

fn schoolbook(a: u64, b: u64, bits: u32, bytes: Option<&[u64]>) -> u64 {
    match (bits, bytes) {
        _ if a == 0 || b == 0 => 0,
        (1, _) => 1,
        (8, Some(bytes)) => bytes[(a * 256 + b) as usize],
        _ => {
            let fermat = 1 << (bits / 2);
            let times = |x, y| schoolbook(x, y, bits / 2, bytes);
            let (a1, a0, b1, b0) = (a / fermat, a % fermat, b / fermat, b % fermat);
            let top = times(a1, b1);
            let middle = times(a1, b0) ^ times(a0, b1);
            ((top ^ middle) * fermat) ^ times(top, fermat / 2) ^ times(a0, b0)
        }
    }
}

/// An odd duel has a value that no smaller one has. An even one repeats the value of the duel
/// that has just gone out of reach.
pub fn duel(n: u64) -> u64 {
    match n {
        0 => 0,
        _ if n % 2 == 1 => n / 2 + 1,
        _ => duel(n / 2 - 1),
    }
}

/// The largest power of two that divides `index + 1` and is at most `limit`.
pub fn ruler(index: u64, limit: u64) -> u64 {
    let mut power = 1;
    while 2 * power <= u128::from(limit) && (u128::from(index) + 1) % (2 * power) == 0 {
        power *= 2;
    }
    power as u64
}

/// The XOR of the rulers of `first..=last`, by counting how often each power occurs.
pub fn span(first: u64, last: u64, limit: u64) -> u64 {
    let multiples = |power: u128| (u128::from(last) + 1) / power - u128::from(first) / power;
    let powers = (0..64)
        .map(|bit| 1u128 << bit)
        .filter(|&power| power <= limit.into());
    powers.fold(0, |sum, power| {
        let higher = if 2 * power <= limit.into() {
            multiples(2 * power)
        } else {
            0
        };
        sum ^ ((multiples(power) - higher) % 2 * power) as u64
    })
}

pub fn board(board: &grundy::Rectoggle) -> u64 {
    let (down, across) = (board.max_rows, board.max_cols);
    let leds = board.led_rows.iter().zip(&board.led_cols);
    let leds = leds.map(|(&row, &col)| product(ruler(row, down), ruler(col, across)));
    let rectangles = (board.toggled.iter())
        .map(|r| product(span(r.top, r.bottom, down), span(r.left, r.right, across)));
    leds.chain(rectangles).fold(0, |sum, value| sum ^ value)
}

pub fn game(game: &grundy::Game) -> u64 {
    match game {
        grundy::Game::Rectoggle(rectoggle) => board(rectoggle),
        grundy::Game::DigitsDuel(n) => duel(*n),
        grundy::Game::NimHeap(tokens) => *tokens,
        other => panic!("no reference for {other:?}"),
    }
}

/// Whether the rules allow this move.
pub fn is_legal(board: &grundy::Rectoggle, chosen: grundy::Rectangle) -> bool {
    let (row, col) = (chosen.bottom, chosen.right);
    let leds = board.led_rows.iter().zip(&board.led_cols);
    let covering = (board.toggled.iter())
        .filter(|r| r.top <= row && row <= r.bottom && r.left <= col && col <= r.right);
    let flips = leds.filter(|&led| led == (&row, &col)).count() + covering.count();
    chosen.top <= row
        && chosen.left <= col
        && row - chosen.top < board.max_rows
        && col - chosen.left < board.max_cols
        && flips % 2 == 1
}
