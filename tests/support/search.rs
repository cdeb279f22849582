//! One check for every game: the oracle against a search of whole positions.
//!
//! The search knows only each game's literal rules. It assumes neither the sum rule nor any formula.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::rc::Rc;

use grundy::{Game, Move, Oracle, Query};

/// A position small enough to search. Equal positions have equal `Debug` text.
pub trait Toy: Debug {
    fn game(&self) -> Game;

    /// Every legal move once, among some illegal ones.
    fn tries(&self) -> Vec<Move>;

    /// The games that a move leaves in place of this one, if it is legal.
    fn after(&self, chosen: Move) -> Option<Toys>;
}

pub type Toys = Vec<Rc<dyn Toy>>;

pub fn toy(toy: impl Toy + 'static) -> Toys {
    vec![Rc::new(toy)]
}

#[derive(Default)]
pub struct Search(HashMap<Vec<String>, u64>);

impl Search {
    pub fn value(&mut self, toys: &Toys) -> u64 {
        let mut key: Vec<_> = toys.iter().map(|toy| format!("{toy:?}")).collect();
        key.sort();
        if let Some(&value) = self.0.get(&key) {
            return value;
        }
        let options = self.outcomes(toys).into_iter();
        let value = super::brute::mex(options.filter_map(|(_, value)| value));
        self.0.insert(key, value);
        value
    }

    /// Each try, with the value that it leaves if it is legal.
    fn outcomes(&mut self, toys: &Toys) -> Vec<(Move, Option<u64>)> {
        let mut outcomes = Vec::new();
        for (index, toy) in toys.iter().enumerate() {
            for chosen in toy.tries() {
                let value = toy
                    .after(chosen)
                    .map(|left| self.value(&[&toys[..index], &left, &toys[index + 1..]].concat()));
                outcomes.push((chosen.in_game(index as u32), value));
            }
        }
        outcomes
    }

    /// Holds all that the oracle says of these games against the search. One game is asked about
    /// both alone and as a sum.
    pub fn check(&mut self, oracle: &Oracle, toys: &Toys) {
        let (value, mut outcomes) = (self.value(toys), self.outcomes(toys));
        let sum = Query::sum(toys.iter().map(|toy| toy.game()));
        assert_agrees(oracle, sum, value, &outcomes);
        if let [toy] = &toys[..] {
            outcomes
                .iter_mut()
                .for_each(|(chosen, _)| chosen.game = None);
            assert_agrees(oracle, toy.game().into(), value, &outcomes);
        }
    }
}

fn assert_agrees(oracle: &Oracle, query: Query, value: u64, outcomes: &[(Move, Option<u64>)]) {
    let evaluate = |oracle: &Oracle, query: &Query| {
        let answer = oracle.evaluate(query);
        answer
            .evaluation()
            .unwrap_or_else(|| panic!("{query:?}: {answer:?}"))
            .clone()
    };
    let found = evaluate(&oracle.clone().with_moves(true), &query);
    assert_eq!(found.grundy, value, "{query:?}");

    let is_good = |after: Option<u64>| after.is_some_and(|after| value == 0 || after == 0);
    let good: Vec<Move> = (outcomes.iter().filter(|o| is_good(o.1)).map(|o| o.0)).collect();
    let best = found.best_move;
    assert!(
        best.map_or(good.is_empty(), |best| good.contains(&best)),
        "{query:?}: {best:?}"
    );

    let wins: HashSet<Move> = (outcomes.iter().filter(|o| o.1 == Some(0)).map(|o| o.0)).collect();
    let listing = |most| evaluate(&oracle.clone().with_winning_moves(Some(most)), &query);
    let all = listing(u32::MAX).winning_moves;
    assert_eq!(
        (all.len(), all.iter().copied().collect()),
        (wins.len(), wins),
        "{query:?}"
    );
    for most in [0, 1, 2] {
        let found = listing(most);
        assert_eq!(
            found.winning_move_count,
            Some(all.len() as u64),
            "{query:?}"
        );
        assert_eq!(found.winning_moves, all[..all.len().min(most as usize)]);
    }

    for &(chosen, after) in outcomes {
        let verdict = evaluate(oracle, &query.clone().checking(chosen))
            .check
            .unwrap();
        assert_eq!(verdict.grundy_after(), after, "{query:?}: {chosen}");
    }
}
