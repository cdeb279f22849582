use fastrand::Rng;
use grundy::{Oracle, Rectoggle, RectoggleColumns, Refusal, Word};

use crate::support::{grids, random, reference};
use crate::{ORACLE, oracles};

fn values<W: Word>(
    oracle: &Oracle,
    boards: &[Rectoggle],
    word: impl Fn(u64) -> W,
) -> Result<Vec<W>, Refusal> {
    oracle.rectoggle_column(grids::listed(&grids::lists(boards, word)))
}

fn narrow_boards(rng: &mut Rng) -> Vec<Rectoggle> {
    let narrow = |rng: &mut Rng| u64::from(random::number(rng) as u32);
    let board = |count| {
        let leds = random::leds(rng, count, narrow);
        Rectoggle::new(leds, narrow(rng).max(1), narrow(rng).max(1))
    };
    (0..300).map(board).collect()
}

#[test]
fn columns_rows_and_the_reference_agree_on_every_kernel() {
    let mut rng = Rng::with_seed(1);
    let narrow = narrow_boards(&mut rng);
    let wide: Vec<_> = (0..300)
        .map(|n| random::wide_board(&mut rng, n, 0))
        .collect();
    for boards in [&narrow, &wide] {
        let expected: Vec<u64> = boards.iter().map(reference::board).collect();
        let queries: Vec<_> = boards.iter().cloned().map(Into::into).collect();
        for oracle in oracles() {
            assert_eq!(values(&oracle, boards, |x| x).unwrap(), expected);
            let rows = oracle.evaluate_batch(&queries);
            assert!(
                rows.iter()
                    .map(|row| row.value().unwrap())
                    .eq(expected.clone())
            );
        }
    }
    let expected: Vec<u32> = narrow.iter().map(|b| reference::board(b) as u32).collect();
    for oracle in oracles() {
        assert_eq!(values(&oracle, &narrow, |x| x as u32).unwrap(), expected);
    }
}

#[test]
fn a_bad_board_refuses_the_batch_with_its_index() {
    let mut rng = Rng::with_seed(2);
    let boards = narrow_boards(&mut rng);
    for bad in 2..boards.len() {
        let mut pair = [boards[1].clone(), boards[bad].clone()];
        let from = rng.usize(..bad);
        let to = (from + rng.usize(1..bad)) % bad;
        pair[1].led_rows[to] = pair[1].led_rows[from];
        pair[1].led_cols[to] = pair[1].led_cols[from];
        for oracle in oracles() {
            assert_eq!(
                values(&oracle, &pair, |x| x as u32).unwrap_err().index,
                Some(1)
            );
        }
    }
}

#[test]
fn columns_of_the_wrong_length_are_refused_without_an_index() {
    let refusals = [
        RectoggleColumns::new(&[2u64], &[1], &[1], &[1], &[1]).unwrap_err(),
        RectoggleColumns::new(&[u64::MAX, 2], &[1], &[1], &[1, 1], &[1, 1]).unwrap_err(),
        RectoggleColumns::new(&[0u64], &[], &[], &[1], &[]).unwrap_err(),
        ORACLE.nim_product_column(&[1u32], &[]).unwrap_err(),
    ];
    assert_eq!(
        refusals.map(|refusal| refusal.to_string()),
        [
            "led_rows has 1 entries but led_counts adds up to 2",
            "led_rows has 1 entries but led_counts adds up to 18446744073709551617",
            "max_cols has 0 entries but led_counts has 1",
            "b has 0 entries but a has 1",
        ]
    );
}
