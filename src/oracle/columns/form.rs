use super::numbers::{Numbers, Slice};
use crate::games::{Action, Choice, Rectangle};

/// How a kind's answers are written as numbers.
#[derive(Clone, Copy)]
pub struct Form {
    pub value_width: usize,
    pub count_width: usize,
    pub move_width: usize,
    /// `None` for queries whose moves are not given in columns.
    pub moves: Option<MoveForm>,
}

#[derive(Clone, Copy)]
pub enum MoveForm {
    Rectangle,
    Removal,
    /// What is removed, and the part that is split off, or 0.
    Split,
    /// A clause, the values of its variables, and zeros. They are signed.
    Choice,
}

impl Form {
    /// Every number as wide as those of the queries.
    pub fn like<W>(moves: Option<MoveForm>) -> Self {
        let width = size_of::<W>();
        Self {
            value_width: width,
            count_width: width,
            move_width: width,
            moves,
        }
    }

    /// How many numbers make a move.
    pub fn move_len(self) -> usize {
        self.moves.map_or(0, |moves| moves.none().len())
    }
}

impl MoveForm {
    /// What stands for the best move of a finished game.
    pub fn none(self) -> &'static [u64] {
        match self {
            Self::Rectangle => &[1, 1, 0, 0],
            Self::Removal => &[0],
            Self::Split => &[0, 0],
            Self::Choice => &[u64::MAX, 0, 0, 0, 0, 0, 0],
        }
    }

    /// The move at `index`.
    #[inline]
    pub fn read(self, moves: Slice, index: usize) -> Action {
        let number = |at| moves.get(index * self.none().len() + at);
        match self {
            Self::Rectangle => {
                Action::Toggle(Rectangle::new(number(0), number(1), number(2), number(3)))
            }
            Self::Choice => Action::Choice(Choice::read(std::array::from_fn(number))),
            Self::Split if number(1) > 0 => Action::Split(number(0), number(1)),
            Self::Removal | Self::Split => Action::Remove(number(0)),
        }
    }

    /// `None` past the end, and for the best move of a finished game.
    pub fn read_legal(self, moves: Slice, index: usize) -> Option<Action> {
        let numbers = index * self.none().len()..(index + 1) * self.none().len();
        let is_none = || (numbers.clone().map(|at| moves.get(at))).eq(self.none().iter().copied());
        (numbers.end <= moves.len() && !is_none()).then(|| self.read(moves, index))
    }

    /// A legal move's numbers are no larger than its position's, so they fit.
    #[inline]
    pub fn write(self, action: Action, out: &mut Numbers) {
        match action {
            Action::Toggle(r) => [r.top, r.left, r.bottom, r.right]
                .into_iter()
                .for_each(|side| out.push(side)),
            Action::Split(count, part) => out.extend(&[count, part]),
            Action::Choice(choice) => out.extend(&choice.numbers()),
            Action::Turn(_) => unreachable!("columns of coins have no moves"),
            Action::Remove(count) => out.extend(&[count, 0][..self.none().len()]),
        }
    }
}
