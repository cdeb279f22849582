use fastrand::Rng;
use grundy::{Action, Move, Query, Rectangle, Rectoggle, Verdict, Word};

use crate::support::brute::Grid;
use crate::support::{grids, random, reference};
use crate::{assert_illegal, assert_refused, evaluate, oracles, verdict};

const TOP: u64 = u64::MAX;

fn board(grid: &Grid, position: usize) -> Rectoggle {
    Rectoggle::new(grid.leds(position), grid.max_rows, grid.max_cols)
}

fn rectangle([top, left, bottom, right]: [u64; 4]) -> Rectangle {
    Rectangle::new(top, left, bottom, right)
}

fn best_rectangle(board: &Rectoggle) -> Option<Rectangle> {
    evaluate(board.clone())
        .best_move
        .map(|best| match best.action {
            Action::Toggle(rectangle) => rectangle,
            other => panic!("{other:?}"),
        })
}

/// Checks the value, and that the best move wins or else turns off one LED.
#[track_caller]
fn assert_perfect(board: &Rectoggle) {
    let value = reference::board(board);
    assert_eq!(evaluate(board.clone()).grundy, value, "{board:?}");
    let best = best_rectangle(board).unwrap();
    assert!(reference::is_legal(board, best), "{best:?} on {board:?}");
    let mut next = board.clone();
    next.toggled.push(best);
    match value {
        0 => assert_eq!((best.top, best.left), (best.bottom, best.right)),
        _ => assert_eq!(reference::board(&next), 0, "{best:?} on {board:?}"),
    }
}

#[test]
fn values_and_best_moves_equal_whole_position_search() {
    let limits = [(1, 1), (1, 3), (2, 2), (3, 2), (3, 4), (4, 4), (9, 9)];
    for (rows, cols) in [(3, 4), (4, 3), (1, 9), (2, 5)] {
        for (max_rows, max_cols) in limits {
            let grid = Grid::solve(rows, cols, max_rows, max_cols);
            for (position, &value) in grid.values.iter().enumerate() {
                let board = board(&grid, position);
                assert_eq!(evaluate(board.clone()).grundy, value, "{board:?}");
                assert_eq!(reference::board(&board), value);
                let Some(best) = best_rectangle(&board) else {
                    assert_eq!(position, 0);
                    continue;
                };
                let sides = [best.top, best.left, best.bottom, best.right];
                let next = grid.after(position, sides).unwrap();
                match value {
                    0 => assert_eq!((position ^ next).count_ones(), 1),
                    _ => assert_eq!(grid.values[next], 0),
                }
            }
        }
    }
}

#[test]
fn every_verdict_equals_whole_position_search() {
    for (rows, cols, max_rows, max_cols) in [(3, 3, 2, 3), (2, 4, 2, 4), (4, 2, 3, 1)] {
        let grid = Grid::solve(rows, cols, max_rows, max_cols);
        for position in 0..grid.values.len() {
            for sides in grid.all_sides() {
                let found = verdict(board(&grid, position), Move::toggle(rectangle(sides)));
                match grid.after(position, sides).map(|next| grid.values[next]) {
                    None => assert!(matches!(found, Verdict::Illegal(_))),
                    Some(0) => assert_eq!(found, Verdict::Winning),
                    Some(value) => assert_eq!(found, Verdict::Losing(value)),
                }
            }
        }
    }
}

#[test]
fn a_board_of_rectangles_equals_the_same_board_of_leds() {
    let mut rng = Rng::with_seed(1);
    for (max_rows, max_cols) in [(1, 1), (2, 3), (4, 4)] {
        let grid = Grid::solve(3, 4, max_rows, max_cols);
        let upright = |&[top, left, bottom, right]: &[u64; 4]| top <= bottom && left <= right;
        let all: Vec<_> = grid.all_sides().filter(upright).collect();
        for _ in 0..3000 {
            let mut position = rng.usize(..4096) & rng.usize(..4096) & rng.usize(..4096);
            let mut toggled = board(&grid, position);
            for _ in 0..rng.u8(1..5) {
                let sides = *rng.choice(&all).unwrap();
                position ^= grid.area(sides);
                toggled.toggled.push(rectangle(sides));
            }
            assert_eq!(evaluate(toggled.clone()).grundy, grid.values[position]);
            let chosen = Move::toggle(rectangle(*rng.choice(&all).unwrap()));
            assert_eq!(
                verdict(toggled.clone(), chosen),
                verdict(board(&grid, position), chosen)
            );
            match position {
                0 => assert_eq!(best_rectangle(&toggled), None),
                _ => assert_perfect(&toggled),
            }
        }
    }
}

#[test]
fn boards_over_the_whole_range_are_played_perfectly() {
    let mut rng = Rng::with_seed(2);
    for round in 0..2000 {
        let board = random::wide_board(&mut rng, 1 + round % 40, round % 5);
        assert_perfect(&board);
        for oracle in oracles() {
            let query = Query::from(board.clone());
            assert_eq!(oracle.evaluate(&query).evaluation(), Some(&evaluate(query)));
        }
        // The position after a winning move is lost, which takes the other path to a move.
        let mut lost = board.clone();
        lost.toggled.extend(best_rectangle(&board));
        if best_rectangle(&lost).is_some() {
            assert_perfect(&lost);
        }
    }
}

#[test]
fn the_top_of_the_range_does_not_wrap() {
    for led in [
        (TOP, TOP),
        (TOP / 2, TOP / 2),
        (0, TOP),
        (1 << 32, (1 << 32) - 1),
    ] {
        assert_perfect(&Rectoggle::new([led], TOP, TOP));
    }
    let everything = Rectangle::new(0, 0, TOP, TOP);
    let mut board = Rectoggle::new([], TOP, TOP);
    board.toggled.push(everything);
    assert_perfect(&board);
    assert_illegal(
        board.clone(),
        Move::toggle(everything),
        "18446744073709551616 rows",
    );
    let widest = Rectangle::new(1, 0, TOP, TOP);
    assert_illegal(board.clone(), Move::toggle(widest), "too wide");

    board.toggled.push(everything);
    assert_eq!(best_rectangle(&board), None);
    (board.led_rows, board.led_cols) = (vec![TOP, TOP], vec![TOP, TOP / 2]);
    assert_eq!(
        best_rectangle(&board),
        Some(Rectangle::new(TOP, TOP / 2, TOP, TOP / 2))
    );
}

#[test]
fn bad_boards_are_refused_with_the_field_and_value() {
    let mut board = Rectoggle::new([(1, 2), (3, 4)], 5, 6);
    board.led_rows.push(7);
    assert_refused(board, "led_rows has 3 entries but led_cols has 2");
    assert_refused(Rectoggle::new([], 0, 1), "max_rows is 0");
    assert_refused(Rectoggle::new([], 1, 0), "max_cols is 0");
    assert_refused(
        Rectoggle::new([(1, 2), (1, 2)], 1, 1),
        "row 1, column 2 twice",
    );

    let mut board = Rectoggle::new([], 1, 1);
    board.toggled = vec![Rectangle::new(0, 0, 0, 0), Rectangle::new(0, 5, 0, 4)];
    assert_refused(board, "toggled[1] is inverted: left is 5 but right is 4");
}

#[test]
fn illegal_moves_name_their_rule() {
    let board = || Rectoggle::new([(5, 5)], 2, 3);
    let toggle = |sides| Move::toggle(rectangle(sides));
    assert_illegal(board(), toggle([4, 4, 4, 4]), "the corner is dark");
    assert_illegal(board(), toggle([3, 5, 5, 5]), "too tall");
    assert_illegal(board(), toggle([5, 2, 5, 5]), "too wide");
    assert_illegal(board(), toggle([6, 5, 5, 5]), "inverted");
    assert_illegal(board(), Move::remove(1), "is a toggle");
    assert_illegal(Query::digits_duel(3), toggle([0; 4]), "is a removal");
}

/// Asserts that the LEDs pass as they are, and are refused with any one listed again.
fn assert_repeats_found(leds: &[(u64, u64)], rng: &mut Rng) {
    for oracle in oracles() {
        let value = |leds| oracle.evaluate(&Rectoggle::new(leds, 1, 1).into());
        assert_eq!(value(leds.to_vec()).value(), Ok(leds.len() as u64 % 2));

        let (mut repeated, (row, col)) = (leds.to_vec(), *rng.choice(leds).unwrap());
        repeated.insert(rng.usize(..=leds.len()), (row, col));
        let message = value(repeated).value().unwrap_err().to_string();
        assert!(message.contains(&format!("row {row}, column {col} twice")));
    }
}

#[test]
fn a_repeated_led_is_found_at_every_size() {
    let mut rng = Rng::with_seed(3);
    for count in (1..300).chain([1000, 4095, 4096, 65_535, 65_536, 140_000]) {
        let leds = match count % 2 {
            0 => random::leds(&mut rng, count, |rng| rng.u64(..1000)),
            _ => random::leds(&mut rng, count, random::number),
        };
        assert_repeats_found(&leds, &mut rng);
    }
}

#[test]
fn a_repeat_is_found_anywhere_among_leds_in_reading_order() {
    fn check<W: Word>(leds: &[(u64, u64)], word: impl Fn(u64) -> W + Copy) {
        for oracle in oracles() {
            let values = |leds: Vec<_>| {
                let lists = grids::lists(&[Rectoggle::new(leds, 1, 1)], word);
                oracle.rectoggle_column(grids::listed(&lists))
            };
            assert!(values(leds.to_vec()).is_ok());
            // Beside itself, and at the end, where it is the only LED out of order.
            for (at, &(row, col)) in leds.iter().enumerate() {
                for place in [at, leds.len()] {
                    let mut repeated = leds.to_vec();
                    repeated.insert(place, (row, col));
                    let message = values(repeated).unwrap_err().to_string();
                    assert!(message.contains(&format!("row {row}, column {col} twice")));
                }
            }
        }
    }
    let sides = [
        0,
        1,
        (1 << 31) - 1,
        1 << 31,
        (1 << 32) - 1,
        1 << 32,
        1 << 63,
        TOP,
    ];
    let square = |side: &[u64]| -> Vec<_> {
        let row = |&row: &u64| side.iter().map(move |&col| (row, col));
        side.iter().flat_map(row).collect()
    };
    let (narrow, wide) = (square(&sides[..5]), square(&sides));
    (1..=narrow.len()).for_each(|len| check(&narrow[..len], |x| x as u32));
    (1..=wide.len()).for_each(|len| check(&wide[..len], |x| x));
}
