use fastrand::Rng;
use grundy::{Action, Game, Move, Query, Rectangle, Rectoggle, Verdict};

use crate::support::{random, reference};
use crate::{assert_illegal, assert_refused, evaluate, verdict};

fn value(games: &[Game]) -> u64 {
    games
        .iter()
        .fold(0, |sum, game| sum ^ reference::game(game))
}

fn sum(games: &[Game]) -> Query {
    Query::sum(games.to_vec())
}

/// Makes a move, after checking it against the rules.
#[track_caller]
fn play(games: &mut [Game], chosen: Move) {
    match (&mut games[chosen.game.unwrap() as usize], chosen.action) {
        (Game::Rectoggle(board), Action::Toggle(rectangle)) => {
            assert!(
                reference::is_legal(board, rectangle),
                "{rectangle:?} on {board:?}"
            );
            board.toggled.push(rectangle);
        }
        (Game::DigitsDuel(n), Action::Remove(count)) => {
            assert!((1..=*n - *n / 2).contains(&count));
            *n -= count;
        }
        (Game::NimHeap(tokens), Action::Remove(count)) => {
            assert!((1..=*tokens).contains(&count));
            *tokens -= count;
        }
        other => panic!("{other:?}"),
    }
}

/// A heap beside one LED sets the value that the LED's move must leave.
#[test]
fn every_pair_of_exponents_has_a_move_to_any_lower_value() {
    let mut rng = Rng::with_seed(1);
    for (i, j) in (0..64).flat_map(|i| (0..64).map(move |j| (i, j))) {
        let board = Rectoggle::new([((1 << i) - 1, (1 << j) - 1)], u64::MAX, u64::MAX);
        let own = reference::board(&board);
        let lowest_bit_off = own & (own - 1);
        let high_half_kept = (own >> 32 << 32) | rng.u64(..=own % (1 << 32));
        let wanted = [
            0,
            own - 1,
            own / 2,
            lowest_bit_off,
            high_half_kept,
            rng.u64(..own),
        ];
        for wanted in wanted.into_iter().filter(|&wanted| wanted < own) {
            let mut games = [board.clone().into(), Game::NimHeap(wanted)];
            let best = evaluate(sum(&games)).best_move.unwrap();
            play(&mut games, best);
            assert_eq!(reference::game(&games[0]), wanted, "2^{i} * 2^{j}");
        }
    }
}

/// A random legal move, in the game and at the corner where the engine would give ground.
fn random_move(rng: &mut Rng, games: &[Game]) -> Option<Move> {
    let start = rng.usize(..games.len());
    (start..games.len()).chain(0..start).find_map(|index| {
        let chosen = match &games[index] {
            Game::DigitsDuel(0) | Game::NimHeap(0) => return None,
            Game::DigitsDuel(n) => Move::remove(rng.u64(1..=n - n / 2)),
            Game::NimHeap(tokens) => Move::remove(rng.u64(1..=*tokens)),
            Game::Rectoggle(board) => {
                let Action::Toggle(r) = evaluate(board.clone()).best_move?.action else {
                    panic!("not a toggle");
                };
                let top = r.bottom - rng.u64(..=r.bottom.min(board.max_rows - 1));
                let left = r.right - rng.u64(..=r.right.min(board.max_cols - 1));
                Move::toggle(Rectangle::new(top, left, r.bottom, r.right))
            }
            other => panic!("{other:?}"),
        };
        Some(chosen.in_game(index as u32))
    })
}

/// Plays up to `rounds` rounds from a won position, and says whether the game ended.
fn keep_the_win(rng: &mut Rng, mut games: Vec<Game>, rounds: usize) -> bool {
    if value(&games) == 0 {
        games.push(Game::NimHeap(1));
    }
    for _ in 0..rounds {
        let evaluation = evaluate(sum(&games));
        assert_eq!(evaluation.grundy, value(&games));
        let best = evaluation.best_move.unwrap();
        assert_eq!(verdict(sum(&games), best), Verdict::Winning);
        play(&mut games, best);
        assert_eq!(value(&games), 0);

        let Some(reply) = random_move(rng, &games) else {
            assert_eq!(evaluate(sum(&games)).best_move, None);
            return true;
        };
        let judged = verdict(sum(&games), reply);
        play(&mut games, reply);
        assert_eq!(judged, Verdict::Losing(value(&games)));
    }
    false
}

#[test]
fn the_engine_wins_whole_games_against_a_random_opponent() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let leds = random::leds(&mut rng, 6, |rng| rng.u64(..6));
        let games = vec![
            Game::DigitsDuel(random::number(&mut rng)),
            Rectoggle::new(leds, rng.u64(1..6), rng.u64(1..6)).into(),
            Game::NimHeap(random::number(&mut rng)),
        ];
        assert!(keep_the_win(&mut rng, games, 10_000));
    }
}

#[test]
fn the_engine_keeps_the_win_on_huge_boards() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let boards = (0..2).map(|_| random::wide_board(&mut rng, 3, 1).into());
        let games = boards.collect();
        keep_the_win(&mut rng, games, 25);
    }
}

#[test]
fn a_lost_sum_gives_way_in_its_first_unfinished_game() {
    let games = [Game::DigitsDuel(0), Game::NimHeap(5), Game::NimHeap(5)];
    assert_eq!(
        evaluate(sum(&games)).best_move,
        Some(Move::remove(1).in_game(1))
    );
    let empty = evaluate(sum(&[]));
    assert_eq!((empty.grundy, empty.best_move), (0, None));
}

#[test]
fn faults_in_a_sum_name_the_game() {
    let games = [Game::NimHeap(3), Game::DigitsDuel(4)];
    assert_illegal(sum(&games), Move::remove(1), "which game");
    assert_illegal(
        sum(&games),
        Move::remove(1).in_game(2),
        "the sum has no such game",
    );
    assert_illegal(sum(&games), Move::remove(4).in_game(0), "holds only 3");
    let bad = [Game::NimHeap(3), Rectoggle::new([], 0, 1).into()];
    assert_refused(sum(&bad), "games[1]: max_rows is 0");
}
