use super::axis::{Axis, Moves};
use super::{AxisTurn, Turn};
use crate::games::moves::{Action, Illegal};
use crate::games::rectoggle::Board;
use crate::games::{Position, Refusal, Wins};
use crate::nimber::{Arithmetic, DIVISION_STEPS, Word, factor};

/// A valid position.
pub struct Heads<'a> {
    pub(super) axes: Vec<Axis<'a>>,
    pub(super) heads: &'a [u64],
}

pub fn check_repeats<W: Word>(heads: &[W], axes: usize) -> Result<(), Refusal> {
    let coin = |at: usize| heads[at * axes..][..axes].iter().map(|word| word.get());
    let count = heads.len() / axes;
    let repeat = match count {
        ..=8 => (1..count).find(|&at| (0..at).any(|earlier| coin(at).eq(coin(earlier)))),
        _ if (1..count).all(|at| coin(at - 1).lt(coin(at))) => None,
        _ => {
            let mut order: Vec<u32> =
                (0..u32::try_from(count).map_err(Refusal::over_limit)?).collect();
            order.sort_unstable_by(|&a, &b| coin(a as usize).cmp(coin(b as usize)));
            let pairs = order
                .array_windows()
                .map(|&[a, b]| (a as usize, b as usize));
            { pairs }
                .find(|&(a, b)| coin(a).eq(coin(b)))
                .map(|pair| pair.0)
        }
    };
    repeat.map_or(Ok(()), |at| {
        Err(Refusal::invalid(format!(
            "heads lists the coin at {:?} twice",
            coin(at).collect::<Vec<_>>()
        )))
    })
}

impl Heads<'_> {
    fn heads(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.heads.chunks_exact(self.axes.len())
    }

    /// The product of a coin's values along the axes from `first` on.
    fn product(&self, math: &Arithmetic, head: &[u64], first: usize) -> u64 {
        let values = self
            .axes
            .iter()
            .zip(head)
            .skip(first)
            .map(|(axis, &coin)| axis.value(coin));
        values
            .reduce(|product, value| math.product(product, value))
            .unwrap_or(1)
    }

    /// Gives `ask` the Rectoggle board that this is, if it is one. Its search is far cheaper.
    fn as_board<T>(&self, ask: impl FnOnce(Board<u64>) -> T) -> Option<T> {
        let [Axis::Ruler(down, _), Axis::Ruler(across, _)] = self.axes[..] else {
            return None;
        };
        let (rows, cols): (Vec<_>, Vec<_>) = self.heads().map(|head| (head[0], head[1])).unzip();
        Board::new(
            Arithmetic::embedded().kernel,
            &rows,
            &cols,
            (down.limit, across.limit),
        )
        .ok()
        .map(ask)
    }

    /// The axis with the most worths at this head is solved for, and the others are tried.
    fn widest(&self, head: &[u64]) -> usize {
        (0..head.len())
            .max_by_key(|&at| self.axes[at].breadth(head[at]).0)
            .unwrap_or(0)
    }
}

impl Position for Heads<'_> {
    fn value(&self, math: &Arithmetic) -> u64 {
        self.heads()
            .fold(0, |sum, head| sum ^ self.product(math, head, 0))
    }

    fn worth(&self, math: &Arithmetic, action: Action) -> Result<u64, Illegal> {
        let Action::Turn(turn) = action else {
            return Err(action.is_not("on coins", "a turn"));
        };
        if turn.axes().len() != self.axes.len() {
            return Err(Illegal::AxisCount(self.axes.len()));
        }
        let along = || self.axes.iter().zip(turn.axes());
        for (index, (axis, turn)) in along().enumerate() {
            axis.check(turn)
                .map_err(|rule| Illegal::Axis(index, rule))?;
        }
        let corner: Vec<u64> = turn.axes().map(|turn| turn.last()).collect();
        if !self.heads().any(|head| head == corner) {
            return Err(Illegal::Tails);
        }
        Ok(along().fold(1, |product, (axis, turn)| {
            math.product(product, axis.worth(turn))
        }))
    }

    fn lowering_move(&self, math: &Arithmetic, mut change: u64) -> Option<Action> {
        let top_bit = 1 << change.checked_ilog2()?;
        let head = self
            .heads()
            .find(|head| self.product(math, head, 0) & top_bit != 0)?;
        let bits = |value: u64| (0..64).filter(move |bit| (value >> bit) & 1 == 1);
        let turns = self
            .axes
            .iter()
            .zip(head)
            .enumerate()
            .map(|(at, (axis, &coin))| {
                // The product is bilinear, so one bit of each side already gives it the top bit.
                let rest = self.product(math, head, at + 1);
                let worth;
                (worth, change) = bits(axis.value(coin))
                    .find_map(|i| bits(rest).find_map(|j| factor(i, j, change)))?;
                let moves = axis.at(coin);
                (moves.count(worth) > 0).then(|| moves.nth(worth, 0))
            });
        Some(Action::Turn(Turn::new(turns.collect::<Option<Vec<_>>>()?)))
    }

    fn least_move(&self) -> Option<Action> {
        let at = |head: &[u64]| {
            self.axes
                .iter()
                .zip(head)
                .map(|(axis, &coin)| axis.least_move(coin))
                .collect::<Option<Vec<_>>>()
        };
        let (_, turns) = self
            .heads()
            .filter_map(|head| Some((head, at(head)?)))
            .min_by_key(|(head, _)| *head)?;
        Some(Action::Turn(Turn::new(turns)))
    }

    fn wins_steps(&self) -> u64 {
        let at = |head: &[u64]| {
            let (widest, mut tries, mut steps) = (self.widest(head), 2 * DIVISION_STEPS, 0u64);
            for (at, (axis, &coin)) in self.axes.iter().zip(head).enumerate() {
                let (worths, listing) = axis.breadth(coin);
                tries = tries.saturating_mul(if at == widest { 1 } else { worths.max(1) });
                steps = steps.saturating_add(listing);
            }
            steps.saturating_add(tries)
        };
        (self.as_board(|board| board.wins_steps()))
            .unwrap_or_else(|| self.heads().map(at).fold(0, u64::saturating_add))
    }

    fn find_wins(&self, math: &Arithmetic, change: u64, wins: &mut Wins) -> Result<(), Refusal> {
        let as_turn = |action| match action {
            Action::Toggle(r) => Action::Turn(Turn::new([
                AxisTurn::run(r.top, r.bottom),
                AxisTurn::run(r.left, r.right),
            ])),
            other => other,
        };
        if let Some(done) = self.as_board(|board| {
            wins.translating(as_turn, |inner| board.find_wins(math, change, inner))
        }) {
            return done;
        }
        self.heads().try_for_each(|head| {
            let moves: Vec<_> = self
                .axes
                .iter()
                .zip(head)
                .map(|(axis, &coin)| axis.at(coin))
                .collect();
            let search = Search {
                math,
                moves: &moves,
                widest: self.widest(head),
            };
            search.from(0, change, [0; 3], wins)
        })
    }
}

/// Finds the moves at one head.
struct Search<'a> {
    math: &'a Arithmetic<'a>,
    moves: &'a [Moves<'a>],
    widest: usize,
}

impl Search<'_> {
    /// Tries each worth of the axes from `axis` on, whose product must be `change`.
    fn from(
        &self,
        axis: usize,
        change: u64,
        mut worths: [u64; 3],
        wins: &mut Wins,
    ) -> Result<(), Refusal> {
        if axis == self.widest {
            return self.from(axis + 1, change, worths, wins);
        } else if let Some(moves) = self.moves.get(axis) {
            return moves.worths().try_for_each(|worth| {
                worths[axis] = worth;
                (self.math.quotient(change, worth))
                    .map_or(Ok(()), |rest| self.from(axis + 1, rest, worths, wins))
            });
        }
        worths[self.widest] = change;
        let along = || self.moves.iter().zip(worths);
        let count = along()
            .map(|(moves, worth)| u128::from(moves.count(worth)))
            .fold(1, u128::saturating_mul);
        wins.count(count)?;
        (0..wins.room.min(count as u64)).try_for_each(|mut nth| {
            wins.list(Action::Turn(Turn::new(along().map(|(moves, worth)| {
                let (count, own) = (moves.count(worth), nth);
                nth /= count;
                moves.nth(worth, own % count)
            }))))
        })
    }
}
