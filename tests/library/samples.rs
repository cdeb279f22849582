use std::collections::HashMap;

use grundy::{BoardSizes, GridShape, Sampler};

use crate::support::brute::Grid;
use crate::support::reference;

#[test]
fn grids_are_uniform_among_the_won_and_among_the_lost() {
    let solved = Grid::solve(3, 3, 2, 3);
    let mut seen = HashMap::new();
    for bits in Sampler::new(100_000, 1)
        .grids(GridShape::new(3, 3, 2, 3).unwrap())
        .unwrap()
    {
        let position = u16::from_be_bytes(bits.unwrap().try_into().unwrap()).reverse_bits();
        *seen.entry(usize::from(position)).or_insert(0) += 1;
    }
    // A quarter of the 512 boards are lost, and half of the draws.
    let lost = |position: &usize| solved.values[*position] == 0;
    assert_eq!(
        seen.iter()
            .filter(|(p, _)| lost(p))
            .map(|(_, n)| n)
            .sum::<u32>(),
        50_000
    );
    assert_eq!(seen.len(), 512);
    for (position, times) in seen {
        let likely = if lost(&position) { 300..490 } else { 80..190 };
        assert!(likely.contains(&times), "{position}: {times}");
    }
}

#[test]
fn a_seed_gives_the_same_grids_on_every_host() {
    let grids = Sampler::new(500, 7)
        .grids(GridShape::new(9, 11, 4, 5).unwrap())
        .unwrap();
    assert_eq!(
        crc32fast::hash(&grids.flat_map(Result::unwrap).collect::<Vec<_>>()),
        0x7e3c_145b
    );
}

#[test]
fn boards_can_have_exact_limits() {
    let mut sizes = BoardSizes::default();
    (sizes.max_rows, sizes.max_cols) = (4..=4, 7..=7);
    let boards = Sampler::new(200, 1)
        .with_losing_share(0.25)
        .boards(sizes)
        .unwrap();
    let boards: Vec<_> = boards.map(Result::unwrap).collect();
    assert!(
        boards
            .iter()
            .all(|board| (board.max_rows, board.max_cols) == (4, 7))
    );
    assert_eq!(
        boards
            .iter()
            .filter(|board| reference::board(board) == 0)
            .count(),
        50
    );
}

#[test]
fn the_seed_decides_whether_a_single_position_is_lost() {
    let lost = |share, n: std::ops::RangeInclusive<u64>| {
        let one = |seed| {
            Sampler::new(1, seed)
                .with_losing_share(share)
                .duels(n.clone())
                .unwrap()
        };
        (0..200)
            .flat_map(one)
            .filter(|n| reference::duel(*n.as_ref().unwrap()) == 0)
            .count()
    };
    assert!((70..130).contains(&lost(0.5, 1..=999)) && (5..40).contains(&lost(0.1, 1..=999)));
    assert_eq!(
        [lost(0.0, 1..=999), lost(1.0, 1..=999), lost(0.5, 6..=6)],
        [0, 200, 200]
    );
}
