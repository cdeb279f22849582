use fastrand::Rng;

use crate::ORACLE;
use crate::support::search::{Search, toy};
use crate::support::toys::{Board, Duel, Nim};

#[test]
fn each_game_alone_agrees_with_search() {
    let (mut search, mut rng) = (Search::default(), Rng::with_seed(1));
    for size in 0..12 {
        search.check(&ORACLE, &toy(Nim(size)));
        search.check(&ORACLE, &toy(Duel(size)));
    }
    for (shape, limits) in [
        ((3, 3), (2, 3)),
        ((2, 4), (1, 3)),
        ((8, 1), (5, 1)),
        ((1, 9), (2, 7)),
    ] {
        for _ in 0..60 {
            search.check(&ORACLE, &toy(Board::random(&mut rng, shape, limits)));
        }
    }
}

#[test]
fn sums_of_different_games_agree_with_search() {
    let (mut search, mut rng) = (Search::default(), Rng::with_seed(2));
    search.check(&ORACLE, &Vec::new());
    for round in 0..300 {
        let (shape, limits) = [((2, 2), (2, 2)), ((1, 5), (1, 3))][round % 2];
        let games = [
            toy(Duel(rng.u64(..7))),
            toy(Board::random(&mut rng, shape, limits)),
            toy(Nim(rng.u64(..5))),
        ];
        search.check(&ORACLE, &games.concat());
    }
}
