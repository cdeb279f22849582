use std::collections::HashSet;

use fastrand::Rng;
use grundy::{
    Action, AxisTurn, Coins, Columns, Move, Outputs, Query, Reason, Rectangle, Turn, Verdict,
};

use crate::support::search::{Search, toy};
use crate::support::{random, reference, toys};
use crate::{ORACLE, assert_illegal, assert_refused, evaluate, oracles, verdict};

const RULES: [&str; 7] = [
    "turning-turtles",
    "twins",
    "mock-turtles",
    "triplets",
    "run:1,2,3",
    "run:1,3",
    "run:2,3",
];

fn check_random(rng: &mut Rng, axes: &[&'static str], sides: &[u64], rounds: usize) {
    let mut search = Search::default();
    for round in 0..rounds {
        let all = toys::choices(sides.iter().map(|&side| (0..side).collect()));
        let heads = all.into_iter().filter(|_| rng.bool()).collect();
        let coins = toy(toys::Coins {
            axes: axes.to_vec(),
            heads,
        });
        search.check(
            &ORACLE,
            &if round % 4 == 3 {
                [coins, toy(toys::Nim(rng.u64(1..3)))].concat()
            } else {
                coins
            },
        );
    }
}

#[test]
fn every_rule_and_pair_of_rules_agrees_with_search() {
    let rng = &mut Rng::with_seed(1);
    for first in RULES {
        check_random(rng, &[first], &[8], 30);
        for second in RULES {
            check_random(rng, &[first, second], &[3, 3], 4);
            check_random(rng, &[first, second], &[2, 4], 3);
        }
    }
    check_random(rng, &["triplets", "triplets"], &[4, 4], 4);
    for _ in 0..15 {
        let axes = [
            rng.choice(&RULES[..3]).unwrap(),
            rng.choice(&RULES[4..]).unwrap(),
            rng.choice(&RULES).unwrap(),
        ];
        check_random(
            rng,
            &axes.map(|rule| *rule),
            &[2, 2, 3].map(|side| side - u64::from(side == 3 && *axes[2] != "triplets")),
            3,
        );
    }
}

/// The value of some coins of an axis, by the formulas.
fn along(rule: &str, turn: AxisTurn) -> u64 {
    let odious = |i: u64| {
        [2 * i, 2 * i + 1]
            .into_iter()
            .find(|x| x.count_ones() % 2 == 1)
            .unwrap()
    };
    let coin = |&i: &u64| match rule {
        "turning-turtles" => i + 1,
        "twins" => i,
        "mock-turtles" => odious(i),
        _ => i.checked_sub(2).map_or(0, odious),
    };
    match turn.as_run() {
        Some(run) => reference::span(*run.start(), *run.end(), rule[6..].parse().unwrap()),
        None => turn
            .as_coins()
            .unwrap()
            .iter()
            .map(coin)
            .fold(0, |sum, value| sum ^ value),
    }
}

#[test]
fn best_moves_are_legal_and_leave_0_at_64_bits() {
    let rng = &mut Rng::with_seed(2);
    let rules = [
        RULES[0],
        RULES[1],
        RULES[2],
        RULES[3],
        "run:1-1000000000000000",
    ];
    for round in 0..2000 {
        let axes: Vec<_> = (0..=round % 3)
            .map(|_| rng.choice(rules).unwrap())
            .collect();
        let heads: HashSet<Vec<_>> = (0..3)
            .map(|_| axes.iter().map(|_| random::number(rng) / 2).collect())
            .collect();
        let worth = |turns: Vec<AxisTurn>| {
            axes.iter()
                .zip(turns)
                .map(|(rule, turn)| along(rule, turn))
                .fold(1, reference::product)
        };
        let single = |(rule, &coin): (&&str, &u64)| {
            if rule.starts_with("run") {
                AxisTurn::run(coin, coin)
            } else {
                AxisTurn::coins(&[coin])
            }
        };
        let value = heads.iter().fold(0, |sum, head| {
            sum ^ worth(axes.iter().zip(head).map(single).collect())
        });
        let coins = Coins::new(axes.clone(), heads.into_iter().flatten());

        let found = evaluate(coins.clone());
        assert_eq!(found.grundy, value);
        if let Some(
            best @ Move {
                action: Action::Turn(turn),
                ..
            },
        ) = found.best_move.filter(|_| value != 0)
        {
            assert_eq!(
                (worth(turn.axes().collect()), verdict(coins.clone(), best)),
                (value, Verdict::Winning)
            );
        } else {
            assert_eq!(value, 0);
        }
        let counts = [(coins.heads.len() / axes.len()) as u64; 40];
        let heads = coins.heads.repeat(40);
        for oracle in oracles() {
            let labels = oracle.label(
                Columns::coins(&coins.axes, &counts, &heads).unwrap(),
                Outputs::new().with_values(),
            );
            assert!(labels.unwrap().values.iter().eq([value; 40]));
        }
    }
}

#[test]
fn runs_from_1_are_rectoggle_and_a_full_board_is_counted() {
    let (rng, listing) = (
        &mut Rng::with_seed(3),
        ORACLE.clone().with_winning_moves(Some(u32::MAX)),
    );
    let moves = |query: Query| {
        listing
            .evaluate(&query)
            .evaluation()
            .unwrap()
            .winning_moves
            .clone()
    };
    for _ in 0..20 {
        let leds = random::leds(rng, 9, |rng| random::number(rng) / 2);
        let board = grundy::Rectoggle::new(leds.clone(), rng.u64(1..40), rng.u64(1..900));
        let axes = [
            format!("run:1-{}", board.max_rows),
            format!("run:1-{}", board.max_cols),
            "run:1".to_owned(),
        ];
        let expected: HashSet<_> = moves(board.into()).into_iter().collect();
        // With a third axis of one coin, it takes the general path.
        for len in [2, 3] {
            let coins = Coins::new(
                &axes[..len],
                leds.iter()
                    .flat_map(|&(row, col)| [row, col, 0].into_iter().take(len)),
            );
            let toggle = |chosen: Move| {
                let Action::Turn(turn) = chosen.action else {
                    panic!("{chosen}")
                };
                let runs: Vec<_> = turn
                    .axes()
                    .map(|axis| axis.as_run().unwrap().into_inner())
                    .collect();
                Move::toggle(Rectangle::new(runs[0].0, runs[1].0, runs[0].1, runs[1].1))
            };
            assert_eq!(
                moves(coins.into())
                    .into_iter()
                    .map(toggle)
                    .collect::<HashSet<_>>(),
                expected
            );
        }
    }
    let full = Coins::new(
        ["run:1,2,4,7,9,12,20,33,41,60,77,99", "run:2-13"],
        (1..10_000).flat_map(|k| [k / 100, k % 100]),
    );
    let query = Query::sum([
        full.clone().into(),
        grundy::Game::NimHeap(evaluate(full).grundy ^ 1),
    ]);
    let all = moves(query.clone());
    assert!(
        all.len() > 1000
            && all
                .iter()
                .step_by(997)
                .all(|&win| verdict(query.clone(), win) == Verdict::Winning)
    );
}

#[test]
fn faults_name_the_rule() {
    assert_refused(Coins::new(["twins"; 4], []), "1 to 3");
    assert_refused(Coins::new(["kayles"], []), "is for a heap");
    assert_refused(grundy::Heap::new("twins", 1), "is for an axis");
    assert_refused(Coins::new(["twins"; 2], [1]), "each coin takes 2");
    assert_refused(Coins::new(["twins"], (0..20).chain([7])), "[7] twice");
    for (rule, coin) in [
        ("mock-turtles", 1 << 63),
        ("turning-turtles", u64::MAX),
        ("run:1-", u64::MAX),
        ("run:primes", 1 << 40),
    ] {
        assert_eq!(
            ORACLE
                .evaluate(&Coins::new([rule], [coin]).into())
                .value()
                .unwrap_err()
                .reason,
            Reason::OverLimit
        );
    }
    assert_eq!(
        evaluate(Coins::new([format!("run:1-{}", u64::MAX)], [u64::MAX])).grundy,
        1 << 63
    );
    let axes = ["mock-turtles".to_owned()];
    let narrow = Columns::coins(&axes, &[1, 1], &[1, u32::MAX]).unwrap();
    assert_eq!(
        ORACLE
            .label(narrow, Outputs::new().with_values())
            .unwrap_err()
            .index,
        Some(1)
    );

    let turn = |axes: &[AxisTurn]| Move::turn(Turn::new(axes.to_vec()));
    let (coins, pair) = (
        Coins::new(["twins", "run:2"], [5, 5]),
        AxisTurn::coins(&[5, 1]),
    );
    assert_illegal(coins.clone(), turn(&[pair]), "each of the 2 axes");
    assert_illegal(
        coins.clone(),
        turn(&[AxisTurn::coins(&[5, 5]), AxisTurn::run(4, 5)]),
        "on axis 0, twins turns",
    );
    assert_illegal(
        coins.clone(),
        turn(&[pair, AxisTurn::run(3, 5)]),
        "on axis 1, run:2 turns",
    );
    assert_illegal(coins, turn(&[pair, AxisTurn::run(3, 4)]), "must show heads");
}
