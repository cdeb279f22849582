//! The literal rules of each game, for [`super::search`].

use std::collections::BTreeSet;

use grundy::{Action, AxisTurn, Choice, Game, Move, Rectangle, Rectoggle, Turn};

use super::brute;
use super::search::{Toy, Toys, toy};

/// Removals up to one too many, and a move of another kind.
fn removals(size: u64) -> Vec<Move> {
    let toggle = Move::toggle(Rectangle::new(0, 0, 0, 0));
    (0..=size + 1).map(Move::remove).chain([toggle]).collect()
}

#[derive(Debug)]
pub struct Nim(pub u64);

impl Toy for Nim {
    fn size(&self) -> u64 {
        self.0
    }

    fn game(&self) -> Game {
        Game::NimHeap(self.0)
    }

    fn tries(&self) -> Vec<Move> {
        removals(self.0)
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        match chosen.action {
            Action::Remove(count @ 1..) if count <= self.0 => Some(toy(Self(self.0 - count))),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Duel(pub u64);

impl Toy for Duel {
    fn size(&self) -> u64 {
        self.0
    }

    fn game(&self) -> Game {
        Game::DigitsDuel(self.0)
    }

    fn tries(&self) -> Vec<Move> {
        removals(self.0)
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        let Action::Remove(count) = chosen.action else {
            return None;
        };
        (brute::duel_removals(self.0).contains(&count)).then(|| toy(Self(self.0 - count)))
    }
}

/// Its LEDs reach the oracle as listed ones, or as `toggled` rectangles over a lit corner.
#[derive(Clone, Debug)]
pub struct Board {
    pub lit: BTreeSet<(u64, u64)>,
    pub limits: (u64, u64),
    pub as_rectangles: bool,
}

impl Toy for Board {
    fn size(&self) -> u64 {
        self.lit.len() as u64
    }

    fn game(&self) -> Game {
        let mut board = Rectoggle::new(self.lit.iter().copied(), self.limits.0, self.limits.1);
        if self.as_rectangles {
            let block = [(0, 0), (0, 1), (1, 0), (1, 1)].into();
            let listed = self.lit.symmetric_difference(&block).copied();
            board = Rectoggle::new(listed, self.limits.0, self.limits.1);
            board.toggled = vec![Rectangle::new(0, 0, 1, 2), Rectangle::new(0, 2, 1, 2)];
        }
        board.into()
    }

    fn tries(&self) -> Vec<Move> {
        let mut tries = vec![Move::remove(1)];
        for &(bottom, right) in self.lit.union(&[(0, 0), (1, 2)].into()) {
            for (top, left) in (0..=bottom + 1).flat_map(|t| (0..=right).map(move |l| (t, l))) {
                tries.push(Move::toggle(Rectangle::new(top, left, bottom, right)));
            }
        }
        tries
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        let Action::Toggle(r) = chosen.action else {
            return None;
        };
        let (rows, cols) = (r.top..=r.bottom, r.left..=r.right);
        let is_legal = (1..=self.limits.0).contains(&(rows.clone().count() as u64))
            && (1..=self.limits.1).contains(&(cols.clone().count() as u64))
            && self.lit.contains(&(r.bottom, r.right));
        let flipped = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
        let lit = &self.lit ^ &flipped.collect();
        is_legal.then(|| toy(Self { lit, ..*self }))
    }
}

impl Board {
    /// Each LED of the grid is lit or not at random.
    pub fn random(rng: &mut fastrand::Rng, (rows, cols): (u64, u64), limits: (u64, u64)) -> Self {
        let all = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        Self {
            lit: all.filter(|_| rng.bool()).collect(),
            limits,
            as_rectangles: rng.bool(),
        }
    }
}

/// A heap under an octal code, or under "grundy".
#[derive(Debug)]
pub struct Heap(pub &'static str, pub u64);

impl Toy for Heap {
    fn size(&self) -> u64 {
        self.1
    }

    fn game(&self) -> Game {
        grundy::Heap::new(self.0, self.1).into()
    }

    fn tries(&self) -> Vec<Move> {
        let splits = |taken: u64| {
            (0..=self.1.saturating_sub(taken) / 2).map(move |part| Move::split(taken, part))
        };
        (0..5).flat_map(splits).chain(removals(self.1)).collect()
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        let (taken, mut left) = match chosen.action {
            Action::Remove(taken @ 1..) => (taken, vec![self.1.checked_sub(taken)?]),
            Action::Split(taken, part @ 1..) => (
                taken,
                vec![
                    part,
                    self.1.checked_sub(taken + part).filter(|&rest| rest > 0)?,
                ],
            ),
            _ => return None,
        };
        left.retain(|&size| size > 0);
        let is_legal = match self.0 {
            "grundy" => taken == 0 && left[0] != left[1],
            code => {
                (code.replace('.', "").into_bytes().get(taken as usize)? - b'0') & (1 << left.len())
                    != 0
            }
        };
        is_legal.then(|| {
            left.into_iter()
                .flat_map(|size| toy(Self(self.0, size)))
                .collect()
        })
    }
}

/// Coins under rules that are named, or are `run:` and a list of lengths.
#[derive(Clone, Debug)]
pub struct Coins {
    pub axes: Vec<&'static str>,
    pub heads: BTreeSet<Vec<u64>>,
}

/// Every way to choose one item of each list.
pub fn choices<T: Clone>(lists: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    lists.fold(vec![vec![]], |chosen, list| {
        let longer = |chosen: Vec<T>| {
            list.iter()
                .map(move |item| [&chosen[..], std::slice::from_ref(item)].concat())
        };
        chosen.into_iter().flat_map(longer).collect()
    })
}

impl Toy for Coins {
    fn size(&self) -> u64 {
        self.heads.len() as u64
    }

    fn game(&self) -> Game {
        grundy::Coins::new(self.axes.clone(), self.heads.iter().flatten().copied()).into()
    }

    fn tries(&self) -> Vec<Move> {
        let along = |(rule, &last): (&&str, &u64)| match rule.starts_with("run:") {
            true => (0..=last).map(|first| AxisTurn::run(first, last)).collect(),
            false => (1u64 << last..2 << last)
                .filter(|set| set.count_ones() <= 3)
                .map(|set| {
                    AxisTurn::coins(
                        &(0..=last)
                            .filter(|coin| (set >> coin) & 1 == 1)
                            .collect::<Vec<_>>(),
                    )
                })
                .collect(),
        };
        let corners = &self.heads | &[vec![0; self.axes.len()]].into();
        let turns = corners
            .iter()
            .flat_map(|corner| choices(self.axes.iter().zip(corner).map(along)));
        turns.map(|axes| Move::turn(Turn::new(axes))).collect()
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        let Action::Turn(turn) = chosen.action else {
            return None;
        };
        let sets: Vec<Vec<u64>> = turn
            .axes()
            .map(|axis| (0..16).filter(|&coin| axis.contains(coin)).collect())
            .collect();
        let allows = |(rule, set): (&&str, &Vec<u64>)| {
            let counts = match *rule {
                "turning-turtles" => "1,2",
                "twins" => "2",
                "mock-turtles" => "1,2,3",
                "triplets" => "3",
                run => &run[4..],
            };
            counts
                .split(',')
                .any(|count| count.parse() == Ok(set.len()))
        };
        let corner: Vec<u64> = sets.iter().map(|set| set[set.len() - 1]).collect();
        (self.axes.iter().zip(&sets).all(allows) && self.heads.contains(&corner)).then(|| {
            let heads = &self.heads ^ &choices(sets.into_iter()).into_iter().collect();
            toy(Self {
                heads,
                ..self.clone()
            })
        })
    }
}

/// A clause, its loop values, and the positions that the pass would leave.
type Pass = (u32, Vec<i64>, Vec<Vec<i64>>);

/// A custom game's text or name, and the same moves in Rust.
#[derive(Debug)]
pub struct Rule {
    pub text: &'static str,
    /// The largest position that is quick to search.
    pub last: &'static [u64],
    passes: fn(&[i64]) -> Vec<Pass>,
}

pub static RULES: [Rule; 4] = [
    Rule {
        text: "g(a, b): g(a - k, b) for k in range(1, a + 1); g(a - k, b - k) for k in [1, 2]; g(a - 2, b + 1)",
        last: &[5, 4],
        passes: |position| {
            let (a, b) = (position[0], position[1]);
            let one = (1..=a).map(|k| (0, vec![k], vec![vec![a - k, b]]));
            let both = [1, 2].map(|k| (1, vec![k], vec![vec![a - k, b - k]]));
            one.chain(both)
                .chain([(2, vec![], vec![vec![a - 2, b + 1]])])
                .collect()
        },
    },
    Rule {
        text: "g(n): g(m) for m in range(n); g(i) + g(n - i) for i in range(1, n // 2 + 1)",
        last: &[6],
        passes: |position| {
            let n = position[0];
            let splits = (1..=n / 2).map(|i| (1, vec![i], vec![vec![i], vec![n - i]]));
            (0..n)
                .map(|m| (0, vec![m], vec![vec![m]]))
                .chain(splits)
                .collect()
        },
    },
    Rule {
        text: "g(n): k * g(n // k) for k in divisors(n) if k > 1; 0 if n % 3 == 1",
        last: &[9],
        passes: |position| {
            let n = position[0];
            let counts = (2..=n).filter(|k| n % k == 0);
            let breaks = counts.map(|k| (0, vec![k], vec![vec![n / k]; k as usize]));
            breaks
                .chain((n % 3 == 1).then(|| (1, vec![], vec![])))
                .collect()
        },
    },
    Rule {
        text: "g(n): g(n + i + j) for i in [-3, -1] for j in range(-1, 1)",
        last: &[9],
        passes: |position| {
            let pairs = choices([vec![-3, -1], vec![-1, 0]].into_iter()).into_iter();
            pairs
                .map(|pair| (0, pair.clone(), vec![vec![position[0] + pair[0] + pair[1]]]))
                .collect()
        },
    },
];

#[derive(Debug)]
pub struct Custom(pub &'static Rule, pub Vec<u64>);

impl Custom {
    fn passes(&self) -> impl Iterator<Item = (Move, Vec<Vec<i64>>)> {
        let position: Vec<_> = self.1.iter().map(|&number| number as i64).collect();
        let passes = (self.0.passes)(&position).into_iter();
        passes.map(|(clause, values, left)| (Move::choose(Choice::new(clause, &values)), left))
    }
}

impl Toy for Custom {
    fn size(&self) -> u64 {
        self.1.iter().sum()
    }

    fn game(&self) -> Game {
        grundy::Custom::new(self.0.text, self.1.clone()).into()
    }

    fn tries(&self) -> Vec<Move> {
        let others = [
            Choice::new(0, &[99]),
            Choice::new(1, &[0]),
            Choice::new(9, &[]),
        ];
        let passes = self.passes().map(|(chosen, _)| chosen);
        passes
            .chain(others.map(Move::choose))
            .chain([Move::remove(1)])
            .collect()
    }

    fn after(&self, chosen: Move) -> Option<Toys> {
        let (_, left) = self.passes().find(|(own, _)| own.action == chosen.action)?;
        let part = |numbers: Vec<i64>| {
            let position = numbers.into_iter().map(|number| number.try_into().ok());
            Some(toy(Self(self.0, position.collect::<Option<_>>()?)))
        };
        Some(
            left.into_iter()
                .map(part)
                .collect::<Option<Vec<_>>>()?
                .concat(),
        )
    }
}
