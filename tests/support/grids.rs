//! Bitmaps, packed as the proto describes.

use fastrand::Rng;
use grundy::{GridShape, Rectoggle};

/// Random boards, the first of which is dark, and their bitmaps.
pub fn random(rng: &mut Rng, shape: GridShape, count: usize) -> (Vec<Rectoggle>, Vec<u8>) {
    let ((rows, cols), (max_rows, max_cols)) = (shape.sides(), shape.limits());
    let (cols, cells) = (u64::from(cols), u64::from(rows * cols));
    let (mut boards, mut bits) = (Vec::new(), Vec::new());
    for index in 0..count {
        let lit: Vec<u64> = (0..cells).filter(|_| index > 0 && rng.bool()).collect();
        let mut bitmap = vec![0; cells.div_ceil(8) as usize];
        lit.iter()
            .for_each(|cell| bitmap[(cell / 8) as usize] += 128 >> (cell % 8));
        bits.extend(bitmap);
        let leds = lit.iter().map(|cell| (cell / cols, cell % cols));
        boards.push(Rectoggle::new(leds, max_rows, max_cols));
    }
    (boards, bits)
}

/// The five columns of listed boards.
pub fn lists<W>(boards: &[Rectoggle], word: impl Fn(u64) -> W) -> [Vec<W>; 5] {
    let columns: [fn(&Rectoggle) -> Vec<u64>; 5] = [
        |board| vec![board.led_rows.len() as u64],
        |board| board.led_rows.clone(),
        |board| board.led_cols.clone(),
        |board| vec![board.max_rows],
        |board| vec![board.max_cols],
    ];
    columns.map(|entries| boards.iter().flat_map(entries).map(&word).collect())
}

pub fn listed<W: grundy::Word>([a, b, c, d, e]: &[Vec<W>; 5]) -> grundy::RectoggleColumns<'_, W> {
    grundy::RectoggleColumns::new(a, b, c, d, e).unwrap()
}
