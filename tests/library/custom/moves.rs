//! Every output against a search of whole positions, and columns against rows.

use fastrand::Rng;
use grundy::{Action, Choice, Columns, Labels, Move, Outputs, Query, Style};

use super::{positions, query};
use crate::support::search::{Search, Toy, toy};
use crate::support::toys::{Board, Custom, Duel, Heap, Nim, RULES};
use crate::{ORACLE, assert_illegal, verdict};

#[test]
fn each_rule_alone_agrees_with_search() {
    let mut search = Search::default();
    for rule in &RULES {
        for position in positions(rule.last) {
            search.check(&ORACLE, &toy(Custom(rule, position)));
        }
    }
}

#[test]
fn sums_with_other_games_agree_with_search() {
    let (mut search, mut rng) = (Search::default(), Rng::with_seed(1));
    for round in 0..60 {
        let [first, second] = [(); 2].map(|()| {
            let rule = &RULES[rng.usize(..RULES.len())];
            toy(Custom(
                rule,
                rule.last.iter().map(|last| rng.u64(..=last / 2)).collect(),
            ))
        });
        let other = match round % 4 {
            0 => toy(Nim(rng.u64(..4))),
            1 => toy(Duel(rng.u64(..4))),
            2 => toy(Heap("0.77", rng.u64(1..4))),
            _ => toy(Board::random(&mut rng, (1, 2), (1, 2))),
        };
        search.check(&ORACLE, &[first, other, second].concat());
    }
}

/// A move as a column holds it.
fn packed(chosen: Option<Move>) -> Vec<u64> {
    let mut numbers = match chosen.map(|chosen| chosen.action) {
        Some(Action::Choice(choice)) => [&[choice.clause().into()], choice.values()].concat(),
        _ => vec![-1],
    };
    numbers.resize(7, 0);
    numbers.into_iter().map(i64::cast_unsigned).collect()
}

#[test]
fn columns_are_labelled_as_rows_are() {
    let mut rng = Rng::with_seed(2);
    for (rule, style) in RULES
        .iter()
        .flat_map(|rule| [(rule, Style::default()), (rule, Style::Strong)])
    {
        let mut all = [(); 3].map(|()| positions(rule.last)).concat();
        rng.shuffle(&mut all);
        // A column cannot show that a move has too few or too many values.
        let tries = all.iter().map(|position| {
            let (toy, beyond) = (
                Custom(rule, position.clone()),
                Move::choose(Choice::new(9, &[])),
            );
            let legal = toy
                .tries()
                .into_iter()
                .filter(|&chosen| toy.after(chosen).is_some());
            rng.choice(legal.chain([beyond]).collect::<Vec<_>>())
        });
        let tries: Vec<_> = tries.collect();
        let checks = tries.iter().copied().flat_map(packed).collect();
        let column: Vec<u32> = all.iter().flatten().map(|&number| number as u32).collect();
        let columns = Columns::custom(rule.text, rule.last.len(), &column).unwrap();
        let outputs = Outputs::new()
            .with_values()
            .with_winners()
            .with_best_moves();
        let outputs = outputs.with_winning_moves(2).with_style(style);
        let labels = ORACLE
            .label(columns.checking(&checks).unwrap(), outputs)
            .unwrap();

        let oracle = ORACLE.clone().with_winning_moves(Some(2)).with_style(style);
        let (mut best, mut wins) = (Vec::new(), Vec::new());
        for (index, (position, chosen)) in all.iter().zip(tries).enumerate() {
            let answer = oracle.evaluate(&query(rule.text, position).checking(chosen.unwrap()));
            let row = answer.evaluation().unwrap();
            assert_eq!(labels.values.get(index), Some(row.grundy));
            assert_eq!(labels.winners.get(index), Some(row.grundy != 0));
            assert_eq!(
                labels.winning_move_counts.get(index),
                row.winning_move_count
            );
            let (code, after) = match row.check.as_ref().unwrap().grundy_after() {
                Some(0) => (Labels::WINNING, 0),
                Some(after) => (Labels::LOSING, after),
                None => (Labels::ILLEGAL, 0),
            };
            assert_eq!(labels.verdicts.get(index), Some(code));
            assert_eq!(labels.values_after.get(index), Some(after));
            best.extend(packed(row.best_move));
            wins.extend(row.winning_moves.iter().copied().map(Some).flat_map(packed));
        }
        assert_eq!(labels.best_moves.width(), 8);
        assert!(labels.best_moves.iter().eq(best), "{}", rule.text);
        assert!(labels.winning_moves.iter().eq(wins), "{}", rule.text);
    }
}

#[test]
fn a_choice_must_be_a_pass_that_leaves_a_position() {
    let rule = "g(n): g(n - k) for k in range(1, 9, 2) if k != 3; 0 if n == 1";
    let choose = |clause, values: &[i64]| Move::choose(Choice::new(clause, values));
    assert_eq!(
        verdict(query(rule, &[5]), choose(0, &[5])).grundy_after(),
        Some(0)
    );
    for values in [&[2][..], &[3], &[7], &[9], &[-1], &[i64::MIN], &[], &[1, 0]] {
        assert_illegal(query(rule, &[5]), choose(0, values), "");
    }
    for chosen in [
        choose(1, &[]),
        choose(2, &[]),
        choose(u32::MAX, &[]),
        Move::remove(1),
    ] {
        assert_illegal(query(rule, &[5]), chosen, "");
    }
    assert_illegal(Query::digits_duel(5), choose(0, &[1]), "");
}
