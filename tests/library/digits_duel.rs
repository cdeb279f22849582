use fastrand::Rng;
use grundy::{Action, Columns, Move, Outputs, Query, Table, Winner, Word};

use crate::support::{brute, random, reference};
use crate::{ORACLE, assert_illegal, evaluate, oracles, verdict};

#[test]
fn values_and_verdicts_equal_brute_force_over_subsets() {
    let values = brute::duel_values(16);
    for (n, &value) in (0..).zip(&values) {
        let evaluation = evaluate(Query::digits_duel(n));
        assert_eq!((evaluation.grundy, reference::duel(n)), (value, value));

        let removals = brute::duel_removals(n);
        for count in 0..=n + 1 {
            let expected = removals
                .contains(&count)
                .then(|| values[(n - count) as usize]);
            let found = verdict(Query::digits_duel(n), Move::remove(count)).grundy_after();
            assert_eq!(found, expected, "removing {count} of {n}");
        }
    }
}

#[test]
fn four_numbers_are_a_win_for_the_first_player() {
    let evaluation = evaluate(Query::digits_duel(4));
    assert_eq!(evaluation.winner(), Winner::First);
    assert_eq!(evaluation.best_move, Some(Move::remove(2)));
}

#[test]
fn values_are_right_through_the_table_and_past_its_end() {
    let n: Vec<u64> = (0..Table::DEFAULT_MAX_N + 1000).collect();
    let expected = n.iter().map(|&n| reference::duel(n));
    for oracle in oracles() {
        assert!(
            oracle
                .digits_duel_column(&n)
                .into_iter()
                .eq(expected.clone())
        );
    }
}

#[test]
fn values_are_right_at_the_edges() {
    let n = [
        0,
        (1 << 32) - 2,
        (1 << 32) - 1,
        1 << 32,
        u64::MAX - 1,
        u64::MAX,
    ];
    let expected = [0, 0, 1 << 31, 1 << 30, 0, 1 << 63];
    assert_eq!(ORACLE.digits_duel_column(&n), expected);
    assert_eq!(ORACLE.digits_duel_column(&[u32::MAX]), [1 << 31]);
}

#[test]
fn winners_alone_are_right_around_every_power_of_two() {
    fn check<W: Word + Copy + Into<u64>>(n: &[W]) {
        let expected = n.iter().map(|&n| reference::duel(n.into()) != 0);
        for oracle in oracles() {
            let labels = oracle.label(Columns::digits_duels(n), Outputs::new().with_winners());
            assert!(labels.unwrap().winners.iter().eq(expected.clone()));
        }
    }
    let near = |bit: u32| (0..9).map(move |k| ((1u128 << bit) + 4).wrapping_sub(k) as u64);
    let wide: Vec<u64> = (0..=64).flat_map(near).chain(0..1000).collect();
    check(&wide);
    check(&Vec::from_iter(wide.iter().map(|&n| n as u32)));
}

#[test]
fn the_best_move_is_legal_and_wins_whenever_one_does() {
    assert_eq!(evaluate(Query::digits_duel(0)).best_move, None);
    let mut rng = Rng::with_seed(1);
    let wide = (0..5000).map(|_| random::number(&mut rng).max(1));
    for n in (1..2000).chain(wide).chain([u64::MAX - 1, u64::MAX]) {
        let Action::Remove(count) = evaluate(Query::digits_duel(n)).best_move.unwrap().action
        else {
            panic!("not a removal");
        };
        assert!((1..=n - n / 2).contains(&count), "removing {count} of {n}");
        match reference::duel(n) {
            0 => assert_eq!(count, 1),
            _ => assert_eq!(reference::duel(n - count), 0),
        }
    }
}

#[test]
fn illegal_moves_name_their_rule() {
    let duel = Query::digits_duel;
    assert_illegal(duel(6), Move::remove(4), "only 3 numbers share a divisor");
    assert_illegal(duel(2), Move::remove(2), "no two numbers");
    assert_illegal(duel(6), Move::remove(0), "at least 1");
    assert_illegal(duel(0), Move::remove(1), "over");
    assert_illegal(
        duel(u64::MAX),
        Move::remove((1 << 63) + 1),
        "share a divisor",
    );
    assert_illegal(duel(6), Move::remove(1).in_game(1), "not a sum");
    assert_eq!(
        verdict(duel(6), Move::remove(1).in_game(0)).grundy_after(),
        Some(3)
    );
}
